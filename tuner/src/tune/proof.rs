//! Proofs of the champion against the start, and further ones outside the budget.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Course, DuelKind, Tuning};
use crate::base::budget::Spent;
use crate::base::error::Result;
use crate::base::ledger::Event;
use crate::base::stats::{Length, Proof, Sprt, Tally, Verdict, normal_quantile, risk};

/// Pairs between two looks at a sequential test. It is fixed, so that the machine changes no result.
const SPRT_ROUNDS: u64 = 32;

/// A proof outside the budget that has not ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenProof {
    /// Its length and all that its games depend on. It goes on only under the same.
    pub conditions: String,
    pub tally: Tally,
    /// The rounds that it has taken over from the last proof.
    #[serde(default)]
    pub inherited: u64,
    /// The games of the check, for a champion that has had none.
    #[serde(default)]
    pub check: Tally,
}

/// What is asked of a proof outside the budget.
#[derive(Clone)]
pub(super) struct Further {
    length: Length,
    /// Where that is not the run's own.
    limit: Option<String>,
    conditions: String,
}

impl Course {
    /// The proof that showed the champion of `generation` weaker than the start, unless it has
    /// since been proven at that same limit.
    pub fn refutation(&self, generation: u64) -> Option<&Proof> {
        let own = || {
            self.checks
                .iter()
                .chain(&self.proofs)
                .filter(|one| one.generation == generation)
        };
        let stands = |&(at, proof): &(usize, &Proof)| {
            // Its verdict is of no use here, since a loss at another limit may have denied it.
            let overturns = |later: &Proof| later.limit == proof.limit && later.shows_gain();
            proof.refutes() && !own().skip(at).any(overturns)
        };
        own().enumerate().find(stands).map(|(_, proof)| proof)
    }

    /// The last proof, if it has left the champion unproven and games under these `conditions` add to it.
    fn undecided(&self, conditions: &str) -> Option<&Proof> {
        let is_open = |last: &&Proof| !last.is_won() && last.generation == self.champion.generation;
        self.proofs
            .last()
            .filter(is_open)
            .filter(|_| self.last_conditions.as_deref() == Some(conditions))
    }

    /// Enters a proof of the champion. One that fails leaves the last proven weights in place,
    /// unless it refutes those very weights.
    pub(super) fn enter_proof(
        &mut self,
        tally: Tally,
        length: Length,
        limit: Option<String>,
        start: &[f64],
    ) -> Event {
        let (risk, generation) = (risk(self.attempts), self.champion.generation);
        let mut proof = Proof {
            verdict: Verdict::of(&tally, length, risk),
            tally,
            risk,
            generation,
            limit,
        };
        self.proofs.push(proof.clone());
        if self.refutation(generation).is_some() {
            proof.verdict = Verdict::Unproven;
            self.proofs.pop();
            self.proofs.push(proof.clone());
        } else if proof.is_won() {
            self.ledger.best.clone_from(&self.champion.values);
        }
        self.drop_refuted(start);
        Event::Proof(proof)
    }

    /// Goes back to the `start` if the proven weights have been refuted since.
    pub fn drop_refuted(&mut self, start: &[f64]) {
        if self.proofs.iter().any(Proof::is_won) && self.last_success().is_none() {
            self.ledger.best = start.to_vec();
        }
    }

    /// The proof that `best` rests on.
    pub fn last_success(&self) -> Option<&Proof> {
        let last = self.proofs.iter().rfind(|proof| proof.is_won());
        last.filter(|proof| self.refutation(proof.generation).is_none())
    }

    /// The further games after which the last proof passes four times in five, if its lead is real.
    pub fn count_to_settle(&self) -> Option<u64> {
        let tally = self.proofs.last()?.tally;
        let (lead, bar) = (
            tally.significance(),
            normal_quantile(1.0 - risk(self.attempts + 1)),
        );
        let own = self
            .last_conditions
            .as_deref()
            .and_then(|conditions| self.undecided(conditions));
        let kept = f64::from(own.is_some());
        // In units of the games so far. The luck of those that are kept is known already.
        let passes = |more: f64| {
            (kept + more) * lead - normal_quantile(0.8) * more.sqrt() >= bar * (kept + more).sqrt()
        };
        let more = (0..300)
            .map(|at| 0.1 * 1.05_f64.powi(at))
            .find(|&more| passes(more))?;
        let rounds = more * tally.rounds() as f64;
        (rounds < 5e6).then(|| (2 * rounds as u64).next_multiple_of(100).max(100))
    }
}

