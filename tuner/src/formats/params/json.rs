//! JSON, or what Python prints: names with numbers, objects or ranges, alone or among settings.

use std::ops::Range;

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::fields::{Field, word};
use super::{Entry, List, WEATHER_STEPS_PER_C_END, banner_below, blanked, ranges};
use crate::base::error::{Error, Result};
use crate::formats::cells::rounded;
use crate::formats::numbers::is_number;
use crate::formats::records::Cell;
use crate::formats::text::{content, span_of};

/// The keys under which tuners keep their parameters, apart from their settings.
const COLLECTIONS: [&str; 5] = [
    "parameter_ranges",
    "uci_params",
    "params",
    "parameters",
    "weights",
];

/// The JSON that begins at `start`, perhaps as the quoted argument of a flag.
pub(super) fn find(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = text[start..banner_below(text).max(start)].trim_end();
    let inside = |text: &str| {
        text.strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().starts_with('{'))
    };
    if rest.starts_with('{') || inside(rest) {
        return Some(span_of(rest, text));
    }
    let argument = text
        .split_once("--input-param")
        .map_or(rest, |parts| parts.1);
    let object = argument
        .trim_start_matches([' ', '='])
        .strip_prefix('"')?
        .split('"')
        .next()?;
    (object.starts_with('{') && object.contains(':')).then(|| span_of(object, text))
}

pub(super) fn read(text: &str, list: &mut List) -> Result<()> {
    let text = without_python(blanked(text, |line| content(line).is_none()));
    let parsed = parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default());
    let root = parsed.map_err(|cause| {
        Error::at(
            list.path,
            cause.line_display(),
            format!("bad JSON: {}", cause.kind()),
        )
    })?;
    let mut reader = Reader {
        line_ends: text.match_indices('\n').map(|(at, _)| at).collect(),
        list,
    };
    match root
        .value
        .as_ref()
        .map(|root| collection(root).unwrap_or(root))
    {
        Some(Value::Object(all)) => (all.properties.iter())
            .try_for_each(|one| reader.add(Some(one.name.as_str()), one.start(), &one.value)),
        Some(Value::Array(all)) => {
            (all.elements.iter()).try_for_each(|one| reader.add(None, one.start(), one))
        }
        _ => Err(Error::in_file(
            list.path,
            "bad JSON: expected an object with a key for each parameter",
        )),
    }
}

/// Respells the values `True` and `np.int64(917)` as JSON of the same length.
fn without_python(mut text: String) -> String {
    let colons: Vec<usize> = text.match_indices(':').map(|(at, _)| at).collect();
    for colon in colons {
        let value = text[colon + 1..].trim_start();
        let value = &value[..value.find([',', '}', ':', '\n']).unwrap_or(value.len())];
        let plain = match value.trim_end().trim_start_matches("np.") {
            "True" | "True_" => "true",
            "False" | "False_" => "false",
            call if value.starts_with("np.") && call.ends_with(')') && call.contains('(') => {
                &call[call.find('(').unwrap_or(0) + 1..call.len() - 1]
            }
            _ => continue,
        };
        let indent = value.find('(').map_or(0, |open| open + 1);
        let respelt = " ".repeat(indent) + plain + &" ".repeat(value.len() - indent - plain.len());
        text.replace_range(span_of(value, &text), &respelt);
    }
    text
}

fn collection<'a, 'b>(value: &'a Value<'b>) -> Option<&'a Value<'b>> {
    let Value::Object(object) = value else {
        return None;
    };
    let is_collection = |value: &&Value| match value {
        // A parameter may have such a name.
        Value::Object(inner) => !describes_one(inner),
        other => matches!(other, Value::Array(_)),
    };
    let named = |key: &&str| {
        object
            .get(key)
            .map(|found| &found.value)
            .filter(is_collection)
    };
    let deeper = || {
        object
            .properties
            .iter()
            .find_map(|one| collection(&one.value))
    };
    COLLECTIONS.iter().find_map(named).or_else(deeper)
}

fn describes_one(object: &Object) -> bool {
    let mut fields = object
        .properties
        .iter()
        .map(|one| Field::named(one.name.as_str()));
    fields.clone().all(|field| field.is_some())
        && fields.any(|field| matches!(field, Some(Field::Value | Field::Start | Field::Min)))
}

struct Reader<'a, 'b> {
    list: &'a mut List<'b>,
    line_ends: Vec<usize>,
}

impl Reader<'_, '_> {
    fn add(&mut self, name: Option<&str>, offset: usize, value: &Value) -> Result<()> {
        let line = self.line_ends.partition_point(|&end| end < offset) + 1;
        let refusal = |cause: String| self.list.refusal(line, name.unwrap_or("?"), &cause);
        let mut choices = Vec::new();
        let mut cells = Vec::from_iter(name.map(|name| (Field::Name, word(name))));
        cells.extend(match value {
            Value::Object(object) => described(object).map_err(refusal)?,
            Value::StringLit(text) if !is_number(&text.value) => {
                ranges::read(&text.value, &mut choices).map_err(refusal)?
            }
            other => vec![(Field::Value, cell(other).map_err(refusal)?)],
        });
        let mut entry = self.list.entry(line, &cells, None)?;
        entry.choices = choices;
        if let Value::Object(object) = value {
            adapt(object, &mut entry);
        }
        self.list.add(entry)
    }
}

/// Takes account of what one tuner means by its keys.
fn adapt(object: &Object, entry: &mut Entry) {
    let has = |key| object.get(key).is_some();
    let is_spelt_whole = |key| matches!(object.get(key).map(|found| &found.value), Some(Value::NumberLit(number)) if !number.value.contains(['.', 'e', 'E']));
    // The state of weather-factory or of fishtest, or the input of Lakas.
    entry.seems_whole = entry.has_whole_range()
        && ((has("name") && (has("min_value") || has("theta"))) || is_spelt_whole("init"));
    if has("min_value") && has("step") {
        entry.step = (entry.step).map(|step| rounded(step / WEATHER_STEPS_PER_C_END, 12));
    }
}

fn described(object: &Object) -> Result<Vec<(Field, Cell)>, String> {
    let keys = object.properties.iter().map(|one| one.name.as_str());
    let fields = Field::all_named(keys).map_err(|cause| format!("the key {cause}"))?;
    let pairs = fields
        .into_iter()
        .zip(&object.properties)
        .filter(|(field, _)| *field != Field::Note);
    pairs
        .map(|(field, one)| Ok((field, cell(&one.value)?)))
        .collect()
}

fn cell(value: &Value) -> Result<Cell, String> {
    let span = value.start()..value.end();
    let (text, span) = match value {
        Value::NumberLit(number) => (number.value, span),
        Value::StringLit(text) => (text.value.trim(), span.start + 1..span.end - 1),
        Value::BooleanLit(flag) => (if flag.value { "1" } else { "0" }, span),
        Value::NullKeyword(_) => ("", span),
        Value::Object(_) | Value::Array(_) => {
            return Err("expected a number, or an object with value, min, max and step".to_owned());
        }
    };
    let text = text.to_owned();
    Ok(Cell { text, span })
}
