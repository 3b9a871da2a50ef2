//! Files that only give each name a value: weight files, UCI commands, arguments and constants.

use super::{List, toml};
use crate::base::error::{Error, Result};
use crate::formats::numbers::is_number;
use crate::formats::records::{Cell, Separator};
use crate::formats::text::{content_lines, quoted, span_of};

#[derive(Clone, Copy)]
pub(super) enum Syntax {
    Toml,
    Uci,
    Arguments,
    Constants,
    Colons,
}

/// The names on one line, each with the part of the line that is its value.
type Assignments<'a> = Vec<(String, &'a str)>;

impl Syntax {
    /// The syntax of a file whose parameters begin with the line `first`; none for a table.
    pub fn of(first: &str) -> Option<Self> {
        let starts = |words: &[&str]| words.iter().any(|word| first.starts_with(word));
        let before_comment = first.split(" #").next().unwrap_or(first);
        let is_row = before_comment.contains([',', ';', '|']) || Separator::is_declared_by(first);
        if starts(&["setoption "]) {
            Some(Self::Uci)
        } else if starts(&["option.", "'option.", "\"option."]) && first.contains('=') {
            Some(Self::Arguments)
        } else if starts(&["pub const ", "static const "]) {
            Some(Self::Constants)
        } else if is_row {
            None
        } else if starts(&["["]) || first.contains('=') {
            Some(Self::Toml)
        } else {
            colon(first)
                .filter(|all| is_number(all[0].1))
                .map(|_| Self::Colons)
        }
    }

    pub fn read(self, text: &str, list: &mut List) -> Result<()> {
        let (parse, form): (fn(&str) -> Option<Assignments>, _) = match self {
            Self::Toml => return toml::read(text, list),
            Self::Uci => (uci_command, "setoption name NAME value VALUE"),
            Self::Arguments => (arguments, "option.NAME=VALUE"),
            Self::Constants => (constant, "const NAME = VALUE;"),
            Self::Colons => (colon, "NAME: VALUE"),
        };
        for (line, content) in content_lines(text) {
            let Some(assignments) = parse(content) else {
                let cause = format!("{} is not like `{form}`", quoted(content));
                return Err(Error::at(list.path, line, cause));
            };
            for (name, value) in assignments {
                let span = span_of(value.trim(), text);
                let text = match value.trim() {
                    "true" => "1",
                    "false" => "0",
                    number => number,
                };
                list.add_value(
                    line,
                    &name,
                    Cell {
                        text: text.to_owned(),
                        span,
                    },
                )?;
            }
        }
        Ok(())
    }
}

fn uci_command(line: &str) -> Option<Assignments<'_>> {
    let rest = line
        .strip_prefix("setoption")?
        .trim_start()
        .strip_prefix("name ")?;
    let (name, value) = rest.rsplit_once(" value ")?;
    Some(vec![(name.trim().to_owned(), value)])
}

fn arguments(line: &str) -> Option<Assignments<'_>> {
    let mut rest = line;
    let assignment = |word: &String| {
        let (name, value) = word.strip_prefix("option.")?.rsplit_once('=')?;
        // Quoting adds no `=`, so the value follows as many of them in the line as in the word.
        rest = rest.splitn(word.matches('=').count() + 1, '=').last()?;
        Some((name.to_owned(), &rest[rest.find(value)?..][..value.len()]))
    };
    shlex::split(line.trim_end_matches('\\'))?
        .iter()
        .map(assignment)
        .collect()
}

/// A Rust or C constant. A comment in quotes after it gives the parameter's own name.
fn constant(line: &str) -> Option<Assignments<'_>> {
    let (declaration, rest) = line.split_once('=')?;
    let (value, comment) = rest.split_once(';')?;
    let identifier = declaration.split(':').next()?.split_whitespace().last()?;
    let own_name =
        (comment.trim().strip_prefix("//")).and_then(|name| serde_json::from_str(name).ok());
    Some(vec![(
        own_name.unwrap_or_else(|| identifier.to_owned()),
        value,
    )])
}

fn colon(line: &str) -> Option<Assignments<'_>> {
    let (name, value) = line.split(" #").next()?.rsplit_once(':')?;
    Some(vec![(
        name.trim().trim_matches(['"', '\'']).to_owned(),
        value.trim(),
    )])
}
