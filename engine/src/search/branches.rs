//! The moves of one node: which are searched, and how deep.

use super::Searcher;
use super::history::Place;
use super::learning::Failures;
use super::ordering::{Picker, Ranked, Stage, Surroundings};
use super::pruning::Node;
use super::score::{INFINITE, MAX_EVALUATION, is_mate, mated_at};
use super::table::{Bound, TtEntry};
use super::threats::Threats;
use super::tree::Window;
use crate::cpu::Cpu;
use crate::position::{Move, Position};

/// The table's move, and the plies that it gets beyond the others.
#[derive(Clone, Copy)]
pub(super) struct Favourite {
    pub mv: Move,
    pub extension: i32,
}

impl Searcher {
    /// The entry's `evaluation` is left to the caller.
    #[inline(always)]
    pub(super) fn try_moves(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        node: Node,
        favourite: Favourite,
        (mut alpha, beta): Window,
    ) -> TtEntry {
        let (ply, frame) = (node.ply, self.frames[node.ply]);
        let around = Surroundings {
            threats: Threats::of(position),
            escape: self.margins.order_escape,
        };
        let mut picker = Picker::new(favourite.mv, frame.killer);
        let (mut pending, mut losing) = (Ranked::new(), Ranked::new());
        let (mut failures, mut tried) = (Failures::new(), 0);
        let mut found = TtEntry {
            best_move: Move::NONE,
            score: -INFINITE,
            evaluation: 0,
            depth: node.depth,
            bound: Bound::Upper,
        };
        let may_prune = ply > 0 && !position.in_check();
        let expects_capture = favourite.mv != Move::NONE && position.is_noisy(favourite.mv);

        while let Some(mv) =
            picker.next(position, &self.history, &around, &mut pending, &mut losing)
        {
            if mv == frame.left_out
                || !position.is_safe(mv)
                || (ply == 0 && self.root.excluded.contains(&mv))
            {
                continue;
            }
            self.table.prefetch(position.likely_key_after(mv));
            tried += 1;
            let place = (!position.is_noisy(mv)).then(|| Place::of(position, &around.threats, mv));
            let is_late = picker.stage != Stage::WinningNoisy && tried > 1;
            if may_prune && found.score >= -MAX_EVALUATION {
                picker.skip_quiet |= self.margins.are_quiet_moves_futile(node, tried, alpha);
                if is_late && self.margins.loses_too_much(node, position, mv) {
                    continue;
                }
            }
            if !self.budget.take_node() {
                return found;
            }
            let next = position.after(mv);
            self.frames[ply + 1].last_move = mv;
            self.frames[ply + 1].quiet_move = place;
            let extension = match favourite.extension {
                plies if plies != 0 && mv == favourite.mv => plies,
                _ => i32::from(next.in_check() && node.depth <= self.margins.check_extension_depth),
            };
            let is_refuted_often = self.frames[ply + 1].cutoffs > 2;
            let signs = [next.in_check(), expects_capture, is_refuted_often];
            let reduction = match is_late {
                true => {
                    let history = place.map_or(0, |place| self.history.score(place));
                    self.margins.reduction(node, tried, history, signs)
                }
                false => 0,
            };
            let depths = (node.depth - 1 + extension, reduction);
            let score = self.try_move(cpu, &next, node, tried > 1, depths, (alpha, beta));
            if self.budget.spent {
                return found;
            }

            found.score = found.score.max(score);
            if score > alpha {
                (alpha, found.best_move, found.bound) = (score, mv, Bound::Exact);
                if node.principal {
                    self.extend_line(mv, score, ply);
                }
                if score >= beta {
                    found.bound = Bound::Lower;
                    self.learn_from_cutoff(node, Some(mv).zip(place), &failures);
                    break;
                }
            }
            if let Some(place) = place {
                let _ = failures.try_push(place);
            }
        }

        if tried == 0 {
            found.bound = Bound::Exact;
            found.score = match frame.left_out {
                Move::NONE if position.in_check() => mated_at(ply),
                Move::NONE => 0,
                _ => alpha,
            };
        }
        found
    }

    /// The cheapest search that can show the move to be no better comes first.
    #[inline(always)]
    fn try_move(
        &mut self,
        cpu: impl Cpu,
        next: &Position,
        node: Node,
        has_rival: bool,
        (depth, reduction): (i32, i32),
        (alpha, beta): Window,
    ) -> i32 {
        let scouts = has_rival && node.depth <= self.margins.null_window_depth;
        let (mut plies, mut limit) = (depth - reduction, if scouts { alpha + 1 } else { beta });
        loop {
            self.frames[node.ply + 1].expects_cutoff =
                limit == alpha + 1 && (plies < depth || !node.expects_cutoff);
            let score = -self.score(cpu, next, (-limit, -alpha), plies, node.ply + 1);
            if self.budget.spent || score <= alpha {
                return score;
            } else if plies < depth {
                plies = depth;
            } else if score < beta && limit < beta {
                limit = beta;
            } else {
                return score;
            }
        }
    }

    /// Searches the other moves less deeply, to see whether the table's move is the only good one.
    /// An `Err` is a score of beta or more, which one of them has reached too.
    #[inline(always)]
    pub(super) fn weigh_favourite(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        node: Node,
        known: TtEntry,
        beta: i32,
    ) -> Result<i32, i32> {
        let Node { depth, ply, .. } = node;
        // Each extension may lead to another, so they end at twice the depth of the iteration.
        if !(self.margins.singular_from..=self.margins.singular_depth).contains(&depth)
            || !(1..2 * self.root.depth).contains(&ply)
            || known.best_move == Move::NONE
            || known.bound == Bound::Upper
            || known.depth < depth - 3
            || is_mate(known.score)
        {
            return Ok(0);
        }
        let bar = known.score - self.margins.singular_per_ply * depth / 10;
        self.frames[ply].left_out = known.best_move;
        let others = self.score(cpu, position, (bar - 1, bar), (depth - 1) / 2, ply);
        self.frames[ply].left_out = Move::NONE;
        if others < bar {
            let is_far_better = others < bar - self.margins.singular_double;
            Ok(1 + i32::from(is_far_better && !node.principal && ply < self.root.depth))
        } else if bar >= beta && !node.principal {
            Err(bar)
        } else {
            Ok(-i32::from(known.score >= beta || node.expects_cutoff))
        }
    }
}
