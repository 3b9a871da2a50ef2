//! One parameter a row.

use super::fields::Field::{self, Max, Min, Name, Note, REnd, Start, Step, Type, Value};
use super::fields::is_integer_type;
use super::{List, TITLE_LINES, is_prose};
use crate::base::error::{Error, Result};
use crate::formats::numbers::{Numbers, is_number};
use crate::formats::records::{Cell, Record, Separator};
use crate::formats::text::content;

const FORMS: &str = "a row is `name, value`, `name, start, min, max[, c_end[, r_end]]` \
                     or `name, int or float, start, min, max[, c_end[, r_end]]`";

pub(super) fn read(text: &str, list: &mut List) -> Result<()> {
    let (path, separator) = (list.path, separator_of(text));
    let rows: Vec<_> = rows(text, separator).collect();
    let above = rows
        .iter()
        .take(TITLE_LINES)
        .take_while(|row| count_numbers(row) == 0);
    let header = above.enumerate().find(|(_, row)| is_header(row));
    let (fields, rows) = match header {
        Some((index, row)) => {
            let refusal = |cause| Error::at(path, row.line, format!("the column {cause}"));
            (
                Field::all_named(row.texts()).map_err(refusal)?,
                &rows[index + 1..],
            )
        }
        None => without_header(&rows, list)?,
    };
    let is_repeated = |row: &Record| header.is_some_and(|(_, first)| first.texts().eq(row.texts()));
    let mut numbers = Numbers::new(separator);
    for (field, cell) in rows.iter().flat_map(|row| fields.iter().zip(row.texts())) {
        if !matches!(field, Name | Note) {
            numbers.learn(0, cell);
        }
    }
    // A tuning build may go on to print its banner. A lone word, or one before empty cells, is
    // rather what is left of a row.
    let is_banner = |row: &Record| {
        header.is_none()
            && is_title(row, fields.len())
            && row.text.trim().contains(char::is_whitespace)
            && !row
                .text
                .trim_end_matches(' ')
                .ends_with([',', ';', '\t', '|'])
    };
    for row in rows
        .iter()
        .filter(|row| !is_repeated(row) && !is_banner(row))
    {
        row.check_width()
            .map_err(|cause| Error::at(path, row.line, cause))?;
        // Without a header, only the count of cells says what each one is.
        let (count, due) = (row.cells.len(), fields.len());
        if count > due || (count < due && (header.is_none() || separator.is_blank())) {
            let cause = format!("its row has {count} fields, not {due}");
            return Err(list
                .refusal(row.line, &row.cells[0].text, &cause)
                .hint(FORMS));
        }
        let cells = row
            .cells
            .iter()
            .cloned()
            .chain(std::iter::repeat(Cell::default()));
        let cells: Vec<_> = fields.iter().copied().zip(cells).collect();
        let mut entry = list.entry(row.line, &cells, Some(&numbers))?;
        // Only SPSA tuners of engines have an r_end. Those without types play whole numbers.
        let is_result = fields.contains(&Value) && fields.contains(&Start);
        let is_spelt_whole = |(field, cell): &(Field, Cell)| {
            !matches!(field, Value | Start) || !cell.text.contains(['.', ',', 'e', 'E'])
        };
        entry.seems_whole = entry.r_end.is_some()
            && entry.has_whole_range()
            && (is_result || cells.iter().all(is_spelt_whole));
        list.add(entry)?;
    }
    Ok(())
}

/// The rows that are no comments, without any comment at their end.
fn rows(text: &str, separator: Separator) -> impl Iterator<Item = Record<'_>> {
    let is_row = move |row: &Record| {
        // A row whose first cell is empty starts like a comment.
        let starts_empty = separator == Separator::Semicolon && row.cells[0].text.is_empty();
        (content(row.text).is_some() || (starts_empty && count_numbers(row) > 0))
            && !Separator::is_declared_by(row.text)
    };
    separator.records(text).filter(is_row).map(|mut row| {
        let before_remark = |(index, cell): (usize, &Cell)| {
            let number = cell.text[..cell.text.find('#').or(cell.text.find("//"))?].trim_end();
            (index > 0 && is_number(number)).then_some((index, number.len()))
        };
        if let Some((index, length)) = row.cells.iter().enumerate().find_map(before_remark) {
            row.cells.truncate(index + 1);
            let cell = &mut row.cells[index];
            cell.text.truncate(length);
            cell.span.end = cell.span.start + length;
        }
        row
    })
}

