//! One climb of the (1+λ) strategy with covariance adaptation (Igel, Hansen and Roth, 2007).

use rand::Rng;

use super::shape::Shape;
use crate::base::space::Space;
use crate::base::streams::Stream;
use crate::strategy::mutation::{LARGEST, normal};

/// Above this share of successes, steps are too short for their direction to mean anything.
const STALLING_RATE: f64 = 0.44;

/// A parameter is settled once its mutations are this small a part of its size.
const SETTLED: f64 = 1e-14;

#[derive(Clone, Debug)]
pub(super) struct Cycle {
    pub parent: Vec<f64>,
    /// The parent's value: none until it is measured, negative infinity if that failed.
    pub value: Option<f64>,
    /// The covariance of mutations, their overall size included.
    pub shape: Shape,
    /// A fading sum of the successful mutations.
    pub path: Vec<f64>,
    /// A fading share of children that were no worse than their parent.
    pub success_rate: f64,
}

impl Cycle {
    /// Starts at `parent`, with mutations of one step.
    pub fn new(space: &Space, parent: &[f64], children: usize) -> Self {
        let parent = space.nearest(parent);
        let steps = space
            .iter()
            .zip(&parent)
            .map(|(parameter, &value)| parameter.step_at(value).min(LARGEST));
        Self {
            shape: Shape::diagonal(steps),
            path: vec![0.0; parent.len()],
            parent,
            value: None,
            success_rate: target_rate(children),
        }
    }

    /// A child, and the mutation that it stands for.
    pub fn breed(&self, space: &Space, rng: &mut Stream) -> (Vec<f64>, Vec<f64>) {
        let normals: Vec<_> = space.iter().map(|_| normal(rng)).collect();
        let mut mutation = self.shape.mutation(&normals);
        let mut child = self.parent.clone();
        // Mutations shrink below one half long before the end, which would freeze the integers.
        let nudged = rng.random_range(0..8 * space.len());
        for (index, parameter) in space.iter().enumerate() {
            let moved = parameter
                .clamp(child[index] + mutation[index])
                .clamp(-LARGEST, LARGEST);
            let nudge = if parameter.integer && index == nudged {
                normals[index].signum()
            } else {
                0.0
            };
            if moved != child[index] + mutation[index] {
                mutation[index] = moved - child[index];
            }
            child[index] = parameter.nearest(moved + nudge);
        }
        (child, mutation)
    }

    /// Takes `child` as the parent, and stretches the covariance along the way to it.
    pub fn advance(&mut self, child: &[f64], mutation: &[f64], value: f64) {
        child.clone_into(&mut self.parent);
        self.value = Some(value);
        let size = child.len() as f64;
        let (path_rate, shape_rate) = (2.0 / (size + 2.0), 2.0 / (size * size + 6.0));
        let share = path_rate * (2.0 - path_rate);
        let (gain, kept) = if self.success_rate < STALLING_RATE {
            (share.sqrt(), 1.0 - shape_rate)
        } else {
            (0.0, 1.0 - shape_rate + shape_rate * share)
        };
        for (path, step) in self.path.iter_mut().zip(mutation) {
            *path = (1.0 - path_rate) * *path + gain * step;
        }
        self.shape.learn(kept, shape_rate, &self.path);
    }

    /// Widens mutations while more children succeed than should, and narrows them while fewer do.
    pub fn resize(&mut self, space: &Space, successes: usize, children: usize) {
        let (target, count) = (target_rate(children), children as f64);
        let rate = target * count / (2.0 + target * count);
        self.success_rate += rate * (successes as f64 / count - self.success_rate);
        let damping = 1.0 + space.len() as f64 / (2.0 * count);
        let factor = libm::exp((self.success_rate - target) / (damping * (1.0 - target)));
        let is_too_wide = || {
            let mut spans = self.shape.deviations().zip(space.iter());
            spans.all(|(deviation, parameter)| deviation > parameter.range())
                || self.shape.deviations().any(|deviation| deviation > LARGEST)
        };
        if factor < 1.0 || !is_too_wide() {
            self.shape.scale(factor);
            self.path.iter_mut().for_each(|path| *path *= factor);
        }
    }

    /// Whether mutations have become too small to change anything.
    pub fn is_settled(&self, space: &Space) -> bool {
        let mut parameters = self.shape.deviations().zip(space.iter()).zip(&self.parent);
        parameters.all(|((deviation, parameter), value)| {
            deviation <= SETTLED * value.abs().max(1e-3 * parameter.step())
        })
    }
}

/// The share of successful children at which a climb is fastest.
fn target_rate(children: usize) -> f64 {
    1.0 / (5.0 + (children as f64).sqrt() / 2.0)
}