impl Tuning {
    /// Takes up the proof that was broken off under the same `conditions` of play, or adds to the
    /// last one, or else begins one. `is_own` says that they are those of the run. Gives its length at the risk that it may take, and its results so far.
    pub fn open_proof(
        &mut self,
        mut length: Length,
        limit: Option<String>,
        (conditions, is_own): (&Value, bool),
    ) -> (Length, Tally) {
        let course = &mut self.course;
        let extent = match length {
            Length::Pairs(pairs) => json!(pairs),
            // A cap may change on the way, since a sequential test is right wherever it stops.
            Length::Sprt(test) if [test.risk, test.miss] == [Sprt::ERROR_RATE; 2] => {
                json!([test.elo0, test.elo1, test.model])
            }
            Length::Sprt(test) => json!([test.elo0, test.elo1, test.model, test.risk, test.miss]),
        };
        let of_play = if is_own {
            String::new()
        } else {
            conditions.to_string()
        };
        let conditions = json!([extent, conditions]).to_string();
        let open = (course.open_proof.take()).filter(|open| open.conditions == conditions);
        // The risk is taken now, so that giving up a proof that goes badly gains nothing.
        course.attempts += u32::from(open.is_none());
        let open = open.unwrap_or_else(|| {
            let last = course
                .undecided(&of_play)
                .filter(|_| matches!(length, Length::Pairs(_)));
            let tally = last.map(|last| last.tally).unwrap_or_default();
            OpenProof {
                conditions,
                tally,
                inherited: tally.rounds(),
                check: Tally::default(),
            }
        });
        let tally = open.tally;
        if let Length::Pairs(pairs) = &mut length {
            *pairs += open.inherited;
        }
        course.open_proof = Some(open);
        if let Length::Sprt(test) = &mut length {
            test.risk = test.risk.min(risk(course.attempts));
        }
        self.further = Some(Further {
            length,
            limit,
            conditions: of_play,
        });
        (length, tally)
    }

    pub(super) fn enter_check(&mut self, tally: Tally) -> Event {
        let check = Proof {
            verdict: Verdict::Unproven,
            tally,
            risk: risk(1),
            generation: self.course.champion.generation,
            limit: self.schedule.check.clone().map(|(limit, _)| limit),
        };
        self.course.checks.push(check.clone());
        self.course.drop_refuted(&self.start);
        Event::Check(check)
    }

    /// The rounds of the check that a finished proof at the run's own limit must wait for.
    fn owed_check(&self, tally: &Tally, length: Length) -> u64 {
        let course = &self.course;
        let is_checked =
            (course.checks.iter()).any(|one| one.generation == course.champion.generation);
        match Verdict::of(tally, length, risk(course.attempts)) {
            Verdict::Improved if !is_checked => self.schedule.check_rounds_beside(tally.rounds()),
            _ => 0,
        }
    }

    pub(super) fn prove_further(&mut self, further: Further) -> Result<Vec<Event>> {
        let Further {
            length,
            limit,
            conditions,
        } = further;
        let most = match (length, &limit) {
            (Length::Sprt(_), _) => SPRT_ROUNDS,
            // The run's pace says nothing of games at another limit.
            (_, Some(_)) => self.schedule.generation_cost.div_ceil(2),
            (_, None) => self.schedule.part_rounds(&self.course),
        };
        let Some(mut open) = self.course.open_proof.take() else {
            return Ok(Vec::new());
        };
        let owed = match limit {
            None => self.owed_check(&open.tally, length),
            Some(_) => 0,
        };
        let sides = [&self.course.champion.values[..], &self.start];
        let mut spent = Spent::default();
        let mut play = |rounds, kind| self.judge.duel(sides, rounds, kind, &mut spent);
        if let Some(rounds) = length.next_part(&open.tally, most) {
            open.tally.absorb(play(rounds, DuelKind::Proof)?);
        } else if let Some(rounds) = Length::Pairs(owed).next_part(&open.check, most) {
            open.check.absorb(play(rounds, DuelKind::Check)?);
            // They cost the budget nothing, but are listed among the run's games by their limit.
            self.course.ledger.spent.count += spent.count;
        } else {
            let check = (owed > 0).then(|| self.enter_check(open.check));
            self.course.last_conditions = Some(conditions);
            let proof = (self.course).enter_proof(open.tally, length, limit, &self.start);
            return Ok(check.into_iter().chain([proof]).collect());
        }
        self.course.open_proof = Some(open);
        Ok(Vec::new())
    }
}

#[test]
fn a_refuted_champion_is_given_up_until_it_is_proven_at_that_limit() {
    let mut course = Course::new(vec![0.0]);
    course.champion.values = vec![1.0];
    let (won, level, lost) = ([0, 10, 20, 40, 30], [5, 20, 50, 20, 5], [30, 40, 20, 10, 0]);
    for (pairs, limit, best) in [
        (won, None, 1.0),
        (level, Some("clock"), 1.0),
        (lost, Some("clock"), 0.0),
        (won, None, 0.0),
        (won, Some("clock"), 1.0),
        (lost, Some("clock"), 0.0),
        (lost, None, 0.0),
        (won, Some("clock"), 0.0),
        (won, None, 1.0),
    ] {
        let tally = Tally::Pairs(crate::base::stats::Pentanomial(pairs));
        course.enter_proof(tally, Length::Pairs(100), limit.map(str::to_owned), &[0.0]);
        assert_eq!(course.ledger.best, [best], "{pairs:?} at {limit:?}");
    }
}
