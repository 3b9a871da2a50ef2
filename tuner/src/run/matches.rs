//! A match that stands alone, outside any run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::resources::coordinate;
use super::{Observer, Resources};
use crate::arena::{Arena, Entrant, GameFile, Keep, Match, Threads, make_room_for, thread_pool};
use crate::error::Result;
use crate::game::Rules;
use crate::openings::{Book, Dealt, OpeningSampler, OpeningSplit};
use crate::plan::players::Named;
use crate::process::Stopwatch;
use crate::stats::{Length, Tally};
use crate::store::MatchResult;

/// Threads wait for each other at the end of a batch, so batches grow until they take this long.
const BATCH_TIME: Duration = Duration::from_secs(2);
const FIRST_PAIRS_PER_THREAD: u64 = 8;
/// Workers' threads are not known, so a batch is at least as large as they could play in this time.
const CLUSTER_BATCH_SECONDS: f64 = 30.0;

pub(crate) struct Standalone {
    /// Each with no weights left open.
    pub sides: [Named; 2],
    pub rules: Rules,
    pub book: Arc<Book>,
    pub book_file: Option<PathBuf>,
    pub seed: u64,
    pub length: Length,
    /// The file of the games, and what the sides are called in it.
    pub pgn: Option<(PathBuf, [String; 2])>,
    /// For a proof, the keys of the openings that the weights were fitted on.
    pub fitted_on: Option<Vec<u64>>,
}

impl Standalone {
    pub fn new(
        sides: [Named; 2],
        rules: Rules,
        book: Arc<Book>,
        seed: u64,
        length: Length,
    ) -> Self {
        Self {
            sides,
            rules,
            book,
            book_file: None,
            seed,
            length,
            pgn: None,
            fitted_on: None,
        }
    }

    pub fn title(&self) -> String {
        format!("{} against {}", self.sides[0].name, self.sides[1].name)
    }

    /// Plays on from `result`, which keeps what was played if the match is broken off.
    pub fn play(
        &self,
        result: &mut MatchResult,
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        self.play_in(None, result, resources, observer, &mut |_| Ok(()))
    }

    /// The same for a match that is kept in `folder`. `keep` is called whenever it can be saved.
    pub(super) fn play_in(
        &self,
        folder: Option<&Path>,
        result: &mut MatchResult,
        resources: &Resources,
        observer: &mut dyn Observer,
        keep: &mut dyn FnMut(&MatchResult) -> Result<()>,
    ) -> Result<()> {
        let open = |(path, names): &(PathBuf, [String; 2])| {
            GameFile::open(path, names.to_vec(), Vec::new(), folder, result.pgn)
        };
        let mut file = self.pgn.as_ref().map(open).transpose()?;
        result.pgn = file.as_ref().map(GameFile::mark).transpose()?;
        keep(result)?;
        if self
            .length
            .next_part(&Tally::Pairs(result.pairs), 1)
            .is_none()
        {
            return Ok(());
        }
        let (arena, threads) = self.arena(resources)?;
        let mut games = Match::new(arena, self.rules, resources.meter.clone());
        let mut openings = self.openings(result.pairs.pairs())?;
        let entrants = [0, 1].map(|engine| Entrant {
            engine,
            values: Arc::from([]),
        });
        let kept = file.as_ref().map_or(Keep::Nothing, |_| Keep::Moves);
        let mut batch = FIRST_PAIRS_PER_THREAD * threads.max(1) as u64;
        let enough = resources
            .cluster
            .as_ref()
            .map_or(BATCH_TIME.as_secs_f64() / 2.0, |_| CLUSTER_BATCH_SECONDS);
        while let Some(pairs) = self.length.next_part(&Tally::Pairs(result.pairs), batch) {
            let (stopwatch, meetings) = (
                Stopwatch::start(),
                (0..pairs).map(|_| (entrants.clone(), kept)),
            );
            games.play(&mut openings, meetings, |job, pair| {
                result.record(pair);
                let faults = pair.0.iter().filter_map(|game| game.fault.as_ref());
                faults.for_each(|fault| observer.warn(&fault.to_string()));
                if let Some(file) = &mut file {
                    file.add(job, pair)?;
                }
                let tally = Tally::Pairs(result.pairs);
                observer.scored(&tally);
                Ok(self.length.decision(&tally).is_none())
            })?;
            result.seconds += stopwatch.seconds();
            result.counters.extended_openings = openings.extended();
            result.counters.workers = games.arena.workers();
            result.pgn = file.as_ref().map(GameFile::mark).transpose()?;
            keep(result)?;
            if stopwatch.seconds() < enough {
                batch = batch.saturating_mul(2);
            }
        }
        Ok(())
    }

    /// Where the games are played, and on how many threads of this machine.
    fn arena(&self, resources: &Resources) -> Result<(Box<dyn Arena>, usize)> {
        let plays_too = resources.threads != Some(0) || resources.cluster.is_none();
        let pool = thread_pool(resources.threads.filter(|_| plays_too))?;
        let threads = usize::from(plays_too) * pool.current_num_threads();
        let engines: Vec<_> = self.sides.iter().map(|side| side.engine.clone()).collect();
        make_room_for(&engines, threads)?;
        let Some(cluster) = &resources.cluster else {
            return Ok((Box::new(Threads::new(engines, pool)), threads));
        };
        let on_clock = self
            .rules
            .limits()
            .into_iter()
            .find(|limit| !limit.is_deterministic());
        let engines = engines
            .into_iter()
            .map(|engine| (engine, Vec::new()))
            .collect();
        Ok((
            coordinate(
                cluster,
                engines,
                on_clock.unwrap_or(self.rules.limit),
                threads,
            )?,
            threads,
        ))
    }

    /// The openings that follow the first `played`.
    fn openings(&self, played: u64) -> Result<OpeningSampler> {
        let split = self
            .fitted_on
            .as_ref()
            .map_or(OpeningSplit::All, |_| OpeningSplit::Proof);
        let mut openings = OpeningSampler::new(Arc::clone(&self.book), self.seed, split);
        openings.avoid(self.fitted_on.iter().flatten().copied());
        openings
            .restore(Dealt {
                since: 0,
                count: played,
            })
            .map(|()| openings)
    }
}
