//! Results go to stdout, all else to stderr. Unlike `println!`, neither panics on a closed pipe.
//! Text comes from engines, files and other machines, so all of it is made inert on the way.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::run::Observer;

/// `text` with nothing that could steer a terminal. JSON and TOML read the escapes back.
pub(super) fn inert(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let is_layout = matches!(letter, '\n' | '\t') || text[at..].starts_with("\r\n");
        match letter.is_control() && !is_layout {
            true => shown += &format!("\\u{:04x}", u32::from(letter)),
            false => shown.push(letter),
        }
    }
    shown
}

pub(super) fn text(text: &str) -> Result<()> {
    text_if_read(text).map(drop)
}

/// Prints the content of a file, which only a terminal does not get as it is.
pub(super) fn content(content: &str) -> Result<()> {
    match std::io::stdout().is_terminal() {
        true => text(content),
        false => write(content).map(drop),
    }
}

/// Prints a line with styles of our own. The caller has made the rest of it inert.
pub(super) fn styled_line(line: &str) -> Result<()> {
    write(&format!("{line}\n")).map(drop)
}

/// Prints a part of a result, and says whether anyone is left to read the rest.
pub(super) fn text_if_read(text: &str) -> Result<bool> {
    write(&inert(text))
}

fn write(text: &str) -> Result<bool> {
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
    styled_note(&inert(&note.to_string()));
}

/// The same with styles of our own. The caller has made the rest of it inert.
pub(super) fn styled_note(note: &str) {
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
    fn preparing(&mut self, what: &str) {
        note(format!("preflight: {what}"));
    }

    fn warn(&mut self, warning: &str) {
        warn([warning]);
    }
}

#[test]
fn only_the_layout_of_a_text_reaches_a_terminal() {
    assert_eq!(
        inert("é\x1b]0;a\x07\u{9b}2J\rb\tc\r\n"),
        "é\\u001b]0;a\\u0007\\u009b2J\\u000db\tc\r\n"
    );
}
