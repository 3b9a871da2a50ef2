//! A model's predictions and slopes, paid for out of a run's budget.

use std::time::Duration;

use rayon::prelude::*;

use super::{Fit, differences};
use crate::base::budget::{Cost, Spent};
use crate::base::error::{Error, Result};
use crate::function::Evaluator;
use crate::minimize::regression::{Regression, Slopes, Summary};

/// A far try may take as long as the whole fit so far, and at least so many seconds.
const LEAST_PATIENCE: f64 = 2.0;

pub(in crate::minimize) struct Trials<'a> {
    pub(super) fit: &'a Fit,
    /// The rows that are fitted.
    pub(super) regression: &'a Regression,
    evaluator: &'a mut Evaluator,
    spent: &'a mut Spent,
    allowance: u64,
    /// Whether the values lie where the user did not ask us to look, and a simulator may hang.
    pub(super) is_far: bool,
    pub(super) has_stalled: bool,
    /// Whether the allowance was too small for something. That counts as undefined.
    pub has_run_out: bool,
}

impl<'a> Trials<'a> {
    pub fn new(
        fit: &'a Fit,
        evaluator: &'a mut Evaluator,
        spent: &'a mut Spent,
        allowance: u64,
    ) -> Self {
        fit.simulator.iter().for_each(|one| one.make_room());
        Self {
            fit,
            regression: &fit.regression,
            evaluator,
            spent,
            allowance,
            is_far: false,
            has_stalled: false,
            has_run_out: false,
        }
    }

    fn pay(&mut self, evaluations: usize) -> bool {
        let evaluations = evaluations as u64;
        if evaluations > self.allowance {
            self.has_run_out = true;
            return false;
        }
        self.allowance -= evaluations;
        self.evaluator.meter.add(evaluations);
        self.spent.add(evaluations, Cost::ONE);
        true
    }

    /// The model's value for each observation, if it has one for all.
    pub(super) fn fitted(&mut self, values: &[f64]) -> Result<Option<Vec<f64>>> {
        if self.fit.simulator.is_some() {
            return Ok(self.simulate(&[values.to_vec()])?.remove(0));
        }
        let fitted = self.pay(1).then(|| self.regression.fitted(values));
        Ok(fitted.filter(|all| all.iter().all(|value| value.is_finite())))
    }

    /// The same of a simulator, for several sets at a time. Only new ones are paid for.
    fn simulate(&mut self, sets: &[Vec<f64>]) -> Result<Vec<Option<Vec<f64>>>> {
        let is_new = |values: &Vec<f64>| self.evaluator.known(values).is_none();
        let news: Vec<bool> = sets.iter().map(is_new).collect();
        let is_paid = self.pay(news.iter().filter(|&&is_new| is_new).count());
        let Some(simulator) = self.fit.simulator.as_ref().filter(|_| is_paid) else {
            return Ok(vec![None; sets.len()]);
        };
        let patience = Duration::from_secs_f64(self.spent.seconds.max(LEAST_PATIENCE).ceil());
        let patience = self.is_far.then_some(patience);
        let each = sets.par_iter().with_max_len(1);
        let each = each.map(|values| simulator.run(values, patience));
        let answers: Vec<_> = (self.evaluator.pool).install(|| each.collect::<Result<_>>())?;
        let mut all = Vec::new();
        for ((answer, values), is_new) in answers.into_iter().zip(sets).zip(news) {
            let fitted = answer.map(|predictions| self.regression.pick(&predictions));
            self.has_stalled |= fitted.as_ref().is_err_and(|one| one.kind == "timeout");
            all.push(fitted.as_ref().ok().cloned());
            if is_new {
                (self.evaluator).note(fitted.map(|all| self.regression.loss(&all).into()), values);
            }
        }
        Ok(all)
    }

    /// The slopes at `values`, where the model gives `fitted`. Each of a formula's counts as an evaluation.
    pub(super) fn slopes(
        &mut self,
        values: &[f64],
        fitted: &[f64],
        is_careful: bool,
    ) -> Result<Slopes<'a>> {
        let (regression, space) = (self.regression, &self.fit.space);
        if let Some(exact) = regression.exact_slopes(values) {
            self.pay(values.len());
            return Ok(exact);
        }
        let failures = self.evaluator.state.failures_in_a_row;
        let mut runs = 0;
        let simulate = |sets: &[Vec<f64>]| {
            runs += sets.len() as u32;
            self.simulate(sets)
        };
        let all = differences::measure(regression, space, [values, fitted], is_careful, simulate)?;
        if is_careful && runs > 0 && self.evaluator.state.failures_in_a_row == failures + runs {
            let last = &self.evaluator.last_failure;
            let cause = format!("all runs beside the best values have failed; the last: {last}");
            return Err(Error::failure(cause));
        }
        Ok(Slopes::Measured(all))
    }

    /// Works out all that is said of the fit at `best`. For a formula that is free.
    pub fn summary(mut self, best: &[f64]) -> Result<Summary> {
        let (fit, regression) = (self.fit, self.regression);
        let predictions = match &fit.simulator {
            Some(simulator) => (simulator.run(best, None)?)
                .map_err(|one| Error::failure(format!("with the best values, {}", one.account)))?,
            None => regression.predictions(best).into(),
        };
        fit.residuals.add(regression.residual_table(&predictions));
        let fitted = regression.pick(&predictions);
        let slopes =
            (regression.exact_slopes(best)).map_or_else(|| self.slopes(best, &fitted, true), Ok)?;
        let probe = |values: &[f64]| match fit.simulator {
            Some(_) => self.fitted(values),
            None => Ok(Some(regression.fitted(values))),
        };
        regression.summary(&fit.space, [best, &fitted], &slopes, probe)
    }
}