fn count_numbers(row: &Record) -> usize {
    row.texts().skip(1).filter(|cell| is_number(cell)).count()
}

/// The separator that finds the most numbers; a name may hold the others.
fn separator_of(text: &str) -> Separator {
    let numbers_found = |separator: &Separator| {
        let score = |cell: &str| match is_number(cell) {
            true => 1,
            false if cell.contains([';', '\t']) => -10,
            false => 0,
        };
        let top = rows(text, *separator).take(2 * TITLE_LINES);
        top.map(|row| row.texts().map(score).sum::<i32>())
            .sum::<i32>()
    };
    let best = |all: &[Separator]| {
        let best = all.iter().copied().max_by_key(numbers_found);
        best.filter(|best| numbers_found(best) > 0)
    };
    let has_signs = || {
        text.lines()
            .filter_map(content)
            .all(|line| line.contains([',', ';']))
    };
    best(&[
        Separator::Bar,
        Separator::Tab,
        Separator::Semicolon,
        Separator::Comma,
    ])
    .or_else(|| best(&[Separator::Spaces, Separator::Gaps]).filter(|_| !has_signs()))
    .unwrap_or(Separator::Comma)
}

fn is_header(row: &Record) -> bool {
    let has = |field| row.texts().any(|title| Field::named(title) == Some(field));
    has(Name) && (has(Value) || has(Start) || (has(Min) && has(Max)))
}

/// Whether it cannot be one of rows that have `width` cells, not even with a slip in it.
fn is_title(row: &Record, width: usize) -> bool {
    let is_typed = row.texts().any(|cell| is_integer_type(cell).is_ok());
    let words = row.text.split([' ', '\t', ',', ';', '|']);
    let is_short = row.cells.len() == 1 && words.filter(|word| is_number(word)).count() <= 1;
    count_numbers(row) == 0
        && !is_typed
        && row.cells.len() != width
        && (is_prose(row.text) || (is_short && width >= 4))
}

/// The rows below any titles, and the fields of the form that comes closest to the first of them.
fn without_header<'a, 'b>(
    rows: &'a [Record<'b>],
    list: &List,
) -> Result<(Vec<Field>, &'a [Record<'b>])> {
    let width = rows
        .iter()
        .find(|row| count_numbers(row) > 0)
        .map(|row| row.cells.len());
    let is_above = |row: &&Record| width.is_some_and(|width| is_title(row, width));
    let rows = &rows[rows.iter().take(TITLE_LINES).take_while(is_above).count()..];
    let Some(first) = rows.first() else {
        return Ok((Vec::new(), rows));
    };
    if first.texts().all(is_number) {
        return Err(Error::at(list.path, first.line, "the row has only numbers, and no name")
            .hint("the log of an SPSA tuner has none; put its last values into the file that it began with"));
    }
    let count = first.cells.len();
    let is_typed = match first.texts().nth(1) {
        Some(second) if count >= 7 => !is_number(second),
        second => count > 2 && second.is_some_and(|cell| is_integer_type(cell).is_ok()),
    };
    // The Perl tuner's seventh column serves only its simulations.
    let mut fields = match is_typed {
        true => vec![Name, Type, Start, Min, Max, Step, REnd],
        false => vec![Name, Start, Min, Max, Step, REnd, Note],
    };
    fields.truncate(count.max(2));
    // A minimum with no maximum is more likely the half of a decimal comma.
    fields.pop_if(|field| *field == Min);
    if fields.contains(&Note) && !first.texts().nth(5).is_some_and(is_rate) {
        return Err(list
            .refusal(
                first.line,
                &first.cells[0].text,
                "its row has 7 fields, and no type",
            )
            .hint(FORMS));
    }
    Ok((fields, rows))
}

/// Whether the cell could be an r_end, and is not the half of a number that a comma has split.
fn is_rate(cell: &str) -> bool {
    crate::formats::cells::number(cell).is_some_and(|rate| rate > 0.0 && rate.fract() != 0.0)
}
