//! A run's settings with nothing left to choose: the config, and what the engine says to it.

mod built;
mod catalog;
pub(crate) mod config;
mod engine;

mod lineage;
mod pace;
pub(crate) mod players;
mod resolve;
pub(crate) mod starter;
mod strategy;
mod target;
mod task;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::base::space::{Effect, Space};
use crate::chess::game::Limit;
use crate::chess::uci::option_names::manages_time;
use crate::minimize::regression::Regression;
use crate::plan::config::{Config, ParameterConfig};

use crate::chess::game::SEARCH_GROUP;
pub(crate) use catalog::Catalog;
pub(crate) use lineage::Lineage;
pub(crate) use resolve::{Findings, recheck_engine, resolve, resolve_from};
pub(crate) use strategy::Kind;
pub(crate) use task::{BlackBox, Exact, Games, Task};

/// A resolved config, which is what a run folder stores, and what follows from it.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    config: Config,
    pub space: Space,
    pub seed: u64,
    pub budget: Budget,
    pub kind: Kind,
    /// The least time between two checkpoints.
    pub checkpoint_seconds: f64,
    pub task: Task,
    /// A fit's table, once it has been read.
    regression: Arc<OnceLock<Regression>>,
}

impl Plan {
    /// Takes a config whose parameters have been chosen, and gives its other keys their defaults.
    pub fn new(mut config: Config) -> Result<Self> {
        let task = Task::of(&config)?;
        let (seed, budget, kind, checkpoint_seconds) = resolve::choose_defaults(&mut config, &task);
        config.method.measured = !config.plays_games();
        let has_clock =
            (task.games()).is_some_and(|games| matches!(games.rules.limit, Limit::Clock(_)));
        let unseen: HashSet<&String> = config.unseen.iter().collect();
        let parameter = |(name, given): (&String, &ParameterConfig)| {
            let mut parameter = given.parameter(name);
            parameter.start = (config.baseline.get(name)).map_or(parameter.start, |value| value.0);
            parameter.effect = match (unseen.contains(name), has_clock && manages_time(name)) {
                (false, _) => Effect::Seen,
                (true, false) => Effect::Unseen,
                (true, true) => Effect::OnClock,
            };
            parameter
        };
        Ok(Self {
            space: Space(config.parameters.iter().map(parameter).collect()),
            task,
            seed,
            budget,
            kind,
            checkpoint_seconds,
            regression: Arc::default(),
            config,
        })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Changes the config, and with it all that follows from it.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Config) -> Result<T>) -> Result<T> {
        let mut config = self.config.clone();
        let outcome = change(&mut config)?;
        *self = Self {
            regression: Arc::clone(&self.regression),
            ..Self::new(config)?
        };
        Ok(outcome)
    }

    /// Where tuning begins. It is the start, unless the config has a baseline.
    pub fn first_values(&self) -> Vec<f64> {
        let parameters = self.config.parameters.iter();
        parameters
            .map(|(name, given)| given.parameter(name).start)
            .collect()
    }

    /// The limit of the check before a proof, and what a game of it costs.
    pub fn check(&self) -> Option<(Limit, Cost)> {
        (self.config.check).map(|check| (check.limit.0, Cost::of(check.cost.max(1.0))))
    }

    pub fn tuned(&self) -> Vec<String> {
        self.config.parameters.keys().cloned().collect()
    }

    pub fn fixed(&self) -> Vec<(String, f64)> {
        let fixed = self.config.fixed.iter();
        fixed.map(|(name, value)| (name.clone(), value.0)).collect()
    }

    /// Every weight by name, with the tuned ones at `values`.
    pub fn weights<'a>(&'a self, values: &[f64]) -> Vec<(&'a str, f64)> {
        let tuned = self.space.iter().map(|parameter| parameter.name.as_str());
        let fixed = (self.config.fixed.iter()).map(|(name, value)| (name.as_str(), value.0));
        let mut all: Vec<_> = tuned.zip(values.iter().copied()).chain(fixed).collect();
        if self.task.is_embedded() {
            all.sort_by_key(|(name, _)| highlander_engine::Weights::index_of(name));
        }
        all
    }
}
