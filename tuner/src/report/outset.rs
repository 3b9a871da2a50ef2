//! What is said of a run before it starts.

use std::path::Path;

use super::words::{self, counted};
use crate::plan::{Exact, Games, Plan, Task};
use crate::run::Outset;
use crate::tune::provable_gain;

pub(crate) fn announcement(
    plan: &Plan,
    outset: &Outset,
    earlier: Option<&Path>,
    folder: &Path,
) -> String {
    let start_name = &outset.start_name;
    let (count, kind, seed) = (plan.space.len() as u64, plan.kind, plan.seed);
    let budget = plan.budget.describe(plan.task.unit());
    let at_most = if plan.task.is_exact() { " at most" } else { "" };
    let method = format!("method  {kind}, seed {seed}\nbudget  {budget}{at_most}");
    let mut lines = match &plan.task {
        Task::Games(games) => {
            let engine = match games.engine.as_ref().map(|one| (&one.command, one.reuse)) {
                None => "the embedded engine".to_owned(),
                Some((command, _)) if games.engine.iter().any(|one| one.builder.is_some()) => {
                    format!("{command}, in a copy of the source for each set of weights")
                }
                Some((command, Some(true))) => {
                    format!("{command}, whose processes take up new weights")
                }
                Some((command, _)) => {
                    format!("{command}, in a fresh process for each set of weights")
                }
            };
            let fitted = games.fitted_child.then_some(" and a fitted child");
            vec![
                format!("tuning  {} of {engine}", counted(count, "weight")),
                format!("method  {kind}{}, seed {seed}", fitted.unwrap_or_default()),
                format!("start   {start_name}\nbudget  {budget}"),
                limits(plan, games, outset),
            ]
        }
        Task::Noisy(function) | Task::Exact(Exact::Score(function)) => {
            let (tuned, goal) = (
                counted(count, "parameter"),
                words::goal(function, &plan.task),
            );
            let command = function.command.as_ref().map_or("", |command| &command.run);
            vec![format!("tuning  {tuned} for {goal} of {command}"), method]
        }
        Task::Exact(Exact::Fit(fit)) => {
            vec![
                format!("fitting {} to {}", plan.model_name(fit), fit.data.display()),
                method,
            ]
        }
    };
    lines.extend(earlier.map(|run| match outset.known {
        0 if plan.task.games().is_some() => format!(
            "from    the champion of {}, which has no evidence on these weights at this limit",
            run.display()
        ),
        0 => format!("from    the best values of {}", run.display()),
        known => format!(
            "from    the champion of {}, with its evidence on {known} of {count}",
            run.display()
        ),
    }));
    format!("{}\nfolder  {}", lines.join("\n"), folder.display())
}

fn limits(plan: &Plan, games: &Games, outset: &Outset) -> String {
    let book = games.book.as_ref().map(|book| book.to_string_lossy());
    let book = book.unwrap_or("the built-in book".into());
    let label = if plan.config().target.is_some() {
        "target"
    } else {
        "limit "
    };
    let mut lines = vec![format!("{label}  {}, from {book}", games.rules.limit)];
    let reason = outset.findings.target_reason.iter();
    lines.extend(
        reason.map(|reason| format!("        chosen since {reason}; give --target for another")),
    );
    let trials = plan.config().ladder.last().filter(|_| games.fitted_child);
    lines.extend(trials.map(|rung| {
        format!(
            "trials  {}, at {}% of the cost",
            rung.limit.0,
            words::rounded(100.0 * rung.cost, 2)
        )
    }));
    lines.extend(plan.check().map(|(limit, _)| format!("check   {limit}")));
    if let Some((games, elo)) =
        (outset.findings.games).map(|games| provable_gain(games, plan.check().is_some()))
    {
        let games = words::grouped(games);
        lines.push(format!(
            "proof   up to {games} games, enough to prove a gain of {elo:.0} Elo or more"
        ));
    }
    lines.join("\n")
}
