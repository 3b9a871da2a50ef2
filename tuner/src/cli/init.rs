//! `highlander init`

use super::output;
use crate::base::error::Result;
use crate::plan::starter;

/// Print a commented config that works as it is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  highlander init --engine ./mine > tune.toml")]
pub(super) struct Args {
    /// A UCI engine, whose options become the parameters [default: the embedded engine]
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let (text, warning) = starter::config(args.engine.as_deref())?;
    output::warn(warning);
    if json {
        output::json(&serde_json::json!({ "config": text }))
    } else {
        output::text(&text)
    }
}
