//! What a report needs to draw a fit, kept with the run so that it outlives the table.

use super::Regression;

const MOST_POINTS: usize = 1_000;
const CURVE_POINTS: u32 = 200;

/// What a chart of a fit shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plot {
    /// The left side of the model.
    pub response: String,
    /// The model's variable, if it has exactly one. Otherwise a row's place is its fitted value.
    pub variable: Option<String>,
    /// The place, the observed value and the fitted value of evenly chosen rows.
    pub points: Vec<[f64; 3]>,
    /// Places and the model's value there, in order.
    pub curve: Vec<[f64; 2]>,
}

impl Regression {
    pub(super) fn plot(&self, parameters: &[f64]) -> Plot {
        let fitted = self.fitted(parameters);
        let mut variables = self.variables();
        let variable = variables.next().filter(|_| variables.next().is_none());
        let places = variable.map_or(&fitted[..], |(_, column)| column);
        let [least, most] =
            [f64::min, f64::max].map(|pick| places.iter().copied().fold(f64::NAN, pick));
        let between = |step| least + (most - least) * f64::from(step) / f64::from(CURVE_POINTS);
        let grid: Vec<_> = (0..=CURVE_POINTS).map(between).collect();
        let heights = if variable.is_some() {
            self.curve(parameters, &grid)
        } else {
            grid.clone()
        };
        let rows = (0..places.len()).step_by(places.len().div_ceil(MOST_POINTS));
        Plot {
            response: self.response.clone(),
            variable: variable.map(|(name, _)| name.to_owned()),
            points: rows
                .map(|row| [places[row], self.observed[row], fitted[row]])
                .filter(is_finite)
                .collect(),
            curve: grid
                .into_iter()
                .zip(heights)
                .map(<[f64; 2]>::from)
                .filter(is_finite)
                .collect(),
        }
    }
}

fn is_finite<const N: usize>(point: &[f64; N]) -> bool {
    point.iter().all(|value| value.is_finite())
}
