//! The sequential probability ratio test, with the generalized likelihood ratio.

use serde::{Deserialize, Serialize};

use super::pentanomial::PAIR_SCORES;
use super::{NORMALIZED_ELO_PER_DEVIATION, Pentanomial, expected_score};

/// Stands in for a count of zero, whose logarithm would be infinite.
const EMPTY_COUNT: f64 = 1e-3;

/// The chance of each pair score.
type Shares = [f64; 5];

/// The unit of the hypotheses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SprtModel {
    /// Normalized Elo, as in fishtest
    #[default]
    Normalized,
    /// Ordinary Elo
    Logistic,
}

/// A test of H0, "the difference is `elo0`", against H1, "it is `elo1`".
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub model: SprtModel,
    /// The chance of accepting H1 when H0 is true.
    pub risk: f64,
    /// The chance of accepting H0 when H1 is true.
    pub miss: f64,
    /// The test ends undecided after so many pairs.
    pub most_pairs: Option<u64>,
}

impl Sprt {
    /// The usual `risk` and `miss`.
    pub const ERROR_RATE: f64 = 0.05;

    /// The log-likelihood ratio of H1 to H0. Never NaN.
    pub fn llr(&self, results: &Pentanomial) -> f64 {
        if results.pairs() == 0 {
            return 0.0;
        }
        let counts = results.0.map(|count| (count as f64).max(EMPTY_COUNT));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| self.likeliest(&seen, elo));
        (0..5).map(|i| counts[i] * libm::log(h1[i] / h0[i])).sum()
    }

    /// The ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> (f64, f64) {
        let lower = libm::log(self.miss / (1.0 - self.risk));
        (lower, libm::log((1.0 - self.miss) / self.risk))
    }

    /// `Some(true)` once H1 is accepted, `Some(false)` once H0 is.
    pub fn decision(&self, results: &Pentanomial) -> Option<bool> {
        let (llr, (lower, upper)) = (self.llr(results), self.bounds());
        (llr <= lower || llr >= upper).then_some(llr >= upper)
    }

    /// Of all distributions with a difference of `elo`, the one that best explains `seen`.
    fn likeliest(&self, seen: &Shares, elo: f64) -> Shares {
        match self.model {
            SprtModel::Logistic => {
                let mean = expected_score(elo).clamp(1e-6, 1.0 - 1e-6);
                likeliest_with_zero_mean(seen, PAIR_SCORES.map(|score| score - mean))
                    .unwrap_or(*seen)
            }
            SprtModel::Normalized => likeliest_with_lead(seen, elo / NORMALIZED_ELO_PER_DEVIATION),
        }
    }
}

/// The likeliest distribution whose mean is `lead` standard deviations above a half.
///
/// That condition is not linear in the shares, so it is linearized at the last answer until
/// the answer stands still.
fn likeliest_with_lead(seen: &Shares, lead: f64) -> Shares {
    let mut shares = [0.2; 5];
    for _ in 0..30 {
        let mean: f64 = (0..5).map(|i| shares[i] * PAIR_SCORES[i]).sum();
        let squares = PAIR_SCORES.map(|score| (score - mean).powi(2));
        let deviation = (0..5).map(|i| shares[i] * squares[i]).sum::<f64>().sqrt();
        let excess = std::array::from_fn(|i| {
            PAIR_SCORES[i] - 0.5 - lead * deviation.midpoint(squares[i] / deviation)
        });
        let Some(next) = likeliest_with_zero_mean(seen, excess) else {
            break;
        };
        let change: f64 = (0..5).map(|i| (next[i] - shares[i]).abs()).sum();
        shares = next;
        if change < 1e-12 {
            break;
        }
    }
    shares
}

/// The likeliest distribution under which `values` average zero, if there is one.
fn likeliest_with_zero_mean(seen: &Shares, values: [f64; 5]) -> Option<Shares> {
    let least = values.into_iter().fold(f64::INFINITY, f64::min);
    let most = values.into_iter().fold(f64::NEG_INFINITY, f64::max);
    if least >= 0.0 || most <= 0.0 {
        return None;
    }
    let share = |i: usize, multiplier: f64| seen[i] / (1.0 + multiplier * values[i]);
    let multiplier = root_of_falling(-1.0 / most, -1.0 / least, |multiplier| {
        (0..5).map(|i| values[i] * share(i, multiplier)).sum()
    });
    let shares: Shares = std::array::from_fn(|i| share(i, multiplier));
    let is_sound = shares.iter().all(|share| share.is_finite() && *share > 0.0);
    is_sound.then_some(shares)
}

/// Where a falling function crosses zero. It is never evaluated at the ends, which may be poles.
fn root_of_falling(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..100 {
        let middle = low.midpoint(high);
        if middle <= low || middle >= high {
            break;
        }
        if function(middle) > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    low.midpoint(high)
}
