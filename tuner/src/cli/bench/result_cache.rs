//! Plays the runs and matches of `bench strategies`, and keeps each in a folder once it is done.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::strategies::Args;
use crate::base::error::{Error, Result};
use crate::base::stats::{Length, Pentanomial};
use crate::chess::game::SEARCH_GROUP;
use crate::chess::openings::Book;
use crate::plan::config::{Config, Play, Seed};
use crate::plan::{self, players};
use crate::run::store::MatchResult;
use crate::run::store::{CANDIDATE_FILE, Output, write_atomically};
use crate::run::{Resources, Run, Standalone};
use crate::system::{Scratch, platform};
use crate::tune::strategy::{Kind, Settings};

/// Which of the evaluation's weights are tuned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Terms,
    All,
}

/// A way to tune.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub kind: Kind,
    pub scope: Scope,
    pub games: u64,
    pub c_scale: f64,
    pub r_end: f64,
    pub fitted_child: bool,
}

pub(super) struct Champion {
    name: String,
    /// The processor time of its run, which other work on the machine does not lengthen.
    pub seconds: f64,
}

/// What a folder's results depend on, besides what their names say.
#[derive(PartialEq, Serialize, Deserialize)]
struct Conditions {
    format: u32,
    version: String,
    nodes: u64,
    book: u64,
}

pub(super) struct ResultCache<'a> {
    args: &'a Args,
    note: &'a dyn Fn(String),
    book: Arc<Book>,
}

impl Entry {
    pub fn new(kind: Kind, scope: Scope, games: u64) -> Self {
        Self {
            kind,
            scope,
            games,
            c_scale: 1.0,
            r_end: Settings::default().r_end,
            fitted_child: false,
        }
    }

    fn name(self, seed: u64) -> String {
        let variant = match self.kind {
            Kind::Spsa if self.r_end == Settings::default().r_end => format!("-c{}", self.c_scale),
            Kind::Spsa => format!("-c{}-r{}", self.c_scale, self.r_end),
            _ if self.fitted_child => "-fitted".to_owned(),
            _ => String::new(),
        };
        format!(
            "{:?}-{:?}{variant}-{}-seed{seed}",
            self.scope, self.kind, self.games
        )
        .to_lowercase()
    }

    fn config(self, seed: u64, play: Play) -> Config {
        let mut skip = vec![format!("{SEARCH_GROUP}*")];
        skip.extend((self.scope == Scope::Terms).then(|| "psqt.*".to_owned()));
        Config {
            start: Some("material".to_owned()),
            games: Some(self.games),
            seed: Some(Seed(seed)),
            strategy: Some(plan::Kind::Tune(self.kind)),
            fitted_child: Some(self.fitted_child),
            skip,
            play,
            method: Settings {
                c_scale: self.c_scale,
                r_end: self.r_end,
                ..Settings::default()
            },
            ..Config::default()
        }
    }
}

impl<'a> ResultCache<'a> {
    pub fn open(args: &'a Args, note: &'a dyn Fn(String)) -> Result<Self> {
        let folder = &args.out;
        let (book, warnings) = Book::load(args.book.as_deref())?;
        (warnings.iter()).for_each(|warning| note(format!("warning: {warning}")));
        fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
        let conditions = || Conditions {
            format: 1,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            nodes: args.nodes,
            book: book.fingerprint.into(),
        };
        if kept(&folder.join("conditions.json"), || Ok(conditions()))? != conditions() {
            let cause = "its results are for another book, node limit or version of Highlander";
            return Err(Error::in_file(folder, cause).hint("give a new folder with --out"));
        }
        Ok(Self { args, note, book })
    }

    pub fn champion(&self, entry: Entry, seed: u64) -> Result<Champion> {
        let name = entry.name(seed);
        let seconds = kept(&self.args.out.join(format!("{name}.json")), || {
            (self.note)(format!("tuning {name}"));
            self.tune(entry.config(seed, self.play()), &self.weights(&name))
        })?;
        Ok(Champion { name, seconds })
    }

    /// The first side's results.
    pub fn duel(&self, sides: [&Champion; 2], games: u64, seed: u64) -> Result<Pentanomial> {
        let [a, b] = sides.map(|side| &side.name);
        let pairs = kept(&self.args.out.join(format!("{a}_{b}_{games}.json")), || {
            let player = |name| {
                let weights = self.weights(name);
                players::resolve(&weights.to_string_lossy(), Default::default())
            };
            let (sides, length) = ([player(a)?, player(b)?], Length::Pairs(games.div_ceil(2)));
            let standalone = Standalone::new(
                sides,
                self.play().rules()?,
                Arc::clone(&self.book),
                seed,
                length,
            );
            let resources = Resources {
                threads: self.args.threads,
                ..Resources::default()
            };
            let mut result = MatchResult::default();
            standalone.play(&mut result, &resources, &mut ())?;
            Ok(result.pairs)
        })?;
        let elo = pairs.elo();
        (self.note)(format!(
            "{a} against {b}: {:+.0} ± {:.0}",
            elo.value, elo.error
        ));
        Ok(pairs)
    }

    fn play(&self) -> Play {
        Play {
            nodes: Some(self.args.nodes),
            ..Play::default()
        }
    }

    fn weights(&self, name: &str) -> PathBuf {
        self.args.out.join(format!("{name}.toml"))
    }

    /// Writes the run's champion to `weights`, and returns the seconds that it took.
    fn tune(&self, config: Config, weights: &Path) -> Result<f64> {
        let (plan, _) = plan::resolve(config)?;
        let folder = Scratch::folder()?;
        let resources = Resources {
            threads: self.args.threads,
            ..Resources::default()
        };
        let out = Some(folder.path());
        let mut run = Run::create(plan, String::new(), out, &resources, &mut ())?;
        let (began, before) = (Instant::now(), platform::processor_time());
        run.work(&mut ())?;
        let used = platform::processor_time()
            .zip(before)
            .map(|(now, before)| now.0 - before.0);
        let seconds = used.unwrap_or_else(|| began.elapsed()).as_secs_f64();
        let candidate = folder.path().join(CANDIDATE_FILE);
        let bytes = fs::read(&candidate).map_err(|cause| Error::in_file(&candidate, cause))?;
        Output::new(weights)?
            .write(&bytes)?
            .into_iter()
            .for_each(self.note);
        Ok(seconds.max(1e-3))
    }
}

/// The value in `path`, which `make` provides the first time.
fn kept<T: Serialize + DeserializeOwned>(
    path: &Path,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if path.exists() {
        let bytes = fs::read(path).map_err(|cause| Error::in_file(path, cause))?;
        return serde_json::from_slice(&bytes)
            .map_err(|cause| Error::in_file(path, cause).hint("delete it to have it made again"));
    }
    let value = make()?;
    write_atomically(path, &serde_json::to_vec(&value).map_err(Error::failure)?)?;
    Ok(value)
}
