//! A parameter's value as engines, programs and people get it.

use serde_json::Value;

use super::cells::{json_number, with_point, write_number};
use crate::base::space::{Choice, Parameter};

impl Parameter {
    /// A parameter of which only the value is known.
    pub fn bare(name: &str, value: f64) -> Self {
        Self {
            integer: value.fract() == 0.0,
            ..Self::real(name, value, f64::NEG_INFINITY, f64::INFINITY)
        }
    }

    pub fn text(&self, value: f64) -> String {
        self.text_or(value, write_number)
    }

    /// The text of the choice, or what `number` makes of a plain number.
    pub fn text_or(&self, value: f64, number: impl FnOnce(f64) -> String) -> String {
        (self.choice(value)).map_or_else(|| number(value), Choice::text)
    }

    /// Whether those who get its values must expect fractions.
    pub fn is_real(&self) -> bool {
        !self.integer && !self.is_pinned()
    }

    /// The number as a program reads it: a real one has a decimal point.
    pub fn typed_number(&self, value: f64) -> String {
        match self.is_real() {
            true => with_point(write_number(value)),
            false => write_number(value),
        }
    }

    pub fn typed_text(&self, value: f64) -> String {
        self.text_or(value, |value| self.typed_number(value))
    }

    pub fn typed_json(&self, value: f64) -> Value {
        match self.is_real() && self.choices().is_empty() {
            true => (value + 0.0).into(),
            false => self.json(value),
        }
    }

    pub fn json(&self, value: f64) -> Value {
        (self.choice(value)).map_or_else(|| json_number(value), |choice| choice.label.clone())
    }
}
