//! The settings, and how to repeat the run.

use maud::html;

use super::Section;
use crate::base::budget::Budget;
use crate::plan::config::{Config, FitConfig, OptionValue};
use crate::plan::{Exact, Task};
use crate::report::next::path_word;
use crate::report::progress::Fact;
use crate::report::{Report, words};
use crate::system::secrets::{MASK, masked, may_be_secret};

pub(super) fn section(report: &Report) -> Option<Section> {
    let saved = &report.saved;
    let is_timed = matches!(saved.plan.budget, Budget::Time(_))
        || (saved.plan.task.games()).is_some_and(|games| !games.rules.limit.is_deterministic());
    let config = without_secrets(saved.plan.config().clone());
    let body = html! {
        dl .settings { @for (label, text) in settings(report, &config) { dt { (label) } dd { (text) } } }
        p .purpose {
            "Repeat the run"
            @if report.state().course().is_some_and(|course| course.period.start.count > 0) {
                " (its budget was changed on the way, so the result will differ)"
            } @else if is_timed {
                " (it depends on a clock, so the result will differ)"
            }
        }
        pre .command { "highlander tune " (path_word(&saved.path.join("config.toml"))) }
        p .purpose { "Export the journal" }
        pre .command { "highlander report " (report.folder_word()) " --csv journal.csv" }
        details { summary { "config.toml" } pre .scroll { (config.to_toml().unwrap_or_default()) } }
    };
    Some(Section::new("settings", "Settings", body))
}

/// The page is made to be passed on.
fn without_secrets(mut config: Config) -> Config {
    if let Some(engine) = &mut config.engine {
        engine.command = masked(&engine.command);
        for (name, value) in &mut engine.options {
            if may_be_secret(name, &value.to_string()) {
                *value = OptionValue::Text(MASK.to_owned());
            }
        }
    }
    if let Some(command) = &mut config.command {
        command.run = masked(&command.run);
    }
    config
}

/// A fit's formula, or its simulator's command.
pub(super) fn model(report: &Report, fit: &FitConfig) -> String {
    let command = report.saved.plan.config().command.as_ref();
    command.map_or_else(|| fit.model.clone(), |command| masked(&command.run))
}

fn settings(report: &Report, config: &Config) -> Vec<Fact> {
    let (plan, vocabulary) = (&report.saved.plan, report.vocabulary);
    let (mut facts, mut strategy) = (Vec::new(), plan.kind.to_string());
    match &plan.task {
        Task::Games(games) => {
            let engine = config.engine.as_ref().map(|engine| engine.command.clone());
            facts.push(("Engine", engine.unwrap_or("embedded".to_owned())));
            let options = config.engine.iter().flat_map(|engine| &engine.options);
            let options: Vec<_> = options
                .map(|(name, value)| format!("{name}={value}"))
                .collect();
            facts.extend((!options.is_empty()).then(|| ("Options", options.join(", "))));
            facts.push(("Limit", games.rules.limit.to_string()));
            let rungs = report.view().games_by_limit().into_iter();
            let rungs: Vec<_> = rungs
                .map(|(limit, games)| format!("{} at {limit}", words::grouped(games)))
                .collect();
            facts.extend((rungs.len() > 1).then(|| ("Games", rungs.join(", "))));
            let book = games.book.as_ref().map(|book| book.display().to_string());
            facts.push(("Book", book.unwrap_or("built in".to_owned())));
            strategy.extend(games.fitted_child.then_some(", with a fitted child"));
        }
        Task::Noisy(function) | Task::Exact(Exact::Score(function)) => {
            facts.extend((config.command.iter()).map(|command| ("Command", command.run.clone())));
            facts.push(("Goal", words::goal(function, &plan.task)));
        }
        Task::Exact(Exact::Fit(fit)) => {
            facts.push(("Model", model(report, fit)));
            facts.push(("Data", fit.data.display().to_string()));
        }
    }
    let budget = match plan.budget {
        Budget::Count(count) => vocabulary.count(count),
        Budget::Time(span) => span.into(),
    };
    let tuned = words::counted(plan.space.len() as u64, vocabulary.weight);
    facts.extend([
        ("Start", report.saved.checkpoint.start_name.clone()),
        ("Tuned", tuned),
        ("Strategy", strategy),
        ("Budget", budget),
        ("Seed", plan.seed.to_string()),
    ]);
    facts
}
