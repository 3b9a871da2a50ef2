//! What a finished node teaches the history and the corrections.

use arrayvec::ArrayVec;

use super::Searcher;
use super::history::{MAX_HISTORY, Place};
use super::pruning::Node;
use super::score::is_mate;
use super::table::{Bound, TtEntry};
use crate::position::{Move, Position};

/// The first quiet moves of a node that were searched and caused no cutoff.
pub(super) type Failures = ArrayVec<Place, 32>;

impl Searcher {
    #[inline(always)]
    fn bonus(&self, depth: i32) -> i32 {
        (self.margins.history_per_ply * (3 * depth - 1) / 3).min(MAX_HISTORY / 4)
    }

    #[inline(always)]
    pub(super) fn learn_from_cutoff(
        &mut self,
        node: Node,
        quiet: Option<(Move, Place)>,
        failures: &Failures,
    ) {
        let (bonus, frame) = (self.bonus(node.depth), &mut self.frames[node.ply]);
        frame.cutoffs = frame.cutoffs.saturating_add(1);
        if let Some((mv, place)) = quiet {
            frame.killer = mv;
            self.history.reward(place, bonus);
            for &other in failures {
                self.history.reward(other, -bonus);
            }
        }
    }

    /// The quiet move that led here is credited with what it did to the evaluation.
    #[inline(always)]
    pub(super) fn learn_from_evaluation(
        &mut self,
        Node {
            evaluation, ply, ..
        }: Node,
    ) {
        if let Some(place) = self.frames[ply].quiet_move
            && let before = self.frames[ply - 1].evaluation
            && !is_mate(before)
            && !is_mate(evaluation)
        {
            let gain = (-evaluation - before).clamp(-100, 100);
            (self.history).reward(place, gain * self.margins.history_evaluation / 10);
        }
    }

    #[inline(always)]
    pub(super) fn learn_from_result(&mut self, position: &Position, node: Node, found: &TtEntry) {
        let frame = self.frames[node.ply];
        if let Some(place) = frame.quiet_move.filter(|_| found.bound == Bound::Upper) {
            // No answer to it was good enough.
            let bonus = self.bonus(node.depth) * self.margins.history_unanswered / 100;
            self.history.reward(place, bonus);
        }
        // What a capture wins is no fault of the evaluation.
        if node.depth <= self.margins.correction_depth
            && !position.in_check()
            && !is_mate(found.score)
            && (found.best_move == Move::NONE || !position.is_noisy(found.best_move))
            && found.settles(node.evaluation, node.evaluation)
        {
            let error = (found.score - node.evaluation) * self.margins.correction_rate / 10;
            (self.corrections).learn(position, frame.last_move, error, node.depth);
        }
    }
}
