//! Reading and writing FEN and EPD.

use cozy_chess::{File, Piece, Rank, Square};

use super::setup::Setup;
use super::{Color, Position};

/// Why a text is not a legal position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// There are not 4 or 6 fields.
    #[error("a position has 4 or 6 fields, not {0}")]
    Fields(usize),
    /// There are not 8 ranks.
    #[error("a board has 8 ranks, not {0}")]
    Ranks(usize),
    /// This rank is too short or too long.
    #[error("rank {0} does not have 8 squares")]
    RankLength(usize),
    /// A letter on the board is no piece.
    #[error("{0:?} is not a piece")]
    Piece(char),
    /// The second field is not `w` or `b`.
    #[error("the side to move is \"w\" or \"b\", not {0:?}")]
    Side(String),
    /// The third field is malformed.
    #[error("{0:?} is not a set of castling rights")]
    Castling(String),
    /// A castling right has lost its king or rook.
    #[error("a castling right is given whose king or rook is not at home")]
    RightWithoutPieces,
    /// Never returned: Chess960 is read like any other position.
    #[error("the castling rights are those of Chess960, which is not supported")]
    Chess960,
    /// The fourth field is no square that a pawn has just passed.
    #[error("{0:?} cannot be the en-passant square")]
    EnPassant(String),
    /// A move counter is malformed.
    #[error("{0:?} is not a move counter from 0 to 65535")]
    Counter(String),
    /// A side does not have one king.
    #[error("{0:?} has {1} kings")]
    Kings(Color, u32),
    /// A side has more than it starts with.
    #[error("{0:?} has more than 16 pieces or 8 pawns")]
    TooManyPieces(Color),
    /// A pawn stands on the first or last rank.
    #[error("a pawn stands on the first or last rank")]
    PawnOnBackRank,
    /// The kings touch.
    #[error("the kings stand on neighbouring squares")]
    AdjacentKings,
    /// A king can be taken.
    #[error("the side that is not to move is in check")]
    WaitingSideInCheck,
}

impl Position {
    /// Reads a FEN, with or without its two counters. An en-passant square where no capture is
    /// legal is dropped. Chess960 is read in Shredder-FEN, and in X-FEN where the back ranks show it.
    ///
    /// # Errors
    /// When the text is malformed or the position illegal.
    pub fn from_fen(text: &str) -> Result<Self, FenError> {
        match Self::from_fen_repairing(text)? {
            (position, false) => Ok(position),
            (_, true) => Err(FenError::RightWithoutPieces),
        }
    }

    /// As [`Self::from_fen`], but drops a castling right whose king or rook is not at home, and
    /// says whether it did.
    ///
    /// # Errors
    /// When the text is malformed or the position illegal in any other way.
    pub fn from_fen_repairing(text: &str) -> Result<(Self, bool), FenError> {
        Self::read_fen(text, false)
    }

    /// As [`Self::from_fen_repairing`], for a position that is known to be of Chess960: `K` and `Q`
    /// mean the outermost rooks, wherever they and the king stand on their first rank.
    ///
    /// # Errors
    /// When the text is malformed or the position illegal.
    pub fn from_chess960_fen(text: &str) -> Result<(Self, bool), FenError> {
        Self::read_fen(text, true)
    }

    fn read_fen(text: &str, is_chess960: bool) -> Result<(Self, bool), FenError> {
        let fields: Vec<&str> = text.split_whitespace().collect();
        let ([board, side, castling, en_passant], halfmoves, fullmoves) = match fields[..] {
            [a, b, c, d] => ([a, b, c, d], "0", "1"),
            [a, b, c, d, halfmoves, fullmoves] => ([a, b, c, d], halfmoves, fullmoves),
            _ => return Err(FenError::Fields(fields.len())),
        };
        let side = match side {
            "w" => Color::White,
            "b" => Color::Black,
            _ => return Err(FenError::Side(side.into())),
        };
        let counter = |text: &str| text.parse().map_err(|_| FenError::Counter(text.into()));
        let mut setup = Setup::empty(side, counter(halfmoves)?, counter(fullmoves)?);
        read_board(board, &mut setup)?;
        let en_passant = match en_passant {
            "-" => None,
            name => Some((name.parse()).map_err(|_| FenError::EnPassant(name.into()))?),
        };
        let mut position = setup.finish(en_passant)?;
        let repaired = position.read_castling_field(castling, is_chess960)?;
        Ok((position, repaired))
    }

    /// All six fields.
    pub fn fen(&self) -> String {
        let (halfmoves, fullmoves) = (self.halfmove_clock, self.fullmove_number);
        format!("{} {halfmoves} {fullmoves}", self.epd())
    }

    /// The first four fields, with an en-passant square only when the capture is legal.
    pub fn epd(&self) -> String {
        let mut text = String::with_capacity(80);
        for rank in Rank::ALL.into_iter().rev() {
            for square in File::ALL.map(|file| Square::new(file, rank)) {
                let letter = match self.piece_on(square).map(char::from) {
                    Some(letter) if self.pieces_of(Color::Black).has(square) => letter,
                    Some(letter) => letter.to_ascii_uppercase(),
                    None if text.ends_with(|last: char| last.is_ascii_digit()) => {
                        text.pop().map_or('1', |gap| char::from(gap as u8 + 1))
                    }
                    None => '1',
                };
                text.push(letter);
            }
            text.push(if rank == Rank::First { ' ' } else { '/' });
        }
        text += ["w ", "b "][self.side as usize];
        text += &self.castling_field();
        text.push(' ');
        match self.en_passant {
            Some(square) => text + &square.to_string(),
            None => text + "-",
        }
    }
}

fn read_board(board: &str, setup: &mut Setup) -> Result<(), FenError> {
    let ranks = board.split('/').count();
    if ranks != 8 {
        return Err(FenError::Ranks(ranks));
    }
    for (row, rank) in board.rsplit('/').zip(Rank::ALL) {
        let wrong_length = || FenError::RankLength(rank as usize + 1);
        let mut filled = 0;
        for letter in row.chars() {
            if let Some(gap @ 1..) = letter.to_digit(10) {
                filled += gap as usize;
                continue;
            }
            let piece = Piece::try_from(letter.to_ascii_lowercase());
            let piece = piece.map_err(|_| FenError::Piece(letter))?;
            let file = File::try_index(filled).ok_or_else(wrong_length)?;
            setup.place(Color::of_letter(letter), piece, Square::new(file, rank));
            filled += 1;
        }
        if filled != 8 {
            return Err(wrong_length());
        }
    }
    Ok(())
}
