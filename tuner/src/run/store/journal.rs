//! The journal: a line of JSON for each generation, challenge, kick, fit and proof.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::files::{append_at, write_atomically};

use crate::base::error::{Error, Result};
use crate::base::ledger::Entry;

pub(super) const FILE: &str = "journal.jsonl";
/// The first line.
const HEADER: &str = "{\"format\":1}\n";

/// The end of a journal, where it grows.
#[derive(Default)]
pub(super) struct Journal {
    saved_bytes: u64,
    unsaved: Vec<u8>,
}

impl Journal {
    /// Goes on from the first `length` bytes in `folder`: there, or for a branch in a copy.
    pub fn resume(
        folder: &Path,
        length: u64,
        is_branch: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let (path, mut journal) = (folder.join(FILE), Self::default());
        if !is_branch {
            mend_line_ends(folder)?;
        }
        let found = fs::metadata(&path).map_or(0, |file| file.len());
        if found < length {
            let path = path.display();
            warnings.push(format!(
                "{path} was cut short; the report will lack some generations"
            ));
            // What follows must not join a torn line.
            journal.unsaved.push(b'\n');
        }
        match is_branch {
            true => journal.unsaved = entries(folder, length),
            false => journal.saved_bytes = found.min(length),
        }
        Ok(journal)
    }

    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        serde_json::to_writer(&mut self.unsaved, entry).map_err(Error::failure)?;
        self.unsaved.push(b'\n');
        Ok(())
    }

    /// Appends what is new, and gives the length.
    pub fn save(&mut self, folder: &Path) -> Result<u64> {
        if !self.unsaved.is_empty() {
            let header = if self.saved_bytes == 0 { HEADER } else { "" };
            let lines = [header.as_bytes(), &self.unsaved].concat();
            append_at(&folder.join(FILE), self.saved_bytes, &lines)?;
            self.saved_bytes += lines.len() as u64;
            self.unsaved.clear();
        }
        Ok(self.saved_bytes)
    }
}

/// The lines that begin in the first `length` bytes. A CR that another program put in counts for nothing.
fn lines(folder: &Path, length: u64) -> io::Result<impl Iterator<Item = Vec<u8>>> {
    let lines = BufReader::new(File::open(folder.join(FILE))?).split(b'\n');
    Ok(lines.map_while(Result::ok).scan(0, move |start, mut line| {
        line.pop_if(|byte| *byte == b'\r');
        let is_inside = *start < length;
        *start += line.len() as u64 + 1;
        is_inside.then_some(line)
    }))
}

fn is_entry(line: &[u8]) -> bool {
    !line.is_empty() && line != HEADER.trim().as_bytes()
}

/// Visits the entries in the first `length` bytes; returns the numbers of lines that are damaged.
pub(super) fn read(folder: &Path, length: u64, mut visit: impl FnMut(Entry)) -> Vec<usize> {
    let Ok(lines) = lines(folder, length) else {
        return vec![1];
    };
    let mut damaged = Vec::new();
    for (number, line) in (1..).zip(lines).filter(|(_, line)| is_entry(line)) {
        match serde_json::from_slice(&line) {
            Ok(entry) => visit(entry),
            Err(_) => damaged.push(number),
        }
    }
    damaged
}

/// The text of the entries in the first `length` bytes.
fn entries(folder: &Path, length: u64) -> Vec<u8> {
    let lines = lines(folder, length).into_iter().flatten();
    (lines.filter(|line| is_entry(line)))
        .flat_map(|line| line.into_iter().chain([b'\n']))
        .collect()
}

/// Gives the journal its own line ends back, as after a checkout on Windows, so that it can grow.
fn mend_line_ends(folder: &Path) -> Result<()> {
    let (path, mut first) = (folder.join(FILE), [0; HEADER.len()]);
    let was_read = File::open(&path).is_ok_and(|mut file| file.read_exact(&mut first).is_ok());
    if was_read && first.ends_with(b"\r") {
        write_atomically(
            &path,
            &[HEADER.as_bytes(), &entries(folder, u64::MAX)].concat(),
        )?;
    }
    Ok(())
}
