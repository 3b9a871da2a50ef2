//! Move generation. Moves come pseudo-legal, and [`Position::is_safe`] settles the rest.

use cozy_chess::{BitBoard, File, Piece, Square, get_between_rays, get_bishop_rays, get_rook_rays};

use super::castling::Wing;
use super::{Color, Move, Position, attacks};

const FILE_A: BitBoard = File::A.bitboard();
const FILE_H: BitBoard = File::H.bitboard();

/// Each square one rank further, as `color` moves.
#[inline(always)]
pub(crate) fn forward(color: Color, set: BitBoard) -> BitBoard {
    BitBoard(match color {
        Color::White => set.0 << 8,
        Color::Black => set.0 >> 8,
    })
}

#[inline(always)]
fn west(set: BitBoard) -> BitBoard {
    BitBoard((set - FILE_A).0 >> 1)
}

#[inline(always)]
fn east(set: BitBoard) -> BitBoard {
    BitBoard((set - FILE_H).0 << 1)
}

/// The squares to the left and to the right.
#[inline(always)]
pub(crate) fn sideways(set: BitBoard) -> BitBoard {
    west(set) | east(set)
}

#[inline(always)]
pub(crate) fn pawn_attacks(color: Color, pawns: BitBoard) -> BitBoard {
    sideways(forward(color, pawns))
}

#[inline(always)]
fn shifted(square: Square, by: isize) -> Square {
    Square::index((square as usize).wrapping_add_signed(by) % 64)
}

