//! A program and all that it starts: a process group, and a mark in the environment for those that leave it.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::guardian::Guardian;
use super::{Pipes, strays};
use crate::system::lock;
use crate::system::platform::{Reach, all_piped};

pub(crate) struct Family {
    /// It is reaped only when this is dropped, so that its number stays ours to kill.
    head: Child,
    /// The value of [`strays::variable`] in its environment.
    mark: String,
    guardian: &'static Guardian,
}

impl Family {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let guardian = Guardian::shared()?;
        let mark = STARTED.fetch_add(1, Ordering::Relaxed).to_string();
        // In a group of its own it does not hear Ctrl-C, which would look like its crash.
        command.process_group(0).env(strays::variable(), &mark);
        let mut head = start(&mut command).or_else(|cause| {
            if cause.raw_os_error() != Some(libc::ENOEXEC) {
                return Err(cause);
            }
            // A hook makes the standard library use `execvp`, which is slower than `posix_spawn`
            // but hands a script without `#!` to the shell.
            // SAFETY: the hook does nothing.
            start(unsafe { command.pre_exec(|| Ok(())) })
        })?;
        guardian.watch(head.id());
        let ends = all_piped(head.stdin.take(), head.stdout.take(), head.stderr.take());
        let mut family = Self {
            head,
            mark,
            guardian,
        };
        let pipes = ends
            .and_then(Pipes::new)
            .inspect_err(|_| family.kill(Reach::Group))?;
        Ok((family, pipes))
    }

    /// How the program itself ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.peek(libc::WNOHANG)
    }

    fn peek(&self, flags: libc::c_int) -> Option<ExitStatus> {
        const CORE_DUMPED: i32 = 0x80;
        let flags = flags | libc::WEXITED | libc::WNOWAIT;
        // SAFETY: `siginfo_t` is plain data, and the call writes only to it. It stays zero if the
        // call fails or the child still runs.
        let (how, number) = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(
                libc::P_PID,
                self.head.id() as libc::id_t,
                &raw mut info,
                flags,
            );
            (info.si_code, info.si_status())
        };
        match how {
            libc::CLD_EXITED => Some(number << 8),
            libc::CLD_KILLED => Some(number),
            libc::CLD_DUMPED => Some(number | CORE_DUMPED),
            _ => None,
        }
        .map(ExitStatus::from_raw)
    }

    pub fn kill(&mut self, reach: Reach) {
        let group = self.head.id() as libc::pid_t;
        // Strays go first, while their parents still show whose they are.
        if reach != Reach::Group {
            strays::kill(group, &self.mark, reach);
        }
        // SAFETY: `killpg` takes no pointers.
        unsafe { libc::killpg(group, libc::SIGKILL) };
        // It may have left its group. One that we may not kill, as under `sudo`, is not waited for.
        if self.head.kill().is_ok() {
            self.peek(0);
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.guardian.release(self.head.id());
        // Reaping comes last, since it frees the child's number for another process.
        self.head.try_wait().ok();
    }
}

/// macOS has no `pipe2`: for a moment a new pipe would pass to a program that another thread starts.
pub(super) fn start(command: &mut Command) -> io::Result<Child> {
    static STARTING: Mutex<()> = Mutex::new(());
    super::give_way(false);
    let _alone = cfg!(target_vendor = "apple").then(|| lock(&STARTING));
    command.spawn()
}

#[cfg(test)]
mod tests {
    use std::process::Stdio;

    use super::*;

    #[test]
    fn a_child_that_has_ended_keeps_its_number_until_it_is_reaped() {
        for script in ["exit 0", "exit 3", "kill -s KILL $$"] {
            let mut command = Command::new("sh");
            command
                .args(["-c", script])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            let (mut family, _pipes) = Family::spawn(command).unwrap();
            let seen = family.peek(0);
            assert_eq!(family.status(), seen);
            assert_eq!(seen, Some(family.head.wait().unwrap()), "{script}");
        }
    }
}
