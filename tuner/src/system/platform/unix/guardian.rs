//! A shell that outlives us just long enough to kill our programs and remove our temporary files.
//!
//! Unlike Linux's parent-death signal, it reaches an engine behind a wrapper script, and works on
//! every Unix. It must forget each process group in time: the system reuses their numbers.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::LazyLock;

use super::{family, strays};
use crate::system::scratch;

/// `+ID` adds a process group and `-ID` drops one. The input closes however we die. Then the groups
/// are killed, and so is each process with the variable `$1`, which includes a program that we were
/// just starting. `$2` is how the paths of our temporary folders begin.
const SCRIPT: &str = r#"trap '' HUP INT TERM; ids=' '
while read -r line; do id=${line#?}
  case $line in
    +*) ids="$ids$id ";;
    -*) case $ids in *" $id "*) ids="${ids%% $id *} ${ids#* $id }";; esac;;
  esac
done
for id in $ids; do kill -s KILL -- "-$id"; done
for round in 1 2 3; do
  if [ -e /proc/self/environ ]
  then ids=$(grep -ls "$1[=]" /proc/[0-9]*/environ | cut -d / -f 3)
  else ids=$(ps -AEww -o pid= -o command= | grep "$1[=]" | awk '{ print $1 }')
  fi
  [ "$ids" ] && kill -s KILL $ids
  rm -rf -- "$2"*
done"#;

pub(super) struct Guardian {
    input: ChildStdin,
}

impl Guardian {
    /// The one guardian of this process.
    pub fn shared() -> io::Result<&'static Self> {
        static SHARED: LazyLock<io::Result<Guardian>> = LazyLock::new(|| {
            let started = Guardian::start(SCRIPT, &strays::variable(), &scratch::own_prefix());
            started.map(|(guardian, _shell)| guardian)
        });
        SHARED
            .as_ref()
            .map_err(|cause| io::Error::other(format!("cannot start /bin/sh: {cause}")))
    }

    fn start(script: &str, variable: &str, scratch: &Path) -> io::Result<(Self, Child)> {
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", script, "highlander-guardian", variable])
            .arg(scratch)
            // Another Highlander that started us must not take it for a stray of its own.
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut shell = family::start(&mut command)?;
        let input = shell.stdin.take();
        let input = input.ok_or_else(|| io::Error::other("it has no input"))?;
        Ok((Self { input }, shell))
    }

    pub fn watch(&self, group: u32) {
        self.tell(&format!("+{group}\n"));
    }

    /// Call it before the group's head is reaped and its number is free again.
    pub fn release(&self, group: u32) {
        self.tell(&format!("-{group}\n"));
    }

    fn tell(&self, line: &str) {
        // A guardian that is gone kills nothing, so it need not know.
        (&self.input).write_all(line.as_bytes()).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_groups_that_were_not_released_are_killed() {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("killed");
        // Kills are written down instead of sent.
        let script = format!("kill() {{ echo \"$4\" >> '{}'; }}\n{SCRIPT}", log.display());
        let scratch = folder.path().join("scratch-");
        let (guardian, mut shell) = Guardian::start(&script, "NOBODY_HAS_THIS", &scratch).unwrap();
        for group in [12, 123, 23] {
            guardian.watch(group);
        }
        guardian.release(23);
        guardian.release(12);
        drop(guardian);
        shell.wait().unwrap();
        assert_eq!(std::fs::read_to_string(log).unwrap(), "-123\n");
    }
}
