//! A run's settings with nothing left to choose: the config, and what the engine says to it.

mod catalog;
mod engine;
pub(crate) mod players;
mod resolve;
pub(crate) mod starter;
mod task;

use crate::config::{Budget, Config, DEFAULT_SEED, ParameterConfig};
use crate::error::Result;
use crate::space::Space;
use crate::strategy::{self, Kind, Strategy};
pub(crate) use catalog::{Catalog, SEARCH_GROUP};
pub(crate) use resolve::{recheck_engine, resolve};
pub(crate) use task::{BlackBox, Exact, Games, Task};

/// A resolved config, which is what a run folder stores, and what follows from it.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    config: Config,
    pub space: Space,
    pub task: Task,
}

impl Plan {
    /// Takes a config that `resolve` made, now or in an earlier version.
    pub fn new(mut config: Config) -> Result<Self> {
        config.method.measured = !config.plays_games();
        let parameter = |(name, given): (&String, &ParameterConfig)| given.parameter(name);
        Ok(Self {
            space: Space(config.parameters.iter().map(parameter).collect()),
            task: Task::of(&config)?,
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
        *self = Self::new(config)?;
        Ok(outcome)
    }

    pub fn seed(&self) -> u64 {
        self.config.seed.map_or(DEFAULT_SEED, |seed| seed.0)
    }

    pub fn strategy_kind(&self) -> Kind {
        self.config.strategy.unwrap_or(Kind::Heir)
    }

    /// The strategy, standing at the start.
    pub fn strategy(&self) -> Result<Box<dyn Strategy>> {
        strategy::on_any_scale(&self.space, self.task.is_exact(), |space| {
            strategy::build(self.strategy_kind(), space, &self.config.method)
        })
    }

    pub fn budget(&self) -> Budget {
        self.config.budget().unwrap_or(Budget::Count(0))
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
