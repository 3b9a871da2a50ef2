//! A child fitted with derivatives, which follows a narrow valley far faster than mutations do.

use super::Regression;
use crate::base::space::Space;

const MOST_STEPS: usize = 100;
/// A program is slow, and the run is saved only between two calls. Its predictions are rough too.
const MOST_STEPS_OF_PROGRAM: usize = 4;
const NEGLIGIBLE_IN_PROGRAM: f64 = 1e-7;

/// A step that gains less than this part of the residual is the last.
const NEGLIGIBLE: f64 = 1e-13;

/// A child must gain this part of the residual to be worth a place in the contest.
const WORTHWHILE: f64 = 1e-12;

impl Regression {
    /// Better values near `start` by Levenberg and Marquardt's method, if it finds any, and the
    /// evaluations that it took, at most `allowance`.
    /// A derivative counts as one for each parameter.
    pub fn refine(&self, space: &Space, start: &[f64], allowance: u64) -> (Option<Vec<f64>>, u64) {
        let (step_cost, most_steps, negligible) = match self.formula() {
            Some(_) => (1 + start.len() as u64, MOST_STEPS, NEGLIGIBLE),
            None => (
                self.summary_cost(),
                MOST_STEPS_OF_PROGRAM,
                NEGLIGIBLE_IN_PROGRAM,
            ),
        };
        if allowance < step_cost + 2 {
            return (None, 0);
        }
        let start_rss = self.rss(start);
        if !start_rss.is_finite() {
            return (None, 1);
        }
        let (mut values, mut rss) = (start.to_vec(), start_rss);
        let (mut damping, mut evaluations) = (1e-6, 1);
        for _ in 0..most_steps {
            if evaluations + step_cost >= allowance || crate::base::stop::is_requested() {
                break;
            }
            evaluations += step_cost;
            let fitted = self.fitted(&values);
            let linear = self.linearize(
                &self.slopes(&values, &fitted),
                &fitted,
                &self.step_weights(&fitted),
            );
            let Some(directions) = linear.and_then(|linear| {
                linear.decompose(|index| {
                    let parameter = &space[index];
                    let bound = if linear.pull(index) > 0.0 {
                        parameter.max
                    } else {
                        parameter.min
                    };
                    !parameter.integer && values[index] != bound
                })
            }) else {
                break;
            };
            let before = rss;
            while rss == before && damping < 1e6 && evaluations < allowance {
                let moved: Vec<_> = values
                    .iter()
                    .zip(directions.step(damping))
                    .map(|(value, step)| value + step)
                    .collect();
                let trial = space.nearest(&moved);
                let trial_rss = self.rss(&trial);
                evaluations += 1;
                if trial_rss < rss && trial.iter().all(|value| value.is_finite()) {
                    (values, rss) = (trial, trial_rss);
                    damping = (damping / 5.0).max(1e-24);
                } else {
                    damping *= if self.formula().is_some() { 4.0 } else { 30.0 };
                }
            }
            if before - rss <= negligible * before {
                break;
            }
        }
        (
            (start_rss - rss > WORTHWHILE * start_rss).then_some(values),
            evaluations,
        )
    }
}
