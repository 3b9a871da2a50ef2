//! Fills in all that a config leaves open, and refuses what would waste a night.

use super::lineage::{Values, set_baseline};
use super::{Catalog, Exact, Kind, Lineage, Plan, Task};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::formats::template::Template;
use crate::plan::config::{
    Config, DEFAULT_SEED, FORMAT, Literal, ParameterConfig, Seed, Selection, Source,
};
use crate::tune::strategy;

const DEFAULT_GAMES: u64 = 20_000;
const DEFAULT_EVALUATIONS: u64 = 10_000;
/// A fit ends by itself, nearly always far sooner.
const DEFAULT_FIT_EVALUATIONS: u64 = 2_000_000;

const DEFAULT_CHECKPOINT_SECONDS: f64 = 3.0;
/// `classic` has fewer children when its usual number would leave fewer generations than this.
const FEWEST_GENERATIONS: u64 = 5;

/// What came up while a config was resolved.
#[derive(Default)]
pub(crate) struct Findings {
    pub warnings: Vec<String>,
    /// Why this target, if the user gave no limit.
    pub target_reason: Option<String>,
    /// About how many whole games at the target the budget buys.
    pub games: Option<f64>,
}

/// The plan for `config`, and the warnings that came up. An engine's preflight happens here.
pub(crate) fn resolve(config: Config) -> Result<(Plan, Vec<String>)> {
    resolve_from(config, None, None, &mut |_| ()).map(|(plan, findings)| (plan, findings.warnings))
}

/// The same for a run on so many `threads` that may go on from an `earlier` one.
/// It will `say` how a slow preflight is getting on.
pub(crate) fn resolve_from(
    mut config: Config,
    earlier: Option<&Lineage>,
    threads: Option<usize>,
    say: &mut dyn FnMut(&str),
) -> Result<(Plan, Findings)> {
    let task = Task::of(&config)?;
    check_settings(&config, &task)?;
    config.note_given();
    // The portfolio spends its whole budget, which for a formula has no end in sight.
    if config.fit.is_some()
        && config.command.is_none()
        && (config.budget()).is_none_or(|budget| budget == Budget::Count(DEFAULT_FIT_EVALUATIONS))
    {
        config.strategy.take_if(|kind| *kind == Kind::PORTFOLIO);
    }

    settle_paths(&mut config)?;
    let threads = (threads.or(config.threads).filter(|&threads| threads > 0))
        .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
    let (mut warnings, baseline) = choose_parameters(&mut config, &task, earlier)?;

    warnings.extend(super::built::screen(&mut config, threads, say)?);
    let (mut plan, mut findings) = (Plan::new(config)?, Findings::default());
    match &plan.task.clone() {
        Task::Games(games) => findings = plan.settle_games(games, threads, say)?,
        Task::Noisy(_) | Task::Exact(Exact::Score(_)) => {}
        Task::Exact(Exact::Fit(fit)) => drop(plan.regression(fit)?),
    }
    warnings.extend(check_names(&plan)?);
    plan.requirements()?;
    plan.edit(|config| {
        config.fitted_child.get_or_insert(false);
        if !task.is_exact() {
            set_baseline(config, baseline);
        }
        Ok(())
    })?;
    findings.warnings.splice(..0, warnings);
    Ok((plan, findings))
}

/// Puts an engine that has changed through the preflight again, and gives the warnings.
pub(crate) fn recheck_engine(config: &mut Config) -> Result<Vec<String>> {
    let mut copy = config.clone();
    let (Some(stored), Some(trial)) = (&mut config.engine, &mut copy.engine) else {
        return Ok(Vec::new());
    };
    if stored.preflight == Some(false) {
        return Ok(Vec::new());
    }
    // Its lines are those of a checkpoint, which the user cannot mend.
    (copy.source, trial.reuse) = (Source::default(), None);
    let (checked, warnings) = resolve(copy)?;
    config.unseen = checked.config.unseen;
    if let Some(found) = checked.config.engine {
        stored.reuse = stored.reuse.min(found.reuse);
        stored.small_hash = found.small_hash;
    }
    Ok(warnings)
}

