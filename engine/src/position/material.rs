//! What the material alone says about who can still mate.

use cozy_chess::{BitBoard, Piece};

use super::{Color, Position};

impl Position {
    /// Whether neither side's material can mate by any series of legal moves.
    #[inline(always)]
    pub fn is_insufficient_material(&self) -> bool {
        (self.all(Piece::Pawn) | self.straight_sliders()).is_empty()
            && !self.can_mate(Color::White)
            && !self.can_mate(Color::Black)
    }

    /// Whether this side's material can mate with the other side's help (FIDE 6.9).
    pub fn can_mate(&self, color: Color) -> bool {
        let (pawns, knights) = (self.all(Piece::Pawn), self.all(Piece::Knight));
        let (bishops, ours) = (self.all(Piece::Bishop), self.non_pawn_pieces(color));
        if !self
            .pieces_of(color)
            .is_disjoint(pawns | self.straight_sliders())
        {
            true
        } else if ours.is_empty() {
            false
        } else if ours.is_disjoint(knights) {
            // Bishops of one shade need a blocker on the other that cannot step into the check.
            let both_shades = !bishops.is_disjoint(BitBoard::DARK_SQUARES)
                && !bishops.is_disjoint(BitBoard::LIGHT_SQUARES);
            both_shades || !(pawns | knights).is_empty()
        } else {
            // A queen that hems in her own king can always take a lone knight.
            let blockers = self.pieces_of(!color) - self.all(Piece::King) - self.all(Piece::Queen);
            ours.len() > 1 || !blockers.is_empty()
        }
    }
}
