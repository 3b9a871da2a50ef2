//! The child that is fitted to a run's own games.

mod probed;
mod stock;
mod traced;

use std::sync::{Arc, Mutex};

use rayon::ThreadPool;
use serde::{Deserialize, Serialize};

use super::Sample;
use super::slopes::{Design, RunJobs};
use crate::base::budget::{Cost, Spent};
use crate::base::error::Result;
use crate::base::ledger::Event;
use crate::base::space::Space;
use crate::chess::game::{EmbeddedEngine, Fault};
use crate::system::lock;

pub(crate) use probed::Probing;
pub(crate) use stock::{Kept, Stock, Window};

/// The first fit of the embedded engine waits for so many positions, and the survey of another for so many.
const TRACED_POSITIONS: usize = 5000;
const SURVEY_POSITIONS: usize = 1000;

pub(crate) struct FittedChild {
    /// None for a UCI engine, whose slopes are probed.
    pub embedded: Option<EmbeddedEngine>,
    pub space: Space,
    pub pool: Arc<ThreadPool>,
    pub seed: u64,
    /// If each set of values is a build, the most that probes may have.
    pub builds: Option<usize>,
    pub stock: Arc<Mutex<Stock>>,
}

/// How far the fits of a run have come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fits {
    /// How many have fallen due in the budget's period that began at this count.
    pub due: (u32, u64),
    /// Once a UCI engine has been surveyed.
    pub probing: Option<Probing>,
}

impl Fits {
    fn are_of_use(&self) -> bool {
        self.probing.iter().all(|probing| probing.survey.is_some())
    }
}

/// What the fit needs to know of its run. Amounts are in games at the target.
pub(crate) struct Outlook {
    pub parent: Vec<f64>,
    /// What the budget buys since the run last finished, and what is left of it for tuning.
    pub allowance: f64,
    pub room: f64,
    /// The games that a second buys, if the budget is one of time.
    pub pace: Option<f64>,
    pub generation_cost: u64,
    /// The rounds between two checkpoints.
    pub part_rounds: u64,
    /// The count at which the budget's period began, and how much of its tuning is done.
    pub period: (u64, f64),
}

impl Outlook {
    /// The rounds that a share of the budget buys.
    fn rounds(&self, share: f64) -> u64 {
        ((share * self.allowance / 2.0) as u64).max(1)
    }

    fn has_room(&self, more: u64) -> bool {
        self.room >= (self.generation_cost + more) as f64
    }
}

/// What a step toward a fitted child has come to.
#[derive(Default)]
pub(crate) struct Fitting {
    /// The child, and the rounds of its trial against the parent.
    pub trial: Option<(Vec<f64>, u64)>,
    /// Whether more probes follow at once.
    pub goes_on: bool,
    pub news: Option<Event>,
    pub faults: Vec<Fault>,
}

impl FittedChild {
    /// Whether there are too few positions for a fit, as at first.
    pub fn is_waiting(&self, fits: &Fits) -> bool {
        let enough = match (&self.embedded, self.builds) {
            (Some(_), _) => TRACED_POSITIONS,
            (None, Some(_)) => Design::POSITIONS,
            (None, None) => SURVEY_POSITIONS,
        };
        fits.are_of_use() && lock(&self.stock).positions.latest().len() < enough
    }

    /// Mutated children misjudge positions, and a fit to their games is far weaker than one to the
    /// games of duels. So theirs serve only for the first fit.
    pub fn keep(&self, fits: &Fits, samples: Vec<Sample>, is_duel: bool) {
        if (is_duel && fits.are_of_use()) || self.is_waiting(fits) {
            lock(&self.stock).positions.extend(samples);
        }
    }

    /// Takes the next step toward a child's trial, if one is due. A game of that has `trial_cost`.
    /// The run's games have searched so many `nodes`.
    pub fn step(
        &self,
        fits: &mut Fits,
        outlook: Outlook,
        trial_cost: Cost,
        (spent, nodes): (&mut Spent, u64),
        run_jobs: &mut RunJobs<'_>,
    ) -> Result<Option<Fitting>> {
        if self.is_waiting(fits) {
            return Ok(None);
        }
        let stock = &mut *lock(&self.stock);
        match &self.embedded {
            Some(engine) => self.fit_by_traces(engine, stock, fits, &outlook, trial_cost),
            None => probed::Step {
                child: self,
                stock,
                outlook,
                trial_cost,
                spent,
                run_jobs,
                faults: Vec::new(),
            }
            .take(&mut fits.probing, nodes),
        }
    }
}
