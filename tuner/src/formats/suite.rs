//! Test suites: EPD with best moves (`bm`) or moves to avoid (`am`).

use std::path::Path;

use highlander_engine::{Move, Position};

use super::limits::{BOOK_BYTES, NAME_CHARS, SUITE_POSITIONS};
use super::skipped::Skipped;
use super::{Loaded, epd, lines, text};
use crate::base::error::{Error, Result};

/// A position with a right answer.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// Its `id`, or else its line.
    pub id: String,
    pub position: Position,
    pub best: Vec<Move>,
    pub avoid: Vec<Move>,
}

impl Problem {
    pub fn is_solved_by(&self, chosen: Move) -> bool {
        (self.best.is_empty() || self.best.contains(&chosen)) && !self.avoid.contains(&chosen)
    }
}

pub(crate) fn read(path: &Path) -> Result<Loaded<Problem>> {
    let mut items = Vec::new();
    let mut skipped = Skipped::default();
    lines::for_each_source(path, BOOK_BYTES, |source| {
        let name = source.name.clone();
        source
            .for_each_line(|number, line| {
                if let Some(line) = text::content(line)
                    && let Some((position, rest)) = epd::read(&name, number, line, &mut skipped)?
                {
                    match problem(position, rest, number) {
                        Ok(problem) => items.push(problem),
                        Err(cause) => skipped.skip(&name, number, cause),
                    }
                }
                if items.len() > SUITE_POSITIONS {
                    let cause =
                        format!("the suite has more than the limit of {SUITE_POSITIONS} positions");
                    return Err(Error::at(&name, number, cause));
                }
                Ok(())
            })
            .map(drop)
    })?;
    let warnings = skipped.finish(path, items.len() as u64, "test positions")?;
    Ok(Loaded { items, warnings })
}

fn problem(position: Position, operations: &str, line: usize) -> Result<Problem, String> {
    let moves = |opcode| -> Result<Vec<Move>, String> {
        let operand = epd::operand(operations, opcode).unwrap_or_default();
        let words = operand
            .split([' ', '\t', ','])
            .filter(|word| !word.is_empty());
        let parse = |word| {
            position
                .parse_san(word)
                .ok_or_else(|| format!("{opcode} {} is not a legal move", text::quoted(word)))
        };
        words.map(parse).collect()
    };
    let (best, avoid) = (moves("bm")?, moves("am")?);
    if best.is_empty() && avoid.is_empty() {
        return Err("the position has neither bm nor am".to_owned());
    }
    let id = match epd::operand(operations, "id") {
        Some(id) => id
            .chars()
            .filter(|letter| !letter.is_control())
            .take(NAME_CHARS)
            .collect(),
        None => format!("line {line}"),
    };
    Ok(Problem {
        id,
        position,
        best,
        avoid,
    })
}
