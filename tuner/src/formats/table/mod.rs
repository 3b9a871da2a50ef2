//! Tables of measurements, as spreadsheets save them.

mod header;
mod summary;

use std::path::Path;

use super::cells::{write_number, write_text_cell};
use super::limits::TABLE_BYTES;
use super::numbers::{Numbers, is_number};
use super::records::{Record, Separator};
use super::text::{self, quoted};
use crate::base::error::{Error, Result};
use header::Header;
use summary::Summaries;
pub(super) use summary::is_summary_word;

/// How many of the rows that are left out are named.
const NAMED: usize = 10;

/// Those columns of a table that were asked for. The others may hold anything.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    /// The titles of all columns.
    pub titles: Vec<String>,
    /// For each name asked for, its column, if the table has one. An empty cell is NaN.
    pub columns: Vec<Option<Vec<f64>>>,
    /// The line of each row.
    pub lines: Vec<usize>,
    /// All cells of each row, as plain CSV.
    pub rows: Vec<String>,
    /// Tells of the rows that are left out: units, totals, and comments that could as well be rows.
    pub warning: Option<String>,
}

/// Reads the columns called `names`. They also tell the header from any title above it.
pub(crate) fn read(path: &Path, names: &[&str]) -> Result<Table> {
    let text = text::decode(path, &text::read_bytes(path, TABLE_BYTES)?)?;
    let header = Header::find(path, &text, names)?;
    let records = (header.separator.records(&text)).filter(|record| record.line > header.line);
    let mut body = Body::new(&header, records.clone());
    if !body.places.is_empty() {
        for record in records {
            crate::base::stop::check()?;
            body.take(&record)
                .map_err(|cause| Error::at(path, record.line, cause))?;
        }
        body.drop_closing_sums();
    }
    let warning = warning(path, &body.left_out);
    if let Some(warning) = warning.as_ref().filter(|_| body.lines.is_empty()) {
        return Err(Error::in_file(path, "the table has no measurements").hint(warning));
    }
    let (lines, mut found) = (body.lines, body.columns.into_iter());
    Ok(Table {
        columns: (header
            .places
            .iter()
            .map(|place| place.and_then(|_| found.next())))
        .collect(),
        rows: body.rows,
        titles: header.titles,
        lines,
        warning,
    })
}

fn warning(path: &Path, left_out: &[(usize, String)]) -> Option<String> {
    let named = left_out.iter().take(NAMED);
    let named = named.map(|(line, cause)| format!("{}:{line}: left out: {cause}", path.display()));
    let more =
        (left_out.len() > NAMED).then(|| format!("{} more are left out", left_out.len() - NAMED));
    named.chain(more).reduce(|all, one| all + "\n  " + &one)
}

/// The rows below a header, as far as they have been read.
struct Body<'a> {
    header: &'a Header,
    /// Where the columns that were asked for and found stand in a row.
    places: Vec<usize>,
    numbers: Numbers,
    /// The lines of the first and the last row with a number in it.
    extent: Option<(usize, usize)>,
    summaries: Summaries,
    columns: Vec<Vec<f64>>,
    lines: Vec<usize>,
    rows: Vec<String>,
    left_out: Vec<(usize, String)>,
}

