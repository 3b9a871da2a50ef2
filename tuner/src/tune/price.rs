//! What a game of a trial costs, by the clock. Nodes foretell that badly, since an engine may spend
//! more on reading, printing and clearing its tables than on so short a search.

use serde::{Deserialize, Serialize};

use crate::base::budget::Cost;

/// The seconds and the games of duels at the target, and of trials.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Price([(f64, u64); 2]);

impl Price {
    pub fn hear(&mut self, is_trial: bool, seconds: f64, games: u64) {
        let sums = &mut self.0[usize::from(is_trial)];
        *sums = (sums.0 + seconds, sums.1.saturating_add(games));
    }

    pub fn knows_target(&self) -> bool {
        self.0[0].1 > 0
    }

    /// Once both kinds have been timed.
    pub fn of_trial(&self) -> Option<Cost> {
        let [target, trial] = self.0.map(|(seconds, games)| seconds / games as f64);
        let share = Some(trial / target).filter(|share| share.is_finite())?;
        Some(Cost::of(share.clamp(0.001, 1000.0)))
    }
}

#[test]
fn a_trial_costs_its_share_of_the_time() {
    let mut price = Price::default();
    price.hear(false, 8.0, 2);
    assert_eq!(price.of_trial(), None);
    price.hear(true, 10.0, 40);
    price.hear(true, 30.0, 60);
    assert_eq!(price.of_trial(), Some(Cost::of(0.1)));
}
