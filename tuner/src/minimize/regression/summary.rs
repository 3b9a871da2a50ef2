//! Standard errors, correlations and R².

use serde::{Deserialize, Serialize};

use super::{Plot, Regression, Slopes};
use crate::base::error::Result;
use crate::base::space::Space;
use crate::base::stats::student_quantile;

/// With more parameters, their correlations are too many to keep.
const MOST_CORRELATED: usize = 200;

/// A value that is this share of its standard error may be near zero, or may have run off.
const SUSPECT: f64 = 0.1;
/// It has run off if the linear model misses by more than this share what such a move does.
const MOST_MISS: f64 = 0.25;

/// How well a set of parameters fits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub rss: f64,
    /// None when all observed values are equal.
    pub r_squared: Option<f64>,
    pub degrees_of_freedom: usize,
    /// The observations that empty cells have cost.
    #[serde(default)]
    pub missing: usize,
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
    /// Of the fit that gives `fitted` at `parameters`. `probe` gives the same for other values.
    pub(in crate::minimize) fn summary(
        &self,
        space: &Space,
        [parameters, fitted]: [&[f64]; 2],
        slopes: &Slopes<'_>,
        mut probe: impl FnMut(&[f64]) -> Result<Option<Vec<f64>>>,
    ) -> Result<Summary> {
        let (rss, count) = (self.squares(fitted), parameters.len());
        let degrees_of_freedom = self.observed.len() - count;
        let (weights, deviation) = self.error_weights(fitted);
        let linear = self.linearize(slopes, fitted, &weights);
        let parts = (linear.as_ref()).and_then(|one| one.decompose(&one.units(|_| true)));
        let unit_errors =
            (parts.as_ref()).map_or(vec![f64::NAN; count], |parts| parts.unit_errors());
        let error =
            |unit_error: f64| Some(deviation * unit_error).filter(|error| error.is_finite());
        let mut standard_errors: Vec<_> = unit_errors.into_iter().map(error).collect();
        let direction = |index: usize| {
            let effects = parts.as_ref()?.effects(|other| f64::from(other == index));
            effects.try_normalize(0.0)
        };
        for (index, error) in standard_errors.iter_mut().enumerate() {
            let value = parameters[index];
            let suspect =
                error.filter(|error| value.abs() < SUSPECT * error && rss > self.rounding());
            let (Some(along), Some(parts), Some(linear)) =
                (suspect.and_then(|_| direction(index)), &parts, &linear)
            else {
                continue;
            };
            let moves = parts.moves_for(&(along * SUSPECT.copysign(value) * deviation));
            let there = space.nearest(&Vec::from_iter(
                (0..count).map(|at| parameters[at] + moves[at]),
            ));
            let moves = Vec::from_iter((0..count).map(|at| there[at] - parameters[at]));
            let expected = linear.change(&moves).norm();
            let holds = |found: Vec<f64>| {
                let square = |row: usize| weights[row] * (found[row] - fitted[row]).powi(2);
                let change = (0..found.len()).map(square).sum::<f64>().sqrt();
                (change - expected).abs() <= MOST_MISS * expected
            };
            if !probe(&there)?.is_some_and(holds) {
                *error = None;
            }
        }
        let directions: Vec<_> = (0..count)
            .filter(|_| count <= MOST_CORRELATED)
            .map(|index| standard_errors[index].and(direction(index)))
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
        let mut plots = self.plots(parameters, fitted, slopes, &margin);
        let explained = 1.0 - rss / self.spread(&self.observed, &self.weights);
        Ok(Summary {
            rss,
            r_squared: Some(explained).filter(|share| share.is_finite()),
            missing: self.sheet.missing,
            degrees_of_freedom,
            correlations: (0..directions.len()).map(row).collect(),
            standard_errors,
            outliers: self.outliers(fitted),
            plot: plots.remove(0),
            more_plots: plots,
        })
    }
}
