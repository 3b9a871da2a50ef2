//! How the next parent is chosen. No chess, no I/O, no threads.

mod classic;
mod heir;
mod one_at_a_time;
mod rehearsal;
mod scaled;
mod settings;
mod spsa;
#[cfg(test)]
mod tests;
mod tournament;

use serde::{Deserialize, Serialize};

pub(crate) use self::heir::children_for;
pub(crate) use self::rehearsal::rehearse;

pub(crate) use self::scaled::on_any_scale;
pub(crate) use self::settings::Settings;
pub(crate) use self::tournament::scores as pair_scores;
use crate::base::error::{Error, Result};
use crate::base::ledger::Portrait;
use crate::base::space::{Space, mutation};
use crate::base::stored;
use crate::base::streams::Stream;

/// The pairs of a generation are all in memory at once.
const MOST_PAIRS: usize = 250_000;

/// The strategies by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// Breeds the next parent from all results
    Heir,
    /// The original (1+λ) tournament
    Classic,
    /// The baseline of OpenBench and fishtest
    Spsa,
    /// Tries each weight up and down in turn
    OneAtATime,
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
    /// So many of the first pairings must be played to the end.
    pub whole: usize,
}

/// What an objective says of a generation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Results {
    /// For each pairing, the score of its first player, from 0 to 1.
    Pairs(Vec<f64>),
    /// The same from games that may have been cut short, and a second, less noisy opinion of each.
    Hinted { scores: Vec<f64>, hints: Vec<f64> },
    /// For each candidate, its value. Higher is better; a failure is negative infinity.
    Values(Vec<f64>),
}

/// A way to propose candidates and learn from their results. `Scaled` must forward every method.
pub(crate) trait Strategy {
    /// Breeds a generation. `progress` runs from 0 to 1 over the run, and never falls.
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Generation;

    /// Learns from the generation that `ask` just gave.
    fn tell(&mut self, generation: &Generation, results: &Results);

    /// The parent, as playable values.
    fn parent(&self) -> Vec<f64>;

    /// Goes on from a parent that was found elsewhere.
    fn adopt(&mut self, parent: &[f64]);

    /// Mutates no weight that `is_held`, until told otherwise. The baselines mutate all regardless.
    fn hold(&mut self, _is_held: &[bool]) {}

    /// Changes some of `best` at random, and starts a new cycle there with wide mutations.
    fn kick(&mut self, best: &[f64], rng: &mut Stream);

    /// Whether the parent rests on pooled evidence, and so takes the title unless shown weaker.
    fn pools_evidence(&self) -> bool;

    fn portrait(&self) -> Portrait;

    /// Begins at `parent`, with what the same strategy has saved in an `earlier` run, whose results
    /// have so much `worth`. Gives the number of weights that this has evidence on.
    fn inherit(&mut self, parent: &[f64], _earlier: &serde_json::Value, _worth: f64) -> usize {
        self.adopt(parent);
        0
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
    if pairs > MOST_PAIRS {
        let cause = format!("a generation would have {pairs} pairs, and the limit is {MOST_PAIRS}");
        return Err(Error::input(cause).hint("lower method.children or method.rounds"));
    }
    if space.is_empty() {
        return Err(Error::input("there is no parameter to tune"));
    }
    Ok(match kind {
        Kind::Heir => Box::new(heir::Heir::new(space, settings)),
        Kind::Classic => Box::new(classic::Classic::new(space, settings)),
        Kind::Spsa => Box::new(spsa::Spsa::new(space, settings)),
        Kind::OneAtATime => Box::new(one_at_a_time::OneAtATime::new(space, settings)),
    })
}

/// The most pairs of games that one generation asks for.
pub(crate) fn pairs_per_generation(kind: Kind, settings: &Settings) -> usize {
    match kind {
        Kind::Heir => heir::pairs_per_generation(settings),
        Kind::Classic => classic::pairs_per_generation(settings),
        Kind::Spsa => spsa::pairs_per_generation(settings),
        Kind::OneAtATime => one_at_a_time::pairs_per_generation(settings),
    }
}
