//! A model's residual sum of squares as a function.

use std::sync::Arc;

use super::Simulator;
use crate::base::error::Result;
use crate::base::space::Space;
use crate::function::{Failure, Function, Measurement, Program};
use crate::minimize::regression::Regression;

/// Below this many rows, an evaluation takes less time than waking a thread.
const PARALLEL_ROWS: usize = 4_000;

/// Two fits are equally good when their residuals differ by less than this part.
const TIE: f64 = 1e-9;

pub(crate) struct Residuals {
    pub regression: Regression,
    pub space: Space,
    /// What makes the predictions, if no formula does.
    pub(super) simulator: Option<Arc<Simulator>>,
    /// A residual that rounding alone can leave.
    rounding: f64,
}

impl Residuals {
    pub fn new(mut regression: Regression, space: Space, simulator: Option<Simulator>) -> Self {
        let simulator = simulator.map(Arc::new);
        if let Some(simulator) = &simulator {
            regression.predict_by(Arc::clone(simulator) as _, space.clone());
        }
        Self {
            simulator,
            rounding: regression.rounding(),
            regression,
            space,
        }
    }

    /// Whether `values`, which leave `rss`, are to replace `best`.
    ///
    /// Two peaks fit as well with their parameters swapped, and a kick may find that. Of equal
    /// fits, the user means the one that is closest to the start.
    pub(super) fn prefers(&self, values: &[f64], rss: f64, best: &Measurement) -> bool {
        if (rss - best.mean).abs() > TIE * best.mean + self.rounding {
            return rss < best.mean;
        }
        let distance = |values: &[f64]| -> f64 {
            self.space
                .iter()
                .zip(values)
                .map(|(parameter, value)| ((value - parameter.start) / parameter.step()).powi(2))
                .sum()
        };
        let allowed = if rss < best.mean { 1.01 } else { 0.99 };
        distance(values) < allowed * distance(&best.values)
    }
}

impl Function for Residuals {
    fn evaluate(&self, values: &[f64], _seed: u32) -> Result<Result<f64, Failure>> {
        if let Some(simulator) = &self.simulator {
            return Ok(simulator
                .run(values)?
                .map(|all| self.regression.loss_of(&all)));
        }
        // Straying where the model is undefined is the worst of fits, and no fault to report.
        let rss = self.regression.rss(values);
        Ok(Ok(if rss.is_finite() { rss } else { f64::INFINITY }))
    }

    fn is_quick(&self) -> bool {
        self.simulator.is_none() && self.regression.observed.len() < PARALLEL_ROWS
    }

    fn program(&self) -> Option<&Program> {
        self.simulator.as_ref().map(|simulator| &simulator.program)
    }
}
