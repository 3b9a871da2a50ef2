//! A quadratic model, learned from how slopes changed along recent steps (limited-memory BFGS).

use serde::{Deserialize, Serialize};

use super::search::{add, dot, length};

/// Bounds the numbers that are kept, and with them the size of a checkpoint.
const MOST_NUMBERS: usize = 8_000;

/// Steps with the change of the slopes over each, the oldest first.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Curvature(Vec<[Vec<f64>; 2]>);

impl Curvature {
    pub fn has_size(&self, size: usize) -> bool {
        self.0.iter().flatten().all(|vector| vector.len() == size)
    }

    pub fn learn(&mut self, step: Vec<f64>, change: Vec<f64>) {
        let most = (MOST_NUMBERS / step.len()).clamp(5, 6 * step.len());
        if bends_upward(&step, &change) {
            self.0.push([step, change]);
        }
        if self.0.len() > most {
            self.0.remove(0);
        }
    }

    /// The step to the model's lowest point, moving only along the axes that are free.
    pub fn step(&self, slopes: &[f64], is_free: &[bool]) -> Option<Vec<f64>> {
        let free = |vector: &[f64]| -> Vec<f64> {
            let parts = vector.iter().zip(is_free);
            parts
                .map(|(&part, &is_free)| if is_free { part } else { 0.0 })
                .collect()
        };
        let pairs = self
            .0
            .iter()
            .map(|[step, change]| (free(step), free(change)));
        let pairs: Vec<_> = pairs
            .filter(|(step, change)| bends_upward(step, change))
            .collect();
        let softness =
            |(step, change): &(Vec<f64>, Vec<f64>)| dot(step, change) / dot(change, change);
        // Directions that are still unknown are taken to be soft: a step that is too long is
        // corrected at once, and one that is too short only over many rounds.
        let latest = softness(pairs.last()?);
        let unknown = 4.0 * pairs.iter().map(softness).fold(latest, f64::max);
        let mut result: Vec<_> = free(slopes).iter().map(|slope| -slope).collect();
        let mut shares = Vec::new();
        for (step, change) in pairs.iter().rev() {
            let share = dot(step, &result) / dot(step, change);
            add(&mut result, -share, change);
            shares.push(share);
        }
        result.iter_mut().for_each(|part| *part *= unknown);
        for ((step, change), share) in pairs.iter().zip(shares.iter().rev()) {
            let excess = dot(change, &result) / dot(step, change);
            add(&mut result, share - excess, step);
        }
        length(&result).is_finite().then_some(result)
    }
}

fn bends_upward(step: &[f64], change: &[f64]) -> bool {
    dot(step, change) > 1e-10 * length(step) * length(change)
}
