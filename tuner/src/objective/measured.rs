//! Scores values by measuring a function: a program, a formula or a closure.

use std::sync::Arc;

use rand::RngCore;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::{
    Counters, Failure, Function, Objective, ObjectiveState, Program, Record, Residuals, Stage,
    penalties,
};
use crate::base::error::{Error, Result};
use crate::base::stats::{Differences, Tally};
use crate::base::streams::{Purpose, stream};
use crate::chess::arena::Meter;
use crate::strategy::{Generation, Results};

/// After so many failures in a row, we look whether the function still works at all.
const FAILURES_IN_A_ROW: u32 = 20;
/// An exact score repeats to this part of its size, which leaves room for sums in another order,
/// or else to this part of its gain over the start.
const REPEAT_OF_SIZE: f64 = 1e-6;
const REPEAT_OF_GAIN: f64 = 0.01;
/// A persistent process has so many evaluations of the same values to show that its luck moves on.
const TRIES_OF_LUCK: usize = 4;

/// Scores of one set of values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measurement {
    pub values: Vec<f64>,
    pub mean: f64,
    pub count: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MeasuredState {
    pub evaluations: u64,
    pub failures_in_a_row: u32,
    /// The last values that had a score.
    pub last_sound: Option<Vec<f64>>,
    /// The widest gap between two scores in a duel, which is what a failure loses by.
    pub widest_gap: Option<f64>,
    /// The latest noisy values that were no penalty.
    pub ordinary: Vec<f64>,
    /// Whether one persistent process gives a noisy score that varies, once that has been tried.
    pub luck_moves: Option<bool>,
}

/// How scores are to be understood.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub minimize: bool,
    pub noisy: bool,
    /// Whether a score that is known counts against the budget all the same.
    pub counts_repeats: bool,
}

pub(crate) struct Measured {
    function: Arc<dyn Function>,
    goal: Goal,
    seed: u64,
    pool: Arc<ThreadPool>,
    meter: Meter,
    state: MeasuredState,
    counters: Counters,
    faults: Vec<String>,
    pub record: Option<Record>,
    /// The evaluations that the last generation counts as.
    paid: u64,
}

impl Measured {
    pub fn new(
        function: Arc<dyn Function>,
        goal: Goal,
        seed: u64,
        pool: Arc<ThreadPool>,
        meter: Meter,
    ) -> Self {
        let (state, counters, faults) = Default::default();
        Self {
            function,
            goal,
            seed,
            pool,
            meter,
            state,
            counters,
            faults,
            record: None,
            paid: 0,
        }
    }

    /// Turns a score into a value of which more is better, and back.
    fn signed(&self, score: f64) -> f64 {
        if self.goal.minimize { -score } else { score }
    }

    /// The same as `measure`, but values whose exact score is known are not evaluated again.
    fn score_once(&mut self, candidates: &[&[f64]]) -> Result<Vec<Option<f64>>> {
        let Some(record) = self.record.as_ref().filter(|record| record.is_exact()) else {
            return self.measure(candidates);
        };
        let known: Vec<_> = candidates
            .iter()
            .map(|values| record.score_of(values))
            .collect();
        let is_new =
            |&at: &usize| known[at].is_none() && !candidates[..at].contains(&candidates[at]);
        let new: Vec<&[f64]> = (0..candidates.len())
            .filter(is_new)
            .map(|at| candidates[at])
            .collect();
        let scores = self.measure(&new)?;
        if self.goal.counts_repeats {
            let repeats = (candidates.len() - new.len()) as u64;
            self.paid += repeats;
            self.meter.add(repeats);
        }
        let score = |(values, known): (&&[f64], Option<f64>)| {
            known.or_else(|| scores[new.iter().position(|one| one == values)?])
        };
        Ok(candidates.iter().zip(known).map(score).collect())
    }

