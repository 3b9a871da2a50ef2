//! A run of either kind in memory, and the loop that does its steps.

use super::State;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::ledger::{Entry, Ledger};
use crate::base::stop;
use crate::minimize::Climb;
use crate::system::Stopwatch;
use crate::tune::Tuning;

#[allow(clippy::large_enum_variant, reason = "a process has only one")]
pub(crate) enum Work {
    Tune(Tuning),
    Minimize(Climb),
}

impl Work {
    /// Works to the end. `between` is called after each step, when the run can be saved.
    pub fn run(&mut self, mut between: impl FnMut(&Self, Vec<Entry>) -> Result<()>) -> Result<()> {
        let (mut stopwatch, mut is_first) = (Stopwatch::start(), true);
        while !self.is_done() {
            stop::check()?;
            let (before, uses_budget) = (self.ledger().spent.cost.games(), self.uses_budget());
            let shows_pace = matches!(self, Self::Tune(tuning) if tuning.shows_pace(is_first));
            is_first = false;
            let events = match self {
                Self::Tune(tuning) => tuning.step(),
                Self::Minimize(climb) => climb.step(),
            }?;
            if uses_budget {
                let (cost, seconds) = (self.ledger().spent.cost.games() - before, stopwatch.lap());
                self.ledger().add_time(cost, seconds);
                if let (Self::Tune(Tuning { course, .. }), true) = (&mut *self, shows_pace) {
                    course.duel_pace = course.ledger.next_pace(course.duel_pace, cost, seconds);
                }
            }
            let ledger = self.ledger();
            let entries = events.into_iter().map(|one| ledger.entry(one)).collect();
            between(self, entries)?;
        }
        Ok(())
    }

    pub(super) fn ledger(&mut self) -> &mut Ledger {
        match self {
            Self::Tune(tuning) => &mut tuning.course.ledger,
            Self::Minimize(climb) => &mut climb.ledger,
        }
    }

    pub(super) fn uses_budget(&self) -> bool {
        !matches!(self, Self::Tune(tuning) if !tuning.uses_budget())
    }

    pub(super) fn is_done(&self) -> bool {
        match self {
            Self::Tune(tuning) => tuning.is_done(),
            Self::Minimize(climb) => climb.ledger.finished,
        }
    }

    /// Refuses a budget that is too small for anything. It counts in `unit`.
    pub(super) fn check_room(&self, unit: &str) -> Result<()> {
        match self {
            Self::Tune(tuning) => tuning.check_room(unit),
            Self::Minimize(_) => Ok(()),
        }
    }

    /// Gives the run a new total.
    pub(super) fn set_budget(&mut self, budget: Budget, unit: &str) -> Result<()> {
        self.ledger().check_total(budget, unit)?;
        match self {
            Self::Tune(tuning) => tuning.set_budget(budget),
            Self::Minimize(climb) => (climb.budget, climb.ledger.finished) = (budget, false),
        }
        self.check_room(unit)
    }

    /// Goes on from `state`, though the function `has_changed`.
    pub(super) fn restore(&mut self, state: &State, has_changed: bool) -> Result<()> {
        match (self, state) {
            (Self::Tune(tuning), State::Tune(saved)) => tuning.restore(saved),
            (Self::Minimize(climb), State::Minimize(saved)) => climb.restore(saved, has_changed),
            _ => Err(Error::input("the checkpoint is of another kind of run")),
        }
    }

    pub fn state(&self) -> State {
        match self {
            Self::Tune(tuning) => State::Tune(Box::new(tuning.save())),
            Self::Minimize(climb) => State::Minimize(Box::new(climb.save())),
        }
    }
}
