//! The text of a config, kept so that any error about it can name the line.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

use super::{Config, FORMAT};
use crate::base::error::{Error, Result};
use crate::formats::text;

/// Empty when there is no config file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    path: PathBuf,
    text: String,
    /// The keys whose values came from a flag after all.
    overridden: Vec<String>,
}

impl Source {
    pub fn new(path: &Path, text: String) -> Self {
        Self {
            path: path.to_owned(),
            text,
            overridden: Vec::new(),
        }
    }

    pub(super) fn parse(&self) -> Result<Config> {
        // A newer version's keys would otherwise be reported as mistakes.
        let table: toml::Table =
            toml::from_str(&self.text).map_err(|cause| self.explain(&cause))?;
        if table.is_empty() {
            let error = Error::in_file(&self.path, "the config has no settings");
            return Err(error.hint("`highlander init` writes one to begin with"));
        }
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

    /// An error at the line of `key`, as in `play.nodes`; at no line if the file did not set it.
    pub fn error(&self, key: &str, cause: impl Display) -> Error {
        self.error_at(key, None, cause)
    }

    /// The same for the entry `name` of the table or list at `key`.
    pub fn error_in(&self, key: &str, name: &str, cause: impl Display) -> Error {
        self.error_at(key, Some(name), cause)
    }

    fn error_at(&self, key: &str, name: Option<&str>, cause: impl Display) -> Error {
        let path: Vec<&str> = key.split('.').chain(name).collect();
        match self
            .offset_of(&path)
            .filter(|_| !self.overridden.contains(&path.join(".")))
        {
            Some(offset) => Error::at(&self.path, self.line_at(offset), cause),
            None => Error::input(cause),
        }
    }

    /// Whether the file sets `key`.
    pub fn has(&self, key: &str) -> bool {
        self.offset_of(&Vec::from_iter(key.split('.'))).is_some()
    }

    fn offset_of(&self, path: &[&str]) -> Option<usize> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let found = path
            .iter()
            .try_fold((0, &root), |(_, value), &step| match value {
                DeValue::Table(table) => (table.iter())
                    .find(|(key, _)| key.get_ref() == step)
                    .map(|(key, value)| (key.span().start, value.get_ref())),
                DeValue::Array(items) => (items.iter())
                    .find(|item| item.get_ref().as_str() == Some(step))
                    .map(|item| (item.span().start, item.get_ref())),
                _ => None,
            });
        Some(found?.0)
    }

    /// Takes note of the keys under `prefix` to which flags have given other values than the `file`.
    pub(super) fn note_flags(&mut self, prefix: &str, file: &Value, now: &Value) {
        for (key, value) in file.as_object().into_iter().flatten() {
            if value.is_object() {
                self.note_flags(&format!("{prefix}{key}."), value, &now[key]);
            } else if *value != now[key] {
                self.overridden.push(format!("{prefix}{key}"));
            }
        }
    }

    fn line_at(&self, offset: usize) -> usize {
        let before = self.text.bytes().take(offset);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
}

/// Where a key belongs, for one that was put in the wrong table.
fn home_of(key: &str) -> Option<String> {
    let keys = json!(Config {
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
