//! The laws of chess that end a game.

use highlander_engine::{Color, Move, Position};
use serde::{Deserialize, Serialize};

use super::FaultKind;

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    Checkmate,
    Stalemate,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
    AdjudicatedWin,
    AdjudicatedDraw,
    /// A game of tuning, which has no result.
    CutShort,
    Fault(FaultKind),
}

impl Ending {
    /// The word for it in counts, JSON and PGN.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "repetition",
            Self::FiftyMoves => "fifty-moves",
            Self::InsufficientMaterial => "insufficient-material",
            Self::AdjudicatedWin => "adjudicated-win",
            Self::AdjudicatedDraw => "adjudicated-draw",
            Self::CutShort => "cut-short",
            Self::Fault(kind) => kind.name(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub winner: Option<Color>,
    pub ending: Ending,
}

impl Outcome {
    pub fn draw(ending: Ending) -> Self {
        Self {
            winner: None,
            ending,
        }
    }

    /// 0 for a loss, 1 for a draw, 2 for a win.
    pub fn half_points(self, side: Color) -> u8 {
        self.winner.map_or(1, |winner| 2 * u8::from(winner == side))
    }

    /// The result as PGN writes it.
    #[cfg(test)]
    pub fn result(self) -> &'static str {
        ["0-1", "1/2-1/2", "1-0"][usize::from(self.half_points(Color::White))]
    }
}

/// A game so far.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    history: Vec<u64>,
}

impl Game {
    pub fn new(start: &Position) -> Self {
        Self {
            start: start.clone(),
            position: start.clone(),
            moves: Vec::new(),
            history: Vec::new(),
        }
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The keys of the earlier positions, oldest first.
    pub fn history(&self) -> &[u64] {
        &self.history
    }

    pub fn play(&mut self, legal_move: Move) {
        self.history.push(self.position.key());
        self.moves.push(legal_move);
        self.position.play(legal_move);
    }

    /// How the game has ended, if it has. Repetition and the fifty-move rule need no claim.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        let ending = if !position.has_legal_move() {
            if position.in_check() {
                return Some(Outcome {
                    winner: Some(!position.side_to_move()),
                    ending: Ending::Checkmate,
                });
            }
            Ending::Stalemate
        } else if position.is_insufficient_material() {
            Ending::InsufficientMaterial
        } else if position.halfmove_clock() >= 100 {
            Ending::FiftyMoves
        } else if self.is_third_occurrence() {
            Ending::Repetition
        } else {
            return None;
        };
        Some(Outcome::draw(ending))
    }

    fn is_third_occurrence(&self) -> bool {
        let key = self.position.key();
        let reversible = self
            .history
            .iter()
            .rev()
            .take(self.position.halfmove_clock() as usize);
        reversible.filter(|&&earlier| earlier == key).count() >= 2
    }

    /// The outcome when `side` fails.
    pub fn forfeit(&self, side: Color, kind: FaultKind) -> Outcome {
        // A fallen flag loses only to material that could mate (FIDE 6.9).
        let loses = kind != FaultKind::TimeLoss || self.position.can_mate(!side);
        Outcome {
            winner: loses.then_some(!side),
            ending: Ending::Fault(kind),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::testing::{case, table_rows};

    #[test]
    fn games_end_as_the_laws_say_and_no_sooner() {
        for row in table_rows(&case("rules/endings.tsv")) {
            let mut game = Game::new(&Position::from_fen(&row[1]).unwrap());
            for text in row[2].split(' ').filter(|&text| text != "-") {
                assert_eq!(game.outcome(), None, "{}", row[0]);
                game.play(game.position().parse_uci(text).unwrap());
            }
            let found = game
                .outcome()
                .map_or(("*", "none"), |end| (end.result(), end.ending.name()));
            assert_eq!(found, (&*row[3], &*row[4]), "{}", row[0]);
        }
    }

    #[test]
    fn a_fallen_flag_draws_against_material_that_cannot_mate() {
        for row in table_rows(&case("rules/timeouts.tsv")) {
            let game = Game::new(&Position::from_fen(&row[1]).unwrap());
            let side = if row[2] == "white" {
                Color::White
            } else {
                Color::Black
            };
            assert_eq!(
                game.forfeit(side, FaultKind::TimeLoss).result(),
                row[3],
                "{}",
                row[0]
            );
        }
    }
}
