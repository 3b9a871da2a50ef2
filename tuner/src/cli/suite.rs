//! `highlander suite`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;
use serde_json::json;

use super::flags::name_and_value;
use super::output;
use super::players::{self, Named};
use crate::arena::{AnyPlayer, Engine};
use crate::error::{Error, Result};
use crate::formats::suite::{self, Problem};
use crate::game::uci::preflight;
use crate::game::{Game, Go, Limit, Player, Reply, Trouble};
use crate::stop;

const USUAL_MILLISECONDS: u64 = 1000;
const DAY_MILLISECONDS: u64 = 86_400_000;

/// Run an EPD test suite for any players, and show solved, nodes and time side by side
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  highlander suite wac.epd default material uci:stockfish --movetime 100"
)]
pub(super) struct Args {
    /// Positions with best moves (bm) or moves to avoid (am)
    file: PathBuf,
    /// default, material, a weight file, a run folder, NAME=VALUE,NAME=VALUE, or uci:CMD
    #[arg(default_value = "default")]
    players: Vec<String>,
    /// Nodes a position
    #[arg(long, value_name = "N", group = "limit", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Depth of every search
    #[arg(long, value_name = "N", group = "limit", value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: Option<u32>,
    /// Milliseconds a position [default: 1000]
    #[arg(long, value_name = "MS", group = "limit", value_parser = clap::value_parser!(u64).range(1..=DAY_MILLISECONDS))]
    movetime: Option<u64>,
    /// A UCI option for each player that is a UCI engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option: Vec<(String, String)>,
    /// Do not check the engines first
    #[arg(long)]
    no_preflight: bool,
    /// Also show each player's move in each position
    #[arg(long)]
    list: bool,
}

/// How one player did.
#[derive(Default, Serialize)]
struct Sheet {
    name: String,
    solved: usize,
    nodes: u64,
    seconds: f64,
    /// The ids of the positions that were not solved.
    failed: Vec<String>,
    /// For each position, the move and its mark.
    #[serde(skip)]
    answers: Vec<String>,
}

impl Args {
    fn limit(&self) -> Option<Limit> {
        self.nodes
            .map(Limit::Nodes)
            .or(self.depth.map(Limit::Depth))
    }

    fn player(&self, text: &str) -> Result<Named> {
        let is_uci = |text: &str| text.starts_with("uci:");
        // With no UCI engine among the players, an option must be refused, not dropped.
        let takes_options = is_uci(text) || !self.players.iter().any(|other| is_uci(other));
        let options = if takes_options {
            self.option.clone()
        } else {
            Vec::new()
        };
        let player = players::resolve(text, None, options, !self.no_preflight)?;
        if let (Engine::Uci(engine), Some(limit), false) =
            (&player.engine, self.limit(), self.no_preflight)
        {
            preflight::check_limit(engine, &[], limit)?;
        }
        Ok(player)
    }
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let loaded = suite::read(&args.file)?;
    output::warn(&loaded.warnings);
    let problems = loaded.items;
    let players = args.players.iter().map(|text| args.player(text));
    let players = players.collect::<Result<Vec<_>>>()?;
    let time = Duration::from_millis(args.movetime.unwrap_or(USUAL_MILLISECONDS));
    let go = args.limit().map_or(Go::MoveTime(time), Limit::first_go);

    // One search at a time, so that the players' times can be compared.
    let bar = ProgressBar::new((problems.len() * players.len()) as u64)
        .with_finish(ProgressFinish::AndClear);
    let sheets = players
        .into_iter()
        .map(|player| sit(player, &problems, &go, &bar));
    let sheets = sheets.collect::<Result<Vec<_>>>()?;
    drop(bar);
    if json {
        return output::json(&json!({ "positions": problems.len(), "players": sheets }));
    }
    output::text(&table(&problems, &sheets, args.list))
}

fn sit(player: Named, problems: &[Problem], go: &Go, bar: &ProgressBar) -> Result<Sheet> {
    let mut any_player = AnyPlayer::new(&player.engine, &Arc::from([]))?;
    let mut sheet = Sheet {
        name: player.name,
        ..Sheet::default()
    };
    for problem in problems {
        stop::check()?;
        let (answer, is_solved) = match ask(any_player.player(), problem, go) {
            Ok(reply) => {
                sheet.nodes = sheet.nodes.saturating_add(reply.nodes);
                sheet.seconds += reply.elapsed.as_secs_f64();
                (
                    problem.position.san(reply.best_move),
                    problem.is_solved_by(reply.best_move),
                )
            }
            Err(Trouble::Theirs(kind, cause)) => {
                bar.suspend(|| {
                    output::warn([format!("{} in {}: {cause}", sheet.name, problem.id)])
                });
                (kind.name().to_owned(), false)
            }
            Err(Trouble::Ours(error)) => return Err(error),
        };
        sheet.solved += usize::from(is_solved);
        sheet
            .failed
            .extend((!is_solved).then(|| problem.id.clone()));
        sheet
            .answers
            .push(format!("{answer} {}", if is_solved { '✓' } else { '✗' }));
        bar.inc(1);
    }
    Ok(sheet)
}

fn ask(player: &mut dyn Player, problem: &Problem, go: &Go) -> Result<Reply, Trouble> {
    if !problem.position.has_legal_move() {
        return Err(Error::input(format!("{} has no legal move", problem.id)).into());
    }
    player.new_game()?;
    player.best_move(&Game::new(&problem.position), go)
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

    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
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
