//! The players that are ready to play. A process is dear to start, so the next pair is chosen to
//! suit the processes at hand.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Engine, Entrant, PairJob};
use crate::base::error::Result;
use crate::chess::game::{EmbeddedPlayer, Player};
use crate::chess::uci::UciPlayer;

/// How many waiting pairs are looked at for one whose players are ready.
const LOOK_AHEAD: usize = 128;

/// A player of either kind.
pub(crate) enum AnyPlayer {
    Embedded(EmbeddedPlayer),
    Uci(Box<UciPlayer>),
}

impl AnyPlayer {
    pub fn new(engine: &Engine, values: &Arc<[f64]>) -> Result<Self> {
        Ok(match engine {
            Engine::Embedded(engine) => {
                Self::Embedded(EmbeddedPlayer::new(&engine.weights(values)?))
            }
            Engine::Uci(engine) => Self::Uci(Box::new(UciPlayer::new(
                Arc::clone(engine),
                Arc::clone(values),
            ))),
        })
    }

    pub fn player(&mut self) -> &mut dyn Player {
        match self {
            Self::Embedded(player) => player,
            Self::Uci(player) => player.as_mut(),
        }
    }

    /// Makes a player for `entrant` out of `old`, which [`PlayerPool::take`] gave for it.
    pub(super) fn prepare(old: Option<Self>, engine: &Engine, entrant: &Entrant) -> Result<Self> {
        match (old, engine) {
            (Some(Self::Embedded(mut player)), Engine::Embedded(engine)) => {
                player.set_weights(&engine.weights(&entrant.values)?);
                Ok(Self::Embedded(player))
            }
            (Some(Self::Uci(mut player)), Engine::Uci(_)) => {
                player.reweigh(Arc::clone(&entrant.values));
                Ok(Self::Uci(player))
            }
            _ => Self::new(engine, &entrant.values),
        }
    }
}

/// Idle players, the one that has waited longest first.
pub(super) struct PlayerPool {
    idle: VecDeque<(Entrant, AnyPlayer)>,
    busy: usize,
    capacity: usize,
}

impl PlayerPool {
    pub fn new(threads: usize) -> Self {
        Self {
            idle: VecDeque::new(),
            busy: 0,
            capacity: 2 * threads + 2,
        }
    }

    fn find(&self, entrant: &Entrant) -> Option<usize> {
        // The last to come back is the likeliest to be in this core's cache.
        self.idle.iter().rposition(|(idle, _)| idle == entrant)
    }

    /// Removes from `waiting` the job that needs the fewest new processes.
    pub fn choose(
        &self,
        engines: &[Engine],
        jobs: &[PairJob],
        waiting: &mut VecDeque<usize>,
    ) -> Option<usize> {
        let starts = |job: usize| {
            let needs_start = |entrant: &&Entrant| {
                !can_reweigh(&engines[entrant.engine]) && self.find(entrant).is_none()
            };
            jobs[job].players.iter().filter(needs_start).count()
        };
        let mut best = (starts(*waiting.front()?), 0);
        for (place, &job) in waiting.iter().enumerate().take(LOOK_AHEAD) {
            if best.0 == 0 {
                break;
            }
            best = best.min((starts(job), place));
        }
        waiting.remove(best.1)
    }

    /// Takes out the players that can play `job`, where there are any, and the players that must end
    /// to make room. The caller starts and ends processes, outside the lock.
    pub fn take(
        &mut self,
        engines: &[Engine],
        job: &PairJob,
        upcoming: &[&PairJob],
    ) -> ([Option<AnyPlayer>; 2], Vec<AnyPlayer>) {
        let mut players = job
            .players
            .each_ref()
            .map(|entrant| self.remove(self.find(entrant)));
        for (player, entrant) in players.iter_mut().zip(&job.players) {
            if player.is_none() && can_reweigh(&engines[entrant.engine]) {
                *player = self.remove(
                    self.idle
                        .iter()
                        .rposition(|(idle, _)| idle.engine == entrant.engine),
                );
            }
        }
        self.busy += 2;
        let mut retired = Vec::new();
        while self.busy + self.idle.len() > self.capacity {
            let demand = |place: &usize| {
                upcoming
                    .iter()
                    .filter(|job| job.players.contains(&self.idle[*place].0))
                    .count()
            };
            let Some(player) = self.remove((0..self.idle.len()).min_by_key(demand)) else {
                break;
            };
            retired.push(player);
        }
        (players, retired)
    }

    fn remove(&mut self, place: Option<usize>) -> Option<AnyPlayer> {
        self.idle.remove(place?).map(|(_, player)| player)
    }

    /// Ends a pair; `players` is absent if it was broken off.
    pub fn give_back(&mut self, job: &PairJob, players: Option<[AnyPlayer; 2]>) {
        self.busy -= 2;
        self.idle.extend(
            job.players
                .iter()
                .cloned()
                .zip(players.into_iter().flatten()),
        );
    }

    /// The jobs whose needs decide which process ends.
    pub fn upcoming<'a>(jobs: &'a [PairJob], waiting: &VecDeque<usize>) -> Vec<&'a PairJob> {
        waiting
            .iter()
            .take(LOOK_AHEAD)
            .map(|&job| &jobs[job])
            .collect()
    }
}

fn can_reweigh(engine: &Engine) -> bool {
    match engine {
        Engine::Embedded(_) => true,
        Engine::Uci(engine) => engine.reuse && engine.takes_options(),
    }
}
