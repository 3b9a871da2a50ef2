//! The pieces: placement, mobility, activity, attacks on the king, and threats.

use cozy_chess::{BitBoard, Piece};

use super::pawns::{distance, fill};
use super::terms::*;
use super::{Attacks, Tally};
use crate::position::{Color, Position, attacks, forward, pawn_attacks};

/// The terms that each kind of piece has, from knight to queen.
struct PieceTerms {
    piece: Piece,
    material: Term,
    mobility: Term,
    cramped: Term,
    king_attack: Term,
    usual_squares: i32,
}

const fn piece_terms(piece: Piece, terms: [Term; 4], usual_squares: i32) -> PieceTerms {
    let [material, mobility, cramped, king_attack] = terms;
    PieceTerms {
        piece,
        material,
        mobility,
        cramped,
        king_attack,
        usual_squares,
    }
}

#[rustfmt::skip]
const PIECE_TERMS: [PieceTerms; 4] = [
    piece_terms(Piece::Knight, [KNIGHT, KNIGHT_MOBILITY, KNIGHT_CRAMPED, KNIGHT_ATTACK], 4),
    piece_terms(Piece::Bishop, [BISHOP, BISHOP_MOBILITY, BISHOP_CRAMPED, BISHOP_ATTACK], 5),
    piece_terms(Piece::Rook, [ROOK, ROOK_MOBILITY, ROOK_CRAMPED, ROOK_ATTACK], 5),
    piece_terms(Piece::Queen, [QUEEN, QUEEN_MOBILITY, QUEEN_CRAMPED, QUEEN_ATTACK], 9),
];

/// One side's pass over its knights, bishops, rooks and queens.
struct Survey<'a> {
    position: &'a Position,
    us: Color,
    safe: BitBoard,
    king_zone: BitBoard,
    king_attackers: i32,
}

impl Survey<'_> {
    /// Returns the squares that pieces of this kind attack.
    #[inline(always)]
    fn count(&mut self, terms: &PieceTerms, tally: &mut impl Tally) -> BitBoard {
        let (position, us, piece) = (self.position, self.us, terms.piece);
        let pieces = position.pieces(us, piece);
        // Sliders see through their own queen, and rooks through each other.
        let blockers = position.occupied()
            - match piece {
                Piece::Rook => position.pieces(us, Piece::Queen) | pieces,
                Piece::Bishop => position.pieces(us, Piece::Queen),
                _ => BitBoard::EMPTY,
            };
        let mut all_attacked = BitBoard::EMPTY;
        tally.add_each(us, terms.material, pieces);
        for square in pieces {
            let attacked = attacks(piece, square, blockers);
            all_attacked |= attacked;
            let spare = (attacked & self.safe).len() as i32 - terms.usual_squares;
            tally.add_one(us, placement(piece, us.view(square)));
            tally.add(us, terms.mobility, spare.max(0));
            tally.add(us, terms.cramped, (-spare).max(0));
            tally.add_each(us, terms.king_attack, attacked & self.king_zone);
            self.king_attackers += i32::from(!attacked.is_disjoint(self.king_zone));
        }
        all_attacked
    }
}

#[inline(always)]
pub(super) fn count(position: &Position, us: Color, tally: &mut impl Tally) -> Attacks {
    let our_pawns = position.pieces(us, Piece::Pawn);
    let their_cover = pawn_attacks(!us, position.pieces(!us, Piece::Pawn));
    let (king, their_king) = (position.king(us), position.king(!us));
    let ring = attacks(Piece::King, their_king, BitBoard::EMPTY);
    let stuck_pawns = our_pawns & (forward(!us, position.occupied()) | us.rank(1));
    let mut survey = Survey {
        position,
        us,
        safe: !(their_cover | stuck_pawns | king.bitboard()),
        king_zone: ring | (forward(!us, ring) - their_cover),
        king_attackers: 0,
    };
    let by_piece = [
        survey.count(&PIECE_TERMS[0], tally),
        survey.count(&PIECE_TERMS[1], tally),
        survey.count(&PIECE_TERMS[2], tally),
        survey.count(&PIECE_TERMS[3], tally),
    ];
    let has_queen = !position.pieces(us, Piece::Queen).is_empty();
    let attackers = survey.king_attackers * i32::from(has_queen);
    tally.add(us, JOINT_ATTACK, attackers * (attackers - 1) / 2);
    tally.add_one(us, placement(Piece::King, us.view(king)));

    let pawns = pawn_attacks(us, our_pawns);
    let outposts = (pawns & fill(us, us.rank(3))) - fill(!us, their_cover);
    count_activity(position, us, outposts, tally);
    if position.pieces_of(!us) == their_king.bitboard() && !position.non_pawn_pieces(us).is_empty()
    {
        let from_centre = |line: i32| (2 * line - 7).abs() / 2;
        let edge = from_centre(their_king.file() as i32) + from_centre(their_king.rank() as i32);
        tally.add(us, CORNERING, edge + 7 - distance(king, their_king));
    }

    let all_but_king = pawns | by_piece[0] | by_piece[1] | by_piece[2] | by_piece[3];
    Attacks {
        pawns,
        by_piece,
        all: all_but_king | attacks(Piece::King, king, BitBoard::EMPTY),
        all_but_king,
    }
}

