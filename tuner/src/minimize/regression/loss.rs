//! What residuals count for.
//!
//! Each response has noise of its own size, so the loss is the one under which all of them together
//! are likeliest: the geometric mean of their sums of squares. A robust fit takes the noise to follow
//! Student's t in place of a normal distribution, so that no scale of outliers has to be given.

use std::ops::Range;

use super::{Regression, blocks};

/// The degrees of freedom of the robust noise. Up to a quarter of the rows may be outliers.
const FREEDOM: f64 = 3.0;
const MOST_ROUNDS: usize = 200;
/// Makes the robust loss of normal noise about its sum of squares.
const LIKE_SQUARES: f64 = 1.3;
/// A row that is off by so many times the robust scale is named as an outlier.
const OUTLYING: f64 = 6.0;

/// The noise of one response.
struct Noise {
    rows: Range<usize>,
    /// Stands for its sum of squares.
    loss: f64,
    /// The square of the scale of Student's t, in a robust fit.
    scale: Option<f64>,
}

impl Regression {
    fn is_plain(&self) -> bool {
        !self.is_robust && self.responses.len() == 1
    }

    fn square(&self, fitted: &[f64], row: usize) -> f64 {
        self.weights[row] * (self.observed[row] - fitted[row]).powi(2)
    }

    /// The weighted sum of the squares of all residuals.
    pub(super) fn squares(&self, fitted: &[f64]) -> f64 {
        let of_block = |rows: Range<usize>| rows.map(|row| self.square(fitted, row)).sum::<f64>();
        blocks(fitted.len()).map(of_block).sum()
    }

    fn noises(&self, fitted: &[f64]) -> Vec<Noise> {
        let least = (self.rounding() / fitted.len() as f64).max(1e-300);
        let noise = |rows: Range<usize>| {
            let squares: Vec<f64> = rows.clone().map(|row| self.square(fitted, row)).collect();
            let mean = |term: &dyn Fn(f64) -> f64| {
                squares.iter().map(|&square| term(square)).sum::<f64>() / squares.len() as f64
            };
            let mut scale = mean(&|square| square) + least;
            if !self.is_robust {
                return Noise {
                    loss: scale * rows.len() as f64,
                    scale: None,
                    rows,
                };
            }
            for _ in 0..MOST_ROUNDS {
                let last = scale;
                scale = mean(&|square| trust(square / last) * square) + least;
                if (scale - last).abs() <= 1e-9 * scale || scale.is_nan() {
                    break;
                }
            }
            let misfit = mean(&|square| (FREEDOM + 1.0) * libm::log1p(square / scale / FREEDOM));
            Noise {
                loss: rows.len() as f64 * scale * libm::exp(misfit - LIKE_SQUARES),
                scale: Some(scale),
                rows,
            }
        };
        self.groups().map(noise).collect()
    }

    pub(super) fn loss(&self, fitted: &[f64]) -> f64 {
        if self.is_plain() {
            return self.squares(fitted);
        }
        let (noises, count) = (self.noises(fitted), self.responses.len() as f64);
        count
            * libm::exp(
                noises
                    .iter()
                    .map(|noise| libm::log(noise.loss))
                    .sum::<f64>()
                    / count,
            )
    }

    /// The weights under which a step of least squares lowers the loss.
    pub(super) fn step_weights(&self, fitted: &[f64]) -> Vec<f64> {
        let mut weights = self.weights.clone();
        for noise in (!self.is_plain())
            .then(|| self.noises(fitted))
            .into_iter()
            .flatten()
        {
            for row in noise.rows {
                weights[row] *= match noise.scale {
                    Some(scale) => trust(self.square(fitted, row) / scale) / scale,
                    None => noise.loss.recip(),
                };
            }
        }
        weights
    }

    /// Weights under which the residuals have the deviation that is given beside them.
    pub(super) fn error_weights(&self, fitted: &[f64], parameters: usize) -> (Vec<f64>, f64) {
        let (mut weights, count) = (self.weights.clone(), fitted.len() as f64);
        let freedom = count - parameters as f64;
        if self.is_plain() {
            return (weights, (self.squares(fitted) / freedom).sqrt());
        }
        for Noise { rows, loss, scale } in self.noises(fitted) {
            // Huber's formula: the spread of the rows' pulls, over the square of their stiffness.
            let variance = scale.map_or(loss / rows.len() as f64, |scale| {
                let sum = |term: fn(f64) -> f64| {
                    rows.clone()
                        .map(|row| term(self.square(fitted, row) / scale))
                        .sum::<f64>()
                };
                let pulls = sum(|square| trust(square).powi(2) * square);
                let stiffness =
                    sum(|square| trust(square) * (FREEDOM - square) / (FREEDOM + square));
                scale * rows.len() as f64 * pulls / stiffness.powi(2)
            });
            weights[rows]
                .iter_mut()
                .for_each(|weight| *weight /= variance);
        }
        // The responses are weighed by noises that were estimated too (Meier's correction).
        let others = self.responses.len() as f64 - 1.0;
        let widening = 1.0 + 4.0 * others / freedom;
        (weights, (widening * count / freedom).sqrt())
    }

    /// The lines of the rows that a robust fit has all but left out.
    pub(super) fn outliers(&self, fitted: &[f64]) -> Vec<usize> {
        let noises = self.noises(fitted);
        let is_outlier = |&row: &usize| {
            let is_far = |noise: &Noise| {
                noise.scale.is_some_and(|scale| {
                    self.square(fitted, noise.rows.start + row) > OUTLYING.powi(2) * scale
                })
            };
            noises.iter().any(is_far)
        };
        (0..self.lines.len())
            .filter(is_outlier)
            .map(|row| self.lines[row])
            .collect()
    }
}

/// What a row counts for in a robust fit, by the square of its residual in units of the scale.
fn trust(square: f64) -> f64 {
    (FREEDOM + 1.0) / (FREEDOM + square)
}
