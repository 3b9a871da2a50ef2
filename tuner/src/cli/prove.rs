//! `highlander prove`

use std::path::PathBuf;

use super::display::Display;
use super::flags::ResourceFlags;
use super::output::{self, Warnings};
use super::progress::leave;
use crate::base::error::Result;
use crate::plan::config::Play;
use crate::plan::config::flags::{Given, LengthFlags};
use crate::run::Run;

const USUAL_GAMES: u64 = 2000;

/// Play a run's champion against its start again, on new openings and at any limit
///
/// --games adds so many, 2,000 by default, to a proof that is undecided. All proofs of a run share one error budget, so each needs a clearer lead than the last.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander prove results/run-001 --games 4000
  highlander prove results/run-001 --tc 10+0.1 --sprt 0,5")]
pub(super) struct Args {
    /// The run folder
    dir: PathBuf,
    #[command(flatten)]
    length: LengthFlags,
    #[command(flatten)]
    resources: ResourceFlags,
    /// Go on although the book or the engine has changed
    #[arg(long)]
    accept_changes: bool,
    #[command(flatten)]
    play: Given<Play>,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let (length, resources) = (args.length.length(USUAL_GAMES)?, args.resources.resources());
    let (dir, play, accepts) = (&args.dir, &args.play, args.accept_changes);
    let (mut run, length, so_far) =
        Run::to_prove(dir, play, length, &resources, accepts, &mut Warnings)?;
    let played = 2 * so_far.rounds();
    if played > 0 {
        output::note(format!("going on with the proof after {played} games"));
    }
    let mut display = Display::of_match(played, length, resources.meter.clone());
    let outcome = run.work(&mut display);
    drop((display, run));
    let hint = "the proof is saved; the same command goes on with it";
    leave(&args.dir, outcome.map_err(|error| error.hint(hint)), json)
}
