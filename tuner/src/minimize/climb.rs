//! The method for exact scores, one step at a time.

use serde::{Deserialize, Serialize};

use super::fit::Restarts;
use super::regression::Summary;
use super::scores::Outcome;
use super::{Scores, Search};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::ledger::{Event, Ledger, Portrait};
use crate::base::space::Plain;
use crate::base::streams::{Purpose, stream};
use crate::function::Evaluations;
use crate::surrogate::{Memory, Surrogate};

/// A search has run out of new values after so many generations in a row that had none.
const MOST_IDLE: u64 = 2000;

/// Beside another search, a fit's slopes improve its parent after so many generations.
const DESCENT_INTERVAL: u64 = 50;

/// A run in memory. After a step that failed, it cannot go on.
pub(crate) struct Climb {
    /// What spends the first evaluations, until the search takes over.
    pub surrogate: Option<Surrogate>,
    /// None where a fit is left to its slopes.
    pub search: Option<Box<dyn Search>>,
    pub restarts: Restarts,
    /// The parameters as the search sees them.
    pub plain: Plain,
    pub scores: Scores,
    pub budget: Budget,
    /// Whether a converged search is kicked.
    pub kicks: bool,

    pub seed: u64,
    pub ledger: Ledger,
    /// The latest generations that had only known values.
    pub idle: u64,
    /// Whether the start has yet to be measured with the function as it now is.
    pub needs_start: bool,
}

/// The part of a run that changes with every step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub ledger: Ledger,
    pub idle: u64,
    pub needs_start: bool,
    pub portrait: Portrait,
    #[serde(default)]
    pub surrogate: Option<Memory>,
    pub search: serde_json::Value,
    #[serde(default)]
    pub restarts: Restarts,
    pub evaluations: Evaluations,
    /// Of a fit that has ended.
    pub fit: Option<Summary>,
}

impl Saved {
    /// Whether the budget ended before the first search had come to rest.
    pub fn is_cut_short(&self) -> bool {
        let is_early = self.ledger.kicks == 0 && self.idle == 0 && !self.portrait.has_converged;
        self.ledger.finished && (is_early || self.restarts.is_unsettled())
    }
}

impl Climb {
    pub fn step(&mut self) -> Result<Vec<Event>> {
        if std::mem::take(&mut self.needs_start) {
            self.begin()?;
            return Ok(vec![self.path_point()]);
        }
        let (mut events, before) = (Vec::new(), self.ledger.spent.count);
        let spare = self.left().saturating_sub(self.scores.closing_cost());
        let is_stuck = self.portrait().has_converged && !self.restarts.is_busy();
        let is_exhausted = self.search.is_none() && self.restarts.is_exhausted();
        if spare == 0 || self.idle >= MOST_IDLE || (is_stuck && (is_exhausted || !self.kicks)) {
            return self.conclude();
        }
        events.extend(is_stuck.then(|| self.kick()));
        if self.surrogate.is_some() {
            self.consult(spare)?;
        } else if !self.restarts.is_busy() {
            self.breed(spare)?;
        } else if !(self.scores).descend(&mut self.restarts, spare, &mut self.ledger)? {
            return self.conclude();
        } else if !self.restarts.is_busy() {
            self.adopt_best();
        }
        self.ledger.generations += 1;
        let is_idle = self.ledger.spent.count == before;
        self.idle = if is_idle { self.idle + 1 } else { 0 };
        // A formula has thousands of generations a second, so the journal holds ever fewer.
        events.extend(self.ledger.claim_path_point().then(|| self.path_point()));
        Ok(events)
    }

    fn begin(&mut self) -> Result<()> {
        let all = [self.scores.start.clone(), self.ledger.best.clone()];
        let mut outcomes = vec![self.scores.begin(&mut self.ledger)?];
        if self.ledger.generations > 0 {
            outcomes.extend(self.scores.score(&all[1..], &mut self.ledger)?);
            self.adopt_best();
        }
        (self.surrogate.iter_mut()).for_each(|one| one.begin_at(&all[1]));
        self.tell_surrogate(&all, outcomes);
        if self.scores.fit.is_some() {
            self.restarts.descend_from(self.ledger.best.clone());
        }
        Ok(())
    }

    /// A generation of the surrogate's.
    fn consult(&mut self, spare: u64) -> Result<()> {
        let mut rng = stream(self.seed, Purpose::Breeding, self.ledger.generations, 0);
        let requirements = self.scores.evaluator.requirements.clone();
        let ask = |one: &mut Surrogate| one.ask(&|values| requirements.breach(values), &mut rng);
        let mut asked = self.surrogate.as_mut().map(ask).unwrap_or_default();
        asked.truncate(self.scores.affordable(asked.len(), spare));
        let outcomes = self.scores.score(&asked, &mut self.ledger)?;
        self.tell_surrogate(&asked, outcomes);
        let is_spent =
            |one: &mut Surrogate| asked.is_empty() || one.is_spent(!requirements.is_empty());
        if self.surrogate.take_if(is_spent).is_some() {
            self.adopt_best();
        }
        Ok(())
    }

