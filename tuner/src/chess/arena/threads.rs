//! Plays pairs on this machine's threads.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, mpsc};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::{Arena, Engine, PairJob, PairRunner, Take};
use crate::base::error::{Error, Result};
use crate::chess::probing::{ProbeJob, ProbeResult};
use crate::system::{lock, make_room};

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

    fn play(
        &mut self,
        jobs: &[PairJob],
        on_pair: &(dyn Fn() + Sync),
        take: Take<'_>,
    ) -> Result<()> {
        let (runner, waiting) = (&self.runner, &Mutex::new((0..jobs.len()).collect()));
        let ((teller, ended), unbuilt) = (mpsc::channel(), &Mutex::new(runner.to_build(jobs)));
        self.pool.in_place_scope(|scope| {
            scope.spawn_broadcast(move |_, _| {
                // Each thread builds another player, where otherwise all would wait for the first.
                std::iter::from_fn(|| lock(unbuilt).pop_front())
                    .all(|one| runner.build(one).is_some());
                while let Some((index, result)) = runner.play_next(jobs, waiting) {
                    match result {
                        Ok(_) => on_pair(),
                        Err(_) => lock(waiting).clear(),
                    }
                    teller.send((index, result)).ok();
                }
            });
            let taken = in_order(ended, take);
            lock(waiting).clear();
            taken
        })
    }
}

/// Passes on numbered results up to the first gap, and then fails if any pair did.
fn in_order<T>(
    ended: impl IntoIterator<Item = (usize, Result<T>)>,
    take: &mut dyn FnMut(T) -> Result<bool>,
) -> Result<()> {
    let (mut early, mut next, mut outcome) = (HashMap::new(), 0, Ok(()));
    for (index, result) in ended {
        match result {
            Ok(result) => drop(early.insert(index, result)),
            Err(error) => outcome = outcome.and(Err(error)),
        }
        while let Some(result) = early.remove(&next) {
            next += 1;
            if !take(result)? {
                return Ok(());
            }
        }
    }
    outcome
}

#[test]
fn the_pairs_before_a_failed_one_count_whenever_they_end() {
    let stopped = Err(Error::interrupted());
    let ended = [(1, Ok('b')), (2, stopped), (3, Ok('d')), (0, Ok('a'))];
    let mut taken = String::new();
    let outcome = in_order(ended, &mut |letter| {
        taken.push(letter);
        Ok(true)
    });
    assert_eq!((&*taken, outcome.is_err()), ("ab", true));
}
