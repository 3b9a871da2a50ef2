//! The weights of the search, declared once. Scores are in centipawns.
//!
//! A weight named `depth` is the greatest remaining depth at which its idea applies, so 0 turns the
//! idea off.

macro_rules! margins {
    ($($(#[$doc:meta])* $field:ident $name:literal $min:literal..=$max:literal;)*) => {
        #[derive(Clone, Copy)]
        pub(crate) struct Margins { $($(#[$doc])* pub $field: i32),* }

        impl Margins {
            /// The name and bounds of each, in order.
            pub const DECLARED: &[(&str, i32, i32)] = &[$(($name, $min, $max)),*];

            pub fn from_values(values: &[i32]) -> Self {
                let &[$($field),*] = values else {
                    unreachable!("weights hold one value for each margin")
                };
                Self { $($field),* }
            }
        }
    };
}

margins! {
    null_window_depth "search.null_window.depth" 0..=64;
    /// Half the width of the first window; 0 searches with none.
    aspiration_window "search.aspiration.window" 0..=100;
    check_extension_depth "search.check_extension.depth" 0..=64;
    /// A node that has no table move is searched one ply less.
    unknown_node_depth "search.unknown_node.depth" 0..=64;
    null_move_depth "search.null_move.depth" 0..=64;
    /// This and the next are in hundredths of a ply.
    null_move_base "search.null_move.base" 100..=600;
    null_move_per_ply "search.null_move.per_ply" 0..=60;
    reverse_futility_depth "search.reverse_futility.depth" 0..=16;
    reverse_futility_per_ply "search.reverse_futility.per_ply" 20..=250;
    futility_depth "search.futility.depth" 0..=16;
    futility_base "search.futility.base" 0..=300;
    futility_per_ply "search.futility.per_ply" 20..=250;
    move_count_depth "search.move_count.depth" 0..=16;
    move_count_base "search.move_count.base" 1..=20;
    reduction_depth "search.reduction.depth" 0..=64;
    /// These three are in hundredths of a ply. The scale multiplies ln(depth) × ln(moves).
    reduction_base "search.reduction.base" 0..=200;
    reduction_scale "search.reduction.scale" 0..=100;
    reduction_history "search.reduction.history" 0..=400;
    exchange_depth "search.exchange.depth" 0..=16;
    /// The loss allowed to a quiet move, and to a capture, for each ply of depth.
    exchange_quiet "search.exchange.quiet" 0..=200;
    exchange_capture "search.exchange.capture" 0..=250;
    /// The loss allowed to a capture in quiescence; 900 allows any.
    quiescence_loss "search.quiescence.loss" 0..=900;
    /// Quiescence skips a capture that falls short of alpha by more than this.
    quiescence_margin "search.quiescence.margin" 0..=1000;
    /// The most plies that are spared after a score above the window.
    aspiration_spared "search.aspiration.spared" 0..=4;
    /// The table's move is searched deeper if it is the only good one.
    singular_depth "search.singular.depth" 0..=64;
    /// The least depth at which that is looked into.
    singular_from "search.singular.from" 4..=12;
    /// By how much it must lead, in tenths for each ply of depth; and by how much more for two plies.
    singular_per_ply "search.singular.per_ply" 0..=60;
    singular_double "search.singular.double" 0..=150;
    /// More where a cutoff is expected, where the table's move captures, and after many refutations.
    reduction_cutoff "search.reduction.cutoff" 0..=250;
    reduction_capture "search.reduction.capture" 0..=200;
    reduction_refuted "search.reduction.refuted" 0..=200;
    /// What a flight from a lesser piece counts in the order of quiet moves, as a history score.
    order_escape "search.order.escape" 0..=16000;
    /// The reward for a cutoff, out of 8,192.
    history_per_ply "search.history.per_ply" 30..=600;
    /// The reward for a centipawn of evaluation, in tenths.
    history_evaluation "search.history.evaluation" 0..=100;
    /// The reward for a move that had no good answer, in percent of that for a cutoff.
    history_unanswered "search.history.unanswered" 0..=200;
    /// The evaluation is corrected by its errors in like positions.
    correction_depth "search.correction.depth" 0..=64;
    /// How fast errors are learned, in tenths.
    correction_rate "search.correction.rate" 1..=60;
    /// The largest correction by the pawns, by each side's pieces, and by the last move.
    correction_pawns "search.correction.pawns" 0..=200;
    correction_pieces "search.correction.pieces" 0..=200;
    correction_move "search.correction.move" 0..=200;
}
