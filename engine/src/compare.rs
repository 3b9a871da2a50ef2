//! Textbook searches, one idea apart, to show what each idea saves. The playing search shares no
//! code with them and pays nothing for them.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::book::Book;
use crate::eval::Evaluator;
use crate::position::{Move, Position, piece_value};
use crate::search::score::{INFINITE, MATE};
use crate::weights::Weights;

/// Each level has the ideas of those before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Level {
    Minimax,
    AlphaBeta,
    Ordering,
    Table,
    Book,
}

impl Level {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Minimax, "minimax"),
        (Self::AlphaBeta, "alpha-beta"),
        (Self::Ordering, "+ move ordering"),
        (Self::Table, "+ transposition table"),
        (Self::Book, "+ book"),
    ];
}

/// The cost of searching some positions, and what was found.
#[derive(Default)]
pub(crate) struct Effort {
    pub nodes: u64,
    pub leaves: u64,
    pub elapsed: Duration,
    /// One for each position; none where the book answered.
    pub scores: Vec<Option<i32>>,
}

struct Plain<'a> {
    level: Level,
    evaluator: &'a mut Evaluator,
    /// The least and the most that a position is worth at a depth.
    table: HashMap<(u64, u32), (i32, i32)>,
    /// The last move to cause a cutoff at each depth.
    killers: Vec<Move>,
    effort: &'a mut Effort,
}

pub(crate) fn measure(
    level: Level,
    positions: &[Position],
    depth: u32,
    book: Option<&Book>,
) -> Effort {
    let mut evaluator = Weights::default().evaluator();
    let mut effort = Effort::default();
    let started = Instant::now();
    for position in positions {
        let known =
            level >= Level::Book && book.is_some_and(|book| !book.moves(position).is_empty());
        let mut plain = Plain {
            level,
            evaluator: &mut evaluator,
            table: HashMap::new(),
            killers: vec![Move::NONE; depth as usize + 1],
            effort: &mut effort,
        };
        let score = (!known).then(|| plain.search(position, depth, -INFINITE, INFINITE));
        effort.scores.push(score);
    }
    effort.elapsed = started.elapsed();
    effort
}

impl Plain<'_> {
    fn search(&mut self, position: &Position, depth: u32, alpha: i32, beta: i32) -> i32 {
        if depth == 0 {
            self.effort.leaves += 1;
            return self.evaluator.evaluate(position);
        }
        if self.level < Level::Table {
            return self.expand(position, depth, alpha, beta);
        }
        let key = (position.key(), depth);
        let (least, most) = *self.table.get(&key).unwrap_or(&(-INFINITE, INFINITE));
        if least >= beta || least == most {
            return least;
        } else if most <= alpha {
            return most;
        }
        let score = self.expand(position, depth, alpha, beta);
        let least = if score > alpha { score } else { least };
        let most = if score < beta { score } else { most };
        self.table.insert(key, (least, most));
        score
    }

    fn expand(&mut self, position: &Position, depth: u32, alpha: i32, beta: i32) -> i32 {
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            self.effort.leaves += 1;
            return if position.in_check() { -MATE } else { 0 };
        }
        if self.level >= Level::Ordering {
            let killer = self.killers[depth as usize];
            moves.sort_by_key(|&mv| match position.immediate_gain(mv) {
                0 => -i32::from(mv == killer),
                gain => piece_value(mv.piece()) / 16 - gain,
            });
        } else {
            // The generator puts captures first, which is already an ordering.
            moves.sort_by_key(|mv| (mv.from(), mv.to()));
        }
        let mut best = -INFINITE;
        for mv in moves {
            self.effort.nodes += 1;
            best = best.max(-self.search(&position.after(mv), depth - 1, -beta, -alpha.max(best)));
            if best >= beta && self.level >= Level::AlphaBeta {
                if !position.is_capture(mv) {
                    self.killers[depth as usize] = mv;
                }
                break;
            }
        }
        best
    }
}
