//! What a new run takes over from an earlier one, once its plan is made.

use super::State;
use crate::base::error::Result;
use crate::plan::{Kind, Plan};
use crate::run::store::{Fingerprints, SavedRun};
use crate::tune::strategy::Lessons;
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
) -> Result<usize> {
    let mut champion = Champion {
        values: plan.first_values(),
        ..Champion::default()
    };
    let is_start = champion.values == plan.space.start();
    champion.began_at_start = is_start;
    let Some(earlier) = earlier else {
        if !is_start {
            tuning.inherit(champion, &[]);
        }
        return Ok(0);
    };
    let then = earlier.checkpoint.fingerprints;
    let is_same_code = (then.engine, then.function) == (now.engine, now.function);
    let lessons = lessons(earlier, plan, is_same_code)?;
    let is_known = |name: &str| lessons.iter().flatten().any(|all| all.knows(name));
    let known = plan.space.iter().filter(|one| is_known(&one.name)).count();
    tuning.inherit(champion, &lessons);
    Ok(known)
}

/// For each rung of `plan`, what the earlier run learned at the same limit.
fn lessons(earlier: &SavedRun, plan: &Plan, is_same_code: bool) -> Result<Vec<Option<Lessons>>> {
    let (State::Tune(saved), Kind::Tune(kind)) = (earlier.state(), earlier.plan.kind) else {
        return Ok(Vec::new());
    };
    let mut strategy = earlier.plan.strategy(kind)?;
    strategy.restore(saved.strategy.clone())?;
    let mut all = strategy.lessons();
    if !is_same_code {
        all.iter_mut()
            .for_each(|lessons| lessons.discount(WORTH_AFTER_CHANGE));
    }
    let (old, new) = (earlier.plan.limits(), plan.limits());
    if old.is_empty() && new.is_empty() {
        let has_same_goal = earlier.plan.config().minimize == plan.config().minimize;
        return Ok(vec![all.pop().filter(|_| has_same_goal)]);
    }
    let at = |limit| all.get(old.iter().position(|old| old == limit)?).cloned();
    Ok(new.iter().map(at).collect())
}
