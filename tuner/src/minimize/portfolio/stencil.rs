//! The points from which slopes are measured.

use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::search::FAILED;

/// The ways to measure, in the order in which a descent falls back on them.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stencil {
    /// One tiny move for each parameter.
    Forward,
    /// A move to either side, at twice the cost, which curvature does not mislead.
    Central,
    /// Moves that show in a score of few digits.
    Wide,
}

impl Stencil {
    /// Falls back on the next way, if there is one. `is_flat` if this one saw no slope at all.
    pub fn change(&mut self, is_flat: bool) -> bool {
        *self = match self {
            Self::Forward if !is_flat => Self::Central,
            Self::Forward | Self::Central => Self::Wide,
            Self::Wide => return false,
        };
        true
    }

    fn sides(self) -> usize {
        if self == Self::Forward { 1 } else { 2 }
    }

    /// The centre comes first. Whole numbers have no slope.
    pub fn size(self, frame: &Frame) -> usize {
        1 + self.sides() * real_axes(frame).count()
    }

    pub fn point(self, frame: &Frame, mut centre: Vec<f64>, index: usize) -> Vec<f64> {
        if let Some(index) = index.checked_sub(1)
            && let Some(axis) = real_axes(frame).nth(index / self.sides())
        {
            centre[axis] = self.moved(frame, axis, centre[axis])[index % self.sides()];
        }
        centre
    }

    fn moved(self, frame: &Frame, axis: usize, place: f64) -> [f64; 2] {
        let distance: f64 = match self {
            Self::Forward => 1e-9,
            Self::Central => 1e-7,
            Self::Wide => 1e-3,
        };
        let (below, above) = frame[axis].window(place, distance.max(1e-14 * place.abs()));
        if above > place {
            [above, below]
        } else {
            [below, above]
        }
    }

    /// The slopes at `centre`. A side that failed is replaced by the centre.
    pub fn slopes(self, frame: &Frame, centre: &[f64], costs: &[f64]) -> Vec<f64> {
        let mut slopes = vec![0.0; frame.len()];
        for (axis, sides) in real_axes(frame).zip(costs[1..].chunks(self.sides())) {
            let places = self.moved(frame, axis, centre[axis]);
            let [a, b] = [0, 1].map(|side| match sides.get(side) {
                Some(&cost) if cost < FAILED => (places[side], cost),
                _ => (centre[axis], costs[0]),
            });
            let slope = (a.1 - b.1) / (a.0 - b.0);
            slopes[axis] = if slope.is_finite() { slope } else { 0.0 };
        }
        slopes
    }
}

fn real_axes(frame: &Frame) -> impl Iterator<Item = usize> {
    (0..frame.len()).filter(|&axis| !frame[axis].is_whole())
}
