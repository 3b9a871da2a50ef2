//! Where a run of tuning stands.

use serde::{Deserialize, Serialize};

use super::{Champion, Crosstable, Duel, OpenProof};
use crate::base::budget::Spent;
use crate::base::ledger::Ledger;
use crate::base::stats::Proof;

/// The part of a run since its budget last changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BudgetPeriod {
    pub start: Spent,
    pub start_progress: f64,
    /// How many of the period's regular challenges have fallen due.
    pub challenges: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Course {
    pub ledger: Ledger,
    /// The part of the count that went to challenges.
    pub spent_on_challenges: u64,
    /// The cost that a second buys in games that are played to the end.
    pub duel_pace: f64,
    /// What had been spent when the run last finished.
    pub spent_when_proved: Spent,
    /// From 0 to 1, and never falling; mutations shrink with it.
    pub progress: f64,
    pub period: BudgetPeriod,
    pub champion: Champion,
    /// The generation of the last challenge.
    pub challenged_at: u64,
    pub duel: Option<Duel>,
    /// Whether a round of probes, or its trial, is under way.
    pub is_probing: bool,
    /// Proofs that were begun, each of which took its share of the error budget.
    pub attempts: u32,
    pub proofs: Vec<Proof>,
    /// Of champions on a longer clock. One can refute, and none can prove.
    pub checks: Vec<Proof>,
    /// What the games of the last proof depended on, if more can be added to it. Empty for the run's own.
    pub last_conditions: Option<String>,
    pub open_proof: Option<OpenProof>,
    pub crosstable: Crosstable,
}

impl Course {
    pub fn new(start: Vec<f64>) -> Self {
        Self {
            champion: Champion {
                values: start.clone(),
                began_at_start: true,
                ..Champion::default()
            },
            ledger: Ledger::new(start),
            ..Self::default()
        }
    }

    /// The proof that speaks for the run now; none while it is tuning on after one.
    pub fn current_proof(&self) -> Option<&Proof> {
        let last = self.proofs.last();
        last.filter(|proof| self.ledger.finished || proof.generation == self.champion.generation)
    }

    /// Begins a period under a new budget. Mutations go on shrinking from where they are.
    pub(super) fn begin_period(&mut self) {
        self.period = BudgetPeriod {
            start: self.ledger.spent,
            start_progress: self.progress,
            challenges: 0,
        };
        self.ledger.finished = false;
    }
}
