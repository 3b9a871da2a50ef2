//! The search: iterative deepening here, and the tree in the modules below.

mod branches;
mod correction;
mod history;
mod learning;
mod limits;
mod ordering;
mod path;
mod pruning;
mod quiescence;
pub(crate) mod score;
mod table;
#[cfg(test)]
mod tests;
mod threats;
mod tree;

use arrayvec::ArrayVec;

use crate::cpu::{Baseline, Cpu, Modern};
use crate::eval::Evaluator;
use crate::margins::Margins;
use crate::position::{Move, Position};
use crate::weights::Weights;
use correction::Corrections;
use history::History;
use limits::Budget;
use path::Frame;
use score::{INFINITE, MAX_PLY, is_mate, mated_at};
use table::Table;

pub use limits::Limits;
pub(crate) use table::DEFAULT_MEGABYTES;

const MAX_DEPTH: u32 = 100;
/// Shallower scores swing too much for a narrow window.
const FIRST_ASPIRATION_DEPTH: u32 = 5;

type Line = ArrayVec<Move, MAX_PLY>;

/// What a search concluded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchResult {
    /// `None` only in mate and stalemate.
    pub best_move: Option<Move>,
    /// Centipawns for the side to move. A mate `n` plies away is `±(31000 − n)`.
    pub score: i32,
    /// The last depth that was searched to the end.
    pub depth: u32,
    /// The moves made.
    pub nodes: u64,
}

impl SearchResult {
    /// Full moves until the mate that was found, negative when the mover is the one mated.
    pub fn mate_in(&self) -> Option<i32> {
        score::moves_to_mate(self.score)
    }
}

/// A line of best play and its score.
#[derive(Clone, Default)]
pub(crate) struct Variation {
    pub line: Line,
    pub score: i32,
}

/// The variation under search, and the first moves that it may not take.
#[derive(Default)]
struct Root {
    line: Line,
    score: i32,
    excluded: Vec<Move>,
    /// Of the iteration.
    depth: usize,
}

/// One player: weights, transposition table and move histories. Searchers share nothing.
pub struct Searcher {
    evaluator: Box<Evaluator>,
    margins: Margins,
    table: Table,
    history: Box<History>,
    corrections: Box<Corrections>,
    budget: Budget,
    /// The positions before the one under search, back to the last irreversible move of the game.
    keys: Vec<u64>,
    frames: Box<[Frame; MAX_PLY + 1]>,
    /// The best line from each ply.
    lines: Vec<Line>,
    root: Root,
    modern: Option<Modern>,
}

impl Searcher {
    /// A searcher whose table grows as its limits call for, up to 16 MB.
    pub fn new(weights: &Weights) -> Self {
        Self {
            evaluator: Box::new(weights.evaluator()),
            margins: weights.margins(),
            table: Table::new(DEFAULT_MEGABYTES),
            history: Box::new(History::EMPTY),
            corrections: Box::new(Corrections::NONE),
            budget: Budget::new(&Limits::NONE),
            keys: Vec::with_capacity(100 + MAX_PLY),
            frames: Box::new([Frame::EMPTY; MAX_PLY + 1]),
            lines: vec![Line::new(); MAX_PLY + 1],
            root: Root::default(),
            modern: Modern::detect(),
        }
    }

    /// Empties the table, and sets the most that it may grow to.
    pub fn set_hash_megabytes(&mut self, megabytes: usize) {
        self.table = Table::new(megabytes);
    }

    /// Allocates the whole table now rather than on the clock. False if memory ran short.
    pub(crate) fn allocate_hash(&mut self) -> bool {
        self.table.allocate_all()
    }

    /// Changes the weights, and forgets what was searched with the old ones.
    pub fn set_weights(&mut self, weights: &Weights) {
        *self.evaluator = weights.evaluator();
        self.margins = weights.margins();
        self.new_game();
    }

    /// Forgets all earlier searches: from here on it behaves exactly as a new searcher would.
    pub fn new_game(&mut self) {
        self.table.new_game();
        *self.history = History::EMPTY;
        *self.corrections = Corrections::NONE;
    }

    /// Finds the best move. `history` holds the keys of the game's earlier positions, oldest first.
    pub fn search(
        &mut self,
        position: &Position,
        history: &[u64],
        limits: &Limits,
    ) -> SearchResult {
        let mut best = [Variation::default()];
        self.analyse(position, history, limits, &[], &mut best, &mut |_, _| {})
    }

