//! Whether a thread that is woken by a program's output takes the processor from it.
//!
//! An engine prints a line for each depth. To wake for each, on a machine whose cores are all busy,
//! costs a fifth of the time of a very fast game.

/// While the calling thread gives way, it lets a program run on, and reads its lines together. It
/// is then late by up to a time slice, so it must not while it holds a clock. Programs that it
/// starts would inherit the habit.
#[cfg(target_os = "linux")]
pub(crate) fn give_way(gives_way: bool) {
    use std::cell::Cell;
    use std::sync::LazyLock;

    // A policy that the user chose stays.
    // SAFETY: the call takes no pointers.
    static IS_USUAL: LazyLock<bool> =
        LazyLock::new(|| unsafe { libc::sched_getscheduler(0) } == libc::SCHED_OTHER);
    thread_local!(static GIVES_WAY: Cell<Option<bool>> = const { Cell::new(None) });

    if *IS_USUAL && GIVES_WAY.replace(Some(gives_way)) != Some(gives_way) {
        let policy = if gives_way {
            libc::SCHED_BATCH
        } else {
            libc::SCHED_OTHER
        };
        // SAFETY: `sched_param` is plain numbers, and the call only reads it. A refusal costs only speed.
        unsafe { libc::sched_setscheduler(0, policy, &std::mem::zeroed()) };
    }
}

/// Only Linux has a policy for it.
#[cfg(not(target_os = "linux"))]
pub(crate) fn give_way(_gives_way: bool) {}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::system::Child;

    /// The 41st field of `stat`.
    fn policy(stat: &str) -> &str {
        stat.rsplit(") ")
            .next()
            .unwrap()
            .split(' ')
            .nth(38)
            .unwrap()
    }

    #[test]
    fn a_program_does_not_inherit_our_giving_way() {
        let own = || std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        let before = own();
        give_way(true);
        assert_eq!(policy(&own()) == "3", ["0", "3"].contains(&policy(&before)));
        let mut command = Command::new("cat");
        command.arg("/proc/self/stat");
        let mut child = Child::spawn(command).unwrap();
        assert_eq!(policy(&child.read_line().unwrap()), policy(&before));
    }
}
