//! What a run is played with this time, and the work that a plan becomes there.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::inputs::{Code, embedded_fingerprint};
use super::store::Fingerprints;
use super::{Observer, State, Work};
use crate::base::budget::{Cost, Meter};
use crate::base::error::{Error, Result};
use crate::base::ledger::Ledger;
use crate::base::streams::{Purpose, stream};
use crate::chess::arena::{
    Arena, Engine, KeptPairs, Match, Server, Threads, WorkerLog, make_room_for, thread_pool,
};
use crate::chess::game::Limit;
use crate::chess::openings::Book;
use crate::function::{Evaluations, Evaluator, Function, Program, Record};
use crate::minimize::{Climb, Fit, Scores};
use crate::plan::{Exact, Games, Kind, Plan, Task};
use crate::system::{Outbox, Receipts, make_room};
use crate::texel::{FittedChild, Stock};
use crate::tune::{
    Judge, Judged, Noise, Noisy, Played, Schedule, Terms, Tournament, Tuning, strategy,
};

/// What may differ each time that a run is started. It is never stored, and changes no result.
#[derive(Clone, Default)]
pub(crate) struct Resources {
    pub threads: Option<usize>,
    pub meter: Meter,
    /// The function of a run that the library began.
    pub closure: Option<Arc<dyn Function>>,
    /// Where workers are found, and who hears of their coming and going.
    pub cluster: Option<(Server, WorkerLog)>,
    /// The flags that a command to resume must repeat, each after a space.
    pub flags: String,
}

/// What the work shares with whoever keeps its folder.
#[derive(Default)]
pub(super) struct Shared {
    pub fingerprints: Fingerprints,
    /// An account of each fault.
    pub accounts: Outbox<String>,
    pub kept: KeptPairs,
    pub receipts: Receipts,
    /// Of a program.
    pub record: Option<Arc<Mutex<Record>>>,
    /// Of a fit that has just ended, as CSV.
    pub residuals: Outbox<String>,
    /// Of a fitted child.
    pub stock: Option<Arc<Mutex<Stock>>>,
}

impl Resources {
    /// Does a run that has no folder, or with `is_trial` only refuses one that could not be done.
    pub fn unsaved(
        &self,
        plan: &Plan,
        is_trial: bool,
        observer: &mut dyn Observer,
    ) -> Result<State> {
        let (mut work, shared, _) = self.assemble(plan, None, observer)?;
        work.check_room(plan.task.unit())?;
        if !is_trial {
            work.run(|_, _| {
                shared.accounts.take();
                Ok(())
            })?;
        }
        Ok(work.state())
    }

    /// The work of `plan` at its start, with its judge going on from what has been `judged`.
    pub(super) fn assemble(
        &self,
        plan: &Plan,
        judged: Option<Judged>,
        observer: &mut dyn Observer,
    ) -> Result<(Work, Shared, Code)> {
        let (code, mut shared) = (Code::of(plan)?, Shared::default());
        let work = match &plan.task {
            Task::Games(games) => {
                let (book, warnings) = Book::load(games.book.as_deref())?;
                warnings.iter().for_each(|warning| observer.warn(warning));
                shared.fingerprints = Fingerprints {
                    book: Some(book.fingerprint),
                    engine: code.fingerprint,
                    function: None,
                    embedded: games
                        .engine
                        .is_none()
                        .then(embedded_fingerprint)
                        .transpose()?,
                };
                let played = match judged {
                    Some(Judged::Games(played)) => *played,
                    _ => Played::default(),
                };
                tuning(
                    plan,
                    self.tournament(plan, games, book, played, &mut shared)?,
                )?
            }
            _ if self.cluster.is_some() => {
                let cause = "--server is for runs that play games: a worker never runs a command that it is sent";
                return Err(Error::input(cause));
            }
            Task::Noisy(function) => {
                shared.fingerprints.function = code.fingerprint;
                let mut evaluator = self.evaluator(
                    plan,
                    self.black_box(plan, &shared)?,
                    function.minimize,
                    &mut shared,
                )?;
                let mut noise = Noise::default();
                if let Some(Judged::Scores(evaluations, known)) = judged {
                    (evaluator.state, noise) = (evaluations, known);
                }
                tuning(plan, Noisy { evaluator, noise })?
            }
            Task::Exact(Exact::Score(function)) => {
                shared.fingerprints.function = code.fingerprint;
                let black_box = self.black_box(plan, &shared)?;
                climb(
                    plan,
                    self.evaluator(plan, black_box, function.minimize, &mut shared)?,
                    None,
                )?
            }
            Task::Exact(Exact::Fit(fit)) => {
                let regression = plan.regression(fit)?;
                shared.fingerprints.function =
                    Some(regression.fingerprint() ^ code.fingerprint.unwrap_or(0));
                regression
                    .warnings
                    .iter()
                    .for_each(|one| observer.warn(one));
                let (program, table) = (program(plan, &shared.receipts)?, shared.residuals.clone());
                let fit = Arc::new(Fit::new(regression, plan.space.clone(), program, table));
                let evaluator = self.evaluator(plan, Arc::clone(&fit) as _, true, &mut shared)?;
                climb(plan, evaluator, Some(fit))?
            }
        };
        Ok((work, shared, code))
    }

