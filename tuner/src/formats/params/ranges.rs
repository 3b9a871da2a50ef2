//! The ranges of chess-tuning-tools, which are written in Python.

use serde_json::Value;

use super::fields::{Field, is_log_scale, word};
use crate::base::space::Choice;
use crate::formats::records::Cell;
use crate::formats::text::quoted;

const QUOTES: [char; 2] = ['"', '\''];

/// The cells of `Integer(4, 18)`, `Real(0.01, 1, prior='log-uniform')` or `(0.0, 1.0)`. A list such
/// as `(0, 1, 2, 5)` or `Categorical(['a', 'b'])` has none, and fills `choices`.
pub(super) fn read(text: &str, choices: &mut Vec<Choice>) -> Result<Vec<(Field, Cell)>, String> {
    let unlike = || {
        let forms = "a range such as Integer(1, 9) or Real(0, 1), or a list such as (0, 2, 5)";
        format!("{} is not a number, {forms}", quoted(text))
    };
    let (kind, mut inside) = bracketed(text).ok_or_else(unlike)?;
    if kind == "Categorical" {
        inside = bracketed(inside).map_or(inside, |(_, list)| list);
    }
    let arguments = arguments(inside);
    let literals: Option<Vec<Value>> = arguments.iter().map(|one| literal(one)).collect();
    let ends = match literals.as_deref() {
        Some([min, max]) => Some([min, max]),
        Some([min, max, Value::String(prior)]) if is_log_scale(prior).is_ok() => Some([min, max]),
        _ => None,
    };
    let kind = match (kind, ends) {
        ("Integer" | "Real", _) => kind,
        ("", Some(ends)) if ends.iter().all(|end| end.is_i64()) => "integer",
        ("", Some(ends)) if ends.iter().all(|end| end.is_number()) => "real",
        ("" | "Categorical", _) => {
            *choices = Choice::list(literals.ok_or_else(unlike)?);
            return Ok(Vec::new());
        }
        _ => return Err(unlike()),
    };
    let mut cells = vec![(Field::Type, word(kind))];
    let mut places = [Field::Min, Field::Max, Field::Scale].into_iter();
    for argument in arguments {
        let (field, value) = match argument.split_once('=') {
            // These only say how that tuner stores the number.
            Some((key, _)) if ["base", "transform", "dtype"].contains(&key.trim()) => continue,
            Some((key, value)) => (Field::named(key), value),
            None => (places.next(), argument),
        };
        let value = value.trim().trim_matches(QUOTES).replace('_', "");
        cells.push((field.ok_or_else(unlike)?, word(&value)));
    }
    Ok(cells)
}

/// What stands before the brackets that end `text`, and within them.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (before, inside) = text
        .trim()
        .strip_suffix([')', ']'])?
        .split_once(['(', '['])?;
    (!before.contains(QUOTES)).then_some((before.trim(), inside))
}

/// The parts between the commas that are not in quotes.
fn arguments(text: &str) -> Vec<&str> {
    let mut open = None;
    let is_end = |letter: char| {
        match open {
            None => open = QUOTES.contains(&letter).then_some(letter),
            Some(quote) => open = open.filter(|_| letter != quote),
        }
        letter == ',' && open.is_none()
    };
    let parts = text.trim().trim_end_matches(',').split(is_end);
    parts.map(str::trim).collect()
}

fn literal(text: &str) -> Option<Value> {
    let number = text.replace('_', "");
    let real = number.parse().ok().filter(|real: &f64| real.is_finite());
    Some(match (text, number.parse::<i64>(), real) {
        ("True" | "False", ..) => (text == "True").into(),
        (_, Ok(whole), _) => whole.into(),
        (_, _, Some(real)) => real.into(),
        _ => text.strip_prefix(QUOTES)?.strip_suffix(QUOTES)?.into(),
    })
}
