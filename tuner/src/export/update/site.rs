//! The place of one value in the user's files: whether it may be replaced, and with what text.

use crate::base::space::Parameter;
use crate::formats::cells::{self, rounded, with_point, write_number};
use crate::formats::document::{Document, Edit};
use crate::formats::params::Entry;
use crate::source::{File, Form, Number};

/// As many as a `float` keeps.
const FEWEST_DIGITS: usize = 6;
/// The part of a step that rounding may move a value by.
const NEGLIGIBLE: f64 = 1e-3;
/// A whole value so many times the size of a fraction counts in other units.
const OTHER_UNIT: f64 = 20.0;
const NOT_PLAIN: &str = "its value is not written as one plain number";

type Warn<'a> = &'a mut dyn FnMut(String);

pub(super) enum Site<'a> {
    Code(&'a File, Number<'a>),
    Row(&'a Document, &'a Entry),
}

impl<'a> Site<'a> {
    pub fn document(&self) -> &'a Document {
        match *self {
            Self::Code(file, _) => &file.document,
            Self::Row(document, _) => document,
        }
    }

    fn line(&self) -> usize {
        match self {
            Self::Code(_, number) => number.entry.line,
            Self::Row(_, entry) => entry.line,
        }
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.document().path.display(), self.line())
    }

    /// The edits, each with its line, that put the parameter's start here; or why there are none.
    /// Where values are `known` for it, no other is replaced.
    pub fn edits(
        &self,
        parameter: &Parameter,
        known: Option<&[f64]>,
        warn: Warn,
    ) -> Result<Vec<(usize, Edit)>, String> {
        let (span, number) = match self {
            Self::Code(_, number) => (number
                .entry
                .literal
                .as_ref()
                .map(|one| (one.span.clone(), one.value)))
            .map_err(|&cause| cause)?,
            Self::Row(_, entry) => (
                entry.span.clone(),
                entry.value.ok_or("it has only a range")?,
            ),
        };
        let old = self.document().text.get(span.clone()).unwrap_or_default();
        let is_old = |&value: &f64| match plain(parameter, value) {
            Err(word) if matches!(self, Self::Code(..)) => old.trim_matches(['"', '\'']) == word,
            plain => is_written_as(parameter, plain.unwrap_or(value), number),
        };
        let mut text = old.to_owned();
        match known {
            Some(known) if known.iter().all(|&one| one == parameter.start) => {
                if !is_old(&parameter.start) {
                    warn(format!("stays {old}, since the run did not change it"));
                }
            }
            Some(known) if !known.iter().any(is_old) => {
                return Err(format!(
                    "it is {old}, where the run began at {} and has found {}",
                    parameter.text(known[0]),
                    parameter.text(parameter.start)
                ));
            }
            _ => text = self.text(parameter, old, known.is_some(), warn)?,
        }
        let default = match self {
            Self::Code(file, _) if text != old => file.declared_default(&parameter.name),
            _ => None,
        };
        let default =
            default.filter(|(_, span)| self.document().text[span.clone()].parse() == Ok(number));
        let echo = default.map(|(line, span)| {
            let text = parameter.text(rounded(parameter.start, FEWEST_DIGITS));
            (line, Edit { span, text })
        });
        Ok([(self.line(), Edit { span, text })]
            .into_iter()
            .chain(echo)
            .collect())
    }

    fn text(
        &self,
        parameter: &Parameter,
        old: &str,
        is_known: bool,
        warn: Warn,
    ) -> Result<String, String> {
        let number = match self {
            Self::Code(_, number) => number,
            Self::Row(_, entry) => return in_row(parameter, entry, old, warn),
        };
        let (literal, kind) = (number.entry.literal.clone()?, number.kind());
        let value = match (literal.form, plain(parameter, parameter.start)) {
            (Form::Text, Err(word)) => return Ok(serde_json::json!(word).to_string()),
            (Form::Text, Ok(_)) => return Err("its value is a string".to_owned()),
            (_, Err(word)) => {
                return Err(format!(
                    "it is the choice {word:?}, and its value is no string"
                ));
            }
            (_, Ok(value)) if value == literal.value => value,
            (Form::Flag, Ok(value)) => flag(value)?,
            (form, Ok(value)) => {
                // Only a range tells a real parameter from the unrounded result of an SPSA tune.
                let seems_real = !parameter.integer && parameter.range().is_finite();
                let is_real = form == Form::Whole && kind.is_real.unwrap_or(seems_real);
                shortened(parameter, value, is_real || form == Form::Real, warn)
            }
        };
        let ([least, most], [min, max]) =
            (kind.limits(), number.entry.bounds.unwrap_or([value; 2]));
        let is_larger = value.fract() == 0.0 && value.abs() > OTHER_UNIT * literal.value.abs();
        if !(min..=max).contains(&value) {
            Err(format!(
                "{value} is outside the {min} to {max} that stand beside it"
            ))
        } else if !(least..=most).contains(&value) && value != literal.value {
            Err(format!("its type holds {least} to {most}, and not {value}"))
        } else if !is_known && literal.value.fract() != 0.0 && is_larger {
            Err(format!(
                "it is {old}, so {value} seems to count in other units"
            ))
        } else {
            Ok(number.edit(value)?.text)
        }
    }
}

