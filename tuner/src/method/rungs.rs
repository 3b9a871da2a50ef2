//! What games cost on each rung of the ladder. Rung 0 is the target.

use super::{Driver, RunState};
use crate::chess::game::Limit;
use crate::plan::Plan;

impl RunState {
    /// The games of the budget, from the target down.
    pub fn games_by_limit(&self, plan: &Plan) -> Vec<(Limit, u64)> {
        let at_target = self
            .spent
            .count
            .saturating_sub(self.cheap_games.iter().sum());
        let counts = [at_target]
            .into_iter()
            .chain(self.cheap_games.iter().copied());
        (plan
            .limits()
            .into_iter()
            .zip(counts.chain(std::iter::repeat(0))))
        .collect()
    }

    /// That of the proof that speaks for the run, or else the target.
    pub fn limit_of_verdict(&self, plan: &Plan) -> Option<Limit> {
        let other = self
            .current_proof()
            .and_then(|proof| proof.limit.as_deref());
        (other.and_then(Limit::from_words)).or(plan.task.games().map(|games| games.rules.limit))
    }
}

impl Driver {
    /// What a game on `rung` costs, in thousandths of one at the target.
    fn thousandths(&self, rung: usize) -> i64 {
        let cost = rung.checked_sub(1).and_then(|at| self.rung_costs.get(at));
        cost.map_or(1000, |cost| (1000.0 * cost).round().max(1.0) as i64)
    }

    /// Counts games, or evaluations, against the budget.
    pub(super) fn spend(&mut self, rung: usize, count: u64) {
        self.state.spent.count += count;
        self.state.spent.extra += count as i64 * (self.thousandths(rung) - 1000);
        if let Some(at) = rung.checked_sub(1) {
            self.state.cheap_games.resize(self.rung_costs.len(), 0);
            self.state.cheap_games[at] += count;
        }
    }

    pub(super) fn cheapest_rung(&self) -> usize {
        self.rung_costs.len()
    }

    /// The pairs on the cheapest rung that cost as much as `games` at the target.
    pub(super) fn cheapest_rounds(&self, games: f64) -> u64 {
        (500.0 * games) as u64 / self.thousandths(self.cheapest_rung()) as u64
    }
}
