//! `highlander bench`

mod cases;
#[cfg(feature = "cluster")]
mod cluster;
mod games;
mod result_cache;
mod selection;
mod strategies;

use super::flags::ResourceFlags;
use super::output::{note, result};

use crate::base::error::Result;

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
    Strategies(strategies::Args),
}

pub(super) fn run(args: Args, json: bool) -> Result<()> {
    match args.bench {
        Bench::Games { resources, args } => {
            result(&games::run(*args, &resources.resources())?, json)
        }
        #[cfg(feature = "cluster")]
        Bench::Cluster(args) => result(&cluster::run(&args, super::flags::worker_log())?, json),
        Bench::Selection(args) => result(&selection::run(&args, note)?, json),
        Bench::Strategies(args) => result(&strategies::run(&args, &note)?, json),
    }
}
