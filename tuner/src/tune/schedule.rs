//! How a budget is shared between tuning, challenges and the proof.

use super::Course;

use crate::base::budget::{Budget, Cost};
use crate::base::stats::{PAIR_DEVIATION, normal_quantile, risk};
use crate::texel::Outlook;

/// Challenges at regular intervals, and the share of the budget that they take with those before kicks.
const CHALLENGES: u32 = 5;
const CHALLENGES_SHARE: f64 = 0.06;
const CHALLENGE_SHARE: f64 = CHALLENGES_SHARE / CHALLENGES as f64;
/// Kicks shorten challenges to no less than this share, and stop when even those overspend so far.
const SHORTEST_CHALLENGE: f64 = 0.125;
const OVERSPENT_SHARE: f64 = 0.085;
/// What is kept for the proof: less if the challenges have shown a clear gain. A check takes a part of it.
const PROOF_SHARE: f64 = 0.25;
const EASY_PROOF_SHARE: f64 = 0.1;
const CHECK_PART: f64 = 0.25;
/// Later than this, a kicked line has no time to catch up.
const LAST_KICK: f64 = 0.85;
/// A duel is played in parts of about this length.
const PART_SECONDS: f64 = 2.0;

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub budget: Budget,
    /// The most games, or evaluations, that one generation takes.
    pub generation_cost: u64,
    /// Whether a converged parent is kicked.
    pub kicks: bool,
    pub has_proof: bool,
    /// The limit of the check before the proof, in words, and what a game of it costs.
    pub check: Option<(String, Cost)>,
}

impl Schedule {
    /// The whole games that an amount of the budget buys.
    pub fn buys(&self, course: &Course, amount: f64) -> f64 {
        match self.budget {
            Budget::Count(_) => amount,
            Budget::Time(_) => amount * course.duel_pace,
        }
    }

    /// The budget since the run last finished, of which the duels take their shares.
    pub fn allowance(&self, course: &Course) -> f64 {
        self.budget.total() - self.budget.measure(course.spent_when_proved)
    }

    /// Where tuning ends, to leave room for the last challenge and the proof.
    fn tuning_end(&self, course: &Course) -> f64 {
        self.budget.total()
            - (f64::from(self.has_proof) * proof_share(course) + CHALLENGE_SHARE)
                * self.allowance(course)
    }

    /// What is left of the budget, in its own measure.
    pub fn left(&self, course: &Course) -> f64 {
        self.budget.total() - self.budget.measure(course.ledger.spent)
    }

    /// The smallest count that has room for a generation.
    pub fn least_count(&self, course: &Course) -> u64 {
        let before = course.spent_when_proved.cost.games();
        let needed = course.ledger.spent.cost.games() - before + self.generation_cost as f64;
        (before + needed / (1.0 - PROOF_SHARE - CHALLENGE_SHARE)) as u64 + 1
    }

    /// Whether a generation and `more` still fit before the end of tuning.
    pub fn has_room(&self, course: &Course, more: u64) -> bool {
        let is_pace_unknown = matches!(self.budget, Budget::Time(_)) && course.duel_pace == 0.0;
        is_pace_unknown || self.room(course) >= (self.generation_cost + more) as f64
    }

    /// The games that still fit before the end of tuning.
    pub fn room(&self, course: &Course) -> f64 {
        self.buys(
            course,
            self.tuning_end(course) - self.budget.measure(course.ledger.spent),
        )
    }

    /// How much of the present period's tuning is done, from 0 to 1.
    pub fn period_fraction(&self, course: &Course) -> f64 {
        let start = self.budget.measure(course.period.start);
        let length = self.tuning_end(course) - start;
        if length > 0.0 {
            ((self.budget.measure(course.ledger.spent) - start) / length).clamp(0.0, 1.0)
        } else {
            1.0
        }
    }

    pub fn progress(&self, course: &Course) -> f64 {
        let from = course.period.start_progress;
        (from + (1.0 - from) * self.period_fraction(course)).max(course.progress)
    }

    /// How many regular challenges should have been heard in this period by now.
    pub fn challenges_due(&self, course: &Course) -> u32 {
        (self.period_fraction(course) * f64::from(CHALLENGES)) as u32
    }