/// The number that a program sees for `value`, or the word of its choice.
fn plain(parameter: &Parameter, value: f64) -> Result<f64, String> {
    let Some(choice) = parameter.choice(value) else {
        return Ok(value);
    };
    (choice
        .label
        .as_f64()
        .or(choice.label.as_bool().map(f64::from)))
    .ok_or_else(|| choice.text())
}

/// Whether `written` is what we, or an engine that prints its default, would make of `value`.
fn is_written_as(parameter: &Parameter, value: f64, written: f64) -> bool {
    let slack = (NEGLIGIBLE * parameter.step()).max(1e-5 * value.abs());
    written == value
        || (!parameter.integer
            && ((written - value).abs() <= slack
                || (written == value.round() && parameter.step() >= 1.0)))
}

fn in_row(parameter: &Parameter, entry: &Entry, old: &str, warn: Warn) -> Result<String, String> {
    let value = shortened(
        parameter,
        parameter.start,
        entry.integer != Some(true),
        warn,
    );
    if entry.value == Some(value) || entry.value == Some(parameter.start) {
        return Ok(old.to_owned());
    } else if matches!(old, "true" | "false") {
        return Ok((flag(value)? == 1.0).to_string());
    } else if old.is_empty() || old.contains(['"', '\\']) {
        return Err(NOT_PLAIN.to_owned());
    }
    let has_comma =
        entry.has_decimal_comma || (old.contains(',') && cells::number(old) == entry.value);
    // A point tells a real parameter from a whole one where the file has no types.
    Ok(match write_number(value) {
        number if has_comma => number.replace('.', ","),
        number if old.contains('.') && !parameter.integer => with_point(number),
        number => number,
    })
}

fn flag(value: f64) -> Result<f64, String> {
    match value {
        0.0 | 1.0 => Ok(value),
        other => Err(format!("{other} is neither true nor false")),
    }
}

/// The value with the digits that matter.
fn shortened(parameter: &Parameter, value: f64, is_real: bool, warn: Warn) -> f64 {
    if value.fract() == 0.0 {
        return value;
    } else if !is_real {
        let value_text = cells::significant(value, FEWEST_DIGITS);
        warn(format!(
            "is a whole number here, so {value_text} is rounded"
        ));
        return value.round() + 0.0;
    }
    let allowed = NEGLIGIBLE * parameter.step().min(parameter.range());
    let is_close =
        |short: &f64| (short - value).abs() <= allowed && parameter.clamp(*short) == *short;
    let mut shorter = (FEWEST_DIGITS..17).map(|digits| rounded(value, digits));
    shorter.find(is_close).unwrap_or(value)
}
