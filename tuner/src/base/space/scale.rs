//! What the distance between two values of a parameter means.

use serde_json::Value;

use super::Parameter;

/// The step of a logarithmic parameter whose bounds give no hint: about a tenth of its value.
const OPEN_LOG_STEP: f64 = 0.1;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Scale {
    #[default]
    Linear,
    /// From 1 to 2 is as far as from 50 to 100.
    Log,
    /// A few values with no order among them.
    Choices(Vec<Choice>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Choice {
    /// What engines, programs and people are told.
    pub label: Value,
    /// What stands for it among the values of a player, and in weight files.
    pub number: f64,
}

impl Choice {
    /// Numbers stand for themselves, and false and true are 0 and 1. Others count from 0.
    pub fn list(labels: Vec<Value>) -> Vec<Self> {
        let own = |label: &Value| label.as_f64().or(label.as_bool().map(f64::from));
        let are_alike = labels.iter().all(Value::is_number) || labels.iter().all(Value::is_boolean);
        let choice = |(place, label): (usize, Value)| Self {
            number: own(&label).filter(|_| are_alike).unwrap_or(place as f64),
            label,
        };
        labels.into_iter().enumerate().map(choice).collect()
    }

    pub fn text(&self) -> String {
        (self.label.as_str()).map_or_else(|| self.label.to_string(), str::to_owned)
    }
}

impl Parameter {
    /// The parameter with these choices, whose numbers give it its bounds.
    pub fn with_choices(self, choices: Vec<Choice>) -> Self {
        let numbers = || choices.iter().map(|choice| choice.number);
        Self {
            min: numbers().fold(f64::INFINITY, f64::min),
            max: numbers().fold(f64::NEG_INFINITY, f64::max),
            integer: numbers().all(|number| number.fract() == 0.0),
            scale: Scale::Choices(choices),
            ..self
        }
    }

    /// Empty for a plain number.
    pub fn choices(&self) -> &[Choice] {
        match &self.scale {
            Scale::Choices(choices) => choices,
            Scale::Linear | Scale::Log => &[],
        }
    }

    /// The choice that `value` stands for, or comes closest to.
    pub fn choice(&self, value: f64) -> Option<&Choice> {
        let distance = |choice: &Choice| (choice.number - value).abs();
        (self.choices().iter()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Whether some choice is more than its number.
    pub fn has_words(&self) -> bool {
        let is_word = |choice: &Choice| choice.label.as_f64() != Some(choice.number);
        self.choices().iter().any(is_word)
    }

    /// `value` as the logarithm of its ratio to the start.
    pub fn log_of(&self, value: f64) -> f64 {
        libm::log(value.max(0.0) / self.start)
    }

    /// The step of a logarithmic parameter, as a logarithm.
    pub fn log_step(&self) -> f64 {
        let range = self.log_of(self.max) - self.log_of(self.min);
        let of_length = |length: f64| self.log_of(self.start + length);
        let usual = Some(range / 50.0).filter(|step| step.is_finite());
        let least = of_length(f64::from(self.integer));
        (self.given_step.map(of_length)).unwrap_or(usual.unwrap_or(OPEN_LOG_STEP).max(least))
    }

    /// The distance between two values, in the unit that compares across parameters.
    pub fn steps_between(&self, from: f64, to: f64) -> f64 {
        match self.scale {
            Scale::Linear => (to - from).abs() / self.step(),
            Scale::Log => (self.log_of(to) - self.log_of(from)).abs() / self.log_step(),
            Scale::Choices(_) => f64::from(from != to),
        }
    }

    /// The playable value that lies so many steps from the start. Of choices, it is the next one
    /// or the one before.
    pub fn moved(&self, steps: f64) -> f64 {
        self.nearest(match &self.scale {
            Scale::Linear => self.start + steps * self.step(),
            Scale::Log => self.start * libm::exp(steps * self.log_step()),
            Scale::Choices(_) if steps == 0.0 => self.start,
            Scale::Choices(choices) => {
                let place = choices.iter().position(|one| one.number == self.start);
                let onward = if steps > 0.0 { 1 } else { choices.len() - 1 };
                choices[(place.unwrap_or(0) + onward) % choices.len()].number
            }
        })
    }
}
