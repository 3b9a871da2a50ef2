//! White and Black.

use cozy_chess::{BitBoard, Square};

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Moves first.
    White,
    /// Moves second.
    Black,
}

impl Color {
    pub(crate) const BOTH: [Self; 2] = [Self::White, Self::Black];

    /// FEN writes White in capitals.
    pub(super) fn of_letter(letter: char) -> Self {
        Self::BOTH[usize::from(letter.is_ascii_lowercase())]
    }

    /// The square as this side sees it from its own end of the board.
    #[inline(always)]
    pub(crate) fn view(self, square: Square) -> Square {
        Square::index(square as usize ^ (self as usize * 56))
    }

    /// The rank that this side counts as `index`, from 0.
    #[inline(always)]
    pub(crate) fn rank(self, index: usize) -> BitBoard {
        BitBoard(0xff << ((index * 8) ^ (self as usize * 56)))
    }

    #[inline(always)]
    pub(super) fn for_tables(self) -> cozy_chess::Color {
        cozy_chess::Color::index(self as usize)
    }
}

impl std::ops::Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}
