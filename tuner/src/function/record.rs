//! Every evaluation of a program as a row of CSV, and the exact scores that need not be had again.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::{Answer, Failure};
use crate::base::space::{Parameter, Space};
use crate::formats::cells::{write_number, write_text_cell};

const OWN_COLUMNS: [&str; 3] = ["evaluation", "value", "failure"];

pub(crate) struct Record {
    space: Space,
    /// The results that requirements name, which have the last columns.
    results: Vec<String>,
    is_exact: bool,
    /// By a hash of the row's values, since there may be thousands in each.
    known: HashMap<[u64; 2], Answer>,
    hashers: [RandomState; 2],
    count: u64,
    rows: String,
}

impl Record {
    pub fn new(space: Space, results: Vec<String>, is_exact: bool) -> Self {
        let (known, hashers, count, rows) = Default::default();
        Self {
            space,
            results,
            is_exact,
            known,
            hashers,
            count,
            rows,
        }
    }

    pub fn header(&self) -> String {
        let title = |one: &Parameter| match OWN_COLUMNS.contains(&&*one.name) {
            true => format!("{} (parameter)", one.name),
            false => write_text_cell(&one.name),
        };
        let results = self
            .results
            .iter()
            .map(|name| write_text_cell(&format!("{name} (result)")));
        let titles: Vec<String> = self.space.iter().map(title).chain(results).collect();
        format!("{},{}\n", OWN_COLUMNS.join(","), titles.join(","))
    }

    fn cells(&self, values: &[f64]) -> String {
        let cell = |(one, &value): (&Parameter, &f64)| match one.has_words() {
            true => write_text_cell(&one.text(value)),
            false => one.text(value),
        };
        self.space
            .iter()
            .zip(values)
            .map(cell)
            .collect::<Vec<_>>()
            .join(",")
    }

    fn key(&self, cells: &str) -> [u64; 2] {
        self.hashers.each_ref().map(|hasher| hasher.hash_one(cells))
    }

    pub(super) fn answer_to(&self, values: &[f64]) -> Option<Answer> {
        self.known.get(&self.key(&self.cells(values))).cloned()
    }

    pub(super) fn add(&mut self, values: &[f64], outcome: &Result<Answer, Failure>) {
        let cells = self.cells(values);
        let (score, failure) = match outcome {
            Ok(answer) => (write_number(answer.score), ""),
            Err(failure) => (String::new(), failure.kind),
        };
        let mut row = format!("{},{score},{failure},{cells}", self.count + 1);
        for name in &self.results {
            let result = outcome.as_ref().ok().and_then(|one| one.results.get(name));
            row += &format!(
                ",{}",
                result.map_or(String::new(), |&one| write_number(one))
            );
        }
        self.recall(&row);
        self.rows.extend([&row, "\n"]);
    }

    pub fn take_rows(&mut self) -> String {
        std::mem::take(&mut self.rows)
    }

    /// Takes note of rows that were written earlier.
    pub fn recall(&mut self, rows: &str) {
        for row in rows.lines() {
            let [count, score, _, cells] =
                row.splitn(OWN_COLUMNS.len() + 1, ',').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            self.count = count.parse().unwrap_or(self.count);
            if let (true, Ok(score)) = (self.is_exact, score.parse()) {
                let mut parts = cells.rsplitn(self.results.len() + 1, ',');
                let results = (self.results.iter().rev().zip(parts.by_ref()))
                    .filter_map(|(name, cell)| Some((name.clone(), cell.parse().ok()?)))
                    .collect();
                let key = self.key(parts.next().unwrap_or_default());
                self.known.insert(key, Answer { score, results });
            }
        }
    }
}
