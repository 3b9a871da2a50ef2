//! The exact scores of a function: each is paid for once, and the best is kept and confirmed.

use std::sync::Arc;

use super::Residuals;
use super::regression::Summary;
use crate::base::budget::{Cost, Spent};
use crate::base::error::{Error, Result};
use crate::base::ledger::Ledger;
use crate::base::stop;
use crate::function::{Evaluator, Measurement};

/// An exact score repeats to this part of its size, which leaves room for sums in another order,
/// or else to this part of its gain over the start.
const REPEAT_OF_SIZE: f64 = 1e-6;
const REPEAT_OF_GAIN: f64 = 0.01;

pub(crate) struct Scores {
    pub evaluator: Evaluator,
    pub start: Vec<f64>,
    /// The least-squares problem behind the score, if there is one.
    pub fit: Option<Arc<Residuals>>,
    pub summary: Option<Summary>,
}

impl Scores {
    /// Measures the start, and forgets every other score.
    pub(super) fn begin(&mut self, ledger: &mut Ledger) -> Result<()> {
        self.evaluator.state.measurements.clear();
        self.score(&[self.start.clone()], ledger)?;
        self.confirm_best(&mut ledger.spent)
    }

    /// The value of each of `candidates`, of which more is better. The best goes into the `ledger`.
    pub(super) fn score(
        &mut self,
        candidates: &[Vec<f64>],
        ledger: &mut Ledger,
    ) -> Result<Vec<f64>> {
        self.summary = None;
        let scores = self.score_once(candidates, &mut ledger.spent)?;
        let Evaluator {
            state,
            last_failure,
            ..
        } = &self.evaluator;
        // A fit has nowhere to go from a start that fails.
        if self.fit.is_some() && state.last_sound.is_none() {
            return Err(Error::input(format!(
                "with the start values, {last_failure}"
            )));
        }
        self.evaluator.check_health(&mut ledger.spent)?;
        for (values, score) in candidates.iter().zip(&scores) {
            if score.is_some_and(|score| score.is_finite() && self.keep_if_best(values, score)) {
                ledger.best.clone_from(values);
            }
        }
        Ok(scores
            .iter()
            .map(|&one| self.evaluator.value(one))
            .collect())
    }

    /// Measures only the values whose score is not known.
    fn score_once(&mut self, all: &[Vec<f64>], spent: &mut Spent) -> Result<Vec<Option<f64>>> {
        let known: Vec<_> = all.iter().map(|one| self.evaluator.known(one)).collect();
        let is_new = |&at: &usize| known[at].is_none() && !all[..at].contains(&all[at]);
        let is_recorded = self.evaluator.record.is_some();
        let new = (0..all.len()).filter(|at| !is_recorded || is_new(at));
        let new: Vec<&[f64]> = new.map(|at| &all[at][..]).collect();
        let scores = self.evaluator.measure(&new, spent)?;
        if !is_recorded {
            return Ok(scores);
        }
        let score = |(values, known): (&Vec<f64>, Option<f64>)| {
            known.or_else(|| scores[new.iter().position(|one| one == values)?])
        };
        Ok(all.iter().zip(known).map(score).collect())
    }

    /// Keeps the first score first, and the best one last.
    fn keep_if_best(&mut self, values: &[f64], score: f64) -> bool {
        let evaluator = &mut self.evaluator;
        let is_better = |best: &Measurement| match &self.fit {
            Some(fit) => fit.prefers(values, score, best),
            None => evaluator.signed(score) > evaluator.signed(best.mean),
        };
        let is_best = evaluator.state.measurements.last().is_none_or(is_better);
        if is_best {
            evaluator.state.measurements.truncate(1);
            evaluator.state.measurements.push(Measurement {
                values: values.to_vec(),
                mean: score,
                count: 1,
            });
        }
        is_best
    }

    /// How many of so many `candidates` can be scored with `spare` evaluations.
    pub(super) fn affordable(&self, candidates: usize, spare: u64) -> usize {
        let recheck = self.evaluator.may_recheck(candidates);
        (spare.saturating_sub(recheck.into()).max(1)).min(candidates as u64) as usize
    }

    /// The most evaluations that `conclude` takes.
    pub(super) fn closing_cost(&self) -> u64 {
        1 + (self.fit.as_ref()).map_or(0, |fit| fit.regression.summary_cost())
    }

    /// Better values near `values` by a fit's slopes, in at most `allowance` evaluations.
    pub(super) fn refine(
        &mut self,
        values: &[f64],
        allowance: u64,
        spent: &mut Spent,
    ) -> Result<Option<Vec<f64>>> {
        let Some(fit) = self.fit.clone() else {
            return Ok(None);
        };
        let (refined, evaluations) = fit.regression.refine(&fit.space, values, allowance);
        stop::check()?;
        self.pay_for_slopes(&fit, evaluations, spent)?;
        Ok(refined)
    }

    /// Counts the `evaluations` that a fit made by itself; of a simulator, the runs that were new.
    fn pay_for_slopes(
        &mut self,
        fit: &Residuals,
        mut evaluations: u64,
        spent: &mut Spent,
    ) -> Result<()> {
        if let Some(simulator) = &fit.simulator {
            evaluations = 0;
            for (values, answer) in simulator.take_asked()? {
                if self.evaluator.known(&values).is_none() {
                    (self.evaluator).note(answer.map(|all| fit.regression.loss_of(&all)), &values);
                    evaluations += 1;
                }
            }
        }
        self.evaluator.meter.add(evaluations);
        spent.add(evaluations, Cost::ONE);
        Ok(())
    }

    /// Works out what is said of a fit, and checks all that the result rests on.
    pub(super) fn conclude(&mut self, ledger: &mut Ledger) -> Result<()> {
        if let Some(fit) = self.fit.clone() {
            self.summary = Some(fit.regression.summary(&ledger.best));
            self.pay_for_slopes(&fit, 0, &mut ledger.spent)?;
        }
        if ledger.best != self.start {
            self.confirm_best(&mut ledger.spent)?;
        }
        self.evaluator.check_in_step()
    }

    /// Evaluates the best values so far again, and fails unless their score repeats.
    fn confirm_best(&mut self, spent: &mut Spent) -> Result<()> {
        let all = self.evaluator.state.measurements.clone();
        let (Some(start), Some(best)) = (all.first(), all.last()) else {
            return Ok(());
        };
        let (slack, what, hint) = match self.fit.as_deref() {
            Some(Residuals {
                simulator: None, ..
            }) => return Ok(()),
            Some(Residuals {
                simulator: Some(simulator),
                regression,
                ..
            }) => {
                simulator.forget();
                let hint = "a fit needs predictions that repeat: seed the simulator's chance, as from HIGHLANDER_SEED";
                (regression.rounding(), "residual", hint)
            }
            None => {
                let hint = "the best of such scores is mostly luck: begin a new run with --noisy";
                (
                    REPEAT_OF_GAIN * (best.mean - start.mean).abs(),
                    "score",
                    hint,
                )
            }
        };
        let (first, slack) = (best.mean, slack.max(REPEAT_OF_SIZE * best.mean.abs()));
        let again = self.evaluator.measure(&[&best.values], spent)?[0];
        let Some(again) = again.filter(|again| (again - first).abs() > slack) else {
            return Ok(());
        };
        self.evaluator.check_in_step()?;
        let cause = format!(
            "the {what} does not repeat, and so is noisy: the same values gave {first} and then {again}"
        );
        Err(Error::input(cause).hint(hint))
    }
}
