//! How far the evaluation has been off, in this game, in positions that look alike.

use cozy_chess::{BitBoard, Piece};

use super::history::{MAX_HISTORY, nudge};
use crate::margins::Margins;
use crate::position::{Color, Move, Position};

const BITS: u32 = 12;

/// For each side to move, by the pawns, by each side's other pieces, and by the last move.
pub(super) struct Corrections([[[i16; 1 << BITS]; 4]; 2]);

#[inline(always)]
fn slots(position: &Position, last: Move) -> [usize; 4] {
    let hash = |set: BitBoard| (set.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - BITS)) as usize;
    let pawns = position.all(Piece::Pawn);
    [
        hash(pawns),
        hash(position.pieces_of(Color::White) - pawns),
        hash(position.pieces_of(Color::Black) - pawns),
        last.piece() as usize * 64 + last.to() as usize,
    ]
}

impl Corrections {
    pub const NONE: Self = Self([[[0; 1 << BITS]; 4]; 2]);

    /// The centipawns to add to the mover's evaluation.
    #[inline(always)]
    pub fn of(&self, position: &Position, last: Move, margins: &Margins) -> i32 {
        let (tables, slots) = (
            &self.0[position.side_to_move() as usize],
            slots(position, last),
        );
        let at = |kind: usize| i32::from(tables[kind][slots[kind]]);
        (margins.correction_pawns * at(0)
            + margins.correction_pieces * (at(1) + at(2))
            + margins.correction_move * at(3))
            / MAX_HISTORY
    }

    /// A search of `depth` has scored the position `error` above its corrected evaluation.
    #[inline(always)]
    pub fn learn(&mut self, position: &Position, last: Move, error: i32, depth: i32) {
        let bonus = (error * depth).clamp(-MAX_HISTORY / 4, MAX_HISTORY / 4);
        let tables = &mut self.0[position.side_to_move() as usize];
        for (table, slot) in tables.iter_mut().zip(slots(position, last)) {
            nudge(&mut table[slot], bonus);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::at;
    use crate::weights::Weights;

    #[test]
    fn an_error_is_learned_for_like_positions_of_the_same_mover() {
        let (margins, mut corrections) = (Weights::material().margins(), Corrections::NONE);
        let seen = at("4k3/pp6/8/8/8/8/PP6/R3K3 w - -");
        let of = |corrections: &Corrections, fen| corrections.of(&at(fen), Move::NONE, &margins);
        for _ in 0..100 {
            let error = 60 - corrections.of(&seen, Move::NONE, &margins);
            corrections.learn(&seen, Move::NONE, error, 5);
        }
        assert!((55..=60).contains(&corrections.of(&seen, Move::NONE, &margins)));
        let same_pawns = of(&corrections, "3k4/pp6/8/8/8/8/PP6/1R2K3 w - -");
        let other_pawns = of(&corrections, "3k4/pp6/8/8/8/P7/1P6/1R2K3 w - -");
        assert!(other_pawns < same_pawns && same_pawns < 55);
        assert_eq!(of(&corrections, "4k3/pp6/8/8/8/8/PP6/R3K3 b - -"), 0);
    }
}
