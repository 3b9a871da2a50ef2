//! The run folder: checkpoints, the journal, the lock, and the files that follow from them.

mod checkpoint;
mod contents;
mod evaluations;
mod files;
mod folder;

#[cfg(test)]
mod fuzz;
mod journal;
mod known;
mod migrate;
mod outputs;
mod saved;
mod saved_match;
mod stock;
mod summary;
mod writer;

#[cfg(test)]
pub(crate) use checkpoint::Checkpoint;
pub(crate) use checkpoint::Fingerprints;
pub(crate) use contents::{CANDIDATE_FILE, PAGE_FILE, check_is_not_of_run};
pub(crate) use files::{write_all_atomically, write_atomically};
pub(crate) use folder::{Folder, shell_word};
pub(crate) use known::Known;
pub(crate) use outputs::{Output, is_same_file};
pub(crate) use saved::{SavedRun, doubt_about};
pub(crate) use saved_match::{MatchResult, SavedMatch, Side};
pub(crate) use writer::RunWriter;
