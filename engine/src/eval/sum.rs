//! The tally of the search, which multiplies the counts by the weights.

use cozy_chess::{BitBoard, Piece};

use super::terms::{SINGLE_COUNT, TERM_COUNT, Term};
use super::{Blend, Tally, count_terms, pawns};
use crate::position::{Color, Position};

const STRUCTURE_BITS: u32 = 9;

/// Each is `endgame × 2³² + middlegame`, so that one addition serves both.
type Pairs = [i64; TERM_COUNT];

/// What was found out about one arrangement of pawns. All zeros are right for no pawns.
#[derive(Clone, Copy, Default)]
struct Structure {
    pawns: [BitBoard; 2],
    passed: BitBoard,
    for_white: i64,
}

/// The evaluation's weights, laid out for speed.
#[derive(Clone)]
pub(crate) struct Evaluator {
    pairs: Pairs,
    structures: [Structure; 1 << STRUCTURE_BITS],
}

struct Sum<'a> {
    pairs: &'a Pairs,
    structures: &'a mut [Structure],
    /// White's less Black's, so that each takes one multiplication.
    counts: [i32; SINGLE_COUNT],
    for_white: i64,
}

impl<'a> Sum<'a> {
    #[inline(always)]
    fn new(pairs: &'a Pairs, structures: &'a mut [Structure]) -> Self {
        Self {
            pairs,
            structures,
            counts: [0; SINGLE_COUNT],
            for_white: 0,
        }
    }

    #[inline(always)]
    fn total(self) -> i64 {
        self.for_white + super::terms::weigh_singles(&self.counts, self.pairs)
    }
}

impl Tally for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, count: i32) {
        match color {
            Color::White => self.counts[term.0] += count,
            Color::Black => self.counts[term.0] -= count,
        }
    }

    #[inline(always)]
    fn add_one(&mut self, color: Color, term: Term) {
        match color {
            Color::White => self.for_white += self.pairs[term.0],
            Color::Black => self.for_white -= self.pairs[term.0],
        }
    }

    #[inline(always)]
    fn add_structure(&mut self, position: &Position) -> BitBoard {
        let pawns = [Color::White, Color::Black].map(|side| position.pieces(side, Piece::Pawn));
        let hash = (pawns[0].0 ^ pawns[1].0.rotate_left(4)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let known = &mut self.structures[(hash >> (64 - STRUCTURE_BITS)) as usize];
        if known.pawns != pawns {
            let mut sum = Sum::new(self.pairs, &mut []);
            *known = Structure {
                pawns,
                passed: pawns::count_structure(position, &mut sum),
                for_white: sum.total(),
            };
        }
        self.for_white += known.for_white;
        known.passed
    }
}

impl Evaluator {
    /// `weights` are middlegame then endgame, for each term.
    pub fn new(weights: &[i32]) -> Self {
        let (pairs, _) = weights.as_chunks();
        let pack = |[mg, eg]: [i32; 2]| (i64::from(eg) << 32) + i64::from(mg);
        Self {
            pairs: std::array::from_fn(|term| pack(pairs[term])),
            structures: [Structure::default(); 1 << STRUCTURE_BITS],
        }
    }

    /// Centipawns for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        let mut sum = Sum::new(&self.pairs, &mut self.structures);
        count_terms(position, &mut sum);
        let pair = sum.total();
        let middlegame = pair as i32;
        let endgame = ((pair - i64::from(middlegame)) >> 32) as i32;
        let for_white = Blend::of(position).mix(middlegame, endgame);
        match position.side_to_move() {
            Color::White => for_white,
            Color::Black => -for_white,
        }
    }
}
