//! Zobrist keys. They are those of the Polyglot book format, so one hash serves both purposes.

use cozy_chess::{File, Piece, Square};

use super::{Color, Move, Position};

const FIRST_CASTLING: usize = 768;
const FIRST_EN_PASSANT: usize = 772;

/// The format's 781 constants, by Fabien Letouzey, in the order of its specification.
static KEYS: [u64; 781] = parse_hex(include_bytes!("polyglot_keys.txt"));

pub(super) const WHITE_TO_MOVE: u64 = KEYS[780];

const fn parse_hex<const COUNT: usize>(text: &[u8]) -> [u64; COUNT] {
    let mut keys = [0; COUNT];
    let (mut at, mut digits) = (0, 0);
    while at < text.len() {
        if let Some(digit) = (text[at] as char).to_digit(16) {
            keys[digits / 16] = keys[digits / 16] << 4 | digit as u64;
            digits += 1;
        }
        at += 1;
    }
    assert!(digits == COUNT * 16);
    keys
}

#[inline(always)]
pub(super) fn piece(color: Color, piece: Piece, square: Square) -> u64 {
    KEYS[(piece as usize * 2 + (!color) as usize) * 64 + square as usize]
}

/// The key of one right, counted in the order `KQkq`.
#[inline(always)]
pub(super) fn castling(right: usize) -> u64 {
    KEYS[FIRST_CASTLING + right]
}

#[inline(always)]
pub(super) fn en_passant(file: File) -> u64 {
    KEYS[FIRST_EN_PASSANT + file as usize]
}

impl Position {
    /// The key after a move, unless that changes castling or en-passant rights.
    #[inline(always)]
    pub(crate) fn likely_key_after(&self, mv: Move) -> u64 {
        let (us, to) = (self.side, mv.to());
        let taken = self.victim(mv).map_or(0, |victim| piece(!us, victim, to));
        self.key
            ^ WHITE_TO_MOVE
            ^ taken
            ^ piece(us, mv.piece(), mv.from())
            ^ piece(us, mv.piece(), to)
    }

    pub(crate) fn polyglot_key(&self) -> u64 {
        self.key ^ self.barred_en_passant.map_or(0, en_passant)
    }
}
