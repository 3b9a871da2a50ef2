//! What other tuners print of their results, among other lines.

use std::ops::Range;

use indexmap::IndexMap;

use super::List;
use super::fields::Field;
use crate::base::error::{Error, Result};
use crate::formats::records::Cell;
use crate::formats::text::{content_lines, quoted, span_of};

/// What the logs of Lakas and chess-tuning-tools say before their best values so far.
const HERALDS: [&str; 2] = ["best param:", "Current optimum:"];

/// The last object of values that such a log holds.
pub(super) fn last_optimum(text: &str) -> Option<Range<usize>> {
    let object_after = |(at, herald): (usize, &str)| {
        let rest = text[at + herald.len()..].trim_start();
        let line = rest.lines().next().filter(|line| line.starts_with('{'))?;
        Some(span_of(&line[..=line.find('}')?], text))
    };
    let last = |herald: &&str| text.rmatch_indices(herald).find_map(object_after);
    HERALDS.iter().find_map(last)
}

pub(super) fn has_fishtest_lines(text: &str) -> bool {
    content_lines(text).any(|(_, line)| line.starts_with("param:") && line.contains("best:"))
}

/// Lines such as `param: Tempo, best: 23.62, start: 18.00, min: 0.00, max: 60.00, c 3.4, a 19.6`.
pub(super) fn read_fishtest(text: &str, list: &mut List) -> Result<()> {
    let is_result = |line: &str| line.starts_with("param:") || line.contains("best:");
    for (line, content) in content_lines(text).filter(|(_, line)| is_result(line)) {
        let pairs: Option<Vec<_>> = (content.split(',').map(str::trim))
            .map(|part| part.split_once([':', ' ']))
            .collect();
        let refusal = |cause| Error::at(list.path, line, cause);
        let unlike = || {
            format!(
                "{} is not like `param: NAME, best: VALUE, …`",
                quoted(content)
            )
        };
        let pairs = pairs.ok_or_else(unlike).map_err(refusal)?;
        let fields = Field::all_named(pairs.iter().map(|pair| pair.0)).map_err(refusal)?;
        let values = pairs.iter().map(|(_, value)| value.trim());
        add(text, line, fields.into_iter().zip(values), list)?;
    }
    Ok(())
}

pub(super) fn has_weather_lines(text: &str) -> bool {
    content_lines(text).any(|(_, line)| weather_parts(line).is_some())
}

/// The name, value, minimum and maximum in `Tempo = 23(+4.52) in [0, 60]`.
fn weather_parts(line: &str) -> Option<[&str; 4]> {
    let (name, rest) = line.rsplit_once(" = ")?;
    let (value, range) = rest.strip_suffix(']')?.split_once(" in [")?;
    let (min, max) = range.split_once(',')?;
    Some([name, value.split('(').next()?, min, max].map(str::trim))
}

/// weather-factory prints every parameter after each iteration, so the last line of a name counts.
pub(super) fn read_weather(text: &str, list: &mut List) -> Result<()> {
    let mut latest = IndexMap::new();
    for (line, content) in content_lines(text).filter(|(_, line)| line.contains(" = ")) {
        let parts = weather_parts(content).ok_or_else(|| {
            let cause = format!(
                "{} is not like `NAME = VALUE in [MIN, MAX]`",
                quoted(content)
            );
            Error::at(list.path, line, cause)
        })?;
        latest.insert(parts[0], (line, parts));
    }
    let fields = [Field::Name, Field::Value, Field::Min, Field::Max];
    (latest.into_values())
        .try_for_each(|(line, parts)| add(text, line, fields.into_iter().zip(parts), list))
}

/// Adds a parameter of a tuner that plays whole numbers. Each of `parts` is a slice of `text`.
fn add<'a>(
    text: &str,
    line: usize,
    parts: impl Iterator<Item = (Field, &'a str)>,
    list: &mut List,
) -> Result<()> {
    let cell = |part: &str| Cell {
        text: part.to_owned(),
        span: span_of(part, text),
    };
    let cells: Vec<_> = parts.map(|(field, part)| (field, cell(part))).collect();
    let mut entry = list.entry(line, &cells, None)?;
    entry.seems_whole = entry.has_whole_range();
    list.add(entry)
}
