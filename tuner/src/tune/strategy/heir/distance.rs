//! The typical distance from the origin to the best values. The nearer that is, the more evidence a
//! weight needs to move.

use super::belief::Prior;
use super::model::Model;
use crate::tune::strategy::tournament;

/// The typical distance is sought among this many doublings of the least one.
const DOUBLINGS: usize = 10;
/// The least typical distance, as a share of the size of mutations: while the origin may be the
/// best there is, and once it is known not to be.
pub(super) const LEAST_DISTANCE_AT_REST: f64 = 0.0625;
const LEAST_DISTANCE: f64 = 0.5;
/// A lopsided peak makes its own top seem up to this many doublings away.
const ILLUSORY_DOUBLINGS: usize = 2;
/// The log-likelihood by which the evidence must prefer a distance beyond those. Half of it is
/// enough with so few weights, who have less to prove it with and less to lose.
const PROOF_OF_ROOM: f64 = 6.0;
const FEW_WEIGHTS: f64 = 15.0;

/// The bold temper's distances: so many, each so many doublings beyond the last.
pub(super) const DISTANCES: usize = 14;
const SPACING: f64 = 0.66;
/// The deviation of the logarithm of the distance before any evidence.
const DISTANCE_SPREAD: f64 = 0.64;
/// How far the slopes of single weights are heard on the distance. They are read through the
/// curvature, which one touchy weight at its best value can make seem far too high for all.
const SLOPES_SAY: f64 = 0.42;
/// As shares of the size of mutations: the least distance once there is room, and how far a
/// lopsided peak seems to be from its own top.
const LEAST_BOLD_DISTANCE: f64 = 0.45;
const ILLUSION: f64 = 0.2;

/// The bold temper's distances, as shares of the size of mutations.
pub(super) fn shares() -> [f64; DISTANCES] {
    std::array::from_fn(|at| LEAST_DISTANCE_AT_REST * libm::exp2(SPACING * at as f64))
}

impl Model {
    fn likelihood_of(&self, distance: f64) -> f64 {
        let prior = Prior {
            distance,
            ..self.prior
        };
        (self.evidence.iter())
            .map(|evidence| evidence.log_likelihood(prior, None))
            .sum()
    }

    /// Takes note if the evidence prefers a distance beyond the first `illusory` of `likelihood`.
    /// That is never withdrawn: near the top the slopes vanish, and the evidence that led there fades.
    fn look_for_room(&mut self, likelihood: &[f64], illusory: usize) {
        let weights = self.evidence.len() as f64;
        let needed = PROOF_OF_ROOM * weights / (weights + FEW_WEIGHTS);
        let best = |among: &[f64]| among.iter().copied().fold(f64::MIN, f64::max);
        self.has_room |= best(likelihood) - best(&likelihood[..=illusory]) > needed;
    }

    /// The wary temper: the start stays at rest until room for a gain is proven.
    pub fn find_likeliest_distance(&mut self, size: f64) {
        let least = size
            * if self.has_room {
                LEAST_DISTANCE
            } else {
                LEAST_DISTANCE_AT_REST
            };
        let likelihood: [f64; DOUBLINGS] = std::array::from_fn(|doublings| {
            self.likelihood_of(least * libm::exp2(doublings as f64))
        });
        self.look_for_room(&likelihood, ILLUSORY_DOUBLINGS);
        self.prior.distance = if self.has_room {
            least * libm::exp2(peak(&likelihood))
        } else {
            least
        };
    }

    /// The bold temper: the distance is taken to be `expected` times `size` until evidence says
    /// otherwise, since weak evidence is no sign of a good start.
    pub fn weigh_distances(&mut self, size: f64, expected: f64) {
        self.prior.illusion = ILLUSION * size;
        let shares = shares();
        let likelihood: [f64; DISTANCES] = std::array::from_fn(|at| {
            SLOPES_SAY * self.likelihood_of(shares[at] * size) + self.reports.by_distance[at]
        });
        self.look_for_room(&likelihood, (ILLUSORY_DOUBLINGS as f64 / SPACING) as usize);
        let support: [f64; DISTANCES] = std::array::from_fn(|at| {
            likelihood[at] - 0.5 * (libm::log(shares[at] / expected) / DISTANCE_SPREAD).powi(2)
        });
        let top = support.into_iter().fold(f64::MIN, f64::max);
        let weights = support.map(|support| libm::exp(support - top));
        let logs = shares
            .into_iter()
            .zip(weights)
            .map(|(share, weight)| weight * libm::log(share));
        let share = libm::exp(logs.sum::<f64>() / weights.iter().sum::<f64>());
        self.prior.distance = size
            * if self.has_room {
                share.max(LEAST_BOLD_DISTANCE)
            } else {
                share
            };
    }
}

/// The place of the highest value, refined by a parabola through its neighbours.
fn peak(values: &[f64]) -> f64 {
    let top = tournament::survivor(values);
    let offset = match values.get(top.saturating_sub(1)..top + 2) {
        Some(&[before, at, after]) => 0.5 * (after - before) / (2.0 * at - before - after),
        _ => 0.0,
    };
    top as f64 + offset
}