    fn black_box(&self, plan: &Plan, shared: &Shared) -> Result<Arc<dyn Function>> {
        let cause =
            "this run optimizes a Rust closure, so only the program that began it can go on";
        let program =
            program(plan, &shared.receipts)?.map(|program| Arc::new(program) as Arc<dyn Function>);
        (program.or(self.closure.clone())).ok_or_else(|| Error::input(cause))
    }

    fn evaluator(
        &self,
        plan: &Plan,
        function: Arc<dyn Function>,
        minimize: bool,
        shared: &mut Shared,
    ) -> Result<Evaluator> {
        let pool = thread_pool(self.threads.or(plan.config().threads))?;
        let requirements = plan.requirements()?;
        if function.program().is_some() {
            make_room(pool.current_num_threads(), 1)?;
            let record = Record::new(
                plan.space.clone(),
                requirements.results.clone(),
                plan.task.is_exact(),
            );
            shared.record = Some(Arc::new(Mutex::new(record)));
        }
        Ok(Evaluator {
            function,
            minimize,
            requirements,
            seed: plan.seed,
            pool,
            meter: self.meter.clone(),
            accounts: shared.accounts.clone(),
            record: shared.record.clone(),
            state: Evaluations::default(),
            last_failure: String::new(),
        })
    }

    fn tournament(
        &self,
        plan: &Plan,
        games: &Games,
        book: Arc<Book>,
        played: Played,
        shared: &mut Shared,
    ) -> Result<Tournament> {
        let threads = self.threads.or(plan.config().threads);
        let plays_too = threads != Some(0) || self.cluster.is_none();
        // A coordinator that plays no games still fits children.
        let pool = thread_pool(threads.filter(|_| plays_too))?;
        let engine = plan.engine(games)?;
        let (config, rules) = (plan.config(), games.rules);
        let reads_scores = config.method.short_games.unwrap_or(plan.kind == Kind::HEIR);
        let terms = Terms {
            trial: (config.ladder.last())
                .map(|rung| (rung.limit.0, Cost::of(rung.cost.max(0.001)))),
            check: plan.check(),
            reads_scores,
            cuts: reads_scores && rules.adjudicate && config.play.resign.is_none(),
            threads: (self.cluster.is_none()).then(|| pool.current_num_threads() as u64),
        };
        let child = games.fitted_child.then(|| FittedChild {
            embedded: match &engine {
                Engine::Embedded(engine) => Some(engine.clone()),
                Engine::Uci(_) => None,
            },
            space: plan.space.clone(),
            pool: Arc::clone(&pool),
            seed: plan.seed,
            builds: games.engine.as_ref().and_then(|one| one.probe_builds),
            stock: Arc::clone(shared.stock.insert(Arc::default())),
        });
        let start = plan.space.start();
        engine.check_variant(&start, &book)?;
        let threads = usize::from(plays_too) * pool.current_num_threads();
        make_room_for(std::slice::from_ref(&engine), threads)?;
        let arena = match &self.cluster {
            None => Box::new(Threads::new(vec![engine], pool)),
            Some(cluster) => coordinate(cluster, vec![(engine, start)], rules.limit, threads)?,
        };
        let mut games = Match::new(arena, rules, self.meter.clone());
        games.kept = plan.config().pgn.as_ref().map(|_| shared.kept.clone());
        games.receipts = shared.receipts.clone();
        Tournament::new(
            games,
            terms,
            (book, plan.seed),
            played,
            child,
            shared.accounts.clone(),
        )
    }
}

