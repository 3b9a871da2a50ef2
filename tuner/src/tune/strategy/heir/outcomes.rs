//! Learns from a generation: its noise, the slopes that its twins show, and what its mutations cost.

use serde::{Deserialize, Serialize};

use super::{FIRST_GENERATIONS, FIRST_SIZE, Heir, LARGEST_SIZE};
use crate::tune::strategy::{Generation, Results};

/// The variance of ln h before anything is known, and the least that it keeps, since h changes on the way.
pub(super) const UNKNOWN_CURVATURE: f64 = 2.0;
const LEAST_DOUBT: f64 = 0.03;
/// The deviation of the score of a pair. A run of draws must not pass for certainty.
const USUAL_NOISE: f64 = 0.3;
const LEAST_GAME_NOISE: f64 = 0.1;
const LEAST_MEASURED_NOISE: f64 = 1e-9;
/// The noise is averaged over so many generations.
const MEMORY: f64 = 6.0;
/// One wild measurement counts as no more than so many deviations.
const WILDEST: f64 = 5.0;
/// A child that scores less than this against its parent has had no chance.
const ROUT: f64 = 0.05;
/// Weights interact, so evidence counts by this power of its place in the cycle, which is taken to
/// have begun so many meetings earlier.
const FADING: f64 = 0.65;
const HEAD_START: f64 = 200.0;

/// How far the outcomes of twins scatter.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Noise {
    variance: f64,
    generations: f64,
    /// What a measured value is divided by to give an outcome.
    unit: f64,
}

impl Noise {
    pub fn is_known(&self) -> bool {
        self.generations > 0.0
    }

    pub fn deviation(&self) -> f64 {
        if self.is_known() {
            self.variance.sqrt().max(LEAST_MEASURED_NOISE)
        } else {
            USUAL_NOISE
        }
    }
}

/// The first side's lead in each meeting by its results, and by the hints of its games if they gave any.
struct Outcomes {
    results: Vec<f64>,
    hints: Option<Vec<f64>>,
    are_measured: bool,
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

impl Heir {
    /// Says whether the generation has shown anything.
    pub(super) fn learn(&mut self, generation: &Generation, results: &Results) -> bool {
        let Some(outcomes) = self.outcomes(generation, results) else {
            return false;
        };
        let (twins, of_parent) = outcomes.results.split_at(self.couples);
        let (count, state) = (self.count(), &mut self.state);
        let least = if outcomes.are_measured {
            LEAST_MEASURED_NOISE
        } else {
            LEAST_GAME_NOISE / (self.rounds as f64).sqrt()
        };
        let variance = mean(twins.iter().map(|lead| lead * lead)).max(least * least);
        if !state.noise.is_known() {
            // The first mutations are taken to cost as much as the noise.
            state.curvature.0 =
                libm::log(2.0 * variance.sqrt() / (count * FIRST_SIZE * FIRST_SIZE));
        }
        state.noise.generations = (state.noise.generations + 1.0).min(MEMORY);
        state.noise.variance += (variance - state.noise.variance) / state.noise.generations;
        state.generations += 1;
        state.meetings = state
            .meetings
            .map(|before| before + outcomes.results.len() as f64);
        let is_rout = of_parent.len() > 2 && of_parent.iter().all(|&lead| lead > 0.5 - ROUT);
        if is_rout && !outcomes.are_measured && state.generations <= FIRST_GENERATIONS {
            // Games cannot say how much too wide such mutations are.
            (state.curvature, state.generations) =
                ((state.curvature.0 + 1.0, UNKNOWN_CURVATURE), 0);
            return false;
        }
        let meetings: Vec<_> = generation.pairings.iter().step_by(self.rounds).collect();
        let sides =
            |&(a, b): &(usize, usize)| [&generation.candidates[a], &generation.candidates[b]];
        for (meeting, &lead) in meetings[self.couples..].iter().zip(of_parent) {
            self.hear_cost(sides(meeting), lead, outcomes.are_measured);
        }
        self.hear_slopes(
            meetings[..self.couples].iter().map(|one| sides(one)),
            &outcomes,
        );
        true
    }

