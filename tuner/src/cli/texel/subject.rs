//! The engine that `texel` fits, and its weights.

use std::sync::Arc;

use super::files::TexelFlags;
use crate::base::error::{Error, Result};
use crate::base::space::{Parameter, Space};
use crate::chess::arena::Engine;
use crate::chess::game::{EmbeddedEngine, Rules, SEARCH_GROUP};
use crate::chess::uci::{UciEngine, preflight};
use crate::export::complete;
use crate::plan::config::weights::{self, Assignment};
use crate::plan::config::{Config, EngineConfig, OptionValue, Play, Source};
use crate::plan::players::Named;
use crate::plan::{self, Catalog};
use crate::system::CommandLine;

pub(super) struct Subject {
    /// With the weights of `space` open.
    pub engine: Engine,
    pub space: Space,
    fixed: Vec<Parameter>,
    pub rules: Rules,
    /// Positions beyond so many cost more than they teach.
    pub most_positions: usize,
}

impl Subject {
    pub fn embedded(flags: &TexelFlags) -> Result<Self> {
        let mut catalog = Catalog::embedded();
        let values = catalog.values(&weights::read(&flags.start)?)?;
        let (mut chosen, _) = catalog.choose(&flags.only, &[], &Source::default())?;
        chosen.retain(|one| !one.name.starts_with(SEARCH_GROUP));
        if chosen.is_empty() {
            let error = Error::input("positions say nothing about the search's weights");
            return Err(error.hint("tune those by games: highlander tune --only 'search.*'"));
        }
        let names: Vec<String> = chosen.iter().map(|one| one.name.clone()).collect();
        Ok(Self {
            engine: Engine::Embedded(EmbeddedEngine::new(&values, &names)?),
            space: Space(chosen),
            fixed: catalog
                .assigned()
                .into_iter()
                .filter(|one| !names.contains(&one.name))
                .collect(),
            rules: flags.play.rules()?,
            most_positions: 2_000_000,
        })
    }

    pub fn uci(flags: &TexelFlags, command: &str, warn: &dyn Fn(&String)) -> Result<Self> {
        let options = (flags.options.iter())
            .map(|(name, value)| (name.clone(), OptionValue::Text(value.clone())));
        let settings = EngineConfig {
            command: CommandLine::parse(command, "".as_ref())?.to_string(),
            options: options.collect(),
            timeout: flags.timeout,
            preflight: flags.no_preflight.then_some(false),
            ..EngineConfig::default()
        };
        let mut play = Play {
            book: None,
            ..flags.play.clone()
        };
        if play.limit()?.is_none() {
            play.set_limit(preflight::choose_limit(&[(&settings.uci()?, &[])])?);
        }
        let (plan, warnings) = plan::resolve(Config {
            engine: Some(settings),
            start: Some(flags.start.clone()),
            params: flags.params.clone(),
            only: flags.only.clone(),
            play,
            ..Config::default()
        })?;
        warnings.iter().for_each(warn);
        let games = plan
            .task
            .games()
            .ok_or_else(|| Error::failure("there is no engine to probe"))?;
        Ok(Self {
            engine: plan.engine(games)?,
            space: plan.space.clone(),
            fixed: plan.fixed_parameters(),
            rules: games.rules,
            most_positions: 100_000,
        })
    }

    /// Every parameter that the weight file is to hold, with the open ones at `values`.
    pub fn weights(&self, values: &[f64]) -> Result<Vec<Parameter>> {
        let at = |(one, &start): (&Parameter, &f64)| Parameter {
            start,
            ..one.clone()
        };
        let all = self
            .space
            .iter()
            .zip(values)
            .map(at)
            .chain(self.fixed.clone());
        match self.engine {
            Engine::Uci(_) => Ok(all.collect()),
            Engine::Embedded(_) => complete(&Vec::from_iter(
                all.map(|one| Assignment::new(&one.name, one.start)),
            )),
        }
    }

    pub fn player(&self, values: &[f64]) -> Result<Named> {
        let fixed = self.weights(values)?.into_iter();
        let fixed: Vec<_> = fixed.map(|one| (one.name, one.start)).collect();
        let engine = match &self.engine {
            Engine::Embedded(_) => Engine::Embedded(EmbeddedEngine::new(&fixed, &[])?),
            Engine::Uci(engine) => Engine::Uci(Arc::new(UciEngine {
                fixed,
                tuned: Vec::new(),
                ..(**engine).clone()
            })),
        };
        Ok(Named {
            name: String::new(),
            engine,
        })
    }
}
