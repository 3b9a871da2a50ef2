//! A position as some file describes it, before anyone has checked that it is legal.

use cozy_chess::{BitBoard, Piece, Square};

use super::{Color, FenError, Position, forward, keys};

pub(super) struct Setup(Position);

impl Setup {
    pub fn empty(side: Color, halfmove_clock: u16, fullmove_number: u16) -> Self {
        Self(Position {
            by_piece: [BitBoard::EMPTY; 6],
            by_color: [BitBoard::EMPTY; 2],
            key: match side {
                Color::White => keys::WHITE_TO_MOVE,
                Color::Black => 0,
            },
            checkers: BitBoard::EMPTY,
            castling_rooks: BitBoard::EMPTY,
            side,
            en_passant: None,
            barred_en_passant: None,
            halfmove_clock,
            fullmove_number: fullmove_number.max(1),
        })
    }

    /// Puts a piece on an empty square.
    pub fn place(&mut self, color: Color, piece: Piece, square: Square) {
        self.0.toggle(color, piece, square);
    }

    /// Validates the position, which has no castling rights yet. An en-passant square that cannot be
    /// used is dropped.
    pub fn finish(self, en_passant: Option<Square>) -> Result<Position, FenError> {
        let mut position = self.0;
        for color in Color::BOTH {
            let kings = position.pieces(color, Piece::King).len();
            if kings != 1 {
                return Err(FenError::Kings(color, kings));
            }
            if position.pieces_of(color).len() > 16 || position.pieces(color, Piece::Pawn).len() > 8
            {
                return Err(FenError::TooManyPieces(color));
            }
        }
        let (us, occupied) = (position.side, position.occupied());
        if !(position.all(Piece::Pawn)).is_disjoint(us.rank(0) | us.rank(7)) {
            return Err(FenError::PawnOnBackRank);
        }
        let attackers = position.attackers(position.king(!us), us, occupied);
        if attackers.has(position.king(us)) {
            return Err(FenError::AdjacentKings);
        } else if !attackers.is_empty() {
            return Err(FenError::WaitingSideInCheck);
        }
        position.checkers = position.attackers(position.king(us), !us, occupied);
        if let Some(square) = en_passant {
            let passed = square.bitboard();
            if !us.rank(5).has(square) {
                return Err(FenError::EnPassant(square.to_string()));
            }
            if forward(!us, passed).is_subset(position.pieces(!us, Piece::Pawn))
                && (passed | forward(us, passed)).is_disjoint(occupied)
            {
                position.offer_en_passant(square);
            }
        }
        Ok(position)
    }
}
