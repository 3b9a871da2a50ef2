//! All that differs between Unix and Windows. Both halves give the same names.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout};

#[cfg(unix)]
pub(crate) use self::unix::*;
#[cfg(windows)]
pub(crate) use self::windows::*;

/// The most that one read takes from a pipe, which is what a pipe usually holds.
const READ_BYTES: usize = 64 << 10;

/// What has been read from a program.
#[derive(Default)]
pub(crate) struct Printed {
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// Which of the processes that a program started are killed with it. On Windows none can leave its
/// job, so all are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Those in its process group.
    Group,
    /// Also those that left the group, as a program under `timeout` does.
    Strays,
    /// Also those that left their parent and our session. Other programs may be using them, as with
    /// Wine's server or a shared connection of ssh.
    Daemons,
}

type Ends = (ChildStdin, ChildStdout, ChildStderr);

fn all_piped(
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
) -> io::Result<Ends> {
    let ends = (|| Some((input?, output?, errors?)))();
    ends.ok_or_else(|| io::Error::other("the program has no pipes"))
}
