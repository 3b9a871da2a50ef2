//! The squares on which the mover's pieces are in danger.

use cozy_chess::{BitBoard, Piece};

use crate::position::{Move, Position, attacks, pawn_attacks};

pub(super) struct Threats {
    /// All that the other side attacks.
    pub all: BitBoard,
    /// For each kind of piece, where a lesser one could take it.
    by_lesser: [BitBoard; 6],
}

impl Threats {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let them = !position.side_to_move();
        let pawns = pawn_attacks(them, position.pieces(them, Piece::Pawn));
        let minors = pawns | cover(position, Piece::Knight) | cover(position, Piece::Bishop);
        let rooks = minors | cover(position, Piece::Rook);
        let king = attacks(Piece::King, position.king(them), BitBoard::EMPTY);
        Self {
            all: rooks | cover(position, Piece::Queen) | king,
            by_lesser: [
                BitBoard::EMPTY,
                pawns,
                pawns,
                minors,
                rooks,
                BitBoard::EMPTY,
            ],
        }
    }

    /// 1 for a move that flees from a lesser piece, and −1 for one that walks up to it.
    #[inline(always)]
    pub fn relief(&self, mv: Move) -> i32 {
        let danger = self.by_lesser[mv.piece() as usize];
        i32::from(danger.has(mv.from())) - i32::from(danger.has(mv.to()))
    }
}

/// What the other side's pieces of one kind attack.
#[inline(always)]
fn cover(position: &Position, piece: Piece) -> BitBoard {
    let mut all = BitBoard::EMPTY;
    for from in position.pieces(!position.side_to_move(), piece) {
        all |= attacks(piece, from, position.occupied());
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::at;

    #[test]
    fn only_a_lesser_attacker_is_fled_from() {
        let position = at("3rk3/8/8/2p5/1N6/8/8/1R2K2Q w - -");
        let relief = |san| Threats::of(&position).relief(position.parse_san(san).unwrap());
        assert_eq!(
            ["Nc2", "Nd5", "Rd1", "Qd5", "Qh2"].map(relief),
            [1, 1, 0, -1, 0]
        );
    }
}
