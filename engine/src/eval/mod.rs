//! A tapered evaluation that is linear in its weights.
//!
//! The code only counts how often each term occurs, into a [`Tally`]. The search's tally multiplies
//! by the weights as it goes, and a [`Trace`] keeps the counts, so the two cannot disagree.

mod blend;
mod pawns;
mod pieces;
mod terms;
#[cfg(test)]
mod tests;
mod trace;

use cozy_chess::BitBoard;

use crate::position::{Color, Position};
use blend::Blend;
use terms::Term;

pub(crate) use terms::{TERM_COUNT, declared_terms};
pub use trace::Trace;

/// The squares that one side attacks.
struct Attacks {
    pawns: BitBoard,
    /// By knights, bishops, rooks and queens.
    by_piece: [BitBoard; 4],
    all: BitBoard,
    all_but_king: BitBoard,
}

trait Tally {
    fn add(&mut self, color: Color, term: Term, count: i32);

    #[inline(always)]
    fn add_each(&mut self, color: Color, term: Term, squares: BitBoard) {
        self.add(color, term, squares.len() as i32);
    }
}

#[inline(always)]
fn count_terms(position: &Position, tally: &mut impl Tally) {
    tally.add(position.side_to_move(), terms::TEMPO, 1);
    let white = pieces::count(position, Color::White, tally);
    let black = pieces::count(position, Color::Black, tally);
    pieces::count_threats(position, Color::White, &white, &black, tally);
    pieces::count_threats(position, Color::Black, &black, &white, tally);
    pawns::count(position, Color::White, &black, tally);
    pawns::count(position, Color::Black, &white, tally);
}

/// The evaluation's weights, laid out for speed.
#[derive(Clone)]
pub(crate) struct Evaluator {
    /// Each is `endgame × 2³² + middlegame`, so that one addition serves both.
    pairs: [i64; TERM_COUNT],
}

struct Sum<'a> {
    pairs: &'a [i64; TERM_COUNT],
    for_white: i64,
}

impl Tally for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, count: i32) {
        let worth = self.pairs[term.0] * i64::from(count);
        match color {
            Color::White => self.for_white += worth,
            Color::Black => self.for_white -= worth,
        }
    }
}

impl Evaluator {
    /// `weights` are middlegame then endgame, for each term.
    pub fn new(weights: &[i32]) -> Self {
        let (pairs, _) = weights.as_chunks();
        let pack = |[mg, eg]: [i32; 2]| (i64::from(eg) << 32) + i64::from(mg);
        Self {
            pairs: std::array::from_fn(|term| pack(pairs[term])),
        }
    }

    /// Centipawns for the side to move.
    #[inline(always)]
    pub fn evaluate(&self, position: &Position) -> i32 {
        let mut sum = Sum {
            pairs: &self.pairs,
            for_white: 0,
        };
        count_terms(position, &mut sum);
        let middlegame = sum.for_white as i32;
        let endgame = ((sum.for_white - i64::from(middlegame)) >> 32) as i32;
        let for_white = Blend::of(position).mix(middlegame, endgame);
        match position.side_to_move() {
            Color::White => for_white,
            Color::Black => -for_white,
        }
    }
}
