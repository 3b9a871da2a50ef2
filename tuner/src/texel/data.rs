//! Labelled positions as sparse traces, and the sums over them.
//!
//! Every sum is taken over the same fixed parts and then added up in order, so that the number of
//! threads cannot change a bit of it.

use std::collections::HashMap;

use highlander_engine::{Position, Trace};
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::Sample;

const PARTS: usize = 16;
/// However long a game is, its positions count as no more independent ones than this.
const POSITIONS_PER_GAME: f32 = 8.0;

struct Row {
    terms: u16,
    shares: [f32; 2],
    white_score: f32,
    importance: f32,
}

type Counts = [(u16, i16)];

#[derive(Default)]
struct Part {
    rows: Vec<Row>,
    /// The counts of all rows, end to end.
    counts: Vec<(u16, i16)>,
}

impl Part {
    /// Each row with its counts and its evaluation under `weights`.
    fn evaluate<'a>(
        &'a self,
        weights: &'a [f64],
    ) -> impl Iterator<Item = (&'a Row, &'a Counts, f64)> {
        let (pairs, _) = weights.as_chunks::<2>();
        let mut rest = &self.counts[..];
        self.rows.iter().map(move |row| {
            let counts;
            (counts, rest) = rest.split_at(row.terms.into());
            let mut sums = [0.0; 2];
            for &(term, count) in counts {
                let [middlegame, endgame] = pairs[usize::from(term)];
                sums[0] += middlegame * f64::from(count);
                sums[1] += endgame * f64::from(count);
            }
            let evaluation =
                sums[0] * f64::from(row.shares[0]) + sums[1] * f64::from(row.shares[1]);
            (row, counts, evaluation)
        })
    }
}

pub(super) struct Data(Vec<Part>);

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

impl Data {
    /// Traces the samples that are `wanted`.
    pub fn new(samples: &[Sample], wanted: impl Fn(&Sample) -> bool + Sync) -> Self {
        let mut lengths = HashMap::<u32, u32>::new();
        for sample in samples.iter().filter(|sample| wanted(sample)) {
            *lengths.entry(sample.game).or_default() += 1;
        }
        let trace = |samples: &[Sample]| {
            let mut part = Part::default();
            for sample in samples.iter().filter(|sample| wanted(sample)) {
                let Some(position) = Position::unpack(&sample.position) else {
                    continue;
                };
                let trace = Trace::of(&position);
                part.rows.push(Row {
                    terms: trace.counts.len() as u16,
                    shares: trace.shares.map(|share| share as f32),
                    white_score: sample.white_score,
                    importance: (POSITIONS_PER_GAME / lengths[&sample.game] as f32).min(1.0),
                });
                part.counts.extend(trace.counts);
            }
            part.counts.shrink_to_fit();
            part
        };
        let size = samples.len().div_ceil(PARTS).max(1);
        Self(samples.par_chunks(size).map(trace).collect())
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|part| part.rows.len()).sum()
    }

    fn by_part<T: Send>(&self, work: impl Fn(&Part) -> T + Send + Sync) -> Vec<T> {
        self.0.par_iter().map(work).collect()
    }

    /// The plain mean of the squared errors.
    pub fn mean_error(&self, weights: &[f64], slope: f64) -> f64 {
        let sums = self.by_part(|part| {
            let error = |(row, _, evaluation): (&Row, _, f64)| {
                (logistic(slope * evaluation) - f64::from(row.white_score)).powi(2)
            };
            part.evaluate(weights).map(error).sum::<f64>()
        });
        sums.iter().sum::<f64>() / self.len() as f64
    }

    /// The logistic slope, for each centipawn, with which `weights` predict the results best.
    pub fn best_slope(&self, weights: &[f64]) -> f64 {
        let points = self.by_part(|part| {
            let point = |(row, _, evaluation): (&Row, _, f64)| (evaluation as f32, row.white_score);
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
        let parts = self.by_part(|part| {
            let (mut loss, mut gradient) = (0.0, vec![[0.0; 2]; weights.len() / 2]);
            for (row, counts, evaluation) in part.evaluate(weights) {
                let expected = logistic(slope * evaluation);
                let error = expected - f64::from(row.white_score);
                let importance = f64::from(row.importance);
                loss += importance * error * error / 2.0;
                let pull = importance * error * slope * expected * (1.0 - expected);
                let pulls = row.shares.map(|share| pull * f64::from(share));
                for &(term, count) in counts {
                    let pair = &mut gradient[usize::from(term)];
                    pair[0] += pulls[0] * f64::from(count);
                    pair[1] += pulls[1] * f64::from(count);
                }
            }
            (loss, gradient)
        });
        let total = |index: usize| parts.iter().map(|part| part.1[index / 2][index % 2]).sum();
        let loss = parts.iter().map(|part| part.0).sum();
        (loss, (0..weights.len()).map(total).collect())
    }

    /// The Gauss–Newton estimate of the loss's second derivatives.
    pub fn curvature(&self, weights: &[f64], slope: f64) -> DMatrix<f64> {
        let terms = weights.len() / 2;
        // For two terms, the later first: middlegame with middlegame, mixed, endgame with endgame.
        let parts = self.by_part(|part| {
            let mut cells = vec![[0.0; 3]; terms * (terms + 1) / 2];
            for (row, counts, evaluation) in part.evaluate(weights) {
                let expected = logistic(slope * evaluation);
                let gain =
                    f64::from(row.importance) * (slope * expected * (1.0 - expected)).powi(2);
                let [early, late] = row.shares.map(f64::from);
                for (index, &(term, count)) in counts.iter().enumerate() {
                    let line = &mut cells[triangle(term.into())..];
                    let gain = gain * f64::from(count);
                    let gains = [
                        gain * early * early,
                        gain * early * late,
                        gain * late * late,
                    ];
                    for &(other, count) in &counts[..=index] {
                        let (cell, count) = (&mut line[usize::from(other)], f64::from(count));
                        cell[0] += gains[0] * count;
                        cell[1] += gains[1] * count;
                        cell[2] += gains[2] * count;
                    }
                }
            }
            cells
        });
        DMatrix::from_fn(weights.len(), weights.len(), |a, b| {
            let cell = triangle(a.max(b) / 2) + a.min(b) / 2;
            parts.iter().map(|cells| cells[cell][a % 2 + b % 2]).sum()
        })
    }
}

/// Where a line of a lower triangle starts.
fn triangle(line: usize) -> usize {
    line * (line + 1) / 2
}
