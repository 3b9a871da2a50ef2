//! What the user says of one parameter, checked against what is known of it.

use serde::Deserialize;

use crate::base::space::{Choice, Parameter, Scale};
use crate::formats::cells::json_number;
use crate::formats::limits::CHOICES;
use crate::formats::params::Entry;
use crate::plan::config::{
    ChoicesConfig, Literal, Number, OptionValue, ParameterConfig, ScaleName,
};

/// What an entry of a parameter file asks of `known`. `is_untyped` says that no engine knows its type.
pub(super) fn of_entry(entry: &Entry, known: &Parameter, is_untyped: bool) -> ParameterConfig {
    // An engine's own value is a better start than the first choice, or the middle of a range.
    if let Some(first) = entry.choices.first() {
        let own = named(&entry.choices, &known.text(known.start)).filter(|_| !known.start.is_nan());

        let label = |choice: &Choice| OptionValue::deserialize(&choice.label).ok();
        return ParameterConfig {
            value: label(own.unwrap_or(first)),
            choices: Some(ChoicesConfig::List(
                entry.choices.iter().filter_map(label).collect(),
            )),
            ..ParameterConfig::default()
        };
    }
    let own = Some(known.start).filter(|&own| entry.min <= Some(own) && Some(own) <= entry.max);
    let start = entry.value.or(own).unwrap_or(entry.start());
    let [min, max, step, r_end] =
        [entry.min, entry.max, entry.step, entry.r_end].map(|value| value.map(Number));
    ParameterConfig {
        value: Some(OptionValue::Number(Literal(start, false))),
        min,
        max,
        step,
        r_end,
        integer: (entry.integer).or((entry.seems_whole && is_untyped).then_some(true)),
        scale: entry.is_log.then_some(ScaleName::Log),
        choices: None,
    }
}

/// `known` as the user asks for it. Unless `takes_words`, new choices must be numbers.
pub(super) fn as_asked(
    known: &Parameter,
    asked: &ParameterConfig,
    takes_words: bool,
) -> Result<Parameter, String> {
    let name = &known.name;
    let or = |asked: Option<Number>, own: f64| asked.map_or(own, |number| number.0);
    let (min, max) = (or(asked.min, known.min), or(asked.max, known.max));
    if min < known.min || max > known.max {
        let (least, most) = (known.min, known.max);
        return Err(format!(
            "the range of \"{name}\", {min} to {max}, is wider than the {least} to {most} that the engine declares; narrow it, or let the engine declare more"
        ));
    }
    if or(asked.step, 1.0) <= 0.0 || or(asked.r_end, 1.0) <= 0.0 {
        return Err(format!(
            "the step and r_end of \"{name}\" must be above zero"
        ));
    }
    let mut parameter = known.clone();
    // An engine's spin option is whole, whatever a file calls it.
    parameter.integer |= asked.integer == Some(true);
    (parameter.min, parameter.max) = match parameter.integer {
        true => (min.ceil(), max.floor()),
        false => (min, max),
    };
    if parameter.range() < 0.0 {
        return Err(format!("\"{name}\" has no room between {min} and {max}"));
    } else if parameter.range() == 0.0 {
        parameter.start = parameter.min;
    }
    parameter.given_step = asked.step.map(|step| step.0).or(known.given_step);
    parameter.r_end = asked.r_end.map(|rate| rate.0).or(known.r_end);
    if asked.choices.is_some() || !known.choices().is_empty() {
        if asked.scale == Some(ScaleName::Log) {
            return Err(format!("\"{name}\" has choices, and so no scale"));
        }
        let choices = choices_of(&parameter, asked.choices.as_ref(), takes_words)?;
        parameter = parameter.with_choices(choices);
    } else if let Some(scale) = asked.scale {
        parameter.scale = scale.into();
    }
    if parameter.scale == Scale::Log {
        parameter.min = least_positive(&parameter)?;
    }
    if let Some(value) = &asked.value {
        parameter.start = number_of(&parameter, value)?;
    }
    Ok(parameter)
}

/// The lower bound of a logarithmic parameter. Zero is approached and never reached.
fn least_positive(parameter: &Parameter) -> Result<f64, String> {
    let Parameter { name, min, max, .. } = parameter;
    let least = min.max(f64::from(parameter.integer));
    if (min.is_finite() && *min < 0.0) || *max < least {
        return Err(format!(
            "on a log scale \"{name}\" needs a range above zero, not {min} to {max}"
        ));
    }
    Ok(least)
}

