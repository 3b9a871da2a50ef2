//! The arguments of `go`.

use std::time::Duration;

use super::game::{legal_move, looks_like_move};
use super::pass_over;
use crate::position::{Color, Move, Position};
use crate::search::Limits;

const NUMBERED: [&str; 9] = [
    "depth",
    "nodes",
    "movetime",
    "mate",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
];

pub(super) struct Go {
    pub limits: Limits,
    /// The legal moves that `searchmoves` leaves out.
    pub barred: Vec<Move>,
    /// No `bestmove` may come before `stop`.
    pub endless: bool,
}

impl Go {
    pub fn parse(words: &[&str], position: &Position, overhead: Duration) -> Result<Self, String> {
        let mut numbers = [None; NUMBERED.len()];
        let (mut infinite, mut chosen) = (false, Vec::new());
        let mut words = words.iter().copied().peekable();
        while let Some(word) = words.next() {
            if let Some(index) = NUMBERED.iter().position(|&name| name == word) {
                let text = words.next().unwrap_or("");
                // GUIs send a negative time once a flag has fallen.
                let number = (text.parse::<i128>().ok())
                    .filter(|&number| number >= 0 || word.ends_with("time"))
                    .ok_or_else(|| {
                        format!("`go {word}` needs a whole number of 0 or more, not \"{text}\"")
                    })?;
                numbers[index] = Some(number.clamp(0, u64::MAX.into()) as u64);
            } else if word == "searchmoves" {
                while let Some(text) = words.next_if(|text| looks_like_move(text)) {
                    chosen.push(legal_move(position, text)?);
                }
            } else if word == "infinite" || word == "ponder" {
                infinite = true;
            } else {
                pass_over(&[word]);
            }
        }

        let [
            depth,
            nodes,
            movetime,
            mate,
            wtime,
            btime,
            winc,
            binc,
            moves_to_go,
        ] = numbers;
        let (time, increment) = match position.side_to_move() {
            Color::White => (wtime, winc),
            Color::Black => (btime, binc),
        };
        let narrow = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        let mut limits = time.map_or(Limits::NONE, |time| {
            Limits::clock(
                Duration::from_millis(time).saturating_sub(overhead),
                Duration::from_millis(increment.unwrap_or(0)),
                moves_to_go.filter(|&moves| moves > 0).map(narrow),
            )
        });
        limits.nodes = nodes.unwrap_or(u64::MAX);
        limits.depth = depth.map_or(u32::MAX, narrow);
        limits.mate = mate.map(narrow);
        limits.deadline = (limits
            .deadline
            .into_iter()
            .chain(movetime.map(Duration::from_millis)))
        .min();
        let unlimited = [depth, nodes, movetime, mate, time]
            .iter()
            .all(Option::is_none);
        if unlimited && !infinite && wtime.or(btime).is_some() {
            return Err("`go` gives no time for the side to move".into());
        }
        let mut barred = if chosen.is_empty() {
            Vec::new()
        } else {
            position.legal_moves()
        };
        barred.retain(|mv| !chosen.contains(mv));
        Ok(Self {
            limits,
            barred,
            endless: infinite || unlimited,
        })
    }
}
