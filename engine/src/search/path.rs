//! What the search keeps about the line that it is in.

use super::Searcher;
use crate::position::{Move, Position};

/// What the search remembers of each ply of the present line.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub evaluation: i32,
    /// The move that led here; none at the root and after a null move.
    pub last_move: Move,
    /// The last quiet move that caused a cutoff at this ply.
    pub killer: Move,
}

impl Frame {
    pub const EMPTY: Self = Self {
        evaluation: 0,
        last_move: Move::NONE,
        killer: Move::NONE,
    };
}

impl Searcher {
    /// A position that has occurred even once is scored as a draw: what was best then is best now.
    #[inline(always)]
    pub(super) fn is_drawn(&self, position: &Position) -> bool {
        let reversible = position.halfmove_clock() as usize;
        if reversible >= 100 {
            return !position.in_check() || position.has_legal_move();
        }
        let mut back = 4;
        while back <= reversible.min(self.keys.len()) {
            if self.keys[self.keys.len() - back] == position.key() {
                return true;
            }
            back += 2;
        }
        position.is_insufficient_material()
    }

    pub(super) fn extend_line(&mut self, mv: Move, score: i32, ply: usize) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        // The root's own line outlives an iteration that breaks off.
        let line = match ply {
            0 => {
                self.root.score = score;
                &mut self.root.line
            }
            _ => &mut above[ply],
        };
        line.clear();
        line.push(mv);
        line.extend(below[0].iter().copied());
    }

    #[inline(always)]
    pub(super) fn learn_from_cutoff(
        &mut self,
        position: &Position,
        mv: Move,
        failed: &[Move],
        depth: i32,
        ply: usize,
    ) {
        if position.is_noisy(mv) {
            return;
        }
        self.frames[ply].killer = mv;
        *self.history.reply_to(position, self.frames[ply].last_move) = mv;
        let bonus = (150 * depth - 50).min(1200);
        self.history.reward(position, mv, bonus);
        for &other in failed {
            self.history.reward(position, other, -bonus);
        }
    }
}
