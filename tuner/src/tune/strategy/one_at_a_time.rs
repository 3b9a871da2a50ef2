//! Tuning by hand: try a weight up and down, keep what wins, go to the next.

use serde::{Deserialize, Serialize};

use super::{Generation, Results, Settings, Strategy, mutation, stored, tournament};
use crate::base::error::Result;
use crate::base::space::Space;
use crate::base::streams::Stream;

const ROUNDS: usize = 8;
/// A lone weight must move further than a child's many to make a difference that games can see.
const BOLDNESS: f64 = 2.0;

pub(super) struct OneAtATime {
    space: Space,
    rounds: usize,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    parent: Vec<f64>,
    progress: f64,
    /// The weight whose turn it is.
    turn: usize,
    /// Turns in a row that the parent has won.
    idle: usize,
}

pub(super) fn pairs_per_generation(settings: &Settings) -> usize {
    3 * settings.rounds.unwrap_or(ROUNDS)
}

impl OneAtATime {
    pub fn new(space: &Space, settings: &Settings) -> Self {
        Self {
            space: space.clone(),
            rounds: settings.rounds.unwrap_or(ROUNDS),
            state: State {
                parent: space.nearest(&space.start()),
                progress: 0.0,
                turn: 0,
                idle: 0,
            },
        }
    }

    /// The parent with this turn's weight moved by `steps`, if its bounds leave room.
    fn moved(&self, steps: f64) -> Option<Vec<f64>> {
        let (parameter, value) = (
            &self.space[self.state.turn],
            self.state.parent[self.state.turn],
        );
        let least = if parameter.integer { 1.0 } else { 0.0 };
        let distance = (steps.abs() * parameter.step_at(value)).max(least);
        let mut child = self.state.parent.clone();
        child[self.state.turn] = parameter.nearest(value + distance.copysign(steps));
        (child[self.state.turn] != value && child[self.state.turn].is_finite()).then_some(child)
    }

    /// Two whole passes have changed nothing.
    fn has_converged(&self) -> bool {
        self.state.idle >= 2 * self.space.len()
    }

    fn mutation_size(&self) -> f64 {
        BOLDNESS * mutation::shrinking_size(self.state.progress)
    }
}

impl Strategy for OneAtATime {
    fn ask(&mut self, progress: f64, _: &mut Stream) -> Generation {
        self.state.progress = progress;
        let size = self.mutation_size();
        let mut candidates = vec![self.state.parent.clone()];
        candidates.extend(
            [size, -size]
                .into_iter()
                .filter_map(|steps| self.moved(steps)),
        );
        // On a bound there is one child, who plays the whole generation against the parent.
        let rounds = if candidates.len() == 3 {
            self.rounds
        } else {
            3 * self.rounds
        };
        candidates.resize(candidates.len().max(2), self.state.parent.clone());
        let pairings = tournament::round_robin(candidates.len(), rounds);
        Generation {
            whole: 0,
            candidates,
            pairings,
        }
    }

    fn tell(&mut self, generation: &Generation, results: &Results) {
        let survivor = tournament::survivor(&tournament::totals(generation, results));
        self.state
            .parent
            .clone_from(&generation.candidates[survivor]);
        self.state.idle = if survivor == 0 {
            self.state.idle + 1
        } else {
            0
        };
        self.state.turn = (self.state.turn + 1) % self.space.len();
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
        let mut state: State = stored::read(state)?;
        state.turn %= self.space.len();
        stored::check_values(&self.space, &state.parent).map(|()| self.state = state)
    }
}
