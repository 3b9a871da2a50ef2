//! The results of a match as counts of pairs, and the Elo that they show.

use serde::{Deserialize, Serialize};

use super::{NORMALIZED_ELO_PER_DEVIATION, elo_from_score, normal_cdf};

/// The scores that a pair can have.
pub(super) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Standard errors in half of a 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;

/// How much one side is ahead, and half the width of the 95% interval of that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub value: f64,
    pub error: f64,
}

/// The lead over two independent steps, whose variances add up.
impl std::ops::Add for Lead {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            value: self.value + more.value,
            error: libm::hypot(self.error, more.error),
        }
    }
}

/// How many pairs of games scored 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// Counts a pair that scored `half_points`, from 0 to 4.
    pub fn record(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    /// Adds more pairs of the same match.
    pub fn absorb(&mut self, more: Self) {
        self.0 = std::array::from_fn(|i| self.0[i] + more.0[i]);
    }

    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The mean pair score, from 0 to 1; a half before the first pair.
    pub fn mean(&self) -> f64 {
        0.5 + self.average(|score| score - 0.5)
    }

    /// The variance of the score of one pair.
    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        self.average(|score| (score - mean).powi(2))
    }

    /// The Elo difference. Always finite.
    pub fn elo(&self) -> Lead {
        let (edge, elo) = (self.edge(), |score| self.elo_at(score));
        let (mean, margin) = (self.mean(), self.margin());
        let value = elo(mean);
        let (below, above) = (value - elo(mean - margin), elo(mean + margin) - value);
        let is_cut_off = mean - margin < edge || mean + margin > 1.0 - edge;
        // Averaging in a side that was cut off would understate the other.
        let error = if is_cut_off {
            below.max(above)
        } else {
            below.midpoint(above)
        };
        Lead { value, error }
    }

    /// The Elo that a mean pair score stands for in a match of this length.
    pub(super) fn elo_at(&self, score: f64) -> f64 {
        elo_from_score(score.clamp(self.edge(), 1.0 - self.edge()))
    }

    /// No match can tell a clean sweep from one that drops a quarter of a point.
    fn edge(&self) -> f64 {
        0.125 / self.sample_size()
    }

    /// The lead in units of the games' own noise, which compares across books and limits.
    pub fn normalized_elo(&self) -> Lead {
        let error = Z_95 / self.sample_size().sqrt() * NORMALIZED_ELO_PER_DEVIATION;
        let value = self.standard_score() / Z_95 * error;
        Lead { value, error }
    }

    /// The likelihood of superiority, from 0 to 1.
    pub fn los(&self) -> f64 {
        normal_cdf(self.standard_score())
    }

    /// The lead in standard errors. Pairs that all ended alike get the variance of the nearest
    /// result that has any, so that a sweep is no less convincing than one with a slip.
    fn standard_score(&self) -> f64 {
        let pairs = self.sample_size();
        let least = (pairs - 1.0).max(1.0) / (4.0 * pairs).powi(2);
        (self.mean() - 0.5) * (pairs / self.variance().max(least)).sqrt()
    }

    /// Half the width of the 95% interval of the mean. Never zero.
    fn margin(&self) -> f64 {
        let (mean, variance) = (self.mean(), self.variance());
        if variance > 0.0 {
            Z_95 * (variance / self.sample_size()).sqrt()
        } else {
            // Pairs that all ended alike are no certainty: by the rule of three, a share of
            // up to 3/n may end otherwise. But equals would seldom keep such a lead for so long.
            let by_three = 3.0 / self.sample_size() * mean.max(1.0 - mean);
            let of_equals = Z_95 * (mean - 0.5).abs() / self.sample_size().sqrt();
            if of_equals > 0.0 {
                by_three.min(of_equals)
            } else {
                by_three
            }
        }
    }

    fn sample_size(&self) -> f64 {
        self.pairs().max(1) as f64
    }

    fn average(&self, of: impl Fn(f64) -> f64) -> f64 {
        let terms = self.0.iter().zip(PAIR_SCORES);
        let sum: f64 = terms.map(|(&count, score)| count as f64 * of(score)).sum();
        sum / self.sample_size()
    }
}
