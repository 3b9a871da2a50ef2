//! Warnings about the parts of a file that were left out or mended.

use std::fmt::Display;
use std::path::Path;

use crate::base::error::{Error, Result};

/// How many warnings of each kind name their line; the rest are only counted.
const NAMED: usize = 10;

#[derive(Default)]
pub(super) struct Skipped {
    warnings: Vec<String>,
    skipped: usize,
    pub mended: usize,
    /// Once the file has shown itself to be of Chess960, `KQkq` off the standard squares is X-FEN,
    /// and nothing to mend.
    pub is_chess960: bool,
}

impl Skipped {
    /// Notes a line or a game that is not used.
    pub fn skip(&mut self, path: &Path, line: usize, cause: impl Display) {
        self.skipped += 1;
        if self.skipped <= NAMED {
            self.warnings
                .push(format!("{}:{line}: skipped: {cause}", path.display()));
        }
    }

    /// Notes something of the file as a whole.
    pub fn warn(&mut self, path: &Path, cause: impl Display) {
        self.warnings.push(format!("{}: {cause}", path.display()));
    }

    /// Notes a position that is used without a castling right that it claimed.
    pub fn drop_castling(&mut self, path: &Path, line: usize) {
        self.mended += 1;
        if self.mended <= NAMED {
            let cause = "dropped a castling right whose king or rook is not at home";
            self.warnings
                .push(format!("{}:{line}: {cause}", path.display()));
        }
    }

    /// The warnings; or, if the file gave none of `things`, the error that says why.
    pub fn finish(mut self, path: &Path, usable: u64, things: &str) -> Result<Vec<String>> {
        for (count, what) in [
            (self.skipped, "skipped"),
            (self.mended, "lost a castling right"),
        ] {
            if count > NAMED {
                let more = count - NAMED;
                self.warnings
                    .push(format!("{}: {more} more {what}", path.display()));
            }
        }
        if usable > 0 {
            return Ok(self.warnings);
        }
        let error = Error::in_file(path, format!("the file has no usable {things}"));
        Err(self.warnings.iter().take(5).fold(error, Error::hint))
    }
}
