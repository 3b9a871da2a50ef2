//! (1+λ) with a learned covariance and kicks, for objectives that give exact values.

mod cycle;
mod kick;
mod shape;
mod stored;
#[cfg(test)]
mod tests;

use cycle::Cycle;

use super::{Generation, Results, Settings, Strategy};
use crate::base::error::{Error, Result};
use crate::base::space::Space;
use crate::base::streams::Stream;

const USUAL_CHILDREN: usize = 4;

/// The covariance, and the evaluations needed to learn it, grow with the square of this.
const MOST_PARAMETERS: usize = 1_000;

/// A cycle has converged when a whole lap gains less than this part of the value.
const STAGNANT: f64 = 1e-11;

/// A kicked cycle is given up when it would need more laps than this to catch up.
const HOPELESS_LAPS: f64 = 100.0;

/// A kick has found something when it betters the record by this part of it.
const NEWS: f64 = 1e-7;

/// The search ends after so many kicks in a row that found nothing.
const FRUITLESS_KICKS: u32 = 32;

pub(super) struct Adaptive {
    space: Space,
    children: usize,
    cycle: Cycle,
    progress: Progress,
    /// The mutations of the children that `ask` gave.
    mutations: Vec<Vec<f64>>,
}

/// What decides when a cycle, and the whole search, ends.
#[derive(Clone, Copy, Debug)]
struct Progress {
    /// Generations since the lap began. Gains are judged a lap at a time.
    lap_age: usize,
    /// The parent's value when the lap began.
    lap_value: f64,
    has_converged: bool,
    /// The best value of all earlier cycles.
    record: f64,
    fruitless_kicks: u32,
}

impl Progress {
    fn new(record: f64, fruitless_kicks: u32) -> Self {
        Self {
            lap_age: 0,
            lap_value: f64::NEG_INFINITY,
            has_converged: false,
            record,
            fruitless_kicks,
        }
    }
}

impl Adaptive {
    pub fn new(space: &Space, settings: &Settings) -> Result<Self> {
        if space.len() > MOST_PARAMETERS {
            let count = space.len();
            return Err(Error::input(format!(
                "the adaptive strategy takes at most {MOST_PARAMETERS} parameters, not {count}"
            )));
        }
        let children = settings.children.unwrap_or(USUAL_CHILDREN);
        Ok(Self {
            cycle: Cycle::new(space, &space.start(), children),
            space: space.clone(),
            children,
            progress: Progress::new(f64::NEG_INFINITY, 0),
            mutations: Vec::new(),
        })
    }

    fn value(&self) -> f64 {
        self.cycle.value.unwrap_or(f64::NEG_INFINITY)
    }

    /// Long enough for the covariance to turn into a new valley.
    fn lap_length(&self) -> usize {
        let size = self.space.len();
        40 + (40 * size + 2 * size * size) / self.children
    }

    fn judge_lap(&mut self) {
        let (value, length) = (self.value(), self.lap_length());
        let progress = &mut self.progress;
        if progress.lap_age == 0 {
            progress.lap_value = value;
        }
        progress.lap_age += 1;
        if progress.lap_age >= length {
            let gain = value - progress.lap_value;
            let needed = (STAGNANT * value.abs()).max((progress.record - value) / HOPELESS_LAPS);
            progress.has_converged = !value.is_finite() || gain <= needed;
            progress.lap_age = 0;
        }
        progress.has_converged |= self.cycle.is_settled(&self.space);
    }

    /// The kicks in a row that have found nothing, were this cycle to end now.
    fn fruitless_kicks(&self) -> u32 {
        let (value, record) = (self.value(), self.progress.record);
        if value - record > NEWS * value.abs() {
            0
        } else {
            self.progress.fruitless_kicks + 1
        }
    }
}

impl Strategy for Adaptive {
    fn ask(&mut self, _progress: f64, rng: &mut Stream) -> Generation {
        let mut candidates: Vec<_>;
        (candidates, self.mutations) = (0..self.children)
            .map(|_| self.cycle.breed(&self.space, rng))
            .unzip();
        // A new parent is measured in the place of a child, so that generations have one size.
        if self.cycle.value.is_none() {
            candidates[0].clone_from(&self.cycle.parent);
        }
        Generation {
            candidates,
            pairings: Vec::new(),
        }
    }

    fn tell(&mut self, generation: &Generation, results: &Results) {
        let Results::Values(values) = results else {
            unreachable!("the adaptive strategy asks for no games");
        };
        let first_child = usize::from(self.cycle.value.is_none());
        let parent_value = *self.cycle.value.get_or_insert(values[0]);
        let children = first_child..values.len();
        // Ties count as successes, so that mutations widen until they leave a plateau.
        let successes = children
            .clone()
            .filter(|&index| values[index] >= parent_value)
            .count();
        let best = children
            .clone()
            .max_by(|&a, &b| values[a].total_cmp(&values[b]));
        if let Some(best) = best {
            if values[best] >= parent_value && values[best].is_finite() {
                self.cycle.advance(
                    &generation.candidates[best],
                    &self.mutations[best],
                    values[best],
                );
            }
            self.cycle.resize(&self.space, successes, children.len());
        }
        self.judge_lap();
    }

    fn parent(&self) -> Vec<f64> {
        self.cycle.parent.clone()
    }

    fn adopt(&mut self, parent: &[f64]) {
        self.cycle.parent = self.space.nearest(parent);
        self.cycle.value = None;
    }

    fn has_converged(&self) -> bool {
        self.progress.has_converged
    }

    fn is_exhausted(&self) -> bool {
        self.has_converged() && self.fruitless_kicks() >= FRUITLESS_KICKS
    }

    fn kick(&mut self, best: &[f64], rng: &mut Stream) {
        self.progress = Progress::new(
            self.progress.record.max(self.value()),
            self.fruitless_kicks(),
        );
        let parent = kick::kicked(&self.space, best, self.progress.fruitless_kicks, rng);
        self.cycle = Cycle::new(&self.space, &parent, self.children);
    }

    fn pools_evidence(&self) -> bool {
        false
    }

    fn mutation_size(&self) -> f64 {
        let deviations = self.cycle.shape.deviations().zip(self.space.iter());
        let sum: f64 = deviations
            .map(|(deviation, parameter)| deviation / parameter.step())
            .sum();
        sum / self.space.len() as f64
    }

    fn save(&self) -> serde_json::Value {
        stored::save(&self.cycle, &self.progress)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        (self.cycle, self.progress) = stored::restore(&self.space, state)?;
        Ok(())
    }
}
