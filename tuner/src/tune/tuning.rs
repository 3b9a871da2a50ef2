//! The method, one step at a time: breed, score, learn; challenge, kick, fit; prove.

use serde::{Deserialize, Serialize};

use super::crosstable::crosstable;
use super::proof::Further;
use super::strategy::Strategy;
use super::{Champion, Course, DuelKind, Judge, Judged, Schedule};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::ledger::{Event, Portrait};
use crate::base::streams::{Purpose, stream};
use crate::function::Requirements;
use crate::surrogate::{Memory, Surrogate};

/// A run in memory. After a step that failed, it cannot go on.
pub(crate) struct Tuning {
    pub(super) strategy: Box<dyn Strategy>,
    /// What stands in for the strategy where noisy scores are few, and what it alone can keep to.
    pub surrogate: Option<Surrogate>,
    pub requirements: Requirements,
    pub judge: Box<dyn Judge>,
    pub(super) schedule: Schedule,
    pub course: Course,
    pub(super) start: Vec<f64>,
    pub(super) seed: u64,
    pub(super) further: Option<Further>,
}

/// The part of a run that changes with every step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub course: Course,
    pub portrait: Portrait,
    pub strategy: serde_json::Value,
    #[serde(default)]
    pub surrogate: Option<Memory>,
    pub judge: Judged,
}

impl Tuning {
    /// A run at its `start`.
    pub fn new(
        strategy: Box<dyn Strategy>,
        judge: Box<dyn Judge>,
        schedule: Schedule,
        start: Vec<f64>,
        seed: u64,
    ) -> Self {
        Self {
            strategy,
            surrogate: None,
            requirements: Requirements::default(),
            judge,
            schedule,
            course: Course::new(start.clone()),
            start,
            seed,
            further: None,
        }
    }

    pub fn step(&mut self) -> Result<Vec<Event>> {
        if let Some(further) = self.further.clone() {
            return self.prove_further(further);
        }
        self.course.open_proof = None;
        if let Some(duel) = self.course.duel.take() {
            self.play_part_of(duel)
        } else if let Some(events) = self.consult()? {
            Ok(events)
        } else if let Some(challenge) = self.claim_challenge() {
            self.begin_challenge(challenge)
        } else if !self.schedule.has_room(&self.course, 0) {
            self.course.ledger.finished = !self.schedule.has_proof;
            Ok(if self.schedule.has_proof {
                self.begin_verdict()
            } else {
                Vec::new()
            })
        } else if let Some(events) = self.fit_if_due()? {
            Ok(events)
        } else {
            self.breed()
        }
    }

    fn breed(&mut self) -> Result<Vec<Event>> {
        if let Some(claims) = self.judge.claims() {
            self.strategy.hold(&claims);
        }
        let (course, old_parent) = (&mut self.course, self.strategy.parent());
        let mut rng = stream(self.seed, Purpose::Breeding, course.ledger.generations, 0);
        course.progress = self.schedule.progress(course);
        let generation = self.strategy.ask(course.progress, &mut rng);

        let results = self.judge.score(&generation, &mut course.ledger.spent)?;
        self.strategy.tell(&generation, &results);
        course.crosstable = crosstable(&generation, &results, &old_parent);
        Ok(vec![self.end_generation()])
    }

    pub(super) fn end_generation(&mut self) -> Event {
        let (course, now) = (&mut self.course, self.strategy.portrait());
        course.ledger.generations += 1;
        let worths = now.insights.iter().map(|insight| insight.worth);
        Event::Generation {
            mutation_size: now.mutation_size,
            believed_gain: worths.reduce(|sum, worth| sum + worth),
            parent: course.ledger.claim_path_point().then_some(now.parent),
            value: None,
        }
    }

    fn fit_if_due(&mut self) -> Result<Option<Vec<Event>>> {
        let parent = self.strategy.parent();
        let outlook = self.schedule.outlook(&self.course, parent.clone());
        let Some(fitting) = self.judge.fit(outlook, &mut self.course.ledger.spent)? else {
            return Ok(None);
        };
        let has_trial = (fitting.trial).is_some_and(|(child, rounds)| {
            self.begin_duel(DuelKind::Trial, [child, parent], rounds, false)
        });
        self.course.is_probing = fitting.goes_on || (has_trial && self.course.is_probing);
        Ok(Some(Vec::from_iter(fitting.news)))
    }

    pub(super) fn kick(&mut self) -> Result<Event> {
        let mut rng = stream(self.seed, Purpose::Kick, self.course.ledger.generations, 0);
        let (champion, ledger) = (&self.course.champion.values, &mut self.course.ledger);
        self.strategy.kick(champion, &mut rng);
        ledger.kicks += 1;
        // Where the engine crashes, all children may, and then none shows the way back.
        if !(self.judge).can_play([&self.strategy.parent(), champion], &mut ledger.spent)? {
            self.strategy.adopt(champion);
        }
        Ok(Event::Kick)
    }

    /// Whether the next step shows the pace of whole games. What those of the check cost is only a
    /// guess, and the first step after a resume may take its games from receipts.
    pub fn shows_pace(&self, is_first: bool) -> bool {
        match &self.course.duel {
            _ if is_first && self.course.duel_pace > 0.0 => false,
            Some(duel) => duel.kind != DuelKind::Check,
            None => self.course.ledger.generations == 0,
        }
    }

    pub fn uses_budget(&self) -> bool {
        self.further.is_none()
    }

    pub fn is_done(&self) -> bool {
        match self.further {
            None => self.course.ledger.finished,
            Some(_) => self.course.open_proof.is_none(),
        }
    }

    /// Refuses a budget that is too small for anything. It counts in `unit`.
    pub fn check_room(&self, unit: &str) -> Result<()> {
        if self.schedule.has_room(&self.course, 0) {
            return Ok(());
        }
        let cost = self.schedule.generation_cost;
        let least = self.schedule.least_count(&self.course);
        let cause = format!("the budget has no room for a generation of {cost} {unit} and a proof");
        let hint = format!("give at least {least} {unit}; a gain takes thousands to find");
        Err(Error::input(cause).hint(hint))
    }

    pub fn forgo_proof(&mut self) {
        self.schedule.has_proof = false;
    }

    /// Gives the run a new total.
    pub fn set_budget(&mut self, budget: Budget) {
        self.schedule.budget = budget;
        // A duel was sized for the old budget. A proof that is given up has still taken its risk.
        if self.course.duel.take().map(|duel| duel.kind) == Some(DuelKind::Challenge) {
            self.course.challenged_at = 0;
        }
        self.course.begin_period();
    }

    /// Begins at the `champion` of an earlier run, with what its strategy has saved, as far as that
    /// is still of `worth`. Gives the number of weights with evidence.
    pub fn inherit(&mut self, champion: Champion, saved: &serde_json::Value, worth: f64) -> usize {
        let known = self.strategy.inherit(&champion.values, saved, worth);
        self.course.champion = champion;
        known
    }

    pub fn save(&self) -> Saved {
        Saved {
            course: self.course.clone(),
            portrait: self.strategy.portrait(),
            strategy: self.strategy.save(),
            surrogate: self.surrogate.as_ref().map(|one| one.memory.clone()),
            judge: self.judge.save(),
        }
    }

    /// Goes on from `saved`, whose state the judge has been given.
    pub fn restore(&mut self, saved: &Saved) -> Result<()> {
        self.course.clone_from(&saved.course);
        self.surrogate = Surrogate::restore(self.surrogate.take(), saved.surrogate.clone())?;
        self.strategy.restore(saved.strategy.clone())
    }
}
