//! Standard errors and R².

use super::{Plot, Regression};

/// How well a set of parameters fits.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fit {
    pub rss: f64,
    /// None when all observed values are equal.
    pub r_squared: Option<f64>,
    pub degrees_of_freedom: usize,
    /// None for a parameter that the data do not determine.
    pub standard_errors: Vec<Option<f64>>,
    pub plot: Plot,
}

impl Regression {
    pub fn summary(&self, parameters: &[f64]) -> Fit {
        let rss = self.rss(parameters);
        let rows = || self.weights.iter().zip(&self.observed);
        let mean = rows().map(|(weight, value)| weight * value).sum::<f64>()
            / self.weights.iter().sum::<f64>();
        let total: f64 = rows()
            .map(|(weight, value)| weight * (value - mean).powi(2))
            .sum();
        let varies = self.observed.iter().any(|&value| value != self.observed[0]);
        let degrees_of_freedom = self.observed.len() - parameters.len();
        let deviation = (rss / degrees_of_freedom as f64).sqrt();
        let standard_error = |unit_error| {
            let error = deviation * unit_error;
            f64::is_finite(error).then_some(error)
        };
        let parts = self
            .linearize(parameters)
            .and_then(|linear| linear.decompose(|_| true));
        let unit_errors = parts.map_or(vec![f64::NAN; parameters.len()], |parts| {
            parts.unit_errors()
        });
        Fit {
            rss,
            r_squared: Some(1.0 - rss / total).filter(|share| varies && share.is_finite()),
            degrees_of_freedom,
            standard_errors: unit_errors.into_iter().map(standard_error).collect(),
            plot: self.plot(parameters),
        }
    }
}
