//! Turns a checkpoint of format 1 into one of today's. Nothing else knows that there was such a format.
//!
//! Journals and matches have kept their form.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::budget::{Cost, Spent};
use crate::base::error::{Error, Result};
use crate::base::ledger::Portrait;

use crate::plan::{Exact, Kind, Plan, Task};
use crate::run::State;
use crate::tune::strategy::Strategy;

/// The fingerprint of the embedded engine in the runs that kept none.
const FIRST_EMBEDDED: u32 = 3_659_426_524;

/// Gives `checkpoint` the `state` that its `snapshot` stands for, and `plan` today's settings.
pub(super) fn from_format_1(checkpoint: &mut Value, plan: &mut Plan) -> Result<()> {
    let old = checkpoint["snapshot"].clone();
    let objects = [
        "/ledger/leg",
        "/ledger/champion",
        "/strategy",
        "/objective",
        "/scoreboard",
    ];
    if !checkpoint["fingerprints"].is_object()
        || !(objects.iter()).all(|place| old.pointer(place).is_some_and(Value::is_object))
    {
        return Err(Error::input("a part of it is missing"));
    }
    if plan.task.is_embedded() && checkpoint["fingerprints"]["embedded"].is_null() {
        checkpoint["fingerprints"]["embedded"] = json!(FIRST_EMBEDDED);
    }
    // Other losses than the sum of squares are reckoned differently now.
    if matches!(&plan.task, Task::Exact(Exact::Fit(fit)) if !fit.is_plain())
        && checkpoint["evaluations"].is_object()
    {
        checkpoint["evaluations"]["current_from"] = checkpoint["evaluations"]["bytes"].clone();
    }
    let mut ledger = old["ledger"].clone();
    ledger["spent"] = spent(&ledger["spent"])?;
    let mut evaluations = old["objective"].clone();
    evaluations["faults"] = old["scoreboard"]["faults"].clone();
    evaluations["measurements"] = or(&old["scoreboard"]["measurements"], json!([]));
    let mut state: State = read(&match (plan.task.is_exact(), plan.kind) {
        (false, Kind::Tune(kind)) => {
            tuning(&old, ledger, evaluations, (plan, plan.strategy(kind)?))?
        }
        _ => minimizing(&old, ledger, evaluations, plan)?,
    })?;
    if let State::Tune(saved) = &mut state {
        saved.course.drop_refuted(&plan.space.start());
    }
    checkpoint["state"] = json!(state);
    Ok(())
}

fn tuning(
    old: &Value,
    ledger: Value,
    evaluations: Value,
    (plan, mut strategy): (&Plan, Box<dyn Strategy>),
) -> Result<Value> {
    let (mut course, mut judge) = (ledger.clone(), old["objective"].clone());
    course["spent_when_proved"] = spent(&ledger["spent_when_proved"])?;
    (course["duel_pace"], course["checks"]) = (ledger["pace"].clone(), json!([]));
    course["period"] = ledger["leg"].clone();
    course["period"]["start"] = spent(&ledger["leg"]["start"])?;
    course["is_probing"] = json!(ledger["probing"]["round"].is_object());
    let champion = &ledger["champion"];
    let (value, error) = (&champion["standing"], or(&champion["error"], json!(0)));
    course["champion"]["standing"] = json!({ "value": value, "error": error });
    course["champion"]["began_at_start"] = json!(!champion["error"].is_null());
    let judge = if judge["tuning"].is_object() {
        let due = [&ledger["leg"]["fits"], &ledger["leg"]["start"]["count"]];
        judge["fits"] = json!({ "due": due, "probing": ledger["probing"] });
        let cheap: Vec<u64> = read(&or(&ledger["cheap_games"], json!([])))?;
        let rungs = plan.config().ladder.iter().map(|rung| rung.limit.0.spec());
        judge["other_games"] = rungs.zip(cheap).collect();
        judge["proof_openings"] = or(&judge["proof_openings"], json!([]));
        judge["counters"] = old["scoreboard"].clone();
        json!({ "games": judge })
    } else {
        json!({ "scores": [evaluations, judge] })
    };
    course["ledger"] = ledger;
    strategy.restore(of_today(&old["strategy"], strategy.save())?)?;
    let (portrait, strategy) = (strategy.portrait(), strategy.save());
    Ok(
        json!({ "tune": { "course": course, "portrait": portrait, "strategy": strategy, "judge": judge } }),
    )
}

fn minimizing(old: &Value, ledger: Value, evaluations: Value, plan: &mut Plan) -> Result<Value> {
    let best: Vec<f64> = read(&ledger["best"])?;
    // `adaptive` had an evolution of its own. Today's search for the task goes on from its best values.
    let was_adaptive = old["strategy"]["version"] == "1";
    plan.edit(|config| {
        config.strategy.take_if(|_| was_adaptive);
        Ok(())
    })?;
    let (mut search, plain) = plan.search()?;
    match &mut search {
        Some(search) if was_adaptive && best.len() == plan.space.len() => {
            search.adopt(&plain.plain_values(&best))
        }
        Some(search) => search.restore(of_today(&old["strategy"], search.save())?)?,
        None => {}
    }
    let mut portrait = Portrait {
        parent: best,
        insights: Vec::new(),
        ..search
            .as_ref()
            .map(|one| one.portrait())
            .unwrap_or_default()
    };
    portrait.has_converged |=
        (was_adaptive || search.is_none()) && old["strategy"]["has_converged"] == true;
    // A fit descends anew from its best values.
    let needs_start = ledger["spent"]["count"] == 0 || plan.config().fit.is_some();
    let mut fit = old["scoreboard"]["fit"].clone();
    if fit["plot"].is_object() {
        for list in ["more_plots", "correlations", "outliers"] {
            fit[list] = or(&fit[list], json!([]));
        }
        fit["plot"]["band"] = or(&fit["plot"]["band"], json!([]));
    }
    Ok(json!({ "minimize": {
        "needs_start": needs_start, "idle": or(&ledger["idle"], json!(0)), "ledger": ledger, "portrait": portrait,
        "search": search.map(|one| one.save()), "evaluations": evaluations, "fit": fit,
    } }))
}

/// The state of a strategy. The heir of format 1 was another, so a `fresh` one begins at its parent.
fn of_today(old: &Value, mut fresh: Value) -> Result<Value> {
    let parent: Vec<f64> = match old["version"].as_str() {
        Some("heir-1" | "heir-2") => read(&old["parent"])?,
        Some("ladder-1") => read(&old["lines"][0]["parent"])?,
        _ => return Ok(old.clone()),
    };
    let weights = fresh
        .get_mut("weights")
        .and_then(Value::as_array_mut)
        .filter(|all| all.len() == parent.len());
    for (weight, value) in weights
        .ok_or_else(|| Error::input("its parent has other weights than the run"))?
        .iter_mut()
        .zip(parent)
    {
        weight["origin"] = json!(value);
    }
    Ok(fresh)
}

/// The cost was the count, and so many thousandths `extra`.
fn spent(old: &Value) -> Result<Value> {
    let (count, extra): (u64, i64) = (read(&old["count"])?, old["extra"].as_i64().unwrap_or(0));
    Ok(json!(Spent {
        count,
        cost: Cost::of(count as f64 + extra as f64 / 1000.0),
        seconds: read(&old["seconds"])?,
    }))
}

fn or(value: &Value, absent: Value) -> Value {
    if value.is_null() {
        absent
    } else {
        value.clone()
    }
}

fn read<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T> {
    T::deserialize(value).map_err(Error::input)
}