    /// Fills `variations`, best first, with lines that start with different moves, none of them
    /// `barred`. There must be that many moves. `report` hears of each iteration.
    pub(crate) fn analyse(
        &mut self,
        position: &Position,
        history: &[u64],
        limits: &Limits,
        barred: &[Move],
        variations: &mut [Variation],
        report: &mut dyn FnMut(&SearchResult, &[Variation]),
    ) -> SearchResult {
        self.budget = Budget::new(limits);
        self.table.new_search(limits.expected_nodes());
        self.keys.clear();
        self.keys.extend(
            &history[history
                .len()
                .saturating_sub(position.halfmove_clock().min(100) as usize)..],
        );
        self.frames[0] = Frame::EMPTY;

        let mut result = SearchResult {
            best_move: None,
            score: 0,
            depth: 0,
            nodes: 0,
        };
        let forced = limits.target.is_some() && position.legal_moves().len() == 1;
        let mut steady_iterations = 0;
        for depth in 1..=limits.depth.clamp(1, MAX_DEPTH) {
            self.iterate(position, depth, barred, variations);
            let Some(&best_move) = variations[0].line.first() else {
                return self.without_search(position, barred);
            };
            steady_iterations = match result.best_move == Some(best_move) {
                true => steady_iterations + 1,
                false => 0,
            };
            result = SearchResult {
                best_move: Some(best_move),
                score: variations[0].score,
                depth: depth - u32::from(self.budget.spent),
                nodes: self.budget.nodes,
            };
            report(&result, variations);
            let mates = |within| {
                result
                    .mate_in()
                    .is_some_and(|moves| moves > 0 && moves as u32 <= within)
            };
            if self.budget.spent
                || limits.mate.is_some_and(mates)
                || (forced && depth >= 4)
                || self.budget.is_time_to_move(steady_iterations)
            {
                break;
            }
        }
        result
    }

    fn iterate(
        &mut self,
        position: &Position,
        depth: u32,
        barred: &[Move],
        variations: &mut [Variation],
    ) {
        self.root.depth = depth as usize;
        self.root.excluded.clear();
        self.root.excluded.extend(barred);
        for index in 0..variations.len() {
            self.root.line.clone_from(&variations[index].line);
            self.root.score = variations[index].score;
            match self.modern {
                Some(cpu) => self.aspire(cpu, position, depth),
                None => self.aspire(Baseline, position, depth),
            }
            let Some(&first) = self.root.line.first() else {
                return;
            };
            // If this move headed a later variation, that one inherits the line that it displaced.
            let same_move = |old: &Variation| old.line.first() == Some(&first);
            let later = variations[index..].iter().position(same_move).unwrap_or(0);
            variations.swap(index, index + later);
            variations[index].line.clone_from(&self.root.line);
            variations[index].score = self.root.score;
            if self.budget.spent {
                return;
            }
            if index + 1 < variations.len() {
                self.root.excluded.push(first);
            }
        }
        variations.sort_by_key(|variation| -variation.score);
    }

    /// Searches a narrow window around the last score, and widens it until the score falls inside.
    fn aspire(&mut self, cpu: impl Cpu, position: &Position, depth: u32) {
        let (guess, mut margin) = (self.root.score, self.margins.aspiration_window);
        let (mut alpha, mut beta) = (guess - margin, guess + margin);
        if depth < FIRST_ASPIRATION_DEPTH || margin == 0 || is_mate(guess) {
            (alpha, beta) = (-INFINITE, INFINITE);
        }
        let mut spared = 0;
        loop {
            let score = self.score(cpu, position, (alpha, beta), depth as i32 - spared, 0);
            margin = (2 * margin).min(2 * INFINITE);
            if self.budget.spent || (alpha < score && score < beta) {
                return;
            } else if score <= alpha {
                alpha = (score - margin).max(-INFINITE);
                spared = 0;
            } else {
                beta = (score + margin).min(INFINITE);
                spared = (spared + 1).min(self.margins.aspiration_spared);
            }
        }
    }

    /// The answer when the game is over, or the budget ended before one move had a score.
    fn without_search(&mut self, position: &Position, barred: &[Move]) -> SearchResult {
        let mut best = None;
        position.each_legal_move(|mv| {
            let gain = position.immediate_gain(mv);
            let rank = (position.exchange_gains(mv, 0), gain);
            if !barred.contains(&mv) && best.is_none_or(|(most, _)| rank > most) {
                best = Some((rank, mv));
            }
        });
        SearchResult {
            best_move: best.map(|(_, mv)| mv),
            score: match best {
                Some(_) => self.evaluate(Baseline, position),
                None if position.in_check() => mated_at(0),
                None => 0,
            },
            depth: 0,
            nodes: self.budget.nodes,
        }
    }
}
