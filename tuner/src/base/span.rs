//! Lengths of time as people write them: `8h`, `1h30m`, `90s`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const UNITS: [(&[&str], f64); 4] = [
    (&["d", "day", "days"], 86_400.0),
    (&["h", "hr", "hour", "hours"], 3600.0),
    (&["m", "min", "minute", "minutes"], 60.0),
    (&["s", "sec", "second", "seconds"], 1.0),
];
const LONGEST_SECONDS: f64 = 1e9;

/// A length of time above zero, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub(crate) struct Span(pub f64);

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (mut rest, mut seconds) = (text.trim(), 0.0);
            while !rest.is_empty() {
                let (number, tail) = rest.split_at(rest.find(char::is_alphabetic)?);
                let (unit, tail) = tail.split_at(
                    tail.find(|c: char| !c.is_alphabetic())
                        .unwrap_or(tail.len()),
                );
                let (_, size) = UNITS
                    .iter()
                    .find(|(names, _)| names.contains(&unit.to_lowercase().as_str()))?;
                seconds += size
                    * number
                        .trim()
                        .parse::<f64>()
                        .ok()
                        .filter(|&number| number >= 0.0)?;
                rest = tail;
            }
            (seconds > 0.0 && seconds <= LONGEST_SECONDS).then_some(Self(seconds))
        };
        parse().ok_or_else(|| {
            format!(
                "\"{text}\" is not a length of time; write it with a unit, as in 8h, 1h30m or 90s"
            )
        })
    }
}

impl TryFrom<toml::Value> for Span {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
            .parse()
    }
}

impl From<Span> for String {
    fn from(span: Span) -> Self {
        if span.0.fract() == 0.0 {
            span.to_string()
        } else {
            format!("{}s", span.0)
        }
    }
}

/// Rounded to whole seconds.
impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.0.round() as u64;
        let parts = [
            (total / 3600, "h"),
            (total / 60 % 60, "m"),
            (total % 60, "s"),
        ];
        let mut shown = parts
            .iter()
            .filter(|(count, unit)| *count > 0 || (total == 0 && *unit == "s"));
        shown.try_for_each(|(count, unit)| write!(out, "{count}{unit}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_of_time_need_a_unit() {
        for (text, seconds) in [
            ("8h", 28_800.0),
            ("1h 30m", 5400.0),
            ("0.5s", 0.5),
            ("2 Minutes", 120.0),
        ] {
            assert_eq!(text.parse(), Ok(Span(seconds)));
            assert_eq!(String::from(Span(seconds)).parse(), Ok(Span(seconds)));
        }
        for text in ["8", "", "0s", "-1h", "1h30", "h", "3 weeks", "1e99s"] {
            assert!(text.parse::<Span>().is_err(), "{text}");
        }
    }
}
