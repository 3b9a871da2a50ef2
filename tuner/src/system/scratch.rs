//! Temporary files that do not stay behind, however this process ends.
//!
//! They lie in one locked folder. On Unix the guardian removes it when we are killed. What is left
//! all the same, on Windows or by a power cut, is removed by the next process that needs such a folder.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once, Weak};

use tempfile::{TempDir, TempPath};

use super::{TOKEN, disk, lock, platform};
use crate::base::error::{Error, Result};

const PREFIX: &str = "highlander-scratch-";
const LOCK: &str = "lock";

/// A temporary file or folder, which is removed when this is dropped.
pub(crate) struct Scratch {
    path: PathBuf,
    _home: Arc<Home>,
}

impl Scratch {
    /// A file that holds `text`, and whose name ends in `ending`.
    pub fn file(ending: &str, text: &str) -> Result<Self> {
        Self::make(|home| {
            let file = tempfile::Builder::new()
                .prefix("")
                .suffix(ending)
                .tempfile_in(home)?;
            let path: TempPath = file.into_temp_path();
            fs::write(&path, text)?;
            Ok(path.keep()?)
        })
    }

    pub fn folder() -> Result<Self> {
        Self::make(|home| Ok(TempDir::new_in(home)?.keep()))
    }

    fn make(create_in: impl FnOnce(&Path) -> io::Result<PathBuf>) -> Result<Self> {
        let made = Home::shared().and_then(|home| {
            let path = create_in(home.folder.path())?;
            Ok(Self { path, _home: home })
        });
        made.map_err(|cause| Error::writing(&std::env::temp_dir(), cause))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // What cannot go now goes with the whole folder.
        fs::remove_file(&self.path)
            .or_else(|_| fs::remove_dir_all(&self.path))
            .ok();
    }
}

/// How the paths of this process's folders begin.
pub(super) fn own_prefix() -> PathBuf {
    std::env::temp_dir().join(format!("{PREFIX}{}-", *TOKEN))
}

struct Home {
    /// Closed first: not every system removes a folder that holds an open file.
    _lock: File,
    folder: TempDir,
}

impl Home {
    fn shared() -> io::Result<Arc<Self>> {
        static SHARED: Mutex<Weak<Home>> = Mutex::new(Weak::new());
        static SWEEP: Once = Once::new();
        let mut shared = lock(&SHARED);
        if let Some(home) = shared.upgrade() {
            return Ok(home);
        }
        SWEEP.call_once(|| remove_abandoned(&std::env::temp_dir()));
        platform::guard()?;
        let home = Arc::new(Self::create(&std::env::temp_dir())?);
        *shared = Arc::downgrade(&home);
        Ok(home)
    }

    fn create(within: &Path) -> io::Result<Self> {
        let prefix = own_prefix();
        let folder = TempDir::with_prefix_in(prefix.file_name().unwrap_or_default(), within)?;
        // It gets its name once it is locked, so that no other process finds it free.
        let unnamed = folder.path().join("new");
        let file = disk::open_or_create(&unnamed)?;
        if file.try_lock().is_ok() {
            disk::rename(&unnamed, &folder.path().join(LOCK))?;
        }
        Ok(Self {
            _lock: file,
            folder,
        })
    }
}

fn remove_abandoned(within: &Path) {
    for entry in fs::read_dir(within).into_iter().flatten().flatten() {
        let is_free = || {
            let file = File::options()
                .read(true)
                .write(true)
                .open(entry.path().join(LOCK));
            file.is_ok_and(|file| file.try_lock().is_ok())
        };
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && is_free() {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_folders_of_dead_processes_are_swept_away() {
        let within = tempfile::tempdir().unwrap();
        let alive = Home::create(within.path()).unwrap();
        let [dead, foreign] = [&format!("{PREFIX}dead"), "highlander-notes"].map(|name| {
            let folder = within.path().join(name);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join(LOCK), "").unwrap();
            folder
        });
        remove_abandoned(within.path());
        let kept = [alive.folder.path(), &dead, &foreign].map(Path::exists);
        assert_eq!(kept, [true, false, true]);
    }
}
