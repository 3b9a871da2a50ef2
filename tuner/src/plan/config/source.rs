//! The text of a config, kept so that any error about it can name the line.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use super::{Config, FORMAT};
use crate::base::error::{Error, Result};
use crate::formats::text;

/// Empty when there is no config file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    pub fn new(path: &Path, text: String) -> Self {
        Self {
            path: path.to_owned(),
            text,
        }
    }

    pub(super) fn parse(&self) -> Result<Config> {
        // A newer version's keys would otherwise be reported as mistakes.
        let table: toml::Table =
            toml::from_str(&self.text).map_err(|cause| self.explain(&cause))?;
        if let Some(&toml::Value::Integer(format)) = table.get("format")
            && format > FORMAT.into()
        {
            let cause = format!(
                "the config has format {format}, from a newer Highlander; this one reads format {FORMAT}"
            );
            return Err(self.error("format", cause));
        }
        toml::from_str(&self.text).map_err(|cause| self.explain(&cause))
    }

    fn explain(&self, cause: &toml::de::Error) -> Error {
        let line = self.line_at(cause.span().map_or(0, |span| span.start));
        let message = cause.message().trim_end();
        let shown = self.text.lines().nth(line - 1).unwrap_or_default().trim();
        if let Some(advice) = advice(message, shown) {
            let cause = message.split(", expected").next().unwrap_or(message);
            let error = Error::at(&self.path, line, cause);
            return error.hint(text::quoted(shown)).hint(advice);
        }
        let mut quoted = message.split('`').skip(1).step_by(2);
        let (Some(typed), true) = (quoted.next(), message.starts_with("unknown ")) else {
            return Error::at(&self.path, line, message).hint(text::quoted(shown));
        };
        let known: Vec<&str> = quoted.collect();
        let is_key = message.starts_with("unknown field");
        let what = if is_key { "key" } else { "value" };
        let error = Error::at(&self.path, line, format!("unknown {what} \"{typed}\""));
        let error = match home_of(typed) {
            Some(home) => error.hint(format!("it belongs {home}")),
            None => error.suggest(typed, known.iter().copied()),
        };
        error.hint(format!("known here: {}", known.join(", ")))
    }

    /// An error at the line where `word` stands as a key or a string; at no line if it came from a flag.
    pub fn error(&self, word: &str, cause: impl Display) -> Error {
        let table = DeTable::parse(&self.text).map(|table| DeValue::Table(table.into_inner()));
        match table.ok().and_then(|table| offset_of(word, &table, 0)) {
            Some(offset) => Error::at(&self.path, self.line_at(offset), cause),
            None => Error::input(cause),
        }
    }

    fn line_at(&self, offset: usize) -> usize {
        let before = self.text.bytes().take(offset);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
}

/// Where `word` first stands in `value`, which itself stands at `offset`.
fn offset_of(word: &str, value: &DeValue<'_>, offset: usize) -> Option<usize> {
    let inside =
        |value: &toml::Spanned<DeValue<'_>>| offset_of(word, value.get_ref(), value.span().start);
    match value {
        DeValue::String(text) => (text == word).then_some(offset),
        DeValue::Array(items) => items.iter().find_map(inside),
        DeValue::Table(table) => table
            .iter()
            .filter_map(|(key, value)| {
                let own = (key.get_ref() == word).then(|| key.span().start);
                own.or_else(|| inside(value))
            })
            .min(),
        _ => None,
    }
}

/// Where a key belongs, for one that was put in the wrong table.
fn home_of(key: &str) -> Option<String> {
    let keys = serde_json::json!(Config {
        engine: Some(Default::default()),
        command: Some(Default::default()),
        fit: Some(Default::default()),
        ..Config::default()
    });
    if keys.get(key).is_some_and(|value| !value.is_object()) {
        return Some("at the top, before any table".to_owned());
    }
    let mut tables = keys.as_object()?.iter();
    let (name, _) = tables.find(|(_, table)| table.get(key).is_some())?;
    Some(format!("under [{name}]"))
}

/// The way out of the slips that people make in TOML, from its `message` about `line`.
fn advice(message: &str, line: &str) -> Option<String> {
    let (key, value) = line.split_once('=')?;
    let (key, value) = (key.trim(), value.trim());
    let is_of_name = message.contains("invalid type: map")
        || (message.starts_with("unknown field") && message.contains("`min`"));
    if is_of_name && key.contains('.') && !key.starts_with(['"', '\'']) {
        Some(format!("a name with dots goes in quotes: \"{key}\""))
    } else if value.contains('\\') && (message.contains("escape") || message.contains("unicode")) {
        Some("put a path with backslashes in single quotes, or write it with /".to_owned())
    } else if message.ends_with("expected a boolean") {
        Some("write true or false, without quotes".to_owned())
    } else if message.ends_with("expected a sequence") {
        Some(format!("write a list: {key} = [{value}]"))
    } else {
        None
    }
}
