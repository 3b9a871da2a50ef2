//! The method, one step at a time: breed, score, learn; challenge, kick, fit; prove.

use super::events::crosstable;
use super::schedule::Schedule;
use super::{Champion, DuelKind, Event, Fitter, RunState};
use crate::base::error::{Error, Result};
use crate::base::stats::Length;
use crate::base::stop;
use crate::base::streams::{Purpose, stream};
use crate::objective::{Counters, Objective, ObjectiveState};
use crate::plan::Plan;
use crate::plan::config::{Budget, Span};
use crate::strategy::{Generation, Lessons, Results, Strategy};
use crate::system::Stopwatch;

/// What a driver is set to do.
#[derive(Clone, Debug)]
pub(crate) enum Work {
    /// Spend the budget on games or noisy scores, and prove the gain.
    Tune,
    /// Spend it on exact scores.
    Climb,
    /// Play the open proof, outside the budget. `limit` is that of its games, if not the run's own.
    Prove {
        length: Length,
        limit: Option<String>,
    },
}

/// A run in memory. After a step that failed, it must be restored before it goes on.
pub(crate) struct Driver {
    pub work: Work,
    pub strategy: Box<dyn Strategy>,
    pub objective: Box<dyn Objective>,
    pub fitter: Option<Fitter>,
    pub(super) schedule: Schedule,
    /// What a game on each rung below the target costs.
    pub(super) rung_costs: Vec<f64>,
    pub state: RunState,
    pub(super) start: Vec<f64>,
    pub(super) seed: u64,
}

/// The part of a driver that changes with every step.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub state: RunState,
    pub strategy: serde_json::Value,
    pub objective: ObjectiveState,
    pub counters: Counters,
}

impl Driver {
    /// A run at its start, with no fitted child. No generation costs more than `generation_cost`.
    pub fn new(plan: &Plan, objective: Box<dyn Objective>, generation_cost: u64) -> Result<Self> {
        Ok(Self {
            work: if plan.task.is_exact() {
                Work::Climb
            } else {
                Work::Tune
            },
            strategy: plan.strategy()?,
            objective,
            fitter: None,
            schedule: Schedule {
                budget: plan.budget(),
                generation_cost,
                kicks: plan.config().method.kicks,
            },
            rung_costs: plan.config().method.rung_costs.clone(),
            state: RunState::new(plan.space.start()),
            start: plan.space.start(),
            seed: plan.seed(),
        })
    }

    /// Does the work to its end. `between` is called after each step, when the run can be saved.
    pub fn run(
        &mut self,
        mut between: impl FnMut(&mut Self, Vec<Event>) -> Result<()>,
    ) -> Result<()> {
        let mut stopwatch = Stopwatch::start();
        while !self.is_done() {
            stop::check()?;
            let before = self.state.spent.cost();
            let events = self.step()?;
            if self.uses_budget() {
                self.state.open_proof = None;
                let cost = self.state.spent.cost() - before;
                self.state.add_time(cost, stopwatch.lap());
            }
            between(self, events)?;
        }
        Ok(())
    }

    pub fn uses_budget(&self) -> bool {
        !matches!(self.work, Work::Prove { .. })
    }

    pub fn is_done(&self) -> bool {
        match self.uses_budget() {
            true => self.state.finished,
            false => self.state.open_proof.is_none(),
        }
    }

    pub(super) fn step(&mut self) -> Result<Vec<Event>> {
        let is_duel = self.state.duel.is_some();
        let events = match self.work.clone() {
            Work::Tune => self.tune()?,
            Work::Climb => self.climb()?,
            Work::Prove { length, limit } => self.prove_further(length, limit)?,
        };
        if let Some(fitter) = &mut self.fitter {
            let samples = self.objective.take_samples();
            if (self.state.probing.iter()).all(|probing| probing.survey.is_some()) {
                fitter.keep(samples, is_duel);
            }
        }
        Ok(events)
    }

