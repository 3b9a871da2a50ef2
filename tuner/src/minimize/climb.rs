//! The method for exact scores, one step at a time.

use serde::{Deserialize, Serialize};

use super::regression::Summary;
use super::{Scores, Search};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::ledger::{Event, Ledger, Portrait};
use crate::base::space::Plain;
use crate::base::streams::{Purpose, stream};
use crate::function::Evaluations;

/// A search has run out of new values after so many generations in a row that had none.
const MOST_IDLE: u64 = 2000;

/// A run in memory. After a step that failed, it cannot go on.
pub(crate) struct Climb {
    pub search: Box<dyn Search>,
    /// The parameters as the search sees them.
    pub plain: Plain,
    pub scores: Scores,
    pub budget: Budget,
    /// Whether a converged search is kicked.
    pub kicks: bool,
    /// A fit's slopes improve the parent before every so-many-th generation.
    pub refining_interval: u64,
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
    pub search: serde_json::Value,
    pub evaluations: Evaluations,
    /// Of a fit that has ended.
    pub fit: Option<Summary>,
}

impl Climb {
    pub fn step(&mut self) -> Result<Vec<Event>> {
        if std::mem::take(&mut self.needs_start) {
            self.begin()?;
            return Ok(vec![self.path_point()]);
        }
        let now = self.search.portrait();
        if self.spare() == 0
            || self.search.is_exhausted()
            || self.idle >= MOST_IDLE
            || (now.has_converged && !self.kicks)
        {
            self.scores.conclude(&mut self.ledger)?;
            self.ledger.finished = true;
            return Ok(vec![self.path_point()]);
        }
        let (mut events, before) = (Vec::new(), self.ledger.spent.count);
        if now.has_converged {
            events.push(self.kick());
        } else if (self.ledger.generations).is_multiple_of(self.refining_interval) {
            self.refine(&now.parent)?;
        }
        self.breed()?;
        let is_idle = self.ledger.spent.count == before;
        self.idle = if is_idle { self.idle + 1 } else { 0 };
        // A formula has thousands of generations a second, so the journal holds ever fewer.
        events.extend(self.ledger.claim_path_point().then(|| self.path_point()));
        Ok(events)
    }

    fn begin(&mut self) -> Result<()> {
        let earlier_best = self.ledger.best.clone();
        self.scores.begin(&mut self.ledger)?;
        if self.ledger.generations > 0 {
            self.scores.score(&[earlier_best], &mut self.ledger)?;
            (self.search).adopt(&self.plain.plain_values(&self.ledger.best));
        }
        Ok(())
    }

    /// The evaluations that the budget has left for the search.
    fn spare(&self) -> u64 {
        match (self.budget, self.budget.left(self.ledger.spent)) {
            (Budget::Count(_), left) => (left as u64).saturating_sub(self.scores.closing_cost()),
            (Budget::Time(_), left) if left > 0.0 => u64::MAX,
            (Budget::Time(_), _) => 0,
        }
    }

    fn breed(&mut self) -> Result<()> {
        let mut rng = stream(self.seed, Purpose::Breeding, self.ledger.generations, 0);
        let progress = self.budget.measure(self.ledger.spent) / self.budget.total();
        let mut asked = self.search.ask(progress.min(1.0), &mut rng);
        asked.truncate(self.scores.affordable(asked.len(), self.spare()));
        let candidates: Vec<_> = asked.iter().map(|one| self.plain.values(one)).collect();
        let values = self.scores.score(&candidates, &mut self.ledger)?;
        self.search.tell(&asked, &values);
        self.ledger.generations += 1;
        Ok(())
    }

    fn kick(&mut self) -> Event {
        let mut rng = stream(self.seed, Purpose::Kick, self.ledger.generations, 0);
        let best = self.plain.plain_values(&self.ledger.best);
        self.search.kick(&best, &mut rng);
        self.ledger.kicks += 1;
        Event::Kick
    }

    fn refine(&mut self, parent: &[f64]) -> Result<()> {
        let (parent, allowance) = (self.plain.values(parent), self.spare() - 1);
        if let Some(refined) = (self.scores).refine(&parent, allowance, &mut self.ledger.spent)? {
            self.search.adopt(&self.plain.plain_values(&refined));
        }
        Ok(())
    }

    fn path_point(&self) -> Event {
        Event::Generation {
            mutation_size: self.search.portrait().mutation_size,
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
            portrait: Portrait {
                parent: self.ledger.best.clone(),
                insights: Vec::new(),
                ..self.search.portrait()
            },
            search: self.search.save(),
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
        self.search.restore(saved.search.clone())
    }
}
