//! One entry of the `[parameters]` table, and the parameter that a resolved one describes.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Literal, Number, OptionValue};
use crate::base::space::{Choice, Parameter, Scale};

/// What is absent comes from the engine.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ParameterConfig {
    /// A number, or one of the choices.
    pub value: Option<OptionValue>,
    pub min: Option<Number>,
    pub max: Option<Number>,
    #[serde(alias = "c_end")]
    pub step: Option<Number>,
    pub r_end: Option<Number>,
    pub integer: Option<bool>,
    pub scale: Option<ScaleName>,
    pub choices: Option<ChoicesConfig>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ScaleName {
    Linear,
    Log,
}

impl From<ScaleName> for Scale {
    fn from(name: ScaleName) -> Self {
        match name {
            ScaleName::Linear => Self::Linear,
            ScaleName::Log => Self::Log,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a list of choices, as in [\"fast\", \"safe\"]"
)]
pub(crate) enum ChoicesConfig {
    List(Vec<OptionValue>),
    /// Each word with the number that stands for it.
    Numbered(IndexMap<String, Number>),
}

impl ChoicesConfig {
    pub fn choices(&self) -> Vec<Choice> {
        match self {
            Self::List(labels) => Choice::list(labels.iter().map(|label| json!(label)).collect()),
            Self::Numbered(words) => (words.iter())
                .map(|(word, number)| Choice {
                    label: json!(word),
                    number: number.0,
                })
                .collect(),
        }
    }

    fn of(choices: &[Choice]) -> Self {
        if choices.iter().all(|choice| choice.label.is_string()) {
            let numbered = |choice: &Choice| (choice.text(), Number(choice.number));
            return Self::Numbered(choices.iter().map(numbered).collect());
        }
        Self::List(choices.iter().map(label_of).collect())
    }
}

fn label_of(choice: &Choice) -> OptionValue {
    match (&choice.label, choice.label.as_f64()) {
        (Value::Bool(flag), _) => OptionValue::Flag(*flag),
        (_, Some(number)) => OptionValue::Number(Literal(number, choice.label.is_f64())),
        _ => OptionValue::Text(choice.text()),
    }
}

impl ParameterConfig {
    /// The parameter of an entry that leaves nothing open.
    pub fn parameter(&self, name: &str) -> Parameter {
        let number = |number: Option<Number>| number.map(|number| number.0);
        let mut parameter = Parameter {
            name: name.to_owned(),
            start: match self.value {
                Some(OptionValue::Number(start)) => start.0,
                _ => 0.0,
            },
            min: number(self.min).unwrap_or(f64::NEG_INFINITY),
            max: number(self.max).unwrap_or(f64::INFINITY),
            given_step: number(self.step),
            r_end: number(self.r_end),
            integer: self.integer == Some(true),
            scale: self.scale.map(Scale::from).unwrap_or_default(),
            effect: Default::default(),
        };
        let Some(choices) = self.choices.as_ref().map(ChoicesConfig::choices) else {
            return parameter;
        };
        let start = choices.iter().find(|one| one.label == json!(self.value));
        parameter.start = start.map_or(parameter.start, |choice| choice.number);
        parameter.with_choices(choices)
    }
}

impl From<&Parameter> for ParameterConfig {
    fn from(parameter: &Parameter) -> Self {
        let finite = |value: f64| Number::try_from(value).ok();
        let r_end = parameter.r_end.map(Number);
        if let Some(start) = parameter.choice(parameter.start) {
            return Self {
                value: Some(label_of(start)),
                choices: Some(ChoicesConfig::of(parameter.choices())),
                r_end,
                ..Self::default()
            };
        }
        Self {
            value: finite(parameter.start)
                .map(|start| OptionValue::Number(Literal(start.0, false))),
            min: finite(parameter.min),
            max: finite(parameter.max),
            step: parameter.given_step.map(Number),
            r_end,
            integer: Some(parameter.integer),
            scale: (parameter.scale == Scale::Log).then_some(ScaleName::Log),
            choices: None,
        }
    }
}
