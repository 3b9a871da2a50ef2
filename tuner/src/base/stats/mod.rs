//! Match statistics.

mod pentanomial;
mod sprt;
mod tally;
#[cfg(test)]
mod tests;
mod verdict;

use std::f64::consts::{LN_10, SQRT_2};

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

pub(crate) use pentanomial::{Lead, Pentanomial};
pub(crate) use sprt::{Sprt, SprtModel};
pub(crate) use tally::{Differences, FEW_ROUNDS, Tally};
pub(crate) use verdict::{Length, Proof, Verdict, is_settled, next_look, risk};

/// Normalized Elo for a lead of one standard deviation of the pair score.
const NORMALIZED_ELO_PER_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;

/// The Elo difference at which `score` is expected. Finite: 0 and 1 give ∓2,400.
pub(crate) fn elo_from_score(score: f64) -> f64 {
    let score = score.clamp(1e-6, 1.0 - 1e-6);
    400.0 * libm::log10(score / (1.0 - score))
}

/// The score, from 0 to 1, of a player that is `elo` stronger.
pub(crate) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::pow(10.0, -elo / 400.0))
}

/// The chance that a standard normal variable is below `z`.
pub(crate) fn normal_cdf(z: f64) -> f64 {
    Normal::standard().cdf(z)
}

/// The value that a standard normal variable is below with chance `p`.
pub(crate) fn normal_quantile(p: f64) -> f64 {
    Normal::standard().inverse_cdf(p)
}

/// The same for Student's t with `freedom` degrees of freedom, which must be above zero.
pub(crate) fn student_quantile(p: f64, freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |student| student.inverse_cdf(p))
}

/// The deviation of the Elo difference that one pair of games usually measures.
pub(crate) const PAIR_DEVIATION: f64 = 220.0;
