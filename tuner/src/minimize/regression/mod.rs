//! A model bound to a table of measurements, and how well given parameters fit them.

mod formula;
mod linear;
mod load;
mod loss;
mod plot;
mod refine;
mod simulation;
mod summary;
#[cfg(test)]
mod tests;

use std::ops::Range;

use formula::Formula;
pub(crate) use plot::Plot;
use simulation::Simulation;
pub(crate) use simulation::{Predictions, Predictor};
pub(crate) use summary::Summary;

/// Rows that are evaluated together. Sums go block by block, whatever the number of threads.
const BLOCK_ROWS: usize = 1024;

/// A least-squares problem. With several responses, all rows of one come before those of the next.
#[derive(Clone, Debug)]
pub(crate) struct Regression {
    /// What is predicted, as the user wrote it.
    responses: Vec<String>,
    pub observed: Vec<f64>,
    /// The line of each row in its file.
    pub lines: Vec<usize>,
    /// What is doubtful about the table.
    pub warning: Option<String>,
    /// Whether outliers count for less than their squares.
    pub is_robust: bool,
    weights: Vec<f64>,
    model: Model,
}

#[derive(Clone, Debug)]
enum Model {
    Formula(Formula),
    Simulation(Simulation),
}

impl Regression {
    /// What the fit makes small: as a rule, the weighted residual sum of squares. It is not finite
    /// where the model is undefined.
    pub fn rss(&self, parameters: &[f64]) -> f64 {
        self.loss(&self.fitted(parameters))
    }

    /// A residual sum of squares that rounding alone can leave.
    pub fn rounding(&self) -> f64 {
        let rows = self.observed.iter().zip(&self.weights);
        rows.map(|(value, weight)| weight * (1e-13 * value).powi(2))
            .sum()
    }

    /// A checksum of all the numbers that the fit depends on.
    pub fn fingerprint(&self) -> u32 {
        let mut sum = crc32fast::Hasher::new();
        let variables = self.formula().into_iter().flat_map(Formula::variables);
        let columns = variables
            .map(|(_, column)| column)
            .chain([&self.observed[..], &self.weights]);
        (columns.flatten()).for_each(|value| sum.update(&value.to_le_bytes()));
        sum.finalize()
    }

    /// The model's value in each row.
    pub fn fitted(&self, parameters: &[f64]) -> Vec<f64> {
        match &self.model {
            Model::Formula(formula) => formula.values(parameters, self.observed.len()),
            Model::Simulation(simulation) => simulation.values(parameters),
        }
    }

    fn formula(&self) -> Option<&Formula> {
        match &self.model {
            Model::Formula(formula) => Some(formula),
            Model::Simulation(_) => None,
        }
    }

    /// The rows of each response.
    fn groups(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let rows = self.lines.len();
        (0..self.responses.len()).map(move |group| group * rows..(group + 1) * rows)
    }
}

fn blocks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    (0..rows)
        .step_by(BLOCK_ROWS)
        .map(move |start| start..rows.min(start + BLOCK_ROWS))
}
