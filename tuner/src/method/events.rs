//! What a step has to tell.

use super::{Proof, RunState};
use crate::base::stats::Tally;
use crate::strategy::{Generation, Results};

const CROSSTABLE_PLAYERS: usize = 25;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Generation {
        /// In steps.
        mutation_size: f64,
        /// The parent's lead over the start, where the strategy has a belief about it.
        believed_gain: Option<f64>,
        /// In the order of the config's parameters; only some generations have it.
        parent: Option<Vec<f64>>,
        /// The best score so far of an exact function, whose values `parent` then holds.
        value: Option<f64>,
    },
    Challenge {
        tally: Tally,
        crowned: bool,
        standing: f64,
    },
    Kick,
    Fit {
        tally: Tally,
        adopted: bool,
    },
    /// The first probes have found so many parameters to act on the evaluation, or are of no use.
    Survey {
        acting: usize,
        objection: Option<String>,
    },
    Proof(Proof),
}

/// An event, and what had been spent by its end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// Generations so far.
    pub generations: u64,
    /// Games, or evaluations.
    pub count: u64,
    pub seconds: f64,
    pub event: Event,
}

impl RunState {
    /// The entries of events that have just ended.
    pub fn entries(&self, events: Vec<Event>) -> Vec<Entry> {
        let entry = |event| Entry {
            generations: self.generations,
            count: self.spent.count,
            seconds: (self.spent.seconds * 1000.0).round() / 1000.0,
            event,
        };
        events.into_iter().map(entry).collect()
    }
}

/// The last generation's games, for its first players.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Crosstable {
    /// `points[a][b]` is what `a` scored against `b`, one point a game.
    pub points: Vec<Vec<f64>>,
    /// The parent's row, if it played.
    pub parent: Option<usize>,
}

pub(super) fn crosstable(generation: &Generation, results: &Results, parent: &[f64]) -> Crosstable {
    let Results::Pairs(scores) = results else {
        return Crosstable::default();
    };
    let shown = &generation.candidates[..generation.candidates.len().min(CROSSTABLE_PLAYERS)];
    let mut points = vec![vec![0.0; shown.len()]; shown.len()];
    for (&(a, b), score) in generation
        .pairings
        .iter()
        .zip(scores)
        .filter(|((a, b), _)| *a.max(b) < shown.len())
    {
        points[a][b] += 2.0 * score;
        points[b][a] += 2.0 * (1.0 - score);
    }
    Crosstable {
        points,
        parent: shown.iter().position(|candidate| candidate == parent),
    }
}