    /// Takes note of the runs of a simulator that a fit asked for by itself, and counts the new ones.
    fn note_simulations(&mut self) -> Result<Option<u64>> {
        let function = Arc::clone(&self.function);
        let Some(Residuals {
            regression,
            simulator: Some(simulator),
            ..
        }) = function.residuals()
        else {
            return Ok(None);
        };
        let mut count = 0;
        for (values, answer) in simulator.take_asked()? {
            if (self.record.iter()).all(|record| record.score_of(&values).is_none()) {
                self.note(answer.map(|all| regression.loss_of(&all)), &values);
                count += 1;
            }
        }
        Ok(Some(count))
    }

    /// The scores without those that are penalties, which would drown all other differences.
    fn without_penalties(&mut self, scores: Vec<Option<f64>>) -> Vec<Option<f64>> {
        let mut values: Vec<_> = scores
            .iter()
            .map(|score| Some(self.signed((*score)?)))
            .collect();
        penalties::remove(&mut values, &mut self.state.ordinary);
        scores
            .into_iter()
            .zip(values)
            .map(|(score, value)| value.and(score))
            .collect()
    }

    /// The score of each of `candidates`, where it has one.
    fn measure(&mut self, candidates: &[&[f64]]) -> Result<Vec<Option<f64>>> {
        self.paid += candidates.len() as u64;
        let (function, meter, first) = (&*self.function, &self.meter, self.state.evaluations);
        let first_seed = stream(self.seed, Purpose::Evaluation, 0, 0).next_u32();
        let evaluate = |(index, values): (usize, &&[f64])| {
            // Many generators take no seed above 2³¹.
            let seed = first_seed.wrapping_add((first + index as u64) as u32) & (u32::MAX >> 1);
            function.evaluate(values, seed).inspect(|_| meter.add(1))
        };
        let outcomes: Vec<_> = if function.is_quick() {
            candidates
                .iter()
                .enumerate()
                .map(evaluate)
                .collect::<Result<_>>()?
        } else {
            self.pool.install(|| {
                candidates
                    .par_iter()
                    .with_max_len(1)
                    .enumerate()
                    .map(evaluate)
                    .collect::<Result<_>>()
            })?
        };
        self.state.evaluations += candidates.len() as u64;
        Ok(outcomes
            .into_iter()
            .zip(candidates)
            .map(|(outcome, values)| self.note(outcome, values))
            .collect())
    }

    fn note(&mut self, outcome: Result<f64, Failure>, values: &[f64]) -> Option<f64> {
        if let Some(record) = &mut self.record {
            record.add(values, &outcome);
        }
        match outcome {
            Ok(score) => {
                self.state.failures_in_a_row = 0;
                values.clone_into(self.state.last_sound.get_or_insert_default());
                Some(score)
            }
            Err(Failure { kind, account }) => {
                self.state.failures_in_a_row += 1;
                self.counters.record_fault(kind);
                self.faults.push(account);
                None
            }
        }
    }

    /// A persistent process gets `HIGHLANDER_SEED` only once. If that is all the luck that it has,
    /// a duel would count one lucky draw again and again, so there each evaluation needs its own process.
    fn try_luck(&mut self, values: &[f64], is_duel: bool) -> Result<()> {
        let function = Arc::clone(&self.function);
        let Some(program) = function.program().filter(|one| one.idle.is_some()) else {
            return Ok(());
        };
        if self.state.luck_moves.is_none() {
            program.end_processes()?;
            let (first, mut moves) = (self.measure(&[values])?, false);
            for _ in 1..TRIES_OF_LUCK {
                moves = moves || self.measure(&[values])? != first;
            }
            program.end_processes()?;
            self.state.luck_moves = Some(moves);
        }
        let needs_seeds = is_duel && self.state.luck_moves == Some(false);
        program.serve_once(needs_seeds);
        if needs_seeds {
            program.end_processes()?;
        }
        Ok(())
    }

