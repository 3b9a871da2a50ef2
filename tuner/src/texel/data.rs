//! The sums over labelled positions, wherever their slopes come from.
//!
//! Every sum is taken over the same fixed parts and then added up in order, so that the number of
//! threads cannot change a bit of it.

use std::collections::HashMap;

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::Sample;

const PARTS: usize = 16;
/// However long a game is, its positions count as no more independent ones than this.
const POSITIONS_PER_GAME: f32 = 8.0;

/// Positions whose evaluations are linear in the weights.
pub(super) trait Slopes: Default + Send + Sync {
    fn evaluations(&self, weights: &[f64]) -> impl Iterator<Item = f64>;

    /// Adds each position's slopes, times its factor.
    fn add_slopes(&self, factors: &[f64], sums: &mut [f64]);

    /// The sums of the products of each position's slopes, times its factor.
    fn products(&self, factors: &[f64], weights: usize) -> Vec<f64>;

    /// Where `products` has that of two weights.
    fn cell(a: usize, b: usize) -> usize;
}

#[derive(Clone, Copy)]
struct Label {
    white_score: f32,
    importance: f32,
    /// Two games in a row often share their opening.
    pair: u32,
}

#[derive(Default)]
struct Part<S> {
    labels: Vec<Label>,
    slopes: S,
}

impl<S: Slopes> Part<S> {
    fn evaluate(&self, weights: &[f64]) -> impl Iterator<Item = (Label, f64)> {
        (self.labels.iter().copied()).zip(self.slopes.evaluations(weights))
    }
}

pub(super) struct Data<S>(Vec<Part<S>>);

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

impl<S: Slopes> Data<S> {
    /// Takes the items for which `sample` gives one. `add` adds an item's slopes, or says that it cannot.
    pub fn new<T: Sync>(
        items: &[T],
        sample: impl Fn(&T) -> Option<&Sample> + Sync,
        add: impl Fn(&mut S, &T) -> bool + Sync,
    ) -> Self {
        let mut lengths = HashMap::<u32, u32>::new();
        for sample in items.iter().filter_map(&sample) {
            *lengths.entry(sample.game).or_default() += 1;
        }
        let part = |items: &[T]| {
            let mut part = Part::default();
            for item in items {
                let added = sample(item).filter(|_| add(&mut part.slopes, item));
                part.labels.extend(added.map(|sample| Label {
                    white_score: sample.white_score,
                    importance: (POSITIONS_PER_GAME / lengths[&sample.game] as f32).min(1.0),
                    pair: sample.game / 2,
                }));
            }
            part
        };
        let size = items.len().div_ceil(PARTS).max(1);
        Self(items.par_chunks(size).map(part).collect())
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|part| part.labels.len()).sum()
    }

    fn by_part<T: Send>(&self, work: impl Fn(&Part<S>) -> T + Send + Sync) -> Vec<T> {
        self.0.par_iter().map(work).collect()
    }

    /// The plain mean of the squared errors.
    pub fn mean_error(&self, weights: &[f64], slope: f64) -> f64 {
        let sums = self.by_part(|part| {
            let error = |(label, evaluation): (Label, f64)| {
                (logistic(slope * evaluation) - f64::from(label.white_score)).powi(2)
            };
            part.evaluate(weights).map(error).sum::<f64>()
        });
        sums.iter().sum::<f64>() / self.len() as f64
    }

    /// The logistic slope, for each centipawn, with which `weights` predict the results best.
    pub fn best_slope(&self, weights: &[f64]) -> f64 {
        let points = self.by_part(|part| {
            let point = |(label, evaluation): (Label, f64)| (evaluation as f32, label.white_score);
            part.evaluate(weights).map(point).collect::<Vec<_>>()
        });
        let rise = |slope: f64, points: &[(f32, f32)]| -> f64 {
            let each = |&(evaluation, score): &(f32, f32)| {
                let expected = logistic(slope * f64::from(evaluation));
                (expected - f64::from(score)) * expected * (1.0 - expected) * f64::from(evaluation)
            };
            points.iter().map(each).sum()
        };
        // Bisection on the derivative, between slopes that no sane evaluation goes beyond.
        let (mut low, mut high) = (1.0 / 2000.0, 1.0 / 25.0_f64);
        for _ in 0..12 {
            let middle = (low * high).sqrt();
            let rises: Vec<f64> = points
                .par_iter()
                .map(|points| rise(middle, points))
                .collect();
            match rises.iter().sum::<f64>() > 0.0 {
                true => high = middle,
                false => low = middle,
            }
        }
        (low * high).sqrt()
    }

    /// Half the sum of the squared errors, each by its importance, and the gradient of that.
    pub fn loss_and_gradient(&self, weights: &[f64], slope: f64) -> (f64, Vec<f64>) {
        self.signed_gradient(weights, slope, |_| 1.0)
    }

    /// A gradient that is all luck, and has as much of it as the true one: each pair of games counts
    /// with a random sign. Each `draw` below 64 has other signs.
    pub fn luck(&self, weights: &[f64], slope: f64, draw: u32) -> Vec<f64> {
        let sign = |pair: u32| {
            let bits = (0..3).fold(u64::from(pair) + 1, |bits, _| {
                (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            });
            1.0 - 2.0 * ((bits << draw) >> 63) as f64
        };
        self.signed_gradient(weights, slope, sign).1
    }

    fn signed_gradient(
        &self,
        weights: &[f64],
        slope: f64,
        sign: impl Fn(u32) -> f64 + Sync,
    ) -> (f64, Vec<f64>) {
        let parts = self.by_part(|part| {
            let (mut loss, mut gradient) = (0.0, vec![0.0; weights.len()]);
            let pull = |(label, evaluation): (Label, f64)| {
                let expected = logistic(slope * evaluation);
                let error = expected - f64::from(label.white_score);
                let importance = f64::from(label.importance);
                loss += importance * error * error / 2.0;
                sign(label.pair) * importance * error * slope * expected * (1.0 - expected)
            };
            let pulls: Vec<f64> = part.evaluate(weights).map(pull).collect();
            part.slopes.add_slopes(&pulls, &mut gradient);
            (loss, gradient)
        });
        let total = |index: usize| parts.iter().map(|part| part.1[index]).sum();
        let loss = parts.iter().map(|part| part.0).sum();
        (loss, (0..weights.len()).map(total).collect())
    }

    /// The Gauss–Newton estimate of the loss's second derivatives.
    pub fn curvature(&self, weights: &[f64], slope: f64) -> DMatrix<f64> {
        let parts = self.by_part(|part| {
            let gain = |(label, evaluation): (Label, f64)| {
                let expected = logistic(slope * evaluation);
                f64::from(label.importance) * (slope * expected * (1.0 - expected)).powi(2)
            };
            let gains: Vec<f64> = part.evaluate(weights).map(gain).collect();
            part.slopes.products(&gains, weights.len())
        });
        DMatrix::from_fn(weights.len(), weights.len(), |a, b| {
            parts.iter().map(|cells| cells[S::cell(a, b)]).sum()
        })
    }
}

/// Where a line of a lower triangle starts.
pub(super) fn triangle(line: usize) -> usize {
    line * (line + 1) / 2
}