impl Position {
    /// Every legal move.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.each_legal_move(|mv| moves.push(mv));
        moves
    }

    /// False in mate and stalemate.
    pub fn has_legal_move(&self) -> bool {
        if self.has_obvious_move() {
            return true;
        }
        let mut found = false;
        self.each_legal_move(|_| found = true);
        found
    }

    /// A step by a pawn that cannot be pinned, or by the king: nearly every position has one.
    #[inline(always)]
    fn has_obvious_move(&self) -> bool {
        let (us, king) = (self.side, self.king(self.side));
        let free = self.pieces(us, Piece::Pawn) - get_bishop_rays(king) - get_rook_rays(king);
        (!self.in_check() && !(forward(us, free) - self.occupied()).is_empty())
            || (attacks(Piece::King, king, BitBoard::EMPTY) - self.pieces_of(us))
                .iter()
                .any(|to| self.is_safe(Move::new(Piece::King, king, to)))
    }

    #[inline(always)]
    pub(crate) fn each_legal_move(&self, mut visit: impl FnMut(Move)) {
        let mut if_safe = |mv| {
            if self.is_safe(mv) {
                visit(mv);
            }
        };
        self.each_noisy_move(&mut if_safe);
        self.each_quiet_move(&mut if_safe);
    }

    /// Whether [`Self::each_noisy_move`] is the one that yields this move.
    #[inline(always)]
    pub(crate) fn is_noisy(&self, mv: Move) -> bool {
        match mv.promotion() {
            Some(piece) => piece == Piece::Queen,
            None => self.is_capture(mv),
        }
    }

    /// Captures, and promotions to a queen.
    #[inline(always)]
    pub(crate) fn each_noisy_move(&self, mut visit: impl FnMut(Move)) {
        let (us, enemies) = (self.side, self.pieces_of(!self.side));
        let targets = self.check_answers();
        let steps = forward(us, self.pieces(us, Piece::Pawn) - us.rank(6));
        for to in west(steps) & enemies & targets {
            visit(Move::new(Piece::Pawn, shifted(to, self.back() + 1), to));
        }
        for to in east(steps) & enemies & targets {
            visit(Move::new(Piece::Pawn, shifted(to, self.back() - 1), to));
        }
        if let Some(to) = self.en_passant {
            for from in self.pawns_attacking(to, us) {
                visit(Move::en_passant(from, to));
            }
        }
        self.each_promotion(&[Piece::Queen], &mut visit);
        self.each_piece_move(enemies, targets, &mut visit);
    }

    /// All other moves, with every underpromotion.
    #[inline(always)]
    pub(crate) fn each_quiet_move(&self, mut visit: impl FnMut(Move)) {
        let (us, empty) = (self.side, !self.occupied());
        let targets = self.check_answers();
        let steps = forward(us, self.pieces(us, Piece::Pawn) - us.rank(6)) & empty;
        for to in steps & targets {
            visit(Move::new(Piece::Pawn, shifted(to, self.back()), to));
        }
        for to in forward(us, steps & us.rank(2)) & empty & targets {
            visit(Move::new(Piece::Pawn, shifted(to, 2 * self.back()), to));
        }
        self.each_promotion(&[Piece::Knight, Piece::Rook, Piece::Bishop], &mut visit);
        self.each_piece_move(empty, targets, &mut visit);
        for wing in [Wing::King, Wing::Queen] {
            if let Some(mv) = self.castling_move(wing) {
                visit(mv);
            }
        }
    }

    /// Those quiet moves of knights, bishops, rooks and queens that give check themselves.
    #[inline(always)]
    pub(crate) fn each_quiet_check(&self, mut visit: impl FnMut(Move)) {
        let (squares, occupied) = (self.checking_squares(), self.occupied());
        let onto = |piece: Piece| squares[piece as usize] - occupied;
        self.each_move_of(Piece::Knight, onto(Piece::Knight), &mut visit);
        self.each_move_of(Piece::Bishop, onto(Piece::Bishop), &mut visit);
        self.each_move_of(Piece::Rook, onto(Piece::Rook), &mut visit);
        self.each_move_of(Piece::Queen, onto(Piece::Queen), &mut visit);
    }

    /// For each kind of piece, where it would give check itself. Pawns have no such squares here.
    #[inline(always)]
    pub(crate) fn checking_squares(&self) -> [BitBoard; 6] {
        let (king, occupied) = (self.king(!self.side), self.occupied());
        let diagonals = attacks(Piece::Bishop, king, occupied);
        let lines = attacks(Piece::Rook, king, occupied);
        let (jumps, none) = (attacks(Piece::Knight, king, occupied), BitBoard::EMPTY);
        [none, jumps, diagonals, lines, diagonals | lines, none]
    }

    /// Whether a knight, bishop, rook or queen lands where it gives check.
    #[inline(always)]
    pub(crate) fn checks_directly(&self, mv: Move) -> bool {
        attacks(mv.piece(), self.king(!self.side), self.occupied()).has(mv.to())
    }

    /// From where a pawn lands to where it came from.
    #[inline(always)]
    fn back(&self) -> isize {
        self.side as isize * 16 - 8
    }

    /// Where a piece other than the king may land, given the checks.
    #[inline(always)]
    fn check_answers(&self) -> BitBoard {
        match self.checkers.next_square() {
            None => BitBoard::FULL,
            Some(checker) if checker.bitboard() == self.checkers => {
                get_between_rays(checker, self.king(self.side)) | self.checkers
            }
            Some(_) => BitBoard::EMPTY,
        }
    }

    #[inline(always)]
    fn each_promotion(&self, pieces: &[Piece], visit: &mut impl FnMut(Move)) {
        for from in self.pieces(self.side, Piece::Pawn) & self.side.rank(6) {
            for to in self.pawn_moves(from) {
                for &piece in pieces {
                    visit(Move::promoting(piece, from, to));
                }
            }
        }
    }

    #[inline(always)]
    fn each_piece_move(&self, onto: BitBoard, targets: BitBoard, visit: &mut impl FnMut(Move)) {
        self.each_move_of(Piece::Knight, onto & targets, visit);
        self.each_move_of(Piece::Bishop, onto & targets, visit);
        self.each_move_of(Piece::Rook, onto & targets, visit);
        self.each_move_of(Piece::Queen, onto & targets, visit);
        self.each_move_of(Piece::King, onto, visit);
    }

    #[inline(always)]
    fn each_move_of(&self, piece: Piece, onto: BitBoard, visit: &mut impl FnMut(Move)) {
        for from in self.pieces(self.side, piece) {
            for to in attacks(piece, from, self.occupied()) & onto {
                visit(Move::new(piece, from, to));
            }
        }
    }

    /// Where one pawn can go, but for en passant.
    #[inline(always)]
    fn pawn_moves(&self, from: Square) -> BitBoard {
        let us = self.side;
        let step = forward(us, from.bitboard()) - self.occupied();
        let leap = forward(us, step & us.rank(2)) - self.occupied();
        step | leap | (pawn_attacks(us, from.bitboard()) & self.pieces_of(!us))
    }

    /// Whether a move from some other position can be made here, king safety aside.
    #[inline(always)]
    pub(crate) fn is_pseudo_legal(&self, mv: Move) -> bool {
        let (us, from, to, piece) = (self.side, mv.from(), mv.to(), mv.piece());
        if !self.pieces(us, piece).has(from) {
            false
        } else if mv.is_castling() {
            self.castling_move(Wing::of_castling(mv)) == Some(mv)
        } else if mv.is_en_passant() {
            self.en_passant == Some(to) && self.pawns_attacking(to, us).has(from)
        } else if piece == Piece::Pawn {
            self.pawn_moves(from).has(to) && us.rank(7).has(to) == mv.promotion().is_some()
        } else {
            (attacks(piece, from, self.occupied()) - self.pieces_of(us)).has(to)
        }
    }

    /// The number of legal move sequences of this length.
    pub(crate) fn perft(&self, depth: u32) -> u64 {
        let mut count = u64::from(depth == 0);
        match depth {
            0 => {}
            1 => self.each_legal_move(|_| count += 1),
            _ => (self.legal_moves().into_iter())
                .for_each(|mv| count += self.after(mv).perft(depth - 1)),
        }
        count
    }
}
