//! The method for exact scores, where the best so far needs neither challenges nor a proof.

use super::{Driver, Event};
use crate::config::Budget;
use crate::error::Result;
use crate::objective::Measurement;
use crate::strategy::Generation;

/// Generations between two offers of a child that the objective finds by its own means.
const REFINING_INTERVAL: u64 = 50;

impl Driver {
    pub(super) fn climb(&mut self) -> Result<Vec<Event>> {
        if self.state.spent.count == 0 {
            self.measure_start()?;
            return Ok(vec![self.path_point()]);
        }
        let has_converged = self.strategy.has_converged();
        if !self.affords(self.schedule.generation_cost)
            || self.strategy.is_exhausted()
            || (has_converged && !self.schedule.kicks)
        {
            self.objective.conclude();
            self.state.finish();
            return Ok(vec![self.path_point()]);
        }
        let mut events = Vec::new();
        if has_converged {
            events.push(self.kick());
        } else if self.state.generations.is_multiple_of(REFINING_INTERVAL) {
            self.refine();
        }
        self.live_generation()?;
        self.crown_best();
        // A formula has thousands of generations a second, so the journal holds ever fewer.
        if self.state.claim_path_point() {
            events.push(self.path_point());
        }
        Ok(events)
    }

    fn affords(&self, count: u64) -> bool {
        let left = self.schedule.left(&self.state);
        match self.schedule.budget {
            Budget::Count(_) => left >= count as f64,
            Budget::Time(_) => left > 0.0,
        }
    }

    fn refine(&mut self) {
        let allowance = match self.schedule.budget {
            Budget::Count(total) => total - self.state.spent.count - self.schedule.generation_cost,
            Budget::Time(_) => u64::MAX,
        };
        let (refined, evaluations) = self.objective.refine(&self.strategy.parent(), allowance);
        self.state.spent.count += evaluations;
        if let Some(refined) = refined {
            self.strategy.adopt(&refined);
        }
    }

    fn measure_start(&mut self) -> Result<()> {
        let generation = Generation {
            candidates: vec![self.start.clone()],
            pairings: Vec::new(),
        };
        self.objective.score(&generation)?;
        self.state.spent.count += self.objective.cost(&generation);
        self.crown_best();
        Ok(())
    }

    fn crown_best(&mut self) {
        let state = &mut self.state;

        if let Some(Measurement { values, .. }) = self.objective.counters().measurements.last()
            && *values != state.best
        {
            state.best.clone_from(values);
            state.champion.values.clone_from(values);
            (state.champion.generation, state.champion.cycle) = (state.generations, state.kicks);
        }
    }

    fn path_point(&self) -> Event {
        Event::Generation {
            mutation_size: self.strategy.mutation_size(),
            believed_gain: None,
            parent: Some(self.state.best.clone()),
            value: self.objective.counters().score_of(&self.state.best),
        }
    }
}
