//! A tapered evaluation that is linear in its weights.
//!
//! The code only counts how often each term occurs, into a [`Tally`]. The search's tally multiplies
//! by the weights as it goes, and a [`Trace`] keeps the counts, so the two cannot disagree.

mod blend;
mod pawns;
mod pieces;
mod sum;
mod terms;
#[cfg(test)]
mod tests;
mod trace;

use cozy_chess::BitBoard;

use crate::position::{Color, Position};
use blend::Blend;
use terms::Term;

pub(crate) use sum::Evaluator;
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

trait Tally: Sized {
    /// `term` is one of the single terms, and known when this is compiled.
    fn add(&mut self, color: Color, term: Term, count: i32);

    /// Counts a term that was picked from a table, once.
    fn add_one(&mut self, color: Color, term: Term);

    #[inline(always)]
    fn add_each(&mut self, color: Color, term: Term, squares: BitBoard) {
        self.add(color, term, squares.len() as i32);
    }

    /// Counts what depends on the pawns alone, and returns the passed ones.
    #[inline(always)]
    fn add_structure(&mut self, position: &Position) -> BitBoard {
        pawns::count_structure(position, self)
    }
}

#[inline(always)]
fn count_terms(position: &Position, tally: &mut impl Tally) {
    let passed = tally.add_structure(position);
    tally.add(position.side_to_move(), terms::TEMPO, 1);
    let white = pieces::count(position, Color::White, tally);
    let black = pieces::count(position, Color::Black, tally);
    pieces::count_threats(position, Color::White, &white, &black, tally);
    pieces::count_threats(position, Color::Black, &black, &white, tally);
    pawns::count(position, Color::White, passed, &black, tally);
    pawns::count(position, Color::Black, passed, &white, tally);
}
