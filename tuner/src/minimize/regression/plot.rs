//! What a report needs to draw a fit, kept with the run so that it outlives the table.

use serde::{Deserialize, Serialize};

use super::linear::Slopes;
use super::{Formula, Regression, Response, pick};

const MOST_POINTS: usize = 1_000;
const CURVE_POINTS: u32 = 200;

/// What a chart of a fit shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plot {
    /// The left side of the model.
    pub response: String,
    /// The model's variable, if it has exactly one. Otherwise a row's place is its fitted value.
    pub variable: Option<String>,
    /// The place, the observed value and the fitted value of evenly chosen rows.
    pub points: Vec<[f64; 3]>,
    /// Places and the model's value there, in order.
    pub curve: Vec<[f64; 2]>,
    /// Places, and the ends of the 95% interval of the model's value there.
    pub band: Vec<[f64; 3]>,
}

/// Half the 95% interval of a prediction with these slopes.
type Margin<'a> = &'a dyn Fn(&dyn Fn(usize) -> f64) -> f64;

impl Regression {
    /// One for each response.
    pub(super) fn plots(
        &self,
        parameters: &[f64],
        fitted: &[f64],
        slopes: &Slopes<'_>,
        margin: Margin<'_>,
    ) -> Vec<Plot> {
        let variable = self.sheet.variable.as_ref();
        let plot = |(Response { range, .. }, (response, _)): (&Response, &(String, Vec<f64>))| {
            let (first, observed, fitted) = (
                range.start,
                &self.observed[range.clone()],
                &fitted[range.clone()],
            );
            let places = variable.map_or(fitted.to_vec(), |one| {
                pick(&one.1, &self.rows[range.clone()])
            });
            let shown = (0..places.len()).step_by(places.len().div_ceil(MOST_POINTS));
            let at_row = |row: usize| {
                let slopes = slopes.of(first + row..first + row + 1);
                [places[row], fitted[row], margin(&|index| slopes[index][0])]
            };
            let mut line: Vec<[f64; 3]> = match variable.and(self.formula.as_ref()) {
                Some(formula) => curve(formula, parameters, &places, margin),
                None => shown.clone().map(at_row).collect(),
            };
            line.sort_by(|a, b| a[0].total_cmp(&b[0]));
            Plot {
                response: response.clone(),
                variable: variable.map(|(name, _)| name.to_owned()),
                points: shown
                    .map(|row| [places[row], observed[row], fitted[row]])
                    .filter(is_finite)
                    .collect(),
                curve: (line.iter().map(|&[place, height, _]| [place, height]))
                    .filter(is_finite)
                    .collect(),
                band: (line
                    .iter()
                    .map(|&[place, height, by]| [place, height - by, height + by]))
                .filter(is_finite)
                .collect(),
            }
        };
        self.responses
            .iter()
            .zip(&self.sheet.responses)
            .map(plot)
            .collect()
    }
}

/// Places across those of the data, each with the value of a formula of one variable and its margin.
fn curve(
    formula: &Formula,
    parameters: &[f64],
    places: &[f64],
    margin: Margin<'_>,
) -> Vec<[f64; 3]> {
    let [least, most] =
        [f64::min, f64::max].map(|pick| places.iter().copied().fold(f64::NAN, pick));
    let between = |step| least + (most - least) * f64::from(step) / f64::from(CURVE_POINTS);
    let grid: Vec<_> = (0..=CURVE_POINTS).map(between).collect();
    let formula = formula.with_columns(|_| grid.clone());
    let (heights, slopes) = (
        formula.values(parameters, grid.len()),
        formula.slopes(parameters, 0..grid.len()),
    );
    (0..grid.len())
        .map(|at| [grid[at], heights[at], margin(&|index| slopes[index][at])])
        .collect()
}

fn is_finite<const N: usize>(point: &[f64; N]) -> bool {
    point.iter().all(|value| value.is_finite())
}
