//! What follows the position on a line.

use crate::formats::pgn::score_of;
use crate::formats::records::Separator;
use crate::formats::{cells, epd};

/// A line has no more numbers than this that could be its label.
const MOST_NUMBERS: usize = 8;
const OUTLINE_CHARS: usize = 400;

#[derive(Clone, Copy)]
pub(super) struct Number {
    pub value: f64,
    pub has_fraction: bool,
    /// Whether it stands where results usually do: in brackets, after `c9`, or after the last bar.
    pub is_marked: bool,
}

#[derive(Default)]
pub(super) struct Fields {
    /// The results that are spelt as such, like `1-0`; NaN for the `*` of an unfinished game.
    pub results: Vec<f64>,
    pub numbers: Vec<Number>,
    /// Whether the line has commas between its fields.
    has_commas: bool,
}

/// Lines with the same layout have their results in the same column.
pub(super) type Layout = (bool, usize, u8);

impl Fields {
    pub fn of(rest: &str) -> Self {
        let mut fields = Self {
            has_commas: rest.trim_start().starts_with(','),
            ..Self::default()
        };
        let rest = rest.trim_matches(|letter: char| {
            letter.is_whitespace() || matches!(letter, ';' | ',' | '|')
        });
        let is_comment =
            |opcode: &str| matches!(opcode.as_bytes(), [b'c', b'0'..=b'9'] | b"res" | b"result");
        let is_opcode = |opcode: &str| {
            is_comment(opcode) || ["ce", "id", "bm", "am", "acd", "hmvc", "fmvn"].contains(&opcode)
        };
        if epd::operand(rest, "c9").is_some_and(|label| fields.add(label, true)) {
            return fields;
        }
        for part in epd::operations(rest) {
            match part.trim().split_once(char::is_whitespace) {
                Some((opcode, operand)) if is_comment(opcode) => _ = fields.add(operand, false),
                // A result may follow the last operation without a semicolon.
                Some((opcode, operand)) if is_opcode(opcode) => {
                    if let Some((_, label)) = operand
                        .strip_suffix(']')
                        .and_then(|rest| rest.rsplit_once('['))
                    {
                        fields.add(label, true);
                    }
                }
                _ => fields.add_columns(part),
            }
        }
        if let Some(last) = fields.numbers.last_mut().filter(|_| rest.contains('|')) {
            last.is_marked = true;
        }
        fields
    }

    /// A comma that does not separate the columns of a line is a decimal mark, where it can be.
    fn add_columns(&mut self, text: &str) {
        let columns = match self.has_commas {
            true => Separator::Comma.split(text),
            false => vec![text.to_owned()],
        };
        let mut is_bracketed = false;
        for word in columns
            .iter()
            .flat_map(|column| column.split([' ', '\t', '|']))
        {
            is_bracketed |= word.starts_with('[');
            let bare = word.trim_matches(',');
            if !self.add(bare, is_bracketed) && bare.contains(',') {
                bare.split(',')
                    .for_each(|part| _ = self.add(part, part.starts_with('[')));
            }
            is_bracketed &= !word.contains(']');
        }
    }

    /// Says whether the field is a result or a number.
    fn add(&mut self, field: &str, is_marked: bool) -> bool {
        let field = field.trim_matches([' ', '\t', '"', '\'', '[', ']']);
        if let Some(score) = score_of(field) {
            self.results.push(score);
        } else if let Some(value) =
            cells::number(field).filter(|_| self.numbers.len() < MOST_NUMBERS)
        {
            let has_fraction = field.contains(['.', ',']);
            self.numbers.push(Number {
                value,
                has_fraction,
                is_marked,
            });
        } else if field == "*" {
            self.results.push(f64::NAN);
        } else {
            return false;
        }
        true
    }

    pub fn layout(&self) -> Layout {
        let marks =
            (self.numbers.iter()).fold(0, |marks, one| marks << 1 | u8::from(one.is_marked));
        (self.has_commas, self.numbers.len(), marks)
    }
}

/// Whether the line ends within brackets or quotes.
pub(super) fn is_unclosed(line: &str) -> bool {
    line.rfind('[') > line.rfind(']') || line.matches('"').count() % 2 == 1
}

/// The form of what follows the four fields of a position, with a 9 for each run of digits: `9 9 [9.9]`.
pub(super) fn outline(line: &str) -> String {
    let rest = line.splitn(4, ' ').last().unwrap_or_default();
    let rest = rest.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '-');
    let mut outline = String::new();
    for letter in rest.chars().take(OUTLINE_CHARS) {
        match (letter, outline.ends_with('9')) {
            ('0'..='9', true) | ('-' | '+', false) => {}
            ('0'..='9', false) => outline.push('9'),
            _ => outline.push(letter),
        }
    }
    outline
}

/// A first row that names the columns, such as `id,fen,eval,result`.
pub(super) struct Header {
    separator: Separator,
    position: usize,
    /// The columns that may hold the result.
    labels: Vec<usize>,
}

impl Header {
    pub fn of(line: &str) -> Option<Self> {
        if line.contains('/') {
            return None;
        }
        let separators = [
            Separator::Comma,
            Separator::Semicolon,
            Separator::Tab,
            Separator::Bar,
        ];
        separators.into_iter().find_map(|separator| {
            let titles = separator.split(&line.to_lowercase());
            let having = |words: &[&str]| {
                let has_word =
                    |title: &String| title.split([' ', '_']).any(|word| words.contains(&word));
                Vec::from_iter((0..titles.len()).filter(|&place| has_word(&titles[place])))
            };
            let position = *having(&["fen", "epd", "position"])
                .first()
                .filter(|_| titles.len() > 1)?;
            let mut labels = having(&["result", "outcome", "wdl"]);
            if labels.is_empty() {
                let others = having(&[
                    "id",
                    "index",
                    "ply",
                    "eval",
                    "evaluation",
                    "cp",
                    "centipawns",
                    "",
                ]);
                labels.extend(
                    (0..titles.len()).filter(|place| *place != position && !others.contains(place)),
                );
            }
            Some(Self {
                separator,
                position,
                labels,
            })
        })
    }

    /// The position first, and then only what may be the result.
    pub fn in_usual_order(&self, line: &str) -> String {
        let cells = self.separator.split(line);
        let places = std::iter::once(&self.position).chain(&self.labels);
        let cells: Vec<_> = places
            .filter_map(|&place| cells.get(place).map(String::as_str))
            .collect();
        cells.join("; ")
    }
}
