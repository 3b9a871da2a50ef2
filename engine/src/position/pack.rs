//! A position in 32 bytes. Run folders store these, so the layout never changes:
//!
//! | bytes | hold |
//! | --- | --- |
//! | 0–7 | the occupied squares, a1 first |
//! | 8–23 | four bits a piece, low half first: pawn to king as 0 to 5, plus 8 for Black |
//! | 24, 25, 26 | 1 when Black is to move; `KQkq` from the lowest bit; the en-passant square or 0 |
//! | 27–28, 29–30 | the half-move clock; the full-move number |
//! | 31, upper half of 25 | three bits a right, lowest first: its rook's files from the corner |
//!
//! Numbers are little-endian, and all other bits are zero.

use cozy_chess::{BitBoard, File, Piece, Square};

use super::castling::RIGHTS;
use super::setup::Setup;
use super::{Color, Position};

impl Position {
    /// The whole position, in a form that every later version can unpack.
    #[doc(hidden)]
    pub fn pack(&self) -> [u8; 32] {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&self.occupied().0.to_le_bytes());
        for (index, square) in self.occupied().iter().enumerate() {
            let piece = self.piece_on(square).map_or(0, |piece| piece as u8);
            let black = u8::from(self.pieces_of(Color::Black).has(square));
            bytes[8 + index / 2] |= (piece | black << 3) << (index % 2 * 4);
        }
        bytes[24] = self.side as u8;
        let mut rook_files: u16 = 0;
        for (right, (color, wing)) in RIGHTS.into_iter().enumerate() {
            if let Some(rook) = self.castling_rook(color, wing) {
                bytes[25] |= 1 << right;
                rook_files |= (rook.file() as u16 ^ wing.corner() as u16) << (3 * right);
            }
        }
        bytes[25] |= ((rook_files >> 8) as u8) << 4;
        bytes[31] = rook_files as u8;
        bytes[26] = self.en_passant.map_or(0, |square| square as u8);
        bytes[27..29].copy_from_slice(&self.halfmove_clock.to_le_bytes());
        bytes[29..31].copy_from_slice(&self.fullmove_number.to_le_bytes());
        bytes
    }

    /// The inverse of [`Self::pack`]; `None` when the bytes hold no legal position.
    #[doc(hidden)]
    pub fn unpack(bytes: &[u8; 32]) -> Option<Self> {
        let occupied = BitBoard(u64::from_le_bytes(*bytes.first_chunk()?));
        let counter = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let side = *Color::BOTH.get(usize::from(bytes[24]))?;
        let mut setup = Setup::empty(side, counter(27), counter(29));
        for (index, square) in occupied.iter().enumerate() {
            let code = usize::from(bytes[8..24].get(index / 2)? >> (index % 2 * 4));
            let piece = Piece::try_index(code & 7)?;
            setup.place(Color::BOTH[code >> 3 & 1], piece, square);
        }
        let en_passant = match bytes[26] {
            0 => None,
            index => Some(Square::try_index(index.into())?),
        };
        let mut position = setup.finish(en_passant).ok()?;
        let rook_files = usize::from(bytes[31]) | usize::from(bytes[25] >> 4) << 8;
        for (right, (color, wing)) in RIGHTS.into_iter().enumerate() {
            if bytes[25] >> right & 1 == 1 {
                let file = File::index((rook_files >> (3 * right) & 7) ^ wing.corner() as usize);
                let rooks =
                    position.pieces(color, Piece::Rook) & position.wing_squares(color, wing);
                position.toggle_rights((rooks & file.bitboard()).next_square()?.bitboard());
            }
        }
        (position.en_passant == en_passant).then_some(position)
    }
}
