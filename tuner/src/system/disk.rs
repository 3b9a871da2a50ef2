//! File operations that some systems or file systems refuse in their plain form.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::platform;

/// The waits between tries begin with this and double, to about five seconds in all.
const FIRST_WAIT: Duration = Duration::from_millis(5);
const RETRIES: u32 = 10;

/// Tries `action` again while another program, such as a virus scanner, holds its file open.
pub(crate) fn patiently<T>(action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(platform::is_held_open, action)
}

fn retry<T>(
    is_passing: fn(&io::Error) -> bool,
    mut action: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for doublings in 0..RETRIES {
        match action() {
            Err(cause) if is_passing(&cause) => std::thread::sleep(FIRST_WAIT * (1 << doublings)),
            outcome => return outcome,
        }
    }
    action()
}

/// Renames a file, over `to` if that exists.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// Makes what was written survive a power cut, where the file system can: some network shares cannot.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(cause) if platform::is_unsupported(&cause) => Ok(()),
        outcome => outcome,
    }
}

/// Makes a rename in `folder` survive a power cut.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows does not open a folder as a file, and Unix not one that may only be written to.
    File::open(folder).map_or(Ok(()), |folder| sync(&folder))
}

/// Opens a file to read and write: Windows neither locks nor cuts one that is open for appending only.
pub(crate) fn open_or_create(path: &Path) -> io::Result<File> {
    patiently(|| {
        File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
    })
}

/// Lets the owner of a file write to it.
pub(crate) fn make_writable(path: &Path) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(permissions.mode() | 0o200);
    }
    #[cfg(not(unix))]
    #[allow(clippy::permissions_set_readonly_false, reason = "it is one flag here")]
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}

/// The path without links, in the form that other programs take too: on Windows, without `\\?\`.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_passing_failure_is_tried_again() {
        use io::ErrorKind::{NotFound, ResourceBusy};
        let mut failures = [ResourceBusy, ResourceBusy, NotFound, ResourceBusy].into_iter();
        let outcome = retry(
            |cause| cause.kind() == ResourceBusy,
            || failures.next().map_or(Ok(()), |kind| Err(kind.into())),
        );
        assert_eq!(outcome.unwrap_err().kind(), NotFound);
    }

    /// It is to `fsync` what a share without that call is.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_that_cannot_be_synced_is_no_error() {
        let file = File::open("/dev/null").unwrap();
        assert!(file.sync_all().is_err() && sync(&file).is_ok());
    }
}
