//! `highlander suite`

use indicatif::{ProgressBar, ProgressFinish};
use serde_json::json;

use super::output;
use crate::base::error::Result;
use crate::formats::suite::Problem;
use crate::run::suite::{Sheet, SuiteFlags};

/// Run an EPD test suite for any players, and show solved, nodes and time side by side
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  highlander suite wac.epd default material uci:stockfish --movetime 100"
)]
pub(super) struct Args {
    #[command(flatten)]
    flags: SuiteFlags,
    /// Also show each player's move in each position
    #[arg(long)]
    list: bool,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let suite = args.flags.prepare()?;
    output::warn(&suite.warnings);
    let (problems, players) = (&suite.problems, suite.players.iter());
    let bar = ProgressBar::new((problems.len() * players.len()) as u64)
        .with_finish(ProgressFinish::AndClear);
    let answered = |warning: Option<String>| {
        warning.inspect(|warning| bar.suspend(|| output::warn([warning])));
        bar.inc(1);
    };
    let sheets = players.map(|player| suite.solve(player, answered));
    let sheets = sheets.collect::<Result<Vec<_>>>()?;
    drop(bar);
    if json {
        return output::json(&json!({ "positions": problems.len(), "players": sheets }));
    }
    output::text(&table(problems, &sheets, args.list))
}

/// A column for each player.
fn table(problems: &[Problem], sheets: &[Sheet], lists_moves: bool) -> String {
    let row = |title: &str, cell: &dyn Fn(&Sheet) -> String| -> Vec<String> {
        std::iter::once(title.to_owned())
            .chain(sheets.iter().map(cell))
            .collect()
    };
    let mut rows = vec![row("", &|sheet| sheet.name.clone())];
    for (index, problem) in problems.iter().enumerate().filter(|_| lists_moves) {
        rows.push(row(&problem.id, &|sheet| sheet.answers[index].clone()));
    }
    rows.push(row("solved", &|sheet| {
        format!("{}/{}", sheet.solved, problems.len())
    }));
    rows.push(row("nodes", &|sheet| sheet.nodes.to_string()));
    rows.push(row("seconds", &|sheet| format!("{:.2}", sheet.seconds)));

    let width = |column| super::layout::column_width(&rows, column);
    let widths: Vec<usize> = (0..=sheets.len()).map(width).collect();
    let mut text = String::new();
    for row in &rows {
        text += &format!("{:<1$}", row[0], widths[0]);
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            text += &format!("   {cell:>width$}");
        }
        text.push('\n');
    }
    text
}
