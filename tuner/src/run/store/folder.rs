//! A run folder that this process holds the lock of.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::contents::{FAULT_LOG, LOCK_FILE, holds_work};
use super::files::{entries, name};
use super::{checkpoint, write_atomically};
use crate::base::error::{Error, Result};
use crate::system::{disk, platform};

/// Faults go on being counted when the log has grown this large, but not written down.
const FAULT_LOG_BYTES: u64 = 20 << 20;
const RESULTS: &str = "results";

pub(crate) struct Folder {
    path: PathBuf,
    /// The system lifts the lock however the process ends.
    _lock: File,
}

impl Folder {
    /// A folder for a new run: `path`, which must hold nothing, or a new one under `results/`.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let path = path.map_or_else(create_numbered, |path| Ok(path.to_owned()))?;
        Self::check_vacant(&path)?;
        fs::create_dir_all(path.join(checkpoint::FOLDER))
            .map_err(|cause| Error::writing(&path, cause))?;
        let folder = Self::lock(&path)?;
        // Another process may have come and gone since the first look.
        Self::check_vacant(&path)?;
        Ok(folder)
    }

    /// Refuses a path that holds anything but the remains of a run that died before it began.
    pub fn check_vacant(path: &Path) -> Result<()> {
        if holds_work(path) {
            let resume = format!("`highlander resume {}`", shell_word(path));
            let hint = format!("{resume} continues it; or choose another with --out");
            return Err(Error::in_file(path, "the folder already holds a run").hint(hint));
        }
        let is_ours = |entry: PathBuf| match name(&entry) {
            checkpoint::FOLDER => entry.is_dir() && entries(&entry).all(|file| is_temporary(&file)),
            other => other == LOCK_FILE || is_temporary(&entry),
        };
        if path.is_file() || !entries(path).all(is_ours) {
            let cause = "this is not an empty folder, and nothing is overwritten";
            return Err(Error::in_file(path, cause).hint("choose another with --out"));
        }
        Ok(())
    }

    /// The folder of an existing run.
    pub fn open(path: &Path) -> Result<Self> {
        check_is_run(path).and_then(|()| Self::open_match(path))
    }

    /// The folder of an existing match.
    pub fn open_match(path: &Path) -> Result<Self> {
        let folder = Self::lock(path)?;
        let files = entries(path).chain(entries(&path.join(checkpoint::FOLDER)));
        for file in files.filter(|file| is_temporary(file)) {
            // If it stays, it does no harm.
            fs::remove_file(file).ok();
        }
        Ok(folder)
    }

    fn lock(path: &Path) -> Result<Self> {
        let lock_path = path.join(LOCK_FILE);
        let file =
            disk::open_or_create(&lock_path).map_err(|cause| Error::writing(&lock_path, cause))?;
        // `status` holds the lock for an instant, to see whether the run is going.
        for _ in 0..20 {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(25)),
                Err(TryLockError::Error(cause)) if !platform::is_unsupported(&cause) => {
                    let lock = lock_path.display();
                    return Err(Error::failure(format!("cannot lock {lock}: {cause}")));
                }
                // A share without locks is better used than refused.
                Ok(()) | Err(TryLockError::Error(_)) => {
                    let (path, _lock) = (path.to_owned(), file);
                    return Ok(Self { path, _lock });
                }
            }
        }
        let cause = "the run is in use by another process, which has locked it";
        let status = format!("`highlander status {}`", shell_word(path));
        Err(Error::in_file(path, cause).hint(format!("{status} shows how it is doing")))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces a file, unless it already has this text.
    pub(super) fn update(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path.join(name);
        if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        }
        write_atomically(&path, text.as_bytes())
    }

    pub fn fault_log(&self) -> PathBuf {
        self.path.join(FAULT_LOG)
    }

    pub fn log_faults(&self, generation: u64, faults: &[String]) -> Result<()> {
        let path = self.fault_log();
        let append = |fault: &String| {
            let mut file =
                disk::patiently(|| File::options().create(true).append(true).open(&path))?;
            if file.metadata()?.len() >= FAULT_LOG_BYTES {
                return Ok(());
            }
            file.write_all(format!("generation {generation}: {fault}\n\n").as_bytes())
        };
        let appended = faults.iter().try_for_each(append);
        appended.map_err(|cause| Error::writing(&path, cause))
    }
}

/// Whether a killed process was writing this.
fn is_temporary(file: &Path) -> bool {
    let process = name(file)
        .strip_suffix(".tmp")
        .and_then(|stem| stem.rsplit_once('.'));
    process.is_some_and(|(stem, id)| stem.starts_with('.') && id.parse::<u32>().is_ok())
}

fn create_numbered() -> Result<PathBuf> {
    let results = Path::new(RESULTS);
    fs::create_dir_all(results).map_err(|cause| Error::writing(results, cause))?;
    let number = |entry: PathBuf| name(&entry).strip_prefix("run-")?.parse::<u32>().ok();
    let mut last = u64::from(entries(results).filter_map(number).max().unwrap_or(0));
    loop {
        last += 1;
        let path = results.join(format!("run-{last:03}"));
        match fs::create_dir(&path) {
            Ok(()) => return Ok(path),
            Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(Error::writing(&path, cause)),
        }
    }
}

pub(super) fn check_is_run(path: &Path) -> Result<()> {
    let cause = "the folder holds no checkpoint, so there is no run to open";
    match (path.is_dir(), checkpoint::list(path).is_empty()) {
        (false, _) => Err(Error::in_file(path, "no such run folder")),
        (true, true) if holds_work(path) => Err(Error::in_file(
            path,
            "the folder holds a match, and no run of tuning",
        )),
        (true, true) => Err(Error::in_file(path, cause).hint("`highlander tune` starts one")),
        (true, false) => Ok(()),
    }
}

/// Whether a process is working on the run in `path`.
pub(super) fn is_locked(path: &Path) -> bool {
    File::open(path.join(LOCK_FILE))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// A path as it would be typed in a command.
pub(crate) fn shell_word(path: &Path) -> String {
    platform::typed(&path.to_string_lossy()).into_owned()
}
