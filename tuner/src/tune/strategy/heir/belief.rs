//! Where each weight's best value is believed to be.
//!
//! A slope and the curvature point to a best value, with much noise. How far weights really lie from
//! theirs is learned from all together (empirical Bayes), so a good start is left alone, a poor one
//! is left fast, and the few weights with clear slopes move furthest.

use super::evidence::Slope;

/// The distances that a weight may lie at: each is `RATIO` times the last.
const DISTANCES: usize = 7;
const RATIO: f64 = 2.5;
/// At the middle one, all weights together have so many deviations of the noise to gain.
const MIDDLE_GAIN: f64 = 0.6;
/// The first shares count for so many weights.
const FIRST_WEIGHT: f64 = 2.0;
/// How often the shares are estimated anew in a generation.
const PASSES: usize = 3;
/// A weight that was not seen to act stays put until its slope is so many standard errors.
const PROOF_OF_EFFECT: f64 = 4.0;

/// The share of the weights at each distance.
pub(super) type Shares = [f64; DISTANCES];

/// All in steps from the weight's origin.
#[derive(Clone, Copy)]
pub(super) struct Belief {
    pub best: f64,
    /// That of the best value by the weight's own evidence.
    pub variance: f64,
    /// How many standard errors that lies above the origin.
    pub clarity: f64,
    pub is_held: bool,
}

const UNTRIED: Belief = Belief {
    best: 0.0,
    variance: f64::INFINITY,
    clarity: 0.0,
    is_held: false,
};

/// The logarithm of each distance, from the middle one.
fn logarithms() -> Shares {
    std::array::from_fn(|at| (at as f64 - (DISTANCES / 2) as f64) * libm::log(RATIO))
}

fn normalized(shares: Shares) -> Shares {
    let sum: f64 = shares.iter().sum();
    shares.map(|share| share / sum)
}

pub(super) fn first_shares() -> Shares {
    normalized(logarithms().map(|log| libm::exp(-0.5 * log * log)))
}

/// The belief about each weight, given its slope and whether it was seen to act; and the new `shares`.
/// So many of them are `mutated`.
pub(super) fn believe(
    weights: impl Iterator<Item = (Option<Slope>, bool)>,
    mutated: f64,
    curvature: f64,
    noise: f64,
    mut shares: Shares,
) -> (Vec<Belief>, Shares) {
    let middle = 2.0 * MIDDLE_GAIN * noise / (mutated * curvature);
    let priors = logarithms().map(|log| middle * libm::exp(2.0 * log));
    let own = |(slope, has_effect): (Option<Slope>, bool)| {
        let Some(Slope {
            place,
            value,
            variance,
        }) = slope
        else {
            return UNTRIED;
        };
        let (best, variance) = (
            place + value / curvature,
            variance / (curvature * curvature),
        );
        let clarity = best / variance.sqrt();
        match (
            best.is_finite() && clarity.is_finite(),
            has_effect || clarity.abs() >= PROOF_OF_EFFECT,
        ) {
            (false, _) => UNTRIED,
            (true, true) => Belief {
                best,
                variance,
                clarity,
                is_held: false,
            },
            (true, false) => Belief {
                variance: 0.0,
                is_held: true,
                ..UNTRIED
            },
        }
    };
    let mut beliefs: Vec<Belief> = weights.map(own).collect();
    let is_open = |belief: &Belief| !belief.is_held && belief.variance.is_finite();
    // Relative to that at the largest distance, which therefore never underflows.
    let likelihoods = |&Belief { best, variance, .. }: &Belief| {
        let widest = priors[DISTANCES - 1] + variance;
        priors.map(|prior| {
            let spread = prior + variance;
            libm::exp(-0.5 * best * (best / spread - best / widest)) * (widest / spread).sqrt()
        })
    };
    let all: Vec<Shares> = beliefs
        .iter()
        .filter(|one| is_open(one))
        .map(likelihoods)
        .collect();
    let chances = |shares: &Shares, likely: &Shares| {
        normalized(std::array::from_fn(|at| shares[at] * likely[at]))
    };
    for _ in 0..PASSES {
        let mut sums = first_shares().map(|share| FIRST_WEIGHT * share);
        for chances in all.iter().map(|likely| chances(&shares, likely)) {
            sums = std::array::from_fn(|at| sums[at] + chances[at]);
        }
        shares = normalized(sums);
    }
    for (belief, likely) in beliefs.iter_mut().filter(|one| is_open(one)).zip(&all) {
        let kept = priors.iter().zip(chances(&shares, likely));
        belief.best *= kept
            .map(|(prior, chance)| chance * prior / (prior + belief.variance))
            .sum::<f64>();
    }
    (beliefs, shares)
}
