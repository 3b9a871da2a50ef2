//! Judges values by the noisy scores of a function.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::strategy::{Generation, Results};
use super::{DuelKind, Judge, Judged};
use crate::base::budget::{Cost, Spent};
use crate::base::error::Result;
use crate::base::penalties;
use crate::base::stats::{Differences, Tally};
use crate::function::{Answer, Evaluator, Measurement};

/// A persistent process has so many evaluations of the same values to show that its luck moves on.
const TRIES_OF_LUCK: usize = 4;

/// What is known of the noise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Noise {
    /// The widest gap between two scores in a duel, which is what a failure loses by.
    widest_gap: Option<f64>,
    /// The latest values that were no penalty.
    ordinary: Vec<f64>,
    /// Whether one persistent process gives a score that varies, once that has been tried.
    luck_moves: Option<bool>,
}

pub(crate) struct Noisy {
    pub evaluator: Evaluator,
    pub noise: Noise,
}

impl Noisy {
    /// The scores without those that are penalties, which would drown all other differences.
    fn without_penalties(&mut self, scores: &[Option<f64>]) -> Vec<Option<f64>> {
        let signed = |score: &Option<f64>| Some(self.evaluator.signed((*score)?));
        let mut values: Vec<_> = scores.iter().map(signed).collect();
        penalties::remove(&mut values, &mut self.noise.ordinary);
        let both = scores.iter().zip(values);
        both.map(|(score, value)| value.and(*score)).collect()
    }

    /// A persistent process gets `HIGHLANDER_SEED` only once. If that is all the luck that it has,
    /// a duel would count one lucky draw again and again, so there each evaluation needs its own process.
    fn try_luck(&mut self, values: &[f64], is_duel: bool, spent: &mut Spent) -> Result<()> {
        let function = Arc::clone(&self.evaluator.function);
        let Some(program) = function.program().filter(|one| one.idle.is_some()) else {
            return Ok(());
        };
        if self.noise.luck_moves.is_none() {
            program.end_processes()?;
            let (first, mut moves) = (self.evaluator.measure(&[values], spent)?, false);
            for _ in 1..TRIES_OF_LUCK {
                moves = moves || self.evaluator.measure(&[values], spent)? != first;
            }
            program.end_processes()?;
            self.noise.luck_moves = Some(moves);
        }
        let needs_seeds = is_duel && self.noise.luck_moves == Some(false);
        program.serve_once(needs_seeds);
        if needs_seeds {
            program.end_processes()?;
        }
        Ok(())
    }

    fn keep_in_mean(&mut self, values: &[f64], answer: &Answer) {
        let all = &mut self.evaluator.state.measurements;
        match all.iter_mut().find(|known| known.values == values) {
            Some(known) => {
                known.count += 1;
                let blend = |mean: &mut f64, new: f64| *mean += (new - *mean) / known.count as f64;
                blend(&mut known.mean, answer.score);
                for (name, &new) in &answer.results {
                    blend(known.results.entry(name.clone()).or_insert(new), new);
                }
            }
            None => all.push(Measurement {
                values: values.to_vec(),
                mean: answer.score,
                count: 1,
                results: answer.results.clone(),
            }),
        }
    }

    /// The first side's lead in one round of a duel.
    fn lead(&mut self, scores: &[Option<f64>]) -> f64 {
        let widest = &mut self.noise.widest_gap;
        match *scores {
            [Some(first), Some(second)] => {
                // Its square must stay finite, to be stored.
                let lead = self.evaluator.signed(first - second).clamp(-1e140, 1e140);
                *widest = Some(widest.unwrap_or(0.0).max(lead.abs()));
                lead
            }
            [Some(_), None] => widest.unwrap_or(1.0),
            [None, Some(_)] => -widest.unwrap_or(1.0),
            _ => 0.0,
        }
    }
}

impl Judge for Noisy {
    fn score(&mut self, generation: &Generation, spent: &mut Spent) -> Result<Results> {
        let candidates: Vec<_> = generation.candidates.iter().map(Vec::as_slice).collect();
        self.try_luck(candidates[0], false, spent)?;
        let scores = self.evaluator.measure(&candidates, spent)?;
        self.evaluator.check_health(spent)?;
        let scores = self.without_penalties(&scores).into_iter();
        let values = scores.map(|score| self.evaluator.value(score));
        Ok(Results::Values(values.collect()))
    }

    fn duel(
        &mut self,
        sides: [&[f64]; 2],
        rounds: u64,
        kind: DuelKind,
        spent: &mut Spent,
    ) -> Result<Tally> {
        // The checks are free, since the length of a duel's parts must change nothing.
        let free = &mut Spent::default();
        self.try_luck(sides[1], true, free)?;
        let answers = (self.evaluator).answers(&sides.repeat(rounds as usize), free)?;
        self.evaluator.check_health(free)?;
        spent.add(2 * rounds, Cost::ONE);
        let mut all = Differences::default();
        for answers in answers.chunks(2) {
            let round = &[0, 1].map(|side| Some(answers[side].as_ref()?.score));
            let lead = if kind == DuelKind::Proof {
                for (values, answer) in sides.iter().zip(answers) {
                    answer.iter().for_each(|one| self.keep_in_mean(values, one));
                }
                self.lead(round)
            } else {
                let round = self.without_penalties(round);
                self.lead(&round)
            };
            (all.count, all.sum) = (all.count + 1, all.sum + lead);
            all.squares += lead * lead;
        }
        Ok(Tally::Differences(all))
    }

    fn end_duel(&mut self, kind: DuelKind, _: &Tally) -> Result<()> {
        match kind {
            DuelKind::Proof => self.evaluator.check_in_step(),
            DuelKind::Challenge | DuelKind::Trial | DuelKind::Check => Ok(()),
        }
    }

    fn save(&self) -> Judged {
        Judged::Scores(self.evaluator.state.clone(), self.noise.clone())
    }
}
