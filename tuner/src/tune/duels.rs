//! The matches inside a run: challenges, trials of a fitted child, and the proof.

use serde::{Deserialize, Serialize};

use super::Tuning;
use super::champion::settle_challenge;
use crate::base::error::Result;
use crate::base::ledger::Event;
use crate::base::stats::{Length, Tally, is_settled, next_look};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum DuelKind {
    /// The parent against the champion.
    Challenge,
    /// The fitted child against the parent.
    Trial,
    /// The champion against the start, on a longer clock.
    Check,
    /// The champion against the start.
    Proof,
}

impl DuelKind {
    /// Whether a verdict rests on it, so that tuning must never see its openings.
    pub fn judges_champion(self) -> bool {
        matches!(self, Self::Check | Self::Proof)
    }
}

/// A duel under way. It is played in parts, with checkpoints between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

impl Tuning {
    /// The challenge that is due, if any; it is then no longer due.
    pub(super) fn claim_challenge(&mut self) -> Option<Challenge> {
        let (schedule, course) = (&self.schedule, &mut self.course);
        let usual_rounds = schedule.challenge_rounds(course);
        let is_fit_under_way = course.is_probing && schedule.has_room(course, 0);
        if course.challenged_at >= course.ledger.generations || is_fit_under_way {
            return None;
        }
        if !schedule.has_room(course, 2 * usual_rounds) {
            return (!schedule.has_room(course, 0)).then_some((usual_rounds, false));
        }
        let ends_cycle = self.strategy.portrait().has_converged && schedule.affords_kick(course);
        if !ends_cycle && course.period.challenges >= schedule.challenges_due(course) {
            return None;
        }
        course.period.challenges = schedule.challenges_due(course);
        Some(match ends_cycle || course.ledger.kicks > 0 {
            true => (schedule.shared_challenge_rounds(course), ends_cycle),
            false => (usual_rounds, false),
        })
    }

    pub(super) fn begin_challenge(
        &mut self,
        (rounds, ends_cycle): Challenge,
    ) -> Result<Vec<Event>> {
        self.course.challenged_at = self.course.ledger.generations;
        let sides = [self.strategy.parent(), self.course.champion.values.clone()];
        let began = self.begin_duel(DuelKind::Challenge, sides, rounds, ends_cycle);
        (ends_cycle && !began)
            .then(|| self.kick())
            .into_iter()
            .collect()
    }

    /// Begins the check if there is one, and else the proof.
    pub(super) fn begin_verdict(&mut self) -> Vec<Event> {
        let sides = [self.course.champion.values.clone(), self.start.clone()];
        let rounds = self.schedule.check_rounds(&self.course);
        match self.begin_duel(DuelKind::Check, sides, rounds, false) {
            true => Vec::new(),
            false => self.begin_proof(self.schedule.proof_rounds(&self.course)),
        }
    }

    pub(super) fn begin_proof(&mut self, rounds: u64) -> Vec<Event> {
        let sides = [self.course.champion.values.clone(), self.start.clone()];
        let began = self.begin_duel(DuelKind::Proof, sides, rounds, false);
        self.course.attempts += u32::from(began);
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
        // A child that is its parent is still tried, since the next fit needs those games.
        let is_contest = (sides[0] != sides[1] || kind == DuelKind::Trial) && rounds > 0;
        self.course.duel = is_contest.then(|| Duel {
            kind,
            sides,
            rounds,
            tally: Tally::default(),
            ends_cycle,
        });
        is_contest
    }

    pub(super) fn play_part_of(&mut self, mut duel: Duel) -> Result<Vec<Event>> {
        let is_proof = duel.kind == DuelKind::Proof;
        let until = if is_proof {
            next_look(duel.tally.rounds(), duel.rounds)
        } else {
            duel.rounds
        };
        // Parts are even, since a small rest would leave threads idle and pass for a slow pace.
        let left = until.saturating_sub(duel.tally.rounds());
        let most = left.div_ceil((left / self.schedule.part_rounds(&self.course)).max(1));
        if let Some(rounds) = Length::Pairs(until).next_part(&duel.tally, most) {
            let sides = duel.sides.each_ref().map(Vec::as_slice);
            let spent = &mut self.course.ledger.spent;
            duel.tally
                .absorb(self.judge.duel(sides, rounds, duel.kind, spent)?);
        }
        let tally = duel.tally;
        let is_settled = is_proof && tally.rounds() == until && is_settled(&tally, duel.rounds);
        if tally.rounds() < duel.rounds && !is_settled {
            self.course.duel = Some(duel);
            return Ok(Vec::new());
        }
        self.judge.end_duel(duel.kind, &tally)?;
        let event = match duel.kind {
            DuelKind::Challenge => {
                self.course.spent_on_challenges += 2 * duel.rounds;
                let crowned =
                    settle_challenge(&mut self.course, &duel, self.strategy.pools_evidence());
                let standing = self.course.champion.standing.value;
                Event::Challenge {
                    tally,
                    crowned,
                    standing,
                }
            }
            DuelKind::Trial => {
                let adopted = duel.sides[0] != duel.sides[1] && tally.significance() > 0.0;
                if adopted {
                    self.strategy.adopt(&duel.sides[0]);
                }
                // Rounds of probes follow one another with no generation between. The child is then
                // one, since a champion is known by its generation.
                if std::mem::take(&mut self.course.is_probing) && adopted {
                    return Ok(vec![Event::Fit { tally, adopted }, self.end_generation()]);
                }
                Event::Fit { tally, adopted }
            }
            DuelKind::Check => {
                let check = self.enter_check(tally);
                let proof = self.begin_proof(self.schedule.proof_rounds(&self.course));
                return Ok([check].into_iter().chain(proof).collect());
            }
            DuelKind::Proof => self.end_with_proof(tally),
        };
        let kick = duel.ends_cycle.then(|| self.kick()).transpose()?;
        Ok([event].into_iter().chain(kick).collect())
    }

    fn end_with_proof(&mut self, tally: Tally) -> Event {
        let course = &mut self.course;
        (course.ledger.finished, course.spent_when_proved) = (true, course.ledger.spent);
        course.last_conditions = Some(String::new());
        course.enter_proof(tally, Length::Pairs(tally.rounds()), None, &self.start)
    }
}
