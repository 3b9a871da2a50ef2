//! A run as its folder has it. Reading takes no lock and changes nothing.

use std::path::{Path, PathBuf};

use super::checkpoint::{self, Checkpoint, Listed, Refusal};
use super::summary::Summary;
use super::{CANDIDATE_FILE, Folder, folder, journal};
use crate::base::error::{Error, Result};
use crate::base::stats::Verdict;
use crate::method::{Entry, Proof, RunState};
use crate::objective::Counters;
use crate::plan::Plan;
use crate::plan::config::{Config, weights};
use crate::strategy::Strategy;
use crate::system::disk;

pub(crate) struct SavedRun {
    pub path: PathBuf,
    pub plan: Plan,
    pub checkpoint: Checkpoint,
    /// Newer checkpoints that were passed over and why, and files that were found elsewhere.
    pub warnings: Vec<String>,
}

impl SavedRun {
    /// The run at its newest sound checkpoint.
    pub fn open(path: &Path) -> Result<Self> {
        folder::check_is_run(path)?;
        Self::first_sound(path, checkpoint::list(path).iter().rev())
    }

    /// The run as it stood when `generation` was done.
    fn open_at(path: &Path, generation: u64) -> Result<Self> {
        folder::check_is_run(path)?;
        let listed = checkpoint::list(path);
        let mut saved: Vec<u64> = listed.iter().map(|one| one.generation).collect();
        if !saved.contains(&generation) {
            saved.dedup();
            let saved: Vec<String> = saved.iter().map(u64::to_string).collect();
            let error = Error::in_file(path, format!("generation {generation} has no checkpoint"));
            return Err(error.hint(format!("these have one: {}", saved.join(", "))));
        }
        let wanted = listed.iter().filter(|one| one.generation == generation);
        Self::first_sound(path, wanted)
    }

    /// The run with the locked folder to go on in: its own, or a new one to branch into.
    pub fn take_up(
        path: &Path,
        generation: Option<u64>,
        branch: Option<&Path>,
    ) -> Result<(Self, Folder)> {
        let read = || generation.map_or_else(|| Self::open(path), |at| Self::open_at(path, at));
        match branch {
            Some(_) => Ok((read()?, Folder::create(branch)?)),
            // Reading before locking could take up a checkpoint that is about to be overtaken.
            None => Folder::open(path).and_then(|folder| Ok((read()?, folder))),
        }
    }

    fn first_sound<'a>(path: &Path, candidates: impl Iterator<Item = &'a Listed>) -> Result<Self> {
        let mut damage = Vec::new();
        for listed in candidates {
            let checkpoint = Checkpoint::read(&listed.path);
            match checkpoint
                .and_then(|one| Self::of(path, &listed.path, one).map_err(Refusal::Damaged))
            {
                Ok(mut saved) => {
                    let number = listed.generation;
                    let fallback = |error| {
                        format!("{error}; falling back to the checkpoint of generation {number}")
                    };
                    saved.warnings.splice(..0, damage.into_iter().map(fallback));
                    return Ok(saved);
                }
                Err(Refusal::Newer(error)) => return Err(error),
                Err(Refusal::Damaged(error)) => damage.push(error),
            }
        }
        let error = Error::in_file(path, "no checkpoint is sound");
        Err(damage.into_iter().take(5).fold(error, Error::hint))
    }

    /// The run in `path` at `checkpoint`, which came from `file`.
    pub(super) fn of(path: &Path, file: &Path, mut checkpoint: Checkpoint) -> Result<Self> {
        let mut config = Config::parse(file, checkpoint.config.clone())?;
        let warnings = match (&checkpoint.home, disk::real_path(path)) {
            (Some(then), Ok(now)) if Path::new(then) != now => config.follow_move(then, &now),
            _ => Vec::new(),
        };
        let (plan, state) = (Plan::new(config)?, &checkpoint.snapshot.state);
        let sides = state.duel.iter().flat_map(|duel| &duel.sides);
        let is_sound = (sides.chain([&state.best, &state.champion.values]))
            .all(|values| values.len() == plan.space.len())
            && state.cheap_games.len() <= plan.config().ladder.len()
            && (state.probing.iter().flat_map(|probing| &probing.acting))
                .all(|&at| at < plan.space.len())
            && plan.space.iter().all(|one| one.min <= one.max)
            && (state.duel.iter()).all(|duel| duel.tally.rounds() < duel.rounds);
        if !is_sound {
            return Err(Error::in_file(file, "its values do not fit its parameters"));
        }
        (checkpoint.snapshot.state).drop_refuted(&plan.space.start());
        Ok(Self {
            path: path.to_owned(),
            plan,
            checkpoint,
            warnings,
        })
    }

    pub fn state(&self) -> &RunState {
        &self.checkpoint.snapshot.state
    }

    pub fn counters(&self) -> &Counters {
        &self.checkpoint.snapshot.counters
    }

    /// The strategy as it was saved.
    pub fn strategy(&self) -> Result<Box<dyn Strategy>> {
        let mut strategy = self.plan.strategy()?;
        strategy.restore(self.checkpoint.snapshot.strategy.clone())?;
        Ok(strategy)
    }

    /// Visits the journal up to this checkpoint; returns a warning if lines of it are damaged.
    pub fn read_journal(&self, visit: impl FnMut(Entry)) -> Option<String> {
        let damaged = journal::read(&self.path, self.checkpoint.journal_bytes, visit);
        let (count, file) = (damaged.len(), self.path.join(journal::FILE));
        let cause = format!("the journal is damaged or missing here; {count} lines were left out");
        Some(Error::at(&file, *damaged.first()?, cause).to_string())
    }

    /// Why best.toml may not hold what the user expects of it.
    pub fn doubt(&self) -> Option<&'static str> {
        let state = self.state();
        let has_failed = |proof: &Proof| proof.verdict == Verdict::Unproven;
        if self.plan.task.is_exact() {
            None
        } else if state.refutation(state.champion.generation).is_some()
            && state.last_success().is_none()
        {
            Some("a proof has shown the champion weaker, so these are the start's values")
        } else if state.last_success().is_none() {
            Some("the run is unproven, so these are the start's values")
        } else {
            (state.proofs.last().is_some_and(has_failed))
                .then_some("the last proof failed, so these are the values of an earlier one")
        }
    }

    /// Whether a process is working on it now.
    pub fn is_running(&self) -> bool {
        folder::is_locked(&self.path)
    }

    pub fn summary(&self) -> Summary {
        Summary::new(&self.path, &self.plan, &self.checkpoint.snapshot)
    }
}

/// A warning, when `weights` names a run whose best.toml is not its champion.
pub(crate) fn doubt_about(weights: &str) -> Option<String> {
    let saved = SavedRun::open(weights::folder_of(weights)?).ok()?;
    let (doubt, champion) = (saved.doubt()?, saved.path.join(CANDIDATE_FILE));
    let champion = champion.display();
    Some(format!("{weights}: {doubt}; {champion} has the champion"))
}
