//! Tuned values in the forms that engines and other tools read.

mod saved;
mod source;
#[cfg(test)]
mod tests;
mod values;

use std::path::Path;

use highlander_engine::weight_file;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::formats::cells::{json_number, write_cell, write_number};
use crate::formats::text::quoted;
use crate::space::Parameter;
pub(crate) use saved::of_run;
pub(crate) use values::complete;

/// The SPSA learning rate that OpenBench and fishtest recommend.
const USUAL_R_END: f64 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// A weight file
    Toml,
    /// An object from names to values
    Json,
    /// `setoption` commands
    Uci,
    /// `name, value`, as an OpenBench tune ends
    Openbench,
    /// `option.Name=value` arguments, for fastchess and cutechess
    Fastchess,
    /// Rust constants
    Rust,
    /// C and C++ constants
    C,
    /// The input of an OpenBench tune; needs bounds
    OpenbenchInput,
    /// The input of a fishtest tune; needs bounds
    Fishtest,
    /// weather-factory's config; needs bounds
    WeatherFactory,
}

impl Format {
    /// The format that a file's extension asks for.
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "json" => Some(Self::Json),
            "rs" => Some(Self::Rust),
            "c" | "h" | "cpp" | "hpp" => Some(Self::C),
            _ => None,
        }
    }
}

/// The `start` of each parameter, as the text of a file.
pub(crate) fn render(format: Format, parameters: &[Parameter]) -> Result<String> {
    parameters
        .iter()
        .try_for_each(|parameter| check(format, parameter))?;
    let lines = |line: fn(&Parameter) -> String| {
        parameters
            .iter()
            .map(|parameter| line(parameter) + "\n")
            .collect()
    };
    let object = |describe: fn(&Parameter) -> Value| {
        let entries = parameters
            .iter()
            .map(|parameter| (parameter.name.clone(), describe(parameter)));
        format!("{:#}\n", Value::Object(entries.collect()))
    };
    Ok(match format {
        Format::Toml => weight_file::write(
            parameters
                .iter()
                .map(|parameter| (parameter.name.as_str(), parameter.start)),
        ),
        Format::Json => object(|parameter| parameter.json(parameter.start)),
        Format::Uci => lines(|parameter| {
            format!(
                "setoption name {} value {}",
                parameter.name,
                parameter.text(parameter.start)
            )
        }),
        Format::Openbench => lines(|parameter| {
            format!(
                "{}, {}",
                name_cell(parameter),
                write_number(parameter.start)
            )
        }),
        Format::Fastchess => {
            parameters
                .iter()
                .map(argument)
                .collect::<Vec<_>>()
                .join(" ")
                + "\n"
        }
        Format::Rust => source::rust(parameters),
        Format::C => source::c(parameters),
        Format::OpenbenchInput => lines(|parameter| {
            let kind = if parameter.integer { "int" } else { "float" };
            format!(
                "{}, {kind}, {}",
                name_cell(parameter),
                spsa_cells(parameter).join(", ")
            )
        }),
        Format::Fishtest => lines(|parameter| {
            format!(
                "{},{}",
                name_cell(parameter),
                spsa_cells(parameter).join(",")
            )
        }),
        Format::WeatherFactory => object(|parameter| {
            let [value, min, max, step, _] = spsa_settings(parameter).map(json_number);
            json!({"value": value, "min_value": min, "max_value": max, "step": step})
        }),
    })
}

fn check(format: Format, parameter: &Parameter) -> Result<()> {
    let needs_bounds = matches!(
        format,
        Format::OpenbenchInput | Format::Fishtest | Format::WeatherFactory
    );
    let cause = if !parameter.start.is_finite() {
        "its value is not a number"
    } else if parameter.name.contains(char::is_control) {
        "its name has a control character"
    } else if needs_bounds && !parameter.choices().is_empty() {
        "this format has no choices"
    } else if needs_bounds && !parameter.range().is_finite() {
        "this format needs its bounds, which are not known"
    } else {
        return Ok(());
    };
    Err(Error::input(format!(
        "cannot export {}: {cause}",
        quoted(&parameter.name)
    )))
}

fn name_cell(parameter: &Parameter) -> String {
    // A spreadsheet would run such a name as a formula. Tuners trim the space.
    let guard = if parameter.name.starts_with(['=', '+', '-', '@']) {
        " "
    } else {
        ""
    };
    format!("{guard}{}", write_cell(&parameter.name))
}

/// Start, minimum, maximum, c_end and r_end.
fn spsa_settings(parameter: &Parameter) -> [f64; 5] {
    // Below a half, both sides of a pair would mostly round to the same integer.
    let least_step = if parameter.integer { 0.5 } else { f64::EPSILON };
    let c_end = parameter
        .given_step
        .unwrap_or((parameter.range() / 20.0).max(least_step));
    [
        parameter.start,
        parameter.min,
        parameter.max,
        c_end,
        parameter.r_end.unwrap_or(USUAL_R_END),
    ]
}

fn spsa_cells(parameter: &Parameter) -> [String; 5] {
    spsa_settings(parameter).map(write_number)
}

/// One word for a shell.
fn argument(parameter: &Parameter) -> String {
    let word = format!(
        "option.{}={}",
        parameter.name,
        parameter.text(parameter.start)
    );
    if word
        .replacen('=', "", 1)
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "_.-".contains(letter))
    {
        word
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
