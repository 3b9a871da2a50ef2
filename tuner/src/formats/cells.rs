//! Numbers and cells as we write them, and a plain number as people do.

/// The finite number in a cell, with either decimal mark.
pub(crate) fn number(cell: &str) -> Option<f64> {
    let cell = cell.trim();
    let respelt = || cell.replace(',', ".").replace('−', "-").parse().ok();
    cell.parse()
        .ok()
        .or_else(respelt)
        .filter(|value: &f64| value.is_finite())
}

/// The shortest text that reads back as `value`; a whole number has no fraction.
pub(crate) fn write_number(value: f64) -> String {
    if value != 0.0 && !(1e-7..1e16).contains(&value.abs()) {
        format!("{value:e}")
    } else {
        // Adding zero turns -0 into 0.
        (value + 0.0).to_string()
    }
}

/// A number as a real one, which some programs know only by its decimal point.
pub(crate) fn with_point(mut number: String) -> String {
    if !number.contains('.') {
        number.insert_str(number.find('e').unwrap_or(number.len()), ".0");
    }
    number
}

/// A cell of a comma-separated row that reads back as `text`.
pub(crate) fn write_cell(text: &str) -> String {
    if text.contains([',', ';', '"', '\t', '|']) || text.starts_with(['#', '/', '{', '[']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.to_owned()
    }
}

/// A cell that a spreadsheet shows as `text`, and never takes for a formula.
pub(crate) fn write_text_cell(text: &str) -> String {
    match text.starts_with(['=', '+', '-', '@']) {
        true => write_cell(&format!("'{text}")),
        false => write_cell(text),
    }
}

/// A JSON number; a whole one has no fraction, so that it can be read as an integer.
pub(crate) fn json_number(value: f64) -> serde_json::Value {
    whole(value).map_or_else(|| value.into(), Into::into)
}

pub(crate) fn whole(value: f64) -> Option<i64> {
    (value.fract() == 0.0 && value.abs() < 1e15).then_some(value as i64)
}

/// `value` for people to read, rounded to so many significant digits.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    let rounded = rounded(value, digits);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        write_number(rounded)
    } else {
        format!("{rounded:e}")
    }
}

/// `value` to so many significant digits.
pub(crate) fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
