//! Every evaluation term, declared once. Names, bounds, the place in the weight vector, UCI options
//! and traces all come from here.

use cozy_chess::{File, Piece, Rank, Square};

/// A middlegame and an endgame weight, by its place among all such pairs.
#[derive(Clone, Copy)]
pub(super) struct Term(pub usize);

macro_rules! terms {
    ($($(#[$doc:meta])* $id:ident $name:literal $min:literal..=$max:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Place { $($id),* }
        $($(#[$doc])* pub(super) const $id: Term = Term(Place::$id as usize);)*
        const SINGLE_TERMS: &[(&str, i32, i32)] = &[$(($name, $min, $max)),*];

        /// The sum of each count times its weight. Written out, it leaves the counts in registers.
        #[inline(always)]
        pub(super) fn weigh_singles(counts: &[i32; SINGLE_COUNT], weights: &[i64; TERM_COUNT]) -> i64 {
            0 $(+ i64::from(counts[$id.0]) * weights[$id.0])*
        }
    };
}

terms! {
    PAWN "material.pawn" 20..=300;
    KNIGHT "material.knight" 100..=700;
    BISHOP "material.bishop" 100..=700;
    ROOK "material.rook" 200..=1100;
    QUEEN "material.queen" 400..=2000;
    BISHOP_PAIR "material.bishop_pair" -50..=150;

    /// For each safe square more than is usual for the piece.
    KNIGHT_MOBILITY "mobility.knight" -20..=30;
    BISHOP_MOBILITY "mobility.bishop" -20..=30;
    ROOK_MOBILITY "mobility.rook" -20..=30;
    QUEEN_MOBILITY "mobility.queen" -20..=30;
    /// For each safe square fewer than is usual.
    KNIGHT_CRAMPED "mobility.knight_cramped" -50..=20;
    BISHOP_CRAMPED "mobility.bishop_cramped" -50..=20;
    ROOK_CRAMPED "mobility.rook_cramped" -50..=20;
    QUEEN_CRAMPED "mobility.queen_cramped" -50..=20;

    DOUBLED "pawns.doubled" -80..=40;
    ISOLATED "pawns.isolated" -80..=40;
    BACKWARD "pawns.backward" -80..=40;
    /// Isolated or backward, with no enemy pawn ahead.
    EXPOSED "pawns.exposed" -80..=40;
    SUPPORTED "pawns.supported" -40..=80;
    PHALANX "pawns.phalanx" -40..=80;
    /// Supported or side by side, in the enemy's half.
    ADVANCED_CHAIN "pawns.advanced_chain" -40..=120;

    PASSED_RANK_2 "passed.rank2" -100..=100;
    PASSED_RANK_3 "passed.rank3" -100..=100;
    PASSED_RANK_4 "passed.rank4" -100..=150;
    PASSED_RANK_5 "passed.rank5" -100..=200;
    PASSED_RANK_6 "passed.rank6" -100..=250;
    PASSED_RANK_7 "passed.rank7" -100..=300;
    /// This and the next five count once on the fourth rank, and once more for each rank beyond.
    PASSED_BLOCKED "passed.blocked" -60..=30;
    PASSED_SAFE_STEP "passed.safe_step" -30..=60;
    PASSED_FREE_PATH "passed.free_path" -30..=80;
    PASSED_SUPPORTED "passed.supported" -30..=60;
    PASSED_OWN_KING "passed.own_king_distance" -25..=25;
    PASSED_ENEMY_KING "passed.enemy_king_distance" -25..=25;
    /// Out of the reach of a king that has only pawns to help it.
    PASSED_UNSTOPPABLE "passed.unstoppable" -100..=600;

    SHIELD_NEAR "king.shield_near" -40..=80;
    SHIELD_FAR "king.shield_far" -40..=80;
    KING_OPEN_FILE "king.open_file" -100..=50;
    /// Enemy pawns up to three ranks ahead of the king.
    PAWN_STORM "king.pawn_storm" -60..=60;
    /// For each attacked square around the enemy king.
    KNIGHT_ATTACK "king.knight_attack" -30..=50;
    BISHOP_ATTACK "king.bishop_attack" -30..=50;
    ROOK_ATTACK "king.rook_attack" -30..=50;
    QUEEN_ATTACK "king.queen_attack" -30..=50;
    /// For each pair of pieces that attack there, while the queen is on the board.
    JOINT_ATTACK "king.joint_attack" -30..=80;
    /// Attacked squares next to the enemy king that only it defends.
    WEAK_SQUARE "king.weak_square" -30..=80;
    KNIGHT_CHECK "king.knight_check" -50..=150;
    BISHOP_CHECK "king.bishop_check" -50..=150;
    ROOK_CHECK "king.rook_check" -50..=150;
    QUEEN_CHECK "king.queen_check" -50..=150;

    TEMPO "activity.tempo" -20..=60;
    KNIGHT_OUTPOST "activity.knight_outpost" -40..=100;
    BISHOP_OUTPOST "activity.bishop_outpost" -40..=100;
    /// For each own pawn on a bishop's shade.
    BISHOP_PAWNS "activity.bishop_pawns" -30..=20;
    MINOR_BEHIND_PAWN "activity.minor_behind_pawn" -30..=50;
    ROOK_OPEN_FILE "activity.rook_open_file" -40..=100;
    ROOK_HALF_OPEN_FILE "activity.rook_half_open_file" -40..=100;
    /// Against a bare king: for its distance from the centre, and for the nearness of ours.
    CORNERING "activity.cornering" -10..=40;

    PAWN_THREAT "threats.pawn_on_piece" -40..=140;
    PUSH_THREAT "threats.pawn_push" -40..=80;
    MINOR_ON_MINOR "threats.minor_on_minor" -40..=80;
    MINOR_ON_MAJOR "threats.minor_on_major" -40..=140;
    ROOK_ON_QUEEN "threats.rook_on_queen" -40..=140;
    HANGING_PIECE "threats.hanging_piece" -40..=100;
    HANGING_PAWN "threats.hanging_pawn" -40..=80;
}

pub(super) const PASSED_BY_RANK: [Term; 6] = [
    PASSED_RANK_2,
    PASSED_RANK_3,
    PASSED_RANK_4,
    PASSED_RANK_5,
    PASSED_RANK_6,
    PASSED_RANK_7,
];

const SQUARE_BOUND: i32 = 150;
const PAWN_SQUARES: usize = 24;
const PIECE_SQUARES: usize = 32;

pub(super) const SINGLE_COUNT: usize = SINGLE_TERMS.len();
pub(crate) const TERM_COUNT: usize = SINGLE_COUNT + PAWN_SQUARES + 5 * PIECE_SQUARES;

/// The piece-square term for a square as its owner sees it. Files e to h mirror d to a.
#[inline(always)]
pub(super) fn placement(piece: Piece, square: Square) -> Term {
    const FOLDED: [u8; 64] = {
        let mut folded = [0; 64];
        let mut square = 0;
        while square < 64 {
            let file = square % 8;
            folded[square as usize] = square / 8 * 4 + if file < 4 { file } else { 7 - file };
            square += 1;
        }
        folded
    };
    let first = match piece {
        // Pawns have no first rank.
        Piece::Pawn => SINGLE_TERMS.len() - 4,
        _ => SINGLE_TERMS.len() + PAWN_SQUARES + (piece as usize - 1) * PIECE_SQUARES,
    };
    Term(first + usize::from(FOLDED[square as usize]) % PIECE_SQUARES)
}

/// The name and bounds of every term, in order.
pub(crate) fn declared_terms() -> Vec<(String, i32, i32)> {
    let singles = SINGLE_TERMS.iter();
    let mut terms: Vec<_> =
        (singles.map(|&(name, min, max)| (name.to_owned(), min, max))).collect();
    for piece in Piece::ALL {
        let name = format!("{piece:?}").to_lowercase();
        let ranks = if piece == Piece::Pawn { 1..7 } else { 0..8 };
        for rank in &Rank::ALL[ranks] {
            for file in &File::ALL[..4] {
                let name = format!("psqt.{name}.{file}{rank}");
                terms.push((name, -SQUARE_BOUND, SQUARE_BOUND));
            }
        }
    }
    terms
}
