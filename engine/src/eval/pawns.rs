//! Pawn structure, passed pawns and the king's shelter, mostly for all pawns at once.

use cozy_chess::{BitBoard, Piece, Square};

use super::terms::*;
use super::{Attacks, Tally};
use crate::position::{Color, Position, forward, pawn_attacks, sideways};

/// The squares and all that lie ahead of them, as `color` moves.
#[inline(always)]
pub(super) fn fill(color: Color, BitBoard(mut set): BitBoard) -> BitBoard {
    for step in [8, 16, 32] {
        set |= match color {
            Color::White => set << step,
            Color::Black => set >> step,
        };
    }
    BitBoard(set)
}

/// In king moves.
#[inline(always)]
pub(super) fn distance(a: Square, b: Square) -> i32 {
    let files = (a.file() as i32 - b.file() as i32).abs();
    files.max((a.rank() as i32 - b.rank() as i32).abs())
}

/// Counts what depends on the pawns alone, and returns the passed ones.
#[inline(always)]
pub(super) fn count_structure(position: &Position, tally: &mut impl Tally) -> BitBoard {
    count_side(position, Color::White, tally) | count_side(position, Color::Black, tally)
}

#[inline(always)]
fn count_side(position: &Position, us: Color, tally: &mut impl Tally) -> BitBoard {
    let ours = position.pieces(us, Piece::Pawn);
    let theirs = position.pieces(!us, Piece::Pawn);
    tally.add_each(us, PAWN, ours);
    for square in ours {
        tally.add_one(us, placement(Piece::Pawn, us.view(square)));
    }

    let (ahead, behind) = (fill(us, ours), fill(!us, forward(!us, ours)));
    let opposed = fill(!us, forward(!us, theirs));
    let isolated = ours - sideways(ahead | behind);
    let backward =
        (ours - isolated - sideways(ahead)) & forward(!us, pawn_attacks(!us, theirs) | theirs);
    let supported = ours & pawn_attacks(us, ours);
    let phalanx = ours & sideways(ours);
    let far_half = fill(us, us.rank(4));
    tally.add_each(us, DOUBLED, ours & behind);
    tally.add_each(us, ISOLATED, isolated);
    tally.add_each(us, BACKWARD, backward);
    tally.add_each(us, EXPOSED, (isolated | backward) - opposed);
    tally.add_each(us, SUPPORTED, supported);
    tally.add_each(us, PHALANX, phalanx);
    tally.add_each(us, ADVANCED_CHAIN, (supported | phalanx) & far_half);

    let passed = ours - opposed - sideways(opposed) - behind;
    for square in passed {
        let rank = us.view(square).rank() as usize;
        tally.add_one(us, PASSED_BY_RANK[rank.clamp(1, 6) - 1]);
        let is_connected = (supported | phalanx).has(square);
        tally.add(
            us,
            PASSED_SUPPORTED,
            (rank as i32 - 2).max(0) * i32::from(is_connected),
        );
    }
    passed
}

/// Counts what also depends on the pieces.
#[inline(always)]
pub(super) fn count(
    position: &Position,
    us: Color,
    passed: BitBoard,
    enemy: &Attacks,
    tally: &mut impl Tally,
) {
    let ours = position.pieces(us, Piece::Pawn);
    let theirs = position.pieces(!us, Piece::Pawn);
    for square in ours & passed {
        count_passed(position, us, square, enemy, tally);
    }

    let king = position.king(us).bitboard();
    let beside = king | sideways(king);
    let near = forward(us, beside);
    let far = forward(us, near);
    tally.add_each(us, SHIELD_NEAR, ours & (beside | near));
    tally.add_each(us, SHIELD_FAR, ours & far);
    tally.add_each(us, KING_OPEN_FILE, beside - fill(!us, ours));
    tally.add_each(us, PAWN_STORM, theirs & (far | forward(us, far)));
}

#[inline(always)]
fn count_passed(
    position: &Position,
    us: Color,
    square: Square,
    enemy: &Attacks,
    tally: &mut impl Tally,
) {
    let rank = us.view(square).rank() as usize;
    let advance = (rank as i32 - 2).max(0);
    let step = forward(us, square.bitboard());
    let path = fill(us, step);
    let stop = Square::index(step.0.trailing_zeros() as usize % 64);
    let (occupied, their_king) = (position.occupied(), position.king(!us));
    let scaled = |applies: bool| advance * i32::from(applies);
    tally.add(us, PASSED_BLOCKED, scaled(occupied.has(stop)));
    let hindered = position.pieces_of(!us) | enemy.all;
    tally.add(us, PASSED_SAFE_STEP, scaled(!hindered.has(stop)));
    tally.add(us, PASSED_FREE_PATH, scaled(path.is_disjoint(hindered)));
    // Centred, so that they do not double as a bonus for the rank.
    let own_king = distance(position.king(us), stop) - 3;
    tally.add(us, PASSED_OWN_KING, advance * own_king);
    let enemy_king = distance(their_king, stop) - 3;
    tally.add(us, PASSED_ENEMY_KING, advance * enemy_king);
    if position.non_pawn_pieces(!us).is_empty() {
        let goal = us.view(Square::index(56 + square.file() as usize));
        let chase = distance(their_king, goal) - i32::from(position.side_to_move() != us);
        let escapes = chase > (7 - rank as i32).min(5) && path.is_disjoint(occupied);
        tally.add(us, PASSED_UNSTOPPABLE, escapes.into());
    }
}
