//! Who holds the title.

use serde::{Deserialize, Serialize};

use super::{Course, Duel};
use crate::base::stats::{FEW_ROUNDS, Lead};

/// A lead of this many standard errors shows one side stronger (one-sided, 95%).
const CLEAR_LEAD: f64 = 1.645;
/// Few rounds show nothing but a disaster, so what passes for one must be clearer (99.5%).
const DISASTER: f64 = 2.576;

/// The best weights so far, as far as duels can tell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Champion {
    pub values: Vec<f64>,
    /// The generation that bred it, and the kicks before that.
    pub generation: u64,
    pub cycle: u64,
    /// Its lead over the first champion, chained from challenges: an estimate that flatters, never a proof.
    pub standing: Lead,
    /// Whether the first champion was the start.
    pub began_at_start: bool,
}

impl Champion {
    /// Its lead over the start, if challenges tell of that.
    pub fn lead(&self) -> Option<Lead> {
        self.began_at_start.then_some(self.standing)
    }
}

/// Settles a challenge; returns whether the challenger is now the champion.
pub(super) fn settle_challenge(course: &mut Course, duel: &Duel, pools_evidence: bool) -> bool {
    let is_kicked = course.champion.cycle != course.ledger.kicks;
    let must_exceed = match (pools_evidence, is_kicked) {
        (false, _) => 0.0,
        (true, false) if duel.tally.rounds() < FEW_ROUNDS => -DISASTER,
        (true, false) => -CLEAR_LEAD,
        // The evidence is now on the side of the champion, who had converged.
        (true, true) => CLEAR_LEAD,
    };
    let is_crowned = duel.tally.significance() > must_exceed;
    if is_crowned {
        course.champion = Champion {
            values: duel.sides[0].clone(),
            generation: course.ledger.generations,
            cycle: course.ledger.kicks,
            standing: course.champion.standing + duel.tally.lead(),
            began_at_start: course.champion.began_at_start,
        };
    }
    is_crowned
}

#[test]
fn a_handful_of_games_does_not_overrule_pooled_evidence() {
    use crate::base::stats::{Pentanomial, Tally};
    let is_crowned = |counts: [usize; 5]| {
        let mut pairs = Pentanomial::default();
        for (half_points, count) in (0..).zip(counts) {
            (0..count).for_each(|_| pairs.record(half_points));
        }
        let duel = Duel {
            kind: super::DuelKind::Challenge,
            sides: [vec![1.0], vec![0.0]],
            rounds: 0,
            tally: Tally::Pairs(pairs),
            ends_cycle: false,
        };
        settle_challenge(&mut Course::new(vec![0.0]), &duel, true)
    };
    assert!(is_crowned([3, 0, 1, 0, 0]));
    assert!(!is_crowned([8, 0, 0, 0, 0]));
    assert!(!is_crowned([10, 10, 10, 6, 3]));
}
