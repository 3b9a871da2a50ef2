//! How the next parent is chosen. No chess, no I/O, no threads.

mod adaptive;
mod classic;
mod heir;
mod mutation;
mod one_at_a_time;
mod portfolio;
mod rehearsal;
mod restarts;
mod scaled;
mod settings;
mod spsa;
mod stored;
#[cfg(test)]
mod tests;
mod tournament;

use serde::{Deserialize, Serialize};

pub(crate) use self::heir::Lessons;
#[cfg(test)]
pub(crate) use self::rehearsal::rehearse;
pub(crate) use self::rehearsal::rehearse_on_ladder;
pub(crate) use self::scaled::on_any_scale;
pub(crate) use self::settings::Settings;
use crate::base::error::{Error, Result};
use crate::base::space::Space;
use crate::base::streams::Stream;

/// The pairs of a generation are all in memory at once.
const MOST_PAIRS: usize = 250_000;

const REFINING_INTERVAL: u64 = 50;

/// The strategies by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// Breeds the next parent from all results
    Heir,
    /// The original (1+λ) tournament
    Classic,
    /// (1+λ) with a learned covariance, for exact objectives
    Adaptive,
    /// Descents, sweeps and evolutions that share the budget, for exact objectives
    Portfolio,
    /// Follows a fit's slopes from one start after another
    Restarts,
    /// The baseline of OpenBench and fishtest
    Spsa,
    /// Tries each weight up and down in turn
    OneAtATime,
}

impl Kind {
    pub fn needs_exact_scores(self) -> bool {
        matches!(self, Self::Adaptive | Self::Portfolio | Self::Restarts)
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// The candidates of one generation, and who meets whom.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Generation {
    /// Playable values: within bounds, and whole where they must be.
    pub candidates: Vec<Vec<f64>>,
    /// One entry for each pair of games, as indices of candidates.
    pub pairings: Vec<(usize, usize)>,
}

/// What an objective says of a generation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Results {
    /// For each pairing, the score of its first player, from 0 to 1.
    Pairs(Vec<f64>),
    /// For each candidate, its value. Higher is better; a failure is negative infinity.
    Values(Vec<f64>),
}

/// What a strategy believes about one weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Insight {
    /// The 95% interval of the weight's best value.
    pub interval: (f64, f64),
    /// The Elo that its move from the start to the parent is believed to be worth.
    pub worth: f64,
    /// The Elo that being one step away from its best value is believed to cost.
    pub sensitivity: f64,
    /// The chance that its best value at the next cheaper limit is that at the target.
    pub carry: Option<f64>,
}

/// A way to propose candidates and learn from their results. `Scaled` must forward every method.
pub(crate) trait Strategy {
    /// Breeds a generation. `progress` runs from 0 to 1 over the run, and never falls.
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Generation;

    /// Where the generation that `ask` just gave is to be played: 0 is the target.
    fn rung(&self) -> usize {
        0
    }

    /// Learns from the generation that `ask` just gave.
    fn tell(&mut self, generation: &Generation, results: &Results);

    /// The parent, as playable values.
    fn parent(&self) -> Vec<f64>;

    /// Goes on from a parent that was found elsewhere.
    fn adopt(&mut self, parent: &[f64]);

    /// Whether it can learn from the first candidates of a generation alone. It then spends a budget
    /// to the last evaluation, and a score that is known costs it nothing.
    fn takes_any_part(&self) -> bool {
        false
    }

    /// Whether a fit's slopes are to improve the parent before this generation.
    fn needs_refining(&self, generation: u64) -> bool {
        generation.is_multiple_of(REFINING_INTERVAL)
    }

    /// Whether this cycle has stopped improving, so that a kick is due.
    fn has_converged(&self) -> bool;

    /// Whether kicks have stopped finding anything, so that the search may end.
    fn is_exhausted(&self) -> bool {
        false
    }

    /// Changes some of `best` at random, and starts a new cycle there with wide mutations.
    fn kick(&mut self, best: &[f64], rng: &mut Stream);

    /// Whether the parent rests on pooled evidence, and so takes the title unless shown weaker.
    fn pools_evidence(&self) -> bool;

    /// The typical size of the last mutations, in steps.
    fn mutation_size(&self) -> f64;

    /// Beliefs about each weight, where the strategy has any.
    fn insights(&self) -> Option<Vec<Insight>> {
        None
    }

    /// What it has learned on each rung, where another run can use that.
    fn lessons(&self) -> Vec<Lessons> {
        Vec::new()
    }

    /// Begins at `parent`, with what an earlier run has learned on each rung.
    fn inherit(&mut self, parent: &[f64], _lessons: &[Option<Lessons>]) {
        self.adopt(parent);
    }

    /// All that `restore` needs to go on exactly, between a `tell` and the next `ask`.
    fn save(&self) -> serde_json::Value;

    /// Takes up a saved state.
    fn restore(&mut self, state: serde_json::Value) -> Result<()>;
}

/// A strategy that stands at the start of `space`.
pub(crate) fn build(kind: Kind, space: &Space, settings: &Settings) -> Result<Box<dyn Strategy>> {
    settings.validate(|_, cause| Error::input(cause))?;
    let pairs = pairs_per_generation(kind, settings);
    if !kind.needs_exact_scores() && pairs > MOST_PAIRS {
        let cause = format!("a generation would have {pairs} pairs, and the limit is {MOST_PAIRS}");
        return Err(Error::input(cause).hint("lower method.children or method.rounds"));
    }
    if space.is_empty() {
        return Err(Error::input("there is no parameter to tune"));
    }
    Ok(match kind {
        Kind::Heir if !settings.rung_costs.is_empty() => {
            Box::new(heir::Ladder::new(space, settings))
        }
        Kind::Heir => Box::new(heir::Heir::new(space, settings)),
        Kind::Classic => Box::new(classic::Classic::new(space, settings)),
        Kind::Adaptive => Box::new(adaptive::Adaptive::new(space, settings)?),
        Kind::Portfolio => Box::new(portfolio::Portfolio::new(space, settings)),
        Kind::Restarts => Box::new(restarts::Restarts::new(space)),
        Kind::Spsa => Box::new(spsa::Spsa::new(space, settings)),
        Kind::OneAtATime => Box::new(one_at_a_time::OneAtATime::new(space, settings)),
    })
}

/// The most pairs of games that one generation asks for.
pub(crate) fn pairs_per_generation(kind: Kind, settings: &Settings) -> usize {
    match kind {
        Kind::Heir => heir::pairs_per_generation(settings),
        Kind::Classic | Kind::Adaptive => classic::pairs_per_generation(settings),
        Kind::Portfolio | Kind::Restarts => 0,
        Kind::Spsa => spsa::pairs_per_generation(settings),
        Kind::OneAtATime => one_at_a_time::pairs_per_generation(settings),
    }
}
