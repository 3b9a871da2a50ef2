//! What a move costs at each limit, in nodes.

use std::sync::Arc;
use std::time::Duration;

use highlander_engine::Position;

use crate::base::error::{Error, Result};
use crate::base::stop;
use crate::chess::arena::{AnyPlayer, Engine};
use crate::chess::game::{Game, Go, Limit, Reply, TimeControl, Trouble};
use crate::chess::probing::SEARCH_OVERHEAD;

/// A middlegame, a simpler one, and an ending.
const POSITIONS: [&str; 3] = [
    "r1bq1rk1/1pp1bpp1/p1np1n1p/4p3/P1B1P3/2PP1N1P/1P1N1PP1/R1BQ1RK1 w - - 0 10",
    "2r2rk1/pp3ppp/2n1pn2/3p4/3P4/2P1BN1P/P4PP1/1R3RK1 b - - 0 19",
    "8/5pk1/1p2n1p1/p6p/P1B4P/1P3KP1/5P2/8 w - - 0 38",
];
const TRIAL_TIME: Duration = Duration::from_millis(60);
/// For an engine that does not count its nodes.
const USUAL_SPEED: f64 = 1e6;
const USUAL_BRANCHING: f64 = 2.5;
pub(super) const MOVES_PER_GAME: f64 = 55.0;
/// The share of its time that an engine has spent when a game ends.
const CLOCK_USE: f64 = 0.9;
/// Deeper searches are not tried, but reckoned from this one.
const DEEPEST_TRIAL: u32 = 8;

/// Tries an engine, as far as a question needs that.
pub(super) struct Pace {
    engine: Engine,
    values: Arc<[f64]>,
    speed: Option<f64>,
}

impl Pace {
    pub fn new(engine: &Engine, values: &[f64]) -> Self {
        Self {
            engine: engine.clone(),
            values: values.into(),
            speed: None,
        }
    }

    /// The searches that the engine got through, in a process that remembers no earlier ones.
    fn search(&self, go: Go) -> Result<Vec<Reply>> {
        let mut player = AnyPlayer::new(&self.engine, &self.values)?;
        let (player, mut replies) = (player.player(), Vec::new());
        for fen in POSITIONS {
            let game = Game::new(&Position::from_fen(fen).map_err(Error::failure)?);
            match player
                .new_game()
                .and_then(|()| player.best_move(&game, &go))
            {
                Ok(reply) => replies.push(reply),
                Err(Trouble::Ours(error)) => return Err(error),
                Err(Trouble::Theirs(..)) => break,
            }
        }
        stop::check().map(|()| replies)
    }

    /// Nodes a second.
    pub fn speed(&mut self) -> Result<f64> {
        if let Some(speed) = self.speed {
            return Ok(speed);
        }
        let replies = self.search(Go::MoveTime(TRIAL_TIME))?;
        let time: Duration = replies.iter().map(|reply| reply.elapsed).sum();
        let speed = nodes(&replies) / time.as_secs_f64();
        Ok(*self.speed.insert(if speed.is_normal() {
            speed
        } else {
            USUAL_SPEED
        }))
    }

    /// The cost of a move at `limit`, with what it takes to ask for it.
    pub fn effort(&mut self, limit: Limit) -> Result<f64> {
        let searched = match limit {
            Limit::Nodes(nodes) => nodes as f64,
            Limit::Depth(depth) => {
                let tried = depth.min(DEEPEST_TRIAL);
                let counted = nodes(&self.search(Go::Depth(tried))?) / POSITIONS.len() as f64;
                match counted > 0.0 {
                    true => counted * USUAL_BRANCHING.powi((depth - tried) as i32),
                    false => 20.0 * USUAL_BRANCHING.powi(depth as i32),
                }
            }
            Limit::MoveTime(time) => time.as_secs_f64() * self.speed()?,
            Limit::Clock(control) => move_seconds(control) * self.speed()?,
        };
        Ok(searched + SEARCH_OVERHEAD as f64)
    }

    /// What a whole game takes.
    pub fn game_seconds(&mut self, limit: Limit) -> Result<f64> {
        let each = match limit {
            Limit::Clock(control) => CLOCK_USE * move_seconds(control),
            _ => self.effort(limit)? / self.speed()?,
        };
        Ok(2.0 * MOVES_PER_GAME * each)
    }
}

fn move_seconds(control: TimeControl) -> f64 {
    let moves = control.moves.map_or(MOVES_PER_GAME, f64::from);
    control.base.as_secs_f64() / moves + control.increment.as_secs_f64()
}

fn nodes(replies: &[Reply]) -> f64 {
    replies.iter().map(|reply| reply.nodes as f64).sum()
}
