//! `highlander report`

use std::path::{Path, PathBuf};

use super::output;
use crate::error::Result;
use crate::report::{Report, csv, page};
use crate::store::{SavedRun, check_is_not_of_run, write_atomically};

/// Write a run's report.html, and its journal as CSV
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander report results/run-001
  highlander report results/run-001 --csv journal.csv")]
pub(super) struct Args {
    /// The run folder
    dir: PathBuf,
    /// Also write the journal to this file, a row for each generation and event
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let report = Report::new(SavedRun::open(&args.dir)?)?;
    output::warn(&report.warnings);
    if let Some(path) = &args.csv {
        check_is_not_of_run(path)?;
        write_atomically(path, &csv::render(&report.saved)?)?;
    }
    let page = page::write(&report)?;
    if json {
        let csv = args.csv.as_deref().map(Path::to_string_lossy);
        return output::json(&serde_json::json!({ "report": page.to_string_lossy(), "csv": csv }));
    }
    [&page]
        .into_iter()
        .chain(&args.csv)
        .try_for_each(|path| output::line(path.display()))
}
