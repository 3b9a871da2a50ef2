//! Where pairs of games are played.

#[cfg(feature = "cluster")]
pub(crate) mod cluster;
mod counters;
mod game_file;
mod health;
mod labels;
mod matches;
mod pair;
mod players;
mod record;
mod runner;
mod server;

mod threads;

use std::sync::Arc;

use highlander_engine::Position;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::chess::game::{EmbeddedEngine, Ending, Fault, Rules};
use crate::chess::openings::Book;
use crate::chess::probing::{ProbeJob, ProbeResult};
use crate::chess::uci::{UciEngine, preflight};
pub(crate) use counters::Counters;
pub(crate) use game_file::{GameFile, GameFileMark};
pub(crate) use matches::{KeptPairs, Match};
pub(crate) use players::AnyPlayer;
use runner::PairRunner;
#[cfg(not(feature = "cluster"))]
pub(crate) use server::not_built_in;
pub(crate) use server::{Server, WorkerLog};
pub(crate) use threads::{Threads, make_room_for, thread_pool};

/// A label is a whole number of these, so that it is stored and sent exactly.
pub(crate) const LABEL_STEPS: f32 = 240.0;

/// Takes the next result of a batch, and says whether more are wanted.
pub(crate) type Take<'a> = &'a mut dyn FnMut(PairResult) -> Result<bool>;

/// Plays batches of pairs.
pub(crate) trait Arena {
    /// Gives `take` the results in the order of the jobs, each as soon as it can, so that a stop
    /// loses none that count. `on_pair` is called as each pair ends.
    fn play(&mut self, jobs: &[PairJob], on_pair: &(dyn Fn() + Sync), take: Take<'_>)
    -> Result<()>;

    /// Probes the first engine. The results are in the order of the jobs.
    fn probe(&mut self, jobs: &[ProbeJob]) -> Result<Vec<ProbeResult>>;

    /// The other machines that have played.
    fn workers(&self) -> Vec<WorkerRate> {
        Vec::new()
    }
}

/// What one worker has done for a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WorkerRate {
    pub name: String,
    pub games: u64,
    pub games_per_second: f64,
}

/// A program that plays, with some of its weights left open.
#[derive(Clone, Debug)]
pub(crate) enum Engine {
    Embedded(EmbeddedEngine),
    Uci(Arc<UciEngine>),
}

impl Engine {
    /// What it calls itself, with its open weights at `values`.
    pub fn own_name(&self, values: &[f64]) -> Result<String> {
        let Self::Uci(engine) = self else {
            return Ok(format!("Highlander {}", env!("CARGO_PKG_VERSION")));
        };
        let name = Some(preflight::greet(engine, values)?.name).filter(|name| !name.is_empty());
        Ok(name.unwrap_or_else(|| engine.command.short_name()))
    }

    /// Refuses a book of Chess960 that it cannot play.
    pub fn check_variant(&self, values: &[f64], book: &Book) -> Result<()> {
        match self {
            Self::Uci(engine) if book.has_chess960() => preflight::check_chess960(engine, values),
            _ => Ok(()),
        }
    }
}

/// One of an arena's engines, with values for its open weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub engine: usize,
    pub values: Arc<[f64]>,
}

/// What to keep of a game besides its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Keep {
    Nothing,
    Moves,
    /// Up to this many quiet positions.
    Positions(usize),
    PositionsAndMoves(usize),
}

impl Keep {
    pub fn positions(self) -> usize {
        match self {
            Self::Nothing | Self::Moves => 0,
            Self::Positions(most) | Self::PositionsAndMoves(most) => most,
        }
    }

    fn and_moves(self) -> Self {
        match self.positions() {
            0 => Self::Moves,
            most => Self::PositionsAndMoves(most),
        }
    }
}

/// One opening, played with both colours. The first player is White in the first game.
#[derive(Clone, Debug)]
pub(crate) struct PairJob {
    pub players: [Entrant; 2],
    pub opening: Position,
    pub rules: Rules,
    pub keep: Keep,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GameResult {
    /// For White: 0 for a loss, 1 for a draw, 2 for a win.
    pub white_half_points: u8,
    pub ending: Ending,
    pub nodes: u64,
    pub fault: Option<Fault>,
    /// For White at each ply; empty if the players gave none.
    #[serde(default)]
    pub scores: Vec<i32>,
    /// Packed positions, each with White's expected score in [`LABEL_STEPS`].
    pub positions: Vec<([u8; 32], u8)>,
    /// Each in UCI's form, with its comment for PGN.
    #[serde(default)]
    pub moves: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PairResult(pub [GameResult; 2]);

impl PairResult {
    /// The first player's half points in each game.
    pub fn half_points_by_game(&self) -> [u8; 2] {
        [self.0[0].white_half_points, 2 - self.0[1].white_half_points]
    }

    /// The first player's half points, from 0 to 4.
    pub fn half_points(&self) -> u8 {
        self.half_points_by_game().iter().sum()
    }
}
