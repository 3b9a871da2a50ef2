//! The search of captures that ends every line, so that only quiet positions are evaluated.

use cozy_chess::Piece;

use super::Searcher;
use super::ordering::Ranked;
use super::score::{INFINITE, MAX_EVALUATION, MAX_PLY, mated_at};
use super::table::{Bound, TtEntry};
use super::tree::Window;
use crate::cpu::{Cpu, run_fastest};
use crate::position::{Move, Position};

impl Position {
    /// Whether the mover is out of check and has no capture or promotion that wins material. No
    /// weights have a say.
    pub fn is_quiet(&self) -> bool {
        let mut quiet = !self.in_check();
        run_fastest(
            #[inline(always)]
            || self.each_noisy_move(|mv| quiet = quiet && !self.exchange_gains(mv, 1)),
        );
        quiet
    }
}

impl Searcher {
    #[inline(always)]
    pub(super) fn evaluate(&mut self, cpu: impl Cpu, position: &Position) -> i32 {
        let evaluation = cpu.run(
            #[inline(always)]
            move || self.evaluator.evaluate(position),
        );
        evaluation.clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// A position in check has no evaluation, and keeps `-INFINITE`.
    #[inline(always)]
    pub(super) fn corrected(&self, position: &Position, plain: i32, ply: usize) -> i32 {
        if position.in_check() {
            return plain;
        }
        let correction = (self.corrections).of(position, self.frames[ply].last_move, &self.margins);
        (plain + correction).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    #[inline(always)]
    pub(super) fn quiesce(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        window: Window,
        ply: usize,
    ) -> i32 {
        cpu.run(
            #[inline(always)]
            move || self.visit_leaf(cpu, position, window, ply),
        )
    }

    #[inline(always)]
    fn visit_leaf(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        (mut alpha, beta): Window,
        ply: usize,
    ) -> i32 {
        #[cfg(test)]
        if self.table.textbook {
            return self.evaluate(cpu, position);
        }
        if ply >= MAX_PLY {
            return self.evaluate(cpu, position);
        }
        let in_check = position.in_check();
        let plain = match self.table.probe(position.key(), ply) {
            Some(known) if known.settles(alpha, beta) => return known.score,
            _ if in_check => -INFINITE,
            Some(known) => known.evaluation,
            None => self.evaluate(cpu, position),
        };
        let evaluation = self.corrected(position, plain, ply);
        let mut found = TtEntry {
            best_move: Move::NONE,
            score: evaluation.max(mated_at(ply)),
            evaluation: plain,
            depth: 0,
            bound: Bound::Upper,
        };
        if found.score < beta {
            alpha = alpha.max(found.score);
            let mut moves = Ranked::new();
            moves.add_noisy(position);
            let mut quiet_listed = false;
            loop {
                // Quiet moves are tried only until one escapes mate.
                let facing_mate = found.score < -MAX_EVALUATION;
                let Some(mv) = moves.pop().filter(|_| facing_mate || !quiet_listed) else {
                    if quiet_listed || !facing_mate {
                        break;
                    }
                    moves.add_quiet(position, |mv| i32::from(mv.piece() == Piece::King));
                    quiet_listed = true;
                    continue;
                };
                let hope =
                    evaluation + position.immediate_gain(mv) + self.margins.quiescence_margin;
                if !in_check && hope <= alpha && !position.checks_directly(mv) {
                    found.score = found.score.max(hope.min(MAX_EVALUATION));
                    continue;
                }
                self.table.prefetch(position.likely_key_after(mv));
                if !(facing_mate || position.exchange_gains(mv, -self.margins.quiescence_loss))
                    || !position.is_safe(mv)
                {
                    continue;
                }
                if !self.budget.take_node() {
                    return 0;
                }
                let next = position.after(mv);
                self.frames[ply + 1].last_move = mv;
                let score = match next.is_insufficient_material() {
                    true => 0,
                    false => -self.quiesce(cpu, &next, (-beta, -alpha), ply + 1),
                };
                if self.budget.spent {
                    return 0;
                }
                found.score = found.score.max(score);
                if score > alpha {
                    (alpha, found.best_move) = (score, mv);
                    if score >= beta {
                        break;
                    }
                }
            }
        }
        if found.score >= beta {
            found.bound = Bound::Lower;
        }
        self.table.store(position.key(), ply, found);
        found.score
    }
}
