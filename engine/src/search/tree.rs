//! Principal-variation search. Once the budget is spent, scores mean nothing and nothing is stored.

use super::Searcher;
use super::branches::Favourite;
use super::pruning::Node;
use super::score::{INFINITE, MAX_PLY, is_mate, mated_at};
use crate::cpu::Cpu;
use crate::position::{Move, Position};

/// The open interval of scores that matter.
pub(super) type Window = (i32, i32);

impl Searcher {
    /// The score of a position for its mover, which is only a bound when outside the window.
    #[inline(always)]
    pub(super) fn score(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        window: Window,
        depth: i32,
        ply: usize,
    ) -> i32 {
        self.lines[ply].clear();
        if ply > 0 && self.is_drawn(position) {
            0
        } else if depth <= 0 || ply >= MAX_PLY {
            self.quiesce(cpu, position, window, ply)
        } else {
            cpu.run(
                #[inline(always)]
                move || self.visit(cpu, position, window, depth, ply),
            )
        }
    }

    #[inline(always)]
    fn visit(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        (alpha, beta): Window,
        mut depth: i32,
        ply: usize,
    ) -> i32 {
        let principal = beta - alpha > 1;
        // No mate from here can be shorter than one already found.
        if mated_at(ply) >= beta || -mated_at(ply + 1) <= alpha {
            return if mated_at(ply) >= beta { beta } else { alpha };
        }
        // What is known of the position does not hold with its best move left out.
        let is_whole = self.frames[ply].left_out == Move::NONE;
        let known = self.table.probe(position.key(), ply).filter(|_| is_whole);
        if let Some(known) = known
            && !principal
            && known.depth >= depth
            && known.settles(alpha, beta)
            && position.halfmove_clock() < 90
        {
            return known.score;
        }
        let table_move = match known {
            _ if ply == 0 && !self.root.line.is_empty() => self.root.line[0],
            Some(known) => known.best_move,
            None => Move::NONE,
        };
        if table_move == Move::NONE
            && ply > 0
            && is_whole
            && (4..=self.margins.unknown_node_depth).contains(&depth)
        {
            depth -= 1;
        }
        let plain = match known {
            _ if position.in_check() => -INFINITE,
            Some(known) => known.evaluation,
            None if is_whole => self.evaluate(cpu, position),
            None => 0,
        };
        if is_whole {
            self.frames[ply].evaluation = self.corrected(position, plain, ply);
        }
        let evaluation = self.frames[ply].evaluation;
        self.frames[ply + 1].killer = Move::NONE;
        self.frames[ply + 1].cutoffs = 0;
        let node = Node {
            ply,
            depth,
            evaluation,
            principal,
            expects_cutoff: self.frames[ply].expects_cutoff,
            improving: ply < 2 || evaluation > self.frames[ply - 2].evaluation,
        };

        let mut favourite = Favourite {
            mv: table_move,
            extension: 0,
        };
        if is_whole {
            self.learn_from_evaluation(node);
            let estimate = match known {
                Some(known) if known.settles(evaluation, evaluation) => known.score,
                _ => evaluation,
            };
            if let Some(score) = self.cut_early(cpu, position, node, estimate, beta) {
                return score;
            }
        }
        if let Some(known) = known {
            match self.weigh_favourite(cpu, position, node, known, beta) {
                Ok(plies) => favourite.extension = plies,
                Err(score) => return score,
            }
        }

        self.keys.push(position.key());
        let mut found = self.try_moves(cpu, position, node, favourite, (alpha, beta));
        self.keys.pop();
        if is_whole && !self.budget.spent && (ply > 0 || self.root.excluded.is_empty()) {
            found.evaluation = plain;
            self.learn_from_result(position, node, &found);
            self.table.store(position.key(), ply, found);
        }
        found.score
    }

    /// Reverse futility and the null move: a score of beta or more, without trying a move.
    #[inline(always)]
    fn cut_early(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        node: Node,
        estimate: i32,
        beta: i32,
    ) -> Option<i32> {
        if node.principal || position.in_check() || is_mate(beta) || is_mate(estimate) {
            return None;
        }
        let ply = node.ply;
        if self.margins.is_far_ahead(node, estimate - beta) {
            return Some((estimate + beta) / 2);
        }
        let depth = self.margins.depth_after_null_move(node, estimate - beta)?;
        // With only pawns, passing may well be the best move.
        if self.frames[ply].last_move == Move::NONE
            || position.non_pawn_pieces(position.side_to_move()).is_empty()
            || !self.budget.take_node()
        {
            return None;
        }
        let next = &mut self.frames[ply + 1];
        (next.last_move, next.quiet_move) = (Move::NONE, None);
        next.expects_cutoff = !node.expects_cutoff;
        self.keys.push(position.key());
        let passed = position.after_null_move();
        let score = -self.score(cpu, &passed, (-beta, 1 - beta), depth, ply + 1);
        self.keys.pop();
        (score >= beta).then_some(if is_mate(score) { beta } else { score })
    }
}
