//! Games in Portable Game Notation.

mod append;
mod read;
mod tokens;
mod write;

pub(crate) use append::{check_can_append, open_to_append, take_back};
pub(super) use read::for_each_game;
pub(crate) use write::write_game;

/// White's score, from any usual way to write a game's result.
pub(super) fn score_of(result: &str) -> Option<f64> {
    match result {
        "1-0" | "1–0" => Some(1.0),
        "0-1" | "0–1" => Some(0.0),
        "1/2-1/2" | "1/2–1/2" | "1/2" | "½-½" | "½–½" | "½" | "0.5-0.5" => Some(0.5),
        _ => None,
    }
}

/// Whether a `Termination` tag or a last comment says that the board did not decide the game.
fn is_forfeit(text: &str) -> bool {
    const SIGNS: [&str; 12] = [
        "forfeit",
        "on time",
        "timeout",
        "out of time",
        "abandon",
        "infraction",
        "illegal",
        "disconnect",
        "stall",
        "crash",
        "unterminated",
        "emergency",
    ];
    let text = text.to_lowercase();
    SIGNS.iter().any(|sign| text.contains(sign))
}
