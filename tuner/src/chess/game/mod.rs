//! One game of chess: the rules, the clock, adjudication and the players.

mod adjudication;
mod clock;
mod cut;
mod embedded;
mod limit;
mod play;
mod referee;
mod time_control;

use std::fmt;
use std::time::Duration;

use highlander_engine::{Color, Move};
use serde::{Deserialize, Serialize};

use crate::base::error::Error;
pub(crate) use adjudication::{DrawRule, ResignRule};
pub(crate) use cut::ScoreScale;
pub(crate) use embedded::{EmbeddedEngine, EmbeddedPlayer, SEARCH_GROUP};
pub(crate) use limit::{Go, Limit, Rules};
pub(crate) use play::{Played, play};
pub(crate) use referee::{Ending, Game, Outcome};
pub(crate) use time_control::TimeControl;

/// The score of any mate, from any player.
pub(super) const MATE_CENTIPAWNS: i32 = 32_000;

/// Anything that can choose moves.
pub(crate) trait Player {
    /// Forgets the last game.
    fn new_game(&mut self) -> Result<(), Trouble>;

    /// A legal move in a game that is not over.
    fn best_move(&mut self, game: &Game, go: &Go) -> Result<Reply, Trouble>;

    /// The last lines exchanged with the player, for the log of a fault.
    fn last_lines(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A player's answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reply {
    pub best_move: Move,
    /// Centipawns for the mover, when the player gave a score.
    pub score: Option<i32>,
    /// Full moves to the mate that the score stands for; 0 or less when the mover is mated.
    pub mate_in: Option<i32>,
    pub depth: u32,
    pub nodes: u64,
    /// The player's own time, with none of ours.
    pub elapsed: Duration,
}

impl Reply {
    pub fn score_for_white(&self, mover: Color) -> Option<i32> {
        self.score
            .map(|score| if mover == Color::White { score } else { -score })
    }
}

/// Why a player gave no answer.
#[derive(Debug)]
pub(crate) enum Trouble {
    /// The player failed, and loses the game.
    Theirs(FaultKind, String),
    /// We failed or were stopped, which is never a result.
    Ours(Error),
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FaultKind {
    Crash,
    Stall,
    IllegalMove,
    TimeLoss,
}

impl FaultKind {
    /// The word for it in logs, counts and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Stall => "stall",
            Self::IllegalMove => "illegal-move",
            Self::TimeLoss => "time-loss",
        }
    }
}

/// A player's failure, with what it takes to repeat it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    pub cause: String,
    /// The engine and the values in play.
    pub player: String,
    pub position: String,
    pub last_lines: Vec<String>,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.kind.name(), self.cause)?;
        write!(
            out,
            "\n  player: {}\n  position: {}",
            self.player, self.position
        )?;
        self.last_lines
            .iter()
            .try_for_each(|line| write!(out, "\n  {line}"))
    }
}
