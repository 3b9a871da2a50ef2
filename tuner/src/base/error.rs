//! The one error type: the place, the cause and the way out.

use std::fmt::Display;
use std::path::Path;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an error is, which decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    Input,
    Failure,
    Interrupted,
}

/// Why Highlander could not do what was asked. Its text is meant for the user.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    fn new(kind: ErrorKind, cause: impl Display) -> Self {
        let message = cause.to_string();
        Self { kind, message }
    }

    /// Bad input or usage.
    pub(crate) fn input(cause: impl Display) -> Self {
        Self::new(ErrorKind::Input, cause)
    }

    /// Bad input in a file as a whole.
    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::input(format!("{}: {cause}", path.display()))
    }

    /// Bad input on a line, counted from 1.
    pub(crate) fn at(path: &Path, line: usize, cause: impl Display) -> Self {
        Self::input(format!("{}:{line}: {cause}", path.display()))
    }

    /// A failure that the input did not cause.
    pub(crate) fn failure(cause: impl Display) -> Self {
        Self::new(ErrorKind::Failure, cause)
    }

    /// A file could not be written.
    pub(crate) fn writing(path: &Path, cause: impl Display) -> Self {
        Self::failure(format!("cannot write {}: {cause}", path.display()))
    }

    /// A signal asked us to stop.
    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "stopped by a signal")
    }

    /// Adds the way out, on a line of its own.
    pub(crate) fn hint(mut self, hint: impl Display) -> Self {
        self.message = format!("{}\n  {hint}", self.message);
        self
    }

    /// Adds "did you mean …?" when one of `known` is close to `typed`.
    pub(crate) fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let typed = typed.to_lowercase();
        let likeness =
            |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
        let closest = known
            .into_iter()
            .map(|name| (likeness(name), name))
            .filter(|(likeness, _)| *likeness >= 0.5)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        match closest {
            Some((_, name)) => self.hint(format!("did you mean \"{name}\"?")),
            None => self,
        }
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.kind
    }
}
