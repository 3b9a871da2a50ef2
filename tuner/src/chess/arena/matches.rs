//! The match loop, through which every game is played.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Arena, Entrant, Keep, PairJob, PairResult};
use crate::base::error::Result;
use crate::chess::game::Rules;
use crate::chess::openings::OpeningSampler;

/// Games in one arena, under one set of rules.
pub(crate) struct Match {
    pub arena: Box<dyn Arena>,
    pub rules: Rules,
    meter: Meter,
}

impl Match {
    pub fn new(arena: Box<dyn Arena>, rules: Rules, meter: Meter) -> Self {
        Self {
            arena,
            rules,
            meter,
        }
    }

    /// Plays a pair on a new opening for each of `meetings`, all at once. `count` is then given
    /// the pairs in order, so that threads change no result, for as long as it wants more.
    pub fn play(
        &mut self,
        openings: &mut OpeningSampler,
        meetings: impl Iterator<Item = ([Entrant; 2], Keep)>,
        mut count: impl FnMut(&PairJob, &PairResult) -> Result<bool>,
    ) -> Result<()> {
        let job = |(players, keep)| {
            Ok(PairJob {
                players,
                opening: openings.deal()?,
                rules: self.rules,
                keep,
            })
        };
        let jobs = meetings.map(job).collect::<Result<Vec<_>>>()?;
        let mut in_turn = jobs.iter();
        let mut take = |pair| in_turn.next().map_or(Ok(false), |job| count(job, &pair));
        self.arena.play(&jobs, &|| self.meter.add(2), &mut take)
    }
}

/// Counts games or evaluations as they end, for a display on another thread.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meter(Arc<AtomicU64>);

impl Meter {
    pub fn add(&self, count: u64) {
        self.0.fetch_add(count, Ordering::Relaxed);
    }

    pub fn read(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}
