//! How far each weight mutates.

use super::Temper;
use super::belief::Belief;
use super::noise::USUAL_NOISE;
use crate::base::space::{Parameter, Space};

/// The Elo by which a child is meant to be weaker than its parent, at the start and at the end of
/// a cycle of 10,000 pairs over 60 weights.
const FIRST_COST: f64 = 275.0;
const LAST_COST: f64 = 130.0;
/// Noise calls for bold mutations and a lopsided peak for timid ones. These powers of the number
/// of weights and of pairs keep the two errors in balance.
const COST_BY_WEIGHTS: f64 = 0.63;
const COST_BY_PAIRS: f64 = -0.39;
/// Children that are much weaker than this no longer play the parent's kind of chess.
const HIGHEST_COST: f64 = 450.0;
/// The share of the weights that the first children change. Few show which weights matter.
const FIRST_DENSITY: f64 = 0.25;
/// The progress from which every child changes every weight.
const FULL_DENSITY_AT: f64 = 0.8;
/// The most that a weight of little effect mutates, as a multiple of the average weight.
const WIDEST_SHAPE: f64 = 8.0;
/// The most that any weight mutates, in steps.
const WIDEST: f64 = 300.0;
/// The most that a weight mutates as a share of its range, for one weight in the middle of a cycle
/// of 4,000 pairs, and the powers that this falls by. Real games need the limit: wide mutations
/// cost less than they should, and favour whatever drowns their own noise, such as larger weights.
const RANGE_SHARE: f64 = 0.43;
const RANGE_BY_WEIGHTS: f64 = -0.3;
const RANGE_BY_PAIRS: f64 = -0.2;
const WIDEST_RANGE_SHARE: f64 = 0.25;
/// While no room for a gain is in sight, the cost falls at this rate to this share. From a good
/// start, the error that bold mutations bring is all there is to find.
const CAUTION_RATE: f64 = 3.0;
const MOST_CAUTION: f64 = 0.4;

/// The bold temper's share of those costs at the start, what is left of that at the end, and its
/// first density.
const BOLD_COST: f64 = 1.15;
const BOLD_FALL: f64 = 0.35;
const BOLD_DENSITY: f64 = 0.35;
/// It narrows its mutations when the best values are nearer than so many, down to this share.
const NEAR: f64 = 1.1;
const LEAST_REMOTENESS: f64 = 0.5;
/// A weight that is far from its best is felt only by mutations of that size. So with many weights
/// they may be so many times as wide as the doubt about the best values.
const DOUBTS: f64 = 3.5;
const MANY_WEIGHTS: f64 = 60.0;
/// They stay within this share of the range with 30 weights, and within two fifths of it at the end.
const CAP: f64 = 0.17;
const CAP_BY_WEIGHTS: f64 = 0.15;
const CAP_FALL: f64 = 0.4;

/// Where a cycle stands.
pub(super) struct Stage {
    /// Its expected length.
    pub pairs: f64,
    pub progress: f64,
    /// The deviation of a result between twins.
    pub spread: f64,
    pub has_room: bool,
    pub temper: Temper,
    /// How uncertain the best value of a usual weight is, in steps.
    pub doubt: f64,
    /// The typical distance from the origin to the best values, in mutations.
    pub distance: f64,
}

impl Stage {
    /// Below 1 once the best values are found to be nearer than a mutation.
    fn remoteness(&self) -> f64 {
        (self.distance / NEAR).clamp(LEAST_REMOTENESS, 1.0)
    }

    /// The share of the first cost that mutations should have now.
    fn boldness(&self) -> f64 {
        let caution = match self.temper {
            Temper::Bold => self.remoteness() * libm::pow(BOLD_FALL, self.progress),
            Temper::Wary if self.has_room => 1.0,
            Temper::Wary => (1.0 - CAUTION_RATE * self.progress).max(MOST_CAUTION),
        };
        caution * libm::pow(LAST_COST / FIRST_COST, self.progress)
    }

    /// The Elo that mutations should cost.
    pub fn cost(&self, weights: usize) -> f64 {
        let scale = libm::pow(weights as f64 / 60.0, COST_BY_WEIGHTS)
            * libm::pow(self.pairs / 10_000.0, COST_BY_PAIRS);
        let first = (FIRST_COST * scale).min(HIGHEST_COST * (FIRST_COST / LAST_COST).sqrt());
        let first = if self.temper == Temper::Bold {
            first * BOLD_COST
        } else {
            first
        };
        (first * self.boldness()).min(HIGHEST_COST) * self.spread / USUAL_NOISE
    }

    /// The chance that a child changes a weight. Fewer changes are larger, and so more easily
    /// misled by a lopsided peak, which a start that may be the best cannot afford.
    pub fn density(&self, weights: usize) -> f64 {
        let first = match (self.has_room, self.temper) {
            (false, _) => 1.0,
            (_, Temper::Wary) => FIRST_DENSITY,
            _ => BOLD_DENSITY,
        };
        let density = first + (1.0 - first) * self.progress / FULL_DENSITY_AT;
        density.max(2.0 / weights as f64).min(1.0)
    }

    /// The widest mutation of each weight, in steps.
    pub fn limits(&self, space: &Space) -> Vec<f64> {
        let share = RANGE_SHARE
            * libm::pow(space.len() as f64, RANGE_BY_WEIGHTS)
            * libm::pow(self.pairs / 4000.0, RANGE_BY_PAIRS)
            * (self.boldness() * (FIRST_COST / LAST_COST).sqrt()).sqrt();
        let weights = space.len() as f64;
        let cap = CAP
            * libm::pow(weights / 30.0, CAP_BY_WEIGHTS)
            * libm::pow(CAP_FALL, self.progress)
            * self.remoteness().sqrt();
        let limit = |parameter: &Parameter| {
            if self.temper == Temper::Bold {
                let by_doubt =
                    DOUBTS * self.doubt * parameter.step() * weights / (weights + MANY_WEIGHTS);
                let widest = (share * parameter.range())
                    .max(by_doubt)
                    .min(cap * parameter.range());
                let neighbours =
                    f64::from(parameter.integer).min(WIDEST_RANGE_SHARE * parameter.range());
                return (widest.max(neighbours) / parameter.step()).clamp(f64::EPSILON, WIDEST);
            }
            // An integer must be allowed to reach its neighbours.
            let widest = (share * parameter.range()).max(f64::from(parameter.integer));
            (widest.min(WIDEST_RANGE_SHARE * parameter.range()) / parameter.step())
                .clamp(f64::EPSILON, WIDEST)
        };
        space.iter().map(limit).collect()
    }
}

/// Each weight's mutation relative to the average weight's, such that all cost the same.
pub(super) fn shape(beliefs: &[Belief]) -> Vec<f64> {
    let average = beliefs.iter().map(|belief| belief.h).sum::<f64>() / beliefs.len() as f64;
    beliefs
        .iter()
        .map(|belief| (average / belief.h).sqrt().min(WIDEST_SHAPE))
        .collect()
}

/// The Elo that mutations with the deviations `sigma`, in steps, are believed to cost.
pub(super) fn cost_of(beliefs: &[Belief], sigma: &[f64]) -> f64 {
    beliefs
        .iter()
        .zip(sigma)
        .map(|(belief, sigma)| 0.5 * belief.h * sigma * sigma)
        .sum()
}

/// The median of the deviations of the best values.
pub(super) fn usual_doubt(beliefs: &[Belief]) -> f64 {
    let mut all: Vec<f64> = beliefs.iter().map(Belief::deviation).collect();
    *all.select_nth_unstable_by(beliefs.len() / 2, f64::total_cmp)
        .1
}
