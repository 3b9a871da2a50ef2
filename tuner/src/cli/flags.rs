//! Flags that several subcommands share.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use crate::arena::{Server, WorkerLog};
use crate::config::{Budget, Config, Play, Span};
use crate::error::{Error, Result};
use crate::game::TimeControl;
use crate::objective::Length;
use crate::run::Venue;
use crate::stats::{Sprt, SprtModel};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Switch {
    On,
    Off,
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Play")]
pub(super) struct PlayFlags {
    /// Nodes a move
    #[arg(long, value_name = "N", group = "limit")]
    pub nodes: Option<u64>,
    /// Depth of every search
    #[arg(long, value_name = "N", group = "limit")]
    pub depth: Option<u32>,
    /// A clock: seconds and increment, as in 1+0.01 or 40/60
    #[arg(long, group = "limit")]
    pub tc: Option<TimeControl>,
    /// Openings in EPD, FEN or PGN, also zipped or gzipped [default: the built-in book]
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// End games whose result both players agree on [default: on]
    #[arg(long)]
    pub adjudicate: Option<Switch>,
}

impl PlayFlags {
    /// `play` with these flags over it.
    pub fn over(&self, mut play: Play) -> Result<Play> {
        let given = Play {
            nodes: self.nodes,
            depth: self.depth,
            tc: self.tc,
            ..Play::default()
        };
        if let Some(limit) = given.limit()? {
            play.set_limit(limit);
        }
        play.book = self.book.clone().or(play.book);
        play.adjudicate = self
            .adjudicate
            .map(|switch| switch == Switch::On)
            .or(play.adjudicate);
        Ok(play)
    }
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub(super) struct BudgetFlags {
    /// The whole budget in games: tuning, challenges and proof
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The whole budget in evaluations of a command or a formula
    #[arg(long, value_name = "N")]
    evaluations: Option<u64>,
    /// The whole budget in running time, as in 8h or 1h30m
    #[arg(long)]
    time: Option<Span>,
}

impl BudgetFlags {
    pub fn budget(&self) -> Option<Budget> {
        self.games
            .or(self.evaluations)
            .map(Budget::Count)
            .or(self.time.map(Budget::Time))
    }

    /// The budget, if one was given in a unit that suits the run of `config`.
    pub fn budget_for(&self, config: &Config) -> Result<Option<Budget>> {
        match (config.is_of_function(), self.games, self.evaluations) {
            (true, Some(_), _) => {
                Err(Error::input("this run plays no games").hint("give --evaluations"))
            }
            (false, _, Some(_)) => {
                Err(Error::input("--evaluations is for a command or a fit").hint("give --games"))
            }
            _ => Ok(self.budget()),
        }
    }
}

#[derive(clap::Args)]
pub(super) struct VenueFlags {
    /// Games at a time [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    server: Server,
}

/// Prints news of workers, over the progress bar if there is one.
pub(super) fn worker_log() -> WorkerLog {
    let clear_line = if std::io::stderr().is_terminal() {
        "\r\x1b[2K"
    } else {
        ""
    };
    Arc::new(move |news| super::output::note(format!("{clear_line}{news}")))
}

impl VenueFlags {
    pub fn venue(&self) -> Result<Venue> {
        Ok(Venue {
            threads: self.threads,
            cluster: self
                .server
                .url
                .is_some()
                .then(|| (self.server.clone(), worker_log())),
            ..Venue::default()
        })
    }
}

#[derive(clap::Args)]
pub(super) struct LengthFlags {
    /// Games to play, rounded up to whole pairs
    #[arg(long, value_name = "N", conflicts_with = "sprt", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// Play until a sequential test decides between two hypotheses
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// The kind of Elo that --sprt is in [default: normalized]
    #[arg(long, requires = "sprt")]
    sprt_model: Option<SprtModel>,
}

impl LengthFlags {
    pub fn length(&self, usual_games: u64) -> Result<Length> {
        let Some(text) = &self.sprt else {
            return Ok(Length::Pairs(self.games.unwrap_or(usual_games).div_ceil(2)));
        };
        let elo = |text: &str| {
            text.trim()
                .parse::<f64>()
                .ok()
                .filter(|elo| elo.abs() <= 1000.0)
        };
        match text
            .split_once(',')
            .and_then(|(low, high)| elo(low).zip(elo(high)))
        {
            Some((elo0, elo1)) if elo0 < elo1 => Ok(Length::Sprt(Sprt {
                elo0,
                elo1,
                model: self.sprt_model.unwrap_or(SprtModel::Normalized),
                risk: Sprt::ERROR_RATE,
            })),
            _ => Err(Error::input(format!(
                "--sprt takes two Elo values within ±1000, the lower first, as in 0,5; not \"{text}\""
            ))),
        }
    }
}

/// Parses the value of `--option`.
pub(super) fn name_and_value(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() && !text.contains(char::is_control) => {
            Ok((name.trim().to_owned(), value.trim().to_owned()))
        }
        _ => Err("write NAME=VALUE".to_owned()),
    }
}
