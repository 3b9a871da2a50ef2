//! What a saved run has to say: is it stronger, how sure is that, what changed, and what next.
//!
//! The modules here find the words; the terminal and the page only lay them out.

mod changes;
pub(crate) mod csv;

mod history;
mod minimized;
mod next;
pub(crate) mod of_match;
mod outset;
pub(crate) mod page;
pub(crate) mod progress;
#[cfg(test)]
mod tests;
mod tuned;
pub(crate) mod words;

use crate::base::ledger::Ledger;
use crate::base::stats::{Proof, Verdict};
use crate::plan::Task;
use crate::run::store::SavedRun;
use crate::run::{RunView, State};
use changes::Change;
use history::History;
use minimized::Minimized;
pub(crate) use next::Step;
pub(crate) use outset::announcement;
use tuned::Tuned;
use words::Vocabulary;

/// What a run has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Running,
    Stopped,
    Improved,
    Unproven,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Stopped => "stopped",
            Self::Improved => "improved",
            Self::Unproven => "unproven",
        }
    }
}

pub(crate) struct Advice {
    pub title: &'static str,
    pub text: String,
}

/// What each kind of run says in its own way.
pub(crate) trait Account {
    /// In one sentence.
    fn verdict(&self) -> String;
    /// How far to trust the verdict.
    fn qualifications(&self) -> Vec<String>;
    /// The figure at the top of the page, once the run has one.
    fn headline(&self) -> Option<String>;
    fn advice(&self) -> Vec<Advice>;
    /// For a run that has a verdict.
    fn next_steps(&self) -> Vec<Step>;
    /// What the user should know before using the result.
    fn doubts(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A saved run, and what its journal adds to it.
pub(crate) struct Report {
    pub saved: SavedRun,
    /// What could not be read.
    pub warnings: Vec<String>,
    pub is_running: bool,
    pub vocabulary: Vocabulary,
    history: History,
    /// One for each parameter, in their order.
    changes: Vec<Change>,
}

impl Report {
    pub fn new(saved: SavedRun) -> Self {
        let mut history = History::default();
        let damage = saved.read_journal(|entry| history.add(entry));
        // A run that has only just begun has no journal yet.
        let damage = damage.filter(|_| saved.checkpoint.journal_bytes > 0);
        Self {
            warnings: saved.warnings.iter().cloned().chain(damage).collect(),
            is_running: saved.is_running(),
            vocabulary: Vocabulary::of(&saved.plan.task),
            changes: changes::list(&saved.plan.space, saved.state()),
            history,
            saved,
        }
    }

    fn state(&self) -> &State {
        self.saved.state()
    }

    fn ledger(&self) -> &Ledger {
        self.state().ledger()
    }

    fn tuned(&self) -> Option<Tuned<'_>> {
        (self.state().course()).map(|course| Tuned {
            report: self,
            course,
        })
    }

    pub fn account(&self) -> Box<dyn Account + '_> {
        match self.tuned() {
            Some(tuned) => Box::new(tuned),
            None => Box::new(Minimized(self)),
        }
    }

    pub fn status(&self) -> Status {
        let verdict = self.state().verdict(&self.saved.plan);
        match verdict.filter(|_| self.ledger().finished || !self.is_running) {
            Some(Verdict::Improved) => Status::Improved,
            Some(Verdict::Unproven) => Status::Unproven,
            None if self.is_running => Status::Running,
            None => Status::Stopped,
        }
    }

    /// The proof that the verdict rests on.
    fn proof(&self) -> Option<&Proof> {
        (self.state().proof()).filter(|_| self.ledger().finished || !self.is_running)
    }

    /// What the user should know before using the result.
    pub fn doubts(&self) -> Vec<String> {
        let failures = (self.state().work().err()).and_then(|all| all.faults.summary());
        let failures = failures.map(|faults| format!("some evaluations failed: {faults}"));
        failures
            .into_iter()
            .chain(self.account().doubts())
            .collect()
    }

    fn champion_is_start(&self) -> bool {
        self.changes.iter().all(|change| change.difference() == 0.0)
    }

    fn task(&self) -> &Task {
        &self.saved.plan.task
    }

    /// Where the run stood at its checkpoint.
    pub fn view(&self) -> RunView<'_> {
        RunView {
            plan: &self.saved.plan,
            state: self.state(),
        }
    }
}
