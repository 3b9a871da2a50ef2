//! Opening books: EPD, FEN or PGN, plain or packed.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use highlander_engine::Position;

use super::limits::{BOOK_BYTES, BOOK_POSITIONS};
use super::skipped::Skipped;
use super::{Loaded, epd, lines, pgn, text};
use crate::base::error::{Error, Result};

/// The distinct positions of a book that a game can start from, in order of first appearance.
pub(crate) fn read(path: &Path) -> Result<Loaded<Position>> {
    let (mut items, mut skipped) = read_as(path, false)?;
    // The first lines of a Chess960 book need not show what it is.
    if skipped.is_chess960 && skipped.mended > 0 {
        (items, skipped) = read_as(path, true)?;
    }
    let warnings = skipped.finish(path, items.len() as u64, "positions")?;
    Ok(Loaded { items, warnings })
}

fn read_as(path: &Path, is_chess960: bool) -> Result<(Vec<Position>, Skipped)> {
    let mut book = Book::default();
    let mut skipped = Skipped::default();
    skipped.is_chess960 = is_chess960;
    lines::for_each_source(path, BOOK_BYTES, |source| {
        let name = source.name.clone();
        if source.is_pgn {
            return pgn::for_each_game(source, &mut skipped, |game, skipped| {
                book.add(game.end, &name, game.line, skipped)
            });
        }
        source
            .for_each_line(|number, line| {
                if let Some(line) = text::content(line)
                    && let Some((position, rest)) =
                        epd::read(&name, number, &as_fen(line), &mut skipped)?
                {
                    match after_moves(position, rest) {
                        Ok(position) => book.add(position, &name, number, &mut skipped)?,
                        Err(cause) => skipped.skip(&name, number, cause),
                    }
                }
                Ok(())
            })
            .map(drop)
    })?;
    Ok((book.positions, skipped))
}

/// A line may be written as for UCI's `position` command.
fn as_fen(line: &str) -> Cow<'_, str> {
    let line = line.strip_prefix("position ").unwrap_or(line);
    match line.strip_prefix("startpos") {
        Some(rest) => (Position::start().fen() + rest).into(),
        None => line.strip_prefix("fen ").unwrap_or(line).into(),
    }
}

/// Plays the `moves` that follow a position.
fn after_moves(mut position: Position, rest: &str) -> Result<Position, String> {
    for word in epd::operand(rest, "moves")
        .unwrap_or_default()
        .split_whitespace()
    {
        let illegal = || format!("{} is not a legal move", text::quoted(word));
        let chosen = position.parse_san(word).ok_or_else(illegal)?;
        position.play(chosen);
    }
    Ok(position)
}

#[derive(Default)]
struct Book {
    positions: Vec<Position>,
    keys: HashSet<u64>,
}

impl Book {
    fn add(
        &mut self,
        position: Position,
        path: &Path,
        line: usize,
        skipped: &mut Skipped,
    ) -> Result<()> {
        if !position.has_legal_move() {
            let ending = if position.in_check() {
                "checkmate"
            } else {
                "stalemate"
            };
            skipped.skip(path, line, format_args!("the position is already {ending}"));
        } else if self.keys.insert(position.key()) {
            if self.positions.len() == BOOK_POSITIONS {
                let cause =
                    format!("the book has more than the limit of {BOOK_POSITIONS} positions");
                return Err(Error::at(path, line, cause));
            }
            self.positions.push(position);
        }
        Ok(())
    }
}
