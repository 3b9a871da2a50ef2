//! `highlander report`

use std::path::{Path, PathBuf};

use super::output;
use crate::base::error::Result;
use crate::report::{Report, csv, of_match, page};
use crate::run::store::{Output, SavedMatch, SavedRun};

/// Write the report.html of a run or a match, and its journal as CSV
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander report results/run-001
  highlander report results/run-001 --csv journal.csv")]
pub(super) struct Args {
    /// The folder of a run or a match
    dir: PathBuf,
    /// Also write the journal to this file, a row for each generation and event
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let page = match SavedMatch::is_in(&args.dir) {
        true => of_a_match(args)?,
        false => of_a_run(args)?,
    };
    if json {
        let csv = args.csv.as_deref().map(Path::to_string_lossy);
        return output::json(&serde_json::json!({ "report": page.to_string_lossy(), "csv": csv }));
    }
    [&page]
        .into_iter()
        .chain(&args.csv)
        .try_for_each(|path| output::line(path.display()))
}

fn of_a_run(args: &Args) -> Result<PathBuf> {
    let report = Report::new(SavedRun::open(&args.dir)?);
    output::warn(&report.warnings);
    if let Some(path) = &args.csv {
        let file = Output::new(path)?.of_run(&report.saved)?;
        output::warn(file.write(&csv::render(&report.saved)?)?);
    }
    page::write(&report)
}

fn of_a_match(args: &Args) -> Result<PathBuf> {
    let saved = SavedMatch::open(&args.dir)?;
    if let Some(path) = &args.csv {
        let file = (Output::new(path)?.sparing("the book", &saved.book)?)
            .sparing("the games", saved.pgn.iter().map(|(file, _)| file))?;
        output::warn(file.write(of_match::csv(&saved.result, saved.length).as_bytes())?);
    }
    page::write_match(&saved, &args.dir)
}
