//! What the strategies share: shrinking, kicks, and children that differ.

use rand::Rng;
use rand_distr::StandardNormal;

use crate::base::space::{Parameter, Space};
use crate::base::streams::Stream;

/// The size of a kick, in steps. Ten steps are about the weight's own size.
const KICK_STEPS: f64 = 10.0;
/// The chance that a kick changes a weight, besides the one that it must change.
const KICK_RATE: f64 = 0.25;
/// Keeps an unbounded weight, and its square, finite however long it grows.
pub(crate) const LARGEST: f64 = 1e150;

pub(crate) fn normal(rng: &mut Stream) -> f64 {
    const GRID: f64 = (1u64 << 40) as f64;
    let z: f64 = rng.sample(StandardNormal);
    // The far tail is drawn with the platform's logarithm, whose last bit must not count.
    match z.abs() > 3.65 {
        true => (z * GRID).round() / GRID,
        false => z,
    }
}

/// How much of the cycle that began at `began` has passed, from 0 to 1.
pub(crate) fn cycle_progress(progress: f64, began: f64) -> f64 {
    if began < 1.0 {
        ((progress - began) / (1.0 - began)).clamp(0.0, 1.0)
    } else {
        1.0
    }
}

/// The size of a mutation in steps, which shrinks from 2 to ½ over a cycle.
pub(crate) fn shrinking_size(cycle_progress: f64) -> f64 {
    2.0 * libm::pow(0.25, cycle_progress)
}

/// A copy of `parent` in which one weight, and each other with chance `rate`, has moved by
/// about `size` times its present step.
pub(crate) fn mutate(
    space: &Space,
    parent: &[f64],
    rate: f64,
    size: f64,
    rng: &mut Stream,
) -> Vec<f64> {
    let forced = rng.random_range(0..space.len());
    let mut child = parent.to_vec();
    for (index, (parameter, value)) in space.iter().zip(&mut child).enumerate() {
        if index == forced || rng.random::<f64>() < rate {
            let moved = *value + size * parameter.step_at(*value) * normal(rng);
            *value = parameter.round_at_random(moved.clamp(-LARGEST, LARGEST), rng);
        }
    }
    if child == parent {
        nudge(space, &mut child, size, rng);
    }
    child
}

/// Changes some of `best`, far enough to leave its peak.
pub(crate) fn kicked(space: &Space, best: &[f64], rng: &mut Stream) -> Vec<f64> {
    mutate(space, best, KICK_RATE, KICK_STEPS, rng)
}

/// Moves one weight of a player whom rounding or a bound has made the same as its rival.
pub(crate) fn nudge(space: &Space, player: &mut [f64], size: f64, rng: &mut Stream) {
    let first = rng.random_range(0..space.len());
    let sign = if rng.random() { 1.0 } else { -1.0 };
    for index in (first..space.len()).chain(0..first) {
        for direction in [sign, -sign] {
            let moved = neighbour(&space[index], player[index], direction * size);
            if moved != player[index] {
                player[index] = moved;
                return;
            }
        }
    }
}

fn neighbour(parameter: &Parameter, value: f64, steps: f64) -> f64 {
    let distance = if parameter.integer {
        steps.signum()
    } else {
        steps * parameter.step_at(value)
    };
    parameter.nearest(value + distance)
}
