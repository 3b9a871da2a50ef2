//! A match that stands alone, outside any run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::inputs::Code;
use super::resources::coordinate;
use super::{Observer, Resources};
use crate::base::error::Result;
use crate::base::stats::{Length, Tally};
use crate::chess::arena::{
    Arena, Engine, Entrant, GameFile, GameFileMark, Keep, Match, Threads, make_room_for,
    thread_pool,
};
use crate::chess::game::Rules;
use crate::chess::openings::{Book, Dealt, OpeningSampler, OpeningSplit};
use crate::plan::players::Named;
use crate::run::store::MatchResult;
use crate::system::Stopwatch;

/// Threads wait for each other at the end of a batch, so batches grow until they take this long.
const BATCH_TIME: Duration = Duration::from_secs(2);
const FIRST_PAIRS_PER_THREAD: u64 = 8;
/// Workers' threads are not known, so a batch is at least as large as they could play in this time.
const CLUSTER_BATCH_SECONDS: f64 = 30.0;
/// After a save, this many times as long passes before the next.
const REST: u32 = 20;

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
        let file = self.open_games(None, None)?;
        self.play_into(file, result, resources, observer, &mut |_| Ok(()))
    }

    /// The file of the games, if there is one, of a match that may be kept in `folder`.
    pub(super) fn open_games(
        &self,
        folder: Option<&Path>,
        resumed: Option<(GameFileMark, &Path)>,
    ) -> Result<Option<GameFile>> {
        let open = |(path, names): &(PathBuf, [String; 2])| {
            GameFile::open(path, names.to_vec(), Vec::new(), folder, resumed)
        };
        self.pgn.as_ref().map(open).transpose()
    }

    /// Plays on, and has `keep` save the result as pairs end, and at any end of the match.
    pub(super) fn play_into(
        &self,
        mut file: Option<GameFile>,
        result: &mut MatchResult,
        resources: &Resources,
        observer: &mut dyn Observer,
        keep: &mut dyn FnMut(&MatchResult) -> Result<()>,
    ) -> Result<()> {
        result.pgn = file.as_ref().map(GameFile::mark).transpose()?;
        keep(result)?;
        if self
            .length
            .next_part(&Tally::Pairs(result.pairs), 1)
            .is_none()
        {
            return Ok(());
        }
        let code = |side: &Named| match &side.engine {
            Engine::Uci(engine) if engine.builder.is_none() => {
                Some(Code::of_command(Some(&engine.command), None))
            }
            _ => None,
        };
        let mut programs: Vec<_> = self.sides.iter().filter_map(code).collect();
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
            let (stopwatch, earlier_seconds) = (Stopwatch::start(), result.seconds);
            let meetings = (0..pairs).map(|_| (entrants.clone(), kept));
            let mut save_due = Instant::now();
            let outcome = games.play(&mut openings, meetings, |job, pair| {
                // A pair counts only if the engines were the same throughout.
                programs.iter_mut().try_for_each(Code::check)?;
                if let Some(file) = &mut file {
                    file.add(job, pair)?;
                    result.pgn = Some(file.mark()?);
                }
                result.record(pair);
                result.seconds = earlier_seconds + stopwatch.seconds();
                let faults = pair.0.iter().filter_map(|game| game.fault.as_ref());
                faults.for_each(|fault| observer.warn(&fault.to_string()));
                let (tally, now) = (Tally::Pairs(result.pairs), Instant::now());
                observer.scored(&tally);
                if now >= save_due {
                    keep(result)?;
                    save_due = now + REST * now.elapsed();
                }
                Ok(self.length.decision(&tally).is_none())
            });
            let unplayed = openings.dealt().count - result.pairs.pairs();
            result.counters.extended_openings = openings.extended().saturating_sub(unplayed);
            result.counters.workers = games.arena.workers();
            keep(result).and(outcome)?;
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
