//! Test suites: how many positions each player solves.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::stop;
use crate::chess::arena::AnyPlayer;
use crate::chess::game::{Game, Go, Limit, Player, Reply, Trouble};
use crate::formats::suite::{self, Problem};
use crate::plan::config::flags::name_and_value;
use crate::plan::players::{self, Named, Setup};
use crate::run::store::doubt_about;

const USUAL_MILLISECONDS: u64 = 1000;
const DAY_MILLISECONDS: u64 = 86_400_000;

#[derive(clap::Args)]
pub(crate) struct SuiteFlags {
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
}

pub(crate) struct Suite {
    pub problems: Vec<Problem>,
    pub players: Vec<Named>,
    pub warnings: Vec<String>,
    go: Go,
}

/// How one player did.
#[derive(Default, Serialize)]
pub(crate) struct Sheet {
    pub name: String,
    pub solved: usize,
    pub nodes: u64,
    pub seconds: f64,
    /// The ids of the positions that were not solved.
    pub failed: Vec<String>,
    /// For each position, the move and its mark.
    #[serde(skip)]
    pub answers: Vec<String>,
}

impl SuiteFlags {
    pub fn prepare(&self) -> Result<Suite> {
        let (mut loaded, is_checked) = (suite::read(&self.file)?, !self.no_preflight);
        let all: Vec<&str> = self.players.iter().map(String::as_str).collect();
        (loaded.warnings).extend(all.iter().filter_map(|text| doubt_about(text)));
        let player = |&text: &&str| {
            let options = players::shared_options(text, &all, &self.option);
            players::resolve(
                text,
                Setup {
                    options,
                    is_checked,
                    ..Setup::default()
                },
            )
        };
        let players = all.iter().map(player).collect::<Result<Vec<_>>>()?;
        let time = Duration::from_millis(self.movetime.unwrap_or(USUAL_MILLISECONDS));
        let go = match (self.nodes.map(Limit::Nodes)).or(self.depth.map(Limit::Depth)) {
            None => Go::MoveTime(time),
            limit => players::settle_limit(&players, limit, is_checked)?.first_go(),
        };
        Ok(Suite {
            problems: loaded.items,
            players,
            warnings: loaded.warnings,
            go,
        })
    }
}

impl Suite {
    /// One search at a time, so that the players' times can be compared. `answered` hears of
    /// each, with the warning if it failed.
    pub fn solve(&self, player: &Named, answered: impl Fn(Option<String>)) -> Result<Sheet> {
        let mut any_player = AnyPlayer::new(&player.engine, &Arc::from([]))?;
        let mut sheet = Sheet {
            name: player.name.clone(),
            ..Sheet::default()
        };
        for problem in &self.problems {
            stop::check()?;
            let (answer, is_solved) = match ask(any_player.player(), problem, &self.go) {
                Ok(reply) => {
                    answered(None);
                    sheet.nodes = sheet.nodes.saturating_add(reply.nodes);
                    sheet.seconds += reply.elapsed.as_secs_f64();
                    let best = reply.best_move;
                    (problem.position.san(best), problem.is_solved_by(best))
                }
                Err(Trouble::Theirs(kind, cause)) => {
                    answered(Some(format!("{} in {}: {cause}", sheet.name, problem.id)));
                    (kind.name().to_owned(), false)
                }
                Err(Trouble::Ours(error)) => return Err(error),
            };
            sheet.solved += usize::from(is_solved);
            (sheet.failed).extend((!is_solved).then(|| problem.id.clone()));
            let mark = if is_solved { '✓' } else { '✗' };
            sheet.answers.push(format!("{answer} {mark}"));
        }
        Ok(sheet)
    }
}

fn ask(player: &mut dyn Player, problem: &Problem, go: &Go) -> Result<Reply, Trouble> {
    if !problem.position.has_legal_move() {
        return Err(Error::input(format!("{} has no legal move", problem.id)).into());
    }
    player.new_game()?;
    player.best_move(&Game::new(&problem.position), go)
}
