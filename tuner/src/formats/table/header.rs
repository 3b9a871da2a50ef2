//! Finds the row that names the columns, and with it the separator.

use std::cmp::Reverse;
use std::path::Path;

use super::is_comment;
use crate::base::error::{Error, Result};
use crate::formats::numbers::is_number;
use crate::formats::records::{Record, Separator};
use crate::formats::text::quoted;

/// How many rows may stand above the header.
const TITLE_ROWS: usize = 200;
/// How many rows of units and rules may stand between the header and the numbers.
const UNIT_ROWS: usize = 3;

const SEPARATORS: [Separator; 6] = [
    Separator::Tab,
    Separator::Semicolon,
    Separator::Comma,
    Separator::Bar,
    Separator::Spaces,
    Separator::Gaps,
];

pub(super) struct Header {
    pub line: usize,
    pub separator: Separator,
    pub titles: Vec<String>,
    /// Where each name asked for stands among the titles.
    pub places: Vec<Option<usize>>,
    /// How many rows lie between it and a row of numbers that is as wide, if there is one.
    distance: Option<usize>,
}

impl Header {
    /// Of all rows and separators, the first that looks most like the header.
    pub fn find(path: &Path, text: &str, names: &[&str]) -> Result<Self> {
        let (mut readings, mut too_wide) = (Vec::new(), None);
        for separator in SEPARATORS {
            let top: Vec<_> = separator.records(text).take(TITLE_ROWS + 2).collect();
            for (index, record) in top.iter().enumerate() {
                match record.check_width() {
                    Ok(()) => readings.push(Self::of(record, &top[index + 1..], separator, names)),
                    Err(cause) => too_wide = too_wide.or(Some(Error::at(path, record.line, cause))),
                }
            }
        }
        let header = readings.into_iter().min_by_key(|header| {
            let (found, heads_numbers) = (
                header.places.iter().flatten().count(),
                header.distance.is_some(),
            );
            let likeness = (
                found > 0 && heads_numbers,
                found,
                header.titles.len() > 1,
                heads_numbers,
            );
            // Where no name helps, a row of words is a likelier header than one of numbers.
            let has_numbers = header.titles.iter().any(|title| is_number(title));
            (
                Reverse(likeness),
                has_numbers,
                header.is_prose(),
                header.line,
            )
        });
        let header = header.ok_or_else(|| Error::in_file(path, "the file is empty"))?;
        if let Some(error) = too_wide.filter(|_| header.places.iter().all(Option::is_none)) {
            return Err(error);
        }
        if header.titles.iter().all(|title| is_number(title)) {
            return Err(Error::at(path, header.line, "the table has no header")
                .hint("put a row with the names of the columns above the numbers"));
        }
        match names
            .iter()
            .find(|name| columns_called(name, &header.titles).len() > 1)
        {
            Some(name) => Err(Error::at(
                path,
                header.line,
                format!("two columns are called {}", quoted(name)),
            )),
            None => Ok(header),
        }
    }

    fn of(record: &Record, below: &[Record], separator: Separator, names: &[&str]) -> Self {
        let mut titles = titles_of(record.texts(), separator);
        // NumPy and gnuplot write the header as a comment.
        if let Some(rest) = (record
            .text
            .strip_prefix("# ")
            .or(record.text.strip_prefix('#')))
        .filter(|rest| !rest.starts_with(['\t', ',', ';']))
            && !names.contains(&titles[0].as_str())
        {
            titles = titles_of(separator.split(rest).iter().map(String::as_str), separator);
        }
        let fits = |row: &Record| {
            row.cells.len() == titles.len()
                || (!separator.is_blank() && row.cells.len() < titles.len())
        };
        let rows = below.iter().filter(|row| !is_comment(row, separator));
        let first = rows
            .take(UNIT_ROWS + 1)
            .enumerate()
            .find(|(_, row)| row.texts().any(is_number));
        Self {
            line: record.line,
            separator,
            places: (names
                .iter()
                .map(|name| columns_called(name, &titles).first().copied()))
            .collect(),
            distance: first
                .filter(|(_, row)| fits(row))
                .map(|(distance, _)| distance),
            titles,
        }
    }

    /// Whether it may be a title that only happens to have as many words as there are columns.
    fn is_prose(&self) -> bool {
        self.separator.is_blank() && self.distance != Some(0)
    }

    /// Files that were joined end to end have their header several times.
    pub fn is_repeated_by(&self, record: &Record) -> bool {
        !record.texts().any(is_number) && titles_of(record.texts(), self.separator) == self.titles
    }
}

/// The titles, each on one line. A unit in brackets belongs to the title before it.
fn titles_of<'a>(cells: impl Iterator<Item = &'a str>, separator: Separator) -> Vec<String> {
    let mut titles: Vec<String> = Vec::new();
    for cell in cells {
        let is_open =
            |title: &str| title.matches(['(', '[']).count() > title.matches([')', ']']).count();
        match titles.last_mut().filter(|_| separator == Separator::Spaces) {
            Some(last) if cell.starts_with(['(', '[']) || is_open(last) => last.extend([" ", cell]),
            _ => titles.push(cell.replace('\n', " ")),
        }
    }
    titles
}

/// The columns with this title, or else those with this title and a unit.
fn columns_called(name: &str, titles: &[String]) -> Vec<usize> {
    let called = |is_match: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..titles.len()).filter(|&place| is_match(&titles[place])))
    };
    let exact = called(&|title| title == name);
    let has_unit = |title: &str| {
        let unit = title.strip_prefix(name).unwrap_or_default();
        unit.trim_start().starts_with(['(', '[']) && unit.ends_with([')', ']'])
    };
    if exact.is_empty() {
        called(&has_unit)
    } else {
        exact
    }
}
