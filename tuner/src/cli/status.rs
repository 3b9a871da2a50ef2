//! `highlander status`

use std::path::PathBuf;

use super::{conclusion, output};
use crate::base::error::Result;
use crate::report::Report;
use crate::run::store::{SavedMatch, SavedRun};

/// Show where a run or a match stands, without disturbing it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  highlander status results/run-001")]
pub(super) struct Args {
    /// The folder of a run or a match
    dir: PathBuf,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    if SavedMatch::is_in(&args.dir) {
        return super::r#match::status(&args.dir, json);
    }
    let report = Report::new(SavedRun::open(&args.dir)?);
    output::warn(&report.warnings);
    conclusion::print(&report, json)
}
