//! Dear results that came in since the last checkpoint, so that a run that is stopped or killed in
//! the middle of a step does not pay for them again.
//!
//! A receipt is only a saving, so one that cannot be written is no error.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::lock;

/// Until it is given a file, it keeps nothing.
#[derive(Clone, Default)]
pub(crate) struct Receipts(Arc<Mutex<Option<Kept>>>);

struct Kept {
    path: PathBuf,
    /// All that the results depend on besides their requests.
    scope: Value,
    /// The lines of an earlier process that have not been asked for yet, by request.
    unused: HashMap<String, String>,
    of_this_step: String,
}

impl Receipts {
    /// Keeps them in `path`, and takes up those there that have the same `scope`.
    pub fn keep_in(&self, path: PathBuf, scope: Value) {
        let text = fs::read_to_string(&path).unwrap_or_default();
        let entry = |line: &str| {
            let (then, request, _): (Value, String, Value) = serde_json::from_str(line).ok()?;
            (then == scope).then(|| (request, format!("\n{line}")))
        };
        let unused = text.lines().filter_map(entry).collect();
        *lock(&self.0) = Some(Kept {
            path,
            scope,
            unused,
            of_this_step: String::new(),
        });
    }

    pub fn has_unused(&self) -> bool {
        lock(&self.0).iter().any(|kept| !kept.unused.is_empty())
    }

    /// The result that an earlier process got for `request`. It is handed out once.
    pub fn take<T: DeserializeOwned>(&self, request: &str) -> Option<T> {
        let mut kept = lock(&self.0);
        let kept = kept.as_mut()?;
        let line = kept.unused.remove(request)?;
        kept.of_this_step += &line;
        let (_, _, result): (Value, String, T) = serde_json::from_str(&line).ok()?;
        Some(result)
    }

    pub fn add(&self, request: &str, result: &impl Serialize) {
        let Some(kept) = &mut *lock(&self.0) else {
            return;
        };
        // The line end comes first, since the line before may be torn.
        let line = format!("\n{}", json!([kept.scope, request, result]));
        let file = File::options().create(true).append(true).open(&kept.path);
        file.and_then(|mut file| file.write_all(line.as_bytes()))
            .ok();
        kept.of_this_step += &line;
    }

    /// Takes note that the next checkpoint will hold all results so far.
    pub fn end_step(&self) {
        lock(&self.0)
            .iter_mut()
            .for_each(|kept| kept.of_this_step.clear());
    }

    /// Drops those that the checkpoint just written holds, and all if the work `is_done`.
    pub fn settle(&self, is_done: bool) {
        let Some(kept) = &*lock(&self.0) else { return };
        let open: String = (kept.unused.values().chain([&kept.of_this_step]))
            .map(String::as_str)
            .collect();
        match is_done || open.is_empty() {
            true => fs::remove_file(&kept.path).ok(),
            false => fs::write(&kept.path, open).ok(),
        };
    }
}

#[test]
fn a_later_process_gets_each_unsaved_result_once_and_only_in_the_same_scope() {
    let folder = tempfile::tempdir().unwrap();
    let open = |scope: u32| {
        let receipts = Receipts::default();
        receipts.keep_in(folder.path().join("receipts"), json!(scope));
        receipts
    };
    let first = open(1);
    first.add("saved", &1);
    first.end_step();
    first.add("unsaved", &2);
    first.settle(false);
    assert_eq!(open(2).take::<u8>("unsaved"), None);
    let second = open(1);
    let taken = ["saved", "unsaved", "unsaved"].map(|request| second.take::<u8>(request));
    assert_eq!(taken, [None, Some(2), None]);
}
