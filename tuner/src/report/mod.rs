//! What a saved run has to say: is it stronger, how sure is that, what changed, and what next.
//!
//! The modules here find the words; the terminal and the page only lay them out.

mod advice;
mod changes;
pub(crate) mod csv;
mod function;
mod history;
mod next;
pub(crate) mod of_match;
mod outset;
pub(crate) mod page;
pub(crate) mod progress;
#[cfg(test)]
mod tests;
mod verdict;
pub(crate) mod words;

use crate::base::error::Result;
use crate::method::RunState;
use crate::plan::Task;
use crate::run::RunView;
use crate::run::store::SavedRun;
use changes::Change;
use history::History;
pub(crate) use outset::announcement;
pub(crate) use verdict::Status;
use words::Vocabulary;

/// A saved run, and what its journal and its strategy add to it.
pub(crate) struct Report {
    pub saved: SavedRun,
    /// What could not be read.
    pub warnings: Vec<String>,
    pub is_running: bool,
    pub vocabulary: Vocabulary,
    history: History,
    /// One for each parameter, in their order.
    changes: Vec<Change>,
    mutation_size: f64,
    has_converged: bool,
}

impl Report {
    pub fn new(saved: SavedRun) -> Result<Self> {
        let strategy = saved.strategy()?;
        let mut history = History::default();
        let damage = saved.read_journal(|entry| history.add(entry));
        // A run that has only just begun has no journal yet.
        let damage = damage.filter(|_| saved.checkpoint.journal_bytes > 0);
        Ok(Self {
            warnings: saved.warnings.iter().cloned().chain(damage).collect(),
            is_running: saved.is_running(),
            vocabulary: Vocabulary::of(&saved.plan.task),
            changes: changes::list(&saved.plan.space, saved.state(), &*strategy),
            mutation_size: strategy.mutation_size(),
            has_converged: strategy.has_converged(),
            history,
            saved,
        })
    }

    fn state(&self) -> &RunState {
        self.saved.state()
    }

    fn task(&self) -> &Task {
        &self.saved.plan.task
    }

    /// Where the run stood at its checkpoint.
    pub fn view(&self) -> RunView<'_> {
        RunView {
            plan: &self.saved.plan,
            state: self.state(),
            counters: self.saved.counters(),
            mutation_size: self.mutation_size,
        }
    }
}
