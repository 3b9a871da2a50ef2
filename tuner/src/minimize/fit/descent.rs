//! Levenberg and Marquardt's method with a trust region, one step at a time.
//!
//! A descent is quick at first: rough slopes, and steps in proportion to the values, which keeps
//! it near its start. When that gets no further it turns careful: good slopes, and any step at all.

use serde::{Deserialize, Serialize};

use super::Trials;
use crate::base::error::Result;
use crate::base::space::Space;
use crate::base::space::mutation::LARGEST;
use crate::minimize::regression::Linear;

/// Below 1, so that the first step changes no sign.
const FIRST_RADIUS: f64 = 0.7;
/// The unit of a quick step moves the predictions by at most so many times the data's spread.
const LARGEST_EFFECT: f64 = 3.0;
/// A gain of this part of the loss is none: for a formula and a simulator, each near and far.
const NEGLIGIBLE: [[f64; 2]; 2] = [[1e-13, 1e-11], [2e-7, 1e-3]];
/// The steps in a row that may fail: for a formula, and for a simulator.
const MOST_MISSES: [u32; 2] = [30, 6];
/// Steps over which progress is judged.
const LAP: u32 = 10;
/// A far descent is given up when it would need more laps than this to reach the record.
const HOPELESS_LAPS: f64 = 30.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Descent {
    pub values: Vec<f64>,
    /// Whether it only looks for another minimum, and so need not be exact.
    pub is_far: bool,
    pub steps: u32,
    is_careful: bool,
    /// The longest step that the linear model is trusted for.
    radius: f64,
    /// The loss as this lap began.
    lap_loss: f64,
}

pub(super) enum Outcome {
    /// It has this loss, and goes on.
    Going(f64),
    /// It can get no lower. A fit `is_doubtful` if it leaves room for a far better one.
    Ended { is_doubtful: bool },
}

impl Descent {
    pub fn new(values: Vec<f64>, is_far: bool) -> Self {
        Self {
            values,
            is_far,
            steps: 0,
            is_careful: false,
            radius: FIRST_RADIUS,
            lap_loss: f64::MAX,
        }
    }

    /// `record` is the loss that a far descent must beat.
    pub fn step(&mut self, trials: &mut Trials<'_>, record: f64) -> Result<Outcome> {
        let (fit, regression) = (trials.fit, trials.regression);
        let lost = Outcome::Ended { is_doubtful: true };
        let Some(fitted) = trials.fitted(&self.values)? else {
            return Ok(lost);
        };
        let (loss, weights) = (regression.loss(&fitted), regression.step_weights(&fitted));
        let slopes = trials.slopes(&self.values, &fitted, self.is_careful)?;
        let Some(linear) = regression.linearize(&slopes, &fitted, &weights) else {
            return Ok(lost);
        };
        let is_simulated = fit.simulator.is_some();
        let negligible = NEGLIGIBLE[usize::from(is_simulated)][usize::from(self.is_far)];
        let natural = linear.units(|index| {
            let one = &fit.space[index];
            self.values[index]
                != if linear.pull(index) > 0.0 {
                    one.max
                } else {
                    one.min
                }
        });
        let promise = linear.gain(&linear.step(&natural, LARGEST, &[]));
        // A simulator's slopes are too rough to take an exact fit to its last digits.
        let least = fit.rounding * if is_simulated { 1e8 } else { 1e-4 };
        let is_level = promise <= negligible || loss <= least;
        if !is_level && self.has_hope(loss, negligible, record) {
            let spread = regression.spread(&regression.observed, &weights);
            let effect = LARGEST_EFFECT * spread.max(linear.squares).sqrt();
            let units = self.units(&fit.space, natural, effect);
            if let Some(lower) = self.advance(trials, &linear, &units, [loss, negligible])? {
                return Ok(Outcome::Going(lower));
            }
        }
        if !self.is_far && !self.is_careful && (is_simulated || !is_level) {
            (self.is_careful, self.radius, self.lap_loss) = (true, LARGEST, f64::MAX);
            return Ok(Outcome::Going(loss));
        }
        let is_doubtful = linear.is_singular() || regression.looks_wrong(&fitted, &weights);
        Ok(Outcome::Ended { is_doubtful })
    }

