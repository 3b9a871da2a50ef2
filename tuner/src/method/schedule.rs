//! How a budget is shared between tuning, challenges and the proof.

use super::{BudgetPeriod, RunState, Spent};
use crate::base::stats::{PAIR_DEVIATION, normal_quantile, risk};
use crate::plan::config::Budget;

/// Challenges at regular intervals. With those before kicks, they take about a tenth of the budget.
const CHALLENGES: u32 = 8;
const CHALLENGES_SHARE: f64 = 0.1;
const CHALLENGE_SHARE: f64 = CHALLENGES_SHARE / CHALLENGES as f64;
/// Kicks shorten challenges to no less than this share, and stop when even those overspend so far.
const SHORTEST_CHALLENGE: f64 = 0.125;
const OVERSPENT_SHARE: f64 = 0.125;
const PROOF_SHARE: f64 = 0.1;
/// Later than this, a kicked line has no time to catch up.
const LAST_KICK: f64 = 0.85;
/// A duel is played in parts of about this length.
const PART_SECONDS: f64 = 2.0;
/// The time over which the pace is averaged.
const PACE_SECONDS: f64 = 30.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub budget: Budget,
    /// The most games, or evaluations, that one generation takes.
    pub generation_cost: u64,
    /// Whether a converged parent is kicked.
    pub kicks: bool,
}

impl Schedule {
    fn total(&self) -> f64 {
        match self.budget {
            Budget::Count(count) => count as f64,
            Budget::Time(span) => span.0,
        }
    }

    fn measure(&self, spent: Spent) -> f64 {
        match self.budget {
            Budget::Count(_) => spent.cost(),
            Budget::Time(_) => spent.seconds,
        }
    }

    /// The games that an amount of the budget buys.
    fn buys(&self, state: &RunState, amount: f64) -> f64 {
        match self.budget {
            Budget::Count(_) => amount,
            Budget::Time(_) => amount * state.pace,
        }
    }

    /// The budget since the run last finished, of which the duels take their shares.
    fn allowance(&self, state: &RunState) -> f64 {
        self.total() - self.measure(state.spent_when_proved)
    }

    /// Where tuning ends, to leave room for the last challenge and the proof.
    fn tuning_end(&self, state: &RunState) -> f64 {
        self.total() - (PROOF_SHARE + CHALLENGE_SHARE) * self.allowance(state)
    }

    /// What is left of the budget, in its own measure.
    pub fn left(&self, state: &RunState) -> f64 {
        self.total() - self.measure(state.spent)
    }

    /// The smallest count that has room for a generation.
    pub fn least_count(&self, state: &RunState) -> u64 {
        let before = state.spent_when_proved.cost();
        let needed = state.spent.cost() - before + self.generation_cost as f64;
        (before + needed / (1.0 - PROOF_SHARE - CHALLENGE_SHARE)) as u64 + 1
    }

    /// Whether a generation and `more` still fit before the end of tuning.
    pub fn has_room(&self, state: &RunState, more: u64) -> bool {
        let is_pace_unknown = matches!(self.budget, Budget::Time(_)) && state.pace == 0.0;
        is_pace_unknown || self.room(state) >= (self.generation_cost + more) as f64
    }

    /// The games that still fit before the end of tuning.
    pub fn room(&self, state: &RunState) -> f64 {
        self.buys(state, self.tuning_end(state) - self.measure(state.spent))
    }

    /// How much of the present period's tuning is done, from 0 to 1.
    pub fn period_fraction(&self, state: &RunState) -> f64 {
        let start = self.measure(state.period.start);
        let length = self.tuning_end(state) - start;
        if length > 0.0 {
            ((self.measure(state.spent) - start) / length).clamp(0.0, 1.0)
        } else {
            1.0
        }
    }

    pub fn progress(&self, state: &RunState) -> f64 {
        let from = state.period.start_progress;
        (from + (1.0 - from) * self.period_fraction(state)).max(state.progress)
    }

    /// How many regular challenges should have been heard in this period by now.
    pub fn challenges_due(&self, state: &RunState) -> u32 {
        (self.period_fraction(state) * f64::from(CHALLENGES)) as u32
    }

    /// Whether a kick, and the challenge before it, can be paid for.
    pub fn affords_kick(&self, state: &RunState) -> bool {
        let allowed = OVERSPENT_SHARE * state.spent.cost();
        self.kicks
            && self.period_fraction(state) < LAST_KICK
            && state.spent_on_challenges as f64 <= allowed
    }

    /// The rounds that a share of the budget buys.
    pub fn rounds(&self, state: &RunState, share: f64) -> u64 {
        ((self.buys(state, share * self.allowance(state)) / 2.0) as u64).max(1)
    }

    pub fn challenge_rounds(&self, state: &RunState) -> u64 {
        self.rounds(state, CHALLENGE_SHARE)
    }

    /// Once kicks call for more challenges than the regular ones, each gets what the challenges'
    /// share has left so far.
    pub fn shared_challenge_rounds(&self, state: &RunState) -> u64 {
        let left = CHALLENGES_SHARE * state.spent.cost() - state.spent_on_challenges as f64;
        let shortest = self.rounds(state, SHORTEST_CHALLENGE * CHALLENGE_SHARE);
        ((left / 2.0) as u64).clamp(shortest, self.challenge_rounds(state))
    }

    /// All that is left. If a long generation overran the time, the proof still gets its share.
    pub fn proof_rounds(&self, state: &RunState) -> u64 {
        let left = (self.buys(state, self.left(state)) / 2.0) as u64;
        match self.budget {
            Budget::Count(_) => left,
            Budget::Time(_) => left.max(self.rounds(state, PROOF_SHARE)),
        }
    }

    /// The rounds in one part of a duel. Results do not depend on it.
    pub fn part_rounds(&self, state: &RunState) -> u64 {
        ((state.pace * PART_SECONDS) as u64)
            .max(self.generation_cost)
            .div_ceil(2)
    }
}

/// The games in the proof of a run of `games`, and the Elo that pass it four times in five.
pub(crate) fn provable_gain(games: f64) -> (u64, f64) {
    let pairs = (PROOF_SHARE * games / 2.0).max(1.0).floor();
    let deviations = normal_quantile(1.0 - risk(1)) + normal_quantile(0.8);
    (2 * pairs as u64, deviations * PAIR_DEVIATION / pairs.sqrt())
}

impl RunState {
    /// Counts the time that work of this `cost`, already counted, has taken.
    pub fn add_time(&mut self, cost: f64, seconds: f64) {
        self.spent.seconds += seconds;
        if cost > 0.0 && seconds > 0.0 {
            let weight = if self.pace == 0.0 {
                1.0
            } else {
                (seconds / PACE_SECONDS.min(self.spent.seconds)).min(1.0)
            };
            self.pace += weight * (cost / seconds - self.pace);
        }
    }

    /// Begins a period under a new budget. Mutations go on shrinking from where they are.
    pub fn begin_period(&mut self) {
        self.period = BudgetPeriod {
            start: self.spent,
            start_progress: self.progress,
            ..BudgetPeriod::default()
        };
        self.finished = false;
    }
}