    /// Stops the run once everything fails, and not merely the values of one region.
    fn check_health(&mut self) -> Result<()> {
        // A fit has nowhere to go from a start that fails.
        if let (Some(_), None, Some(fault)) = (
            self.function.residuals(),
            &self.state.last_sound,
            self.faults.last(),
        ) {
            return Err(Error::input(format!("with the start values, {fault}")));
        }
        if self.state.failures_in_a_row < FAILURES_IN_A_ROW {
            return Ok(());
        }
        if let Some(sound) = self.state.last_sound.clone() {
            // Twice as long a streak gives a function that fails now and then more chances.
            if self.measure(&[&sound])?[0].is_some()
                || self.state.failures_in_a_row < 2 * FAILURES_IN_A_ROW
            {
                return Ok(());
            }
        }
        let (count, last) = (
            self.state.failures_in_a_row,
            self.faults.last().map_or("", String::as_str),
        );
        Err(Error::failure(format!(
            "{count} evaluations in a row have failed; the last: {last}"
        )))
    }

    /// Keeps the start's exact score first, and the best one last.
    fn keep_if_best(&mut self, values: &[f64], score: f64) {
        let best = self.counters.measurements.last();
        let is_better = |best: &Measurement| match self.function.residuals() {
            Some(residuals) => residuals.prefers(values, score, best),
            None => self.signed(score) > self.signed(best.mean),
        };
        if best.is_none_or(is_better) {
            self.counters.measurements.truncate(1);
            self.counters.measurements.push(Measurement {
                values: values.to_vec(),
                mean: score,
                count: 1,
            });
        }
    }

    fn keep_in_mean(&mut self, values: &[f64], score: f64) {
        let all = &mut self.counters.measurements;
        match all.iter_mut().find(|known| known.values == values) {
            Some(known) => {
                known.count += 1;
                known.mean += (score - known.mean) / known.count as f64;
            }
            None => all.push(Measurement {
                values: values.to_vec(),
                mean: score,
                count: 1,
            }),
        }
    }

    /// The first side's lead in one round of a duel.
    fn lead(&mut self, scores: &[Option<f64>]) -> f64 {
        let forfeit = self.state.widest_gap.unwrap_or(1.0);
        match *scores {
            [Some(first), Some(second)] => {
                // Its square must stay finite, to be stored.
                let lead = self.signed(first - second).clamp(-1e140, 1e140);
                self.state.widest_gap = Some(self.state.widest_gap.unwrap_or(0.0).max(lead.abs()));
                lead
            }
            [Some(_), None] => forfeit,
            [None, Some(_)] => -forfeit,
            _ => 0.0,
        }
    }
}

impl Objective for Measured {
    fn cost(&self, _generation: &Generation) -> u64 {
        self.paid
    }

    fn affordable(&self, candidates: &[Vec<f64>], evaluations: u64) -> usize {
        // A run of failures is followed by one more evaluation.
        let may_recheck = self.state.failures_in_a_row as usize + candidates.len()
            >= FAILURES_IN_A_ROW as usize
            && !self.counters.faults.is_empty();
        (evaluations as usize)
            .saturating_sub(may_recheck.into())
            .max(1)
    }

    fn record(&mut self) -> Option<&mut Record> {
        self.record.as_mut()
    }

    fn score(&mut self, generation: &Generation) -> Result<Results> {
        let candidates: Vec<_> = generation.candidates.iter().map(Vec::as_slice).collect();
        (self.counters.fit, self.paid) = (None, 0);
        if self.goal.noisy {
            self.try_luck(candidates[0], false)?;
        }
        let mut scores = self.score_once(&candidates)?;
        self.check_health()?;
        if self.goal.noisy {
            scores = self.without_penalties(scores);
        }
        for (values, score) in candidates.iter().zip(&scores) {
            if let Some(score) = score.filter(|score| !self.goal.noisy && score.is_finite()) {
                self.keep_if_best(values, score);
            }
        }
        let value =
            |score: Option<f64>| score.map_or(f64::NEG_INFINITY, |score| self.signed(score));
        Ok(Results::Values(scores.into_iter().map(value).collect()))
    }

