//! The engine of a plan: how it is started, what it offers, and its preflight.

use std::sync::Arc;
use std::time::Duration;

use super::Kind;
use super::pace::Pace;
use super::resolve::Findings;
use super::{Catalog, Games, Plan, SEARCH_GROUP, ladder};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::space::{Parameter, Space};
use crate::chess::arena::Engine;
use crate::chess::game::{EmbeddedEngine, Limit};
use crate::chess::uci::{PATH_PLACEHOLDER, UciEngine, preflight};
use crate::formats::template::Template;
use crate::plan::config::{Config, EngineConfig, LimitSpec, Literal, Number, Source};
use crate::system::CommandLine;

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

const FREE_AT_A_DEPTH: &str =
    "at a fixed depth, pruning less is free, so search parameters need --nodes or --tc";
const TRIAL_NODES: u64 = 2000;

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
        Err(source.error("engine.template", cause).hint(format!(
            "write {PATH_PLACEHOLDER} in its command, or as the value of an option"
        )))
    }
}

impl Plan {
    /// The weights that are not tuned, with all that is known of them.
    pub fn fixed_parameters(&self) -> Vec<Parameter> {
        let describe = |(name, &Literal(start, is_real)): (&String, &Literal)| match self
            .config()
            .held
            .get(name)
        {
            Some(held) => Parameter {
                start,
                ..held.parameter(name)
            },
            None if is_real => Parameter::real(name, start, f64::NEG_INFINITY, f64::INFINITY),
            None => Parameter::bare(name, start),
        };
        self.config().fixed.iter().map(describe).collect()
    }

    /// The engine that plays `games`, with the tuned weights open.
    pub fn engine(&self, games: &Games) -> Result<Engine> {
        let Some(settings) = &games.engine else {
            return EmbeddedEngine::new(&self.fixed(), &self.tuned()).map(Engine::Embedded);
        };
        let mut engine = settings.uci()?;
        (engine.fixed, engine.tuned) = (self.fixed(), self.tuned());
        let all = self.space.iter().cloned().chain(self.fixed_parameters());
        engine.reals = all.filter(Parameter::is_real).map(|one| one.name).collect();
        if let Some(megabytes) = settings.small_hash {
            engine.shrink_table(megabytes.0, games.rules.limit);
        }
        Ok(Engine::Uci(Arc::new(engine)))
    }

    /// Runs the preflight, and settles the limits and the reuse of processes.
    pub(super) fn settle_games(&mut self, games: &Games, threads: usize) -> Result<Findings> {
        let (engine, space, budget) = (self.engine(games)?, self.space.clone(), self.budget);
        let (mut pace, mut findings) = (Pace::new(&engine, &space.start())?, Findings::default());
        self.edit(|config| {
            let counts_nodes = match &engine {
                Engine::Uci(uci) => {
                    let counts_nodes = settle_limits(uci, &space, config, |config| {
                        let (target, reason) =
                            ladder::choose_target(&mut pace, budget, space.len(), threads)?;
                        (config.target, findings.target_reason) =
                            (Some(LimitSpec(target)), Some(reason));
                        Ok(())
                    })?;
                    findings.warnings = try_engine(uci, &space, config)?;
                    counts_nodes
                }
                Engine::Embedded(_) => true,
            };
            let (rules, cheapest) = (config.play.rules()?, config.play.limit()?);
            let target = config.target.map_or(rules.limit, |target| target.0);
            let climbs = config.target.is_some() && config.strategy == Some(Kind::HEIR);
            if climbs && config.ladder.is_empty() {
                config.ladder = ladder::rungs(&mut pace, target, cheapest, counts_nodes)?;
            }
            if cheapest.is_some_and(|limit| limit != target) && config.ladder.is_empty() {
                let cause = if climbs {
                    "saves too little"
                } else {
                    "is of use only to heir"
                };
                (findings.warnings).push(format!(
                    "{} {cause}, so every game is played at the target",
                    rules.limit.flag()
                ));
            }
            config
                .play
                .set_limit(config.ladder.last().map_or(target, |rung| rung.limit.0));
            config.play.adjudicate = Some(rules.adjudicate);
            findings
                .warnings
                .extend(check_depth(&space, games, target)?);
            findings.games = Some(match budget {
                Budget::Count(games) => games as f64,
                Budget::Time(span) => {
                    let effort = pace.effort(target)?;
                    span.0 * threads as f64 * pace.games_per_second(effort)?
                }
            });
            Ok(())
        })?;
        Ok(findings)
    }
}

