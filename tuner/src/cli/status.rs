//! `highlander status`

use std::path::PathBuf;

use super::{conclusion, output};
use crate::error::Result;
use crate::report::Report;
use crate::store::SavedRun;

/// Show where a run stands, without disturbing it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  highlander status results/run-001")]
pub(super) struct Args {
    /// The run folder
    dir: PathBuf,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let report = Report::new(SavedRun::open(&args.dir)?)?;
    output::warn(&report.warnings);
    conclusion::print(&report, json)
}
