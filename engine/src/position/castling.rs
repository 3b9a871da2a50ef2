//! Castling, by the rules of Chess960. Those of standard chess are a special case.

use cozy_chess::{BitBoard, File, Rank, Square, get_between_rays};

use super::{Color, Move, Position, keys};

/// The side of its king that a rook castles on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wing {
    King,
    Queen,
}

/// The four rights, in the order `KQkq`.
pub(super) const RIGHTS: [(Color, Wing); 4] = [
    (Color::White, Wing::King),
    (Color::White, Wing::Queen),
    (Color::Black, Wing::King),
    (Color::Black, Wing::Queen),
];

impl Wing {
    #[inline(always)]
    pub fn of_rook(king: Square, rook: Square) -> Self {
        if rook > king { Self::King } else { Self::Queen }
    }

    #[inline(always)]
    pub fn of_castling(mv: Move) -> Self {
        match mv.to().file() {
            File::G => Self::King,
            _ => Self::Queen,
        }
    }

    /// Where the rook starts in standard chess.
    pub fn corner(self) -> File {
        [File::H, File::A][self as usize]
    }

    /// Where the king and the rook land.
    #[inline(always)]
    pub fn landing_squares(self, rank: Rank) -> [Square; 2] {
        let [king, rook] = [[File::G, File::F], [File::C, File::D]][self as usize];
        [Square::new(king, rank), Square::new(rook, rank)]
    }
}

impl Position {
    /// Whether some castling right has its king or rook where standard chess would not.
    pub fn is_chess960(&self) -> bool {
        (RIGHTS.into_iter()).any(|(color, wing)| self.is_shuffled(color, wing))
    }

    /// Whether this right is held, with its king or rook off the standard square.
    pub(super) fn is_shuffled(&self, color: Color, wing: Wing) -> bool {
        (self.castling_rook(color, wing))
            .is_some_and(|rook| rook.file() != wing.corner() || self.king(color).file() != File::E)
    }

    /// The squares of a side's first rank on one side of its king; none if the king has left it.
    #[inline(always)]
    pub(super) fn wing_squares(&self, color: Color, wing: Wing) -> BitBoard {
        let king = self.king(color).bitboard() & color.rank(0);
        let squares = match wing {
            Wing::King => (king.0 << 1).wrapping_neg(),
            Wing::Queen => king.0.saturating_sub(1),
        };
        BitBoard(squares) & color.rank(0)
    }

    #[inline(always)]
    pub(super) fn castling_rook(&self, color: Color, wing: Wing) -> Option<Square> {
        (self.castling_rooks & self.wing_squares(color, wing)).next_square()
    }

    /// Castling on this wing, if it is legal.
    #[inline(always)]
    pub(super) fn castling_move(&self, wing: Wing) -> Option<Move> {
        let us = self.side;
        if self.castling_rooks.is_disjoint(self.pieces_of(us)) || self.in_check() {
            return None;
        }
        let (king, rook) = (self.king(us), self.castling_rook(us, wing)?);
        let [king_to, rook_to] = wing.landing_squares(king.rank());
        let path = |from, to: Square| get_between_rays(from, to) | to.bitboard();
        // The rook may be all that shields the square that the king lands on.
        let others = self.occupied() - king.bitboard() - rook.bitboard();
        if !(path(king, king_to) | path(rook, rook_to)).is_disjoint(others) {
            return None;
        }
        for square in path(king, king_to) {
            if !self.attackers(square, !us, others).is_empty() {
                return None;
            }
        }
        Some(Move::castling(king, king_to))
    }

    /// Gives or takes the rights of these rooks. No piece may have moved yet.
    #[inline(always)]
    pub(super) fn toggle_rights(&mut self, rooks: BitBoard) {
        for rook in rooks {
            let color = Color::BOTH[usize::from(rook.rank() == Rank::Eighth)];
            let wing = Wing::of_rook(self.king(color), rook);
            self.key ^= keys::castling(color as usize * 2 + wing as usize);
            self.castling_rooks ^= rook.bitboard();
        }
    }
}
