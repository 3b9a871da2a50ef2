//! `highlander tune`

use std::path::Path;

use super::flags::ResourceFlags;
use super::output::{self, Warnings};
use super::progress::run_with_progress;
use crate::config::Config;
use crate::config::flags::TuneFlags;
use crate::error::Result;
use crate::plan::{Exact, Plan, Task};
use crate::report::words::{self, counted};
use crate::run::{Resources, Run};

/// Evolve weights, and prove the gain
///
/// With no config, engine, start or budget this is a demonstration, which starts from material-only weights.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander tune configs/overnight.toml
  highlander tune --start material --only 'mobility.*' --games 10000
  highlander tune --engine ./mine --only '*Bonus' --time 8h
  highlander tune --command './simulate {speed}' --params params.csv --minimize")]
pub(super) struct Args {
    #[command(flatten)]
    resources: ResourceFlags,
    #[command(flatten)]
    flags: TuneFlags,
}

pub(super) fn run(args: Args, json: bool) -> Result<()> {
    let (config, is_demonstration) = args.flags.into_config()?;
    if is_demonstration {
        output::note(
            "This is a demonstration: the embedded engine starts knowing only what the pieces are worth,\n\
             and learns the rest from games against itself. For a real run, see `highlander tune --help`.\n",
        );
    }
    begin(config, &args.resources.resources(), json)
}

/// Begins the run that `config` describes, and sees it through.
pub(super) fn begin(config: Config, resources: &Resources, json: bool) -> Result<()> {
    let start_name = config.start_name();
    let run = Run::start(config, resources, &mut Warnings)?;
    output::note(announcement(&run.plan, &start_name, run.folder()));
    run_with_progress(run, resources, json)
}

fn announcement(plan: &Plan, start_name: &str, folder: &Path) -> String {
    let (count, kind, seed) = (plan.space.len() as u64, plan.strategy_kind(), plan.seed());
    let budget = plan.budget().describe(plan.task.unit());
    let at_most = if plan.task.is_exact() { " at most" } else { "" };
    let method = format!("method  {kind}, seed {seed}\nbudget  {budget}{at_most}");
    let lines = match &plan.task {
        Task::Games(games) => {
            let engine = match games.engine.as_ref().map(|one| (&one.command, one.reuse)) {
                None => "the embedded engine".to_owned(),
                Some((command, Some(true))) => {
                    format!("{command}, whose processes take up new weights")
                }
                Some((command, _)) => {
                    format!("{command}, in a fresh process for each set of weights")
                }
            };
            let fitted = games.fitted_child.then_some(" and a fitted child");
            let book = games.book.as_ref().map(|book| book.to_string_lossy());
            let book = book.unwrap_or("the built-in book".into());
            vec![
                format!("tuning  {} of {engine}", counted(count, "weight")),
                format!("method  {kind}{}, seed {seed}", fitted.unwrap_or_default()),
                format!("start   {start_name}\nbudget  {budget}"),
                format!("limit   {}, from {book}", games.rules.limit),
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
                format!("fitting {} to {}", fit.model, fit.data.display()),
                method,
            ]
        }
    };
    format!("{}\nfolder  {}", lines.join("\n"), folder.display())
}