    /// None if no two values differ.
    fn outcomes(&mut self, generation: &Generation, results: &Results) -> Option<Outcomes> {
        let of_meetings = |scores: &[f64]| {
            let each = scores.chunks(self.rounds);
            each.map(|scores| mean(scores.iter().map(|score| score - 0.5)))
                .collect()
        };
        let (results, hints) = match results {
            Results::Pairs(scores) => (of_meetings(scores), None),
            Results::Hinted { scores, hints } => (of_meetings(scores), Some(of_meetings(hints))),
            Results::Values(values) => {
                let results = self.measured_leads(generation, values)?;
                return Some(Outcomes {
                    results,
                    hints: None,
                    are_measured: true,
                });
            }
        };
        Some(Outcomes {
            results,
            hints,
            are_measured: false,
        })
    }

    fn measured_leads(&mut self, generation: &Generation, values: &[f64]) -> Option<Vec<f64>> {
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let (worst, best) = (finite().reduce(f64::min)?, finite().reduce(f64::max)?);
        // A failure is clearly worse than any success. Quarters keep the differences finite.
        let failure = worst / 4.0 - (best / 8.0 - worst / 8.0);
        let value = |at: usize| {
            if values[at].is_finite() {
                values[at] / 4.0
            } else {
                failure
            }
        };
        let leads = generation
            .pairings
            .iter()
            .map(|&(a, b)| value(a) - value(b));
        let noise = &mut self.state.noise;
        if !noise.is_known() {
            noise.unit = Some(leads.clone().map(f64::abs).fold(0.0, f64::max))
                .filter(|unit| unit.is_normal())?;
        }
        let wildest = if noise.is_known() {
            WILDEST * noise.deviation()
        } else {
            1.0
        };
        Some(
            leads
                .map(|lead| (lead / noise.unit).clamp(-wildest, wildest))
                .collect(),
        )
    }

    /// Corrects the curvature by how much more the parent has led a child than was foreseen.
    fn hear_cost(&mut self, [parent, child]: [&Vec<f64>; 2], lead: f64, is_measured: bool) {
        let squares = |values: &[f64]| -> f64 {
            let all = self.state.weights.iter().zip(values);
            all.map(|(weight, &value)| (weight.steps(value) - weight.parent).powi(2))
                .sum()
        };
        let cost = 0.5 * self.curvature() * (squares(child) - squares(parent));
        let foreseen = if is_measured {
            cost
        } else {
            0.5 * libm::tanh(2.0 * cost)
        };
        let ((log, doubt), noise) = (self.state.curvature, self.state.noise.deviation());
        let gain = doubt * cost / (noise * noise + doubt * cost * cost);
        let least = libm::log(noise / self.count() / LARGEST_SIZE.powi(2));
        let log = (log + (gain * (lead - foreseen)).clamp(-1.0, 1.0)).clamp(least.min(log), 100.0);
        self.state.curvature = (log, (doubt * (1.0 - gain * cost)).max(LEAST_DOUBT));
    }

    fn hear_slopes<'a>(
        &mut self,
        twins: impl Iterator<Item = [&'a Vec<f64>; 2]>,
        outcomes: &Outcomes,
    ) {
        let (state, results) = (&mut self.state, &outcomes.results[..self.couples]);
        let hints = outcomes
            .hints
            .as_deref()
            .map(|hints| &hints[..self.couples]);
        let noise = state.noise.deviation().powi(2);
        if let Some(hints) = hints {
            let seen = mean(
                results
                    .iter()
                    .zip(hints)
                    .map(|(result, hint)| result * hint),
            ) / noise;
            let known = state.agreement.get_or_insert(seen);
            *known += (seen - *known) / MEMORY;
        }
        let age = state.meetings[1] + HEAD_START;
        let kept = libm::pow((1.0 - outcomes.results.len() as f64 / age).max(0.0), FADING);
        (state.weights.iter_mut()).for_each(|weight| weight.evidence.fade(kept));
        for (at, [first, second]) in twins.enumerate() {
            let leads = [results[at], hints.map_or(results[at], |hints| hints[at])];
            for (weight, (first, second)) in state.weights.iter_mut().zip(first.iter().zip(second))
            {
                // At a bound, or among few integers, the twins do not lie evenly about their parent.
                let (first, second) = (weight.steps(*first), weight.steps(*second));
                if !weight.is_held {
                    (weight.evidence).add(first.midpoint(second), first - second, leads, noise);
                }
            }
        }
    }
}