    fn duel(&mut self, sides: [&[f64]; 2], rounds: u64, stage: Stage) -> Result<Tally> {
        self.try_luck(sides[1], true)?;
        let mut scores = self.measure(&sides.repeat(rounds as usize))?;
        self.check_health()?;
        if stage == Stage::Tuning {
            // Round by round, since the length of a duel's parts must change nothing.
            scores = (scores.chunks(2))
                .flat_map(|round| self.without_penalties(round.to_vec()))
                .collect();
        }
        let (mut sum, mut squares) = (0.0, 0.0);
        for round in scores.chunks(2) {
            let lead = self.lead(round);
            (sum, squares) = (sum + lead, squares + lead * lead);
            for (values, score) in sides.iter().zip(round) {
                if let Some(score) = score.filter(|_| stage == Stage::Proof) {
                    self.keep_in_mean(values, score);
                }
            }
        }
        let count = rounds;
        Ok(Tally::Differences(Differences {
            count,
            sum,
            squares,
        }))
    }

    fn refine(&mut self, values: &[f64], allowance: u64) -> Result<(Option<Vec<f64>>, u64)> {
        let Some(Residuals {
            regression, space, ..
        }) = self.function.residuals()
        else {
            return Ok((None, 0));
        };
        let (refined, evaluations) = regression.refine(space, values, allowance);
        crate::base::stop::check()?;
        let evaluations = self.note_simulations()?.unwrap_or(evaluations);
        self.meter.add(evaluations);
        Ok((refined, evaluations))
    }

    fn confirm_best(&mut self) -> Result<u64> {
        let (all, function) = (
            self.counters.measurements.clone(),
            Arc::clone(&self.function),
        );
        let (Some(start), Some(best)) = (all.first(), all.last()) else {
            return Ok(0);
        };
        let rounding = match function.residuals() {
            Some(residuals) => match &residuals.simulator {
                None => return Ok(0),
                Some(simulator) => {
                    simulator.forget();
                    residuals.regression.rounding()
                }
            },
            None => 0.0,
        };
        // A fit's first residual may be vast, and says nothing of what matters at its end.
        let gain = f64::from(function.residuals().is_none()) * (best.mean - start.mean).abs();
        let slack = (REPEAT_OF_SIZE * best.mean.abs()).max(REPEAT_OF_GAIN * gain) + rounding;
        let again = self.measure(&[&best.values])?[0];
        let Some(again) = again.filter(|again| (again - best.mean).abs() > slack) else {
            return Ok(1);
        };
        self.check_in_step()?;
        let (what, hint) = match function.residuals() {
            Some(_) => (
                "residual",
                "a fit needs predictions that repeat: seed the simulator's chance, as from HIGHLANDER_SEED",
            ),
            None => (
                "score",
                "the best of such scores is mostly luck: begin a new run with --noisy",
            ),
        };
        let cause = format!(
            "the {what} does not repeat, and so is noisy: the same values gave {} and then {again}",
            best.mean
        );
        Err(Error::input(cause).hint(hint))
    }

    fn check_in_step(&mut self) -> Result<()> {
        (self.function.program()).map_or(Ok(()), Program::end_processes)
    }

    fn conclude(&mut self) -> Result<u64> {
        let best = self
            .function
            .residuals()
            .zip(self.counters.measurements.last());
        self.counters.fit =
            best.map(|(residuals, best)| residuals.regression.summary(&best.values));
        Ok(self.note_simulations()?.unwrap_or(0))
    }

    fn counters(&self) -> &Counters {
        &self.counters
    }

    fn take_faults(&mut self) -> Vec<String> {
        std::mem::take(&mut self.faults)
    }

    fn save(&self) -> ObjectiveState {
        ObjectiveState::Measured(self.state.clone())
    }

    fn restore(&mut self, state: ObjectiveState, counters: Counters) -> Result<()> {
        let ObjectiveState::Measured(state) = state else {
            return Err(Error::input("the saved measurements are unreadable"));
        };
        (self.state, self.counters) = (state, counters);
        Ok(())
    }
}
