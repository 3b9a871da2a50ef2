//! The course of a fit: one descent after another, and how long to look for a better minimum.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::descent::{Descent, Outcome};
use super::{Fit, Trials};
use crate::base::error::Result;
use crate::base::space::mutation::{LARGEST, normal};
use crate::base::space::{Parameter, Space};
use crate::base::stored;
use crate::base::streams::Stream;
use crate::function::Measurement;

/// The far tries in a row that may find nothing: for a formula and a simulator, each after a fit
/// that looks right and after a doubtful one.
const PATIENCE: [[u32; 2]; 2] = [[24, 96], [1, 12]];
/// The most steps of a descent: near, and far.
const MOST_STEPS: [u32; 2] = [2_000, 200];
/// Another minimum is lower by more than this part of the loss.
const NEWS: f64 = 1e-5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Restarts {
    descent: Option<Descent>,
    /// The far tries since the last that found anything, and how many there may be.
    fruitless: u32,
    patience: u32,
    /// The most steps that a far descent may take.
    most_steps: u32,
}

impl Restarts {
    /// Whether a descent is under way.
    pub fn is_busy(&self) -> bool {
        self.descent.is_some()
    }

    /// Whether the best values have yet to be taken to their minimum.
    pub fn is_unsettled(&self) -> bool {
        self.descent.as_ref().is_some_and(|one| !one.is_far)
    }

    pub fn is_exhausted(&self) -> bool {
        self.fruitless >= self.patience
    }

    pub fn descend_from(&mut self, values: Vec<f64>) {
        (self.descent, self.fruitless) = (Some(Descent::new(values, false)), 0);
    }

    /// Refuses a saved state that does not belong to `fit`.
    pub fn check(&self, fit: &Fit) -> Result<()> {
        let mut descents = self.descent.iter();
        descents.try_for_each(|one| stored::check_values(&fit.space, &one.values))
    }

    /// Begins a descent far from the `best` values, the further the more tries have found nothing.
    pub fn kick(&mut self, fit: &Fit, best: &[f64], rng: &mut Stream) {
        // The best values may have run off along a valley from which no kick leads back.
        let mut values = match self.fruitless.is_multiple_of(2) {
            true => fit.space.start(),
            false => best.to_vec(),
        };
        let reach = 1.5 + 0.1 * f64::from(self.fruitless.min(30));
        let (forced, share) = (
            rng.random_range(0..values.len()),
            rng.random::<f64>().sqrt(),
        );
        for (index, (one, value)) in fit.space.iter().zip(&mut values).enumerate() {
            if index == forced || rng.random::<f64>() < share {
                let mut moved = kicked(one, *value, reach, rng).clamp(-LARGEST, LARGEST);
                if fit.simulator.is_some() && !one.range().is_finite() {
                    moved = moved.copysign(*value);
                }
                *value = one.nearest(moved);
            }
        }
        (self.descent, self.fruitless) = (Some(Descent::new(values, true)), self.fruitless + 1);
    }

    /// Takes a step of the descent, unless the allowance runs out. Gives values that may beat the
    /// `best`, with their loss.
    pub(in crate::minimize) fn step(
        &mut self,
        trials: &mut Trials<'_>,
        best: &Measurement,
    ) -> Result<Option<(Vec<f64>, f64)>> {
        let Some(mut descent) = self.descent.clone() else {
            return Ok(None);
        };
        let (fit, mut record) = (trials.fit, best.mean);
        let sample = fit.sample.as_ref().filter(|_| descent.is_far);
        if let Some(sample) = sample {
            (trials.regression, record) = (sample, sample.loss(&sample.fitted(&best.values)));
        }
        trials.is_far = descent.is_far;
        let outcome = descent.step(trials, record)?;
        if trials.has_run_out {
            return Ok(None);
        }
        let is_simulated = fit.simulator.is_some();
        let is_news = |loss: f64| loss < (1.0 - NEWS) * best.mean - fit.rounding;
        let values = descent.values.clone();
        let (loss, is_doubtful) = match outcome {
            Outcome::Going(loss) => (Some(loss), true),
            Outcome::Ended { is_doubtful } => (None, is_doubtful),
        };
        if !descent.is_far {
            let is_doubtful = is_doubtful || has_leaps(&fit.space);
            self.patience = PATIENCE[usize::from(is_simulated)][usize::from(is_doubtful)];
            self.most_steps = if self.patience == 1 {
                descent.steps
            } else {
                MOST_STEPS[1]
            };
            self.descent = (loss.is_some() && descent.steps < MOST_STEPS[0]).then_some(descent);
            return Ok(loss.map(|loss| (values, loss)));
        }
        if trials.has_stalled {
            // That one try has cost as much as the fit.
            self.fruitless += PATIENCE[1][1] / 3;
        }
        let goes_on = loss.is_some() && descent.steps < self.most_steps && !trials.has_stalled;
        self.descent = goes_on.then_some(descent);
        let loss = match (is_simulated, goes_on) {
            (true, _) => loss.filter(|&loss| is_news(loss)),
            (false, true) => None,
            (false, false) => Some(fit.regression.loss(&fit.regression.fitted(&values))),
        };
        if loss.is_some_and(|loss| is_news(loss) && fit.prefers(&values, loss, best)) {
            self.descend_from(values.clone());
        }
        Ok(loss.map(|loss| (values, loss)))
    }
}

/// Whether some parameter moves only in leaps, so that slopes may not show the way.
fn has_leaps(space: &Space) -> bool {
    (space.iter()).any(|one| one.integer || !one.choices().is_empty())
}

fn kicked(parameter: &Parameter, value: f64, reach: f64, rng: &mut Stream) -> f64 {
    let (choice, choices) = (rng.random::<f64>(), parameter.choices());
    if !choices.is_empty() {
        choices[rng.random_range(0..choices.len())].number
    } else if choice < 0.4 && parameter.range().is_finite() {
        parameter.min + rng.random::<f64>() * parameter.range()
    } else if choice < 0.7 && value != 0.0 {
        // A guess is as often wrong by a factor as by an amount. Too large is the worse
        // mistake, since a function is flat where it saturates, so the factor leans below 1.
        value * libm::exp(reach * (normal(rng) - 0.4))
    } else {
        value + 5.0 * reach * parameter.step_at(value).max(parameter.step()) * normal(rng)
    }
}
