//! The original (1+λ) Highlander: a round robin, and there can be only one.

use serde::{Deserialize, Serialize};

use super::{Generation, Results, Settings, Strategy, mutation, stored, tournament};
use crate::base::error::Result;
use crate::base::space::Space;
use crate::base::streams::Stream;

const CHILDREN: usize = 24;
const ROUNDS: usize = 1;
/// Mutations shrink by this much more whenever no child beats the parent.
const NARROWING: f64 = 0.7;
const NARROWEST: f64 = 1e-12;
/// The best of many equal players leads one of them by less than this many standard errors,
/// nine times in ten.
const LUCK: f64 = 2.4;

pub(super) struct Classic {
    space: Space,
    settings: Settings,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    parent: Vec<f64>,
    /// The progress at which this cycle began.
    began: f64,
    progress: f64,
    narrowing: f64,
    /// Generations in a row without improvement.
    idle: usize,
}

/// The players of a round robin, and its rounds.
fn field(settings: &Settings) -> (usize, usize) {
    (
        1 + settings.children.unwrap_or(CHILDREN),
        settings.rounds.unwrap_or(ROUNDS),
    )
}

pub(super) fn pairs_per_generation(settings: &Settings) -> usize {
    let (players, rounds) = field(settings);
    rounds * players * (players - 1) / 2
}

impl Classic {
    pub fn new(space: &Space, settings: &Settings) -> Self {
        Self {
            space: space.clone(),
            settings: settings.clone(),
            state: State {
                parent: space.nearest(&space.start()),
                began: 0.0,
                progress: 0.0,
                narrowing: 1.0,
                idle: 0,
            },
        }
    }

    /// The lead over the parent that luck alone would give the survivor.
    fn lucky_lead(&self, results: &Results) -> f64 {
        let (Results::Pairs(scores) | Results::Hinted { scores, .. }) = results else {
            return 0.0;
        };
        let (players, rounds) = field(&self.settings);
        let squares: f64 = scores.iter().map(|score| (score - 0.5).powi(2)).sum();
        let pair_variance = squares / scores.len() as f64;
        LUCK * (pair_variance * (2 * players * rounds) as f64).sqrt()
    }

    fn has_converged(&self) -> bool {
        self.state.idle >= self.settings.patience
    }

    fn mutation_size(&self) -> f64 {
        self.state.narrowing
            * mutation::shrinking_size(mutation::cycle_progress(
                self.state.progress,
                self.state.began,
            ))
    }
}

impl Strategy for Classic {
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Generation {
        self.state.progress = progress;
        let (players, rounds) = field(&self.settings);
        let (rate, size) = (self.settings.mutation_rate, self.mutation_size());
        let mut candidates = vec![self.state.parent.clone()];
        candidates.resize_with(players, || {
            mutation::mutate(&self.space, &self.state.parent, rate, size, rng)
        });
        let pairings = tournament::round_robin(players, rounds);
        Generation {
            whole: 0,
            candidates,
            pairings,
        }
    }

    fn tell(&mut self, generation: &Generation, results: &Results) {
        let totals = tournament::totals(generation, results);
        let survivor = tournament::survivor(&totals);
        let improved = totals[survivor] > totals[0] + self.lucky_lead(results);
        self.state.idle = if improved { 0 } else { self.state.idle + 1 };
        if survivor == 0 {
            self.state.narrowing = (self.state.narrowing * NARROWING).max(NARROWEST);
        }
        self.state
            .parent
            .clone_from(&generation.candidates[survivor]);
    }

    fn parent(&self) -> Vec<f64> {
        self.state.parent.clone()
    }

    fn adopt(&mut self, parent: &[f64]) {
        self.state.parent = self.space.nearest(parent);
        self.state.idle = 0;
    }

    fn kick(&mut self, best: &[f64], rng: &mut Stream) {
        self.adopt(&mutation::kicked(&self.space, best, rng));
        self.state.began = self.state.progress;
        self.state.narrowing = 1.0;
    }

    fn pools_evidence(&self) -> bool {
        false
    }

    fn portrait(&self) -> super::Portrait {
        super::Portrait {
            parent: self.parent(),
            mutation_size: self.mutation_size(),
            has_converged: self.has_converged(),
            insights: Vec::new(),
        }
    }

    fn save(&self) -> serde_json::Value {
        stored::write(&self.state)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        let state: State = stored::read(state)?;
        stored::check_values(&self.space, &state.parent).map(|()| self.state = state)
    }
}
