//! The exact scores of a function: each is paid for once, and the best is kept and confirmed.

use std::sync::Arc;

use super::Fit;
use super::fit::{Restarts, Trials};
use super::regression::Summary;
use crate::base::budget::Spent;
use crate::base::error::{Error, Result};
use crate::base::ledger::Ledger;
use crate::function::{Answer, Evaluator, Measurement};
use crate::surrogate;

/// An exact score repeats to this part of its size, which leaves room for sums in another order,
/// or else to this part of its gain over the start.
const REPEAT_OF_SIZE: f64 = 1e-6;
const REPEAT_OF_GAIN: f64 = 0.01;

/// To a search, what breaks a requirement is so bad, times 1 more than by how much.
const BROKEN: f64 = -1e100;

pub(super) enum Outcome {
    /// It was not run, since its values break the requirements by so much.
    Forbidden(f64),
    /// Its cost, and by how much each result exceeds its limit. Empty after a failure.
    Run(Vec<f64>),
}

impl Outcome {
    /// More is better. A failure is negative infinity.
    pub fn value(&self) -> f64 {
        match self {
            Self::Forbidden(breach) => 1e4 * BROKEN * (1.0 + breach),
            Self::Run(all) => match surrogate::rank(all) {
                Some((0.0, cost)) => -cost,
                Some((breach, _)) => BROKEN * (1.0 + breach),
                None => f64::NEG_INFINITY,
            },
        }
    }
}

pub(crate) struct Scores {
    pub evaluator: Evaluator,
    pub start: Vec<f64>,
    /// The least-squares problem behind the score, if there is one.
    pub fit: Option<Arc<Fit>>,
    pub summary: Option<Summary>,
}

impl Scores {
    /// Measures the start, and forgets every other score.
    pub(super) fn begin(&mut self, ledger: &mut Ledger) -> Result<Outcome> {
        self.evaluator.state.measurements.clear();
        let start = vec![self.start.clone()];
        let outcome = self.score(&start, ledger)?.remove(0);
        self.confirm_best(&mut ledger.spent).map(|()| outcome)
    }

    /// What has come of each of `candidates`. The best that meets all requirements goes into the `ledger`.
    pub(super) fn score(
        &mut self,
        candidates: &[Vec<f64>],
        ledger: &mut Ledger,
    ) -> Result<Vec<Outcome>> {
        self.summary = None;
        let breaches = Vec::from_iter(
            candidates
                .iter()
                .map(|one| self.evaluator.requirements.breach(one)),
        );
        let allowed = candidates.iter().zip(&breaches).filter(|one| *one.1 == 0.0);
        let allowed: Vec<&[f64]> = allowed.map(|one| &one.0[..]).collect();
        let mut answers = self.score_once(&allowed, &mut ledger.spent)?.into_iter();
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
        let outcome = |(values, breach): (&Vec<f64>, f64)| {
            if breach > 0.0 {
                return Outcome::Forbidden(breach);
            }
            let Some(answer) = answers.next().flatten() else {
                return Outcome::Run(Vec::new());
            };
            let mut all = self
                .evaluator
                .requirements
                .excesses(values, &answer.results);
            let is_met = all.iter().all(|&excess| excess <= 0.0);
            all.insert(0, -self.evaluator.signed(answer.score));
            if is_met {
                self.keep_if_best(values, answer, ledger);
            }
            Outcome::Run(all)
        };
        Ok(candidates.iter().zip(breaches).map(outcome).collect())
    }

    /// Measures only the values whose score is not known.
    fn score_once(&mut self, all: &[&[f64]], spent: &mut Spent) -> Result<Vec<Option<Answer>>> {
        if self.evaluator.record.is_none() {
            return self.evaluator.answers(all, spent);
        }
        let known: Vec<_> = all.iter().map(|one| self.evaluator.known(one)).collect();
        let is_new = |&at: &usize| known[at].is_none() && !all[..at].contains(&all[at]);
        let new: Vec<&[f64]> = (0..all.len()).filter(is_new).map(|at| all[at]).collect();
        let answers = self.evaluator.answers(&new, spent)?;
        let answer = |(values, known): (&&[f64], Option<Answer>)| {
            known.or_else(|| answers[new.iter().position(|one| one == values)?].clone())
        };
        Ok(all.iter().zip(known).map(answer).collect())
    }

    /// Keeps the first score first, and the best one last.
    fn keep_if_best(&mut self, values: &[f64], answer: Answer, ledger: &mut Ledger) {
        let Answer { score, results } = answer;
        let evaluator = &mut self.evaluator;
        let is_better = |best: &Measurement| match &self.fit {
            Some(fit) => fit.prefers(values, score, best),
            None => evaluator.signed(score) > evaluator.signed(best.mean),
        };
        if score.is_finite() && evaluator.state.measurements.last().is_none_or(is_better) {
            values.clone_into(&mut ledger.best);
            evaluator.state.measurements.truncate(1);
            evaluator.state.measurements.push(Measurement {
                values: values.to_vec(),
                mean: score,
                count: 1,
                results,
            });
        }
    }

    /// How many of so many `candidates` can be scored with `spare` evaluations.
    pub(super) fn affordable(&self, candidates: usize, spare: u64) -> usize {
        let recheck = self.evaluator.may_recheck(candidates);
        (spare.saturating_sub(recheck.into()).max(1)).min(candidates as u64) as usize
    }

    /// The evaluations that are kept back for `conclude`.
    pub(super) fn closing_cost(&self) -> u64 {
        1 + (self.fit.as_ref()).map_or(0, |fit| fit.summary_cost())
    }

    /// Takes a step of a fit's descent, if so many `spare` evaluations are enough, and says so.
    pub(super) fn descend(
        &mut self,
        restarts: &mut Restarts,
        spare: u64,
        ledger: &mut Ledger,
    ) -> Result<bool> {
        let (Some(fit), Some(best)) =
            (&self.fit, self.evaluator.state.measurements.last().cloned())
        else {
            return Ok(false);
        };
        self.summary = None;
        let mut trials = Trials::new(fit, &mut self.evaluator, &mut ledger.spent, spare);
        let found = restarts.step(&mut trials, &best)?;
        let is_paid = !trials.has_run_out;
        found.inspect(|(values, loss)| self.keep_if_best(values, (*loss).into(), ledger));
        Ok(is_paid)
    }

    /// Works out what is said of a fit, and checks all that the result rests on.
    pub(super) fn conclude(&mut self, left: u64, ledger: &mut Ledger) -> Result<()> {
        let Evaluator {
            requirements,
            state,
            ..
        } = &self.evaluator;
        if state.measurements.is_empty() && !requirements.is_empty() {
            return Err(requirements.unmet(ledger.spent.count));
        }
        if let Some(fit) = &self.fit {
            let trials = Trials::new(
                fit,
                &mut self.evaluator,
                &mut ledger.spent,
                left.saturating_sub(1),
            );
            self.summary = Some(trials.summary(&ledger.best)?);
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
            Some(fit) if !fit.forget(&best.values) => return Ok(()),
            Some(fit) => {
                let hint = "a fit needs predictions that repeat: seed the simulator's chance, as from HIGHLANDER_SEED";
                (fit.rounding, "residual", hint)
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
