//! Turns games or measurements into surprises, in Elo, and measures their noise.

use super::twins::{Meeting, Rivals};
pub(super) use crate::base::stats::PAIR_DEVIATION as USUAL_NOISE;
use crate::base::stats::expected_score;
use crate::tune::strategy::Results;

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// A run of draws must not pass for certainty, or mutations would shrink and draw all the more.
const LEAST_GAME_NOISE: f64 = 70.0;
const LEAST_MEASURED_NOISE: f64 = 1e-6;
/// A result between players this far apart says too little to be read as a difference.
const WIDEST_LEAD: f64 = 600.0;
/// The meetings of twins that the noise is averaged over.
const GAME_MEMORY: f64 = 200.0;
const MEASURED_MEMORY: f64 = 20.0;
/// One wild measurement counts as no more than this many deviations.
const WILDEST: f64 = 5.0;

/// What a meeting showed beyond the prediction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surprise {
    pub elo: f64,
    /// Its variance.
    pub noise: f64,
}

/// A running estimate of how far results stray from the prediction.
#[derive(Clone, Copy, Debug)]
pub(super) struct NoiseEstimate {
    /// The mean square of the surprise of one pair, or measurement, between twins.
    pub scatter: f64,
    /// The meetings behind that mean.
    pub count: f64,
    /// The measured value that stands for one Elo.
    pub unit: f64,
}

impl Default for NoiseEstimate {
    fn default() -> Self {
        Self {
            scatter: USUAL_NOISE * USUAL_NOISE,
            count: 8.0,
            unit: 1.0,
        }
    }
}

/// For each meeting, its first player's mean score or lead in value; nothing if all values failed.
pub(super) fn outcomes(meetings: &[Meeting], results: &Results) -> Option<Vec<f64>> {
    match results {
        Results::Pairs(scores) => {
            let mut scores = scores.iter();
            let mean = |meeting: &Meeting| {
                scores.by_ref().take(meeting.pairs).sum::<f64>() / meeting.pairs as f64
            };
            Some(meetings.iter().map(mean).collect())
        }
        Results::Values(values) => {
            let finite = || values.iter().copied().filter(|value| value.is_finite());
            let (worst, best) = (finite().reduce(f64::min)?, finite().reduce(f64::max)?);
            // A failure is clearly worse than any success. Quarters keep the differences finite.
            let failure = worst / 4.0 - (best / 8.0 - worst / 8.0);
            let value = |index: usize| {
                if values[index].is_finite() {
                    values[index] / 4.0
                } else {
                    failure
                }
            };
            Some(
                meetings
                    .iter()
                    .map(|meeting| value(meeting.first) - value(meeting.second))
                    .collect(),
            )
        }
    }
}

impl NoiseEstimate {
    /// Chooses the unit in which twins differ as much as they would over a pair of games.
    /// Returns false if they did not differ at all.
    pub fn calibrate(&mut self, twin_outcomes: &[f64]) -> bool {
        let norm = twin_outcomes
            .iter()
            .fold(0.0, |norm: f64, outcome| libm::hypot(norm, *outcome));
        let unit = norm / (twin_outcomes.len() as f64).sqrt() / USUAL_NOISE;
        if unit.is_normal() {
            self.unit = unit;
        }
        unit.is_normal()
    }

    /// The deviation of one result between twins.
    pub fn spread(&self, measured: bool) -> f64 {
        let least = if measured {
            LEAST_MEASURED_NOISE
        } else {
            LEAST_GAME_NOISE
        };
        self.scatter.sqrt().max(least)
    }

    /// Compares an `outcome` with the `lead` that was predicted.
    pub fn read(&self, meeting: &Meeting, outcome: f64, lead: f64, measured: bool) -> Surprise {
        let noise = self.spread(measured).powi(2);
        if measured {
            let limit = WILDEST * self.spread(measured) + lead.abs();
            // A child's one measurement serves all its meetings, so it counts in full only once.
            let shared = if meeting.rivals == Rivals::Twins {
                1.0
            } else {
                2.0
            };
            return Surprise {
                elo: (outcome / self.unit - lead).clamp(-limit, limit),
                noise: shared * noise,
            };
        }
        // Reading the score along the tangent keeps a whitewash finite, and the mean unbiased.
        let expected = expected_score(lead.clamp(-WIDEST_LEAD, WIDEST_LEAD));
        let evenness = 4.0 * expected * (1.0 - expected);
        Surprise {
            elo: 4.0 * ELO_PER_LOGIT * (outcome - expected) / evenness,
            noise: noise / evenness / meeting.pairs as f64,
        }
    }

    /// Notes the surprise of a meeting of twins.
    pub fn note(&mut self, surprise: Surprise, measured: bool) {
        // What the meeting's length and lopsidedness did to its noise is undone here.
        let to_one_pair = self.spread(measured).powi(2) / surprise.noise;
        self.count = (self.count + 1.0).min(if measured {
            MEASURED_MEMORY
        } else {
            GAME_MEMORY
        });
        self.scatter += (surprise.elo.powi(2) * to_one_pair - self.scatter) / self.count;
    }
}
