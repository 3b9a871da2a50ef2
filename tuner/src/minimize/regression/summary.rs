//! Standard errors, correlations and R².

use serde::{Deserialize, Serialize};

use super::{Plot, Regression};
use crate::base::stats::student_quantile;

/// With more parameters, their correlations are too many to keep.
const MOST_CORRELATED: usize = 200;

/// How well a set of parameters fits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub rss: f64,
    /// None when all observed values are equal.
    pub r_squared: Option<f64>,
    pub degrees_of_freedom: usize,
    /// None for a parameter that the data do not determine.
    pub standard_errors: Vec<Option<f64>>,
    /// Of the errors of each two parameters.
    pub correlations: Vec<Vec<Option<f64>>>,
    /// The lines that a robust fit has all but left out.
    pub outliers: Vec<usize>,
    /// Of the first response, and of any others.
    pub plot: Plot,
    pub more_plots: Vec<Plot>,
}

impl Regression {
    pub fn summary(&self, parameters: &[f64]) -> Summary {
        let (fitted, count) = (self.fitted(parameters), parameters.len());
        let (rss, degrees_of_freedom) = (self.squares(&fitted), self.observed.len() - count);
        let (weights, deviation) = self.error_weights(&fitted, count);
        let slopes = self.slopes(parameters, &fitted);
        let linear = self.linearize(&slopes, &fitted, &weights);
        let parts = linear.and_then(|linear| linear.decompose(|_| true));
        let unit_errors =
            (parts.as_ref()).map_or(vec![f64::NAN; count], |parts| parts.unit_errors());
        let error =
            |unit_error: f64| Some(deviation * unit_error).filter(|error| error.is_finite());
        let standard_errors: Vec<_> = unit_errors.into_iter().map(error).collect();

        let direction = |index: usize| {
            let effects = standard_errors[index]
                .and(parts.as_ref())?
                .effects(|other| f64::from(other == index));
            effects.try_normalize(0.0)
        };
        let directions: Vec<_> = (0..count)
            .filter(|_| count <= MOST_CORRELATED)
            .map(direction)
            .collect();
        let correlation = |a: usize, b: usize| {
            let cosine = directions[a].as_ref()?.dot(directions[b].as_ref()?);
            Some(if a == b { 1.0 } else { cosine.clamp(-1.0, 1.0) })
        };
        let row = |a: usize| (0..count).map(|b| correlation(a, b)).collect();
        let reach = deviation * student_quantile(0.975, degrees_of_freedom.max(1) as f64);
        let margin = |slopes: &dyn Fn(usize) -> f64| {
            (parts.as_ref()).map_or(f64::NAN, |parts| reach * parts.effects(slopes).norm())
        };
        let mut plots = self.plots(parameters, &fitted, &slopes, &margin);
        Summary {
            rss,
            r_squared: self
                .total_squares()
                .map(|total| 1.0 - rss / total)
                .filter(|share| share.is_finite()),
            degrees_of_freedom,
            correlations: (0..directions.len()).map(row).collect(),
            standard_errors,
            outliers: self.outliers(&fitted),
            plot: plots.remove(0),
            more_plots: plots,
        }
    }

    /// What a constant for each response would leave; none if that is nothing.
    fn total_squares(&self) -> Option<f64> {
        let of_group = |rows: std::ops::Range<usize>| {
            let (weights, observed) = (&self.weights[rows.clone()], &self.observed[rows]);
            let rows = || weights.iter().zip(observed);
            let mean = rows().map(|(weight, value)| weight * value).sum::<f64>()
                / weights.iter().sum::<f64>();
            let varies = observed.iter().any(|&value| value != observed[0]);
            varies.then(|| {
                rows()
                    .map(|(weight, value)| weight * (value - mean).powi(2))
                    .sum::<f64>()
            })
        };
        self.groups().filter_map(of_group).reduce(|a, b| a + b)
    }
}
