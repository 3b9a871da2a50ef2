//! Who holds the title.

use super::{Duel, RunState};
use crate::base::stats::Estimate;

/// A lead of this many standard errors shows one side stronger (one-sided, 95%).
const CLEAR_LEAD: f64 = 1.645;

/// The best weights so far, as far as duels can tell.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Champion {
    pub values: Vec<f64>,
    /// The generation that bred it, and the kicks before that.
    pub generation: u64,
    pub cycle: u64,
    /// Its lead over the start, chained from challenges: an estimate that flatters, never a proof.
    pub standing: f64,
    /// Half the 95% interval of that. Some older runs have none.
    pub error: Option<f64>,
}

impl Champion {
    pub fn lead(&self) -> Option<Estimate> {
        let value = self.standing;
        self.error.map(|error| Estimate { value, error })
    }
}

/// Settles a challenge; returns whether the challenger is now the champion.
pub(super) fn settle_challenge(state: &mut RunState, duel: &Duel, pools_evidence: bool) -> bool {
    let is_kicked = state.champion.cycle != state.kicks;
    let must_exceed = match (pools_evidence, is_kicked) {
        (false, _) => 0.0,
        (true, false) => -CLEAR_LEAD,
        // The evidence is now on the side of the champion, who had converged.
        (true, true) => CLEAR_LEAD,
    };
    let is_crowned = duel.tally.significance() > must_exceed;
    if is_crowned {
        let lead = duel.tally.lead();
        state.champion = Champion {
            values: duel.sides[0].clone(),
            generation: state.generations,
            cycle: state.kicks,
            standing: state.champion.standing + lead.value,
            error: (state.champion.error).map(|error| libm::hypot(error, lead.error)),
        };
    }
    is_crowned
}
