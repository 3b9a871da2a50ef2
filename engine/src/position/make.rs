//! Making a move.

use cozy_chess::{Piece, Square};

use super::castling::Wing;
use super::{Color, Move, Position, keys};

impl Position {
    /// Makes a move. The caller vouches that it is legal here.
    pub fn play(&mut self, mv: Move) {
        debug_assert!(self.is_pseudo_legal(mv) && self.is_safe(mv));
        self.make(mv);
    }

    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.make(mv);
        next
    }

    /// The position if the side to move, which is not in check, could pass.
    #[inline(always)]
    pub(crate) fn after_null_move(&self) -> Self {
        let mut next = self.clone();
        next.hand_over();
        // No position before a null move can be repeated after it.
        next.halfmove_clock = 0;
        next
    }

    #[inline(always)]
    fn make(&mut self, mv: Move) {
        let (us, from, to, piece) = (self.side, mv.from(), mv.to(), mv.piece());
        let victim = self.victim(mv);
        if !self.castling_rooks.is_empty() {
            self.update_castling(mv);
        }
        self.hand_over();
        self.halfmove_clock = match piece {
            Piece::Pawn => 0,
            _ => self.halfmove_clock.saturating_add(1),
        };
        self.fullmove_number = self.fullmove_number.saturating_add(us as u16);
        if let Some(victim) = victim {
            self.toggle(!us, victim, to);
            self.halfmove_clock = 0;
        }
        self.toggle(us, piece, from);
        self.toggle(us, mv.arriving_piece(), to);
        if mv.is_en_passant() {
            self.toggle(!us, Piece::Pawn, Square::new(to.file(), from.rank()));
        }
        self.checkers = self.attackers(self.king(!us), us, self.occupied());
        if (piece == Piece::Pawn) & (from as u8 ^ to as u8 == 16) {
            self.offer_en_passant(Square::index(to as usize ^ 8));
        }
    }

    /// Moves the rook if the move castles, and takes away the rights that it ends.
    #[inline(always)]
    fn update_castling(&mut self, mv: Move) {
        let (us, wing) = (self.side, Wing::of_castling(mv));
        let mut touched = mv.from().bitboard() | mv.to().bitboard();
        if mv.piece() == Piece::King {
            touched |= us.rank(0);
        }
        let rook = mv.is_castling().then(|| self.castling_rook(us, wing));
        self.toggle_rights(self.castling_rooks & touched);
        if let Some(rook) = rook.flatten() {
            self.toggle(us, Piece::Rook, rook);
            self.toggle(us, Piece::Rook, wing.landing_squares(rook.rank())[1]);
        }
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        self.side = !self.side;
        self.key ^= keys::WHITE_TO_MOVE;
        self.barred_en_passant = None;
        if let Some(square) = self.en_passant.take() {
            self.key ^= keys::en_passant(square.file());
        }
    }

    /// A capture that is only pseudo-legal does not make the position different (FIDE 9.2).
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        for from in self.pawns_attacking(square, self.side) {
            if self.is_safe(Move::en_passant(from, square)) {
                self.en_passant = Some(square);
                self.barred_en_passant = None;
                self.key ^= keys::en_passant(square.file());
                return;
            }
            self.barred_en_passant = Some(square.file());
        }
    }

    #[inline(always)]
    pub(super) fn toggle(&mut self, color: Color, piece: Piece, square: Square) {
        self.by_piece[piece as usize] ^= square.bitboard();
        self.by_color[color as usize] ^= square.bitboard();
        self.key ^= keys::piece(color, piece, square);
    }
}
