//! The kinds of value that a key may have.

use crate::chess::game::Limit;
use crate::formats::cells::with_point;
use serde::{Deserialize, Serialize};

/// The value of a UCI option, which a config may write without quotes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "this is not a finite number, a string, true or false"
)]
pub(crate) enum OptionValue {
    Flag(bool),
    Number(Literal),
    Text(String),
}

impl std::fmt::Display for OptionValue {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(out),
            Self::Number(number) if number.1 => with_point(number.0.to_string()).fmt(out),
            Self::Number(number) => number.0.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

/// A finite number, written without a fraction when it has none.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Number(pub f64);

impl TryFrom<f64> for Number {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if value.is_finite() {
            Ok(Self(value))
        } else {
            Err(format!("{value} is not a finite number"))
        }
    }
}

impl Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let is_whole = self.0.fract() == 0.0 && self.0.abs() < 1e15;
        if is_whole {
            out.serialize_i64(self.0 as i64)
        } else {
            out.serialize_f64(self.0)
        }
    }
}

/// A finite number, and whether it was written as a real one, which is how a program is to get it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Literal(pub f64, pub bool);

impl TryFrom<toml::Value> for Literal {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::Integer(whole) => Ok(Self(whole as f64, false)),
            toml::Value::Float(real) => Number::try_from(real).map(|_| Self(real, true)),
            toml::Value::Table(_) => Err("invalid type: map, expected a number".to_owned()),
            other => Err(format!("{other} is not a number")),
        }
    }
}

impl Serialize for Literal {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.1 {
            true => out.serialize_f64(self.0),
            false => Number(self.0).serialize(out),
        }
    }
}

/// A seed. TOML's integers stop at 2⁶³, so a larger one is written as a string.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub(crate) struct Seed(pub u64);

impl TryFrom<toml::Value> for Seed {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        text.parse()
            .map_err(|_| format!("a seed is a whole number from 0, not {value}"))
    }
}

impl std::str::FromStr for Seed {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl From<Seed> for toml::Value {
    fn from(seed: Seed) -> Self {
        i64::try_from(seed.0).map_or_else(|_| seed.0.to_string().into(), Self::from)
    }
}

/// A limit as `nodes=N`, `depth=N`, `movetime=MS` or `tc=10+0.1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct LimitSpec(pub Limit);

impl std::str::FromStr for LimitSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

impl TryFrom<String> for LimitSpec {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<LimitSpec> for String {
    fn from(spec: LimitSpec) -> Self {
        spec.0.spec()
    }
}
