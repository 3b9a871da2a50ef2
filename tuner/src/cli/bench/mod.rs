//! `highlander bench`

mod cases;
#[cfg(feature = "cluster")]
mod cluster;
mod evidence;
mod games;
mod result_cache;
mod selection;
mod strategies;

use super::flags::ResourceFlags;
use super::output::{note, result};

use crate::base::error::Result;
use crate::plan::config::flags::TuneFlags;

/// Measure speed, and compare the strategies
#[derive(clap::Args)]
#[command(after_help = "Example:\n  highlander bench games --threads 1")]
pub(super) struct Args {
    #[command(subcommand)]
    bench: Bench,
}

#[derive(clap::Subcommand)]
enum Bench {
    /// Games and nodes a second inside a tournament
    #[command(after_help = "Examples:
  highlander bench games --threads 1
  highlander bench games --engine stockfish --only 'Slow Mover' --nodes 1000 --games 400")]
    Games {
        #[command(flatten)]
        resources: ResourceFlags,
        #[command(flatten)]
        args: Box<games::Args>,
    },
    #[cfg(feature = "cluster")]
    Cluster(Box<cluster::Args>),
    /// The Elo that each strategy leaves unfound on simulated landscapes
    #[command(after_help = "Example:\n  highlander bench selection --case short --seeds 4")]
    Selection(selection::Args),
    /// heir against other strategies at equal processor time, in real games
    ///
    /// It takes the flags of `tune`. heir has the budget, with no proof, and each rival the time that this took. With --out, the same command goes on after a stop.
    #[command(after_help = "Example:
  highlander bench strategies --engine ./mine --nodes 3000 --games 4000 --out results/strategies")]
    Strategies {
        #[command(flatten)]
        args: strategies::Args,
        #[command(flatten)]
        resources: ResourceFlags,
        #[command(flatten)]
        flags: Box<TuneFlags>,
    },
    /// What short games tell in a processor-second, beside the results of whole ones
    ///
    /// It takes the flags of `tune`, and plays --games of each kind.
    #[command(
        after_help = "Example:\n  highlander bench evidence --engine ./mine --nodes 3000 --games 6000"
    )]
    Evidence {
        #[command(flatten)]
        resources: ResourceFlags,
        #[command(flatten)]
        flags: Box<TuneFlags>,
    },
}

pub(super) fn run(args: Args, json: bool) -> Result<()> {
    match args.bench {
        Bench::Games { resources, args } => {
            result(&games::run(*args, &resources.resources())?, json)
        }
        #[cfg(feature = "cluster")]
        Bench::Cluster(args) => result(&cluster::run(&args, super::flags::worker_log())?, json),
        Bench::Selection(args) => result(&selection::run(&args, note)?, json),
        Bench::Strategies {
            args,
            resources,
            flags,
        } => result(
            &strategies::run(*flags, &args, &resources.resources())?,
            json,
        ),
        Bench::Evidence { resources, flags } => {
            result(&evidence::run(*flags, &resources.resources())?, json)
        }
    }
}
