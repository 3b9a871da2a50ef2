//! From the command line to a match that is ready to play.

use std::path::{Path, PathBuf};

use super::{Observer, Standalone, pgn};
use crate::base::error::{Error, Result};
use crate::base::span::Span;
use crate::chess::arena::Engine;
use crate::chess::game::Limit;
use crate::chess::openings::Book;
use crate::plan::config::flags::{LengthFlags, name_and_value};
use crate::plan::config::{DEFAULT_SEED, Play};
use crate::plan::players::{self, Named, Setup};
use crate::run::store::{Folder, doubt_about};

const USUAL_GAMES: u64 = 1000;
/// Nodes and depth leave out how fast an engine is and how it spends its time, so only the user
/// may choose them for a test of one.
const USUAL_CLOCK: &str = "tc=10+0.1";

#[derive(clap::Args)]
pub(crate) struct MatchFlags {
    /// default, material, a weight file, a run folder, NAME=VALUE,NAME=VALUE, uci:CMD, or git:REV; git:. is the working tree
    a: String,
    /// The opponent, in the same forms
    b: String,
    #[command(flatten)]
    length: LengthFlags,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Keep the match in this new folder, for resume, status and report
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Chooses the openings
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Take A and B as weights for this UCI engine, or run each revision so
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
    /// The shell command that builds a copy of each git:REV
    #[arg(long, value_name = "CMD", requires = "engine")]
    build: Option<String>,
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
    #[arg(long, value_name = "DIR")]
    folder_a: Option<PathBuf>,
    /// The folder that B's UCI engine runs in
    #[arg(long, value_name = "DIR")]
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

impl MatchFlags {
    pub fn prepare(&self, observer: &mut dyn Observer) -> Result<Standalone> {
        self.out.as_deref().map(Folder::check_vacant).transpose()?;
        if self.build.is_some()
            && ![&self.a, &self.b]
                .iter()
                .any(|side| side.starts_with("git:"))
        {
            return Err(Error::input("--build is for a player git:REV"));
        }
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
        let pgn = self
            .pgn
            .as_deref()
            .map(|path| self.name_games(path, &sides));
        [sides[0].name, sides[1].name] = told_apart(sides.each_ref().map(|side| side.name.clone()));
        Ok(Standalone {
            book_file: self.play.book.as_deref().map(absolute),
            pgn: pgn.transpose()?,
            ..Standalone::new(sides, rules, book, self.seed, length)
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
            build: self.build.as_deref(),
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
        let is_external = |side: &Named| matches!(side.engine, Engine::Uci(_));
        let shared = self.play.limit()?;
        match (self.limit_a.or(shared), self.limit_b.or(shared)) {
            (None, None) if sides.iter().any(is_external) => {
                let clock: Limit = USUAL_CLOCK.parse().map_err(Error::failure)?;
                let hint = format!("with no limit named, a UCI engine plays at {clock}");
                let settled = settle(&sides[..], Some(clock)).map_err(|error| error.hint(hint));
                settled.map(|limit| [limit; 2])
            }
            (a, b) if a == b => settle(&sides[..], a).map(|limit| [limit; 2]),
            (a @ Some(_), b @ Some(_)) => Ok([settle(&sides[..1], a)?, settle(&sides[1..], b)?]),
            _ => Err(Error::input("only one side has a limit").hint(
                "give both --limit-a and --limit-b, or a limit such as --nodes for the other side",
            )),
        }
    }

    /// The file of the games, and what the sides are called in it.
    fn name_games(&self, path: &Path, sides: &[Named; 2]) -> Result<(PathBuf, [String; 2])> {
        pgn::check(path, self.play.book.as_deref(), self.out.as_deref())?;
        let name = |side: &Named, text: &str| match text.starts_with("uci:") {
            true => side.engine.own_name(&[]),
            false => Ok(format!("{} ({text})", side.engine.own_name(&[])?)),
        };
        let names = told_apart([name(&sides[0], &self.a)?, name(&sides[1], &self.b)?]);
        Ok((absolute(path), names))
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn told_apart([a, b]: [String; 2]) -> [String; 2] {
    if a == b {
        [a + " (A)", b + " (B)"]
    } else {
        [a, b]
    }
}