/// Refuses the limits that the engine does not honour. With none given, it takes one that the engine
/// does honour, and lets `choose_target` choose if that is of nodes. Says whether cheap rungs may be.
fn settle_limits(
    engine: &UciEngine,
    space: &Space,
    config: &mut Config,
    choose_target: impl FnOnce(&mut Config) -> Result<()>,
) -> Result<bool> {
    let (start, target) = (space.start(), config.target.map(|target| target.0));
    let is_checked = (config.engine.iter()).all(|settings| settings.preflight != Some(false));
    if let Some((template, _)) = &engine.file {
        let names = template.names();
        if let Some(name) = (engine.tuned.iter()).find(|name| !names.contains(&name.as_str())) {
            let error = config.source.error_in(
                "parameters",
                name,
                format!("the template has no {{{name}}}"),
            );
            return Err(error.suggest(name, names));
        }
        let weights = engine.weights(&start);
        if let Some(cause) = template
            .unfilled(&weights)
            .filter(|_| template.find_slip(&weights).is_none())
        {
            return Err(Error::input(cause).hint("give each a value under [fixed], or put a space after a brace that is the file's own"));
        }
    }
    if is_checked {
        let greeting = preflight::greet(engine, &start)?;
        preflight::check_options(engine, &greeting, |name, cause| {
            config.source.error_in("engine.options", name, cause)
        })?;
    }
    let given: Vec<Limit> = config.play.limit()?.into_iter().chain(target).collect();
    for &limit in given.iter().filter(|_| is_checked) {
        preflight::check_limit(engine, &start, limit)?;
    }
    if given.iter().any(|limit| matches!(limit, Limit::Nodes(_))) {
        return Ok(true);
    } else if !given.is_empty() {
        return Ok(is_checked && target.is_some() && preflight::counts_nodes(engine, &start)?);
    }
    match preflight::choose_limit(&[(engine, &start)])? {
        Limit::Nodes(_) => choose_target(config).map(|()| true),
        other => {
            if let (Limit::Depth(_), Some(name)) = (other, of_search(space)) {
                let cause = format!(
                    "the engine does not count nodes, and \"{name}\" looks like a search parameter"
                );
                return Err(Error::input(cause).hint(FREE_AT_A_DEPTH).hint(format!(
                    "give --tc, or {} to tune only the evaluation",
                    other.flag()
                )));
            }
            config.play.set_limit(other);
            Ok(false)
        }
    }
}

fn try_engine(engine: &UciEngine, space: &Space, config: &mut Config) -> Result<Vec<String>> {
    let start = space.start();
    let play = &config.play;
    let Some(settings) = &mut config.engine else {
        return Ok(Vec::new());
    };
    let is_wanted = settings.preflight != Some(false);
    let greeting = preflight::greet(engine, &start)?;
    // The dearer the games, the longer the trials of the preflight would take.
    let target = config.target.map(|target| target.0);
    let limit = match (play.limit()?, target) {
        (Some(cheapest), _) => cheapest,
        (None, Some(Limit::Nodes(nodes))) => Limit::Nodes(nodes.min(TRIAL_NODES)),
        (None, target) => target.unwrap_or(Limit::Nodes(TRIAL_NODES)),
    };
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

    settings.reuse.get_or_insert(effects.reuse_is_safe);
    Ok(effects.warnings)
}

/// The first name that looks like that of a search parameter.
fn of_search(space: &Space) -> Option<&String> {
    let is_of_search = |name: String| SEARCH_WORDS.iter().any(|word| name.contains(word));
    let free = space.iter().filter(|one| !one.is_pinned());
    free.map(|one| &one.name)
        .find(|name| is_of_search(name.to_lowercase()))
}

/// Refuses search parameters at a fixed depth. Only the embedded engine's names tell for certain,
/// so another's get a warning.
fn check_depth(space: &Space, games: &Games, limit: Limit) -> Result<Option<String>> {
    match (limit, of_search(space), &games.engine) {
        (Limit::Depth(_), Some(name), None) => Err(Error::input(format!(
            "{FREE_AT_A_DEPTH}; \"{name}\" is one"
        ))),
        (Limit::Depth(_), Some(name), _) => Ok(Some(format!(
            "{FREE_AT_A_DEPTH}; \"{name}\" looks like one"
        ))),
        (Limit::Depth(_), None, Some(_)) => Ok(Some(format!(
            "{FREE_AT_A_DEPTH}; evaluation weights are fine"
        ))),
        _ => Ok(None),
    }
}