/// Gives the seed, the budget, the strategy and the seconds between checkpoints.
pub(super) fn choose_defaults(config: &mut Config, task: &Task) -> (u64, Budget, Kind, f64) {
    let (count, kind) = match task {
        Task::Games(_) => (DEFAULT_GAMES, Kind::HEIR),
        Task::Noisy(_) => (DEFAULT_EVALUATIONS, Kind::HEIR),
        Task::Exact(Exact::Score(_)) => (DEFAULT_EVALUATIONS, Kind::PORTFOLIO),
        Task::Exact(Exact::Fit(_)) if config.command.is_some() => {
            (DEFAULT_EVALUATIONS, Kind::RESTARTS)
        }
        Task::Exact(Exact::Fit(_)) => (DEFAULT_FIT_EVALUATIONS, Kind::RESTARTS),
    };
    let budget = config.budget().unwrap_or(Budget::Count(count));
    config.set_budget(budget);
    let kind = *config.strategy.get_or_insert(kind);
    config.format = Some(FORMAT);
    let seed = config.seed.get_or_insert(Seed(DEFAULT_SEED)).0;
    let seconds = *(config.checkpoint_seconds).get_or_insert(DEFAULT_CHECKPOINT_SECONDS);
    if task.games().is_none() {
        config.minimize.get_or_insert(config.fit.is_some());
        config.noisy.get_or_insert(false);
    }
    if let Some(command) = &mut config.command {
        command.timeout = Some(command.timeout());
    }
    if let (Kind::CLASSIC, None, Some(games)) = (kind, config.method.children, config.games) {
        for children in [16, 12, 8, 4, 2] {
            let cost =
                2 * strategy::pairs_per_generation(strategy::Kind::Classic, &config.method) as u64;
            if cost * FEWEST_GENERATIONS > games {
                config.method.children = Some(children);
            }
        }
    }
    (seed, budget, kind, seconds)
}

fn check_settings(config: &Config, task: &Task) -> Result<()> {
    let refuse = |key: &str, cause: &str| Err(config.source.error(key, cause));
    config
        .method
        .validate(|key, cause| config.source.error_in("method", key, cause))?;
    if config.time.is_some() && config.games.or(config.evaluations).is_some() {
        refuse(
            "time",
            &format!("give only one of {} and time", task.unit()),
        )
    } else if !(0.0..=86_400.0).contains(&config.checkpoint_seconds.unwrap_or_default()) {
        let cause = "checkpoint_seconds must be from 0 to 86400";
        refuse("checkpoint_seconds", cause)
    } else if let Some(kind) =
        (config.strategy).filter(|kind| matches!(kind, Kind::Minimize(_)) && !task.is_exact())
    {
        let cause = format!("the {kind} strategy needs exact scores, and these are noisy");
        refuse("strategy", &cause).map_err(|error| error.hint("use heir"))
    } else if config.strategy == Some(Kind::RESTARTS) && config.fit.is_none() {
        refuse(
            "strategy",
            "the restarts strategy needs the slopes of a fit",
        )
    } else if !config.ladder.is_empty()
        && (config.target.is_none() || config.strategy.is_some_and(|kind| kind != Kind::HEIR))
    {
        refuse("ladder", "a ladder is for heir, below a target")
    } else if !(config.ladder.iter().map(|rung| rung.cost))
        .chain([0.0])
        .is_sorted_by(|a, b| 1.0 > *a && a > b)
    {
        refuse(
            "ladder",
            "the costs of a ladder's rungs must fall, between 1 and 0",
        )
    } else {
        Ok(())
    }
}

