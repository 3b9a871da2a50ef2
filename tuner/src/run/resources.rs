//! What a run is played with this time, and the driver that plays it there.

use std::sync::Arc;
use std::time::Duration;

use super::Observer;
use super::inputs::{Code, embedded_fingerprint};
use crate::base::error::{Error, Result};
use crate::base::streams::{Purpose, stream};
use crate::chess::arena::{
    Arena, Engine, KeptPairs, Match, Meter, Server, Threads, WorkerLog, make_room_for, thread_pool,
};
use crate::chess::game::Limit;
use crate::chess::openings::Book;
use crate::method::{Driver, Fitter, Stock};
use crate::objective::{
    Function, Goal, Measured, Program, Record, Residuals, Simulator, Tournament,
};
use crate::plan::{Exact, Games, Plan, Task};
use crate::run::store::Fingerprints;
use crate::strategy::{self, Kind};
use crate::system::{Receipts, make_room};

/// What may differ each time that a run is started. It is never stored, and changes no result.
#[derive(Clone, Default)]
pub(crate) struct Resources {
    pub threads: Option<usize>,
    pub meter: Meter,
    /// The games on their way to the PGN file, if there is one.
    pub kept: KeptPairs,
    pub receipts: Receipts,
    /// The function of a run that the library began.
    pub closure: Option<Arc<dyn Function>>,
    /// Where workers are found, and who hears of their coming and going.
    pub cluster: Option<(Server, WorkerLog)>,
    /// The flags that a command to resume must repeat, each after a space.
    pub flags: String,
}

impl Resources {
    /// The driver of a new run that has no folder.
    pub fn unsaved(&self, plan: &Plan, observer: &mut dyn Observer) -> Result<Driver> {
        let (driver, ..) = self.assemble(plan, observer)?;
        driver.check_room(plan.task.unit()).map(|()| driver)
    }

    /// A driver at the start of its plan, and what it depends on.
    pub(super) fn assemble(
        &self,
        plan: &Plan,
        observer: &mut dyn Observer,
    ) -> Result<(Driver, Fingerprints, Code)> {
        let (code, mut fingerprints) = (Code::of(plan)?, Fingerprints::default());
        let (function, minimize) = match &plan.task {
            Task::Games(games) => {
                let (book, warnings) = Book::load(games.book.as_deref())?;
                warnings.iter().for_each(|warning| observer.warn(warning));
                (fingerprints.book, fingerprints.engine) =
                    (Some(book.fingerprint), code.fingerprint);
                fingerprints.embedded = plan
                    .task
                    .is_embedded()
                    .then(embedded_fingerprint)
                    .transpose()?;
                return Ok((self.play(plan, games, book)?, fingerprints, code));
            }
            _ if self.cluster.is_some() => {
                let cause = "--server is for runs that play games: a worker never runs a command that it is sent";
                return Err(Error::input(cause));
            }
            Task::Noisy(function) | Task::Exact(Exact::Score(function)) => {
                fingerprints.function = code.fingerprint;
                (self.black_box(plan)?, function.minimize)
            }
            Task::Exact(Exact::Fit(fit)) => {
                let regression = plan.regression(fit)?;
                fingerprints.function =
                    Some(regression.fingerprint() ^ code.fingerprint.unwrap_or(0));
                regression.warning.iter().for_each(|one| observer.warn(one));
                let pool = thread_pool(self.threads.or(plan.config().threads))?;
                let simulator = program(plan, &self.receipts)?
                    .map(|program| Simulator::new(program, regression.shape(), pool));
                let residuals = Residuals::new(regression, plan.space.clone(), simulator);
                (Arc::new(residuals) as Arc<dyn Function>, true)
            }
        };
        Ok((self.measure(plan, function, minimize)?, fingerprints, code))
    }

    fn black_box(&self, plan: &Plan) -> Result<Arc<dyn Function>> {
        let cause =
            "this run optimizes a Rust closure, so only the program that began it can go on";
        let program =
            program(plan, &self.receipts)?.map(|program| Arc::new(program) as Arc<dyn Function>);
        (program.or(self.closure.clone())).ok_or_else(|| Error::input(cause))
    }

    fn measure(&self, plan: &Plan, function: Arc<dyn Function>, minimize: bool) -> Result<Driver> {
        let noisy = !plan.task.is_exact();
        let pool = thread_pool(self.threads.or(plan.config().threads))?;
        if plan.config().command.is_some() {
            make_room(pool.current_num_threads(), 1)?;
        }
        // No generation is larger than the first. One more evaluation may follow a run of failures.
        let (mut strategy, mut rng) = (
            plan.strategy()?,
            stream(plan.seed(), Purpose::Breeding, 0, 0),
        );
        let is_restarts = plan.strategy_kind() == Kind::Restarts;
        if is_restarts {
            strategy.kick(&plan.space.start(), &mut rng);
        }
        let cost = match strategy.takes_any_part() {
            true => 1,
            false => strategy.ask(0.0, &mut rng).candidates.len() as u64 + 1,
        };
        let cost = cost
            + function
                .residuals()
                .map_or(0, |all| all.regression.summary_cost());
        // The best exact score is confirmed at the end.
        let cost = cost + u64::from(!noisy);
        let counts_repeats = !strategy.takes_any_part() && !is_restarts;
        let goal = Goal {
            minimize,
            noisy,
            counts_repeats,
        };
        let mut objective = Measured::new(function, goal, plan.seed(), pool, self.meter.clone());
        objective.record =
            (plan.config().command.as_ref()).map(|_| Record::new(plan.space.clone(), !noisy));
        Driver::new(plan, Box::new(objective), cost)
    }

    fn play(&self, plan: &Plan, games: &Games, book: Arc<Book>) -> Result<Driver> {
        let threads = self.threads.or(plan.config().threads);
        let plays_too = threads != Some(0) || self.cluster.is_none();
        // A coordinator that plays no games still fits children.
        let pool = thread_pool(threads.filter(|_| plays_too))?;
        let engine = plan.engine(games)?;
        let fitter = games.fitted_child.then(|| Fitter {
            embedded: match &engine {
                Engine::Embedded(engine) => Some(engine.clone()),
                Engine::Uci(_) => None,
            },
            space: plan.space.clone(),
            pool: Arc::clone(&pool),
            stock: Stock::default(),
        });
        let (rules, start) = (games.rules, plan.space.start());
        engine.check_variant(&start, &book)?;
        let threads = usize::from(plays_too) * pool.current_num_threads();
        make_room_for(std::slice::from_ref(&engine), threads)?;
        let mut arena = match &self.cluster {
            None => Box::new(Threads::new(vec![engine], pool)),
            Some(cluster) => coordinate(cluster, vec![(engine, start)], rules.limit, threads)?,
        };
        if plan.config().pgn.is_some() {
            arena = self.kept.record(arena);
        }
        let games = Match::new(arena, rules, self.meter.clone());
        let tournament = Tournament::new(games, plan.limits(), book, plan.seed(), fitter.is_some());
        let pairs = strategy::pairs_per_generation(plan.strategy_kind(), &plan.config().method);
        let mut driver = Driver::new(plan, Box::new(tournament), 2 * pairs as u64)?;
        driver.fitter = fitter;
        Ok(driver)
    }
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