    /// Whether a kick, and the challenge before it, can be paid for.
    pub fn affords_kick(&self, course: &Course) -> bool {
        let allowed = OVERSPENT_SHARE * course.ledger.spent.cost.games();
        self.kicks
            && self.period_fraction(course) < LAST_KICK
            && course.spent_on_challenges as f64 <= allowed
    }

    /// The rounds that a share of the budget buys.
    pub fn rounds(&self, course: &Course, share: f64) -> u64 {
        ((self.buys(course, share * self.allowance(course)) / 2.0) as u64).max(1)
    }

    pub fn challenge_rounds(&self, course: &Course) -> u64 {
        self.rounds(course, CHALLENGE_SHARE)
    }

    /// Once kicks call for more challenges than the regular ones, each gets what the challenges'
    /// share has left so far.
    pub fn shared_challenge_rounds(&self, course: &Course) -> u64 {
        let left =
            CHALLENGES_SHARE * course.ledger.spent.cost.games() - course.spent_on_challenges as f64;
        let shortest = self.rounds(course, SHORTEST_CHALLENGE * CHALLENGE_SHARE);
        ((left / 2.0) as u64).clamp(shortest, self.challenge_rounds(course))
    }

    /// All that is left. If a long generation overran the time, the proof still gets its least share.
    pub fn proof_rounds(&self, course: &Course) -> u64 {
        let left = (self.buys(course, self.left(course)) / 2.0) as u64;
        match self.budget {
            Budget::Count(_) => left,
            Budget::Time(_) => left.max(self.rounds(course, (1.0 - CHECK_PART) * EASY_PROOF_SHARE)),
        }
    }

    pub fn check_rounds(&self, course: &Course) -> u64 {
        let left = match self.budget {
            Budget::Count(_) => self.left(course),
            Budget::Time(_) => self
                .left(course)
                .max(EASY_PROOF_SHARE * self.allowance(course)),
        };
        self.check_within(CHECK_PART * self.buys(course, left) / 2.0)
    }

    /// The rounds of the check that goes with a proof of so many `rounds` outside the budget.
    pub fn check_rounds_beside(&self, rounds: u64) -> u64 {
        self.check_within(rounds as f64 * CHECK_PART / (1.0 - CHECK_PART))
    }

    /// The rounds of the check that cost as much as so many `rounds` at the target.
    fn check_within(&self, rounds: f64) -> u64 {
        (self.check.as_ref()).map_or(0, |(_, cost)| cost.within(rounds))
    }

    /// What a fitted child needs to know.
    pub fn outlook(&self, course: &Course, parent: Vec<f64>) -> Outlook {
        Outlook {
            parent,
            allowance: self.buys(course, self.allowance(course)),
            room: self.room(course),
            pace: matches!(self.budget, Budget::Time(_)).then_some(course.duel_pace),
            generation_cost: self.generation_cost,
            part_rounds: self.part_rounds(course),
            period: (course.period.start.count, self.period_fraction(course)),
        }
    }

    /// The rounds in one part of a duel. Results do not depend on it.
    pub fn part_rounds(&self, course: &Course) -> u64 {
        ((course.duel_pace * PART_SECONDS) as u64)
            .max(self.generation_cost)
            .div_ceil(2)
    }
}

fn proof_share(course: &Course) -> f64 {
    let is_clear = course
        .champion
        .lead()
        .is_some_and(|lead| lead.value > lead.error);
    if is_clear {
        EASY_PROOF_SHARE
    } else {
        PROOF_SHARE
    }
}

/// The most games in the proof of a run that buys so many whole `games`, and the Elo that pass it four times in five.
pub(crate) fn provable_gain(games: f64, has_check: bool) -> (u64, f64) {
    let share = PROOF_SHARE * (1.0 - CHECK_PART * f64::from(has_check));
    let pairs = (share * games / 2.0).max(1.0).floor();
    let deviations = normal_quantile(1.0 - risk(1)) + normal_quantile(0.8);
    (2 * pairs as u64, deviations * PAIR_DEVIATION / pairs.sqrt())
}
