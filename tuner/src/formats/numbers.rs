//! Numbers with a decimal point or a decimal comma, and perhaps with their thousands grouped.
//!
//! Most cells can be read in only one way. Those settle the others, such as `1.250`.

use super::records::Separator;
use super::text::quoted;

const MARKS: [char; 2] = ['.', ','];
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Whether the cell is a number in either way of writing.
pub(super) fn is_number(cell: &str) -> bool {
    readings(cell) != [None; 2]
}

/// The cell's value with a decimal point, and with a decimal comma.
fn readings(cell: &str) -> [Option<f64>; 2] {
    if !cell.contains(['.', ','])
        && let Ok(value) = cell.parse::<f64>()
    {
        return [value.is_finite().then_some(value); 2];
    }
    // Most cells of a large table have a point that cannot group thousands.
    if cell
        .split_once('.')
        .is_some_and(|(_, rest)| rest.len() != 3)
        && let Ok(value) = cell.parse::<f64>()
    {
        return [value.is_finite().then_some(value), None];
    }
    [0, 1].map(|mark| reading(cell, MARKS[mark], MARKS[1 - mark]))
}

fn reading(cell: &str, decimal: char, grouping: char) -> Option<f64> {
    let digits = cell.strip_prefix(['-', '−', '–', '+']).unwrap_or(cell);
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups = whole.split(|letter| letter == grouping || GAPS.contains(&letter));
    let is_sound = |(index, group): (usize, &str)| {
        let fits = match index {
            0 => (1..=3).contains(&group.len()) && !group.starts_with('0'),
            _ => group.len() == 3,
        };
        fits && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_grouped = groups.clone().nth(1).is_some();
    if whole.starts_with(['-', '+']) || (is_grouped && !groups.clone().enumerate().all(is_sound)) {
        return None;
    }
    let mut plain: String = groups.collect();
    if whole.len() < digits.len() {
        plain.extend([".", &fraction.replace('−', "-")]);
    }
    let size = plain.parse().ok().filter(|size: &f64| size.is_finite())?;
    Some(if cell.starts_with(['-', '−', '–']) {
        -size
    } else {
        size
    })
}

/// What some cells show of how their numbers are written.
#[derive(Clone, Default)]
struct Evidence {
    /// For each decimal mark, a cell that can only be read with it.
    witnesses: [Option<String>; 2],
    /// Whether there is a number such as 700, beside which `1.050` may be a larger one.
    has_hundreds: bool,
}

/// Reads the numbers of one file, once it has seen them all.
pub(super) struct Numbers {
    separator: Separator,
    file: Evidence,
    columns: Vec<Evidence>,
}

impl Numbers {
    pub fn new(separator: Separator) -> Self {
        Self {
            separator,
            file: Evidence::default(),
            columns: Vec::new(),
        }
    }

    pub fn learn(&mut self, column: usize, cell: &str) {
        if self.columns.len() <= column {
            self.columns.resize(column + 1, Evidence::default());
        }
        let own = &mut self.columns[column];
        let mark = match readings(cell) {
            [Some(_), None] => 0,
            [None, Some(_)] => 1,
            [Some(point), Some(comma)] if point == comma => {
                own.has_hundreds |= (100.0..1000.0).contains(&point.abs());
                return;
            }
            _ => return,
        };
        for evidence in [own, &mut self.file] {
            evidence.witnesses[mark].get_or_insert_with(|| quoted(cell));
        }
    }

    /// Whether a number that is added to the file should have a decimal comma.
    pub fn has_decimal_comma(&self) -> bool {
        matches!(self.file.witnesses, [None, Some(_)])
    }

    /// The number in a cell. `is_whole` says that the file declares it an integer.
    pub fn read(&self, column: usize, cell: &str, is_whole: bool) -> Result<f64, String> {
        let own = self.columns.get(column).unwrap_or(&self.file);
        let mixed = |point, comma| format!("{point} and {comma} have different decimal marks");
        let values = match (readings(cell), &own.witnesses) {
            ([None, None], _) => return Err(format!("{} is not a number", quoted(cell))),
            ([Some(point), Some(comma)], _) if point == comma => return Ok(point),
            (_, [Some(point), Some(comma)]) => return Err(mixed(point, comma)),
            ([Some(only), None] | [None, Some(only)], _) => return Ok(only),
            ([Some(point), Some(comma)], _) => [point, comma],
        };
        for evidence in [own, &self.file] {
            match evidence.witnesses {
                [Some(_), None] => return Ok(values[0]),
                [None, Some(_)] => return Ok(values[1]),
                _ => {}
            }
        }
        // Semicolons are what spreadsheets use where the comma is the decimal mark.
        let usual = usize::from(self.separator == Separator::Semicolon);
        let looks_grouped = is_whole || (own.has_hundreds && cell.ends_with('0'));
        if cell.contains(MARKS[usual]) && !looks_grouped && self.file.witnesses[0].is_none() {
            return Ok(values[usual]);
        }
        let (mark, grouped) = if cell.contains('.') {
            ("point", values[1])
        } else {
            ("comma", values[0])
        };
        Err(format!(
            "the {mark} in {} may be a decimal mark or group thousands; write {grouped}, or {cell}0 for the fraction",
            quoted(cell)
        ))
    }
}
