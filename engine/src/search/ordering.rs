//! Move ordering, in stages, so that a cutoff saves generating the later moves.

use arrayvec::ArrayVec;

use super::history::{History, Place};
use super::threats::Threats;
use crate::position::{Move, Position, piece_value};

/// Fifteen queens and a king have no more.
const MOST_MOVES: usize = 15 * 27 + 10;

/// What the quiet moves of a node are ranked by.
pub(super) struct Surroundings {
    pub threats: Threats,
    /// The worth of a flight from a lesser piece, as a history score.
    pub escape: i32,
}

impl Surroundings {
    #[inline(always)]
    fn rank(&self, position: &Position, history: &History, mv: Move) -> i32 {
        history.score(Place::of(position, &self.threats, mv))
            + self.escape * self.threats.relief(mv)
    }
}

/// Moves with their rank in the upper half, so that the greatest number is the best move.
pub(super) struct Ranked(ArrayVec<i32, MOST_MOVES>);

impl Ranked {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    #[inline(always)]
    fn push(&mut self, mv: Move, rank: i32) {
        self.0.push(rank << 16 | i32::from(mv.0));
    }

    /// The most valuable victim first, and for each the least valuable attacker.
    #[inline(always)]
    pub fn add_noisy(&mut self, position: &Position) {
        position.each_noisy_move(
            #[inline(always)]
            |mv| {
                let rank = position.immediate_gain(mv) - piece_value(mv.piece()) / 16;
                self.push(mv, rank);
            },
        );
    }

    #[inline(always)]
    pub fn add_quiet(&mut self, position: &Position, rank: impl Fn(Move) -> i32) {
        position.each_quiet_move(
            #[inline(always)]
            |mv| self.push(mv, rank(mv)),
        );
    }

    #[inline(always)]
    fn keep_checks(&mut self, position: &Position) {
        let (squares, mut kept) = (position.checking_squares(), 0);
        for at in 0..self.0.len() {
            let mv = Move(self.0[at] as u16);
            self.0[kept] = self.0[at];
            kept += usize::from(squares[mv.piece() as usize].has(mv.to()));
        }
        self.0.truncate(kept);
    }

    /// Takes out the best move. One pass without branches carries it to the end.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Move> {
        let mut best = self.0.pop()?;
        for other in &mut self.0 {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        Some(Move(best as u16))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    TableMove,
    ListNoisy,
    WinningNoisy,
    Killer,
    ListQuiet,
    Quiet,
    Check,
    LosingNoisy,
}

/// Yields each pseudo-legal move once. Its two lists are kept apart, so that it fits in registers.
pub(super) struct Picker {
    pub stage: Stage,
    /// Set once the remaining quiet moves are not worth a look, unless they give check.
    pub skip_quiet: bool,
    table_move: Move,
    killer: Move,
}

impl Picker {
    #[inline(always)]
    pub fn new(table_move: Move, killer: Move) -> Self {
        Self {
            stage: Stage::TableMove,
            skip_quiet: false,
            table_move,
            killer,
        }
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        history: &History,
        around: &Surroundings,
        pending: &mut Ranked,
        losing: &mut Ranked,
    ) -> Option<Move> {
        loop {
            match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::ListNoisy;
                    if self.table_move != Move::NONE && position.is_pseudo_legal(self.table_move) {
                        return Some(self.table_move);
                    }
                }
                Stage::ListNoisy => {
                    pending.add_noisy(position);
                    self.stage = Stage::WinningNoisy;
                }
                Stage::WinningNoisy => match pending.pop() {
                    None => self.stage = Stage::Killer,
                    Some(mv) if mv == self.table_move => {}
                    Some(mv) if position.exchange_gains(mv, 0) => return Some(mv),
                    Some(mv) => losing.push(mv, position.immediate_gain(mv)),
                },
                Stage::Killer => {
                    let mv = self.killer;
                    self.stage = Stage::ListQuiet;
                    if mv != Move::NONE
                        && mv != self.table_move
                        && position.is_pseudo_legal(mv)
                        && !position.is_noisy(mv)
                        && (!self.skip_quiet || position.checks_directly(mv))
                    {
                        return Some(mv);
                    }
                }

                Stage::ListQuiet if self.skip_quiet => {
                    position.each_quiet_check(
                        #[inline(always)]
                        |mv| pending.push(mv, around.rank(position, history, mv)),
                    );
                    self.stage = Stage::Check;
                }
                Stage::Quiet if self.skip_quiet => {
                    pending.keep_checks(position);
                    self.stage = Stage::Check;
                }
                Stage::ListQuiet => {
                    pending.add_quiet(
                        position,
                        #[inline(always)]
                        |mv| around.rank(position, history, mv),
                    );
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet | Stage::Check => match pending.pop() {
                    None => self.stage = Stage::LosingNoisy,
                    Some(mv) if mv == self.table_move || mv == self.killer => {}
                    Some(mv) => return Some(mv),
                },
                Stage::LosingNoisy => return losing.pop(),
            }
        }
    }
}
