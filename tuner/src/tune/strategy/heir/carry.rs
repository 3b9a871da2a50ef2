//! How far the hints of a cheaper limit hold at this one.
//!
//! Each weight's best value either carries over or is its own. Weights are alike in this, so the
//! few that games can judge one by one speak for the many that they cannot.

use super::belief::{Evidence, Hint, Prior};

/// The shares of the weights that may carry over, each with its chance before any evidence.
const SHARES: [(f64, f64); SHARE_COUNT] = [
    (0.01, 0.13),
    (0.25, 0.07),
    (0.5, 0.13),
    (0.8, 0.17),
    (0.99, 0.5),
];
pub(super) const SHARE_COUNT: usize = 5;
/// Keeps odds finite.
const SUREST: f64 = 50.0;

/// The chance that each weight's hint holds. `scouted` is the scouts' support for each share.
pub(super) fn chances(
    evidence: &[Evidence],
    hints: &[Hint],
    prior: Prior,
    scouted: [f64; SHARE_COUNT],
) -> Vec<f64> {
    let odds_of = |(evidence, &hint): (&Evidence, &Hint)| {
        let support =
            evidence.log_likelihood(prior, Some(hint)) - evidence.log_likelihood(prior, None);
        libm::exp(support.clamp(-SUREST, SUREST))
    };
    let odds: Vec<f64> = evidence.iter().zip(hints).map(odds_of).collect();
    let support: [f64; SHARE_COUNT] = std::array::from_fn(|at| {
        let (share, chance) = SHARES[at];
        let each = odds
            .iter()
            .map(|odds| libm::log(share * odds + 1.0 - share));
        each.sum::<f64>() + libm::log(chance) + scouted[at]
    });
    let top = support.into_iter().fold(f64::MIN, f64::max);
    let weights = support.map(|support| libm::exp(support - top));
    let total: f64 = weights.iter().sum();
    let chance = |odds: &f64| {
        let under = |((share, _), weight): ((f64, f64), f64)| {
            weight * share * odds / (share * odds + 1.0 - share)
        };
        SHARES.into_iter().zip(weights).map(under).sum::<f64>() / total
    };
    odds.iter().map(chance).collect()
}
