//! Evaluates a function on many threads, and keeps count of its evaluations and failures.

use std::sync::{Arc, Mutex};

use rand::RngCore;
use rayon::ThreadPool;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Answer, Failure, Function, Program, Record, Requirements, Results};
use crate::base::budget::{Cost, Meter, Spent};
use crate::base::error::{Error, Result};
use crate::base::ledger::Faults;
use crate::base::streams::{Purpose, stream};
use crate::system::{Outbox, lock};

/// After so many failures in a row, we look whether the function still works at all.
const FAILURES_IN_A_ROW: u32 = 20;

/// Scores of one set of values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub values: Vec<f64>,
    pub mean: f64,
    pub count: u64,
    #[serde(default)]
    pub results: Results,
}

/// What has come of the evaluations so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Evaluations {
    pub evaluations: u64,
    pub failures_in_a_row: u32,
    /// The last values that had a score.
    pub last_sound: Option<Vec<f64>>,
    pub faults: Faults,
    /// Of an exact function, the first score and the best; of a noisy one, the sides of each proof.
    pub measurements: Vec<Measurement>,
}

impl Evaluations {
    /// What the function gave for `values`, if that was kept.
    pub fn score_of(&self, values: &[f64]) -> Option<f64> {
        Some(self.measurement_of(values)?.mean)
    }

    pub fn measurement_of(&self, values: &[f64]) -> Option<&Measurement> {
        (self.measurements.iter()).rfind(|known| known.values == values)
    }
}

pub(crate) struct Evaluator {
    pub function: Arc<dyn Function>,
    pub minimize: bool,
    pub requirements: Requirements,
    pub seed: u64,
    pub pool: Arc<ThreadPool>,
    pub meter: Meter,
    /// An account of each failure.
    pub accounts: Outbox<String>,
    /// Of a program.
    pub record: Option<Arc<Mutex<Record>>>,
    pub state: Evaluations,
    pub last_failure: String,
}

impl Evaluator {
    /// Turns a score into a value of which more is better, and back.
    pub fn signed(&self, score: f64) -> f64 {
        if self.minimize { -score } else { score }
    }

    /// The same, where a failure is negative infinity.
    pub fn value(&self, score: Option<f64>) -> f64 {
        score.map_or(f64::NEG_INFINITY, |score| self.signed(score))
    }

    /// The score of each of `candidates`, where it has one.
    pub fn measure(
        &mut self,
        candidates: &[&[f64]],
        spent: &mut Spent,
    ) -> Result<Vec<Option<f64>>> {
        let answers = self.answers(candidates, spent)?.into_iter();
        Ok(answers.map(|one| Some(one?.score)).collect())
    }

    /// The same with the results. An answer that lacks one which a requirement names is a failure.
    pub fn answers(
        &mut self,
        candidates: &[&[f64]],
        spent: &mut Spent,
    ) -> Result<Vec<Option<Answer>>> {
        let (function, meter, first) = (&*self.function, &self.meter, self.state.evaluations);
        let first_seed = stream(self.seed, Purpose::Evaluation, 0, 0).next_u32();
        let evaluate = |(index, values): (usize, &&[f64])| {
            // Many generators take no seed above 2³¹.
            let seed = first_seed.wrapping_add((first + index as u64) as u32) & (u32::MAX >> 1);
            function.evaluate(values, seed).inspect(|_| meter.add(1))
        };
        let outcomes: Result<Vec<_>> = if function.is_quick() {
            candidates.iter().enumerate().map(evaluate).collect()
        } else {
            let each = candidates.par_iter().with_max_len(1).enumerate();
            self.pool.install(|| each.map(evaluate).collect())
        };
        let outcomes = outcomes?.into_iter().zip(candidates);
        self.state.evaluations += candidates.len() as u64;
        spent.add(candidates.len() as u64, Cost::ONE);
        let note = |(outcome, values): (Result<Answer, Failure>, &&[f64])| {
            let (named, given) = (
                &self.requirements.results,
                outcome.as_ref().map(|one| &one.results),
            );
            let lacking = given.ok().and_then(|given| {
                Some((named.iter().find(|name| !given.contains_key(*name))?, given))
            });
            let Some((name, given)) = lacking else {
                return Ok(self.note(outcome, values));
            };
            let account = format!(
                "a requirement names \"{name}\", which is neither a parameter nor a number in the program's answer"
            );
            if self.state.last_sound.is_none() {
                let error = Error::input(account).suggest(name, given.keys().map(String::as_str));
                return Err(error.hint(format!(
                    "its last line can be JSON, as in {{\"score\": 1.5, \"{name}\": 20}}"
                )));
            }
            let kind = "no result";
            Ok(self.note(Err(Failure { kind, account }), values))
        };
        outcomes.map(note).collect()
    }

    /// Takes note of an evaluation, and gives its answer.
    pub fn note(&mut self, outcome: Result<Answer, Failure>, values: &[f64]) -> Option<Answer> {
        if let Some(record) = &self.record {
            lock(record).add(values, &outcome);
        }
        match outcome {
            Ok(answer) => {
                self.state.failures_in_a_row = 0;
                values.clone_into(self.state.last_sound.get_or_insert_default());
                Some(answer)
            }
            Err(Failure { kind, account }) => {
                self.state.failures_in_a_row += 1;
                self.state.faults.record(kind);
                self.last_failure.clone_from(&account);
                self.accounts.add(account);
                None
            }
        }
    }

    /// What a program is known to give for `values`.
    pub fn known(&self, values: &[f64]) -> Option<Answer> {
        lock(self.record.as_ref()?).answer_to(values)
    }

    /// Whether so many more evaluations may be followed by one that checks the function's health.
    pub fn may_recheck(&self, count: usize) -> bool {
        self.state.failures_in_a_row as usize + count >= FAILURES_IN_A_ROW as usize
            && !self.state.faults.0.is_empty()
    }

    /// Stops the run once everything fails, and not merely the values of one region.
    pub fn check_health(&mut self, spent: &mut Spent) -> Result<()> {
        if self.state.failures_in_a_row < FAILURES_IN_A_ROW {
            return Ok(());
        }
        if let Some(sound) = self.state.last_sound.clone() {
            // Twice as long a streak gives a function that fails now and then more chances.
            if self.measure(&[&sound], spent)?[0].is_some()
                || self.state.failures_in_a_row < 2 * FAILURES_IN_A_ROW
            {
                return Ok(());
            }
        }
        let (count, last) = (self.state.failures_in_a_row, &self.last_failure);
        Err(Error::failure(format!(
            "{count} evaluations in a row have failed; the last: {last}"
        )))
    }

    /// Fails if any score so far may belong to other values than it was credited to.
    pub fn check_in_step(&self) -> Result<()> {
        (self.function.program()).map_or(Ok(()), Program::end_processes)
    }
}
