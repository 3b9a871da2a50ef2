//! A piece-square table, whose 64 slopes one build shows: they are where the pieces stand.

use highlander_engine::Position;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::texel::tables::Table;

const PIECES: [char; 6] = ['p', 'n', 'b', 'r', 'q', 'k'];
const WORTHS: [usize; 6] = [1, 3, 3, 5, 9, 0];
/// A table may count for more or less as the opponent's material goes, which has so many stages of a pawn.
const STAGES: usize = 40;
/// What turns a square's number into its place in a table: as it is, upside down, mirrored, or both.
const TURNS: [usize; 4] = [0, 56, 7, 63];
/// The share of the changes of score that a table must explain, and the fewest that tell.
const EXPLAINED: f64 = 0.6;
const FEWEST_CHANGES: usize = 40;
/// So many positions' worth of belief that a table counts alike in two stages in a row.
const SMOOTHNESS: f64 = 1.0;
/// A smaller share of the largest factor is noise.
const NEGLIGIBLE: f64 = 0.1;

/// The men of a position: each one's side, kind and square; and the stage for either side.
pub(super) struct Men(Vec<[usize; 3]>, [usize; 2]);

impl Men {
    pub fn of(position: &Position) -> Self {
        let (mut men, mut square, mut material) = (Vec::new(), 0, [0; 2]);
        for letter in position.fen().chars().take_while(|&letter| letter != ' ') {
            let side = usize::from(letter.is_lowercase());
            if let Some(kind) = PIECES
                .iter()
                .position(|one| one.eq_ignore_ascii_case(&letter))
            {
                men.push([side, kind, square]);
                (material[1 - side], square) = (material[1 - side] + WORTHS[kind], square + 1);
            }
            square += letter.to_digit(10).unwrap_or(0) as usize;
        }
        Self(men, material.map(|pawns| pawns.min(STAGES - 1)))
    }

    fn squares(&self, side: usize, kind: usize) -> impl Iterator<Item = usize> {
        let own = self.0.iter().filter(move |man| man[..2] == [side, kind]);
        own.map(|man| man[2])
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Board {
    kind: usize,
    /// For either side, the parameter of each square, and the slope in each stage.
    parameters: [Vec<Option<u32>>; 2],
    factors: [Vec<f32>; 2],
}

impl Board {
    /// What `table` is for, if it is for a kind of piece. Moving its parameters by `shifts` has
    /// changed the scores of some positions as `seen`.
    pub fn recognize(table: &Table, shifts: &[f64], seen: &[(Men, f64)]) -> Option<Self> {
        let whole: f64 = seen.iter().map(|(_, change)| change * change).sum();
        let pairs = TURNS.map(|white| TURNS.map(|black| [white, black]));
        let guesses = (0..PIECES.len()).flat_map(|kind| {
            let turns = pairs.as_flattened().iter();
            turns.filter_map(move |&turns| Self::fitted(table, shifts, seen, (kind, turns)))
        });
        let (explained, board) = guesses.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let changes = seen.iter().filter(|(_, change)| *change != 0.0).count();
        (changes >= FEWEST_CHANGES && explained > EXPLAINED * whole).then_some(board)
    }

    /// The factors that suit one guess by least squares, and the sum of squares that they explain.
    fn fitted(
        table: &Table,
        shifts: &[f64],
        seen: &[(Men, f64)],
        (kind, turns): (usize, [usize; 2]),
    ) -> Option<(f64, Self)> {
        let mut products = DMatrix::<f64>::zeros(2 * STAGES, 2 * STAGES);
        let mut sums = DVector::<f64>::zeros(2 * STAGES);
        for (men, change) in seen {
            let terms = [0, 1].map(|side| {
                let parameters =
                    (men.squares(side, kind)).filter_map(|at| table.at(at ^ turns[side]));
                (
                    side * STAGES + men.1[side],
                    parameters.map(|at| shifts[at]).sum::<f64>(),
                )
            });
            for (row, term) in terms {
                sums[row] += term * change;
                (terms.iter()).for_each(|&(column, other)| products[(row, column)] += term * other);
            }
        }
        let spring = SMOOTHNESS * products.trace() / (2 * seen.len()) as f64;
        for at in 0..2 * STAGES {
            products[(at, at)] += spring * 1e-6;
            if (at + 1) % STAGES > 0 {
                for (a, b) in [(at, at + 1), (at + 1, at)] {
                    products[(a, a)] += spring;
                    products[(a, b)] -= spring;
                }
            }
        }
        let factors = products.cholesky()?.solve(&sums);
        let least = NEGLIGIBLE * factors.amax();
        let factor = |at: usize| Some(factors[at]).filter(|one| one.abs() > least);
        let board = Self {
            kind,
            parameters: turns.map(|turn| {
                (0..64)
                    .map(|at| Some(table.at(at ^ turn)? as u32))
                    .collect()
            }),
            factors: [0, STAGES].map(|first| {
                (first..first + STAGES)
                    .map(|at| factor(at).unwrap_or(0.0) as f32)
                    .collect()
            }),
        };
        Some((factors.dot(&sums), board))
    }

    /// One for each of its pieces, so a parameter can have several.
    pub fn slopes(&self, men: &Men) -> impl Iterator<Item = (u32, f32)> {
        (0..2).flat_map(move |side| {
            let slope = move |at| {
                Some((
                    (*self.parameters[side].get(at)?)?,
                    *self.factors[side].get(men.1[side])?,
                ))
            };
            men.squares(side, self.kind)
                .filter_map(move |at: usize| slope(at))
        })
    }
}
