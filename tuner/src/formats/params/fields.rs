//! What the tuners call each thing that is said of a parameter.

use super::{Entry, List};
use crate::base::error::Result;
use crate::formats::numbers::Numbers;
use crate::formats::records::{Cell, Separator};
use crate::formats::text::quoted;

/// What a column of a table, or a key of an object, says of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Name,
    Type,
    /// Where it stands now, which in a result comes before where it started.
    Value,
    Start,
    Min,
    Max,
    Step,
    REnd,
    Scale,
    /// The user's own remark, or the other tuner's working.
    Note,
}

pub(super) const KNOWN: &str =
    "name, type, start (or value), min, max, step (or c_end), r_end, scale and note";

impl Field {
    pub fn named(title: &str) -> Option<Self> {
        let title = (title.to_lowercase()).replace(|letter: char| !letter.is_alphanumeric(), "");
        Some(match title.as_str() {
            "name" | "parameter" | "param" | "option" | "variable" => Self::Name,
            "type" | "kind" | "datatype" => Self::Type,
            "value" | "current" | "curr" | "best" | "theta" | "tuned" => Self::Value,
            "start" | "default" | "initial" | "init" => Self::Start,
            "min" | "minimum" | "minvalue" | "lower" | "low" => Self::Min,
            "max" | "maximum" | "maxvalue" | "upper" | "high" => Self::Max,
            "step" | "cend" => Self::Step,
            "rend" => Self::REnd,
            "scale" | "prior" => Self::Scale,
            "note" | "notes" | "comment" | "comments" | "remark" | "remarks" | "description"
            | "unit" | "units" => Self::Note,
            "c" | "r" | "a" | "aend" | "elo" | "change" => Self::Note,
            _ => return None,
        })
    }

    /// The field of each title, or the first title that is unknown or says the same as another.
    pub fn all_named<'a>(titles: impl Iterator<Item = &'a str>) -> Result<Vec<Self>, String> {
        let mut fields = Vec::new();
        for title in titles {
            match Self::named(title).or(title.is_empty().then_some(Self::Note)) {
                Some(field) if field == Self::Note || !fields.contains(&field) => {
                    fields.push(field)
                }
                Some(_) => return Err(format!("{} is given twice", quoted(title))),
                None => return Err(format!("{} is unknown; there are {KNOWN}", quoted(title))),
            }
        }
        Ok(fields)
    }
}

impl List<'_> {
    /// The parameter that these cells describe. `numbers` is for a table; other forms have points.
    pub(super) fn entry(
        &self,
        line: usize,
        cells: &[(Field, Cell)],
        numbers: Option<&Numbers>,
    ) -> Result<Entry> {
        let cell = |wanted: Field| {
            let found = cells.iter().find(|(field, _)| *field == wanted);
            found
                .map(|(_, cell)| cell)
                .filter(|cell| !cell.text.is_empty())
        };
        let text = |field| cell(field).map(|cell| cell.text.as_str());
        let name = text(Field::Name).unwrap_or_default();
        let refusal = |cause: String| self.refusal(line, name, &cause);
        let integer = text(Field::Type)
            .map(is_integer_type)
            .transpose()
            .map_err(refusal)?;
        let is_log = text(Field::Scale)
            .map(is_log_scale)
            .transpose()
            .map_err(refusal)?;
        let read = |text: &str| match (numbers, text.parse::<f64>()) {
            (Some(numbers), _) => numbers.read(0, text, integer == Some(true)),
            (None, Ok(value)) if value.is_finite() => Ok(value),
            (None, _) => Numbers::new(Separator::Comma).read(0, text, false),
        };
        let number = |field| text(field).map(read).transpose().map_err(refusal);
        let has = |wanted: Field| cells.iter().any(|(field, _)| *field == wanted);
        let value = if has(Field::Value) {
            Field::Value
        } else {
            Field::Start
        };
        if has(value) && cell(value).is_none() {
            return Err(refusal("it has no value".to_owned()));
        }
        Ok(Entry {
            name: name.to_owned(),
            value: number(value)?,
            min: number(Field::Min)?,
            max: number(Field::Max)?,
            step: number(Field::Step)?,
            r_end: number(Field::REnd)?,
            integer,
            is_log: is_log == Some(true),
            line,
            span: cell(value)
                .map(|cell| cell.span.clone())
                .unwrap_or_default(),
            has_decimal_comma: numbers.is_some_and(Numbers::has_decimal_comma),
            ..Entry::default()
        })
    }

    /// Adds a name with nothing but a value.
    pub(super) fn add_value(&mut self, line: usize, name: &str, value: Cell) -> Result<()> {
        let cells = [(Field::Name, word(name)), (Field::Value, value)];
        self.add(self.entry(line, &cells, None)?)
    }
}

/// A cell whose place does not matter.
pub(super) fn word(text: &str) -> Cell {
    Cell {
        text: text.to_owned(),
        span: 0..0,
    }
}

pub(super) fn is_log_scale(cell: &str) -> Result<bool, String> {
    match cell.to_lowercase().as_str() {
        "log" | "logarithmic" | "log-uniform" => Ok(true),
        "lin" | "linear" | "uniform" => Ok(false),
        _ => Err(format!("its scale is {}, not linear or log", quoted(cell))),
    }
}

pub(super) fn is_integer_type(cell: &str) -> Result<bool, String> {
    match cell.to_lowercase().as_str() {
        "int" | "integer" | "spin" => Ok(true),
        "float" | "real" | "double" => Ok(false),
        _ => Err(format!("its type is {}, not int or float", quoted(cell))),
    }
}
