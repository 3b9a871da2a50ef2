//! The arguments of `position`.

use super::{pass_over, say};
use crate::position::{Move, Position};

/// A position and the keys of those before it.
#[derive(Clone)]
pub(super) struct Game {
    pub position: Position,
    pub history: Vec<u64>,
}

impl Game {
    pub fn at(position: Position) -> Self {
        let history = Vec::new();
        Self { position, history }
    }

    pub fn parse(words: &[&str], is_chess960: bool) -> Result<Self, String> {
        let start_at = (words
            .iter()
            .position(|word| ["startpos", "fen"].contains(word)))
        .ok_or("expected `position startpos` or `position fen FEN`, then `moves …`")?;
        pass_over(&words[..start_at]);
        let rest = &words[start_at + 1..];
        let moves_at = rest.iter().position(|&word| word == "moves");
        let (fields, moves) = rest.split_at(moves_at.unwrap_or(rest.len()));
        let mut game = Self::at(match words[start_at] {
            "fen" => read_fen(fields, is_chess960)?,
            _ => {
                refuse_stray_moves(fields)?;
                Position::start()
            }
        });
        for text in moves.iter().skip(1) {
            let mv = legal_move(&game.position, text)?;
            game.history.push(game.position.key());
            game.position.play(mv);
        }
        Ok(game)
    }
}

fn read_fen(words: &[&str], is_chess960: bool) -> Result<Position, String> {
    let counters = words.iter().skip(4).take(2);
    let counters = counters.take_while(|word| word.parse::<i128>().is_ok());
    let (fields, rest) = words.split_at(words.len().min(4) + counters.count());
    refuse_stray_moves(rest)?;
    let read = match is_chess960 {
        true => Position::from_chess960_fen,
        false => Position::from_fen_repairing,
    };
    let (position, repaired) =
        read(&fields.join(" ")).map_err(|error| format!("bad FEN: {error}"))?;
    if repaired {
        say("info string dropped a castling right whose king or rook is not at home");
    }
    Ok(position)
}

/// Passes over unknown words, but not over moves: the search would be of another position.
fn refuse_stray_moves(words: &[&str]) -> Result<(), String> {
    match words.iter().find(|word| looks_like_move(word)) {
        Some(word) => Err(format!("expected `moves` before \"{word}\"")),
        None => {
            pass_over(words);
            Ok(())
        }
    }
}

pub(super) fn looks_like_move(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'h', b'0'..=b'9', ..])
}

pub(super) fn legal_move(position: &Position, text: &str) -> Result<Move, String> {
    (position.parse_uci(text))
        .ok_or_else(|| format!("\"{text}\" is not a legal move in {}", position.fen()))
}
