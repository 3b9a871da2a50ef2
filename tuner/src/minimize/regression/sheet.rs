//! The whole table, with the rows that a fit leaves out, and the predictions beside it.

use super::{Formula, Regression};
use crate::formats::cells::{write_number, write_text_cell};
use crate::formats::table::Table;

#[derive(Debug)]
pub(super) struct Sheet {
    pub table: Table,
    /// What is predicted, as the user wrote it, and its value in each row. An empty cell is NaN.
    pub responses: Vec<(String, Vec<f64>)>,
    pub formula: Option<Formula>,
    /// The title and the values of the column that charts run along, if there is one.
    pub variable: Option<(String, Vec<f64>)>,
    /// The observations that empty cells have cost.
    pub missing: usize,
}

impl Regression {
    /// The lines that a program must print, and the numbers in each.
    pub fn shape(&self) -> [usize; 2] {
        [self.sheet.table.lines.len(), self.responses.len()]
    }

    /// A formula's value in every row of the table.
    pub fn predictions(&self, parameters: &[f64]) -> Vec<f64> {
        let formula = self.sheet.formula.as_ref();
        formula.map_or(Vec::new(), |one| one.values(parameters, self.shape()[0]))
    }

    /// Those of the `predictions`, given row after row, for which there is an observation.
    pub fn pick(&self, predictions: &[f64]) -> Vec<f64> {
        let (count, mut fitted) = (self.responses.len(), Vec::new());
        for (index, response) in self.responses.iter().enumerate() {
            let rows = self.rows[response.range.clone()].iter();
            fitted.extend(rows.map(|row| predictions[row * count + index]));
        }
        fitted
    }

    /// The table as CSV, with a prediction and a residual for each response.
    pub fn residual_table(&self, predictions: &[f64]) -> String {
        let Sheet {
            table, responses, ..
        } = &*self.sheet;
        let mut titles = table.titles.clone();
        for (name, _) in responses {
            for word in ["prediction", "residual"] {
                let is_plain = responses.len() == 1 && !titles.iter().any(|title| title == word);
                titles.push(if is_plain {
                    word.to_owned()
                } else {
                    format!("{word}_{name}")
                });
            }
        }
        let mut text = Vec::from_iter(titles.iter().map(|one| write_text_cell(one))).join(",");
        let rows = table.rows.iter().zip(predictions.chunks(responses.len()));
        for (row, (cells, predictions)) in rows.enumerate() {
            text.extend(["\n", cells]);
            for ((_, observed), &predicted) in responses.iter().zip(predictions) {
                for value in [predicted, observed[row] - predicted] {
                    text.push(',');
                    text.extend(value.is_finite().then(|| write_number(value)));
                }
            }
        }
        text + "\n"
    }
}
