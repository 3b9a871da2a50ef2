//! Several searches that share a budget, for objectives that give exact values.
//!
//! Nothing here depends on the budget. A round that the budget cut short is completed when the run
//! is extended.

mod curvature;
mod descent;
mod evolution;
mod frame;
mod lane;
mod rates;
mod search;
mod shape;
mod stencil;
mod sweep;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use self::frame::Frames;
use self::lane::{Lane, Role};
use self::search::FAILED;
use crate::base::error::Result;
use crate::base::ledger::Portrait;
use crate::base::space::Space;
use crate::base::stored;
use crate::base::streams::Stream;

/// The lanes, each with the debt for each parameter that holds it back at first.
const LANES: [(Role, f64); 4] = [
    (Role::Descents, 0.0),
    (Role::Sweeps, 3.0),
    (Role::Wide, 30.0),
    (Role::Near, 100.0),
];
/// A larger round is spread over several generations, so that checkpoints come between them.
const MOST_CHILDREN: usize = 64;
/// Enough to keep a usual machine busy.
const USUAL_CHILDREN: usize = 8;
/// At first one search at a time makes more of few evaluations: a generation grows by a candidate in so many.
const EVALUATIONS_PER_CHILD: usize = 64;
/// A record is news when it betters the last by this part of it.
const NEWS: f64 = 1e-10;
/// A range of bounds is this many steps.
const STEPS: f64 = 50.0;

pub(super) struct Portfolio {
    space: Space,
    frames: Frames,
    children: Option<usize>,
    state: State,
    /// The lanes that the last generation's candidates came from, and how many from each.
    shares: Vec<(usize, usize)>,
}

#[derive(Serialize, Deserialize)]

struct State {
    lanes: Vec<Lane>,
    best: Vec<f64>,
    record: f64,
    /// The roles that have found the best values, or have begun a search from them.
    seen_by: Vec<Role>,
    /// Whether a search has ended by itself at the record, since the last kick.
    has_converged: bool,
    told: usize,
}

impl Portfolio {
    pub fn new(space: &Space, children: Option<usize>) -> Self {
        let lane = |(role, debt)| Lane::new(role, 0, debt * space.len() as f64);
        Self {
            space: space.clone(),
            frames: Frames::new(space),
            children,
            state: State {
                lanes: LANES.map(lane).into(),
                best: space.start(),
                record: FAILED,
                seen_by: Vec::new(),
                has_converged: false,
                told: 0,
            },
            shares: Vec::new(),
        }
    }

    /// Candidates in a generation whose first lane wants `wanted`.
    fn width(&self, wanted: usize) -> usize {
        let usual = (1 + self.state.told / EVALUATIONS_PER_CHILD).min(USUAL_CHILDREN);
        self.children
            .unwrap_or(usual)
            .max(wanted.min(MOST_CHILDREN))
    }
}

impl State {
    /// Makes sure that the lane `index` exists and has a search.
    fn prepare(&mut self, index: usize, frames: &Frames, rng: &mut Stream) -> &Lane {
        if index == self.lanes.len() {
            let role = [Role::Wide, Role::Descents][index % 2];
            let debts = self.lanes.iter().map(|lane| lane.debt);
            self.lanes
                .push(Lane::new(role, index as u32 / 2, debts.fold(0.0, f64::max)));
        }
        let lane = &mut self.lanes[index];
        if lane.search.is_none() {
            let is_news = !self.seen_by.contains(&lane.role);
            self.seen_by.extend(is_news.then_some(lane.role));
            lane.begin(frames, &self.best, is_news, rng);
        }
        lane
    }
}

impl super::Search for Portfolio {
    fn ask(&mut self, _progress: f64, rng: &mut Stream) -> Vec<Vec<f64>> {
        let lanes = &self.state.lanes;
        let mut order: Vec<_> = (0..lanes.len()).collect();
        order.sort_by(|&a, &b| lanes[a].debt.total_cmp(&lanes[b].debt));
        let first = self.state.prepare(order[0], &self.frames, rng);
        let wanted = first.wanted(&self.frames).len();
        let (width, mut candidates) = (self.width(wanted), Vec::new());
        self.shares.clear();
        for index in order.into_iter().chain(self.state.lanes.len()..) {
            let room = width - candidates.len();
            if room == 0 {
                break;
            }
            let wanted = self
                .state
                .prepare(index, &self.frames, rng)
                .wanted(&self.frames);
            self.shares.push((index, wanted.len().min(room)));
            candidates.extend(wanted.take(room));
        }
        candidates
    }

    fn tell(&mut self, candidates: &[Vec<f64>], values: &[f64]) {
        let state = &mut self.state;
        state.told += values.len();
        let is_news = |cost: f64, record: f64| record - cost > NEWS * cost.abs();
        let mut outcomes = candidates.iter().zip(values);
        for &(index, count) in &self.shares {
            let lane = &mut state.lanes[index];
            for (candidate, value) in outcomes.by_ref().take(count) {
                let cost = (-value).min(FAILED);
                if is_news(cost, state.record) {
                    (state.seen_by, state.has_converged) = (vec![lane.role], false);
                }
                if cost < state.record {
                    (state.record, state.best) = (cost, candidate.clone());
                }
                lane.costs.push(cost);
            }
            lane.learn(&self.frames, state.record);
            state.has_converged |= lane.search.is_none()
                && lane.role != Role::Sweeps
                && !is_news(state.record, lane.lowest);
        }
    }

    fn adopt(&mut self, parent: &[f64]) {
        (self.state.best, self.state.record) = (self.space.nearest(parent), FAILED);
        self.state.seen_by.clear();
    }

    /// Each lane starts again by itself.
    fn kick(&mut self, _best: &[f64], _rng: &mut Stream) {
        self.state.has_converged = false;
    }

    fn portrait(&self) -> Portrait {
        let lanes = self.state.lanes.iter().filter(|lane| lane.search.is_some());
        let leader = lanes.min_by(|a, b| a.lowest.total_cmp(&b.lowest));
        let search = leader.and_then(|lane| lane.search.as_ref());
        Portrait {
            parent: self.state.best.clone(),
            mutation_size: search.map_or(0.0, |search| STEPS * search.get().stride()),
            has_converged: self.state.has_converged,
            insights: Vec::new(),
        }
    }

    fn save(&self) -> serde_json::Value {
        stored::write(&self.state)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        let state: State = stored::read(state)?;
        stored::check_values(&self.space, &state.best)?;
        if state.lanes.is_empty() || !state.lanes.iter().all(|lane| lane.suits(&self.frames)) {
            return Err(stored::damaged("a search does not suit the parameters"));
        }
        self.state = state;
        Ok(())
    }
}
