//! Principal-variation search. Once the budget is spent, scores mean nothing and nothing is stored.

use arrayvec::ArrayVec;

use super::Searcher;
use super::ordering::{Picker, Ranked, Stage};
use super::path::Frame;
use super::pruning::Node;
use super::score::{INFINITE, MAX_EVALUATION, MAX_PLY, is_mate, mated_at};
use super::table::{Bound, TtEntry};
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
        let known = self.table.probe(position.key(), ply);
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
            && (4..=self.margins.unknown_node_depth).contains(&depth)
        {
            depth -= 1;
        }
        let evaluation = match known {
            _ if position.in_check() => -INFINITE,
            Some(known) => known.evaluation,
            None => self.evaluate(cpu, position),
        };
        self.frames[ply].evaluation = evaluation;
        self.frames[ply + 1].killer = Move::NONE;
        let node = Node {
            depth,
            evaluation,
            principal,
            improving: ply < 2 || evaluation > self.frames[ply - 2].evaluation,
        };

        self.keys.push(position.key());
        let estimate = match known {
            Some(known) if known.settles(evaluation, evaluation) => known.score,
            _ => evaluation,
        };
        let score = match self.cut_early(cpu, position, node, estimate, beta, ply) {
            Some(score) => score,
            None => self.try_moves(cpu, position, node, table_move, (alpha, beta), ply),
        };
        self.keys.pop();
        score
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
        ply: usize,
    ) -> Option<i32> {
        if node.principal || position.in_check() || is_mate(beta) || is_mate(estimate) {
            return None;
        }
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
        self.frames[ply + 1].last_move = Move::NONE;
        let score = -self.score(
            cpu,
            &position.after_null_move(),
            (-beta, 1 - beta),
            depth,
            ply + 1,
        );
        (score >= beta).then_some(if is_mate(score) { beta } else { score })
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        node: Node,
        table_move: Move,
        (mut alpha, beta): Window,
        ply: usize,
    ) -> i32 {
        let Frame {
            last_move, killer, ..
        } = self.frames[ply];
        let mut picker = Picker::new(
            table_move,
            killer,
            *self.history.reply_to(position, last_move),
        );
        let (mut pending, mut losing) = (Ranked::new(), Ranked::new());
        let mut failed_quiet = ArrayVec::<Move, 32>::new();
        let (mut best, mut best_move, mut tried) = (-INFINITE, Move::NONE, 0);
        let may_prune = ply > 0 && !position.in_check();

        while let Some(mv) = picker.next(position, &self.history, &mut pending, &mut losing) {
            if !position.is_safe(mv) || (ply == 0 && self.root.excluded.contains(&mv)) {
                continue;
            }
            self.table.prefetch(position.likely_key_after(mv));
            tried += 1;
            let late = picker.stage != Stage::WinningNoisy && tried > 1;
            if may_prune && best >= -MAX_EVALUATION {
                picker.skip_quiet |= self.margins.are_quiet_moves_futile(node, tried, alpha);
                if late && self.margins.loses_too_much(node, position, mv) {
                    continue;
                }
            }
            if !self.budget.take_node() {
                return 0;
            }
            let next = position.after(mv);
            self.frames[ply + 1].last_move = mv;
            let extends = next.in_check() && node.depth <= self.margins.check_extension_depth;
            let depth = node.depth - 1 + i32::from(extends);
            let reduction = match late {
                true => {
                    let history_score = self.history.history_score(position, mv);
                    self.margins
                        .reduction(node, tried, history_score, next.in_check())
                }
                false => 0,
            };
            let scouts = tried > 1 && node.depth <= self.margins.null_window_depth;

            // The cheapest search that can show the move to be no better comes first.
            let mut attempt = (depth - reduction, if scouts { alpha + 1 } else { beta });
            let score = loop {
                let score = -self.score(cpu, &next, (-attempt.1, -alpha), attempt.0, ply + 1);
                if self.budget.spent {
                    return 0;
                } else if score > alpha && attempt.0 < depth {
                    attempt.0 = depth;
                } else if score > alpha && score < beta && attempt.1 < beta {
                    attempt.1 = beta;
                } else {
                    break score;
                }
            };

            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, mv);
                if node.principal {
                    self.extend_line(mv, score, ply);
                }
                if score >= beta {
                    self.learn_from_cutoff(position, mv, &failed_quiet, node.depth, ply);
                    break;
                }
            }
            if !position.is_noisy(mv) {
                let _ = failed_quiet.try_push(mv);
            }
        }

        if tried == 0 {
            return if position.in_check() {
                mated_at(ply)
            } else {
                0
            };
        }
        if ply > 0 || self.root.excluded.is_empty() {
            let found = TtEntry {
                best_move,
                score: best,
                evaluation: node.evaluation,
                depth: node.depth,
                bound: match best_move {
                    Move::NONE => Bound::Upper,
                    _ if best >= beta => Bound::Lower,
                    _ => Bound::Exact,
                },
            };
            self.table.store(position.key(), ply, found);
        }
        best
    }
}
