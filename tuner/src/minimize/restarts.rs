//! Leaves the climbing to a fit's own slopes, and only says where to start again.

use serde::{Deserialize, Serialize};

use super::{Search, kick};
use crate::base::error::Result;
use crate::base::ledger::Portrait;
use crate::base::space::{Space, mutation};
use crate::base::stored;
use crate::base::streams::Stream;

/// Where evaluations are dear, a new start is the best of so many tries.
const TRIES: usize = 12;
/// The search ends after so many starts in a row that led to nothing better.
const PATIENCE: u32 = 5;
const PATIENCE_WHEN_CHEAP: u32 = 64;
/// A gain of less than this part of the score is none.
const NEGLIGIBLE: f64 = 1e-6;

pub(super) struct Restarts {
    space: Space,
    is_cheap: bool,
    state: State,
}

#[derive(Serialize, Deserialize)]

struct State {
    parent: Vec<f64>,
    /// The parent's value, and the best that any start has led to.
    value: Option<f64>,
    record: Option<f64>,
    is_starting: bool,
    has_converged: bool,
    fruitless: u32,
}

impl Restarts {
    pub fn new(space: &Space, is_cheap: bool) -> Self {
        let state = State {
            parent: space.start(),
            value: None,
            record: None,
            is_starting: false,
            has_converged: false,
            fruitless: 0,
        };
        Self {
            space: space.clone(),
            is_cheap,
            state,
        }
    }
}

fn is_gain(old: Option<f64>, new: Option<f64>) -> bool {
    new > old.map(|old| old + NEGLIGIBLE * old.abs())
}

impl Search for Restarts {
    fn ask(&mut self, _progress: f64, rng: &mut Stream) -> Vec<Vec<f64>> {
        let parent = &self.state.parent;
        // Near tries move whole numbers, which have no slope; far ones find other valleys.
        let size = [8.0, 2.0, 20.0][self.state.fruitless as usize % 3];
        match self.state.is_starting {
            true if self.is_cheap => {
                vec![kick::kicked(&self.space, parent, self.state.fruitless, rng)]
            }
            true => (0..TRIES)
                .map(|_| mutation::mutate(&self.space, parent, 0.7, size, rng))
                .collect(),
            false => vec![parent.clone()],
        }
    }

    fn tell(&mut self, candidates: &[Vec<f64>], values: &[f64]) {
        let higher = |a: usize, b: usize| if values[b] > values[a] { b } else { a };
        let (state, best) = (&mut self.state, (0..values.len()).fold(0, higher));
        let value = Some(values[best]).filter(|value| value.is_finite());
        state.has_converged =
            !std::mem::take(&mut state.is_starting) && !is_gain(state.value, value);
        state.parent.clone_from(&candidates[best]);
        state.value = value;
        if state.has_converged && is_gain(state.record, value) {
            (state.record, state.fruitless) = (value, 0);
        } else if state.has_converged {
            state.fruitless += 1;
        }
    }

    fn adopt(&mut self, parent: &[f64]) {
        self.state.parent = self.space.nearest(parent);
    }

    fn is_exhausted(&self) -> bool {
        self.state.fruitless
            >= if self.is_cheap {
                PATIENCE_WHEN_CHEAP
            } else {
                PATIENCE
            }
    }

    fn kick(&mut self, best: &[f64], _rng: &mut Stream) {
        self.adopt(best);
        (self.state.is_starting, self.state.has_converged) = (true, false);
    }

    fn portrait(&self) -> Portrait {
        Portrait {
            parent: self.state.parent.clone(),
            has_converged: self.state.has_converged,
            ..Portrait::default()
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
