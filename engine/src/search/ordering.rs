//! Move ordering, in stages, so that a cutoff saves generating the later moves.

use arrayvec::ArrayVec;

use crate::position::{Move, Position, piece_value};

/// Fifteen queens and a king have no more.
const MOST_MOVES: usize = 15 * 27 + 10;
pub(super) const MAX_HISTORY: i32 = 8192;

/// How often each quiet move has caused a cutoff in this game, by side and squares.
pub(super) struct History {
    by_squares: [[i16; 64 * 64]; 2],
    /// The last refutation of each move, by its piece and target.
    replies: [[[Move; 64]; 6]; 2],
}

impl History {
    pub const EMPTY: Self = Self {
        by_squares: [[0; 64 * 64]; 2],
        replies: [[[Move::NONE; 64]; 6]; 2],
    };

    #[inline(always)]
    pub fn history_score(&self, position: &Position, mv: Move) -> i32 {
        self.by_squares[position.side_to_move() as usize][usize::from(mv.0) % 4096].into()
    }

    /// Moves the score toward `±MAX_HISTORY`, by less the closer it is.
    #[inline(always)]
    pub fn reward(&mut self, position: &Position, mv: Move, bonus: i32) {
        let score =
            &mut self.by_squares[position.side_to_move() as usize][usize::from(mv.0) % 4096];
        *score += (bonus - i32::from(*score) * bonus.abs() / MAX_HISTORY) as i16;
    }

    #[inline(always)]
    pub fn reply_to(&mut self, position: &Position, last: Move) -> &mut Move {
        let side = position.side_to_move() as usize;
        &mut self.replies[side][last.piece() as usize][last.to() as usize]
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
    pub fn add_quiet(&mut self, position: &Position, history: &History) {
        position.each_quiet_move(
            #[inline(always)]
            |mv| self.push(mv, history.history_score(position, mv)),
        );
    }

    #[inline(always)]
    pub fn add_quiet_checks(&mut self, position: &Position, history: &History) {
        position.each_quiet_check(
            #[inline(always)]
            |mv| self.push(mv, history.history_score(position, mv)),
        );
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
    Reply,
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
    reply: Move,
}

impl Picker {
    #[inline(always)]
    pub fn new(table_move: Move, killer: Move, reply: Move) -> Self {
        Self {
            stage: Stage::TableMove,
            skip_quiet: false,
            table_move,
            killer,
            reply: if reply == killer { Move::NONE } else { reply },
        }
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        history: &History,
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
                Stage::Killer | Stage::Reply => {
                    let mv;
                    (mv, self.stage) = match self.stage {
                        Stage::Killer => (self.killer, Stage::Reply),
                        _ => (self.reply, Stage::ListQuiet),
                    };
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
                    pending.add_quiet_checks(position, history);
                    self.stage = Stage::Check;
                }
                Stage::Quiet if self.skip_quiet => {
                    pending
                        .0
                        .retain(|ranked| position.checks_directly(Move(*ranked as u16)));
                    self.stage = Stage::Check;
                }
                Stage::ListQuiet => {
                    pending.add_quiet(position, history);
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet | Stage::Check => match pending.pop() {
                    None => self.stage = Stage::LosingNoisy,
                    Some(mv) if mv == self.table_move || mv == self.killer || mv == self.reply => {}
                    Some(mv) => return Some(mv),
                },
                Stage::LosingNoisy => return losing.pop(),
            }
        }
    }
}