    fn has_hope(&mut self, loss: f64, negligible: f64, record: f64) -> bool {
        if !self.steps.is_multiple_of(LAP) {
            return true;
        }
        let gain = std::mem::replace(&mut self.lap_loss, loss.min(f64::MAX)) - loss;
        gain > 100.0 * negligible * loss && !(self.is_far && HOPELESS_LAPS * gain < loss - record)
    }

    /// What the radius is measured in. A `natural` unit changes the predictions by 1.
    fn units(&self, space: &Space, natural: Vec<f64>, effect: f64) -> Vec<f64> {
        let parts = space.iter().zip(&self.values).zip(natural);
        let units = parts.map(
            |((one, value), unit)| match self.is_careful || *value == 0.0 {
                true => effect * unit,
                false => (effect * unit).min(value.abs().max(one.step())),
            },
        );
        units.collect()
    }

    /// Tries ever shorter steps until one lowers the `loss`, and gives the new one.
    fn advance(
        &mut self,
        trials: &mut Trials<'_>,
        linear: &Linear,
        units: &[f64],
        [loss, negligible]: [f64; 2],
    ) -> Result<Option<f64>> {
        let (fit, mut misses) = (trials.fit, 0);
        while misses < MOST_MISSES[usize::from(fit.simulator.is_some())] && !trials.has_run_out {
            let there = self.aim(&fit.space, linear, units.to_vec());
            let moves = Vec::from_iter(there.iter().zip(&self.values).map(|(to, from)| to - from));
            let parts = moves.iter().zip(units).filter(|(_, unit)| **unit > 0.0);
            let length = (parts.map(|(by, unit)| (by / unit).powi(2)).sum::<f64>()).sqrt();
            let promise = linear.gain(&moves);
            if promise.abs() <= negligible || !(promise + length).is_finite() {
                break;
            }
            // Beyond zero a rate or a mass means nothing, and a simulator may never answer.
            let changes_sign = there.iter().zip(&self.values).any(|(a, b)| a * b < 0.0);
            trials.is_far = self.is_far || changes_sign;
            let fitted = if promise > 0.0 {
                trials.fitted(&there)?
            } else {
                None
            };
            let lower = fitted.map_or(f64::INFINITY, |all| trials.regression.loss(&all));
            self.radius = match (1.0 - lower / loss) / promise.abs() {
                0.98..1.02 => self.radius.max(4.0 * length),
                0.75.. => self.radius.max(2.0 * length),
                0.25.. => self.radius,
                0.0.. => self.radius.min(length) / 2.0,
                _ => self.radius.min(length) / 3.0,
            }
            .min(LARGEST);
            if lower < loss {
                (self.values, self.steps) = (there, self.steps + 1);
                return Ok(Some(lower));
            }
            // So close to the end, a miss shows that the slopes can say no more.
            if (0.0..100.0 * negligible).contains(&promise) || (self.is_far && trials.has_stalled) {
                break;
            }
            misses += 1;
        }
        Ok(None)
    }

    /// Where the step leads. What a bound or a whole number holds back, the others make up for.
    fn aim(&self, space: &Space, linear: &Linear, mut units: Vec<f64>) -> Vec<f64> {
        let (mut there, mut held) = (self.values.clone(), vec![0.0; units.len()]);
        loop {
            let mut is_playable = true;
            for (index, by) in linear
                .step(&units, self.radius, &held)
                .into_iter()
                .enumerate()
            {
                if units[index] > 0.0 {
                    let wanted = self.values[index] + by;
                    there[index] = space[index].nearest(wanted.clamp(-LARGEST, LARGEST));
                    if there[index] != wanted {
                        (units[index], held[index]) = (0.0, there[index] - self.values[index]);
                        is_playable = false;
                    }
                }
            }
            if is_playable {
                return there;
            }
        }
    }
}
