//! `highlander book`

use super::output;
use crate::base::error::{Error, Result};
use crate::chess::arena::thread_pool;
use crate::chess::openings::generate;
use crate::plan::config::DEFAULT_SEED;

/// Print distinct, roughly balanced openings as EPD
///
/// They depend on the seed and on the embedded engine, not on the threads.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  highlander book --count 500 --seed 7 > book.epd")]
pub(super) struct Args {
    /// How many positions
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The source of all chance
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Lines at a time [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let mut positions = Vec::new();
    thread_pool(args.threads)?.install(|| {
        generate(args.count as usize, args.seed, |position| {
            if json {
                positions.push(position.epd());
                return Ok::<_, Error>(true);
            }
            output::text_if_read(&(position.epd() + "\n"))
        })
    })?;
    if json {
        output::json(&serde_json::json!({ "count": positions.len(), "positions": positions }))
    } else {
        Ok(())
    }
}
