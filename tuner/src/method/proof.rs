//! Proofs of the champion against the start, and further ones outside the budget.

use serde_json::{Value, json};

use super::{Driver, Event, RunState, Work};
use crate::error::Result;
use crate::objective::Stage;
use crate::stats::{Length, Sprt, Tally, Verdict, normal_quantile, risk};

/// Pairs between two looks at a sequential test. It is fixed, so that the machine changes no result.
const SPRT_ROUNDS: u64 = 32;

/// A finished match of the champion against the start.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Proof {
    pub verdict: Verdict,
    /// Empty when the champion was still the start.
    pub tally: Tally,
    /// The chance of a false `improved` that this proof was allowed.
    pub risk: f64,
    /// The generation that bred the champion.
    pub generation: u64,
    /// The limit of its games, where that was not the run's own.
    pub limit: Option<String>,
}

impl Proof {
    /// The interval that had to lie above zero; none if no game was played.
    pub fn interval(&self) -> Option<[f64; 2]> {
        (self.tally.rounds() > 0).then(|| self.tally.interval(self.risk))
    }
}

/// A proof outside the budget that has not ended.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OpenProof {
    /// Its length and all that its games depend on. It goes on only under the same.
    pub conditions: String,
    pub tally: Tally,
}

impl RunState {
    /// Enters a proof of the champion. One that fails leaves the last proven weights in place.
    pub(super) fn enter_proof(
        &mut self,
        tally: Tally,
        length: Length,
        limit: Option<String>,
    ) -> Event {
        let (risk, generation) = (risk(self.attempts), self.champion.generation);
        let verdict = Verdict::of(&tally, length, risk);
        if verdict == Verdict::Improved {
            self.best.clone_from(&self.champion.values);
        }
        let proof = Proof {
            verdict,
            tally,
            risk,
            generation,
            limit,
        };
        self.proofs.push(proof.clone());
        Event::Proof(proof)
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

impl Driver {
    /// Takes up the proof that was broken off under the same `conditions` of play, or else begins
    /// one. Gives its length at the risk that it may take, and its results so far.
    pub fn open_proof(
        &mut self,
        mut length: Length,
        limit: Option<String>,
        conditions: &Value,
    ) -> (Length, Tally) {
        let state = &mut self.state;
        let extent = match length {
            Length::Pairs(pairs) => json!(pairs),
            // A cap may change on the way, since a sequential test is right wherever it stops.
            Length::Sprt(test) if [test.risk, test.miss] == [Sprt::ERROR_RATE; 2] => {
                json!([test.elo0, test.elo1, test.model])
            }
            Length::Sprt(test) => json!([test.elo0, test.elo1, test.model, test.risk, test.miss]),
        };
        let conditions = json!([extent, conditions]).to_string();
        let open = (state.open_proof.take()).filter(|open| open.conditions == conditions);
        // The risk is taken now, so that giving up a proof that goes badly gains nothing.
        state.attempts += u32::from(open.is_none());
        let tally = open.map(|open| open.tally).unwrap_or_default();
        state.open_proof = Some(OpenProof { conditions, tally });
        if let Length::Sprt(test) = &mut length {
            test.risk = test.risk.min(risk(state.attempts));
        }
        self.work = Work::Prove { length, limit };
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
            (_, None) => self.schedule.part_rounds(&self.state),
        };
        let Some(mut open) = self.state.open_proof.take() else {
            return Ok(Vec::new());
        };
        let Some(rounds) = length.next_part(&open.tally, most) else {
            return Ok(vec![self.state.enter_proof(open.tally, length, limit)]);
        };
        let sides = [&self.state.champion.values[..], &self.start];
        let part = self.objective.duel(sides, rounds, Stage::Proof)?;
        open.tally.absorb(part);
        self.state.open_proof = Some(open);
        Ok(Vec::new())
    }
}
