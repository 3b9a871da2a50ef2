//! A legal chess position.
//!
//! Bitboards and attack tables come from cozy-chess. The board is our own so that all of it inlines
//! into the search, and is compiled with whatever instructions the processor turns out to have.

mod castling;
mod castling_field;
mod color;
mod exchange;
mod fen;
mod keys;
mod make;
mod material;
mod movegen;
mod moves;
mod notation;
mod pack;
mod setup;
#[cfg(test)]
mod tests;

use cozy_chess::{
    BitBoard, File, Piece, Square, get_bishop_moves, get_bishop_rays, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_rook_moves, get_rook_rays,
};

pub use color::Color;
pub(crate) use exchange::piece_value;
pub use fen::FenError;
pub(crate) use movegen::{forward, pawn_attacks, sideways};
pub use moves::Move;

/// A legal position of standard chess or Chess960, with its move counters.
#[derive(Clone)]
pub struct Position {
    by_piece: [BitBoard; 6],
    by_color: [BitBoard; 2],
    key: u64,
    checkers: BitBoard,
    /// The rooks that may still castle.
    castling_rooks: BitBoard,
    side: Color,
    /// Set only when the capture is legal.
    en_passant: Option<Square>,
    /// Where a pawn could take en passant but for its king. Only Polyglot's key counts that.
    barred_en_passant: Option<File>,
    halfmove_clock: u16,
    fullmove_number: u16,
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.pack() == other.pack()
    }
}

impl Eq for Position {}

impl std::fmt::Debug for Position {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Position({})", self.fen())
    }
}

impl Position {
    /// The position before the first move.
    pub fn start() -> Self {
        Self::from_fen("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
            .expect("the start position is legal")
    }

    /// A hash that is equal for positions that count as repetitions of each other.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// Whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side
    }

    /// Half-moves since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock.into()
    }

    /// The number of the move, from 1.
    #[inline]
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number.into()
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        !self.checkers.is_empty()
    }

    /// Whether the move takes a piece, en passant included.
    #[inline(always)]
    pub fn is_capture(&self, mv: Move) -> bool {
        self.pieces_of(!self.side).has(mv.to()) || mv.is_en_passant()
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> BitBoard {
        self.by_color[0] | self.by_color[1]
    }

    #[inline(always)]
    pub(crate) fn pieces_of(&self, color: Color) -> BitBoard {
        self.by_color[color as usize]
    }

    #[inline(always)]
    pub(crate) fn all(&self, piece: Piece) -> BitBoard {
        self.by_piece[piece as usize]
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, color: Color, piece: Piece) -> BitBoard {
        self.pieces_of(color) & self.all(piece)
    }

    /// Knights, bishops, rooks and queens.
    #[inline(always)]
    pub(crate) fn non_pawn_pieces(&self, color: Color) -> BitBoard {
        self.pieces_of(color) - self.all(Piece::Pawn) - self.all(Piece::King)
    }

    #[inline(always)]
    pub(crate) fn king(&self, color: Color) -> Square {
        Square::index(self.pieces(color, Piece::King).0.trailing_zeros() as usize % 64)
    }

    #[inline(always)]
    pub(crate) fn piece_on(&self, square: Square) -> Option<Piece> {
        self.piece_among(self.occupied(), square)
    }

    /// The piece that a move lands on. In Chess960 a castling king may land on its own rook.
    #[inline(always)]
    pub(crate) fn victim(&self, mv: Move) -> Option<Piece> {
        self.piece_among(self.pieces_of(!self.side), mv.to())
    }

    #[inline(always)]
    fn piece_among(&self, pieces: BitBoard, square: Square) -> Option<Piece> {
        if !pieces.has(square) {
            return None;
        }
        // The three bits of the piece's index, without a branch.
        let [_, knights, bishops, rooks, queens, kings] = self.by_piece;
        let bit = |set: BitBoard| usize::from(set.has(square));
        Piece::try_index(
            bit(knights | rooks | kings) + 2 * bit(bishops | rooks) + 4 * bit(queens | kings),
        )
    }

    #[inline(always)]
    fn diagonal_sliders(&self) -> BitBoard {
        self.all(Piece::Bishop) | self.all(Piece::Queen)
    }

    #[inline(always)]
    fn straight_sliders(&self) -> BitBoard {
        self.all(Piece::Rook) | self.all(Piece::Queen)
    }

    #[inline(always)]
    fn pawns_attacking(&self, square: Square, by: Color) -> BitBoard {
        get_pawn_attacks(square, (!by).for_tables()) & self.pieces(by, Piece::Pawn)
    }

    /// The pieces of one side that attack a square, if `occupied` were what blocks them.
    #[inline(always)]
    fn attackers(&self, square: Square, by: Color, occupied: BitBoard) -> BitBoard {
        let pieces = (get_knight_moves(square) & self.all(Piece::Knight))
            | (get_king_moves(square) & self.all(Piece::King))
            | (get_bishop_moves(square, occupied) & self.diagonal_sliders())
            | (get_rook_moves(square, occupied) & self.straight_sliders());
        (pieces & self.pieces_of(by)) | self.pawns_attacking(square, by)
    }

    /// Whether a pseudo-legal move leaves the mover's king out of check.
    #[inline(always)]
    pub(crate) fn is_safe(&self, mv: Move) -> bool {
        let (from, to, them) = (mv.from(), mv.to(), !self.side);
        let mut king = self.king(self.side);
        let mut taken = to.bitboard();
        if from == king {
            king = to;
        } else if mv.is_en_passant() {
            taken = Square::new(to.file(), from.rank()).bitboard();
        } else if !self.in_check() && !(get_bishop_rays(king) | get_rook_rays(king)).has(from) {
            return true;
        }
        let occupied = (self.occupied() - from.bitboard() - taken) | to.bitboard();
        (self.attackers(king, them, occupied) - taken).is_empty()
    }
}

/// The squares that a piece other than a pawn attacks.
#[inline(always)]
pub(crate) fn attacks(piece: Piece, from: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => BitBoard::EMPTY,
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_moves(from, occupied),
        Piece::Rook => get_rook_moves(from, occupied),
        Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        Piece::King => get_king_moves(from),
    }
}
