//! Writing that survives a crash or a power cut.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::system::disk;

/// Writes beside `path`, syncs and renames, so that a reader finds the old file or the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target
        .parent()
        .filter(|folder| *folder != Path::new(""))
        .unwrap_or(Path::new("."));
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let temporary = folder.join(format!(".{name}.{}.tmp", std::process::id()));
    let write = || -> io::Result<()> {
        // A rename would replace a device or a pipe, such as /dev/stdout.
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return fs::write(path, bytes);
        }
        let mut file = File::create(&temporary)?;
        if let Ok(old) = fs::metadata(&target) {
            // Some file systems have no permissions to keep.
            file.set_permissions(old.permissions()).ok();
        }
        file.write_all(bytes)?;
        disk::sync(&file)?;
        drop(file);
        disk::rename(&temporary, &target)?;
        disk::sync_folder(folder)
    };
    write().map_err(|cause| {
        fs::remove_file(&temporary).ok();
        Error::writing(path, cause)
    })
}

/// Cuts the file to `length`, dropping what a crash left after it, then appends and syncs.
pub(super) fn append_at(path: &Path, length: u64, bytes: &[u8]) -> Result<()> {
    let append = || -> io::Result<()> {
        let mut file = disk::open_or_create(path)?;
        file.set_len(length)?;
        file.seek(SeekFrom::Start(length))?;
        file.write_all(bytes)?;
        disk::sync(&file)
    };
    append().map_err(|cause| Error::writing(path, cause))
}

/// What is in a folder; nothing if it cannot be read.
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

pub(super) fn name(path: &Path) -> &str {
    path.file_name()
        .and_then(|name| name.to_str())
        .unwrap_or("")
}
