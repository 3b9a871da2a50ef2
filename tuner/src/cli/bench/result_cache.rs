//! Keeps each result of a long benchmark in a folder once it is done, and times work.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::base::error::{Error, Result};
use crate::cli::output::{note, warn};
use crate::plan::config::flags::TuneFlags;
use crate::plan::{self, Plan};
use crate::run::store::write_atomically;
use crate::system::platform;

/// Without a folder it keeps nothing.
pub(super) struct ResultCache(Option<PathBuf>);

impl ResultCache {
    /// The run that `flags` describe, and the results in its `--out`.
    pub fn open(flags: TuneFlags) -> Result<(Plan, Self)> {
        if flags.from.is_some() {
            let error = Error::input("a benchmark cannot go on from a run");
            return Err(error.hint("give its values with --start"));
        }
        let (config, _) = flags.into_config(None)?;
        let cache = Self(config.out.clone());
        let conditions = json!([env!("CARGO_PKG_VERSION"), config]);
        if let Some(folder) = &cache.0 {
            fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
            if cache.kept("conditions", || Ok(conditions.clone()))? != conditions {
                let cause = "its results are for other settings, or another version of Highlander";
                return Err(Error::in_file(folder, cause).hint("give a new folder with --out"));
            }
        }
        let (plan, warnings) = plan::resolve(config)?;
        warn(&warnings);
        Ok((plan, cache))
    }

    /// The value of this `name`, which `make` provides the first time.
    pub fn kept<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let path = (self.0.as_ref()).map(|folder| folder.join(format!("{name}.json")));
        if let Some(path) = path.as_deref().filter(|path| path.exists()) {
            return read(path);
        }
        note(format!("making {name}"));
        let value = make()?;
        if let Some(path) = path {
            write_atomically(&path, &serde_json::to_vec(&value).map_err(Error::failure)?)?;
        }
        Ok(value)
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = fs::read(path).map_err(|cause| Error::in_file(path, cause))?;
    serde_json::from_slice(&bytes)
        .map_err(|cause| Error::in_file(path, cause).hint("delete it to have it made again"))
}

/// The outcome of `work`, and the processor time that it and the programs it ran have taken.
pub(super) fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let used = || platform::processor_time().map(|(own, children)| own + children);
    let (began, before) = (Instant::now(), used());
    let outcome = work()?;
    let time = used()
        .zip(before)
        .map_or(began.elapsed(), |(now, before)| now - before);
    Ok((outcome, time.as_secs_f64().max(1e-3)))
}
