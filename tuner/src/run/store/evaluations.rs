//! evaluations.csv, which only grows, and whose rows a resumed run need not pay for again.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::append_at;

use crate::base::error::{Error, Result};

pub(super) const FILE: &str = "evaluations.csv";

/// How much of the file belongs to a checkpoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TableMark {
    bytes: u64,
    checksum: u32,
    /// The rows before this byte came from a program that has changed since.
    current_from: u64,
}

#[derive(Default)]
pub(crate) struct EvaluationFile {
    saved: TableMark,
    unsaved: String,
}

impl EvaluationFile {
    /// Goes on from `mark` in the run at `folder`, or in a branch of it. Gives the rows that still hold.
    pub(super) fn resume(
        folder: &Path,
        mut mark: TableMark,
        [is_branch, has_changed]: [bool; 2],
        warnings: &mut Vec<String>,
    ) -> Result<(Self, String)> {
        let path = folder.join(FILE);
        let mut bytes = fs::read(&path).unwrap_or_default();
        // Rows beyond the mark were written just before the run was killed, and come again.
        let is_ours = mark.bytes > 0 || bytes.starts_with(b"evaluation,value,") || bytes.is_empty();
        bytes.truncate(mark.bytes as usize);
        let text = String::from_utf8(bytes)
            .ok()
            .filter(|text| is_ours && crc32fast::hash(text.as_bytes()) == mark.checksum);
        let Some(text) = text else {
            let mut warning = format!(
                "{} was changed or removed, so a new one is begun, and its values may be evaluated again",
                path.display()
            );
            if path.exists() && !is_branch {
                let mut copies = (1..).map(|number| path.with_extension(format!("{number}.csv")));
                let copy = copies.find(|copy| !copy.exists()).unwrap_or_default();
                fs::rename(&path, &copy).map_err(|cause| Error::writing(&copy, cause))?;
                warning += &format!("; it is kept as {}", copy.display());
            }
            warnings.push(warning);
            return Ok(Default::default());
        };
        if has_changed {
            mark.current_from = mark.bytes;
        }
        let current = text
            .get(mark.current_from as usize..)
            .unwrap_or_default()
            .to_owned();
        let (saved, unsaved) = match is_branch {
            true => (
                TableMark {
                    current_from: mark.current_from,
                    ..TableMark::default()
                },
                text,
            ),
            false => (mark, String::new()),
        };
        Ok((Self { saved, unsaved }, current))
    }

    /// Adds rows for the next checkpoint, under `header` if they are the first.
    pub fn add(&mut self, header: &str, rows: &str) {
        if self.saved.bytes == 0 && self.unsaved.is_empty() {
            self.unsaved += header;
        }
        self.unsaved += rows;
    }

    pub(super) fn save(&mut self, folder: &Path) -> Result<TableMark> {
        if !self.unsaved.is_empty() {
            append_at(
                &folder.join(FILE),
                self.saved.bytes,
                self.unsaved.as_bytes(),
            )?;
            let mut sum = crc32fast::Hasher::new_with_initial(self.saved.checksum);
            sum.update(self.unsaved.as_bytes());
            self.saved.checksum = sum.finalize();
            self.saved.bytes += std::mem::take(&mut self.unsaved).len() as u64;
        }
        Ok(self.saved)
    }
}
