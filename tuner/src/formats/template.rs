//! The user's own text, with `{Name}` where values go.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::limits::{FILE_BYTES, NAME_CHARS};
use super::text::{self, some_names};
use crate::base::error::{Error, Result};

/// How many pairs of names are compared in the search for a slip, so that it stays quick.
const COMPARISONS: usize = 2_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Template {
    path: PathBuf,
    text: String,
    /// What stands between each innermost pair of braces on one line.
    braced: Vec<Range<usize>>,
}

impl Template {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = text::read_bytes(path, FILE_BYTES)?;
        let mut text = text::decode(path, &bytes)?;
        // The result replaces a file of the user's, so it keeps that file's line ends.
        if highlander_engine::decode(&bytes, true).0.contains("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        Ok(Self {
            path: path.to_owned(),
            ..Self::of_text(text)
        })
    }

    pub fn of_text(text: String) -> Self {
        let inside = |(open, _)| {
            let start = open + 1;
            let end = start + text[start..].find(['{', '}', '\n'])?;
            let is_name_sized = (1..=4 * NAME_CHARS).contains(&(end - start));
            (is_name_sized && text[end..].starts_with('}')).then_some(start..end)
        };
        let braced = text.match_indices('{').filter_map(inside).collect();
        Self {
            path: PathBuf::new(),
            text,
            braced,
        }
    }

    /// Everything in braces that could be a name, each once, in order.
    pub fn names(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        let contents = self.braced.iter().map(|range| &self.text[range.clone()]);
        contents
            .filter(|inside| could_be_name(inside) && seen.insert(*inside))
            .collect()
    }

    /// The text with the values in place. Braces around anything else stay as they are.
    pub fn fill(&self, values: &[(&str, String)]) -> Result<String> {
        if let Some(slip) = self.find_slip(values) {
            return Err(slip.error(|cause| Error::at(&self.path, slip.line, cause)));
        }
        let filled = self.replace(values, |_| true);
        if filled == self.text {
            let example = values.first().map_or("Name", |value| value.0);
            return Err(
                Error::in_file(&self.path, "the template names none of the parameters")
                    .hint(format!("write {{{example}}} where that value goes")),
            );
        }
        Ok(filled)
    }

    /// An argument of a command with the values in place. `${name}` is a shell's own.
    pub fn fill_argument(argument: &str, values: &[(&str, String)]) -> String {
        Self::of_text(argument.to_owned()).replace(values, |before| !before.ends_with('$'))
    }

    /// It takes one pass, so that braces in a value stay. `is_ours` sees the text before a brace.
    fn replace(&self, values: &[(&str, String)], is_ours: fn(&str) -> bool) -> String {
        let by_name: HashMap<_, _> = values.iter().map(|(name, value)| (*name, value)).collect();
        let (mut filled, mut copied) = (String::with_capacity(self.text.len()), 0);
        for range in &self.braced {
            let before = &self.text[copied..range.start - 1];
            if let Some(value) = by_name
                .get(&self.text[range.clone()])
                .filter(|_| is_ours(before))
            {
                filled.extend([before, value]);
                copied = range.end + 1;
            }
        }
        filled + &self.text[copied..]
    }

    /// A warning about the names in braces that have no value. They may be the user's own code.
    pub fn unfilled<T>(&self, values: &[(&str, T)]) -> Option<String> {
        let known: HashSet<_> = values.iter().map(|value| value.0).collect();
        let mut names = self.names();
        names.retain(|name| !known.contains(name));
        let start = self.text.find(&format!("{{{}}}", names.first()?))?;
        let place = match self.path.as_os_str().is_empty() {
            true => String::new(),
            false => format!(
                "{}:{}: ",
                self.path.display(),
                1 + self.text[..start].matches('\n').count()
            ),
        };
        let names = some_names(names.into_iter())?;
        Some(format!(
            "{place}these names in braces have no value: {names}"
        ))
    }

    /// A warning about those of `wanted` that the template has no place for.
    pub fn lacking<'a>(&self, wanted: impl Iterator<Item = &'a str>) -> Option<String> {
        let used: HashSet<_> = self
            .braced
            .iter()
            .map(|range| &self.text[range.clone()])
            .collect();
        let names = some_names(wanted.filter(|name| !used.contains(name)))?;
        Some(format!(
            "{}: these values have no place in the template: {names}",
            self.path.display()
        ))
    }

    /// The first braces around what is nearly the name of a parameter.
    pub fn find_slip<T>(&self, values: &[(&str, T)]) -> Option<Slip> {
        let names: HashSet<_> = values.iter().map(|value| value.0).collect();
        let contents =
            || (self.braced.iter()).map(|range| (range.start, &self.text[range.clone()]));
        let used: HashSet<_> = contents().map(|(_, inside)| inside).collect();
        let mut seen = HashSet::new();
        let suspects = contents().filter(|(_, inside)| {
            !names.contains(inside) && could_be_name(inside.trim()) && seen.insert(*inside)
        });
        for (start, inside) in suspects.take(COMPARISONS / values.len().max(1)) {
            // `{Queen}` beside a used `{QueenMg}` is as likely the user's own code as a slip,
            // and so is `{ Name }`; a name that is used nowhere settles it.
            let is_meant = |name: &&str| {
                let is_unused = !used.contains(name);
                let allowed = if is_unused {
                    name.len() / 4
                } else {
                    name.len() / 8
                };
                (is_unused || inside.trim() == inside)
                    && is_within(inside.trim(), name, allowed.min(2))
            };
            let meant: Vec<_> = values
                .iter()
                .map(|value| value.0)
                .filter(is_meant)
                .map(str::to_owned)
                .collect();
            if !meant.is_empty() {
                return Some(Slip {
                    line: 1 + self.text[..start].matches('\n').count(),
                    typed: inside.to_owned(),
                    meant,
                });
            }
        }
        None
    }
}

/// Braces around what is nearly a name.
pub(crate) struct Slip {
    line: usize,
    typed: String,
    meant: Vec<String>,
}

impl Slip {
    /// The refusal. `place` turns a cause into an error.
    pub fn error(&self, place: impl FnOnce(String) -> Error) -> Error {
        place(format!("{{{}}} is not the name of a parameter", self.typed))
            .suggest(self.typed.trim(), self.meant.iter().map(String::as_str))
    }
}

fn could_be_name(inside: &str) -> bool {
    inside.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        && !inside.ends_with(char::is_whitespace)
        && !inside.contains([',', ';', '"', '='])
}

fn is_within(typed: &str, name: &str, edits: usize) -> bool {
    typed.len().abs_diff(name.len()) <= edits
        && strsim::osa_distance(&typed.to_lowercase(), &name.to_lowercase()) <= edits
}
