//! The child that is fitted to the run's own games by Texel's method.

use std::sync::Arc;

use highlander_engine::Weights;
use rayon::ThreadPool;

use super::{Driver, DuelKind, Event};
use crate::error::Result;
use crate::game::EmbeddedEngine;
use crate::plan::SEARCH_GROUP;
use crate::space::{Parameter, Space};
use crate::texel::{self, FitSettings, Sample};

/// The fractions of tuning at which a child is fitted. Early fits gain most.
const MARKS: [f64; 10] = [0.01, 0.05, 0.1, 0.18, 0.28, 0.4, 0.53, 0.67, 0.81, 0.95];
/// A trial's share of the budget, with few weights and with `MANY_WEIGHTS` or more. Its games also
/// feed the next fit, and the more weights there are, the more a fit gains over mutations.
const TRIAL_SHARES: [f64; 2] = [0.01, 0.025];
const MANY_WEIGHTS: f64 = 300.0;
/// One in this many positions is too old to use.
const STALE_PART: usize = 3;
const FEWEST_POSITIONS: usize = 5000;

/// The latest labelled positions. They are numbered from the start of the run.
#[derive(Default)]
pub(crate) struct Positions {
    /// The number of `samples[0]`, which is the first of a block.
    pub offset: u64,
    pub samples: Vec<Sample>,
}

impl Positions {
    /// So many are dropped at a time.
    pub const BLOCK: u64 = 50_000;
    const WINDOW: u64 = 250_000;

    pub fn end(&self) -> u64 {
        self.offset + self.samples.len() as u64
    }

    /// The positions that a fit uses.
    pub fn window(&self) -> &[Sample] {
        &self.samples[self.samples.len().saturating_sub(Self::WINDOW as usize)..]
    }

    pub fn extend(&mut self, samples: Vec<Sample>) {
        self.samples.extend(samples);
        while self.samples.len() as u64 >= Self::WINDOW + Self::BLOCK {
            self.samples.drain(..Self::BLOCK as usize);
            self.offset += Self::BLOCK;
        }
    }
}

pub(crate) struct Fitter {
    pub engine: EmbeddedEngine,
    pub space: Space,
    pub pool: Arc<ThreadPool>,
    pub positions: Positions,
}

impl Fitter {
    /// Mutated children misjudge positions, and a fit to their games is far weaker than one to the
    /// games of duels. So theirs serve only for the first fit.
    pub fn keep(&mut self, samples: Vec<Sample>, is_duel: bool) {
        if is_duel || self.positions.window().len() < FEWEST_POSITIONS {
            self.positions.extend(samples);
        }
    }

    /// The positions without the oldest, whose labels came from weaker weights than today's.
    fn recent(&self) -> &[Sample] {
        let window = self.positions.window();
        &window[window.len() / STALE_PART..]
    }

    /// The child that best predicts the games so far.
    pub fn fit(&self, parent: &[f64]) -> Result<Vec<f64>> {
        // The fit is pulled toward where it begins. From the parent, that pull would wear off and
        // let noise pile up, so only the search's weights, which no fit can move, come from there.
        let anchor = |(one, &value): (&Parameter, &f64)| match one.name.starts_with(SEARCH_GROUP) {
            true => value,
            false => one.start,
        };
        let anchors: Vec<f64> = self.space.iter().zip(parent).map(anchor).collect();
        let (start, places) = (self.engine.weights(&anchors)?, self.engine.places());
        let mut tunable = vec![false; Weights::specs().len()];
        places.iter().for_each(|&place| tunable[place] = true);
        let fit = || texel::fit(self.recent(), &start, &tunable, &FitSettings::for_child());
        let all = self.pool.install(fit).weights;
        let values: Vec<f64> = places.iter().map(|&at| all.values()[at].into()).collect();
        Ok(self.space.nearest(&values))
    }
}

impl Driver {
    pub fn positions(&self) -> Option<&Positions> {
        self.fitter.as_ref().map(|fitter| &fitter.positions)
    }

    /// The rounds of a fitted child's trial, if one is due; it is then no longer due.
    pub(super) fn claim_trial(&mut self) -> Option<u64> {
        let (fitter, schedule, state) = (self.fitter.as_ref()?, &self.schedule, &mut self.state);
        let fraction = schedule.period_fraction(state);
        let due = MARKS.iter().filter(|&&mark| mark <= fraction).count() as u32;
        let [least, most] = TRIAL_SHARES;
        let many = (fitter.space.len() as f64 / MANY_WEIGHTS).min(1.0);
        let rounds = schedule.rounds(state, least + (most - least) * many);
        let is_ready = fitter.positions.window().len() >= FEWEST_POSITIONS
            && schedule.has_room(state, 2 * rounds);
        (is_ready && state.period.fits < due).then(|| {
            state.period.fits = due;
            rounds
        })
    }

    pub(super) fn begin_trial(&mut self, rounds: u64) -> Result<Vec<Event>> {
        if let Some(fitter) = &self.fitter {
            let parent = self.strategy.parent();
            let sides = [fitter.fit(&parent)?, parent];
            self.begin_duel(DuelKind::Trial, sides, rounds, false);
        }
        Ok(Vec::new())
    }
}
