//! A model bound to a table of measurements, and how well given predictions fit them.

mod formula;
mod linear;
mod load;
mod loss;
mod plot;
mod sheet;
mod summary;

use std::ops::Range;
use std::sync::Arc;

use formula::Formula;
pub(super) use linear::{Linear, Slopes};
pub(crate) use plot::Plot;
use sheet::Sheet;
pub(crate) use summary::Summary;

/// Rows that are evaluated together. Sums go block by block, whatever the number of threads.
const BLOCK_ROWS: usize = 1024;
/// The rows in a sample of a large table: so many, and so many more for each parameter.
const SAMPLE_ROWS: [usize; 2] = [256, 32];

/// A least-squares problem. With several responses, all observations of one come before those of the next.
#[derive(Clone, Debug)]
pub(crate) struct Regression {
    pub observed: Vec<f64>,
    /// What is doubtful about the table.
    pub warnings: Vec<String>,
    /// Whether outliers count for less than their squares.
    pub is_robust: bool,
    weights: Vec<f64>,
    /// The table's row of each observation.
    rows: Vec<usize>,
    responses: Vec<Response>,
    /// With a row for each observation; none where a program predicts.
    formula: Option<Formula>,
    parameters: usize,
    sheet: Arc<Sheet>,
}

#[derive(Clone, Debug)]
struct Response {
    /// Its observations.
    range: Range<usize>,
    /// The response whose noise it shares, which as a rule is itself, and its weight there.
    pool: (usize, f64),
}

impl Regression {
    /// A residual sum of squares that rounding alone can leave.
    pub fn rounding(&self) -> f64 {
        let rows = self.observed.iter().zip(&self.weights);
        rows.map(|(value, weight)| weight * (1e-13 * value).powi(2))
            .sum()
    }

    /// The most by which a formula's rounding errors may have lowered its sum of squares. Where
    /// large terms cancel, they can make a staircase that follows the noise.
    pub fn doubt(&self, parameters: &[f64]) -> f64 {
        let Some(formula) = &self.formula else {
            return 0.0;
        };
        let (fitted, errors) = formula.with_errors(parameters, self.observed.len());
        let of_row = |row: usize| {
            let residual = (self.observed[row] - fitted[row]).abs();
            self.weights[row] * errors[row] * (errors[row] + 2.0 * residual)
        };
        let doubts = (0..fitted.len()).map(of_row);
        doubts.filter(|doubt| doubt.is_finite()).sum()
    }

    /// A checksum of all the numbers that the fit depends on.
    pub fn fingerprint(&self) -> u32 {
        let mut sum = crc32fast::Hasher::new();
        let variables = self.formula.iter().flat_map(Formula::variables);
        let columns = variables
            .map(|(_, column)| column)
            .chain([&self.observed[..], &self.weights]);
        (columns.flatten()).for_each(|value| sum.update(&value.to_le_bytes()));
        sum.finalize()
    }

    /// A formula's value for each observation.
    pub fn fitted(&self, parameters: &[f64]) -> Vec<f64> {
        let formula = self.formula.as_ref();
        formula.map_or(Vec::new(), |one| one.values(parameters, self.rows.len()))
    }

    /// The line in its file of each observation.
    pub fn lines(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|&row| self.sheet.table.lines[row])
    }

    /// A formula's problem on rows from all over the table, if that has many more.
    pub fn sample(&self) -> Option<Self> {
        let (count, wanted) = (
            self.rows.len(),
            SAMPLE_ROWS[0] + SAMPLE_ROWS[1] * self.parameters,
        );
        let formula = self.formula.as_ref().filter(|_| count > 2 * wanted)?;
        // Even gaps could keep step with a period in the data.
        let golden = (5f64.sqrt() - 1.0) / 2.0;
        let place = |at: usize| (at as f64 + (at as f64 * golden).fract()) / wanted as f64;
        let kept = Vec::from_iter((0..wanted).map(|at| (place(at) * count as f64) as usize));
        Some(Self {
            observed: pick(&self.observed, &kept),
            weights: pick(&self.weights, &kept),
            rows: pick(&self.rows, &kept),
            responses: vec![Response {
                range: 0..wanted,
                pool: (0, 1.0),
            }],
            formula: Some(formula.with_columns(|column| pick(column, &kept))),
            warnings: Vec::new(),
            sheet: Arc::clone(&self.sheet),
            ..*self
        })
    }
}

fn pick<T: Copy>(column: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| column[row]).collect()
}

fn blocks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    (0..rows)
        .step_by(BLOCK_ROWS)
        .map(move |start| start..rows.min(start + BLOCK_ROWS))
}
