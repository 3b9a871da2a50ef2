//! A match that stands alone, outside any run.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Observer;
use crate::arena::{Engine, Entrant, Keep, Match, Meter, Threads, pair_pgn, thread_pool};
use crate::config::flags::{LengthFlags, name_and_value};
use crate::config::{DEFAULT_SEED, Play, Span};
use crate::error::{Error, Result};
use crate::formats::pgn;
use crate::game::Rules;
use crate::objective::Counters;
use crate::openings::{Book, OpeningSampler, OpeningSplit};
use crate::plan::players::{self, Named};
use crate::stats::{Length, Pentanomial, Tally};
use crate::store::{check_is_not_of_run, doubt_about};

const USUAL_GAMES: u64 = 1000;
/// Threads wait for each other at the end of a batch, so batches grow until they take this long.
const BATCH_TIME: Duration = Duration::from_secs(2);
const FIRST_PAIRS_PER_THREAD: u64 = 8;

#[derive(clap::Args)]
pub(crate) struct MatchFlags {
    /// default, material, a weight file, a run folder, NAME=VALUE,NAME=VALUE, or uci:CMD
    a: String,
    /// The opponent, in the same forms
    b: String,
    #[command(flatten)]
    length: LengthFlags,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Games at a time [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Chooses the openings
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Take A and B as weights for this UCI engine
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
    /// A UCI option for each side that is a UCI engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option: Vec<(String, String)>,
    /// A UCI option for A alone
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option_a: Vec<(String, String)>,
    /// A UCI option for B alone
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option_b: Vec<(String, String)>,
    /// How long a UCI engine may take over a move that no clock limits [default: 20s]
    #[arg(long, value_name = "TIME")]
    timeout: Option<Span>,
    /// Do not check the engines first
    #[arg(long)]
    no_preflight: bool,
    #[command(flatten)]
    play: Play,
}

pub(crate) struct Standalone {
    /// Each with no weights left open.
    pub sides: [Named; 2],
    pub rules: Rules,
    pub book: Arc<Book>,
    pub seed: u64,
    pub length: Length,
    pub threads: Option<usize>,
    pub pgn: Option<(PathBuf, File)>,
}

/// A match so far, from the first side's view.
#[derive(Clone, Debug, Default)]
pub(crate) struct MatchResult {
    pub pairs: Pentanomial,
    /// Losses, draws and wins.
    pub games: [u64; 3],
    pub counters: Counters,
    pub seconds: f64,
}

impl MatchFlags {
    pub fn prepare(self, observer: &mut dyn Observer) -> Result<Standalone> {
        let (length, mut rules) = (self.length.length(USUAL_GAMES)?, self.play.rules()?);
        let (book, warnings) = Book::load(self.play.book.as_deref())?;
        let doubts = [&self.a, &self.b].map(|side| doubt_about(side));
        let warnings = warnings.iter().chain(doubts.iter().flatten());
        warnings.for_each(|warning| observer.warn(warning));
        let mut sides = [
            self.player(&self.a, &self.option_a)?,
            self.player(&self.b, &self.option_b)?,
        ];
        rules.limit = players::settle_limit(&sides, self.play.limit()?, !self.no_preflight)?;
        if sides[0].name == sides[1].name {
            sides[0].name += " (A)";
            sides[1].name += " (B)";
        }
        let open =
            |path: PathBuf| open_pgn(&path, self.play.book.as_deref()).map(|file| (path, file));
        Ok(Standalone {
            sides,
            rules,
            book,
            seed: self.seed,
            length,
            threads: self.threads,
            pgn: self.pgn.map(open).transpose()?,
        })
    }

    fn player(&self, text: &str, own_options: &[(String, String)]) -> Result<Named> {
        let mut options = match self.engine {
            Some(_) => self.option.clone(),
            None => players::shared_options(text, &[&self.a, &self.b], &self.option),
        };
        options.extend_from_slice(own_options);
        let mut player =
            players::resolve(text, self.engine.as_deref(), options, !self.no_preflight)?;
        if let (Engine::Uci(engine), Some(span)) = (&mut player.engine, self.timeout) {
            Arc::make_mut(engine).timeout = Duration::from_secs_f64(span.0);
        }
        Ok(player)
    }
}

fn open_pgn(path: &Path, book: Option<&Path>) -> Result<File> {
    check_is_not_of_run(path)?;
    if path.exists()
        && book.is_some_and(|book| book.canonicalize().ok() == path.canonicalize().ok())
    {
        return Err(Error::in_file(path, "the games would be added to the book"));
    }
    pgn::open_to_append(path)
}

impl Standalone {
    /// Plays into `result`, which keeps what was played if the match is broken off.
    pub fn play(
        mut self,
        result: &mut MatchResult,
        meter: Meter,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let pool = thread_pool(self.threads)?;
        let mut batch = FIRST_PAIRS_PER_THREAD * pool.current_num_threads() as u64;
        let names = self.sides.each_ref().map(|side| side.name.clone());
        let engines = self.sides.map(|side| side.engine).into();
        let mut games = Match::new(Box::new(Threads::new(engines, pool)), self.rules, meter);
        let mut openings = OpeningSampler::new(self.book, self.seed, OpeningSplit::All);
        let entrants = [0, 1].map(|engine| Entrant {
            engine,
            values: Arc::from([]),
        });
        let keep = self.pgn.as_ref().map_or(Keep::Nothing, |_| Keep::Moves);
        while let Some(pairs) = self.length.next_part(&Tally::Pairs(result.pairs), batch) {
            let (began, meetings) = (Instant::now(), (0..pairs).map(|_| (entrants.clone(), keep)));
            games.play(&mut openings, meetings, |job, pair| {
                result.pairs.record(pair.half_points());
                result.counters.record(pair);
                for (game, points) in pair.0.iter().zip(pair.half_points_by_game()) {
                    result.games[usize::from(points)] += 1;
                    (game.fault.iter()).for_each(|fault| observer.warn(&fault.to_string()));
                }
                if let Some((path, file)) = &mut self.pgn {
                    let text = pair_pgn(job, pair, &names, result.pairs.pairs());
                    (file.write_all(text.as_bytes()))
                        .map_err(|cause| Error::writing(path, cause))?;
                }
                let tally = Tally::Pairs(result.pairs);
                observer.scored(&tally);
                Ok(self.length.decision(&tally).is_none())
            })?;
            result.seconds += began.elapsed().as_secs_f64();
            result.counters.extended_openings = openings.extended();
            if began.elapsed() < BATCH_TIME / 2 {
                batch = batch.saturating_mul(2);
            }
        }
        Ok(())
    }
}
