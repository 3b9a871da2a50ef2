//! How much the middlegame and the endgame sums count. No weight has a say, which keeps the
//! evaluation linear.

use cozy_chess::{BitBoard, Piece};

use crate::position::{Color, Position};

const FULL_PHASE: i32 = 24;
const FULL_SCALE: i32 = 16;

/// Two shares, each out of [`Blend::WHOLE`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Blend {
    pub middlegame: i32,
    pub endgame: i32,
}

impl Blend {
    pub const WHOLE: i32 = FULL_PHASE * FULL_SCALE;

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let count = |piece| position.all(piece).len() as i32;
        let minors = count(Piece::Knight) + count(Piece::Bishop);
        let phase = (minors + 2 * count(Piece::Rook) + 4 * count(Piece::Queen)).min(FULL_PHASE);
        let scale = match phase {
            ..=8 => winning_chances(position),
            _ => FULL_SCALE,
        };
        Self {
            middlegame: phase * scale,
            endgame: (FULL_PHASE - phase) * scale,
        }
    }

    #[inline(always)]
    pub fn mix(self, middlegame: i32, endgame: i32) -> i32 {
        (middlegame * self.middlegame + endgame * self.endgame) / Self::WHOLE
    }
}

/// Less than `FULL_SCALE` in endings that tend to be drawn whoever is ahead.
#[inline(always)]
fn winning_chances(position: &Position) -> i32 {
    let [white, black] = [force(position, Color::White), force(position, Color::Black)];
    let leads = white.0 + white.1 >= black.0 + black.1;
    let ((non_pawns, pawns), (defence, defending_pawns)) = if leads {
        (white, black)
    } else {
        (black, white)
    };
    let bishops = position.all(Piece::Bishop);
    let two_knights = non_pawns == 6 && bishops.is_empty() && defence + defending_pawns == 0;
    if pawns == 0 && (non_pawns - defence <= 3 || two_knights) {
        // A defender with pawns may yet be the one who wins.
        if defending_pawns > 1 { 8 } else { 2 }
    } else if (non_pawns, defence) == (3, 3)
        && bishops.len() == 2
        && (bishops & BitBoard::DARK_SQUARES).len() == 1
    {
        8
    } else {
        FULL_SCALE
    }
}

/// A side's non-pawn material and its pawns, both counted in pawns.
#[inline(always)]
fn force(position: &Position, color: Color) -> (i32, i32) {
    let count = |piece| position.pieces(color, piece).len() as i32;
    let minors = count(Piece::Knight) + count(Piece::Bishop);
    let non_pawns = 3 * minors + 5 * count(Piece::Rook) + 9 * count(Piece::Queen);
    (non_pawns, count(Piece::Pawn))
}
