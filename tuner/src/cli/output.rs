//! Results go to stdout, all else to stderr. Unlike `println!`, neither panics on a closed pipe.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use serde::Serialize;

use crate::error::{Error, Result};
use crate::run::Observer;

/// Prints a result as it is.
pub(super) fn text(text: &str) -> Result<()> {
    text_if_read(text).map(drop)
}

/// Prints a part of a result, and says whether anyone is left to read the rest.
pub(super) fn text_if_read(text: &str) -> Result<bool> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        // The reader has seen all that it wanted.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("cannot print the result: {cause}")))
        }
        written => Ok(written.is_ok()),
    }
}

pub(super) fn line(line: impl Display) -> Result<()> {
    text(&format!("{line}\n"))
}

pub(super) fn json(value: &impl Serialize) -> Result<()> {
    line(serde_json::to_string(value).map_err(Error::failure)?)
}

/// Tells of progress. A night's work goes on when nobody is left to read it.
pub(super) fn note(note: impl Display) {
    writeln!(std::io::stderr(), "{note}").ok();
}

pub(super) fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    warnings
        .into_iter()
        .for_each(|warning| note(format!("warning: {warning}")));
}

/// Prints a result that has both forms.
pub(super) fn result(result: &(impl Serialize + Display), is_json: bool) -> Result<()> {
    if is_json { json(result) } else { line(result) }
}

/// Prints the warnings that come up while there is no display.
pub(super) struct Warnings;

impl Observer for Warnings {
    fn warn(&mut self, warning: &str) {
        warn([warning]);
    }
}
