//! The match loop, through which every game is played.

use std::time::{Duration, Instant};

use highlander_engine::Position;
use serde_json::json;

use super::{Arena, Entrant, Keep, PairJob, PairResult};
use crate::base::budget::Meter;
use crate::base::error::Result;
use crate::chess::game::Rules;
use crate::chess::openings::OpeningSampler;
use crate::system::{Outbox, Receipts};

/// The first moments of a batch are played again sooner than they are written down.
const UNRECEIPTED: Duration = Duration::from_secs(1);

/// Pairs with their moves, on their way to a PGN file.
pub(crate) type KeptPairs = Outbox<(PairJob, PairResult)>;

/// Games in one arena, under one set of rules.
pub(crate) struct Match {
    pub arena: Box<dyn Arena>,
    pub rules: Rules,
    pub kept: Option<KeptPairs>,
    pub receipts: Receipts,
    meter: Meter,
}

impl Match {
    pub fn new(arena: Box<dyn Arena>, rules: Rules, meter: Meter) -> Self {
        Self {
            arena,
            rules,
            kept: None,
            receipts: Receipts::default(),
            meter,
        }
    }

    pub fn job(&self, players: [Entrant; 2], opening: Position, keep: Keep) -> PairJob {
        PairJob {
            players,
            opening,
            rules: self.rules,
            keep: self.kept.as_ref().map_or(keep, |_| keep.and_moves()),
        }
    }

    /// Plays a pair on a new opening for each of `meetings`, as [`play_jobs`](Self::play_jobs) does.
    pub fn play(
        &mut self,
        openings: &mut OpeningSampler,
        meetings: impl Iterator<Item = ([Entrant; 2], Keep)>,
        count: impl FnMut(&PairJob, &PairResult) -> Result<bool>,
    ) -> Result<()> {
        let jobs = meetings.map(|(players, keep)| Ok(self.job(players, openings.deal()?, keep)));
        self.play_jobs(&jobs.collect::<Result<Vec<_>>>()?, count)
    }

    /// Plays all at once. `count` is then given the pairs in order, so that threads change no
    /// result, for as long as it wants more.
    pub fn play_jobs(
        &mut self,
        jobs: &[PairJob],
        mut count: impl FnMut(&PairJob, &PairResult) -> Result<bool>,
    ) -> Result<()> {
        let mut hear = |job: &PairJob, pair: PairResult| {
            let wants_more = count(job, &pair);
            (self.kept.iter()).for_each(|kept| kept.add((job.clone(), pair.clone())));
            wants_more
        };
        let request = |job: &PairJob| {
            json!([job.players, job.opening.fen(), job.rules, job.keep]).to_string()
        };
        let (mut due, began) = (Vec::new(), Instant::now());
        let is_resumed = self.receipts.has_unused();
        let mut paid: Vec<Option<PairResult>> = (jobs.iter())
            .map(|job| is_resumed.then(|| self.receipts.take(&request(job)))?)
            .collect();
        for (job, _) in jobs.iter().zip(&paid).filter(|(_, paid)| paid.is_none()) {
            due.push(job.clone());
        }
        self.meter.add(2 * (jobs.len() - due.len()) as u64);
        let mut next = 0;
        // Takes a pair that was just played, if there is one, and those around it that were paid for.
        let mut take = |mut played: Option<PairResult>| {
            while let Some(job) = jobs.get(next) {
                let receipted = |pair: &PairResult| {
                    if began.elapsed() > UNRECEIPTED {
                        self.receipts.add(&request(job), pair);
                    }
                };
                let Some(pair) = (paid[next].take()).or_else(|| played.take().inspect(receipted))
                else {
                    break;
                };
                next += 1;
                if !hear(job, pair)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        if take(None)? && !due.is_empty() {
            (self.arena).play(&due, &|| self.meter.add(2), &mut |pair| take(Some(pair)))?;
        }
        Ok(())
    }
}
