//! A parameter's value as engines, programs and people get it.

use serde_json::Value;

use super::cells::{json_number, write_number};
use crate::space::{Choice, Parameter};

impl Parameter {
    pub fn text(&self, value: f64) -> String {
        self.text_or(value, write_number)
    }

    /// The text of the choice, or what `number` makes of a plain number.
    pub fn text_or(&self, value: f64, number: impl FnOnce(f64) -> String) -> String {
        (self.choice(value)).map_or_else(|| number(value), Choice::text)
    }

    pub fn json(&self, value: f64) -> Value {
        (self.choice(value)).map_or_else(|| json_number(value), |choice| choice.label.clone())
    }
}
