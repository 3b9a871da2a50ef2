//! Anything that gives a score for a set of values: a program, or a closure.

mod evaluator;
mod program;
mod record;

use crate::base::error::Result;

pub(crate) use evaluator::{Evaluations, Evaluator, Measurement};
pub(crate) use program::{Printed, Program, numbers};
pub(crate) use record::Record;

/// Why an evaluation gave no score.
pub(crate) struct Failure {
    /// What it is counted as.
    pub kind: &'static str,
    pub account: String,
}

pub(crate) trait Function: Send + Sync {
    /// The score, or why these values have none. An error ends the run.
    /// `seed` is different for each evaluation, and the same when a run is repeated.
    fn evaluate(&self, values: &[f64], seed: u32) -> Result<Result<f64, Failure>>;

    /// Whether handing an evaluation to another thread costs more than it saves.
    fn is_quick(&self) -> bool {
        false
    }

    /// The program behind the score, if there is one.
    fn program(&self) -> Option<&Program> {
        None
    }
}

impl<Closure: Fn(&[f64]) -> f64 + Send + Sync> Function for Closure {
    fn evaluate(&self, values: &[f64], _seed: u32) -> Result<Result<f64, Failure>> {
        let score = self(values);
        let failure = || Failure {
            kind: "no score",
            account: format!("the function gave {score} for {values:?}"),
        };
        Ok(if score.is_finite() {
            Ok(score)
        } else {
            Err(failure())
        })
    }
}
