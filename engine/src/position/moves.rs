//! A move in sixteen bits.

use cozy_chess::{Piece, Square};

// The kind of a move is its piece's index, or one of these.
const CASTLING: u16 = 6;
const EN_PASSANT: u16 = 7;
/// Plus the index of the new piece.
const PROMOTION: u16 = 8;

/// A move, which has meaning only in the position that it came from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(pub(crate) u16);

impl Move {
    /// Stands for no move in tables. It is pseudo-legal nowhere.
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    fn of_kind(kind: u16, from: Square, to: Square) -> Self {
        Self(kind << 12 | (from as u16) << 6 | to as u16)
    }

    #[inline(always)]
    pub(super) fn new(piece: Piece, from: Square, to: Square) -> Self {
        Self::of_kind(piece as u16, from, to)
    }

    /// `to` is where the king lands.
    #[inline(always)]
    pub(super) fn castling(from: Square, to: Square) -> Self {
        Self::of_kind(CASTLING, from, to)
    }

    #[inline(always)]
    pub(super) fn en_passant(from: Square, to: Square) -> Self {
        Self::of_kind(EN_PASSANT, from, to)
    }

    #[inline(always)]
    pub(super) fn promoting(piece: Piece, from: Square, to: Square) -> Self {
        Self::of_kind(PROMOTION + piece as u16, from, to)
    }

    #[inline(always)]
    fn kind(self) -> u16 {
        self.0 >> 12
    }

    #[inline(always)]
    pub(crate) fn from(self) -> Square {
        Square::index(usize::from(self.0 >> 6) % 64)
    }

    #[inline(always)]
    pub(crate) fn to(self) -> Square {
        Square::index(usize::from(self.0) % 64)
    }

    /// The piece that leaves.
    #[inline(always)]
    pub(crate) fn piece(self) -> Piece {
        const PIECES: [Piece; 16] = by_kind(false);
        PIECES[usize::from(self.kind())]
    }

    /// The piece that lands, which differs in a promotion.
    #[inline(always)]
    pub(crate) fn arriving_piece(self) -> Piece {
        const PIECES: [Piece; 16] = by_kind(true);
        PIECES[usize::from(self.kind())]
    }

    #[inline(always)]
    pub(crate) fn promotion(self) -> Option<Piece> {
        (self.kind() > PROMOTION).then(|| self.arriving_piece())
    }

    #[inline(always)]
    pub(crate) fn is_castling(self) -> bool {
        self.kind() == CASTLING
    }

    #[inline(always)]
    pub(crate) fn is_en_passant(self) -> bool {
        self.kind() == EN_PASSANT
    }
}

const fn by_kind(promoted: bool) -> [Piece; 16] {
    let mut pieces = [Piece::Pawn; 16];
    let mut index = 0;
    while index < Piece::NUM {
        pieces[index] = Piece::ALL[index];
        if promoted {
            pieces[PROMOTION as usize + index] = Piece::ALL[index];
        }
        index += 1;
    }
    pieces[CASTLING as usize] = Piece::King;
    pieces
}

/// As UCI writes it in standard chess: `e2e4`, `e1g1`, `e7e8q`.
impl std::fmt::Display for Move {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}{}", self.from(), self.to())?;
        self.promotion()
            .map_or(Ok(()), |piece| write!(formatter, "{piece}"))
    }
}

impl std::fmt::Debug for Move {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{self}")
    }
}
