//! Parameter files: those of OpenBench, fishtest and weather-factory, and our own exports.

mod assignments;
mod json;
mod rows;

use std::collections::HashMap;
use std::path::Path;

use super::limits::{NAME_CHARS, PARAMETERS};
use super::text::{self, quoted};
use crate::error::{Error, Result};

/// One parameter, with as much as its file says.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub name: String,
    pub value: f64,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// The `step` or `c_end`.
    pub step: Option<f64>,
    pub r_end: Option<f64>,
    /// None when the file does not say.
    pub integer: Option<bool>,
    /// Whether its scale is logarithmic.
    pub is_log: bool,
    pub line: usize,
}

/// The parameters of a file in its own order. Any bad one refuses the whole file.
pub(crate) fn read(path: &Path) -> Result<Vec<Entry>> {
    let text = text::read(path)?;
    let Some((_, first)) = text::content_lines(&text).next() else {
        return Err(Error::in_file(
            path,
            "the file is empty, or has only comments",
        ));
    };
    let mut list = List {
        path,
        entries: Vec::new(),
        lines: HashMap::new(),
    };
    if first.starts_with('{') || text::has_extension(path, "json") {
        json::read(&text, &mut list)?;
    } else if let Some(syntax) = assignments::Syntax::of(path, first) {
        syntax.read(&text, &mut list)?;
    } else {
        rows::read(&text, &mut list)?;
    }
    if list.entries.is_empty() {
        return Err(Error::in_file(path, "the file has no parameters"));
    }
    Ok(list.entries)
}

/// The parameters so far, all of them sound.
struct List<'a> {
    path: &'a Path,
    entries: Vec<Entry>,
    lines: HashMap<String, usize>,
}

impl List<'_> {
    fn add(&mut self, entry: Entry) -> Result<()> {
        if self.entries.len() == PARAMETERS {
            let cause = format!("the file has more than the limit of {PARAMETERS} parameters");
            return Err(Error::at(self.path, entry.line, cause));
        }
        let twin = self.lines.insert(entry.name.clone(), entry.line);
        let twin = twin.map(|line| format!("it is already on line {line}"));
        if let Some(cause) = twin.or_else(|| fault(&entry)) {
            return Err(self.refusal(entry.line, &entry.name, &cause));
        }

        self.entries.push(entry);
        Ok(())
    }

    fn add_value(&mut self, line: usize, name: String, value: f64) -> Result<()> {
        self.add(Entry {
            name,
            value,
            line,
            ..Entry::default()
        })
    }

    fn refusal(&self, line: usize, name: &str, cause: &str) -> Error {
        Error::at(
            self.path,
            line,
            format!("parameter {}: {cause}", quoted(name)),
        )
    }
}

fn fault(entry: &Entry) -> Option<String> {
    let Entry { name, value, .. } = entry;
    let (min, max) = (
        entry.min.unwrap_or(f64::NEG_INFINITY),
        entry.max.unwrap_or(f64::INFINITY),
    );
    Some(if name.trim().is_empty() {
        "it has no name".to_owned()
    } else if name.chars().count() > NAME_CHARS {
        format!("its name is longer than the limit of {NAME_CHARS} characters")
    } else if name.contains(char::is_control) {
        "its name has a control character".to_owned()
    } else if !value.is_finite() {
        format!("{value} is not a value")
    } else if min > max {
        format!("its minimum {min} is above its maximum {max}")
    } else if !(min..=max).contains(value) {
        format!("its start {value} is outside its range, {min} to {max}")
    } else if entry.step.is_some_and(|step| step <= 0.0) {
        "its step (c_end) must be above 0".to_owned()
    } else if entry.r_end.is_some_and(|rate| rate <= 0.0) {
        "its r_end must be above 0".to_owned()
    } else {
        return None;
    })
}

/// What a column of a table, or a key of a JSON object, says of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    Name,
    Type,
    Value,
    Min,
    Max,
    Step,
    REnd,
    Scale,
    /// The user's own remark.
    Note,
}

impl Field {
    fn named(title: &str) -> Option<Self> {
        let title = title
            .to_lowercase()
            .replace(|letter: char| !letter.is_alphanumeric(), "");
        Some(match title.as_str() {
            "name" | "parameter" | "param" | "option" => Self::Name,
            "type" | "kind" | "datatype" => Self::Type,
            "value" | "start" | "default" | "initial" | "current" => Self::Value,
            "min" | "minimum" | "minvalue" | "lower" => Self::Min,
            "max" | "maximum" | "maxvalue" | "upper" => Self::Max,
            "step" | "cend" => Self::Step,
            "rend" => Self::REnd,
            "scale" => Self::Scale,
            "note" | "notes" | "comment" | "description" | "unit" | "units" => Self::Note,
            _ => return None,
        })
    }

    /// Stores `cell` in `entry`, reading it with `number` where the field is one.
    fn store(
        self,
        cell: &str,
        entry: &mut Entry,
        mut number: impl FnMut(&str) -> Result<f64, String>,
    ) -> Result<(), String> {
        match self {
            Self::Name => cell.clone_into(&mut entry.name),
            Self::Value if cell.is_empty() => return Err("it has no value".to_owned()),
            Self::Value => entry.value = number(cell)?,
            Self::Note => {}
            _ if cell.is_empty() => {}
            Self::Type => entry.integer = Some(is_integer_type(cell)?),
            Self::Scale => entry.is_log = is_log_scale(cell)?,
            Self::Min => entry.min = Some(number(cell)?),
            Self::Max => entry.max = Some(number(cell)?),
            Self::Step => entry.step = Some(number(cell)?),
            Self::REnd => entry.r_end = Some(number(cell)?),
        }
        Ok(())
    }
}

fn is_log_scale(cell: &str) -> Result<bool, String> {
    match cell.to_lowercase().as_str() {
        "log" | "logarithmic" => Ok(true),
        "lin" | "linear" => Ok(false),
        _ => Err(format!("its scale is {}, not linear or log", quoted(cell))),
    }
}

fn is_integer_type(cell: &str) -> Result<bool, String> {
    match cell.to_lowercase().as_str() {
        "int" | "integer" => Ok(true),
        "float" | "real" | "double" => Ok(false),
        _ => Err(format!("its type is {}, not int or float", quoted(cell))),
    }
}
