//! What a run of any kind keeps count of, and what it has to tell.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::budget::{Budget, Spent};
use super::error::{Error, Result};
use super::span::Span;
use super::stats::{Proof, Tally};

/// The journal holds the parent of every generation up to this one, and then ever fewer.
const FULL_PATH: u64 = 50;
/// The time over which the pace is averaged.
const PACE_SECONDS: f64 = 30.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ledger {
    pub generations: u64,
    pub kicks: u64,
    pub spent: Spent,
    /// The cost that a second has lately bought.
    pub pace: f64,
    /// The values to use: the best exact ones, the last proven champion, or else the start.
    pub best: Vec<f64>,
    pub finished: bool,
    /// The first generation whose parent the journal will hold next.
    pub next_path_point: u64,
}

impl Ledger {
    pub fn new(start: Vec<f64>) -> Self {
        Self {
            best: start,
            ..Self::default()
        }
    }

    /// Counts the time that work of this `cost`, already counted, has taken.
    pub fn add_time(&mut self, cost: f64, seconds: f64) {
        self.spent.seconds += seconds;
        self.pace = self.next_pace(self.pace, cost, seconds);
    }

    /// A `pace` after more work, whose time has been counted.
    pub fn next_pace(&self, pace: f64, cost: f64, seconds: f64) -> f64 {
        if cost <= 0.0 || seconds <= 0.0 {
            return pace;
        }
        let weight = if pace == 0.0 {
            1.0
        } else {
            (seconds / PACE_SECONDS.min(self.spent.seconds)).min(1.0)
        };
        pace + weight * (cost / seconds - pace)
    }

    /// Refuses a new total, counted in `unit`, that is already spent.
    pub fn check_total(&self, budget: Budget, unit: &str) -> Result<()> {
        if budget.left(self.spent) > 0.0 {
            return Ok(());
        }
        let (count, time) = (self.spent.cost.games().ceil(), Span(self.spent.seconds));
        let error = Error::input(format!("the run has already had {count} {unit} in {time}"));
        Err(error.hint("the budget is the new total, so give a larger one"))
    }

    /// Whether the journal is to hold the parent of the generation that just ended.
    pub fn claim_path_point(&mut self) -> bool {
        let is_due = self.generations >= self.next_path_point;
        if is_due {
            self.next_path_point = self.generations + 1 + self.generations / FULL_PATH;
        }
        is_due
    }

    /// The entry of an event that has just ended.
    pub fn entry(&self, event: Event) -> Entry {
        Entry {
            generations: self.generations,
            count: self.spent.count,
            seconds: (self.spent.seconds * 1000.0).round() / 1000.0,
            event,
        }
    }
}

/// Failures by kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Faults(pub BTreeMap<String, u64>);

impl Faults {
    pub fn record(&mut self, kind: &str) {
        *self.0.entry(kind.to_owned()).or_default() += 1;
    }

    /// As in "2 crash, 1 stall", if there were any.
    pub fn summary(&self) -> Option<String> {
        let counts = self.0.iter().map(|(kind, count)| format!("{count} {kind}"));
        (!self.0.is_empty()).then(|| counts.collect::<Vec<_>>().join(", "))
    }
}

/// What reports need of a strategy, so that reading a run builds none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Portrait {
    /// As playable values.
    pub parent: Vec<f64>,
    /// The typical size of the last mutations, in steps.
    pub mutation_size: f64,
    /// Whether this cycle has stopped improving, so that a kick is due.
    pub has_converged: bool,
    /// One for each weight, where the strategy has beliefs.
    pub insights: Vec<Insight>,
}

/// What a strategy believes about one weight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Insight {
    /// The Elo that its move from the start to the parent is believed to be worth.
    pub worth: f64,
    /// How many standard errors its evidence points away from where the cycle began; upward if positive.
    pub clarity: f64,
}

/// A line of the journal: an event, and what had been spent by its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub generations: u64,
    /// Games, or evaluations.
    pub count: u64,
    pub seconds: f64,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub(crate) enum Event {
    Generation {
        /// In steps.
        mutation_size: f64,
        /// The parent's lead over the start, where the strategy has a belief about it.
        #[serde(skip_serializing_if = "Option::is_none")]
        believed_gain: Option<f64>,
        /// In the order of the config's parameters; only some generations have it.
        #[serde(skip_serializing_if = "Option::is_none")]
        parent: Option<Vec<f64>>,
        /// The best score so far of an exact function, whose values `parent` then holds.
        #[serde(skip_serializing_if = "Option::is_none")]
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
    /// The champion against the start, on a longer clock than the run has.
    Check(Proof),
    Proof(Proof),
}
