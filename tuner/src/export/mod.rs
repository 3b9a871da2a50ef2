//! Tuned values in the forms that engines and other tools read.

mod macros;
mod saved;
mod source;
#[cfg(test)]
mod tests;
mod tuners;
mod update;
mod values;

use std::path::Path;

use highlander_engine::weight_file;
use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::formats::cells::write_cell;
use crate::formats::text::quoted;
use crate::source::Language;
pub(crate) use tuners::losses;

pub(crate) use values::{Values, complete};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// A weight file
    Toml,
    /// An object from names to values
    Json,
    /// A table with a header, and all that is known of each parameter
    Csv,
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
    fn starts_a_tune(self) -> bool {
        matches!(
            self,
            Self::OpenbenchInput | Self::Fishtest | Self::WeatherFactory
        )
    }

    /// Whether the tool hands this name to an engine as it is. None of them knows of quotes.
    fn carries(self, name: &str) -> bool {
        // A match runner takes `option.NAME=VALUE`, which two of the tuners split at spaces.
        let (is_argument, is_word) = (!name.contains('='), !name.contains(char::is_whitespace));
        let is_cell = write_cell(name) == name;
        match self {
            Self::Fastchess => is_argument,
            Self::Fishtest => is_argument && is_cell,
            Self::WeatherFactory => is_argument && is_word,
            Self::OpenbenchInput => is_argument && is_word && is_cell,
            _ => true,
        }
    }

    /// The format that a file's extension asks for.
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "toml" => Some(Self::Toml),
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "rs" => Some(Self::Rust),
            _ => (Language::of(path) == Some(Language::C)).then_some(Self::C),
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
                parameter.typed_text(parameter.start)
            )
        }),
        Format::Openbench => lines(|parameter| {
            format!(
                "{}, {}",
                name_cell(parameter),
                parameter.typed_number(parameter.start)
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
        Format::Csv => tuners::table(parameters),
        // OpenBench's form takes what follows a last line end for a parameter.
        Format::OpenbenchInput => {
            (parameters.iter().map(tuners::openbench).collect::<Vec<_>>()).join("\n")
        }
        Format::Fishtest => lines(tuners::fishtest),
        Format::WeatherFactory => object(tuners::weather_factory),
    })
}

fn check(format: Format, parameter: &Parameter) -> Result<()> {
    let needs_bounds = format.starts_a_tune();
    let cause = if !parameter.start.is_finite() {
        "its value is not a number"
    } else if parameter.name.contains(char::is_control) {
        "its name has a control character"
    } else if !format.carries(&parameter.name) {
        "the other tool would cut or change such a name; rename the option in the engine"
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

/// One word for a shell.
fn argument(parameter: &Parameter) -> String {
    let word = format!(
        "option.{}={}",
        parameter.name,
        parameter.typed_text(parameter.start)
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
