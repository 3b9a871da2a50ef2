//! An engine that is built from source: its copy, and the numbers that are fit to be tuned.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Kind;
use super::config::{Config, EngineConfig, Literal};
use super::pace::{MOVES_PER_GAME, Pace};
use super::target::MEAN_LENGTH;
use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::chess::arena::thread_pool;
use crate::chess::game::{Go, Limit};
use crate::chess::uci::screen::Screen;
use crate::chess::uci::{UciEngine, option_names, preflight};
use crate::formats::text::{quoted, some_names};
use crate::source::{Builder, Sources, copy_folder, copy_project, way_within};
use crate::system::{Scratch, disk};

/// Where a run keeps its copy of the project.
const COPY: &str = "source";
/// The builds, and the share of a budget of time, that may go to looking for numbers without effect.
const IDLE_BUILDS: usize = 24;
const IDLE_SHARE: f64 = 0.02;
/// The searches of that look go no further than this.
const MOST_NODES: u64 = 20_000;
const MOST_DEPTH: u32 = 7;
/// Twins play for so many times as long as they took to build, within these rounds, and as far as
/// that leaves room for so many meetings.
const PLAY_PER_BUILD: f64 = 6.0;
const ROUNDS: [f64; 2] = [3.0, 1000.0];
const FEWEST_MEETINGS: f64 = 160.0;
/// Where the fit does most of the work, generations must be short enough to go between its rounds.
const MEETINGS_BESIDE_FIT: f64 = 640.0;
/// The share of a budget that the builds for probes may take, and the fewest and most of those.
const PROBE_SHARE: f64 = 0.25;
const PROBE_BUILDS: [f64; 2] = [16.0, 1500.0];
/// What a build is taken to cost in a run that must repeat, and so cannot ask the clock.
const BUILD_NODES: f64 = 2e6;
/// So many weights are too many for mutations, however small the budget.
const MANY_WEIGHTS: usize = 100;

impl EngineConfig {
    fn open(&mut self, copy: Result<PathBuf, Scratch>) {
        let root = self.folder.as_deref().unwrap_or(Path::new("."));
        let builder = Builder::new(
            root,
            copy,
            &self.sources,
            (self.build.as_deref(), &self.command),
        );
        builder.set_clean(self.clean == Some(true));
        self.builder = Some(Arc::new(builder));
    }

    /// Copies the project as it is now, if its source is what is tuned.
    pub(super) fn copy_source(&mut self) -> Result<()> {
        let root = self.folder.clone().unwrap_or_default();
        match (self.sources.is_empty(), &self.build, &self.template) {
            (true, None, _) => return Ok(()),
            (true, ..) => {
                return Err(Error::input("--build is for --source")
                    .hint("name the files that have the weights"));
            }
            (_, _, Some(_)) => return Err(Error::input("give only one of sources and template")),
            _ => {}
        }
        let mut files = Vec::new();
        for given in &self.sources {
            let real = |path: &Path| disk::real_path(path).unwrap_or_default();
            let whole = root.join(given);
            // What is wrong with the file is said of the user's own, and before anything is copied.
            Sources::read(&root, &[given])?;
            let way = way_within(&whole, &root).map(Path::to_owned);
            let way = way.or_else(|| way_within(&real(&whole), &real(&root)).map(Path::to_owned));
            let cause = "the file is not under the current folder, which is what is copied";
            let way: PathBuf = way
                .ok_or_else(|| Error::in_file(given, cause))?
                .iter()
                .filter(|&part| part != ".")
                .collect();
            files.extend((!files.contains(&way)).then_some(way));
        }
        self.sources = files;
        self.open(Err(copy_project(&root, &self.sources)?));
        Ok(())
    }

    /// Has the engine built from the copy in the folder of its `run`.
    pub fn find_source(&mut self, run: &Path) {
        if !self.sources.is_empty() {
            self.open(Ok(run.join(COPY)));
        }
    }

    /// Gives a `run` the copy, unless it has it.
    pub fn keep_source(&self, run: &Path) -> Result<()> {
        let (own, unfinished) = (
            run.join(COPY),
            run.join(format!(".{COPY}.{}.tmp", std::process::id())),
        );
        let Some(builder) = self.builder.as_ref().filter(|_| !own.exists()) else {
            return Ok(());
        };
        copy_folder(&builder.copy, &unfinished)?;
        disk::rename(&unfinished, &own).map_err(|cause| Error::writing(&own, cause))
    }
}

/// Has a slow build mean fewer children with more games each, and fewer probes. The budget buys so
/// many `whole` games at the `limit`, or `all` of any length.
pub(super) fn share_out(
    config: &mut Config,
    (pace, limit): (&mut Pace, Limit),
    [whole, all]: [f64; 2],
) -> Result<()> {
    let Some(settings) = config.engine.as_mut().filter(|one| one.builder.is_some()) else {
        return Ok(());
    };
    let games = match config.time.is_none() && matches!(limit, Limit::Nodes(_) | Limit::Depth(_)) {
        true if settings.build.is_none() => 0.0,
        true => BUILD_NODES / (2.0 * MOVES_PER_GAME * pace.effort(limit)?),
        false => {
            settings.builder.as_ref().map_or(0.0, |one| one.seconds()) / pace.game_seconds(limit)?
        }
    };
    let builds = (PROBE_SHARE * whole / games).clamp(PROBE_BUILDS[0], PROBE_BUILDS[1]);
    settings.probe_builds.get_or_insert(builds as usize);
    if config.strategy == Some(Kind::HEIR) {
        let is_fitted =
            config.parameters.len() >= MANY_WEIGHTS && *config.fitted_child.get_or_insert(true);
        let meetings = if is_fitted {
            MEETINGS_BESIDE_FIT
        } else {
            FEWEST_MEETINGS
        };
        let rounds = (PLAY_PER_BUILD * games / MEAN_LENGTH).min(all / 2.0 / meetings);
        (config.method.rounds).get_or_insert(rounds.clamp(ROUNDS[0], ROUNDS[1]) as usize);
    }
    Ok(())
}

