//! What residuals count for.
//!
//! Each response has noise of its own size, so the loss is the one under which all of them together
//! are likeliest: the geometric mean of their sums of squares. A robust fit takes the noise to follow
//! Student's t in place of a normal distribution, so that no scale of outliers has to be given.

use std::ops::Range;

use super::{Regression, Response, blocks};

/// The degrees of freedom of the robust noise. Outliers may be a quarter of those of the fit.
const FREEDOM: f64 = 3.0;
const MOST_ROUNDS: usize = 200;
/// Makes the robust loss of normal noise about its sum of squares.
const LIKE_SQUARES: f64 = 1.3;
/// A row that is off by so many times the robust scale is named as an outlier.
const OUTLYING: f64 = 6.0;
/// A fit looks wrong if it leaves this share of the data's variance: in all, or as a smooth curve.
const UNEXPLAINED: [f64; 2] = [0.5, 0.01];

/// The noise of one response, and of those that share it.
struct Noise {
    /// The observations, each with its weight.
    members: Vec<(usize, f64)>,
    /// Their weighted squares.
    squares: Vec<f64>,
    /// Stands for the mean of those.
    variance: f64,
    /// The square of the scale of Student's t, in a robust fit.
    scale: Option<f64>,
}

impl Regression {
    fn is_plain(&self) -> bool {
        !self.is_robust && self.responses.len() == 1
    }

    /// The weighted sum of the squares of all residuals.
    pub(super) fn squares(&self, fitted: &[f64]) -> f64 {
        let square = |row: usize| self.weights[row] * (self.observed[row] - fitted[row]).powi(2);
        let of_block = |rows: Range<usize>| rows.map(square).sum::<f64>();
        blocks(fitted.len()).map(of_block).sum()
    }

    /// The weighted squares of `values` about their mean for each response.
    pub fn spread(&self, values: &[f64], weights: &[f64]) -> f64 {
        let of_response = |Response { range, .. }: &Response| {
            // A constant has no spread, whatever the rounding of its mean.
            let offsets = values[range.clone()]
                .iter()
                .map(|one| one - values[range.start]);
            let rows = offsets.zip(&weights[range.clone()]);
            let total: f64 = weights[range.clone()].iter().sum();
            let mean = rows.clone().map(|(one, by)| by * one).sum::<f64>() / total;
            rows.map(|(one, by)| by * (one - mean).powi(2)).sum::<f64>()
        };
        self.responses.iter().map(of_response).sum()
    }

    /// Whether the residuals are so large, or so unlike noise, that a far better fit may exist.
    pub fn looks_wrong(&self, fitted: &[f64], weights: &[f64]) -> bool {
        let residual = |row: usize| weights[row].sqrt() * (self.observed[row] - fitted[row]);
        let squares: f64 = (0..fitted.len()).map(|row| residual(row).powi(2)).sum();
        let smooth: f64 = (1..fitted.len())
            .map(|row| residual(row - 1) * residual(row))
            .sum();
        let spread = self.spread(&self.observed, weights);
        squares > UNEXPLAINED[0] * spread || smooth > (0.5 * squares).max(UNEXPLAINED[1] * spread)
    }

    fn noises(&self, fitted: &[f64]) -> Vec<Noise> {
        let count = fitted.len() as f64;
        // Else a robust fit could pass through as many rows as it has parameters, and call the rest outliers.
        let free_share = (count - self.parameters as f64).max(0.5) / count;
        let noise = |pool: usize| {
            let sharers = self.responses.iter().filter(|one| one.pool.0 == pool);
            let members: Vec<(usize, f64)> = sharers
                .flat_map(|one| {
                    (one.range.clone()).map(|row| (row, one.pool.1 * self.weights[row]))
                })
                .collect();
            let squared = |part: &dyn Fn(usize) -> f64| {
                Vec::from_iter(members.iter().map(|&(row, by)| by * part(row).powi(2)))
            };
            let squares = squared(&|row| self.observed[row] - fitted[row]);
            let rounding: f64 = squared(&|row| 1e-13 * self.observed[row]).iter().sum();
            let least = (rounding / members.len() as f64).max(1e-300);
            let mean = |term: &dyn Fn(f64) -> f64| {
                squares.iter().map(|&square| term(square)).sum::<f64>() / squares.len() as f64
            };
            let mut variance = mean(&|square| square) + least;
            let scale = self.is_robust.then(|| {
                let mut scale = variance;
                for _ in 0..MOST_ROUNDS {
                    let last = scale;
                    scale = mean(&|square| trust(square / last) * square) / free_share + least;
                    if (scale - last).abs() <= 1e-9 * scale || scale.is_nan() {
                        break;
                    }
                }
                let misfit =
                    mean(&|square| (FREEDOM + 1.0) * libm::log1p(square / scale / FREEDOM));
                variance = free_share * scale * libm::exp(misfit / free_share - LIKE_SQUARES);
                scale
            });
            Noise {
                members,
                squares,
                variance,
                scale,
            }
        };
        let pools = (0..self.responses.len()).filter(|&at| self.responses[at].pool.0 == at);
        pools.map(noise).collect()
    }

