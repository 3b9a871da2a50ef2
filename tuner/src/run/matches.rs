//! A match that stands alone, outside any run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Observer, pgn};
use crate::arena::{Entrant, GameFile, Keep, Match, Meter, Threads, make_room_for, thread_pool};
use crate::config::flags::{LengthFlags, name_and_value};
use crate::config::{DEFAULT_SEED, Play, Span};
use crate::error::{Error, Result};
use crate::game::{Limit, Rules};
use crate::objective::Counters;
use crate::openings::{Book, OpeningSampler, OpeningSplit};
use crate::plan::players::{self, Named, Setup};
use crate::stats::{Length, Pentanomial, Tally};
use crate::store::doubt_about;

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
    /// A limit for A alone: nodes=N, depth=N, movetime=MS or tc=10+0.1
    #[arg(long, value_name = "LIMIT")]
    limit_a: Option<Limit>,
    /// A limit for B alone
    #[arg(long, value_name = "LIMIT")]
    limit_b: Option<Limit>,
    /// The folder that A's UCI engine runs in [default: this one]
    #[arg(long, value_name = "DIR", alias = "dir-a")]
    folder_a: Option<PathBuf>,
    /// The folder that B's UCI engine runs in
    #[arg(long, value_name = "DIR", alias = "dir-b")]
    folder_b: Option<PathBuf>,
    /// How long a UCI engine may take over an answer that no clock limits [default: 20s]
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
    pub pgn: Option<GameFile>,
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
            self.player(&self.a, &self.option_a, self.folder_a.as_deref())?,
            self.player(&self.b, &self.option_b, self.folder_b.as_deref())?,
        ];
        (sides.iter()).try_for_each(|side| side.engine.check_variant(&[], &book))?;
        let limits = self.limits(&sides)?;
        rules.limit = limits[0];
        rules.second_limit = Some(limits[1]).filter(|&second| second != limits[0]);
        let checks_score = rules.adjudicate && !self.no_preflight;
        for (side, limit) in sides.iter().zip(limits) {
            let warnings = side.warnings(checks_score.then_some(limit))?;
            warnings.iter().for_each(|warning| observer.warn(warning));
        }
        let pgn = self.pgn.as_deref().map(|path| self.open_pgn(path, &sides));
        [sides[0].name, sides[1].name] = told_apart(sides.each_ref().map(|side| side.name.clone()));
        Ok(Standalone {
            sides,
            rules,
            book,
            seed: self.seed,
            length,
            threads: self.threads,
            pgn: pgn.transpose()?,
        })
    }

    fn player(
        &self,
        text: &str,
        own_options: &[(String, String)],
        folder: Option<&Path>,
    ) -> Result<Named> {
        let mut options = match self.engine {
            Some(_) => self.option.clone(),
            None => players::shared_options(text, &[&self.a, &self.b], &self.option),
        };
        options.extend_from_slice(own_options);
        let setup = Setup {
            command: self.engine.as_deref(),
            options,
            folder,
            timeout: self.timeout,
            is_checked: !self.no_preflight,
        };
        players::resolve(text, setup)
    }

    /// Each side's own limit, or else the one that is given or chosen for both.
    fn limits(&self, sides: &[Named; 2]) -> Result<[Limit; 2]> {
        let settle = |sides, limit| players::settle_limit(sides, limit, !self.no_preflight);
        let shared = self.play.limit()?;
        match (self.limit_a.or(shared), self.limit_b.or(shared)) {
            (a, b) if a == b => settle(&sides[..], a).map(|limit| [limit; 2]),
            (a @ Some(_), b @ Some(_)) => Ok([settle(&sides[..1], a)?, settle(&sides[1..], b)?]),
            _ => Err(Error::input("only one side has a limit").hint(
                "give both --limit-a and --limit-b, or a limit such as --nodes for the other side",
            )),
        }
    }

    fn open_pgn(&self, path: &Path, sides: &[Named; 2]) -> Result<GameFile> {
        pgn::check(path, self.play.book.as_deref(), None)?;
        let name = |side: &Named, text: &str| match text.starts_with("uci:") {
            true => side.engine.own_name(&[]),
            false => Ok(format!("{} ({text})", side.engine.own_name(&[])?)),
        };
        let names = told_apart([name(&sides[0], &self.a)?, name(&sides[1], &self.b)?]);
        GameFile::open(path, names.into(), Vec::new(), None, None)
    }
}

fn told_apart([a, b]: [String; 2]) -> [String; 2] {
    if a == b {
        [a + " (A)", b + " (B)"]
    } else {
        [a, b]
    }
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
        let engines: Vec<_> = self.sides.map(|side| side.engine).into();
        make_room_for(&engines, pool.current_num_threads())?;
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
                if let Some(file) = &mut self.pgn {
                    file.add(job, pair)?;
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
