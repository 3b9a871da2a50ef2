//! Proofs of the champion against the start, and further ones outside the budget.

use serde_json::{Value, json};

use serde::{Deserialize, Serialize};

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
}

impl Course {
    /// The proof that showed the champion of `generation` weaker than the start, unless it has
    /// since been proven at that same limit.
    pub fn refutation(&self, generation: u64) -> Option<&Proof> {
        let own = || {
            self.proofs
                .iter()
                .filter(|one| one.generation == generation)
        };
        let stands = |&(at, proof): &(usize, &Proof)| {
            let overturns = |later: &Proof| later.limit == proof.limit && later.is_won();
            proof.refutes() && !own().skip(at).any(overturns)
        };
        own().enumerate().find(stands).map(|(_, proof)| proof)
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

    /// The games in which the next proof would pass four times in five, if the last one's lead is real.
    pub fn count_to_settle(&self) -> Option<u64> {
        let tally = self.proofs.last()?.tally;
        let needed = normal_quantile(1.0 - risk(self.attempts + 1)) + normal_quantile(0.8);
        let rounds = tally.rounds() as f64 * (needed / tally.significance()).powi(2);
        (tally.significance() > 0.0 && rounds < 5e6)
            .then(|| (2 * rounds as u64).next_multiple_of(100).max(100))
    }
}

impl Tuning {
    /// Takes up the proof that was broken off under the same `conditions` of play, or else begins
    /// one. Gives its length at the risk that it may take, and its results so far.
    pub fn open_proof(
        &mut self,
        mut length: Length,
        limit: Option<String>,
        conditions: &Value,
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
        let conditions = json!([extent, conditions]).to_string();
        let open = (course.open_proof.take()).filter(|open| open.conditions == conditions);
        // The risk is taken now, so that giving up a proof that goes badly gains nothing.
        course.attempts += u32::from(open.is_none());
        let tally = open.map(|open| open.tally).unwrap_or_default();
        course.open_proof = Some(OpenProof { conditions, tally });
        if let Length::Sprt(test) = &mut length {
            test.risk = test.risk.min(risk(course.attempts));
        }
        self.further = Some((length, limit));
        (length, tally)
    }

    pub(super) fn prove_further(
        &mut self,
        length: Length,
        limit: Option<String>,
    ) -> Result<Vec<Event>> {
        let most = match (length, &limit) {
            (Length::Sprt(_), _) => SPRT_ROUNDS,
            // The run's pace says nothing of games at another limit.
            (_, Some(_)) => self.schedule.generation_cost.div_ceil(2),
            (_, None) => self.schedule.part_rounds(&self.course),
        };
        let Some(mut open) = self.course.open_proof.take() else {
            return Ok(Vec::new());
        };
        let Some(rounds) = length.next_part(&open.tally, most) else {
            return Ok(vec![self.course.enter_proof(
                open.tally,
                length,
                limit,
                &self.start,
            )]);
        };
        let sides = [&self.course.champion.values[..], &self.start];
        let part = self
            .judge
            .duel(sides, rounds, DuelKind::Proof, &mut Spent::default())?;
        open.tally.absorb(part);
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
    ] {
        let tally = Tally::Pairs(crate::base::stats::Pentanomial(pairs));
        course.enter_proof(tally, Length::Pairs(100), limit.map(str::to_owned), &[0.0]);
        assert_eq!(course.ledger.best, [best], "{pairs:?} at {limit:?}");
    }
}
