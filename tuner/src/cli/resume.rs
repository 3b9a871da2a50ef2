//! `highlander resume`

use std::path::PathBuf;

use super::flags::ResourceFlags;
use super::output::{self, Warnings};
use super::progress::run_with_progress;
use crate::base::error::{Error, Result};
use crate::plan::config::flags::BudgetFlags;
use crate::run::store::{SavedMatch, SavedRun};
use crate::run::{KeptMatch, Run};

/// Continue a run or a match, extend a finished one, or branch from a saved generation
///
/// --games, --evaluations and --time give the new total, not an amount to add.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander resume results/run-001
  highlander resume results/run-001 --games 100000
  highlander resume results/run-001 --generation 40 --out results/branch")]
pub(super) struct Args {
    /// The folder of a run or a match
    dir: PathBuf,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    resources: ResourceFlags,
    /// Branch from the checkpoint of this generation
    #[arg(long, value_name = "N", requires = "out")]
    generation: Option<u64>,
    /// The folder of the branch
    #[arg(long, value_name = "NEW_DIR")]
    out: Option<PathBuf>,
    /// Go on although the book or the engine has changed
    #[arg(long)]
    accept_changes: bool,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let resources = args.resources.resources();
    if SavedMatch::is_in(&args.dir) {
        if args.out.is_some() {
            return Err(Error::in_file(&args.dir, "a match cannot be branched"));
        }
        let kept = KeptMatch::resume(
            &args.dir,
            args.budget.of_match()?,
            args.accept_changes,
            &mut Warnings,
        )?;
        output::note(format!(
            "resuming after {} games",
            2 * kept.saved.result.pairs.pairs()
        ));
        return super::r#match::see_through(kept, &args.dir, &resources, json);
    }
    let saved = SavedRun::take_up(&args.dir, args.generation, args.out.as_deref())?;
    let mut run = Run::resume(saved, &resources, args.accept_changes, &mut Warnings)?;
    run.set_budget(|config| args.budget.over(config))?;
    let (plan, state) = (&run.plan, run.view().state.ledger());
    let (unit, generation, count) = (plan.task.unit(), state.generations, state.spent.count);
    output::note(if state.finished {
        format!("The run is finished; a larger --{unit} or --time extends it.")
    } else {
        let budget = plan.budget.describe(unit);
        format!("resuming at generation {generation}, after {count} {unit}; the budget is {budget}")
    });
    run_with_progress(run, &resources, json)
}
