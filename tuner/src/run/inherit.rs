//! What a new run takes over from an earlier one, once its plan is made.

use serde_json::Value;

use super::State;

use crate::plan::Plan;
use crate::run::store::{Fingerprints, SavedRun};

use crate::tune::{Champion, Tuning};

/// What a result counts for once the engine, or the program, has changed.
const WORTH_AFTER_CHANGE: f64 = 0.5;

/// Sets `tuning` at the first values of its plan, with all that still applies of an `earlier` run.
/// Gives the number of parameters about which it has evidence.
pub(super) fn inherit(
    tuning: &mut Tuning,
    plan: &Plan,
    earlier: Option<&SavedRun>,
    now: Fingerprints,
) -> usize {
    let mut champion = Champion {
        values: plan.first_values(),
        ..Champion::default()
    };
    let is_start = champion.values == plan.space.start();
    champion.began_at_start = is_start;
    let Some(earlier) = earlier else {
        return if is_start {
            0
        } else {
            tuning.inherit(champion, &Value::Null, 0.0)
        };
    };
    let then = earlier.checkpoint.fingerprints;
    let is_same_code = (then.engine, then.function) == (now.engine, now.function);
    let aim = |plan: &Plan| {
        (
            plan.kind,
            plan.task.games().map(|games| games.rules.limit),
            plan.config().minimize,
        )
    };
    let saved = match earlier.state() {
        State::Tune(saved) if aim(&earlier.plan) == aim(plan) => &saved.strategy,
        _ => &Value::Null,
    };
    tuning.inherit(
        champion,
        saved,
        if is_same_code {
            1.0
        } else {
            WORTH_AFTER_CHANGE
        },
    )
}
