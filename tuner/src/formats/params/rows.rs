//! One parameter a row.

use super::Field::{self, Max, Min, Name, REnd, Step, Type, Value};
use super::{Entry, List, is_integer_type};
use crate::error::{Error, Result};
use crate::formats::cells::{self, Numbers, Separator};
use crate::formats::text::{content, content_lines, quoted};

const FORMS: &str = "a row is `name, value`, `name, start, min, max[, c_end[, r_end]]` \
                     or `name, int or float, start, min, max[, c_end[, r_end]]`";

/// How far down the header may stand.
const TITLE_LINES: usize = 20;

pub(super) fn read(text: &str, list: &mut List) -> Result<()> {
    let path = list.path;
    let separator = separator_of(&content_lines(text).take(TITLE_LINES).collect::<Vec<_>>());
    let rows = (1..).zip(text.lines());
    let mut lines = rows
        .filter_map(|(number, line)| Some((number, as_row(line, separator)?)))
        .peekable();
    lines.next_if(|(_, line)| Separator::declared_by(line).is_some());
    let top: Vec<_> = lines.by_ref().take(TITLE_LINES).collect();
    let header = header_in(&top, separator);
    let first_row = header.as_ref().map_or(0, |(index, _)| index + 1);
    let mut fields = header.as_ref().map(|(_, fields)| fields.clone());
    let mut numbers = Numbers::default();
    for (line, row) in top[first_row..].iter().copied().chain(lines) {
        let cells = separator
            .split(row)
            .map_err(|cause| Error::at(path, line, cause))?;
        let Some(name) = cells.first() else {
            continue;
        };
        let fields = fields.get_or_insert_with(|| fields_of(&cells));
        // Without a header, only the count of cells says what each one is.
        if cells.len() > fields.len() || (header.is_none() && cells.len() < fields.len()) {
            let cause = format!("its row has {} fields, not {}", cells.len(), fields.len());
            return Err(list.refusal(line, name, &cause).hint(FORMS));
        }
        let mut entry = Entry {
            line,
            ..Entry::default()
        };
        let mut fault = None;
        for (index, field) in fields.iter().enumerate() {
            let cell = cells.get(index).map_or("", String::as_str);
            let stored =
                field.map(|field| field.store(cell, &mut entry, |cell| numbers.read(cell)));
            fault = fault.or(stored.and_then(Result::err));
        }
        match fault {
            Some(cause) => return Err(list.refusal(line, &entry.name, &cause)),
            None => list.add(entry)?,
        }
    }
    if let Some((index, fields)) = header
        && let Some(column) = fields.iter().position(Option::is_none)
    {
        let (line, row) = top[index];
        let title = quoted(&separator.split(row).unwrap_or_default()[column]);
        return Err(
            Error::at(path, line, format!("the column {title} is unknown")).hint(
                "the columns are name, type, start, min, max, step (or c_end), r_end, scale and note",
            ),
        );
    }
    numbers
        .check(separator)
        .map_err(|cause| Error::in_file(path, cause))
}

/// The line, unless it is blank or a comment. A row whose first cell is empty starts like one.
fn as_row(line: &str, separator: Separator) -> Option<&str> {
    let has_number = |cells: Vec<String>| cells.iter().any(|cell| cells::number(cell).is_some());
    let is_row = separator == Separator::Semicolon
        && line.trim_start().starts_with(';')
        && separator.split(line).is_ok_and(has_number);
    content(line).or(is_row.then_some(line))
}

/// The separator that finds the most numbers; a name may hold the others.
fn separator_of(lines: &[(usize, &str)]) -> Separator {
    let numbers_found = |separator: &Separator| {
        let rows = lines
            .iter()
            .filter_map(|(_, line)| separator.split(line).ok());
        let score = |cell: &String| match cells::number(cell) {
            Some(_) => 1,
            None if cell.contains([';', '\t']) => -10,
            None => 0,
        };
        rows.map(|cells| cells.iter().map(score).sum::<i32>())
            .sum::<i32>()
    };
    let candidates = [
        Separator::Bar,
        Separator::Tab,
        Separator::Semicolon,
        Separator::Comma,
    ];
    candidates
        .into_iter()
        .max_by_key(numbers_found)
        .unwrap_or(Separator::Comma)
}

/// The index of the header among `lines`, and its fields. Only titles may stand above it.
fn header_in(lines: &[(usize, &str)], separator: Separator) -> Option<(usize, Vec<Option<Field>>)> {
    let rows = lines
        .iter()
        .map_while(|(_, line)| separator.split(line).ok());
    rows.take_while(|cells| {
        cells
            .iter()
            .skip(1)
            .all(|cell| cells::number(cell).is_none())
    })
    .map(|cells| {
        let mut fields = Vec::new();
        for field in cells.iter().map(|cell| Field::named(cell)) {
            fields.push(field.filter(|_| !fields.contains(&field)));
        }
        fields
    })
    .enumerate()
    .find(|(_, fields)| fields.contains(&Some(Name)) && fields.contains(&Some(Value)))
}

/// The fields of the form that comes closest to the first row.
fn fields_of(cells: &[String]) -> Vec<Option<Field>> {
    let is_typed = cells.len() >= 7 || (cells.len() > 2 && is_integer_type(&cells[1]).is_ok());
    let mut fields = vec![Name, Type, Value, Min, Max, Step, REnd];
    if !is_typed {
        fields.remove(1);
    }
    fields.truncate(cells.len().max(2));
    // A minimum with no maximum is more likely the half of a decimal comma.
    fields.pop_if(|field| *field == Min);
    fields.into_iter().map(Some).collect()
}