/// Makes the run the same from whichever folder it is resumed.
fn settle_paths(config: &mut Config) -> Result<()> {
    let (source, table) = (
        config.source.clone(),
        if config.engine.is_some() {
            "engine"
        } else {
            "command"
        },
    );
    for folder in config.working_folders() {
        let folder = folder.get_or_insert_with(|| ".".into());
        if !folder.is_dir() {
            let cause = format!("there is no folder {}", folder.display());
            return Err(source.error_in(table, "folder", cause));
        }
    }
    for path in config.outside_paths() {
        *path = std::path::absolute(&*path).map_err(|cause| Error::in_file(path, cause))?;
    }
    (config.engine.iter_mut()).try_for_each(|engine| engine.copy_source())
}

/// Lists every parameter, tuned or fixed, in place of the keys that chose them. Gives the
/// warnings, and the values that proofs are to be played against.
fn choose_parameters(
    config: &mut Config,
    task: &Task,
    earlier: Option<&Lineage>,
) -> Result<(Vec<String>, Values)> {
    let nothing = |hint| Err(Error::input("there is no parameter to tune").hint(hint));
    let mut catalog = match (task, &config.engine) {
        (Task::Games(_), None) => Catalog::embedded(),
        (Task::Games(_), Some(engine)) => engine.catalog(&config.source)?,
        _ if config.parameters.is_empty() && config.params.is_none() && earlier.is_none() => {
            return nothing("list them with --params, or under [parameters]");
        }
        _ if config.fit.is_some() => Catalog::open(),
        _ => Catalog::of_program(),
    };
    let (mut warnings, baseline) = match earlier {
        Some(earlier) => earlier.apply(config, &mut catalog)?,
        None => (Vec::new(), catalog.apply_with_baseline(config)?),
    };
    let is_listed = !config.parameters.is_empty() || config.params.is_some();
    let (tuned, fixed) = catalog.choose(&config.only, &config.skip, &config.source)?;
    if tuned.iter().all(Parameter::is_pinned) {
        let hint =
            "expose weights as spin options, or list them with --params or under [parameters]";
        return nothing(hint).map_err(|error| catalog.warnings().iter().fold(error, Error::hint));
    }
    config.parameters = (tuned.iter().map(|one| (one.name.clone(), one.into()))).collect();
    let is_described = |one: &&Parameter| !task.is_embedded() || catalog.is_listed(&one.name);
    for one in fixed.iter().filter(is_described) {
        let held = ParameterConfig {
            value: None,
            ..one.into()
        };
        if held.min.is_some() || held.max.is_some() {
            config.held.insert(one.name.clone(), held);
        }
    }
    let literal = |one: Parameter| {
        let has_point = config.fixed.get(&one.name).is_some_and(|given| given.1);
        let is_real = one.is_real() && (has_point || catalog.is_listed(&one.name));
        (one.name, Literal(one.start, is_real))
    };
    config.fixed = fixed.into_iter().map(literal).collect();
    config.former = catalog.displaced().collect();
    (config.start, config.params, config.out) = (None, None, None);
    let (only, skip) = (
        std::mem::take(&mut config.only),
        std::mem::take(&mut config.skip),
    );
    config.selection = (!is_listed).then_some(Selection { only, skip });
    warnings.extend(catalog.warnings());
    Ok((warnings, baseline))
}

/// Refuses a slip in the command's `{name}`s, and warns of any other that has no value.
fn check_names(plan: &Plan) -> Result<Option<String>> {
    let Some(command) = &plan.config.command else {
        return Ok(None);
    };
    let values = plan.weights(&plan.space.start());
    // `${name}` is a shell's own.
    let template = Template::of_text(command.run.replace("${", "$"));
    let is_in_arguments = |(name, _): &&(&str, f64)| template.names().contains(name);
    if let Some((name, _)) = values
        .iter()
        .find(is_in_arguments)
        .filter(|_| command.is_persistent())
    {
        let cause =
            format!("a persistent program is started once, so {{{name}}} cannot be filled in");
        return Err(plan
            .config
            .source
            .error("command.run", cause)
            .hint("it reads the values as a line of JSON"));
    }
    match template.find_slip(&values) {
        Some(slip) => Err(slip.error(|cause| plan.config.source.error("command.run", cause))),
        None => {
            Ok((template.unfilled(&values)).map(|warning| format!("in the command, {warning}")))
        }
    }
}