    /// What the fit makes small: as a rule, the weighted residual sum of squares. It is infinite
    /// where the model is undefined.
    pub fn loss(&self, fitted: &[f64]) -> f64 {
        let count = fitted.len() as f64;
        let log = |noise: &Noise| noise.members.len() as f64 / count * libm::log(noise.variance);
        let loss = match self.is_plain() {
            true => self.squares(fitted),
            false => count * libm::exp(self.noises(fitted).iter().map(log).sum()),
        };
        if loss.is_nan() { f64::INFINITY } else { loss }
    }

    /// The weights under which a step of least squares lowers the loss.
    pub fn step_weights(&self, fitted: &[f64]) -> Vec<f64> {
        let mut weights = self.weights.clone();
        if self.is_plain() {
            return weights;
        }
        for noise in self.noises(fitted) {
            for (&(row, weight), square) in noise.members.iter().zip(&noise.squares) {
                let robust = noise.scale.map(|scale| trust(square / scale) / scale);
                weights[row] = weight * robust.unwrap_or(noise.variance.recip());
            }
        }
        weights
    }

    /// Weights under which the residuals have the deviation that is given beside them.
    pub(super) fn error_weights(&self, fitted: &[f64]) -> (Vec<f64>, f64) {
        let (mut weights, count) = (self.weights.clone(), fitted.len() as f64);
        let freedom = count - self.parameters as f64;
        if self.is_plain() {
            return (weights, (self.squares(fitted) / freedom).sqrt());
        }
        let noises = self.noises(fitted);
        for noise in &noises {
            // Huber's formula: the spread of the rows' pulls, over the square of their stiffness.
            let variance = noise.scale.map_or(noise.variance, |scale| {
                let sum = |term: fn(f64) -> f64| -> f64 {
                    noise.squares.iter().map(|one| term(one / scale)).sum()
                };
                let pulls = sum(|square| trust(square).powi(2) * square);
                let stiffness =
                    sum(|square| trust(square) * (FREEDOM - square) / (FREEDOM + square));
                scale * noise.members.len() as f64 * pulls / stiffness.powi(2)
            });
            for &(row, weight) in &noise.members {
                weights[row] = weight / variance;
            }
        }
        // The responses are weighed by noises that were estimated too (Meier's correction).
        let widening = 1.0 + 4.0 * (noises.len() as f64 - 1.0) / freedom;
        (weights, (widening * count / freedom).sqrt())
    }

    /// The lines of the rows that a robust fit has all but left out.
    pub(super) fn outliers(&self, fitted: &[f64]) -> Vec<usize> {
        let mut lines = std::collections::BTreeSet::new();
        for noise in self.noises(fitted) {
            let limit = noise
                .scale
                .map_or(f64::INFINITY, |scale| OUTLYING.powi(2) * scale);
            let far = (noise.members.iter().zip(&noise.squares)).filter(|(_, one)| **one > limit);
            lines.extend(far.map(|(member, _)| self.sheet.table.lines[self.rows[member.0]]));
        }
        lines.into_iter().collect()
    }
}

/// What a row counts for in a robust fit, by the square of its residual in units of the scale.
fn trust(square: f64) -> f64 {
    (FREEDOM + 1.0) / (FREEDOM + square)
}
