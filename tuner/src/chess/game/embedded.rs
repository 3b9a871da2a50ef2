//! The engine in this process as a player.

use std::time::Instant;

use highlander_engine::{Limits, Searcher, Weights};

use super::{Game, Go, MATE_CENTIPAWNS, Player, Reply, Trouble};
use crate::base::error::{Error, Result};
use crate::base::stop;

/// The group of its weights that steer the search.
pub(crate) const SEARCH_GROUP: &str = "search.";

/// The embedded engine with some of its weights left open.
#[derive(Clone, Debug)]
pub(crate) struct EmbeddedEngine {
    base: Weights,
    /// For each tuned value, its place among all weights.
    tuned: Vec<usize>,
}

impl EmbeddedEngine {
    /// `fixed` replaces default weights; `tuned` names the values that each player brings.
    pub fn new(fixed: &[(String, f64)], tuned: &[String]) -> Result<Self> {
        let places = |names: &mut dyn Iterator<Item = &String>| -> Result<Vec<usize>> {
            let unknown =
                |name| Error::input(format!("the embedded engine has no weight \"{name}\""));
            names
                .map(|name| Weights::index_of(name).ok_or_else(|| unknown(name)))
                .collect()
        };
        let defaults = Self {
            base: Weights::default(),
            tuned: places(&mut fixed.iter().map(|(name, _)| name))?,
        };
        let values: Vec<f64> = fixed.iter().map(|(_, value)| *value).collect();
        Ok(Self {
            base: defaults.weights(&values)?,
            tuned: places(&mut tuned.iter())?,
        })
    }

    /// All weights, with the tuned ones at `values`.
    pub fn weights(&self, values: &[f64]) -> Result<Weights> {
        let mut all = self.base.values().to_vec();
        for (&place, &value) in self.tuned.iter().zip(values) {
            all[place] = value.round() as i32;
        }
        Weights::from_values(&all).map_err(Error::input)
    }

    /// For each tuned value, its place among all weights.
    pub fn places(&self) -> &[usize] {
        &self.tuned
    }
}

pub(crate) struct EmbeddedPlayer(Box<Searcher>);

impl EmbeddedPlayer {
    pub fn new(weights: &Weights) -> Self {
        Self(Box::new(Searcher::new(weights)))
    }

    pub fn set_weights(&mut self, weights: &Weights) {
        self.0.set_weights(weights);
    }
}

impl Player for EmbeddedPlayer {
    fn new_game(&mut self) -> Result<(), Trouble> {
        self.0.new_game();
        Ok(())
    }

    fn best_move(&mut self, game: &Game, go: &Go) -> Result<Reply, Trouble> {
        let mut limits = match *go {
            Go::Nodes(nodes) => Limits::nodes(nodes),
            Go::Depth(depth) => Limits::depth(depth),
            Go::MoveTime(time) => Limits::movetime(time),
            Go::Clock {
                own,
                increment,
                moves_to_go,
                ..
            } => Limits::clock(own, increment, moves_to_go),
        };
        // Threads would contend for the shared flag over searches that end at once anyway.
        if !matches!(go, Go::Nodes(..=100_000) | Go::Depth(..=6)) {
            limits = limits.or_until(stop::flag());
        }
        let began = Instant::now();
        let found = self.0.search(game.position(), game.history(), &limits);
        stop::check()?;
        let no_move = || Error::failure(format!("no legal move in {}", game.position().fen()));
        Ok(Reply {
            best_move: found.best_move.ok_or_else(no_move)?,
            score: Some(
                found
                    .mate_in()
                    .map_or(found.score, |_| MATE_CENTIPAWNS * found.score.signum()),
            ),
            mate_in: found.mate_in(),
            // A first iteration that was cut short counts, as it does in UCI.
            depth: found.depth.max(1),
            nodes: found.nodes,
            elapsed: began.elapsed(),
        })
    }
}
