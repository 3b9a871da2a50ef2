//! Finds the processes that have left a program's group, by their parents and by their environment.

use std::collections::HashSet;

use libc::pid_t;

use crate::system::TOKEN;
use crate::system::platform::Reach;

/// A process can start another while it is being killed, but not for ever.
const MOST_ROUNDS: usize = 5;

/// Every program that we start has this variable, and hands it down. Its name is ours alone, so
/// that a program that is itself a Highlander does not write over it.
pub(super) fn variable() -> String {
    format!("HIGHLANDER_{}", *TOKEN)
}

struct Listed {
    id: pid_t,
    parent: pid_t,
    is_marked: bool,
}

/// Kills the members of `group`, those that carry `mark`, and the descendants of both.
pub(super) fn kill(group: pid_t, mark: &str, reach: Reach) {
    let setting = format!("{}={mark}", variable());
    let mut killed = HashSet::new();
    for _ in 0..MOST_ROUNDS {
        let found = family(&list(&setting), group, reach);
        if found.is_subset(&killed) {
            return;
        }
        for &id in &found {
            // SAFETY: `kill` takes no pointers.
            unsafe { libc::kill(id, libc::SIGKILL) };
        }
        killed.extend(found);
    }
}

fn family(all: &[Listed], group: pid_t, reach: Reach) -> HashSet<pid_t> {
    let is_known = |one: &&Listed| {
        // SAFETY: these calls take no pointers.
        let (is_member, is_in_our_session) = unsafe {
            (
                libc::getpgid(one.id) == group,
                libc::getsid(one.id) == libc::getsid(0),
            )
        };
        is_member || (one.is_marked && (is_in_our_session || reach == Reach::Daemons))
    };
    let mut found: HashSet<pid_t> = all.iter().filter(is_known).map(|one| one.id).collect();
    while let Some(child) = all
        .iter()
        .find(|one| found.contains(&one.parent) && !found.contains(&one.id))
    {
        found.insert(child.id);
    }
    found
}

/// All processes, and whether each has `setting` in its environment.
#[cfg(target_os = "linux")]
fn list(setting: &str) -> Vec<Listed> {
    let read = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        // "id (name) state parent …", and the name may hold anything.
        let stat = String::from_utf8_lossy(&stat);
        let parent = stat.rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()?;
        let environment = std::fs::read(entry.path().join("environ")).unwrap_or_default();
        let is_marked = environment
            .split(|&byte| byte == 0)
            .any(|one| one == setting.as_bytes());
        Some(Listed {
            id,
            parent,
            is_marked,
        })
    };
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(read).collect()
}

#[cfg(not(target_os = "linux"))]
fn list(setting: &str) -> Vec<Listed> {
    use std::process::{Child, Command, Stdio};

    let mut ps = Command::new("/bin/ps");
    ps.env_remove(crate::system::TOKEN_VARIABLE);
    ps.args(["-AEww", "-o", "pid=", "-o", "ppid=", "-o", "command="]);
    let listing = super::family::start(ps.stdout(Stdio::piped()).stderr(Stdio::null()))
        .and_then(Child::wait_with_output)
        .map(|output| output.stdout);
    let read = |line: &str| {
        let mut words = line.split_whitespace();
        Some(Listed {
            id: words.next()?.parse().ok()?,
            parent: words.next()?.parse().ok()?,
            is_marked: words.any(|word| word == setting),
        })
    };
    String::from_utf8_lossy(&listing.unwrap_or_default())
        .lines()
        .filter_map(read)
        .collect()
}
