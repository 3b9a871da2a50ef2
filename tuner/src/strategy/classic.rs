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
    parent: Vec<f64>,
    /// The progress at which this cycle began.
    began: f64,
    progress: f64,
    narrowing: f64,
    /// Generations in a row without improvement.
    idle: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "version")]
enum Stored {
    #[serde(rename = "classic-1")]
    V1 {
        parent: Vec<f64>,
        began: f64,
        progress: f64,
        narrowing: f64,
        idle: usize,
    },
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
            parent: space.nearest(&space.start()),
            began: 0.0,
            progress: 0.0,
            narrowing: 1.0,
            idle: 0,
        }
    }

    /// The lead over the parent that luck alone would give the survivor.
    fn lucky_lead(&self, results: &Results) -> f64 {
        let Results::Pairs(scores) = results else {
            return 0.0;
        };
        let (players, rounds) = field(&self.settings);
        let squares: f64 = scores.iter().map(|score| (score - 0.5).powi(2)).sum();
        let pair_variance = squares / scores.len() as f64;
        LUCK * (pair_variance * (2 * players * rounds) as f64).sqrt()
    }
}

impl Strategy for Classic {
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Generation {
        self.progress = progress;
        let (players, rounds) = field(&self.settings);
        let (rate, size) = (self.settings.mutation_rate, self.mutation_size());
        let mut candidates = vec![self.parent.clone()];
        candidates.resize_with(players, || {
            mutation::mutate(&self.space, &self.parent, rate, size, rng)
        });
        let pairings = tournament::round_robin(players, rounds);
        Generation {
            candidates,
            pairings,
        }
    }

    fn tell(&mut self, generation: &Generation, results: &Results) {
        let totals = tournament::totals(generation, results);
        let survivor = tournament::survivor(&totals);
        let improved = totals[survivor] > totals[0] + self.lucky_lead(results);
        self.idle = if improved { 0 } else { self.idle + 1 };
        if survivor == 0 {
            self.narrowing = (self.narrowing * NARROWING).max(NARROWEST);
        }
        self.parent.clone_from(&generation.candidates[survivor]);
    }

    fn parent(&self) -> Vec<f64> {
        self.parent.clone()
    }

    fn adopt(&mut self, parent: &[f64]) {
        self.parent = self.space.nearest(parent);
        self.idle = 0;
    }

    fn has_converged(&self) -> bool {
        self.idle >= self.settings.patience
    }

    fn kick(&mut self, best: &[f64], rng: &mut Stream) {
        self.adopt(&mutation::kicked(&self.space, best, rng));
        self.began = self.progress;
        self.narrowing = 1.0;
    }

    fn pools_evidence(&self) -> bool {
        false
    }

    fn mutation_size(&self) -> f64 {
        self.narrowing
            * mutation::shrinking_size(mutation::cycle_progress(self.progress, self.began))
    }

    fn save(&self) -> serde_json::Value {
        stored::write(&Stored::V1 {
            parent: self.parent.clone(),
            began: self.began,
            progress: self.progress,
            narrowing: self.narrowing,
            idle: self.idle,
        })
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        let Stored::V1 {
            parent,
            began,
            progress,
            narrowing,
            idle,
        } = stored::read(state)?;
        stored::check_values(&self.space, &parent)?;
        self.parent = parent;
        (self.began, self.progress) = (began, progress);
        (self.narrowing, self.idle) = (narrowing, idle);
        Ok(())
    }
}
