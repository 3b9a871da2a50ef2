//! Where a run is played this time, and the driver that plays it there.

use std::sync::Arc;

use super::checkpoint::Fingerprints;
use super::driver::Driver;
use super::fitted::Fitter;
use super::inputs::Code;
use super::positions::Positions;
use crate::arena::{Arena, Engine, Server, Threads, WorkerLog, thread_pool};
use crate::config::Plan;
use crate::error::{Error, Result};
use crate::objective::{Book, Function, Meter, Tournament};
use crate::strategy;

/// What may differ each time that a run is started. It is never stored, and changes no result.
#[derive(Clone, Default)]
pub(crate) struct Venue {
    pub threads: Option<usize>,
    pub meter: Meter,
    /// The function of a run that the library began.
    pub closure: Option<Arc<dyn Function>>,
    /// Where workers are found, and who hears of their coming and going.
    pub cluster: Option<(Server, WorkerLog)>,
}

/// A driver at the start of its plan.
pub(super) struct Assembly {
    pub driver: Driver,
    pub fingerprints: Fingerprints,
    pub code: Code,
    pub warnings: Vec<String>,
}

impl Venue {
    /// Refuses what a new run of `plan` would, and gives its warnings.
    pub fn rehearse(&self, plan: &Plan) -> Result<Vec<String>> {
        let assembly = self.assemble(plan)?;
        super::session::check_room(&assembly.driver, plan).map(|()| assembly.warnings)
    }

    pub(super) fn assemble(&self, plan: &Plan) -> Result<Assembly> {
        if plan.config.is_of_function() {
            if self.cluster.is_some() {
                return Err(Error::input(
                    "--server is for runs that play games: a worker never runs a command that it is sent",
                ));
            }
            return self.assemble_function(plan);
        }
        let threads = self.threads.or(plan.config.threads);
        let leaves_all_games = threads == Some(0) && self.cluster.is_some();
        // A coordinator that plays no games still fits children.
        let pool = thread_pool(threads.filter(|_| !leaves_all_games))?;
        let (book, warnings) = Book::load(plan.config.play.book.as_deref())?;
        let engine = plan.engine()?;
        let code = Code::of(plan)?;
        let fingerprints = Fingerprints {
            book: Some(book.fingerprint),
            engine: code.fingerprint,
            ..Fingerprints::default()
        };
        let fitter = match &engine {
            Engine::Embedded(engine) if plan.config.fitted_child == Some(true) => Some(Fitter {
                engine: engine.clone(),
                space: plan.space.clone(),
                pool: Arc::clone(&pool),
                positions: Positions::default(),
            }),
            _ => None,
        };
        let arena = match &self.cluster {
            None => Box::new(Threads::new(vec![engine], pool)),
            Some(cluster) => coordinate(
                cluster,
                engine,
                plan,
                if leaves_all_games {
                    0
                } else {
                    pool.current_num_threads()
                },
            )?,
        };
        let mut tournament =
            Tournament::new(arena, plan.rules()?, book, plan.seed(), self.meter.clone());
        if fitter.is_some() {
            tournament.collect_samples();
        }
        let (kind, method) = (plan.strategy(), &plan.config.method);
        let generation_cost = 2 * strategy::pairs_per_generation(kind, method) as u64;
        let strategy = strategy::build(kind, &plan.space, method)?;
        let driver = Driver {
            fitter,
            ..Driver::new(plan, strategy, Box::new(tournament), generation_cost)
        };
        Ok(Assembly {
            driver,
            fingerprints,
            code,
            warnings,
        })
    }
}

#[cfg(feature = "cluster")]
fn coordinate(
    (server, log): &(Server, WorkerLog),
    engine: Engine,
    plan: &Plan,
    threads: usize,
) -> Result<Box<dyn Arena>> {
    let (start, limit) = (plan.space.start(), plan.rules()?.limit);
    let coordinator = crate::arena::cluster::Coordinator::open(
        server,
        engine,
        &start,
        limit,
        threads,
        Arc::clone(log),
    )?;
    Ok(Box::new(coordinator))
}

#[cfg(not(feature = "cluster"))]
fn coordinate(_: &(Server, WorkerLog), _: Engine, _: &Plan, _: usize) -> Result<Box<dyn Arena>> {
    Err(crate::arena::not_built_in())
}
