//! A new value, written in the manner of the old one.

use crate::base::space::Parameter;
use crate::formats::cells::{self, rounded, write_number};
use crate::formats::document::Edit;
use crate::formats::params::Entry;
use crate::source::{Definition, LiteralKind};

/// As many as a `float` keeps.
const FEWEST_DIGITS: usize = 6;
/// The part of a step that rounding may move a value by.
const NEGLIGIBLE: f64 = 1e-3;

type Warn<'a> = &'a mut dyn FnMut(String);

pub(super) fn in_code(
    parameter: &Parameter,
    definition: &Definition,
    indices: &[usize],
    text: &str,
    warn: Warn,
) -> Result<Edit, String> {
    let (literal, bounds) = match indices {
        [] => definition.single()?,
        _ => (definition.element(indices)?, None),
    };
    let (span, old) = (literal.span.clone(), &text[literal.span.clone()]);
    let label = (parameter.choice(parameter.start))
        .map(|choice| &choice.label)
        .filter(|label| label.is_string());
    let text = match (literal.kind, label) {
        (LiteralKind::Text, Some(label)) => label.to_string(),
        (LiteralKind::Text, None) => return Err("its value is a string".to_owned()),
        (_, Some(label)) => {
            return Err(format!(
                "it is the choice {label}, and its value is no string"
            ));
        }
        (LiteralKind::Flag, None) => flag(parameter)?,
        (LiteralKind::Number, None) => {
            let spelling = Spelling::of(old);
            let is_real = match (spelling.suffix, definition.is_real) {
                _ if literal.has_fraction => true,
                _ if spelling.prefix.is_some() => false,
                ("", Some(is_real)) => is_real,
                // Only a range tells a real parameter from the unrounded result of an SPSA tune.
                ("", None) => !parameter.integer && parameter.range().is_finite(),
                _ => false,
            };
            let value = value_of(parameter, is_real, warn);
            if let Some([min, max]) = bounds.filter(|[min, max]| !(min..=max).contains(&&value)) {
                warn(format!(
                    "is now {value}, outside the {min} to {max} that stand beside it"
                ));
            }
            match literal.number.filter(|_| spelling.prefix.is_none()) {
                Some(number) if number == value || number == parameter.start => old.to_owned(),
                _ => spelling.write(value, literal.has_fraction)?,
            }
        }
    };
    Ok(Edit { span, text })
}

pub(super) fn in_row(
    parameter: &Parameter,
    entry: &Entry,
    text: &str,
    warn: Warn,
) -> Result<Edit, String> {
    let Some(old_value) = entry.value else {
        return Err("it has only a range".to_owned());
    };
    let (span, old) = (
        entry.span.clone(),
        text.get(entry.span.clone()).unwrap_or_default(),
    );
    let value = value_of(parameter, entry.integer != Some(true), warn);
    let text = if old_value == value || old_value == parameter.start {
        old.to_owned()
    } else if matches!(old, "true" | "false") {
        flag(parameter)?
    } else if old.is_empty() || old.contains(['"', '\\']) {
        return Err("its value is not written as one plain number".to_owned());
    } else {
        let has_comma =
            entry.has_decimal_comma || (old.contains(',') && cells::number(old) == Some(old_value));
        // A point tells a real parameter from a whole one where the file has no types.
        let number = if old.contains('.') && !has_comma && !parameter.integer {
            real(value)
        } else {
            write_number(value)
        };
        if has_comma {
            number.replace('.', ",")
        } else {
            number
        }
    };
    Ok(Edit { span, text })
}

fn flag(parameter: &Parameter) -> Result<String, String> {
    match parameter.start {
        0.0 => Ok("false".to_owned()),
        1.0 => Ok("true".to_owned()),
        other => Err(format!("{other} is neither true nor false")),
    }
}

/// The value with the digits that matter.
fn value_of(parameter: &Parameter, is_real: bool, warn: Warn) -> f64 {
    let value = parameter.start;
    if value.fract() == 0.0 {
        return value;
    } else if !is_real {
        warn(format!(
            "is a whole number here, so {} is rounded",
            cells::significant(value, FEWEST_DIGITS)
        ));
        return value.round() + 0.0;
    }
    let allowed = NEGLIGIBLE * parameter.step().min(parameter.range());
    let is_close =
        |short: &f64| (short - value).abs() <= allowed && parameter.clamp(*short) == *short;
    let mut shorter = (FEWEST_DIGITS..17).map(|digits| rounded(value, digits));
    shorter.find(is_close).unwrap_or(value)
}

fn real(value: f64) -> String {
    let text = write_number(value);
    if text.contains(['.', 'e']) {
        text
    } else {
        text + ".0"
    }
}

/// What a literal has around its digits.
struct Spelling<'a> {
    /// `0x`, `0b`, `0o`, or the `0` of C's octal.
    prefix: Option<&'a str>,
    digits: &'a str,
    suffix: &'a str,
}

impl<'a> Spelling<'a> {
    fn of(old: &'a str) -> Self {
        let old = old.trim_start_matches(['-', '+']).trim_start();
        let is_octal =
            old.len() > 1 && old.starts_with('0') && old.bytes().all(|byte| byte.is_ascii_digit());
        let prefix = ["0x", "0X", "0b", "0B", "0o"]
            .into_iter()
            .find(|prefix| old.starts_with(prefix));
        let rest = &old[prefix.map_or(0, str::len)..];
        let is_digit = |letter: char| match prefix {
            Some(_) => letter.is_ascii_hexdigit() || "_'".contains(letter),
            None => letter.is_ascii_digit() || "_'.eE+-".contains(letter),
        };
        let digits = rest[..rest.find(|letter| !is_digit(letter)).unwrap_or(rest.len())]
            .trim_end_matches('_');
        Self {
            prefix: prefix.or(is_octal.then_some("0")),
            digits,
            suffix: &rest[digits.len()..],
        }
    }

    fn write(&self, value: f64, is_real: bool) -> Result<String, String> {
        if value < 0.0 && self.suffix.contains(['u', 'U']) {
            return Err(format!("it is unsigned, and {value} is not"));
        }
        let (sign, size) = (if value < 0.0 { "-" } else { "" }, value.abs());
        let number = match self.prefix {
            Some(prefix @ ("0x" | "0X")) if self.digits.contains(char::is_lowercase) => {
                format!("{prefix}{:x}", size as u64)
            }
            Some(prefix @ ("0x" | "0X")) => format!("{prefix}{:X}", size as u64),
            _ if is_real => real(size),
            _ if size.fract() == 0.0 => format!("{size:.0}"),
            _ => write_number(size),
        };
        Ok(format!("{sign}{number}{}", self.suffix))
    }
}
