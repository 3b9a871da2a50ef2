//! What the three kinds of search have in common.

use serde::{Deserialize, Serialize};

use super::descent::Descent;
use super::evolution::Evolution;
use super::frame::Frame;
use super::sweep::Sweep;

/// The cost of a point that has no score. It is finite, so that JSON can hold it.
pub(super) const FAILED: f64 = f64::MAX;

/// Seeks the lowest cost in rounds, whose points can be evaluated in any order.
pub(super) trait Seeker {
    /// The number of points in this round, at least 1.
    fn round_size(&self, frame: &Frame) -> usize;

    /// One of the points of this round.
    fn point(&self, frame: &Frame, index: usize) -> Vec<f64>;

    /// Takes the round's costs, and says whether to go on. `record` is the lowest cost of the run.
    fn learn(&mut self, frame: &Frame, costs: &[f64], record: f64) -> bool;

    /// The typical distance between its points.
    fn stride(&self) -> f64;

    /// Whether a state from a checkpoint has the sizes that `frame` calls for.
    fn suits(&self, frame: &Frame) -> bool;
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum AnySeeker {
    Descent(Descent),
    Sweep(Sweep),
    Evolution(Evolution),
}

impl AnySeeker {
    pub fn get(&self) -> &dyn Seeker {
        match self {
            Self::Descent(search) => search,
            Self::Sweep(search) => search,
            Self::Evolution(search) => search,
        }
    }

    pub fn get_mut(&mut self) -> &mut dyn Seeker {
        match self {
            Self::Descent(search) => search,
            Self::Sweep(search) => search,
            Self::Evolution(search) => search,
        }
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn length(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

pub(super) fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// Adds `factor` times `vector` to `sum`.
pub(super) fn add(sum: &mut [f64], factor: f64, vector: &[f64]) {
    for (sum, part) in sum.iter_mut().zip(vector) {
        *sum += factor * part;
    }
}

/// The index of the first of the lowest costs.
pub(super) fn lowest(costs: impl IntoIterator<Item = f64>) -> usize {
    let best = costs
        .into_iter()
        .enumerate()
        .min_by(|a, b| a.1.total_cmp(&b.1));
    best.map_or(0, |(index, _)| index)
}

/// The lowest point of the parabola through three points in order, if it opens upward.
pub(super) fn vertex([a, b, c]: [(f64, f64); 3]) -> Option<(f64, f64)> {
    let (left, right) = ((b.1 - a.1) / (b.0 - a.0), (c.1 - b.1) / (c.0 - b.0));
    let bend = (right - left) / (c.0 - a.0);
    let slope = left + bend * (b.0 - a.0);
    let shift = -slope / (2.0 * bend);
    let is_sound = bend > 0.0 && shift.is_finite() && a.1.max(c.1) < FAILED;
    is_sound.then_some((b.0 + shift, b.1 + slope * shift / 2.0))
}