fn choices_of(
    parameter: &Parameter,
    asked: Option<&ChoicesConfig>,
    takes_words: bool,
) -> Result<Vec<Choice>, String> {
    let (name, known) = (&parameter.name, parameter.choices());
    let Some(asked) = asked else {
        let is_inside = |choice: &&Choice| parameter.clamp(choice.number) == choice.number;
        let inside: Vec<_> = known.iter().filter(is_inside).cloned().collect();
        return match inside.is_empty() {
            true => Err(format!("\"{name}\" has no choice between its bounds")),
            false => Ok(inside),
        };
    };
    let is_numbered = matches!(asked, ChoicesConfig::Numbered(_));
    let asked = asked.choices();
    if !(1..=CHOICES).contains(&asked.len()) {
        return Err(format!("\"{name}\" needs from 1 to {CHOICES} choices"));
    }
    let mut choices: Vec<Choice> = Vec::new();
    for mut choice in asked {
        let text = choice.text();
        if !known.is_empty() {
            let own = named(known, &text).ok_or_else(|| no_choice(parameter, &text))?;
            if is_numbered && own.number != choice.number {
                let (own, given) = (own.number, choice.number);
                return Err(format!(
                    "for the engine, the choice {text} of \"{name}\" is number {own}, not {given}"
                ));
            }
            choice = own.clone();
        } else if !takes_words && choice.label.as_f64() != Some(choice.number) {
            return Err(format!(
                "\"{name}\" takes numbers, so {text} cannot be one of its choices"
            ));
        } else if text.contains(char::is_control) {
            return Err(format!("a choice of \"{name}\" has a control character"));
        }
        if parameter.integer && choice.label.is_f64() {
            choice.label = json_number(choice.label.as_f64().unwrap_or_default());
        }
        check_value(parameter, choice.number)?;
        if (choices.iter()).any(|other| other.number == choice.number || other.text() == text) {
            return Err(format!("\"{name}\" has the choice {text} twice"));
        }
        choices.push(choice);
    }
    Ok(choices)
}

/// The exact spelling comes first.
fn named<'a>(choices: &'a [Choice], text: &str) -> Option<&'a Choice> {
    let (mut all, number) = (choices.iter(), text.parse::<f64>().ok());
    let is_alike = |choice: &&Choice| {
        choice.text().eq_ignore_ascii_case(text)
            || (number.is_some() && choice.text().parse().ok() == number)
    };
    (all.clone().find(|choice| choice.text() == text)).or_else(|| all.find(is_alike))
}

fn number_of(parameter: &Parameter, value: &OptionValue) -> Result<f64, String> {
    let (name, text) = (&parameter.name, value.to_string());
    match (named(parameter.choices(), &text), value) {
        (Some(choice), _) => Ok(choice.number),
        // SPSA files carry the fractions of an earlier tune.
        (None, OptionValue::Number(number)) if parameter.integer => Ok(number.0.round()),
        (None, OptionValue::Number(number)) => Ok(number.0),
        _ if parameter.choices().is_empty() => Err(format!(
            "\"{name}\" has no choices, so its value must be a number, not \"{text}\""
        )),
        _ => Err(no_choice(parameter, &text)),
    }
}

fn no_choice(parameter: &Parameter, text: &str) -> String {
    let describe = |choice: &Choice| match parameter.has_words() {
        true => format!("{} ({})", choice.text(), choice.number),
        false => choice.text(),
    };
    let all: Vec<_> = parameter.choices().iter().map(describe).collect();
    let (name, all) = (&parameter.name, all.join(", "));
    format!("\"{name}\" has no choice {text}; it has {all}")
}

pub(super) fn check_value(parameter: &Parameter, value: f64) -> Result<(), String> {
    let Parameter { name, min, max, .. } = parameter;
    if value.is_nan() {
        Err(format!("\"{name}\" needs a value to start from"))
    } else if (parameter.choice(value)).is_some_and(|choice| choice.number != value) {
        Err(no_choice(parameter, &value.to_string()))
    } else if parameter.scale == Scale::Log && value <= 0.0 {
        Err(format!(
            "on a log scale \"{name}\" must start above zero, not at {value}"
        ))
    } else if !(min..=max).contains(&&value) {
        Err(format!(
            "\"{name}\" is {value}, outside its range of {min} to {max}"
        ))
    } else if parameter.integer && value.fract() != 0.0 {
        Err(format!("\"{name}\" must be a whole number, not {value}"))
    } else {
        Ok(())
    }
}
