//! Plays pairs on this machine's threads.

use std::sync::{Arc, Mutex};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::{Arena, Engine, PairJob, PairResult, PairRunner};
use crate::error::{Error, Result};
use crate::probing::{ProbeJob, ProbeResult};
use crate::process::{lock, make_room};

const MOST_THREADS: usize = 4096;

/// A pool of `threads`, or of one for each core.
pub(crate) fn thread_pool(threads: Option<usize>) -> Result<Arc<ThreadPool>> {
    let threads =
        threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
    if !(1..=MOST_THREADS).contains(&threads) {
        return Err(Error::input(format!(
            "threads must be from 1 to {MOST_THREADS}, not {threads}"
        ))
        .hint("0 is for a run that leaves all games to workers, with --server"));
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(8 << 20)
        .build();
    pool.map(Arc::new)
        .map_err(|cause| Error::failure(format!("cannot start {threads} threads: {cause}")))
}

/// Makes sure that the system lets `threads` have two processes each, if any of `engines` needs them.
pub(crate) fn make_room_for(engines: &[Engine], threads: usize) -> Result<()> {
    let is_external = |engine: &Engine| matches!(engine, Engine::Uci(_));
    match engines.iter().any(is_external) {
        true => make_room(threads, 2),
        false => Ok(()),
    }
}

pub(crate) struct Threads {
    runner: PairRunner,
    pool: Arc<ThreadPool>,
}

impl Threads {
    pub fn new(engines: Vec<Engine>, pool: Arc<ThreadPool>) -> Self {
        Self {
            runner: PairRunner::new(engines, pool.current_num_threads()),
            pool,
        }
    }
}

impl Arena for Threads {
    fn probe(&mut self, jobs: &[ProbeJob]) -> Result<Vec<ProbeResult>> {
        let each = jobs.par_iter().with_max_len(1);
        self.pool
            .install(|| each.map(|job| self.runner.probe(job)).collect())
    }

    fn play(&mut self, jobs: &[PairJob], on_pair: &(dyn Fn() + Sync)) -> Result<Vec<PairResult>> {
        let waiting = Mutex::new((0..jobs.len()).collect());
        let work = |_: rayon::BroadcastContext<'_>| {
            let mut done = Vec::new();
            while let Some((index, result)) = self.runner.play_next(jobs, &waiting) {
                done.push((index, result.inspect_err(|_| lock(&waiting).clear())?));
                on_pair();
            }
            Ok(done)
        };
        let by_thread: Vec<_> = self
            .pool
            .broadcast(work)
            .into_iter()
            .collect::<Result<_>>()?;
        let mut results: Vec<_> = by_thread.into_iter().flatten().collect();
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
