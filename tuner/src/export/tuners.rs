//! Parameters with their ranges, as the input of another tune.

use serde_json::{Value, json};

use super::{Format, name_cell};
use crate::base::space::{Parameter, Scale};
use crate::formats::cells::{json_number, rounded, write_number};
use crate::formats::params::{LEAST_WHOLE_STEP, WEATHER_STEPS_PER_C_END};
use crate::formats::text::some_names;

/// The SPSA learning rate that OpenBench and fishtest recommend.
const USUAL_R_END: f64 = 0.002;

pub(super) fn openbench(parameter: &Parameter) -> String {
    let cells = spsa_cells(parameter).join(", ");
    format!("{}, {}, {cells}", name_cell(parameter), kind(parameter))
}

pub(super) fn fishtest(parameter: &Parameter) -> String {
    format!(
        "{},{}",
        name_cell(parameter),
        spsa_cells(parameter).join(",")
    )
}

pub(super) fn weather_factory(parameter: &Parameter) -> Value {
    let [value, min, max, c_end, _] = spsa_settings(parameter);
    let step = rounded(c_end * WEATHER_STEPS_PER_C_END, 10);
    let [value, min, max, step] = [value, min, max, step].map(json_number);
    json!({"value": value, "min_value": min, "max_value": max, "step": step})
}

/// A header, and a row for each parameter. Columns that would be empty are left out.
pub(super) fn table(parameters: &[Parameter]) -> String {
    fn cell(number: Option<f64>) -> String {
        number
            .filter(|number| number.is_finite())
            .map(write_number)
            .unwrap_or_default()
    }
    type Column = (&'static str, fn(&Parameter) -> String);
    let mut columns: Vec<Column> = vec![
        ("name", name_cell),
        ("type", |one| kind(one).to_owned()),
        ("value", |one| cell(Some(one.start))),
        ("min", |one| cell(Some(one.min))),
        ("max", |one| cell(Some(one.max))),
        ("step", |one| cell(one.given_step)),
        ("r_end", |one| cell(one.r_end)),
        ("scale", |one| {
            if one.scale == Scale::Log { "log" } else { "" }.to_owned()
        }),
    ];
    columns.retain(|(_, cell)| parameters.iter().any(|one| !cell(one).is_empty()));
    let row = |cell: &dyn Fn(&Column) -> String| {
        Vec::from_iter(columns.iter().map(cell)).join(",") + "\n"
    };
    let rows = parameters.iter().map(|one| row(&|(_, cell)| cell(one)));
    row(&|(title, _)| title.to_string()) + &rows.collect::<String>()
}

/// Warnings about what the other tuner will not do as we would.
pub(crate) fn losses(format: Format, parameters: &[Parameter]) -> Vec<String> {
    let warning = |matters: bool, is_hit: fn(&Parameter) -> bool, cause: &str| {
        let hit = parameters.iter().filter(|one| matters && is_hit(one));
        Some(format!(
            "{cause}: {}",
            some_names(hit.map(|one| one.name.as_str()))?
        ))
    };
    let plays_whole = matches!(format, Format::Fishtest | Format::WeatherFactory);
    let warnings = [
        warning(
            plays_whole,
            |one| !one.integer,
            "that tuner plays only whole numbers, and these are real",
        ),
        warning(
            format.starts_a_tune(),
            |one| one.scale == Scale::Log,
            "this format has no log scale, so these will be linear",
        ),
        warning(
            format == Format::Csv,
            |one| !one.choices().is_empty(),
            "this format has no choices, so these are plain numbers",
        ),
    ];
    warnings.into_iter().flatten().collect()
}

fn kind(parameter: &Parameter) -> &'static str {
    if parameter.integer { "int" } else { "float" }
}

fn spsa_cells(parameter: &Parameter) -> [String; 5] {
    let mut cells = spsa_settings(parameter).map(write_number);
    cells[0] = parameter.typed_number(parameter.start);
    cells
}

/// Start, minimum, maximum, c_end and r_end.
fn spsa_settings(parameter: &Parameter) -> [f64; 5] {
    let least_step = if parameter.integer {
        LEAST_WHOLE_STEP
    } else {
        f64::EPSILON
    };
    let usual_step = rounded(parameter.range() / 20.0, 12).max(least_step);
    [
        parameter.start,
        parameter.min,
        parameter.max,
        parameter.given_step.unwrap_or(usual_step),
        parameter.r_end.unwrap_or(USUAL_R_END),
    ]
}
