//! The results of a duel so far.

use serde::{Deserialize, Serialize};

use super::{Lead, Pentanomial, normal_quantile, risk, student_quantile};

/// With fewer rounds than this, a run of luck can leave almost no variance to be seen.
pub(crate) const FEW_ROUNDS: u64 = 30;
/// A variance of less than this part of the squared mean is left by rounding alone.
const ROUNDING: f64 = 1e-14;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Tally {
    /// Pairs of games; the lead is in Elo.
    Pairs(Pentanomial),
    /// Differences between two measurements; the lead is in their units.
    Differences(Differences),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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

    /// The first side's lead, with half its 95% interval. It exceeds that half exactly when
    /// [`interval`](Self::interval) lies above zero at a first proof's risk.
    pub fn lead(&self) -> Lead {
        let [low, high] = self.interval(risk(1));
        let (value, usual) = match self {
            _ if self.rounds() == 0 => return Lead::default(),
            Self::Pairs(pairs) => (pairs.elo().value, pairs.elo().error),
            Self::Differences(_) => (self.moments().0, (high - low) / 2.0),
        };
        // The field's usual error is the mean of two unequal sides, and trusts a few pairs too much.
        let agrees = (value > usual) == (low > 0.0);
        let error = if agrees { usual } else { value - low };
        Lead { value, error }
    }

    /// The leads that the true one is below, and above, with chance `risk` each.
    pub fn interval(&self, risk: f64) -> [f64; 2] {
        let ((mean, variance), rounds) = (self.moments(), self.rounds().max(1) as f64);
        match self {
            Self::Pairs(pairs) => {
                let margin = match self.spread() {
                    // By the rule of three, when every pair was a tie.
                    0.0 => -libm::log(2.0 * risk) / rounds / 2.0,
                    spread => normal_quantile(1.0 - risk) * (spread / rounds).sqrt(),
                };
                [-margin, margin].map(|side| pairs.elo_at(0.5 + mean + side))
            }
            Self::Differences(_) => {
                // Rounds that all ended alike may have done so by luck.
                let is_steady = variance <= ROUNDING * mean * mean;
                let (variance, freedom) = (
                    if is_steady { mean * mean } else { variance },
                    (rounds - 1.0).max(1.0),
                );
                let margin = student_quantile(1.0 - risk, freedom) * (variance / freedom).sqrt();
                [mean - margin, mean + margin]
            }
        }
    }

    /// The lead in standard errors.
    pub fn significance(&self) -> f64 {
        match self.spread() {
            0.0 => 0.0,
            spread => self.moments().0 * (self.rounds() as f64 / spread).sqrt(),
        }
    }

    /// The variance of a round; where too little of it was seen, that which equals would have.
    fn spread(&self) -> f64 {
        let (mean, variance) = self.moments();
        match self.rounds() < FEW_ROUNDS || variance == 0.0 {
            true => variance + mean * mean,
            false => variance,
        }
    }
}
