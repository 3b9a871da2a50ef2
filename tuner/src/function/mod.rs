//! Anything that gives a score for a set of values: a program, or a closure.

mod evaluator;
mod program;
mod record;
mod requirements;

use crate::base::error::Result;

pub(crate) use evaluator::{Evaluations, Evaluator, Measurement};
pub(crate) use program::{Printed, Program, numbers};
pub(crate) use record::Record;
pub(crate) use requirements::Requirements;

/// The numbers of a program's answer in JSON, by name.
pub(crate) type Results = std::collections::BTreeMap<String, f64>;

#[derive(Clone)]
pub(crate) struct Answer {
    pub score: f64,
    pub results: Results,
}

impl From<f64> for Answer {
    fn from(score: f64) -> Self {
        let results = Results::new();
        Self { score, results }
    }
}

/// Why an evaluation gave no score.
pub(crate) struct Failure {
    /// What it is counted as.
    pub kind: &'static str,
    pub account: String,
}

pub(crate) trait Function: Send + Sync {
    /// The score, or why these values have none. An error ends the run.
    /// `seed` is different for each evaluation, and the same when a run is repeated.
    fn evaluate(&self, values: &[f64], seed: u32) -> Result<Result<Answer, Failure>>;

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
    fn evaluate(&self, values: &[f64], _seed: u32) -> Result<Result<Answer, Failure>> {
        let score = self(values);
        let failure = || Failure {
            kind: "no score",
            account: format!("the function gave {score} for {values:?}"),
        };
        Ok(if score.is_finite() {
            Ok(score.into())
        } else {
            Err(failure())
        })
    }
}
