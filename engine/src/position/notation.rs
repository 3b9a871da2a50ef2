//! Moves as text: UCI's coordinates and standard algebraic notation.

use cozy_chess::{BitBoard, File, Piece, Rank, Square};

use super::castling::Wing;
use super::{Move, Position, attacks};

impl Position {
    /// The legal move that UCI writes so. Castling is the king's own move, as in `e1g1`, or its
    /// move onto the rook, as in `e1h1`.
    pub fn parse_uci(&self, text: &str) -> Option<Move> {
        let (from, to, promotion) = match *text.as_bytes() {
            [a, b, c, d] => (square(a, b)?, square(c, d)?, None),
            [a, b, c, d, letter] => (square(a, b)?, square(c, d)?, Some(promoted(letter)?)),
            _ => return None,
        };
        self.legal_move(from, to, promotion)
    }

    /// The move as UCI writes it. Castling that only Chess960 has is the king's move onto its rook.
    pub fn uci(&self, mv: Move) -> String {
        match mv.is_castling() && self.is_shuffled(self.side, Wing::of_castling(mv)) {
            true => self.uci_chess960(mv),
            false => mv.to_string(),
        }
    }

    /// The move as UCI writes it under `UCI_Chess960`, where all castling is a move onto the rook.
    pub fn uci_chess960(&self, mv: Move) -> String {
        match self.castling_rook(self.side, Wing::of_castling(mv)) {
            Some(rook) if mv.is_castling() => format!("{}{rook}", mv.from()),
            _ => mv.to_string(),
        }
    }

    /// The one legal move that the text can mean. Besides strict SAN it takes `0-0`, `e8Q`,
    /// `Ng1-f3`, `g1f3`, needless disambiguation, and any of `+#!?` at the end.
    pub fn parse_san(&self, text: &str) -> Option<Move> {
        let text = text.trim_end_matches(['+', '#', '!', '?']);
        let text = text.strip_suffix("e.p.").unwrap_or(text).trim_end();
        match text {
            "O-O" | "0-0" | "o-o" => return self.castling_move(Wing::King),
            "O-O-O" | "0-0-0" | "o-o-o" => return self.castling_move(Wing::Queen),
            _ => {}
        }
        let (piece, rest) = match text.as_bytes() {
            [letter @ b'A'..=b'Z', rest @ ..] => (Some(piece(*letter)?), rest),
            rest => (None, rest),
        };
        let (rest, promotion) = match rest {
            [rest @ .., b'=', letter] | [rest @ .., letter @ b'A'..=b'z'] => {
                (rest, Some(promoted(*letter)?))
            }
            rest => (rest, None),
        };
        let (origin, to) = match rest {
            [origin @ .., b'x' | b'-' | b':', a, b] | [origin @ .., a, b] => {
                (origin, square(*a, *b)?)
            }
            _ => return None,
        };
        let movers = self.pieces(self.side, piece.unwrap_or(Piece::Pawn));
        let candidates = match (origin, piece.unwrap_or(Piece::Pawn)) {
            (&[a, b], _) if piece.is_none() => {
                return self.legal_move(square(a, b)?, to, promotion);
            }
            _ if self.pieces_of(self.side).has(to) => return None,
            (&[a, b], _) => movers & square(a, b)?.bitboard(),
            (&[a @ b'a'..=b'h'], _) => movers & file(a)?.bitboard(),
            (&[b], _) => movers & rank(b)?.bitboard(),
            ([], Piece::Pawn) => movers & to.file().bitboard(),
            ([], piece) => movers & attacks(piece, to, self.occupied()),
            _ => return None,
        };
        let mut moves = (candidates.iter()).filter_map(|from| self.legal_move(from, to, promotion));
        moves.next().filter(|_| moves.next().is_none())
    }

    /// A legal move in standard algebraic notation.
    pub fn san(&self, mv: Move) -> String {
        let (from, to, piece) = (mv.from(), mv.to(), mv.piece());
        let capital = |piece: Piece| char::from(piece).to_ascii_uppercase();
        let mut text = String::new();
        if mv.is_castling() {
            text += ["O-O", "O-O-O"][Wing::of_castling(mv) as usize];
        } else {
            if piece != Piece::Pawn {
                text.push(capital(piece));
                text += &self.disambiguation(mv);
            } else if self.is_capture(mv) {
                text.push(from.file().into());
            }
            if self.is_capture(mv) {
                text.push('x');
            }
            text.extend([char::from(to.file()), to.rank().into()]);
            if let Some(piece) = mv.promotion() {
                text.extend(['=', capital(piece)]);
            }
        }
        let next = self.after(mv);
        if next.in_check() {
            text.push(if next.has_legal_move() { '+' } else { '#' });
        }
        text
    }

    fn disambiguation(&self, mv: Move) -> String {
        let (from, to, piece) = (mv.from(), mv.to(), mv.piece());
        let rivals = (self.pieces(self.side, piece) & attacks(piece, to, self.occupied()))
            .iter()
            .filter(|&other| other != from && self.is_safe(Move::new(piece, other, to)))
            .fold(BitBoard::EMPTY, |set, other| set | other.bitboard());
        if rivals.is_empty() {
            String::new()
        } else if rivals.is_disjoint(from.file().bitboard()) {
            from.file().to_string()
        } else if rivals.is_disjoint(from.rank().bitboard()) {
            from.rank().to_string()
        } else {
            from.to_string()
        }
    }

    pub(crate) fn legal_move(
        &self,
        from: Square,
        to: Square,
        promotion: Option<Piece>,
    ) -> Option<Move> {
        let wing = Wing::of_rook(from, to);
        let is_leap = (from as u8).abs_diff(to as u8) > 1 && from.rank() == to.rank();
        let mv = match (self.piece_on(from)?, promotion) {
            (Piece::Pawn, Some(piece)) => Move::promoting(piece, from, to),
            (_, Some(_)) => return None,
            (Piece::Pawn, _) if self.en_passant == Some(to) => Move::en_passant(from, to),
            (Piece::King, _) if self.castling_rook(self.side, wing) == Some(to) => {
                Move::castling(from, wing.landing_squares(to.rank())[0])
            }
            (Piece::King, _) if is_leap => Move::castling(from, to),
            (piece, _) => Move::new(piece, from, to),
        };
        (self.is_pseudo_legal(mv) && self.is_safe(mv)).then_some(mv)
    }
}

fn file(letter: u8) -> Option<File> {
    File::try_from(char::from(letter)).ok()
}

fn rank(digit: u8) -> Option<Rank> {
    Rank::try_from(char::from(digit)).ok()
}

fn square(letter: u8, digit: u8) -> Option<Square> {
    Some(Square::new(file(letter)?, rank(digit)?))
}

fn piece(letter: u8) -> Option<Piece> {
    Piece::try_from(char::from(letter.to_ascii_lowercase())).ok()
}

fn promoted(letter: u8) -> Option<Piece> {
    piece(letter).filter(|piece| !matches!(piece, Piece::Pawn | Piece::King))
}
