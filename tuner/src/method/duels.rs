//! The matches inside a run: challenges, trials of a fitted child, and the proof.

use super::champion::settle_challenge;
use super::{Driver, Event};
use crate::base::error::Result;
use crate::base::stats::{Length, Tally};
use crate::objective::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DuelKind {
    /// The parent against the champion.
    Challenge,
    /// The fitted child against the parent.
    Trial,
    /// The champion against the start.
    Proof,
}

/// A duel under way. It is played in parts, with checkpoints between them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Duel {
    pub kind: DuelKind,
    pub sides: [Vec<f64>; 2],
    pub rounds: u64,
    pub tally: Tally,
    /// Whether a kick follows.
    pub ends_cycle: bool,
}

/// A challenge's rounds, and whether a kick follows it.
type Challenge = (u64, bool);

impl Driver {
    /// The challenge that is due, if any; it is then no longer due.
    pub(super) fn claim_challenge(&mut self) -> Option<Challenge> {
        let (schedule, state) = (&self.schedule, &mut self.state);
        let usual_rounds = schedule.challenge_rounds(state);
        let is_fit_under_way = state.is_probing() && schedule.has_room(state, 0);
        if state.challenged_at >= state.generations || is_fit_under_way {
            return None;
        }
        if !schedule.has_room(state, 2 * usual_rounds) {
            return (!schedule.has_room(state, 0)).then_some((usual_rounds, false));
        }
        let ends_cycle = self.strategy.has_converged() && schedule.affords_kick(state);
        if !ends_cycle && state.period.challenges >= schedule.challenges_due(state) {
            return None;
        }
        state.period.challenges = schedule.challenges_due(state);
        Some(match ends_cycle || state.kicks > 0 {
            true => (schedule.shared_challenge_rounds(state), ends_cycle),
            false => (usual_rounds, false),
        })
    }

    pub(super) fn begin_challenge(&mut self, (rounds, ends_cycle): Challenge) -> Vec<Event> {
        self.state.challenged_at = self.state.generations;
        let sides = [self.strategy.parent(), self.state.champion.values.clone()];
        let began = self.begin_duel(DuelKind::Challenge, sides, rounds, ends_cycle);
        Vec::from_iter((ends_cycle && !began).then(|| self.kick()))
    }

    pub(super) fn begin_proof(&mut self) -> Vec<Event> {
        let sides = [self.state.champion.values.clone(), self.start.clone()];
        let rounds = self.schedule.proof_rounds(&self.state);
        let began = self.begin_duel(DuelKind::Proof, sides, rounds, false);
        self.state.attempts += u32::from(began);
        Vec::from_iter((!began).then(|| self.end_with_proof(Tally::default())))
    }

    /// Returns false when there is nothing to play for.
    pub(super) fn begin_duel(
        &mut self,
        kind: DuelKind,
        sides: [Vec<f64>; 2],
        rounds: u64,
        ends_cycle: bool,
    ) -> bool {
        let is_contest = sides[0] != sides[1] && rounds > 0;
        self.state.duel = is_contest.then(|| Duel {
            kind,
            sides,
            rounds,
            tally: Tally::default(),
            ends_cycle,
        });
        is_contest
    }

    pub(super) fn play_part_of(&mut self, mut duel: Duel) -> Result<Vec<Event>> {
        let stage = match duel.kind {
            DuelKind::Proof => Stage::Proof,
            DuelKind::Challenge | DuelKind::Trial => Stage::Tuning,
        };
        // Evaluation terms carry over, and a challenge at the target follows.
        let rung = usize::from(duel.kind == DuelKind::Trial) * self.cheapest_rung();
        self.objective.set_rung(rung);
        let most = self.schedule.part_rounds(&self.state);
        if let Some(rounds) = Length::Pairs(duel.rounds).next_part(&duel.tally, most) {
            let sides = duel.sides.each_ref().map(Vec::as_slice);
            let part = self.objective.duel(sides, rounds, stage)?;
            duel.tally.absorb(part);
            self.spend(rung, 2 * rounds);
        }
        let tally = duel.tally;
        if tally.rounds() < duel.rounds {
            self.state.duel = Some(duel);
            return Ok(Vec::new());
        }
        let event = match duel.kind {
            DuelKind::Challenge => {
                self.state.spent_on_challenges += 2 * duel.rounds;
                let crowned =
                    settle_challenge(&mut self.state, &duel, self.strategy.pools_evidence());
                let standing = self.state.champion.standing;
                Event::Challenge {
                    tally,
                    crowned,
                    standing,
                }
            }
            DuelKind::Trial => {
                let adopted = tally.significance() > 0.0;
                if adopted {
                    self.strategy.adopt(&duel.sides[0]);
                }
                if let Some(probing) = &mut self.state.probing {
                    probing.hear_trial(&tally);
                    // The parent has changed without a generation, and may challenge again.
                    self.state.challenged_at -=
                        u64::from(adopted && self.state.challenged_at == self.state.generations);
                }
                Event::Fit { tally, adopted }
            }
            DuelKind::Proof => {
                self.objective.check_in_step()?;
                self.end_with_proof(tally)
            }
        };
        let kick = duel.ends_cycle.then(|| self.kick());
        Ok([event].into_iter().chain(kick).collect())
    }

    fn end_with_proof(&mut self, tally: Tally) -> Event {
        self.state.finish();
        (self.state).enter_proof(tally, Length::Pairs(tally.rounds()), None, &self.start)
    }
}
