//! Labels for the positions of a game whose search scores are known.
//!
//! A game's result is mostly decided long after any one position, which makes it a noisy label. The
//! scores of the next few moves say more about that position (Sutton's TD(λ)).

/// How much of a label comes from what happened after the position's own search.
const LAMBDA: f32 = 0.9;
/// The lead, in centipawns, that stands for odds of e to 1.
const CENTIPAWNS_PER_LOGIT: f32 = 220.0;

/// White's expected score at each ply, given each ply's search score from White's side, and the
/// result from 0 to 1.
pub(crate) fn smoothed_labels(white_scores: &[i32], result: f32) -> Vec<f32> {
    let mut labels = vec![0.0; white_scores.len()];
    let mut later = result;
    for (label, &score) in labels.iter_mut().zip(white_scores).rev() {
        let expected = 1.0 / (1.0 + libm::expf(-score as f32 / CENTIPAWNS_PER_LOGIT));
        later = LAMBDA * later + (1.0 - LAMBDA) * expected;
        *label = later;
    }
    labels
}

#[test]
fn labels_lean_toward_the_result_as_the_end_nears() {
    let labels = smoothed_labels(&[0; 100], 1.0);
    assert!(labels.is_sorted() && (labels[0] - 0.5).abs() < 0.001 && labels[99] > 0.9);
}
