//! Windows 10 and later.

mod family;
mod pipes;

use std::borrow::Cow;
use std::io;
use std::sync::atomic::Ordering;

use ::windows::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_INVALID_FUNCTION, ERROR_LOCK_VIOLATION, ERROR_NOT_SUPPORTED,
    ERROR_SHARING_VIOLATION, ERROR_USER_MAPPED_FILE,
};
use ::windows::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use ::windows::core::BOOL;
pub(crate) use family::{Family, guard, processor_time};
pub(crate) use pipes::Pipes;

pub(crate) const BACKSLASH_ESCAPES: bool = false;
/// What a program's file name may have beyond the name that starts it.
pub(crate) const PROGRAM_ENDINGS: &[&str] = &[".exe", ".bat", ".cmd"];
/// Whether a bare name starts a program in the current folder.
pub(crate) const FINDS_PROGRAMS_HERE: bool = true;
pub(crate) const THROUGH_A_SHELL: &str = "cmd /c '…'";

/// Has the system's shell run `text`, with its errors among its output.
pub(crate) fn shell(text: &str) -> std::process::Command {
    let mut command = std::process::Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(
        &mut command,
        format!("/d /s /c \"({text}) 2>&1\""),
    );
    command
}

/// `text` as one word of a command that the user is to type, into `cmd` or PowerShell.
pub(crate) fn typed(text: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || r"\/:._-+".contains(letter);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.into();
    }
    // Backslashes count as escapes only before a quote, which the last ones are about to be.
    let last_backslashes = &text[text.trim_end_matches('\\').len()..];
    format!("\"{}{last_backslashes}\"", text.replace('"', "\"\"")).into()
}

/// Whether the call may have failed because another program has the file open.
pub(crate) fn is_held_open(cause: &io::Error) -> bool {
    // A rename over an open file, or one that is waiting to be deleted, is "access denied".
    [
        ERROR_ACCESS_DENIED,
        ERROR_SHARING_VIOLATION,
        ERROR_LOCK_VIOLATION,
        ERROR_USER_MAPPED_FILE,
    ]
    .iter()
    .any(|code| cause.raw_os_error() == Some(code.0 as i32))
}

/// Whether the file system lacks the call that failed.
pub(crate) fn is_unsupported(cause: &io::Error) -> bool {
    [ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED]
        .iter()
        .any(|code| cause.raw_os_error() == Some(code.0 as i32))
}

/// There is no policy for it here.
pub(crate) fn give_way(_gives_way: bool) {}

/// There is no `nohup` here. Runs `listen`, and has a console that closes wait for the stop: Windows
/// ends the process as soon as the handler of that event returns, or else after five seconds.
pub(crate) fn keeping_nohup<T>(listen: impl FnOnce() -> T) -> T {
    unsafe extern "system" fn hold(event: u32) -> BOOL {
        if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
            return false.into();
        }
        crate::base::stop::flag().store(true, Ordering::Relaxed);
        loop {
            std::thread::park();
        }
    }
    let outcome = listen();
    // SAFETY: the handler is a plain function, and runs on a thread of its own. Being the last to
    // be added, it is the first to be asked.
    unsafe { SetConsoleCtrlHandler(Some(hold), true) }.ok();
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_path_keeps_its_backslashes() {
        assert_eq!(typed(r"results\run-001"), r"results\run-001");
        assert_eq!(typed(r"C:\my runs\"), r#""C:\my runs\\""#);
    }
}
