//! One line of EPD or FEN: a position, and whatever follows it.

use std::path::Path;

use highlander_engine::Position;

use super::skipped::Skipped;
use super::text::quoted;
use crate::base::error::Result;

/// Reads the position that starts a line, and gives it with the rest of the line.
///
/// A line with no legal position is noted in `skipped`.
pub(super) fn read<'a>(
    path: &Path,
    number: usize,
    line: &'a str,
    skipped: &mut Skipped,
) -> Result<Option<(Position, &'a str)>> {
    let Some((fen, rest)) = split(line) else {
        let hint = if line.starts_with('[') || line.starts_with("1.") {
            "; the name of a PGN file must end in .pgn"
        } else {
            ""
        };
        skipped.skip(
            path,
            number,
            format_args!("{} is not a position{hint}", quoted(line)),
        );
        return Ok(None);
    };
    // Files that were joined end to end have such a line where one lacked its last line end.
    if !rest.contains('"')
        && rest
            .split_whitespace()
            .any(|word| word.matches('/').count() >= 7)
    {
        skipped.skip(path, number, "the line has two positions");
        return Ok(None);
    }
    let read = match skipped.is_chess960 {
        true => Position::from_chess960_fen,
        false => Position::from_fen_repairing,
    };
    match read(&fen) {
        Ok((position, is_repaired)) => {
            skipped.is_chess960 |= position.is_chess960();
            if is_repaired {
                skipped.drop_castling(path, number);
            }
            Ok(Some((position, rest)))
        }
        Err(cause) => {
            skipped.skip(path, number, cause);
            Ok(None)
        }
    }
}

/// A six-field FEN, and the rest of the line.
fn split(line: &str) -> Option<(String, &str)> {
    let mut rest = line.trim_start_matches('"');
    let [board, side, castling, en_passant] = [(); 4].map(|()| take_field(&mut rest));
    if !board.contains('/') || en_passant.is_empty() {
        return None;
    }
    let mut after_counters = rest;
    let mut counters = [(); 2].map(|()| take_field(&mut after_counters));
    if counters.iter().all(|field| is_counter(field)) {
        rest = after_counters;
    } else {
        let counter = |opcode| operand(rest, opcode).filter(|field| is_counter(field));
        counters = [
            counter("hmvc").unwrap_or("0"),
            counter("fmvn").unwrap_or("1"),
        ];
    }
    let fen = [board, side, castling, en_passant, counters[0], counters[1]].join(" ");
    Some((
        fen,
        rest.trim_start()
            .strip_prefix('"')
            .filter(|_| line.starts_with('"'))
            .unwrap_or(rest),
    ))
}

fn take_field<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.trim_start();
    let is_end =
        |letter: char| letter.is_whitespace() || matches!(letter, ';' | ',' | '|' | '[' | '"');
    let (field, after) = text.split_at(text.find(is_end).unwrap_or(text.len()));
    *rest = after;
    field
}

fn is_counter(field: &str) -> bool {
    !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit())
}

/// The parts between the semicolons that are not in quotes.
pub(super) fn operations(text: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |letter| {
        is_quoted ^= letter == '"';
        letter == ';' && !is_quoted
    })
}

/// What follows `opcode` among EPD operations, without its quotes.
pub(super) fn operand<'a>(text: &'a str, opcode: &str) -> Option<&'a str> {
    operations(text).find_map(|operation| {
        let (name, operand) = operation.trim().split_once(char::is_whitespace)?;
        (name == opcode).then(|| operand.trim().trim_matches('"'))
    })
}
