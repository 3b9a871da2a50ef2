//! A program that predicts the rows of a table.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rayon::ThreadPool;
use rayon::prelude::*;

use crate::base::error::Result;
use crate::formats::text::quoted;
use crate::function::{Failure, Printed, Program, numbers};
use crate::minimize::regression::{Predictions, Predictor};
use crate::system::lock;

/// The latest predictions are kept, up to so many numbers, since a fit comes back to its values.
const KEPT_NUMBERS: usize = 4_000_000;

type Answer = Result<Predictions, Failure>;
/// Each with the values that it is for.
type Answers = Vec<(Vec<f64>, Answer)>;

pub(crate) struct Simulator {
    pub(super) program: Program,
    /// The lines that it prints, and the numbers in each.
    shape: [usize; 2],
    pool: Arc<ThreadPool>,
    known: Mutex<HashMap<Vec<u64>, Predictions>>,
    /// What the fit itself has asked for, in order; or why the run must end.
    asked: Mutex<Result<Answers>>,
}

impl Simulator {
    pub fn new(program: Program, shape: [usize; 2], pool: Arc<ThreadPool>) -> Self {
        Self {
            program,
            shape,
            pool,
            known: Mutex::default(),
            asked: Mutex::new(Ok(Vec::new())),
        }
    }

    pub(super) fn run(&self, values: &[f64]) -> Result<Answer> {
        let key: Vec<u64> = values.iter().map(|value| value.to_bits()).collect();
        if let Some(known) = lock(&self.known).get(&key) {
            return Ok(Ok(Arc::clone(known)));
        }
        // One seed for all, so that a simulator that draws numbers still has slopes.
        let answer = self
            .program
            .ask(values, 1, self.shape[0], |printed| self.read(printed))?;
        if let Ok(predictions) = &answer {
            let mut known = lock(&self.known);
            if known.len() * predictions.len() > KEPT_NUMBERS {
                known.clear();
            }
            known.insert(key, Arc::clone(predictions));
        }
        Ok(answer)
    }

    /// Makes the next run a real one, whatever its values.
    pub(super) fn forget(&self) {
        lock(&self.known).clear();
    }

    pub(super) fn take_asked(&self) -> Result<Answers> {
        std::mem::replace(&mut lock(&self.asked), Ok(Vec::new()))
    }

    fn read(&self, printed: &Printed) -> Result<Predictions, String> {
        let [rows, columns] = self.shape;
        let has_title = printed.len() > rows && numbers(&printed[0]).is_none();
        match printed.len() - usize::from(has_title) {
            count if count < rows => {
                return Err(format!(
                    "printed {count} lines, and the table has {rows} rows"
                ));
            }
            count if count > rows => {
                return Err(format!(
                    "printed more lines of numbers than the table's {rows} rows"
                ));
            }
            _ => {}
        }
        let mut all = Vec::new();
        for (row, line) in (1..).zip(printed.iter().skip(has_title.into())) {
            let fits = |found: &Vec<f64>| {
                found.len() == columns && found.iter().all(|value| value.is_finite())
            };
            let cause = || {
                format!(
                    "printed {} for row {row}, which must be a finite number for each of {columns} responses",
                    quoted(line)
                )
            };
            all.extend(numbers(line).filter(fits).ok_or_else(cause)?);
        }
        Ok(all.into())
    }
}

impl Predictor for Simulator {
    fn predict(&self, sets: &[Vec<f64>]) -> Vec<Option<Predictions>> {
        let each = sets.par_iter().with_max_len(1);
        let answers: Result<Vec<Answer>> = self
            .pool
            .install(|| each.map(|values| self.run(values)).collect());
        let mut predictions = vec![None; sets.len()];
        match (answers, &mut *lock(&self.asked)) {
            (Ok(answers), Ok(asked)) => {
                predictions = answers
                    .iter()
                    .map(|answer| answer.as_ref().ok().cloned())
                    .collect();
                asked.extend(sets.iter().cloned().zip(answers));
            }
            (Err(error), asked) => *asked = Err(error),
            (Ok(_), Err(_)) => {}
        }
        predictions
    }
}
