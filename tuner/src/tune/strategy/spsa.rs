//! Simultaneous perturbation, with the schedule of OpenBench and fishtest.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{Generation, Results, Settings, Strategy, mutation, stored, tournament};
use crate::base::error::Result;
use crate::base::space::{Parameter, Space};
use crate::base::streams::Stream;

const CHILDREN: usize = 16;
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// The schedule's A, as a share of the run.
const STABILITY: f64 = 0.1;
/// Stands for the progress of the first batch, where the schedule would divide by zero.
const FIRST_PROGRESS: f64 = 1e-4;
/// With less, both sides of a pair would mostly round to the same integer.
const LEAST_WHOLE_PERTURBATION: f64 = 0.5;

pub(super) struct Spsa {
    space: Space,
    settings: Settings,
    c_end: Vec<f64>,
    theta: Vec<f64>,
    progress: f64,

    /// The signs of each perturbation of the generation in play.
    signs: Vec<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
struct State {
    theta: Vec<f64>,
    progress: f64,
}

/// The perturbations of a batch, and the pairs that each is played for.
fn batch(settings: &Settings) -> (usize, usize) {
    (
        settings.children.unwrap_or(CHILDREN).div_ceil(2),
        settings.rounds.unwrap_or(1),
    )
}

pub(super) fn pairs_per_generation(settings: &Settings) -> usize {
    let (perturbations, rounds) = batch(settings);
    perturbations * rounds
}

/// The user's `c_end`, or the customary twentieth of the range.
fn usual_c_end(parameter: &Parameter) -> f64 {
    match parameter.given_step {
        None if parameter.range().is_finite() => {
            (parameter.range() / 20.0).max(if parameter.integer { 0.5 } else { 0.0 })
        }
        _ => parameter.step(),
    }
}

fn random_signs(count: usize, rng: &mut Stream) -> Vec<f64> {
    let mut signs = vec![0.0; count];
    for signs in signs.chunks_mut(32) {
        let bits: u32 = rng.random();
        for (bit, sign) in signs.iter_mut().enumerate() {
            *sign = f64::from((bits >> bit) & 1) * 2.0 - 1.0;
        }
    }
    signs
}

impl Spsa {
    pub fn new(space: &Space, settings: &Settings) -> Self {
        Self {
            space: space.clone(),
            settings: settings.clone(),
            c_end: space
                .iter()
                .map(|p| settings.c_scale * usual_c_end(p))
                .collect(),
            theta: space.start(),
            progress: 0.0,

            signs: Vec::new(),
        }
    }

    /// c over c_end.
    fn widening(&self) -> f64 {
        libm::pow(self.progress.max(FIRST_PROGRESS), -GAMMA)
    }

    /// The factor that brings a perturbation up to the floor.
    fn lift(&self, parameter: &Parameter, c_end: f64) -> f64 {
        (f64::from(parameter.integer) * LEAST_WHOLE_PERTURBATION / (self.widening() * c_end))
            .max(1.0)
    }

    fn perturbed(&self, signs: &[f64], side: f64, rng: &mut Stream) -> Vec<f64> {
        let width = side * self.widening();
        (self
            .space
            .iter()
            .zip(&self.theta)
            .zip(self.c_end.iter().zip(signs)))
        .map(|((parameter, theta), (c_end, sign))| {
            let lift = self.lift(parameter, *c_end);
            parameter.round_at_random(theta + width * c_end * sign * lift, rng)
        })
        .collect()
    }

    fn mutation_size(&self) -> f64 {
        let in_steps = (self.space.iter().zip(&self.c_end)).map(|(p, c_end)| c_end / p.step());
        self.widening() * in_steps.sum::<f64>() / self.space.len() as f64
    }
}

impl Strategy for Spsa {
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Generation {
        self.progress = progress;
        let (perturbations, rounds) = batch(&self.settings);
        self.signs = (0..perturbations)
            .map(|_| random_signs(self.space.len(), rng))
            .collect();
        let candidates = (self.signs.iter())
            .flat_map(|signs| [1.0, -1.0].map(|side| self.perturbed(signs, side, rng)))
            .collect();
        let pairings = (0..perturbations)
            .flat_map(|k| std::iter::repeat_n((2 * k, 2 * k + 1), rounds))
            .collect();
        Generation {
            whole: 0,
            candidates,
            pairings,
        }
    }

    fn tell(&mut self, generation: &Generation, results: &Results) {
        let mut gradient = vec![0.0; self.space.len()];
        let scores = tournament::scores(generation, results);
        for (&(plus, _), score) in generation.pairings.iter().zip(scores) {
            let wins_less_losses = 4.0 * (score - 0.5);
            for (sum, sign) in gradient.iter_mut().zip(&self.signs[plus / 2]) {
                *sum += wins_less_losses * sign;
            }
        }
        // a/c, with r_end·c_end taken out.
        let gain =
            libm::pow((STABILITY + 1.0) / (STABILITY + self.progress), ALPHA) / self.widening();
        for (index, parameter) in self.space.iter().enumerate() {
            let r_end = parameter.r_end.unwrap_or(self.settings.r_end);
            let change = gain * r_end * self.c_end[index] * gradient[index]
                / self.lift(parameter, self.c_end[index]);
            self.theta[index] = parameter.clamp(self.theta[index] + change);
        }
    }

    fn parent(&self) -> Vec<f64> {
        self.space.nearest(&self.theta)
    }

    fn adopt(&mut self, parent: &[f64]) {
        self.theta = self.space.nearest(parent);
    }

    fn kick(&mut self, best: &[f64], rng: &mut Stream) {
        self.theta = mutation::kicked(&self.space, best, rng);
    }

    fn pools_evidence(&self) -> bool {
        true
    }

    fn portrait(&self) -> super::Portrait {
        super::Portrait {
            parent: self.parent(),
            mutation_size: self.mutation_size(),
            // SPSA runs its schedule to the end.
            has_converged: false,
            insights: Vec::new(),
        }
    }

    fn save(&self) -> serde_json::Value {
        let (theta, progress) = (self.theta.clone(), self.progress);
        stored::write(&State { theta, progress })
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        let State { theta, progress } = stored::read(state)?;
        stored::check_values(&self.space, &theta)?;
        (self.theta, self.progress) = (theta, progress);
        Ok(())
    }
}
