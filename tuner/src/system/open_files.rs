//! The system's limit on open files, of which each child takes three.

use crate::base::error::{Error, Result};

const PIPES: usize = 3;
/// For the run's own files, and a server.
const SPARE: usize = 32;

/// Raises the limit so that each of `threads` can have `children_each`, or refuses that many threads.
pub(crate) fn make_room(threads: usize, children_each: usize) -> Result<()> {
    // While a thread starts a child, it holds both ends of the pipes.
    let files_each = PIPES * (children_each + 1);
    let needed = (SPARE + threads * files_each) as u64;
    // Several pools of children may be alive at once. More would slow programs that close every
    // possible file when they start, for they inherit the limit.
    match rlimit::increase_nofile_limit(4 * needed) {
        Ok(most) if most < needed => {
            let fitting = (most as usize).saturating_sub(SPARE) / files_each;
            Err(Error::input(format!(
                "{threads} threads need {needed} open files, and the system allows {most}"
            ))
            .hint(format!(
                "use --threads {}, or raise the hard limit (`ulimit -Hn`)",
                fitting.max(1)
            )))
        }
        // A limit that cannot be read may well be high enough.
        _ => Ok(()),
    }
}
