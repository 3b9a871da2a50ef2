//! Linux, macOS and their kin.

mod family;
mod guardian;
mod pipes;
mod scheduling;
mod strays;

use std::borrow::Cow;
use std::io;
use std::time::Duration;

pub(crate) use family::Family;
pub(crate) use pipes::Pipes;
pub(crate) use scheduling::give_way;

pub(crate) const BACKSLASH_ESCAPES: bool = true;
/// What a program's file name may have beyond the name that starts it.
pub(crate) const PROGRAM_ENDINGS: &[&str] = &[];
/// Whether a bare name starts a program in the current folder.
pub(crate) const FINDS_PROGRAMS_HERE: bool = false;
pub(crate) const THROUGH_A_SHELL: &str = "sh -c '…'";

/// Has the system's shell run `text`, with its errors among its output.
pub(crate) fn shell(text: &str) -> std::process::Command {
    let mut command = std::process::Command::new("sh");
    command.arg("-c").arg(format!("exec 2>&1; {text}"));
    command
}

/// Makes sure that our programs and temporary files go when we do.
pub(crate) fn guard() -> io::Result<()> {
    guardian::Guardian::shared().map(drop)
}

/// `text` as one word of a command that the user is to type.
pub(crate) fn typed(text: &str) -> Cow<'_, str> {
    shlex::try_quote(text).unwrap_or(text.into())
}

/// An open file is in nobody's way here.
pub(crate) fn is_held_open(_cause: &io::Error) -> bool {
    false
}

/// Whether the file system lacks the call that failed.
pub(crate) fn is_unsupported(cause: &io::Error) -> bool {
    use libc::{EINVAL, ENOLCK, ENOSYS, ENOTSUP, ENOTTY, EOPNOTSUPP};
    let codes = [EINVAL, ENOLCK, ENOSYS, ENOTSUP, ENOTTY, EOPNOTSUPP];
    cause
        .raw_os_error()
        .is_some_and(|code| codes.contains(&code))
}

/// Runs `listen`, and leaves SIGHUP ignored if it was, as under `nohup`.
pub(crate) fn keeping_nohup<T>(listen: impl FnOnce() -> T) -> T {
    // SAFETY: `sigaction` is plain data, and the call writes only to it.
    let was_ignored = unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut old);
        old.sa_sigaction == libc::SIG_IGN
    };
    let outcome = listen();
    if was_ignored {
        // SAFETY: ignoring a signal installs no code.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    }
    outcome
}

/// The processor time used by this process, and by its children that have ended.
pub(crate) fn processor_time() -> Option<(Duration, Duration)> {
    let used_by = |who| {
        // SAFETY: `rusage` is plain numbers, and `getrusage` writes only to it.
        let (status, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::getrusage(who, &raw mut usage), usage)
        };
        let span =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        (status == 0).then(|| span(usage.ru_utime) + span(usage.ru_stime))
    };
    used_by(libc::RUSAGE_SELF).zip(used_by(libc::RUSAGE_CHILDREN))
}
