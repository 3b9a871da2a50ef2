//! The options that an engine declares.

use std::collections::HashSet;

use serde_json::json;

use super::CHESS960;
use super::option_names::plain;
use crate::base::space::{Choice, Parameter};
use crate::formats::cells::with_point;

/// How UCI writes a string with nothing in it.
const EMPTY: &str = "<empty>";
/// The kinds that UCI has, and those that engines make up for real numbers.
const KINDS: [&str; 8] = [
    "spin", "check", "combo", "string", "button", "float", "double", "real",
];

/// A number that is not declared is NaN as a default, and infinite as a bound.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OptionKind {
    Spin {
        default: f64,
        min: f64,
        max: f64,
    },
    /// A `spin` with fractions, a `string` with a range, or a `float`.
    Real {
        default: f64,
        min: f64,
        max: f64,
    },
    Check,
    Combo(Vec<String>),
    Text(String),
    Button,
}

/// One `option` line.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declaration {
    pub name: String,
    pub kind: OptionKind,
    /// As the engine wrote it; empty if it gave none.
    pub default: String,
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

impl Declaration {
    /// Keywords may be in any case, and the details in any order.
    pub fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let rest = match &words[..] {
            [option, name, rest @ ..] if is(option, "option") && is(name, "name") => rest,
            _ => return None,
        };
        // The word "type" may also be part of the name.
        let split = (rest.windows(2))
            .position(|two| is(two[0], "type") && KINDS.iter().any(|kind| is(two[1], kind)))
            .filter(|&at| at > 0)?;
        let (kind, details) = (rest[split + 1].to_lowercase(), &rest[split + 2..]);
        let after = |key: &str| {
            (details.iter().position(|word| is(word, key))).map_or(&[][..], |at| &details[at + 1..])
        };
        let texts = ["default", "min", "max"].map(|key| after(key).first().copied().unwrap_or(""));
        let [default, min, max] = texts.map(finite);
        let has_range = min.is_some() || max.is_some();
        let (default, min, max) = (
            default.unwrap_or(f64::NAN),
            min.unwrap_or(f64::NEG_INFINITY),
            max.unwrap_or(f64::INFINITY),
        );
        let is_whole =
            |text: &&str| !text.contains('.') && finite(text).is_none_or(|it| it.fract() == 0.0);
        let mut text = texts[0].to_owned();
        let kind = match kind.as_str() {
            "spin" if texts.iter().all(is_whole) => OptionKind::Spin { default, min, max },
            "check" => OptionKind::Check,
            "button" => OptionKind::Button,
            "combo" => {
                let parts = |words: &[&str]| -> Vec<String> {
                    let parts = words.split(|word| is(word, "var"));
                    let before_default = |part: &[&str]| {
                        part.split(|word| *word == "default")
                            .next()
                            .unwrap_or_default()
                            .join(" ")
                    };
                    parts.map(before_default).collect()
                };
                text = parts(after("default")).swap_remove(0);
                OptionKind::Combo(parts(details).split_off(1))
            }
            "string" if !has_range => {
                text = Some(after("default").join(" "))
                    .filter(|text| text != EMPTY)
                    .unwrap_or_default();
                OptionKind::Text(text.clone())
            }
            _ => OptionKind::Real { default, min, max },
        };
        Some(Self {
            name: rest[..split].join(" "),
            kind,
            default: text,
        })
    }

    /// The option as a parameter, if it can be one. It starts at NaN if it has no default
    /// within its range.
    pub fn parameter(&self) -> Option<Parameter> {
        let name = &self.name;
        let inside = |default: f64, min, max| {
            if (min..=max).contains(&default) {
                default
            } else {
                f64::NAN
            }
        };
        match self.kind {
            OptionKind::Spin { default, min, max } if min <= max => Some(Parameter::integer(
                name,
                inside(default, min, max),
                min,
                max,
            )),
            OptionKind::Real { default, min, max } if min <= max => {
                Some(Parameter::real(name, inside(default, min, max), min, max))
            }
            OptionKind::Text(ref text) => {
                let start = finite(text).or(text.is_empty().then_some(f64::NAN))?;
                Some(Parameter::real(
                    name,
                    start,
                    f64::NEG_INFINITY,
                    f64::INFINITY,
                ))
            }
            // The book decides the variant.
            OptionKind::Check | OptionKind::Combo(_) if !is(name, CHESS960) => {
                let choices = Some(self.choices()).filter(|choices| !choices.is_empty())?;
                let start = choices.iter().find(|one| is(&one.text(), &self.default));
                let start = start.map_or(f64::NAN, |choice| choice.number);
                Some(Parameter::real(name, start, 0.0, 0.0).with_choices(choices))
            }
            _ => None,
        }
    }

    /// What makes no sense in the declaration of a number.
    pub fn flaw(&self) -> Option<String> {
        let (OptionKind::Spin { default, min, max } | OptionKind::Real { default, min, max }) =
            self.kind
        else {
            return None;
        };
        let flaw = if min > max {
            format!("a min of {min} above its max of {max}, so it cannot be tuned")
        } else if default.is_nan() {
            "no number as its default, so it is tuned only when listed with a value".to_owned()
        } else if default < min || default > max {
            format!(
                "a default of {default}, outside its own range of {min} to {max}, so it is tuned only when listed with a value"
            )
        } else {
            return None;
        };
        Some(format!("the engine declares \"{}\" with {flaw}", self.name))
    }

    /// The values of a check or a combo. Those that are all numbers stand for themselves, and
    /// others count from 0 in the engine's order.
    pub fn choices(&self) -> Vec<Choice> {
        match &self.kind {
            OptionKind::Check => Choice::list(vec![false.into(), true.into()]),
            OptionKind::Combo(words) => {
                let mut choices = Choice::list(words.iter().map(|word| json!(word)).collect());
                let numbers: Option<Vec<_>> = words.iter().map(|word| finite(word)).collect();
                for (choice, number) in choices.iter_mut().zip(numbers.unwrap_or_default()) {
                    choice.number = number;
                }
                let mut seen = HashSet::new();
                choices.retain(|choice| !choice.text().is_empty() && seen.insert(choice.text()));
                choices
            }
            _ => Vec::new(),
        }
    }

    /// The command that sets the option, in the engine's own spelling; none for a button that is
    /// set to false.
    pub fn command(&self, value: &str) -> Option<String> {
        let value = match &self.kind {
            OptionKind::Button => {
                return (!is(value, "false")).then(|| format!("setoption name {}\n", self.name));
            }
            OptionKind::Check => &value.to_lowercase(),
            OptionKind::Combo(choices) => (choices.iter().find(|choice| *choice == value))
                .or_else(|| choices.iter().find(|choice| is(choice, value)))
                .map_or(value, String::as_str),
            // An engine that writes a decimal point may ignore a number without one.
            _ if self.default.contains('.')
                && finite(&self.default).is_some()
                && value.parse::<i64>().is_ok() =>
            {
                &with_point(value.to_owned())
            }
            _ => value,
        };
        Some(set_option(&self.name, value))
    }

    /// The value that switches off a book, pondering or extra threads.
    pub fn quiet_value(&self) -> Option<&'static str> {
        match (plain(&self.name).as_str(), &self.kind) {
            ("ownbook" | "usebook" | "book" | "ponder", OptionKind::Check) => Some("false"),
            (
                "threads" | "numberofthreads" | "maxthreads" | "cores" | "cpus",
                OptionKind::Spin { .. },
            ) => Some("1"),
            _ => None,
        }
    }

    /// Why the engine would not take `value`, if it would not.
    pub fn objection(&self, value: &str) -> Option<String> {
        let takes = match &self.kind {
            OptionKind::Spin { min, max, .. } => {
                let fits = value
                    .parse::<i64>()
                    .is_ok_and(|value| (*min..=*max).contains(&(value as f64)));
                (!fits).then(|| format!("a whole number from {min} to {max}"))
            }
            OptionKind::Real { min, max, .. } => {
                let fits = finite(value).is_some_and(|value| (*min..=*max).contains(&value));
                (!fits).then(|| format!("a number from {min} to {max}"))
            }
            OptionKind::Check => {
                (!is(value, "true") && !is(value, "false")).then(|| "true or false".to_owned())
            }
            OptionKind::Combo(choices) => (!choices
                .iter()
                .any(|choice| choice.eq_ignore_ascii_case(value)))
            .then(|| format!("one of {}", choices.join(", "))),
            OptionKind::Text(_) | OptionKind::Button => value
                .contains(['\n', '\r'])
                .then(|| "one line of text".to_owned()),
        };
        takes.map(|takes| {
            format!(
                "the engine's option \"{}\" takes {takes}, not {value}",
                self.name
            )
        })
    }
}

/// The command that gives an option a value.
pub(super) fn set_option(name: &str, value: &str) -> String {
    let value = if value.is_empty() { EMPTY } else { value };
    format!("setoption name {name} value {value}\n")
}
