//! The last generation's games, for the report.

use serde::{Deserialize, Serialize};

use crate::tune::strategy::{Generation, Results};

const CROSSTABLE_PLAYERS: usize = 25;

/// The last generation's games, for its first players.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Crosstable {
    /// `points[a][b]` is what `a` scored against `b`, one point a game.
    pub points: Vec<Vec<f64>>,
    /// The parent's row, if it played.
    pub parent: Option<usize>,
}

pub(super) fn crosstable(generation: &Generation, results: &Results, parent: &[f64]) -> Crosstable {
    let (Results::Pairs(scores) | Results::Hinted { scores, .. }) = results else {
        return Crosstable::default();
    };
    let shown = &generation.candidates[..generation.candidates.len().min(CROSSTABLE_PLAYERS)];
    let mut points = vec![vec![0.0; shown.len()]; shown.len()];
    for (&(a, b), score) in generation
        .pairings
        .iter()
        .zip(scores)
        .filter(|((a, b), _)| *a.max(b) < shown.len())
    {
        // A game that was cut short has no result, so its pair gets the nearest that there is.
        let score = (4.0 * score.clamp(0.0, 1.0)).round() / 4.0;
        points[a][b] += 2.0 * score;
        points[b][a] += 2.0 * (1.0 - score);
    }
    Crosstable {
        points,
        parent: shown.iter().position(|candidate| candidate == parent),
    }
}
