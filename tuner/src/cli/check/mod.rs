//! `highlander check`

mod contents;

use std::path::PathBuf;

use super::output;
use crate::base::error::Result;
use contents::{Kind, read};

/// Read a file as the other commands would, and show what it holds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander check book.pgn.zip --as openings
  highlander check src/eval.c --as source --list
  highlander check spsa.txt --as params --list")]
pub(super) struct Args {
    /// The file to read
    file: PathBuf,
    /// What the file should hold
    #[arg(long = "as", value_name = "KIND")]
    kind: Kind,
    /// Print every entry, with tabs between its fields
    #[arg(long)]
    list: bool,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let (mut count, mut entries, mut unprinted) = (0u64, Vec::new(), String::new());
    let mut printed = Ok(());
    let (things, warnings) = read(&args.file, args.kind, &mut |entry| {
        count += 1;
        if args.list && json {
            entries.push(entry());
        } else if args.list && printed.is_ok() {
            unprinted.extend([&entry(), "\n"]);
            // A list of millions is printed as it is read.
            if unprinted.len() > 1 << 20 {
                printed = output::text(&std::mem::take(&mut unprinted));
            }
        }
    })?;
    printed?;
    output::warn(&warnings);
    if json {
        let mut result = serde_json::json!({ "count": count, "warnings": warnings });
        if args.list {
            result["entries"] = entries.into();
        }
        output::json(&result)
    } else if args.list {
        output::text(&unprinted)
    } else {
        let plural = if count == 1 { "" } else { "s" };
        output::line(format!("{}: {count} {things}{plural}", args.file.display()))
    }
}
