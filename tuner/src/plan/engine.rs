//! The engine of a plan: how it is started, what it offers, and its preflight.

use std::sync::Arc;
use std::time::Duration;

use super::Kind;
use super::pace::Pace;
use super::resolve::Findings;
use super::{Catalog, Games, Plan, SEARCH_GROUP, target};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::space::{Parameter, Space};
use crate::chess::arena::Engine;
use crate::chess::game::{EmbeddedEngine, Limit};
use crate::chess::uci::option_names::manages_time;
use crate::chess::uci::{PATH_PLACEHOLDER, UciEngine, preflight};
use crate::formats::template::Template;
use crate::plan::config::{Config, EngineConfig, LimitSpec, Literal, Number, Source};
use crate::system::CommandLine;
use crate::tune::strategy::children_for;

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
/// A UCI engine has a fitted child by default from so many parameters and games on.
const FEWEST_TO_FIT: (usize, f64) = (8, 1500.0);
/// Twins that each need a process of their own meet so often.
const ROUNDS_PER_PROCESS: usize = 3;
const MOST_NAMED: usize = 20;

impl EngineConfig {
    pub fn command_line(&self) -> Result<CommandLine> {
        CommandLine::in_folder(&self.command, self.folder.as_deref())
    }

    /// The engine, as yet without weights.
    pub fn uci(&self) -> Result<UciEngine> {
        let options = (self.options.iter()).map(|(name, value)| (name.clone(), value.to_string()));
        let mut engine = UciEngine::new(self.command_line()?, options.collect());
        (engine.reuse, engine.builder) = (self.reuse == Some(true), self.builder.clone());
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
        if let Some(builder) = &engine.builder {
            return Catalog::of_source(builder.sources()?);
        } else if engine.file.is_none() {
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

    /// Runs the preflight, and settles the limits and all else that the engine and the budget decide.
    pub(super) fn settle_games(
        &mut self,
        games: &Games,
        threads: usize,
        say: &mut dyn FnMut(&str),
    ) -> Result<Findings> {
        let (engine, space, budget, kind) = (
            self.engine(games)?,
            self.space.clone(),
            self.budget,
            self.kind,
        );
        let (start, mut findings) = (space.start(), Findings::default());
        let mut pace = Pace::new(&engine, &start);
        self.edit(|config| {
            if let Engine::Uci(uci) = &engine {
                check_settings(uci, &start, config)?;
                if config.play.limit()?.is_none() && config.target.is_none() {
                    let chosen =
                        target::choose(&mut pace, (budget, threads), space.len(), |control| {
                            say(&format!("trying a game at {}", Limit::Clock(control)));
                            preflight::try_clock(uci, &start, control)
                        })?;
                    (config.target, config.check) =
                        (Some(LimitSpec(chosen.limit)), Some(chosen.check));
                    findings.target_reason = Some(chosen.reason);
                    findings.warnings.extend(chosen.warning);
                }
            }
            let rules = config.play.rules()?;
            let limit = config.target.map_or(rules.limit, |target| target.0);
            if let Engine::Uci(uci) = &engine {
                findings
                    .warnings
                    .extend(try_engine(uci, &space, config, (limit, &mut pace), say)?);
            }
            let (whole, all) = match budget {
                Budget::Count(games) => (games as f64, games as f64),
                Budget::Time(span) => {
                    let whole = span.0 * threads as f64 / pace.game_seconds(limit)?;
                    (whole, whole / target::MEAN_LENGTH)
                }
            };
            findings.games = Some(whole);
            super::built::share_out(config, (&mut pace, limit), [whole, all])?;
            if kind == Kind::HEIR {
                config.fitted_child.get_or_insert(match &engine {
                    Engine::Embedded(_) => {
                        space.iter().any(|one| !one.name.starts_with(SEARCH_GROUP))
                    }
                    Engine::Uci(_) => space.len() >= FEWEST_TO_FIT.0 && whole >= FEWEST_TO_FIT.1,
                });
                let is_reused = config.engine.iter().all(|one| one.reuse == Some(true));
                let rounds = *(config.method.rounds).get_or_insert(if is_reused {
                    1
                } else {
                    ROUNDS_PER_PROCESS
                });
                config
                    .method
                    .children
                    .get_or_insert(children_for(all, rounds));
            }
            findings
                .warnings
                .extend(settle_trials(&engine, &start, config, (&mut pace, whole))?);
            config
                .play
                .set_limit(config.ladder.last().map_or(limit, |rung| rung.limit.0));
            config.play.adjudicate = Some(rules.adjudicate);
            findings.warnings.extend(check_depth(&space, games, limit)?);
            Ok(())
        })?;
        Ok(findings)
    }
}

/// Chooses the limit of a fitted child's trials, for a budget of so many `games`. Warns of one that
/// was given to no purpose.
fn settle_trials(
    engine: &Engine,
    start: &[f64],
    config: &mut Config,
    (pace, games): (&mut Pace, f64),
) -> Result<Option<String>> {
    let (Some(LimitSpec(limit)), []) = (config.target, &config.ladder[..]) else {
        return Ok(None);
    };
    let (given, fits) = (
        config.play.limit()?,
        config.fitted_child == Some(true) && config.strategy == Some(Kind::HEIR),
    );
    let cheap = target::cheap_limit(pace, (limit, games), given, |cheap| match engine {
        Engine::Uci(uci) => Ok(fits && preflight::honours(uci, start, cheap)?),
        Engine::Embedded(_) => Ok(true),
    })?;
    config.ladder.extend(cheap.filter(|_| fits));
    let cause = if fits {
        "saves too little"
    } else {
        "serves only heir's fitted child"
    };
    let unused = given.filter(|&given| given != limit && config.ladder.is_empty());
    Ok(unused.map(|given| {
        format!(
            "{} {cause}, so every game is played at the target",
            given.flag()
        )
    }))
}

/// Refuses a template, an option or a limit that the engine would not follow.
fn check_settings(engine: &UciEngine, start: &[f64], config: &Config) -> Result<()> {
    let target = config.target.map(|target| target.0);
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
        let weights = engine.weights(start);
        if let Some(cause) = template
            .unfilled(&weights)
            .filter(|_| template.find_slip(&weights).is_none())
        {
            return Err(Error::input(cause).hint("give each a value under [fixed], or put a space after a brace that is the file's own"));
        }
    }
    if is_checked {
        let greeting = preflight::greet(engine, start)?;
        preflight::check_options(engine, &greeting, |name, cause| {
            config.source.error_in("engine.options", name, cause)
        })?;
    }
    let given: Vec<Limit> = config.play.limit()?.into_iter().chain(target).collect();
    for &limit in given.iter().filter(|_| is_checked) {
        preflight::check_limit(engine, start, limit)?;
    }
    Ok(())
}

/// Finds what acts, and whether processes can be used again. Gives the warnings.
fn try_engine(
    engine: &UciEngine,
    space: &Space,
    config: &mut Config,
    (limit, pace): (Limit, &mut Pace),
    say: &mut dyn FnMut(&str),
) -> Result<Vec<String>> {
    let Some(settings) = &mut config.engine else {
        return Ok(Vec::new());
    };
    let (start, mut engine) = (space.start(), engine.clone());
    let small_hash = preflight::small_table(&preflight::greet(&engine, &start)?).map(Number);
    settings.small_hash = settings.small_hash.or(small_hash);
    if let Some(megabytes) = settings.small_hash {
        engine.shrink_table(megabytes.0, limit);
    }
    let mut effects = preflight::Effects::untried(space);
    let is_checked = settings.preflight != Some(false);
    // The numbers of a source have been through a screen of their own.
    if is_checked && engine.builder.is_none() {
        // Searches on a clock do not repeat.
        let far = match limit {
            Limit::Nodes(_) | Limit::Depth(_) => Some(limit),
            _ if preflight::counts_nodes(&engine, &start)? => {
                Some(Limit::Nodes((pace.effort(limit)? as u64).max(TRIAL_NODES)))
            }
            _ => None,
        };
        effects = preflight::examine(&engine, space, far, say)?;
    }
    if is_checked && config.play.adjudicate != Some(false) {
        effects
            .warnings
            .extend(preflight::score_warning(&engine, &start, limit)?);
    }
    settings.reuse.get_or_insert(effects.reuse_is_safe);
    let (of_time, idle): (Vec<_>, Vec<_>) =
        effects.unseen.iter().partition(|name| manages_time(name));
    if !of_time.is_empty() && !matches!(limit, Limit::Clock(_)) {
        effects.warnings.push(format!(
            "only games on a clock (--tc) can tune time management, and these look like it: {}",
            list(&of_time)
        ));
    }
    if !idle.is_empty() {
        effects.warnings.push(format!(
            "these parameters changed no search result: {}",
            list(&idle)
        ));
    }
    config.unseen = effects.unseen;
    Ok(effects.warnings)
}

fn list(names: &[&String]) -> String {
    let more = names.len().saturating_sub(MOST_NAMED);
    let named = names
        .iter()
        .take(MOST_NAMED)
        .map(|name| format!("\"{name}\""));
    let words: Vec<String> = named
        .chain((more > 0).then(|| format!("and {more} more")))
        .collect();
    words.join(", ")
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
