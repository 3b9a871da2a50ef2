//! The engine of a plan: how it is started, what it offers, and its preflight.

use std::sync::Arc;
use std::time::Duration;

use super::{Catalog, Games, Plan, SEARCH_GROUP};
use crate::arena::Engine;
use crate::config::{Config, EngineConfig, Number, Source};
use crate::error::Result;
use crate::formats::template::Template;
use crate::game::uci::{PATH_PLACEHOLDER, UciEngine, preflight};
use crate::game::{EmbeddedEngine, Limit};
use crate::process::CommandLine;
use crate::space::Space;

/// Parts of names that mark a parameter of the search.
const SEARCH_WORDS: [&str; 15] = [
    SEARCH_GROUP,
    "margin",
    "reduction",
    "prun",
    "futility",
    "razor",
    "lmr",
    "lmp",
    "nmp",
    "rfp",
    "null",
    "extension",
    "depth",
    "history",
    "window",
];

impl EngineConfig {
    pub fn command_line(&self) -> Result<CommandLine> {
        CommandLine::in_folder(&self.command, self.folder.as_deref())
    }

    /// The engine, as yet without weights.
    pub fn uci(&self) -> Result<UciEngine> {
        let options = (self.options.iter()).map(|(name, value)| (name.clone(), value.to_string()));
        let mut engine = UciEngine::new(self.command_line()?, options.collect());
        engine.reuse = self.reuse == Some(true);
        engine.timeout = self
            .timeout
            .map_or(engine.timeout, |span| Duration::from_secs_f64(span.0));
        if let Some(path) = &self.template {
            let extension = path
                .extension()
                .map(|extension| format!(".{}", extension.to_string_lossy()));
            engine.file = Some((Template::read(path)?, extension.unwrap_or_default()));
        }
        Ok(engine)
    }

    pub(super) fn catalog(&self, source: &Source) -> Result<Catalog> {
        let engine = self.uci()?;
        if engine.file.is_none() {
            let (greeting, is_strict) = (
                preflight::greet(&engine, &[])?,
                self.preflight != Some(false),
            );
            return Ok(Catalog::of_options(&engine, &greeting, is_strict));
        }
        let values = engine.options.iter().map(|(_, value)| value);
        let mut texts = engine.command.arguments.iter().chain(values);
        if texts.any(|text| text.contains(PATH_PLACEHOLDER)) {
            return Ok(Catalog::open());
        }
        let cause = "the engine is never told where its weight file is";
        Err(source.error("template", cause).hint(format!(
            "write {PATH_PLACEHOLDER} in its command, or as the value of an option"
        )))
    }
}

impl Plan {
    /// The engine that plays `games`, with the tuned weights open.
    pub fn engine(&self, games: &Games) -> Result<Engine> {
        let Some(settings) = &games.engine else {
            return EmbeddedEngine::new(&self.fixed(), &self.tuned()).map(Engine::Embedded);
        };
        let mut engine = settings.uci()?;
        (engine.fixed, engine.tuned) = (self.fixed(), self.tuned());
        if let Some(megabytes) = settings.small_hash {
            engine.shrink_table(megabytes.0, games.rules.limit);
        }
        Ok(Engine::Uci(Arc::new(engine)))
    }

    /// Runs the preflight, and settles the rules and the reuse of processes. Gives the warnings.
    pub(super) fn settle_games(&mut self, games: &Games) -> Result<Vec<String>> {
        let (engine, space) = (self.engine(games)?, self.space.clone());
        self.edit(|config| {
            let mut warnings = match &engine {
                Engine::Uci(engine) => try_engine(engine, &space, config)?,
                Engine::Embedded(_) => Vec::new(),
            };
            let rules = config.play.rules()?;
            config.play.set_limit(rules.limit);
            config.play.adjudicate = Some(rules.adjudicate);
            warnings.extend(depth_warning(&space, games, rules.limit));
            Ok(warnings)
        })
    }
}

fn try_engine(engine: &UciEngine, space: &Space, config: &mut Config) -> Result<Vec<String>> {
    let start = space.start();
    let (play, source) = (&mut config.play, &config.source);
    let Some(settings) = &mut config.engine else {
        return Ok(Vec::new());
    };
    let is_wanted = settings.preflight != Some(false);
    if let Some((template, _)) = &engine.file {
        let names = template.names();
        if let Some(name) = engine
            .tuned
            .iter()
            .find(|name| !names.contains(&name.as_str()))
        {
            return Err(source
                .error(name, format!("the template has no {{{name}}}"))
                .suggest(name, names));
        }
    }
    let greeting = preflight::greet(engine, &start)?;
    if is_wanted {
        preflight::check_options(engine, &greeting, |name, cause| source.error(name, cause))?;
    }
    let limit = match play.limit()? {
        Some(limit) if is_wanted => {
            preflight::check_limit(engine, &start, limit).map(|()| limit)?
        }
        Some(limit) => limit,
        None => preflight::choose_limit(&[(engine, &start)])?,
    };
    play.set_limit(limit);
    let mut engine = engine.clone();
    let small_hash = preflight::small_table(&greeting).map(Number);
    settings.small_hash = settings.small_hash.or(small_hash);
    if let Some(megabytes) = settings.small_hash {
        engine.shrink_table(megabytes.0, limit);
    }
    let effects = is_wanted.then(|| preflight::examine(&engine, space, limit));
    let mut effects = effects.transpose()?.unwrap_or_default();
    if is_wanted && play.adjudicate != Some(false) {
        effects
            .warnings
            .extend(preflight::score_warning(&engine, &start, limit)?);
    }
    if let Some((template, _)) = &engine.file {
        (effects.warnings).extend(template.unfilled(&engine.weights(&start)));
    }
    settings.reuse.get_or_insert(effects.reuse_is_safe);
    Ok(effects.warnings)
}

fn depth_warning(space: &Space, games: &Games, limit: Limit) -> Option<String> {
    let Limit::Depth(_) = limit else { return None };
    let is_of_search = |name: String| SEARCH_WORDS.iter().any(|word| name.contains(word));
    let mut names = space.iter().map(|parameter| &parameter.name);
    let suspect = names.find(|name| is_of_search(name.to_lowercase()));
    let warning =
        "at a fixed depth, pruning less is free, so search parameters need --nodes or --tc";
    match suspect {
        Some(name) => Some(format!("{warning}; \"{name}\" looks like one")),
        // Only the embedded engine's names tell for certain.
        None => games
            .engine
            .is_some()
            .then(|| format!("{warning}; evaluation weights are fine")),
    }
}
