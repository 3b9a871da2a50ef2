//! What the search keeps about the line that it is in.

use super::Searcher;
use super::history::Place;
use crate::position::{Move, Position};

/// What the search remembers of each ply of the present line.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub evaluation: i32,
    /// The move that led here; none at the root and after a null move.
    pub last_move: Move,
    /// Its place in the history, if it was quiet.
    pub quiet_move: Option<Place>,
    /// The table's move, while the others are compared with it.
    pub left_out: Move,
    /// Whether the first move here should be enough.
    pub expects_cutoff: bool,
    /// How many of the moves of the ply before have been refuted here.
    pub cutoffs: u16,
    /// The last quiet move that caused a cutoff at this ply.
    pub killer: Move,
}

impl Frame {
    pub const EMPTY: Self = Self {
        evaluation: 0,
        last_move: Move::NONE,
        quiet_move: None,
        left_out: Move::NONE,
        expects_cutoff: false,
        cutoffs: 0,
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
}
