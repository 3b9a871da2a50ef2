//! Static exchange evaluation: what a move wins once all captures on its square are played out.

use cozy_chess::{Piece, get_bishop_moves, get_rook_moves};

use super::{Color, Move, Position};

/// The textbook values. They order and prune moves, and take no part in the evaluation.
#[inline(always)]
pub(crate) fn piece_value(piece: Piece) -> i32 {
    [100, 300, 300, 500, 900, 0][piece as usize]
}

impl Position {
    /// The material that a move gains before any reply.
    #[inline(always)]
    pub(crate) fn immediate_gain(&self, mv: Move) -> i32 {
        let pawn = piece_value(Piece::Pawn);
        let victim = self.victim(mv).map_or(0, piece_value);
        let promotion = mv.promotion().map_or(0, |piece| piece_value(piece) - pawn);
        victim + promotion + pawn * i32::from(mv.is_en_passant())
    }

    /// Whether the exchange that the move opens gains at least `threshold`. Pins are ignored.
    #[inline(always)]
    pub(crate) fn exchange_gains(&self, mv: Move, threshold: i32) -> bool {
        // What the side that has just captured is ahead by, less what it needs.
        let mut surplus = self.immediate_gain(mv) - threshold;
        if surplus < 0 {
            return false;
        }
        let mut at_stake = piece_value(mv.arriving_piece());
        if surplus >= at_stake {
            return true;
        }
        let to = mv.to();
        let mut occupied = self.occupied() - mv.from().bitboard() - to.bitboard();
        let mut attackers =
            self.attackers(to, Color::White, occupied) | self.attackers(to, Color::Black, occupied);
        let mut last = self.side;
        loop {
            attackers &= occupied;
            let replies = attackers & self.pieces_of(!last);
            if replies.is_empty() {
                break;
            }
            let cheapest = (Piece::ALL.into_iter())
                .find(|&piece| !replies.is_disjoint(self.all(piece)))
                .unwrap_or(Piece::King);
            if cheapest == Piece::King && !attackers.is_disjoint(self.pieces_of(last)) {
                break;
            }
            last = !last;
            surplus = at_stake - surplus - 1;
            at_stake = piece_value(cheapest);
            if surplus >= at_stake {
                break;
            }
            let candidates = (replies & self.all(cheapest)).0;
            occupied.0 ^= candidates & candidates.wrapping_neg();
            attackers |= (get_bishop_moves(to, occupied) & self.diagonal_sliders())
                | (get_rook_moves(to, occupied) & self.straight_sliders());
        }
        last == self.side
    }
}
