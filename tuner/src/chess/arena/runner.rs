//! Seats the players of one pair after another, for any number of threads at once.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::health::Health;
use super::pair::play_pair;
use super::players::PlayerPool;
use super::{AnyPlayer, Engine, Entrant, PairJob, PairResult};
use crate::base::error::{Error, Result};
use crate::chess::probing::{ProbeJob, ProbeResult};
use crate::chess::uci::UciEngine;
use crate::system::lock;

const BUILT_AHEAD: usize = 32;

pub(super) struct PairRunner {
    engines: Vec<Engine>,
    pool: Mutex<PlayerPool>,
    health: Mutex<Health>,
}

impl PairRunner {
    pub fn new(engines: Vec<Engine>, threads: usize) -> Self {
        Self {
            health: Mutex::new(Health::new(engines.len())),
            engines,
            pool: Mutex::new(PlayerPool::new(threads)),
        }
    }

    #[cfg(feature = "cluster")]
    pub fn play_one(&self, job: &PairJob) -> Result<PairResult> {
        let played = self.play_next(std::slice::from_ref(job), &Mutex::new([0].into()));
        played.map_or_else(
            || Err(Error::failure("there is no pair to play")),
            |(_, result)| result,
        )
    }

    pub fn probe(&self, job: &ProbeJob) -> Result<ProbeResult> {
        match self.engines.first() {
            Some(Engine::Uci(engine)) => job.run(engine),
            _ => Err(Error::failure("only a UCI engine is probed")),
        }
    }

    fn built(&self, entrant: &Entrant) -> Option<&UciEngine> {
        match &self.engines[entrant.engine] {
            Engine::Uci(engine) if engine.builder.is_some() => Some(engine),
            _ => None,
        }
    }

    /// The first few players of `jobs` that have to be built.
    pub fn to_build<'a>(&self, jobs: &'a [PairJob]) -> VecDeque<&'a Entrant> {
        let mut found = VecDeque::new();
        for one in jobs.iter().flat_map(|job| &job.players) {
            if found.len() < BUILT_AHEAD && self.built(one).is_some() && !found.contains(&one) {
                found.push_back(one);
            }
        }
        found
    }

    /// A failure shows when it is to play.
    pub fn build(&self, entrant: &Entrant) -> Option<()> {
        let engine = self.built(entrant)?;
        engine
            .builder
            .as_ref()?
            .get(&engine.weights(&entrant.values))
            .ok()
            .map(drop)
    }

    /// Plays one of the `waiting` jobs on the calling thread; `None` when there is none.
    pub fn play_next(
        &self,
        jobs: &[PairJob],
        waiting: &Mutex<VecDeque<usize>>,
    ) -> Option<(usize, Result<PairResult>)> {
        let (index, (players, retired)) = {
            let (mut waiting, mut pool) = (lock(waiting), lock(&self.pool));
            let index = pool.choose(&self.engines, jobs, &mut waiting)?;
            (
                index,
                pool.take(
                    &self.engines,
                    &jobs[index],
                    &PlayerPool::upcoming(jobs, &waiting),
                ),
            )
        };
        drop(retired);
        let job = &jobs[index];
        let (players, result) = match self.play_with(job, players) {
            Ok((players, result)) => (
                Some(players),
                lock(&self.health).check(job, &result).map(|()| result),
            ),
            Err(error) => (None, Err(error)),
        };
        // An engine that remembers its games would make results depend on which process had which.
        let remembers = |one: &Entrant| self.built(one).is_some_and(|engine| !engine.reuse);
        let players = players.filter(|_| !job.players.iter().any(remembers));
        lock(&self.pool).give_back(job, players);
        Some((index, result))
    }

    fn play_with(
        &self,
        job: &PairJob,
        players: [Option<AnyPlayer>; 2],
    ) -> Result<([AnyPlayer; 2], PairResult)> {
        let prepare = |old, side: usize| {
            AnyPlayer::prepare(
                old,
                &self.engines[job.players[side].engine],
                &job.players[side],
            )
        };
        let [first, second] = players;
        let (mut first, mut second) = (prepare(first, 0)?, prepare(second, 1)?);
        let result = play_pair(&self.engines, job, [first.player(), second.player()])?;
        Ok(([first, second], result))
    }
}
