//! `highlander report`

use std::path::{Path, PathBuf};

use super::output;
use crate::error::Result;
use crate::report::{Report, csv, page};
use crate::store::{Output, SavedRun};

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
        let file = Output::new(path)?.of_run(&report.saved)?;
        output::warn(file.write(&csv::render(&report.saved)?)?);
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
