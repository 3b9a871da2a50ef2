//! Least squares: descents along a model's slopes, from the start and then from far tries.

mod descent;
mod differences;
mod restarts;
mod simulator;
mod trials;

use super::regression::Regression;
use crate::base::error::Result;
use crate::base::space::Space;
use crate::function::{Answer, Failure, Function, Measurement, Program};
use crate::system::Outbox;
pub(crate) use restarts::Restarts;
use simulator::Simulator;
pub(super) use trials::Trials;

/// Below this many rows, an evaluation takes less time than waking a thread.
const PARALLEL_ROWS: usize = 4_000;

/// Two fits are equally good when their losses differ by less than this part.
const TIE: f64 = 1e-9;

/// A model's loss as a function of its parameters.
pub(crate) struct Fit {
    regression: Regression,
    /// Some of the rows of a large table, which are enough to tell where a far try leads.
    sample: Option<Regression>,
    space: Space,
    /// What makes the predictions, if no formula does.
    simulator: Option<Simulator>,
    /// A loss that rounding alone can leave.
    pub(super) rounding: f64,
    /// The text of residuals.csv.
    residuals: Outbox<String>,
}

impl Fit {
    pub fn new(
        regression: Regression,
        space: Space,
        program: Option<Program>,
        residuals: Outbox<String>,
    ) -> Self {
        Self {
            simulator: program.map(|program| Simulator::new(program, regression.shape())),
            sample: regression.sample(),
            rounding: regression.rounding(),
            regression,
            space,
            residuals,
        }
    }

    /// Whether `values`, which leave `loss`, are to replace `best`.
    ///
    /// What a formula's rounding errors may have taken off a loss is no gain. Two peaks fit as well
    /// with their parameters swapped; of equal fits, the user means the one closest to the start.
    pub(super) fn prefers(&self, values: &[f64], loss: f64, best: &Measurement) -> bool {
        let rows = self.sample.as_ref().unwrap_or(&self.regression);
        let share = rows.observed.len() as f64 / self.regression.observed.len() as f64;
        let new = loss + rows.doubt(values) / share;
        let old = best.mean + rows.doubt(&best.values) / share;
        if (new - old).abs() > TIE * old + self.rounding {
            return new < old;
        }
        let distance = |values: &[f64]| -> f64 {
            let pairs = self.space.iter().zip(values);
            (pairs.map(|(one, value)| ((value - one.start) / one.step()).powi(2))).sum()
        };
        let allowed = if loss < best.mean { 1.01 } else { 0.99 };
        distance(values) < allowed * distance(&best.values)
    }

    /// The runs of a simulator that standard errors take, as a rule.
    pub(super) fn summary_cost(&self) -> u64 {
        (self.simulator.as_ref()).map_or(0, |_| 2 * self.space.len() as u64)
    }

    /// Makes the next run at `values` a real one. Says whether there is a program to run.
    pub(super) fn forget(&self, values: &[f64]) -> bool {
        let simulator = self.simulator.as_ref();
        simulator.inspect(|one| one.forget(values)).is_some()
    }
}

impl Function for Fit {
    fn evaluate(&self, values: &[f64], _seed: u32) -> Result<Result<Answer, Failure>> {
        let fitted = match &self.simulator {
            Some(simulator) => (simulator.run(values, None)?).map(|all| self.regression.pick(&all)),
            None => Ok(self.regression.fitted(values)),
        };
        Ok(fitted.map(|fitted| self.regression.loss(&fitted).into()))
    }

    fn is_quick(&self) -> bool {
        self.simulator.is_none() && self.regression.observed.len() < PARALLEL_ROWS
    }

    fn program(&self) -> Option<&Program> {
        self.simulator.as_ref().map(|simulator| &simulator.program)
    }
}