    fn tell_surrogate(&mut self, candidates: &[Vec<f64>], outcomes: Vec<Outcome>) {
        for (values, outcome) in candidates.iter().zip(outcomes) {
            if let (Some(surrogate), Outcome::Run(outcome)) = (&mut self.surrogate, outcome) {
                surrogate.tell(values, outcome);
            }
        }
    }

    fn adopt_best(&mut self) {
        let best = self.plain.plain_values(&self.ledger.best);
        self.search.iter_mut().for_each(|one| one.adopt(&best));
    }

    fn conclude(&mut self) -> Result<Vec<Event>> {
        // A budget of time may be overrun for what the result needs.
        let left = if matches!(self.budget, Budget::Time(_)) {
            u64::MAX
        } else {
            self.left()
        };
        self.scores.conclude(left, &mut self.ledger)?;
        self.ledger.finished = true;
        Ok(vec![self.path_point()])
    }

    /// The evaluations that the budget has left.
    fn left(&self) -> u64 {
        match (self.budget, self.budget.left(self.ledger.spent)) {
            (Budget::Time(_), left) if left > 0.0 => u64::MAX,
            (_, left) => left as u64,
        }
    }

    fn breed(&mut self, spare: u64) -> Result<()> {
        let Some(search) = &mut self.search else {
            return Ok(());
        };
        let mut rng = stream(self.seed, Purpose::Breeding, self.ledger.generations, 0);
        let progress = self.budget.measure(self.ledger.spent) / self.budget.total();
        let mut asked = search.ask(progress.min(1.0), &mut rng);
        asked.truncate(self.scores.affordable(asked.len(), spare));
        let candidates: Vec<_> = asked.iter().map(|one| self.plain.values(one)).collect();
        let outcomes = self.scores.score(&candidates, &mut self.ledger)?;
        search.tell(&asked, &Vec::from_iter(outcomes.iter().map(Outcome::value)));
        if self.scores.fit.is_some() && self.ledger.generations.is_multiple_of(DESCENT_INTERVAL) {
            (self.restarts).descend_from(self.plain.values(&search.portrait().parent));
        }
        Ok(())
    }

    fn kick(&mut self) -> Event {
        let mut rng = stream(self.seed, Purpose::Kick, self.ledger.generations, 0);
        let best = &self.ledger.best;
        if let Some(search) = &mut self.search {
            search.kick(&self.plain.plain_values(best), &mut rng);
        } else if let Some(fit) = &self.scores.fit {
            self.restarts.kick(fit, best, &mut rng);
        }
        self.ledger.kicks += 1;
        Event::Kick
    }

    fn portrait(&self) -> Portrait {
        let of_fit = || Portrait {
            has_converged: !self.restarts.is_unsettled(),
            ..Portrait::default()
        };
        let own = self
            .search
            .as_ref()
            .map_or_else(of_fit, |one| one.portrait());
        Portrait {
            parent: self.ledger.best.clone(),
            mutation_size: (self.surrogate.as_ref())
                .map_or(own.mutation_size, Surrogate::mutation_size),
            has_converged: own.has_converged,
            insights: Vec::new(),
        }
    }

    fn path_point(&self) -> Event {
        Event::Generation {
            mutation_size: self.portrait().mutation_size,
            believed_gain: None,
            parent: Some(self.ledger.best.clone()),
            value: self.scores.evaluator.state.score_of(&self.ledger.best),
        }
    }

    pub fn save(&self) -> Saved {
        Saved {
            ledger: self.ledger.clone(),
            idle: self.idle,
            needs_start: self.needs_start,
            portrait: self.portrait(),
            surrogate: self.surrogate.as_ref().map(|one| one.memory.clone()),
            search: self
                .search
                .as_ref()
                .map(|one| one.save())
                .unwrap_or_default(),
            restarts: self.restarts.clone(),
            evaluations: self.scores.evaluator.state.clone(),
            fit: self.scores.summary.clone(),
        }
    }

    /// Goes on from `saved`. If the function `has_changed`, no old score may stand against a new one.
    pub fn restore(&mut self, saved: &Saved, has_changed: bool) -> Result<()> {
        (self.ledger, self.idle) = (saved.ledger.clone(), saved.idle);
        self.scores.evaluator.state = saved.evaluations.clone();
        self.scores.summary.clone_from(&saved.fit);
        self.needs_start = saved.needs_start || has_changed;
        self.restarts.clone_from(&saved.restarts);
        self.surrogate = Surrogate::restore(self.surrogate.take(), saved.surrogate.clone())?;
        (self.scores.fit.iter()).try_for_each(|fit| self.restarts.check(fit))?;
        (self.search.iter_mut()).try_for_each(|one| one.restore(saved.search.clone()))
    }
}
