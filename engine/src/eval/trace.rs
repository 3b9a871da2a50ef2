//! The evaluation of one position as a sparse linear function of the weights.

use super::{Blend, TERM_COUNT, Tally, Term, count_terms};
use crate::cpu::run_fastest;
use crate::position::{Color, Position};

/// How often each evaluation term occurs in a position.
///
/// Term `t` has its middlegame weight at `2t` in [`Weights::values`](crate::Weights::values), and
/// its endgame weight at `2t + 1`. White's evaluation is the sum over the terms of
/// `count × (middlegame weight × shares[0] + endgame weight × shares[1])`, rounded toward zero.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// Each term, with White's count less Black's, where that is not zero.
    pub counts: Vec<(u16, i16)>,
    /// How much the middlegame and the endgame count. They sum to 1, or less in drawish endings.
    pub shares: [f64; 2],
}

impl Tally for [i16; TERM_COUNT] {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, count: i32) {
        match color {
            Color::White => self[term.0] += count as i16,
            Color::Black => self[term.0] -= count as i16,
        }
    }

    #[inline(always)]
    fn add_one(&mut self, color: Color, term: Term) {
        self.add(color, term, 1);
    }
}

impl Trace {
    /// Traces the evaluation that plays.
    pub fn of(position: &Position) -> Self {
        let mut dense = [0; TERM_COUNT];
        let blend = run_fastest(
            #[inline(always)]
            || {
                count_terms(position, &mut dense);
                Blend::of(position)
            },
        );
        // Which counts are zero cannot be predicted, so they are squeezed out without a branch.
        let mut sparse = [(0, 0); TERM_COUNT];
        let mut kept = 0;
        for (term, count) in (0..).zip(dense) {
            sparse[kept] = (term, count);
            kept += usize::from(count != 0);
        }
        Self {
            counts: sparse[..kept].to_vec(),
            shares: [blend.middlegame, blend.endgame]
                .map(|share| f64::from(share) / f64::from(Blend::WHOLE)),
        }
    }
}
