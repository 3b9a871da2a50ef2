//! The third field of a FEN, in the standard form, as Shredder-FEN and as X-FEN.

use cozy_chess::{BitBoard, File, Piece};

use super::castling::{RIGHTS, Wing};
use super::{Color, FenError, Position};

/// Standard play seldom has this many minor pieces and queens on strange squares of the back ranks.
const STRAYS_OF_A_SHUFFLE: u32 = 4;

/// A right as the field names it.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    /// `K` or `Q`: the corner's rook, or in X-FEN the outermost one.
    Wing(Wing),
    File(File),
}

impl Position {
    /// `KQkq` in standard chess, and otherwise the rooks' files, which every reader takes alike.
    pub(super) fn castling_field(&self) -> String {
        let by_file = self.is_chess960();
        let letters = RIGHTS.into_iter().filter_map(|(color, wing)| {
            let file = self.castling_rook(color, wing)?.file().into();
            let letter = if by_file {
                file
            } else {
                ['k', 'q'][wing as usize]
            };
            Some([letter.to_ascii_uppercase(), letter][color as usize])
        });
        let field: String = letters.collect();
        if field.is_empty() { "-".into() } else { field }
    }

    /// Grants the rights that have their king and rook, and says whether any had not.
    ///
    /// `KQkq` with a king or rook off its standard square is either X-FEN or a right that its writer
    /// forgot to remove. Unless `is_chess960`, the board has to show that it is X-FEN.
    pub(super) fn read_castling_field(
        &mut self,
        field: &str,
        is_chess960: bool,
    ) -> Result<bool, FenError> {
        let malformed = || FenError::Castling(field.into());
        let mut claims = Vec::new();
        for letter in field.chars().filter(|_| field != "-") {
            let claim = match letter.to_ascii_lowercase() {
                'k' => Claim::Wing(Wing::King),
                'q' => Claim::Wing(Wing::Queen),
                file => Claim::File(file.try_into().map_err(|_| malformed())?),
            };
            let claim = (Color::of_letter(letter), claim);
            if claims.contains(&claim) {
                return Err(malformed());
            }
            claims.push(claim);
        }
        let names_file = (claims.iter()).any(|(_, claim)| matches!(claim, Claim::File(_)));
        let rooks = (claims.iter()).fold(BitBoard::EMPTY, |rooks, &(color, claim)| {
            rooks | self.claimed_rook(color, claim)
        });
        if (RIGHTS.iter()).any(|&(color, wing)| (rooks & self.wing_squares(color, wing)).len() > 1)
        {
            return Err(malformed());
        }
        self.toggle_rights(rooks);
        let is_whole = |position: &Self| position.castling_rooks.len() as usize == claims.len();
        if self.is_chess960()
            && !(is_chess960 || names_file || is_whole(self) && self.shows_shuffle())
        {
            for (color, wing) in RIGHTS {
                if self.is_shuffled(color, wing) {
                    self.toggle_rights(rooks & self.wing_squares(color, wing));
                }
            }
        }
        Ok(!is_whole(self))
    }

    /// The rook's square, or none.
    fn claimed_rook(&self, color: Color, claim: Claim) -> BitBoard {
        let on = |wing| self.pieces(color, Piece::Rook) & self.wing_squares(color, wing);
        let outermost = match claim {
            Claim::File(file) => return (on(Wing::King) | on(Wing::Queen)) & file.bitboard(),
            Claim::Wing(Wing::King) => on(Wing::King).iter().last(),
            Claim::Wing(Wing::Queen) => on(Wing::Queen).next_square(),
        };
        outermost.map_or(BitBoard::EMPTY, |rook| rook.bitboard())
    }

    /// Whether the back ranks began in another order: both sides have king and rooks on the same
    /// files, or a side that castles from strange squares has moved no piece, or many pieces stray.
    fn shows_shuffle(&self) -> bool {
        let castlers = self.castling_rooks | self.all(Piece::King);
        let is_mirrored = self.castling_rooks.len() == 4 && castlers == castlers.flip_ranks();
        let is_unmoved = |(color, wing): (Color, Wing)| {
            self.is_shuffled(color, wing) && color.rank(0).is_subset(self.pieces_of(color))
        };
        let strays = |piece, homes: [File; 2]| {
            let at_back = |color: Color| self.pieces(color, piece) & color.rank(0);
            let at_back = at_back(Color::White) | at_back(Color::Black);
            (at_back - homes[0].bitboard() - homes[1].bitboard()).len()
        };
        let strays = strays(Piece::Knight, [File::B, File::G])
            + strays(Piece::Bishop, [File::C, File::F])
            + strays(Piece::Queen, [File::D; 2]);
        is_mirrored || RIGHTS.into_iter().any(is_unmoved) || strays >= STRAYS_OF_A_SHUFFLE
    }
}