impl<'a> Body<'a> {
    fn new<'b>(header: &'a Header, records: impl Iterator<Item = Record<'b>>) -> Self {
        let places: Vec<_> = header.places.iter().flatten().copied().collect();
        let (mut numbers, mut extent) = (Numbers::new(header.separator), None);
        for record in records.filter(|record| !is_comment(record, header.separator)) {
            (record.texts().enumerate()).for_each(|(column, cell)| numbers.learn(column, cell));
            if record.texts().any(is_number) {
                extent = Some((extent.map_or(record.line, |(first, _)| first), record.line));
            }
        }
        Self {
            header,
            numbers,
            extent,
            summaries: Summaries::new(places.len()),
            columns: vec![Vec::new(); places.len()],
            places,
            lines: Vec::new(),
            rows: Vec::new(),
            left_out: Vec::new(),
        }
    }

    fn take(&mut self, record: &Record) -> Result<(), String> {
        record.check_width()?;
        let header = self.header;
        if is_comment(record, header.separator) {
            if (self.values(record)).is_ok_and(|all| all.iter().any(|value| !value.is_nan())) {
                let cause = format!(
                    "{} begins a comment; if it is a label, put it in quotes",
                    quoted(&record.cells[0].text)
                );
                // `#3` is as likely the name of a sample as a row that was switched off.
                if record
                    .text
                    .trim_start()
                    .strip_prefix('#')
                    .is_some_and(|rest| !rest.starts_with(' '))
                {
                    return Err(cause + ", and if not, a space after the #");
                }
                self.left_out.push((record.line, cause));
            }
            return Ok(());
        }
        if header.is_repeated_by(record) || is_rule(record) {
            return Ok(());
        }
        let is_outside =
            (self.extent).is_some_and(|(first, last)| !(first..=last).contains(&record.line));
        let values = self.values(record);
        let cause = if is_outside {
            format!("{} has no numbers", quoted(record.text.trim()))
        } else if let Some(label) = self.summaries.label_of(record, values.as_deref().ok()) {
            format!("the row {} sums up others", quoted(label))
        } else {
            let values = values?;
            self.summaries.add(&values);
            (self.columns.iter_mut().zip(values)).for_each(|(column, value)| column.push(value));
            self.lines.push(record.line);
            self.rows.push(self.plain(record));
            return Ok(());
        };
        self.left_out.push((record.line, cause));
        Ok(())
    }

    fn values(&self, record: &Record) -> Result<Vec<f64>, String> {
        let Header {
            line,
            titles,
            separator,
            ..
        } = self.header;
        let (count, due) = (record.cells.len(), titles.len());
        if count > due || (count < due && separator.is_blank()) {
            return Err(format!(
                "the row has {count} cells, and the header on line {line} has {due}"
            ));
        }
        let value = |&place: &usize| {
            let value = match record.texts().nth(place).filter(|cell| !cell.is_empty()) {
                Some(cell) => self.numbers.read(place, cell, false),
                None => Ok(f64::NAN),
            };
            value.map_err(|cause| format!("column {}: {cause}", quoted(&titles[place])))
        };
        self.places.iter().map(value).collect()
    }

    fn plain(&self, record: &Record) -> String {
        let cell = |place: usize| {
            let text = record.cells.get(place).map_or("", |cell| &cell.text);
            match self.numbers.read(place, text, false) {
                Ok(value) if text.parse() == Ok(value) => text.to_owned(),
                Ok(value) => write_number(value),
                Err(_) => write_text_cell(&text.replace('\n', " ")),
            }
        };
        Vec::from_iter((0..self.header.titles.len()).map(cell)).join(",")
    }

    /// A row of totals may have no label, or one in a language that we do not know.
    fn drop_closing_sums(&mut self) {
        if summary::ends_in_sums(&self.columns) {
            self.columns
                .iter_mut()
                .for_each(|column| column.truncate(column.len() - 1));
            self.rows.pop();
            let cause =
                "the row holds the sums of those above it; if it is a measurement, move it up";
            self.left_out
                .extend(self.lines.pop().map(|line| (line, cause.to_owned())));
        }
    }
}

/// A line that is drawn across the table, as in Markdown.
fn is_rule(record: &Record) -> bool {
    record.text.contains("--") && record.text.chars().all(|sign| "-=+|:,; \t".contains(sign))
        || record.text.trim().chars().all(|sign| sign == '=')
}

/// A row may start like a comment: with an empty cell before a `;`, or with `#DIV/0!`.
fn is_comment(record: &Record, separator: Separator) -> bool {
    let row = record.text.trim_start();
    let is_cell = match row.strip_prefix('#') {
        Some(rest) => {
            let word = rest
                .split([',', ';', '\t', ' ', '|'])
                .next()
                .unwrap_or_default();
            let is_shouted = !word.is_empty() && !word.contains(char::is_lowercase);
            is_shouted && (word.ends_with(['!', '?']) || matches!(word, "N/A" | "NV" | "N/D"))
        }
        None => row.starts_with(';') && separator == Separator::Semicolon,
    };
    !is_cell && text::content(row).is_none()
}