fn tuning(plan: &Plan, judge: impl Judge + 'static) -> Result<Work> {
    let (Kind::Tune(kind), settings) = (plan.kind, &plan.config().method) else {
        return Err(Error::input(format!("{} needs exact scores", plan.kind)));
    };
    let generation_cost = if settings.measured {
        // No generation is larger than the first. One more evaluation may follow a run of failures.
        let mut rng = stream(plan.seed, Purpose::Breeding, 0, 0);
        plan.strategy(kind)?.ask(0.0, &mut rng).candidates.len() + 1
    } else {
        2 * strategy::pairs_per_generation(kind, settings)
    };
    let schedule = Schedule {
        budget: plan.budget,
        generation_cost: generation_cost as u64,
        kicks: settings.kicks,
        has_proof: true,
        check: plan.check().map(|(limit, cost)| (limit.to_string(), cost)),
    };
    let (strategy, start) = (plan.strategy(kind)?, plan.space.start());
    let mut tuning = Tuning::new(strategy, Box::new(judge), schedule, start, plan.seed);
    (tuning.surrogate, tuning.requirements) = (plan.surrogate(), plan.requirements()?);
    Ok(Work::Tune(tuning))
}

fn climb(plan: &Plan, evaluator: Evaluator, fit: Option<Arc<Fit>>) -> Result<Work> {
    let ((search, plain), start) = (plan.search()?, plan.space.start());
    Ok(Work::Minimize(Climb {
        surrogate: plan.surrogate(),
        search,
        plain,
        ledger: Ledger::new(start.clone()),
        scores: Scores {
            evaluator,
            start,
            fit,
            summary: None,
        },
        budget: plan.budget,
        kicks: plan.config().method.kicks,
        restarts: Default::default(),
        seed: plan.seed,
        idle: 0,
        needs_start: true,
    }))
}

/// The plan's command, if it has one.
fn program(plan: &Plan, receipts: &Receipts) -> Result<Option<Program>> {
    let Some(settings) = &plan.config().command else {
        return Ok(None);
    };
    Ok(Some(Program {
        command: settings.command_line()?,
        timeout: Duration::from_secs_f64(settings.timeout().0),
        space: plan.space.clone(),
        fixed: plan.fixed_parameters(),
        idle: settings.is_persistent().then(Default::default),
        receipts: receipts.clone(),
    }))
}

/// An arena on workers for these engines, each with the first values of its open weights.
#[cfg(feature = "cluster")]
pub(super) fn coordinate(
    (server, log): &(Server, WorkerLog),
    engines: Vec<(Engine, Vec<f64>)>,
    limit: Limit,
    threads: usize,
) -> Result<Box<dyn Arena>> {
    if engines
        .iter()
        .any(|(one, _)| matches!(one, Engine::Uci(uci) if uci.builder.is_some()))
    {
        let cause = "--server is not for an engine that is built here: a worker never runs a command that it is sent";
        return Err(Error::input(cause).hint("leave out --server"));
    }
    let open = crate::chess::arena::cluster::Coordinator::open;
    Ok(Box::new(open(
        server,
        engines,
        limit,
        threads,
        Arc::clone(log),
    )?))
}

#[cfg(not(feature = "cluster"))]
pub(super) fn coordinate(
    _: &(Server, WorkerLog),
    _: Vec<(Engine, Vec<f64>)>,
    _: Limit,
    _: usize,
) -> Result<Box<dyn Arena>> {
    Err(crate::chess::arena::not_built_in())
}
