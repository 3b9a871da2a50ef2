//! The lines exchanged with engines: `>` from us, `<` from an engine, `!` from its standard error.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::SystemTime;

use crate::base::error::{Error, Result};
use crate::system::lock;

pub(super) const KEPT_LINES: usize = 12;
const KEPT_LINE_CHARS: usize = 2000;
/// The length of `2026-01-31T23:59:59.999999Z`.
const STAMP_BYTES: u64 = 27;

/// There is one for the whole program, since engines are started by preflights, games and probes.
static LOG: OnceLock<Log> = OnceLock::new();

struct Log {
    path: PathBuf,
    file: Mutex<File>,
}

/// From now on adds every line to this file, which must be new or a log.
pub(crate) fn log_to(path: &Path) -> Result<()> {
    let refusal = |cause| Error::in_file(path, cause);
    let mut start = Vec::new();
    if path.is_file() {
        (File::open(path).and_then(|file| file.take(STAMP_BYTES).read_to_end(&mut start)))
            .map_err(refusal)?;
    }
    if !start.is_empty() && humantime::parse_rfc3339(&String::from_utf8_lossy(&start)).is_err() {
        return Err(Error::in_file(
            path,
            "lines can be added only to a log that Highlander began",
        )
        .hint("give another name"));
    }
    let file = (File::options().create(true).append(true).open(path)).map_err(refusal)?;
    let (path, file) = (path.to_owned(), Mutex::new(file));
    LOG.get_or_init(|| Log { path, file });
    Ok(())
}

/// Keeps the last lines of one process, for the account of a fault, and logs them all.
pub(super) struct Transcript {
    /// Tells the process from others in the log.
    label: String,
    lines: VecDeque<String>,
    /// The first failure to write the log.
    failure: Option<Error>,
}

impl Transcript {
    pub fn new(program: &str) -> Self {
        static PROCESSES: AtomicU64 = AtomicU64::new(1);
        Self {
            label: format!("{program}#{}", PROCESSES.fetch_add(1, Ordering::Relaxed)),
            lines: VecDeque::new(),
            failure: None,
        }
    }

    pub fn note(&mut self, mark: &str, line: &str) {
        if let Some(log) = LOG.get() {
            let mut file = lock(&log.file);
            let now = humantime::format_rfc3339_micros(SystemTime::now());
            // Unbuffered, so that the log of a hang or a kill is whole.
            let written = file.write_all(format!("{now} {} {mark}{line}\n", self.label).as_bytes());
            if let Err(cause) = written {
                self.failure.get_or_insert(Error::writing(&log.path, cause));
            }
        }
        let oldest = (self.lines.len() >= KEPT_LINES).then(|| self.lines.pop_front());
        let mut kept = oldest.flatten().unwrap_or_default();
        kept.clear();
        kept.push_str(mark);
        if line.len() <= KEPT_LINE_CHARS {
            kept.push_str(line);
        } else {
            kept.extend(line.chars().take(KEPT_LINE_CHARS).chain(['…']));
        }
        self.lines.push_back(kept);
    }

    /// Fails if the log has missed a line.
    pub fn check(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    pub fn lines(&self) -> Vec<String> {
        self.lines.iter().cloned().collect()
    }
}
