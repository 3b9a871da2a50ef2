//! The `[method]` table of a config.

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};

const MOST_CHILDREN: usize = 4096;
const MOST_ROUNDS: usize = 1000;

/// What a user may set about a strategy. An absent value is the strategy's own choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// Children in a generation: 24 for `classic`, and 16 for `spsa`. `heir` has more in a longer
    /// run, and 8 where values are measured. Twins come in twos, so an odd number is rounded up for them.
    pub children: Option<usize>,
    /// Pairs that two players play when they meet: 8 for `one-at-a-time`, and otherwise 1. `heir`
    /// has 3 where each player needs a process of its own.
    pub rounds: Option<usize>,
    /// Whether the games of generations may be cut short: they are under `heir` alone.
    pub short_games: Option<bool>,
    /// Whether a kick starts a new cycle when the parent has stopped improving.
    pub kicks: bool,
    /// `classic`: the chance that a child changes a weight, besides the one that it must change.
    pub mutation_rate: f64,
    /// `classic`: generations without improvement that end a cycle.
    pub patience: usize,
    /// `spsa`: multiplies every `c_end`.
    pub c_scale: f64,
    /// `spsa`: the learning rate of a parameter that has none of its own.
    pub r_end: f64,
    /// Whether results are noisy measurements, one for each candidate, in place of games.
    #[serde(skip)]
    pub measured: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            children: None,
            rounds: None,
            short_games: None,
            kicks: true,
            mutation_rate: 0.3,
            patience: 10,
            c_scale: 1.0,
            r_end: 0.002,
            measured: false,
        }
    }
}

impl Settings {
    /// Refuses a setting outside its limits. `place` makes the error from its key and the cause.
    pub fn validate(&self, place: impl Fn(&str, String) -> Error) -> Result<()> {
        let count = |value: Option<usize>| value.map(|count| count as f64);
        let limits = [
            ("children", count(self.children), 1.0, MOST_CHILDREN as f64),
            ("rounds", count(self.rounds), 1.0, MOST_ROUNDS as f64),
            ("mutation_rate", Some(self.mutation_rate), 0.0, 1.0),
            ("patience", Some(self.patience as f64), 1.0, 1e6),
            ("c_scale", Some(self.c_scale), 0.001, 1000.0),
            ("r_end", Some(self.r_end), 1e-9, 1.0),
        ];
        for (name, value, least, most) in limits {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                let cause = format!("method.{name} must be from {least} to {most}, not {value}");
                return Err(place(name, cause));
            }
        }
        Ok(())
    }
}
