//! Rows of cells, as spreadsheets and people write them.
//!
//! The `csv` crate is no help here: it takes a quote after `, ` for part of the cell, cannot
//! split at runs of spaces, and lets a stray quote swallow the rest of a file.

use std::ops::Range;

use super::limits::COLUMNS;

/// What stands between cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Comma,
    Semicolon,
    Tab,
    Bar,
    Spaces,
    /// Two spaces or more, so that a cell may hold single ones.
    Gaps,
}

/// A cell without its quotes and padding, and where that lies in the text.
#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub text: String,
    pub span: Range<usize>,
}

/// A row. It has more than one line where a quoted cell has.
#[derive(Clone)]
pub(super) struct Record<'a> {
    pub line: usize,
    pub text: &'a str,
    /// Without the empty ones at the end.
    pub cells: Vec<Cell>,
}

impl Record<'_> {
    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| cell.text.as_str())
    }

    pub fn check_width(&self) -> Result<(), String> {
        match self.cells.len() > COLUMNS {
            true => Err(format!(
                "the row has more than the limit of {COLUMNS} cells"
            )),
            false => Ok(()),
        }
    }
}

impl Separator {
    /// Whether this is a line such as `sep=;`, with which a spreadsheet may begin.
    pub fn is_declared_by(line: &str) -> bool {
        let sign = line.trim().trim_matches('"').strip_prefix("sep=");
        sign.is_some_and(|sign| sign.len() <= 1)
    }

    /// Whether an empty cell leaves no trace, so that the cells after it would slip sideways.
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Spaces | Self::Gaps)
    }

    /// The rows of a text that have a cell with something in it.
    pub fn records(self, text: &str) -> impl Iterator<Item = Record<'_>> + Clone {
        let (mut start, mut line) = (0, 1);
        let next = move || {
            let rest = text.get(start..)?;
            let is_remark = ["#", "//"].iter().any(|mark| rest.starts_with(mark));
            let line_end = start + rest.find('\n').unwrap_or(rest.len());
            let (cells, end) = self.cells(if is_remark { &text[..line_end] } else { text }, start);
            let record = Record {
                line,
                text: &text[start..end],
                cells,
            };
            (start, line) = (end + 1, line + 1 + record.text.matches('\n').count());
            Some(record)
        };
        std::iter::from_fn(next).filter(|record| !record.cells.is_empty())
    }

    /// The cells of one line.
    pub fn split(self, line: &str) -> Vec<String> {
        let (cells, _) = self.cells(line, 0);
        cells.into_iter().map(|cell| cell.text).collect()
    }

    /// The cells of the row that begins at `start`, and where it ends.
    fn cells(self, text: &str, mut start: usize) -> (Vec<Cell>, usize) {
        let mut cells = Vec::new();
        loop {
            start = text.len() - self.unpadded(&text[start..]).len();
            let (inside, after) = self.quoted(&text[start..]).unwrap_or(("", &text[start..]));
            let (loose, rest) = after.split_at(self.cell_length(after));
            let end = text.len() - rest.len();
            let is_quoted = after.len() < text.len() - start;
            let cell = inside.replace("\"\"", "\"") + loose;
            let first = start + usize::from(is_quoted) + inside.len() - inside.trim_start().len();
            let cell = cell.trim().to_owned();
            if cells.len() <= COLUMNS {
                let span = first..first + cell.len();
                cells.push(Cell { text: cell, span });
            }
            if rest.is_empty() || rest.starts_with('\n') {
                while cells.last().is_some_and(|cell| cell.text.is_empty()) {
                    cells.pop();
                }
                return (cells, end);
            }
            start = end + 1;
        }
    }

    fn unpadded(self, text: &str) -> &str {
        text.trim_start_matches(|letter: char| match letter {
            '\n' => false,
            '\t' => self != Self::Tab,
            // Files that were joined end to end have byte order marks in the middle.
            _ => letter.is_whitespace() || letter == '\u{feff}',
        })
    }

    fn cell_length(self, text: &str) -> usize {
        let bytes = text.as_bytes();
        let ends_cell = |&index: &usize| match (self, bytes[index]) {
            (Self::Gaps, b' ') => bytes.get(index + 1) == Some(&b' '),
            (_, b'\n')
            | (Self::Comma, b',')
            | (Self::Semicolon, b';')
            | (Self::Bar, b'|')
            | (Self::Spaces, b' ')
            | (Self::Tab | Self::Spaces | Self::Gaps, b'\t') => true,
            _ => false,
        };
        (0..bytes.len()).find(ends_cell).unwrap_or(bytes.len())
    }

    /// What stands in the quotes that `text` starts with, and what follows them.
    fn quoted(self, text: &str) -> Option<(&str, &str)> {
        let text = text.strip_prefix('"')?;
        let mut end = text.find('"')?;
        while text[end + 1..].starts_with('"') {
            end += 2 + text[end + 2..].find('"')?;
        }
        let (inside, after) = (&text[..end], &text[end + 1..]);
        // Neither a quote that is never closed nor a ditto mark may join rows.
        let is_closed = || after[..self.cell_length(after)].trim().is_empty();
        let is_ditto = inside.starts_with('\n') && inside.ends_with([',', ';', '\t', '|', ' ']);
        (!inside.contains('\n') || (is_closed() && !is_ditto)).then_some((inside, after))
    }
}
