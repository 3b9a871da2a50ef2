//! A program that predicts the rows of a table.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::base::error::Result;
use crate::formats::text::quoted;
use crate::function::{Failure, Printed, Program, numbers};
use crate::system::lock;

/// The latest predictions are kept, up to so many numbers, since a fit comes back to its values.
const KEPT_NUMBERS: usize = 16_000_000;

/// Row after row of the table, each with a number for every response.
type Predictions = Arc<[f64]>;

pub(super) struct Simulator {
    pub program: Program,
    /// The lines that it prints, and the numbers in each.
    shape: [usize; 2],
    known: Mutex<HashMap<Vec<u64>, Predictions>>,
}

fn key(values: &[f64]) -> Vec<u64> {
    values.iter().map(|value| value.to_bits()).collect()
}

impl Simulator {
    pub fn new(program: Program, shape: [usize; 2]) -> Self {
        Self {
            program,
            shape,
            known: Mutex::default(),
        }
    }

    /// A far try has only so much `patience`.
    pub fn run(
        &self,
        values: &[f64],
        patience: Option<Duration>,
    ) -> Result<Result<Predictions, Failure>> {
        if let Some(known) = lock(&self.known).get(&key(values)) {
            return Ok(Ok(Arc::clone(known)));
        }
        let timeout = patience.unwrap_or(Duration::MAX).min(self.program.timeout);
        // One seed for all, so that a simulator that draws numbers still has slopes.
        let mut answer =
            (self.program).ask(values, 1, (self.shape[0], timeout), |all| self.read(all))?;
        match &mut answer {
            Ok(predictions) => drop(lock(&self.known).insert(key(values), Arc::clone(predictions))),
            Err(failure) if patience.is_some() => failure.account.insert_str(0, "in a far try, "),
            Err(_) => {}
        }
        Ok(answer)
    }

    pub fn forget(&self, values: &[f64]) {
        lock(&self.known).remove(&key(values));
    }

    pub fn make_room(&self) {
        let mut known = lock(&self.known);
        if known.len() * self.shape[0] * self.shape[1] > KEPT_NUMBERS {
            known.clear();
        }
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
