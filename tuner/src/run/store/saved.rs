//! A run as its folder has it. Reading takes no lock and changes nothing.

use std::path::{Path, PathBuf};

use super::checkpoint::{self, Checkpoint, Listed, Refusal};
use super::summary::Summary;
use super::{CANDIDATE_FILE, Folder, folder, journal, migrate};
use crate::base::error::{Error, Result};

use crate::base::ledger::Entry;
use crate::plan::Plan;
use crate::plan::config::{Config, weights};
use crate::run::State;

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
            let checkpoint = checkpoint::read(&listed.path);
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
    pub(super) fn of(
        path: &Path,
        file: &Path,
        (format, mut body): (u32, serde_json::Value),
    ) -> Result<Self> {
        let text = body["config"]
            .as_str()
            .ok_or_else(|| Error::in_file(file, "it has no config"))?;
        let mut config = Config::parse(file, text.to_owned())?;
        let warnings = match (body["home"].as_str(), disk::real_path(path)) {
            (Some(then), Ok(now)) if Path::new(then) != now => config.follow_move(then, &now),
            _ => Vec::new(),
        };
        config
            .engine
            .iter_mut()
            .for_each(|one| one.find_source(path));
        let (mut plan, misfit) = (Plan::new(config)?, "its values do not fit its parameters");
        if !plan.space.iter().all(|one| one.min <= one.max) {
            return Err(Error::in_file(file, misfit));
        }
        if format < checkpoint::FORMAT {
            migrate::from_format_1(&mut body, &mut plan)
                .map_err(|cause| Error::in_file(file, cause))?;
        }
        let checkpoint: Checkpoint =
            serde_json::from_value(body).map_err(|cause| Error::in_file(file, cause))?;
        if !checkpoint.state.suits(&plan) {
            return Err(Error::in_file(file, misfit));
        }
        Ok(Self {
            path: path.to_owned(),
            plan,
            checkpoint,
            warnings,
        })
    }

    pub fn state(&self) -> &State {
        &self.checkpoint.state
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
        let course = self.state().course()?;
        match (
            course.last_success(),
            course.refutation(course.champion.generation),
        ) {
            (None, Some(_)) => {
                Some("a proof has shown the champion weaker, so these are the start's values")
            }
            (None, None) => Some("the run is unproven, so these are the start's values"),
            (Some(_), _) => (!course.proofs.last()?.is_won())
                .then_some("the last proof failed, so these are the values of an earlier one"),
        }
    }

    /// Whether a process is working on it now.
    pub fn is_running(&self) -> bool {
        folder::is_locked(&self.path)
    }

    pub fn summary(&self) -> Summary {
        Summary::new(&self.path, &self.plan, self.state())
    }
}

/// A warning, when `weights` names a run whose best.toml is not its champion.
pub(crate) fn doubt_about(weights: &str) -> Option<String> {
    let saved = SavedRun::open(weights::folder_of(weights)?).ok()?;
    let (doubt, champion) = (saved.doubt()?, saved.path.join(CANDIDATE_FILE));
    let champion = champion.display();
    Some(format!("{weights}: {doubt}; {champion} has the champion"))
}