    fn tune(&mut self) -> Result<Vec<Event>> {
        if let Some(duel) = self.state.duel.take() {
            self.play_part_of(duel)
        } else if let Some(challenge) = self.claim_challenge() {
            Ok(self.begin_challenge(challenge))
        } else if !self.schedule.has_room(&self.state, 0) {
            Ok(self.begin_proof())
        } else if let Some(events) = self.fit_if_due()? {
            Ok(events)
        } else {
            self.breed()
        }
    }

    /// Breeds a generation, scores it, and learns from it.
    pub fn live_generation(&mut self) -> Result<(Generation, Results)> {
        let mut rng = stream(self.seed, Purpose::Breeding, self.state.generations, 0);
        self.state.progress = self.schedule.progress(&self.state);
        let mut generation = self.strategy.ask(self.state.progress, &mut rng);
        self.trim(&mut generation);
        let rung = self.strategy.rung();
        self.objective.set_rung(rung);
        let results = self.objective.score(&generation)?;
        self.strategy.tell(&generation, &results);
        self.state.generations += 1;
        self.spend(rung, self.objective.cost(&generation));
        Ok((generation, results))
    }

    fn breed(&mut self) -> Result<Vec<Event>> {
        let old_parent = self.strategy.parent();
        let (generation, results) = self.live_generation()?;
        self.state.crosstable = crosstable(&generation, &results, &old_parent);
        let insights = self.strategy.insights();
        Ok(vec![Event::Generation {
            mutation_size: self.strategy.mutation_size(),
            believed_gain: insights.map(|all| all.iter().map(|insight| insight.worth).sum()),
            parent: (self.state.claim_path_point()).then(|| self.strategy.parent()),
            value: None,
        }])
    }

    pub(super) fn kick(&mut self) -> Event {
        let mut rng = stream(self.seed, Purpose::Kick, self.state.generations, 0);
        self.strategy.kick(&self.state.champion.values, &mut rng);
        self.state.kicks += 1;
        Event::Kick
    }

    /// Refuses a budget that is too small for anything. It counts in `unit`.
    pub fn check_room(&self, unit: &str) -> Result<()> {
        if self.schedule.has_room(&self.state, 0)
            || (self.strategy.takes_any_part() && self.schedule.left(&self.state) > 0.0)
        {
            return Ok(());
        }
        let cost = self.schedule.generation_cost;
        let least = self.schedule.least_count(&self.state);
        let cause = format!("the budget has no room for a generation of {cost} {unit} and a proof");
        let hint = format!("give at least {least} {unit}; a gain takes thousands to find");
        Err(Error::input(cause).hint(hint))
    }

    /// Gives the run a new total.
    pub fn set_budget(&mut self, budget: Budget, unit: &str) -> Result<()> {
        self.schedule.budget = budget;
        if self.schedule.left(&self.state) <= 0.0 {
            let (count, time) = (
                self.state.spent.cost().ceil(),
                Span(self.state.spent.seconds),
            );
            let error = Error::input(format!("the run has already had {count} {unit} in {time}"));
            return Err(error.hint("the budget is the new total, so give a larger one"));
        }
        self.check_room(unit)?;
        // A duel was sized for the old budget. A proof that is given up has still taken its risk.
        if self.state.duel.take().map(|duel| duel.kind) == Some(DuelKind::Challenge) {
            self.state.challenged_at = 0;
        }
        self.state.begin_period();
        Ok(())
    }

    /// Begins at the `champion` of an earlier run, with what that has learned on each rung.
    pub fn inherit(&mut self, champion: Champion, lessons: &[Option<Lessons>]) {
        self.strategy.inherit(&champion.values, lessons);
        self.state.champion = champion;
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            state: self.state.clone(),
            strategy: self.strategy.save(),
            objective: self.objective.save(),
            counters: self.objective.counters().clone(),
        }
    }

    pub fn restore(&mut self, snapshot: Snapshot) -> Result<()> {
        self.state = snapshot.state;
        self.strategy.restore(snapshot.strategy)?;
        (self.objective).restore(snapshot.objective, snapshot.counters)
    }
}
