//! Writing that survives a crash or a power cut.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::system::disk;

/// Writes beside `path`, syncs and renames, so that a reader finds the old file or the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    // A rename would replace a device or a pipe, such as /dev/stdout.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes).map_err(|cause| Error::writing(path, cause));
    }
    write_all_atomically(&[(path, bytes)])
}

/// The same for several files, of which none is replaced unless all could be written.
pub(crate) fn write_all_atomically(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<()> {
    let mut staged = Vec::new();
    let mut outcome = files.iter().try_for_each(|(path, bytes)| {
        let path = path.as_ref();
        let target = (fs::canonicalize(path).or_else(|_| std::path::absolute(path)))
            .map_err(|cause| Error::writing(path, cause))?;
        let temporary =
            target.with_file_name(format!(".{}.{}.tmp", name(&target), std::process::id()));
        let written = File::create(&temporary).and_then(|mut file| {
            if let Ok(old) = fs::metadata(&target) {
                // Some file systems have no permissions to keep.
                file.set_permissions(old.permissions()).ok();
            }
            file.write_all(bytes.as_ref())?;
            disk::sync(&file)
        });
        staged.push((path, temporary, target));
        written.map_err(|cause| Error::writing(path, cause))
    });
    let mut replaced = Vec::new();
    for (path, temporary, target) in staged {
        outcome = outcome.and_then(|()| {
            let old = (files.len() > 1).then(|| fs::read(&target));
            let renamed = disk::rename(&temporary, &target);
            replaced.extend(old.and_then(io::Result::ok).map(|old| (path, old)));
            (renamed.and_then(|()| disk::sync_folder(target.parent().unwrap_or(&target))))
                .map_err(|cause| Error::writing(path, cause))
        });
        if outcome.is_err() {
            fs::remove_file(temporary).ok();
        }
    }
    for (path, old) in replaced.iter().filter(|_| outcome.is_err()) {
        write_atomically(path, old).ok();
    }
    outcome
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
