//! The files of a run folder, and what keeps them and the user's changes to them from being lost.

use std::fs;
use std::path::Path;

use super::{SavedRun, checkpoint, evaluations, journal};
use crate::base::error::{Error, Result};
use crate::formats;
use crate::plan::config::weights::BEST_FILE;

pub(crate) const CANDIDATE_FILE: &str = "candidate.toml";
pub(crate) const PAGE_FILE: &str = "report.html";
pub(super) const CONFIG_FILE: &str = "config.toml";
pub(super) const RESULT_FILE: &str = "result.json";
pub(super) const RESIDUAL_FILE: &str = "residuals.csv";
pub(super) const FAULT_LOG: &str = "faults.log";
pub(super) const MATCH_FILE: &str = "match.ckpt";
pub(super) const LOCK_FILE: &str = "lock";

const ALL: [&str; 12] = [
    evaluations::FILE,
    MATCH_FILE,
    BEST_FILE,
    CANDIDATE_FILE,
    PAGE_FILE,
    CONFIG_FILE,
    RESULT_FILE,
    RESIDUAL_FILE,
    FAULT_LOG,
    LOCK_FILE,
    journal::FILE,
    checkpoint::FOLDER,
];

/// Whether a run or a match is kept in `folder`.
pub(super) fn holds_work(folder: &Path) -> bool {
    !checkpoint::list(folder).is_empty() || folder.join(MATCH_FILE).is_file()
}

/// A slip of the shell's completion, such as journal.jsonl, must not cost a run a file.
pub(crate) fn check_is_not_of_run(output: &Path) -> Result<()> {
    let is_of_run = |path: &Path| {
        ALL.iter().any(|name| path.ends_with(name)) && (path.parent()).is_some_and(holds_work)
    };
    if (output.canonicalize()).is_ok_and(|path| path.ancestors().take(2).any(is_of_run)) {
        let error = Error::in_file(output, "this belongs to the run, and is not overwritten");
        return Err(error.hint("give another name"));
    }
    Ok(())
}

impl SavedRun {
    /// Whether the weight file `name` says anything else than the checkpoint, whose are `values`.
    pub fn is_edited(&self, name: &str, values: &[f64]) -> bool {
        let path = self.path.join(name);
        let is_same = |entries: Vec<highlander_engine::weight_file::Entry>| {
            let found = entries
                .iter()
                .map(|entry| (entry.name.as_str(), entry.value));
            found.eq(self.plan.weights(values))
        };
        fs::metadata(&path).is_ok_and(|file| file.len() > 0)
            && !formats::weights::read(&path).is_ok_and(is_same)
    }

    /// Copies the weight files that the next save would change back, and gives the warnings.
    pub(super) fn set_edits_aside(&self) -> Result<Vec<String>> {
        let state = self.state();
        let files = [
            (BEST_FILE, &state.ledger().best[..]),
            (CANDIDATE_FILE, state.champion()),
        ];
        let set_aside = |name: &str| {
            let path = self.path.join(name);
            let mut copies = (1..).map(|number| path.with_extension(format!("{number}.toml")));
            let copy = copies.find(|copy| !copy.exists()).unwrap_or_default();
            fs::copy(&path, &copy).map_err(|cause| Error::writing(&copy, cause))?;
            Ok(format!(
                "{} differs from the checkpoint, which the run goes on from; it is kept as {}",
                path.display(),
                copy.display()
            ))
        };
        (files.into_iter())
            .filter(|(name, values)| self.is_edited(name, values))
            .map(|(name, _)| set_aside(name))
            .collect()
    }
}
