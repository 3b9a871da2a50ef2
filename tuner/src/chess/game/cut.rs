//! Ends a game of tuning as soon as it has shown what it will.

use serde::{Deserialize, Serialize};

/// A game is cut once both players in turn see the expected score moved so far from where it began,
/// and at the latest after so many plies. With half as many, the weights of an evaluation no longer show.
const SHIFT: f64 = 0.12;
const MOST_PLIES: usize = 48;

/// The centipawns that stand for odds of e to 1, in the engine's own scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScoreScale(pub f64);

impl ScoreScale {
    /// From 0 to 1.
    pub fn expected(self, centipawns: i32) -> f64 {
        1.0 / (1.0 + libm::exp(-f64::from(centipawns) / self.0))
    }

    /// Whether a game with these scores for White, one a ply, has gone on long enough.
    pub fn cuts(self, scores: &[Option<i32>]) -> bool {
        let [Some(first), Some(second), .., Some(before), Some(last)] = *scores else {
            return false;
        };
        let start = self.expected(first).midpoint(self.expected(second));
        let [before, last] = [before, last].map(|score| self.expected(score) - start);
        before.min(last) >= SHIFT || before.max(last) <= -SHIFT || scores.len() >= MOST_PLIES
    }
}

#[test]
fn a_game_is_cut_when_both_players_see_a_change_and_not_for_a_lead_that_it_began_with() {
    let cuts =
        |scores: &[i32]| ScoreScale(200.0).cuts(&Vec::from_iter(scores.iter().copied().map(Some)));
    // 100 centipawns are 62.2%, and 250 are 77.7%.
    assert!(cuts(&[0, 0, 100, 100]) && cuts(&[100, 100, 250, 250]) && cuts(&[100, 100, -10, -10]));
    assert!(!cuts(&[0, 0, 90, 300]) && !cuts(&[0, 0, 300, -300]) && !cuts(&[100, 100, 110, 110]));
    assert!(cuts(&[0; 48]) && !cuts(&[0; 47]) && !ScoreScale(200.0).cuts(&[None; 60]));
}