/// Takes from `config` the parameters that break its engine or do nothing, and gives the warnings.
pub(super) fn screen(
    config: &mut Config,
    threads: usize,
    say: &mut dyn FnMut(&str),
) -> Result<Vec<String>> {
    let limit = config
        .target
        .map(|target| target.0)
        .or(config.play.limit()?);
    let Some((settings, builder)) =
        (config.engine.as_mut()).and_then(|one| one.builder.clone().map(|builder| (one, builder)))
    else {
        return Ok(Vec::new());
    };
    let parameters: Vec<Parameter> = config
        .parameters
        .iter()
        .map(|(name, given)| given.parameter(name))
        .collect();
    let mut engine = UciEngine {
        tuned: config.parameters.keys().cloned().collect(),
        fixed: config
            .fixed
            .iter()
            .map(|(name, value)| (name.clone(), value.0))
            .collect(),
        ..settings.uci()?
    };
    let start: Vec<f64> = parameters.iter().map(|one| one.start).collect();
    say("building a copy of the engine");
    builder
        .get(&engine.weights(&start))?
        .map_err(Error::input)?;
    if settings.preflight == Some(false) {
        settings.reuse.get_or_insert(false);
        return Ok(Vec::new());
    }
    let go = match limit {
        Some(Limit::Nodes(nodes)) => Go::Nodes(nodes.min(MOST_NODES)),
        Some(Limit::Depth(depth)) => Go::Depth(depth.min(MOST_DEPTH)),
        _ if preflight::counts_nodes(&engine, &start)? => Go::Nodes(MOST_NODES),
        _ => Go::Depth(4),
    };
    if let Some(limit @ (Limit::Nodes(_) | Limit::Depth(_))) = limit {
        preflight::check_limit(&engine, &start, limit)?;
    }
    if let Some(megabytes) = preflight::small_table(&preflight::greet(&engine, &start)?) {
        engine.shrink_table(megabytes, Limit::Depth(1));
    }
    // What acts only in long searches or on a clock cannot show here, so the user's word counts.
    let is_shorter = limit.is_none_or(|limit| limit.first_go() != go);
    let sources = builder.sources()?;
    let is_wanted = |one: &Parameter| {
        let is_named = (config.selection.iter()).all(|by| by.only.contains(&one.name));
        is_shorter
            && (is_named || sources.is_marked(&one.name) || option_names::manages_time(&one.name))
    };
    let patience = config.time.map_or(Duration::MAX, |span| {
        Duration::from_secs_f64(IDLE_SHARE * span.0)
    });
    let screen = Screen {
        engine: Arc::new(engine),
        builder: &builder,
        parameters: &parameters,
        go,
        is_wanted: parameters.iter().map(is_wanted).collect(),
        allowance: (IDLE_BUILDS, patience),
    };
    say("building it with other values, to find the numbers that break it or do nothing");
    let found = thread_pool(Some(threads))?.install(|| screen.run())?;
    // A run in a budget of time does not repeat in any case.
    settings
        .reuse
        .get_or_insert(found.forgets || config.time.is_some());
    builder.set_clean(*settings.clean.get_or_insert(found.needs_clean));
    let names = |group: &[usize]| some_names(group.iter().map(|&at| parameters[at].name.as_str()));
    let mut warnings = Vec::from_iter(found.needs_clean.then(|| {
        "the build does not take up every change to the source, so each begins in a new copy"
            .to_owned()
    }));
    for (group, cause) in &found.breaking {
        let (first, more) = (
            quoted(&parameters[group[0]].name),
            ["", " and the rest of its table"][usize::from(group.len() > 1)],
        );
        let cause = cause.lines().take(5).collect::<Vec<_>>().join("\n");
        warnings.push(format!(
            "{first}{more} is left alone, since with another value the engine fails: {cause}"
        ));
    }
    warnings.extend(
        names(&found.idle)
            .map(|names| format!("these changed no search, and are left alone: {names}")),
    );
    let mut is_out = vec![false; parameters.len()];
    (found
        .breaking
        .iter()
        .flat_map(|(group, _)| group)
        .chain(&found.idle))
    .for_each(|&at| is_out[at] = true);
    let mut is_out = is_out.into_iter().zip(&parameters);
    config.parameters.retain(|name, _| {
        let out = is_out.next().filter(|(is_out, _)| *is_out);
        // One that was given another value keeps it.
        let given = out.filter(|_| config.former.contains_key(name));
        config
            .fixed
            .extend(given.map(|(_, one)| (name.clone(), Literal(one.start, false))));
        out.is_none()
    });
    if config.parameters.is_empty() {
        let error = warnings.iter().fold(
            Error::input("no number of the source can be tuned"),
            Error::hint,
        );
        return Err(error.hint("does --build compile these files into what --engine runs?"));
    }
    Ok(warnings)
}
