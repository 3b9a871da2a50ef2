//! The results of a duel so far.

use super::{Estimate, Pentanomial, normal_quantile};

/// With fewer rounds than this, a run of luck can leave almost no variance to be seen.
const FEW_ROUNDS: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tally {
    /// Pairs of games; the lead is in Elo.
    Pairs(Pentanomial),
    /// Differences between two measurements; the lead is in their units.
    Differences(Differences),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Differences {
    pub count: u64,
    pub sum: f64,
    pub squares: f64,
}

impl Default for Tally {
    fn default() -> Self {
        Self::Pairs(Pentanomial::default())
    }
}

impl Tally {
    /// Adds more rounds of the same duel.
    pub fn absorb(&mut self, more: Self) {
        match (self, more) {
            (Self::Pairs(own), Self::Pairs(more)) => own.absorb(more),
            (Self::Differences(own), Self::Differences(more)) => {
                own.count += more.count;
                own.sum += more.sum;
                own.squares += more.squares;
            }
            // An empty tally has no kind yet.
            (empty, _) => *empty = more,
        }
    }

    pub fn rounds(&self) -> u64 {
        match self {
            Self::Pairs(pairs) => pairs.pairs(),
            Self::Differences(differences) => differences.count,
        }
    }

    /// The mean of a round's surplus over a tie, and its variance.
    fn moments(&self) -> (f64, f64) {
        match *self {
            _ if self.rounds() == 0 => (0.0, 0.0),
            Self::Pairs(pairs) => (pairs.mean() - 0.5, pairs.variance()),
            Self::Differences(all) => {
                let mean = all.sum / all.count as f64;
                (
                    mean,
                    (all.squares / all.count as f64 - mean * mean).max(0.0),
                )
            }
        }
    }

    /// The first side's lead, with its 95% interval.
    pub fn lead(&self) -> Estimate {
        let (mean, variance) = self.moments();
        match self {
            _ if self.rounds() == 0 => Estimate::default(),
            Self::Pairs(pairs) => pairs.elo(),
            Self::Differences(all) => Estimate {
                value: mean,
                error: normal_quantile(0.975) * (variance / all.count as f64).sqrt(),
            },
        }
    }

    /// The lead in standard errors.
    pub fn significance(&self) -> f64 {
        let (mean, mut variance) = self.moments();
        if self.rounds() < FEW_ROUNDS || variance == 0.0 {
            // The spread about a tie, which is what equals would have.
            variance += mean * mean;
        }
        if variance > 0.0 {
            mean * (self.rounds() as f64 / variance).sqrt()
        } else {
            0.0
        }
    }
}