#[inline(always)]
fn count_activity(position: &Position, us: Color, outposts: BitBoard, tally: &mut impl Tally) {
    let ours = |piece| position.pieces(us, piece);
    let (knights, bishops, pawns) = (ours(Piece::Knight), ours(Piece::Bishop), ours(Piece::Pawn));
    tally.add_each(us, KNIGHT_OUTPOST, knights & outposts);
    tally.add_each(us, BISHOP_OUTPOST, bishops & outposts);
    let sheltered = forward(!us, position.all(Piece::Pawn));
    tally.add_each(us, MINOR_BEHIND_PAWN, (knights | bishops) & sheltered);

    let dark = |set: BitBoard| (set & BitBoard::DARK_SQUARES).len() as i32;
    let light = |set: BitBoard| (set & BitBoard::LIGHT_SQUARES).len() as i32;
    tally.add(us, BISHOP_PAIR, (dark(bishops) * light(bishops)).min(1));
    let in_the_way = dark(bishops) * dark(pawns) + light(bishops) * light(pawns);
    tally.add(us, BISHOP_PAWNS, in_the_way);

    let unblocked = ours(Piece::Rook) - fill(!us, pawns);
    let opposed = fill(!us, position.pieces(!us, Piece::Pawn));
    tally.add_each(us, ROOK_OPEN_FILE, unblocked - opposed);
    tally.add_each(us, ROOK_HALF_OPEN_FILE, unblocked & opposed);
}

#[inline(always)]
pub(super) fn count_threats(
    position: &Position,
    us: Color,
    ours: &Attacks,
    theirs: &Attacks,
    tally: &mut impl Tally,
) {
    let [by_knights, by_bishops, by_rooks, by_queens] = ours.by_piece;
    let (king, occupied) = (position.king(!us), position.occupied());
    let weak = (attacks(Piece::King, king, occupied) & ours.all_but_king) - theirs.all_but_king;
    tally.add_each(us, WEAK_SQUARE, weak);
    let safe = !(theirs.all | position.pieces_of(us));
    let jumps = attacks(Piece::Knight, king, occupied) & safe;
    let diagonals = attacks(Piece::Bishop, king, occupied) & safe;
    let lines = attacks(Piece::Rook, king, occupied) & safe;
    let any = |set: BitBoard| i32::from(!set.is_empty());
    tally.add(us, KNIGHT_CHECK, any(jumps & by_knights));
    tally.add(us, BISHOP_CHECK, any(diagonals & by_bishops));
    tally.add(us, ROOK_CHECK, any(lines & by_rooks));
    tally.add(us, QUEEN_CHECK, any((diagonals | lines) & by_queens));

    let enemy = |piece| position.pieces(!us, piece);
    let (non_pawns, queens) = (position.non_pawn_pieces(!us), enemy(Piece::Queen));
    let majors = enemy(Piece::Rook) | queens;
    let by_minors = by_knights | by_bishops;
    let pushes = forward(us, position.pieces(us, Piece::Pawn)) - occupied - theirs.pawns;
    let hanging = ours.all - theirs.all;
    tally.add_each(us, PAWN_THREAT, ours.pawns & non_pawns);
    tally.add_each(us, PUSH_THREAT, pawn_attacks(us, pushes) & non_pawns);
    tally.add_each(us, MINOR_ON_MINOR, by_minors & (non_pawns - majors));
    tally.add_each(us, MINOR_ON_MAJOR, by_minors & majors);
    tally.add_each(us, ROOK_ON_QUEEN, by_rooks & queens);
    tally.add_each(us, HANGING_PIECE, hanging & non_pawns);
    tally.add_each(us, HANGING_PAWN, hanging & enemy(Piece::Pawn));
}
