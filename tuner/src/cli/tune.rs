//! `highlander tune`

use super::flags::ResourceFlags;
use super::output::{self, Warnings};
use super::progress::run_with_progress;
use crate::base::error::Result;
use crate::plan::config::Config;
use crate::plan::config::flags::TuneFlags;
use crate::report::announcement;
use crate::run::store::SavedRun;
use crate::run::{Resources, Run};

/// Evolve weights, and prove the gain
///
/// With no config, engine, start or budget this is a demonstration, which starts from material-only weights.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander tune configs/overnight.toml
  highlander tune --start material --only 'mobility.*' --games 10000
  highlander tune --source src/eval.c --build make --engine ./mine --time 8h
  highlander tune --engine ./mine --target tc=10+0.1 --time 8h
  highlander tune --from results/run-001 --params wider.txt
  highlander tune --command './simulate {speed}' --params params.csv --minimize")]
pub(super) struct Args {
    #[command(flatten)]
    resources: ResourceFlags,
    #[command(flatten)]
    flags: TuneFlags,
}

pub(super) fn run(args: Args, json: bool) -> Result<()> {
    let earlier = args.flags.from.as_deref().map(SavedRun::open).transpose()?;
    earlier.iter().for_each(|run| output::warn(&run.warnings));
    let settings = earlier.as_ref().map(|run| run.plan.config());
    let (config, is_demonstration) = args.flags.into_config(settings)?;
    if is_demonstration {
        output::note(
            "This is a demonstration: the embedded engine starts knowing only what the pieces are worth,\n\
             and learns the rest from games against itself. For a real run, see `highlander tune --help`.\n",
        );
    }
    begin(config, earlier.as_ref(), &args.resources.resources(), json)
}

/// Begins the run that `config` describes, and sees it through.
pub(super) fn begin(
    config: Config,
    earlier: Option<&SavedRun>,
    resources: &Resources,
    json: bool,
) -> Result<()> {
    let (run, outset) = Run::start(config, earlier, resources, &mut Warnings)?;
    let earlier = earlier.map(|run| run.path.as_path());
    output::note(announcement(&run.plan, &outset, earlier, run.folder()));
    run_with_progress(run, resources, json)
}
