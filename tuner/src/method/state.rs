//! Where a run stands.

use super::{Champion, Crosstable, Duel, OpenProof, Probing, Proof};
use crate::base::stats::Verdict;
use crate::plan::Plan;

/// The journal holds the parent of every generation up to this one, and then ever fewer.
const FULL_PATH: u64 = 50;

/// An amount of work in both of a budget's measures.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spent {
    /// Games, or evaluations.
    pub count: u64,
    pub seconds: f64,
    /// What probes add to the cost, less what cheap games save, in thousandths of a game.
    pub extra: i64,
}

impl Spent {
    /// In games at the target, or in evaluations.
    pub fn cost(self) -> f64 {
        self.count as f64 + self.extra as f64 / 1000.0
    }
}

/// The part of a run since its budget last changed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BudgetPeriod {
    pub start: Spent,
    pub start_progress: f64,
    /// How many of the period's regular challenges, and of its fits, have fallen due.
    pub challenges: u32,
    pub fits: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RunState {
    pub generations: u64,
    pub kicks: u64,
    /// The latest generations of an exact search that had only known values.
    pub idle: u64,
    pub spent: Spent,
    /// The part of the count that was played on each rung below the target.
    pub cheap_games: Vec<u64>,
    /// Once a UCI engine has been surveyed for its fitted child.
    pub probing: Option<Probing>,
    /// The part of the count that went to challenges.
    pub spent_on_challenges: u64,
    /// What had been spent when the run last finished.
    pub spent_when_proved: Spent,
    /// The cost that a second has lately bought.
    pub pace: f64,
    /// From 0 to 1, and never falling; mutations shrink with it.
    pub progress: f64,
    pub period: BudgetPeriod,
    pub champion: Champion,
    /// The generation of the last challenge.
    pub challenged_at: u64,
    pub duel: Option<Duel>,
    /// Proofs that were begun, each of which took its share of the error budget.
    pub attempts: u32,
    pub proofs: Vec<Proof>,
    pub open_proof: Option<OpenProof>,
    /// The last proven champion, or else the start.
    pub best: Vec<f64>,
    pub finished: bool,
    pub crosstable: Crosstable,
    /// The first generation whose parent the journal will hold next.
    pub next_path_point: u64,
}

impl RunState {
    pub fn new(start: Vec<f64>) -> Self {
        Self {
            champion: Champion {
                values: start.clone(),
                error: Some(0.0),
                ..Champion::default()
            },
            best: start,
            ..Self::default()
        }
    }

    /// The proof that speaks for the run now; none while it is tuning on after one.
    pub fn current_proof(&self) -> Option<&Proof> {
        self.proofs
            .last()
            .filter(|proof| self.finished || proof.generation == self.champion.generation)
    }

    /// What the run has come to, if anything yet.
    pub fn verdict(&self, plan: &Plan) -> Option<Verdict> {
        match plan.task.is_exact() {
            true => (self.finished).then(|| Verdict::from(self.best != plan.space.start())),
            false => self.current_proof().map(|proof| proof.verdict),
        }
    }

    /// Whether the next step goes on with probes.
    pub fn is_probing(&self) -> bool {
        (self.probing.as_ref()).is_some_and(|probing| probing.round.is_some())
    }

    pub(super) fn finish(&mut self) {
        (self.finished, self.spent_when_proved) = (true, self.spent);
    }

    /// Whether the journal is to hold the parent of the generation that just ended.
    pub(super) fn claim_path_point(&mut self) -> bool {
        let is_due = self.generations >= self.next_path_point;
        if is_due {
            self.next_path_point = self.generations + 1 + self.generations / FULL_PATH;
        }
        is_due
    }
}
