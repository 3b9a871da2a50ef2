//! Which nodes and moves get less than a full search.

use super::history::MAX_HISTORY;
use crate::margins::Margins;
use crate::position::{Move, Position};

/// `256 × ln(n)`, in integers so that every machine reduces alike.
const LOGARITHMS: [i32; 64] = {
    let mut table = [0; 64];
    let (mut n, mut sum) = (2, 0);
    while n < 64 {
        // ln(n) − ln(n − 1) = 2 artanh(1/k) with k = 2n − 1, here to two terms.
        let k = 2 * n as i32 - 1;
        sum += (2 << 16) / k + (2 << 16) / (3 * k * k * k);
        table[n] = sum >> 8;
        n += 1;
    }
    table
};

/// What is known of a node before its moves are tried.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub ply: usize,
    pub depth: i32,
    pub evaluation: i32,
    /// On the principal variation: its window is not a null one.
    pub principal: bool,
    pub expects_cutoff: bool,
    /// The evaluation is better than on this side's last turn.
    pub improving: bool,
}

impl Margins {
    /// The mover is so far above beta that a shallow search would not bring it back.
    #[inline(always)]
    pub(super) fn is_far_ahead(&self, node: Node, lead: i32) -> bool {
        node.depth <= self.reverse_futility_depth
            && 2 * lead
                >= self.reverse_futility_per_ply * (2 * node.depth - i32::from(node.improving))
    }

    /// The depth of the search after a null move, if one is to be tried.
    #[inline(always)]
    pub(super) fn depth_after_null_move(&self, node: Node, lead: i32) -> Option<i32> {
        let hundredths =
            self.null_move_base + self.null_move_per_ply * node.depth + lead.min(600) / 2;
        (lead >= 0 && (2..=self.null_move_depth).contains(&node.depth))
            .then_some(node.depth - hundredths / 100)
    }

    /// Whether the quiet moves that remain are too late in the list, or too far below alpha.
    #[inline(always)]
    pub(super) fn are_quiet_moves_futile(&self, node: Node, tried: i32, alpha: i32) -> bool {
        let Node { depth, .. } = node;
        let enough = (self.move_count_base + depth * depth) >> i32::from(!node.improving);
        let hope = node.evaluation + self.futility_base + self.futility_per_ply * depth;
        (depth <= self.move_count_depth && tried > enough)
            || (depth <= self.futility_depth && hope <= alpha)
    }

    #[inline(always)]
    pub(super) fn loses_too_much(&self, node: Node, position: &Position, mv: Move) -> bool {
        let per_ply = match position.is_noisy(mv) {
            true => self.exchange_capture,
            false => self.exchange_quiet,
        };
        // A check may be a sacrifice, which takes two plies to show.
        let may_be_sacrifice = node.depth >= 2 && position.checks_directly(mv);
        node.depth <= self.exchange_depth
            && !may_be_sacrifice
            && !position.exchange_gains(mv, -per_ply * node.depth)
    }

    /// How many plies less a late move is searched, at first.
    #[inline(always)]
    pub(super) fn reduction(
        &self,
        node: Node,
        tried: i32,
        history_score: i32,
        [checks, expects_capture, is_refuted_often]: [bool; 3],
    ) -> i32 {
        if !(3..=self.reduction_depth).contains(&node.depth) {
            return 0;
        }
        let logarithm = |n: i32| LOGARITHMS[n.min(63) as usize % 64];
        let lateness = (self.reduction_scale * logarithm(node.depth) * logarithm(tried)) >> 16;
        let hundredths = self.reduction_base + lateness
            - self.reduction_history * history_score / MAX_HISTORY
            + self.reduction_cutoff * i32::from(node.expects_cutoff)
            + self.reduction_capture * i32::from(expects_capture)
            + self.reduction_refuted * i32::from(is_refuted_often)
            + 50 * i32::from(!node.improving)
            - 100 * (i32::from(node.principal) + i32::from(checks));
        (hundredths / 100).clamp(0, node.depth - 2)
    }
}
