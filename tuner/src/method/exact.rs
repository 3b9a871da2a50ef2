//! The method for exact scores, where the best so far needs neither challenges nor a proof.

use super::{Driver, Event};
use crate::base::error::Result;
use crate::objective::Measurement;
use crate::plan::config::Budget;
use crate::strategy::Generation;

/// A search has run out of new values after so many generations in a row that had none.
const MOST_IDLE: u64 = 2000;

impl Driver {
    pub(super) fn climb(&mut self) -> Result<Vec<Event>> {
        if self.state.spent.count == 0 {
            self.measure_start()?;
            return Ok(vec![self.path_point()]);
        }
        let has_converged = self.strategy.has_converged();
        if !self.affords(self.schedule.generation_cost)
            || self.strategy.is_exhausted()
            || self.state.idle >= MOST_IDLE
            || (has_converged && !self.schedule.kicks)
        {
            self.state.spent.count += self.objective.conclude()?;
            if self.state.best != self.start {
                self.state.spent.count += self.objective.confirm_best()?;
            }
            self.objective.check_in_step()?;
            self.state.finish();
            return Ok(vec![self.path_point()]);
        }
        let (mut events, before) = (Vec::new(), self.state.spent.count);
        if has_converged {
            events.push(self.kick());
        } else if self.strategy.needs_refining(self.state.generations) {
            self.refine()?;
        }
        self.live_generation()?;
        self.state.idle = if self.state.spent.count == before {
            self.state.idle + 1
        } else {
            0
        };
        self.crown_best();
        // A formula has thousands of generations a second, so the journal holds ever fewer.
        if self.state.claim_path_point() {
            events.push(self.path_point());
        }
        Ok(events)
    }

    /// Cuts a generation down to what the budget has left, where the strategy can take that.
    pub(super) fn trim(&self, generation: &mut Generation) {
        if let (Budget::Count(_), true) = (self.schedule.budget, self.strategy.takes_any_part()) {
            let spare = self.schedule.generation_cost - 1;
            let left = (self.schedule.left(&self.state) as u64).saturating_sub(spare);
            generation
                .candidates
                .truncate(self.objective.affordable(&generation.candidates, left));
        }
    }

    fn affords(&self, count: u64) -> bool {
        let left = self.schedule.left(&self.state);
        match self.schedule.budget {
            Budget::Count(_) => left >= count as f64,
            Budget::Time(_) => left > 0.0,
        }
    }

    fn refine(&mut self) -> Result<()> {
        let allowance = match self.schedule.budget {
            Budget::Count(total) => total - self.state.spent.count - self.schedule.generation_cost,
            Budget::Time(_) => u64::MAX,
        };
        let (refined, evaluations) = self.objective.refine(&self.strategy.parent(), allowance)?;
        self.state.spent.count += evaluations;
        if let Some(refined) = refined {
            self.strategy.adopt(&refined);
        }
        Ok(())
    }

    fn measure_start(&mut self) -> Result<()> {
        let generation = Generation {
            candidates: vec![self.start.clone()],
            pairings: Vec::new(),
        };
        self.objective.score(&generation)?;
        self.state.spent.count += self.objective.cost(&generation);
        self.state.spent.count += self.objective.confirm_best()?;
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
