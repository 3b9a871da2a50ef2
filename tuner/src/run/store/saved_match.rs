//! A match as its folder has it: one file, which is replaced whole as pairs end.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use serde::{Deserialize, Serialize};

use super::checkpoint::{Refusal, seal, unseal};
use super::contents::{MATCH_FILE, RESULT_FILE};

use super::{Folder, folder};
use crate::base::error::{Error, Result};
use crate::base::stats::{Length, Pentanomial, Tally};
use crate::chess::arena::Counters;
use crate::chess::arena::{GameFileMark, PairResult};
use crate::chess::game::Rules;
use crate::system::{Move, disk};

/// The counts after every pair are kept up to this one, and then ever fewer.
const FULL_PATH: u64 = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedMatch {
    pub sides: [Side; 2],
    pub rules: Rules,
    pub book: Option<PathBuf>,
    pub book_fingerprint: u32,
    pub seed: u64,
    pub length: Length,
    /// The file of the games, and what the sides are called in it.
    pub pgn: Option<(PathBuf, [String; 2])>,
    pub result: MatchResult,
    /// Where the folder was when this was written.
    pub home: Option<String>,
}

/// A player, with nothing left to look up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Side {
    pub name: String,
    /// None for the embedded engine.
    pub command: Option<String>,
    pub folder: Option<PathBuf>,
    pub options: Vec<(String, String)>,
    pub weights: Vec<(String, f64)>,
    pub timeout_seconds: f64,
    pub fingerprint: Option<u32>,
}

/// A match so far, from the first side's view.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MatchResult {
    pub pairs: Pentanomial,
    /// Losses, draws and wins.
    pub games: [u64; 3],
    pub counters: Counters,
    pub seconds: f64,
    /// What `pairs` was along the way.
    pub path: Vec<Pentanomial>,
    pub pgn: Option<GameFileMark>,
}

impl MatchResult {
    pub fn record(&mut self, pair: &PairResult) {
        self.pairs.record(pair.half_points());
        self.counters.record(pair);
        for points in pair.half_points_by_game() {
            self.games[usize::from(points)] += 1;
        }
        let last = self.path.last().map_or(0, Pentanomial::pairs);
        if self.pairs.pairs() > last + last / FULL_PATH {
            self.path.push(self.pairs);
        }
    }

    /// The hypothesis that a sequential test has accepted.
    pub fn decision(&self, length: Length) -> Option<&'static str> {
        let decision = length.decision(&Tally::Pairs(self.pairs));
        decision.map(|is_accepted| if is_accepted { "H1" } else { "H0" })
    }

    pub fn is_finished(&self, length: Length) -> bool {
        length.next_part(&Tally::Pairs(self.pairs), 1).is_none()
    }

    /// What `--json` prints. The keys are promised.
    pub fn summary(&self, length: Length, rules: Rules) -> Value {
        let ([losses, draws, wins], pairs) = (self.games, self.pairs);
        let mut object = json!({
            "games": 2 * pairs.pairs(), "wins": wins, "draws": draws, "losses": losses, "pentanomial": pairs.0,
            "elo": pairs.elo().value, "elo_error": pairs.elo().error,
            "normalized_elo": pairs.normalized_elo().value, "los": pairs.los(),
            "seconds": self.seconds, "nodes": self.counters.nodes,
            "endings": self.counters.endings, "faults": self.counters.faults,
            "finished": self.is_finished(length), "limit": rules.limit.spec(),
            "limit_b": rules.limits()[1].spec(), "workers": self.counters.workers,
        });
        if let Length::Sprt(test) = length {
            let (lower, upper) = test.bounds();
            (object["llr"], object["sprt"]) =
                (json!(test.llr(&pairs)), json!(self.decision(length)));
            (object["llr_low"], object["llr_high"]) = (json!(lower), json!(upper));
        }
        object
    }
}

impl SavedMatch {
    /// Whether `path` is the folder of a match.
    pub fn is_in(path: &Path) -> bool {
        path.join(MATCH_FILE).is_file()
    }

    pub fn is_running(path: &Path) -> bool {
        folder::is_locked(path)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let file = path.join(MATCH_FILE);
        let bytes = fs::read(&file).map_err(|cause| Error::in_file(&file, cause))?;
        let (_, saved) = unseal(&file, &bytes)
            .map_err(|(Refusal::Damaged(error) | Refusal::Newer(error))| error)?;
        Ok(saved)
    }

    /// Finds the files that have moved with the folder to `path`, and gives a warning for each.
    pub fn follow_move(&mut self, path: &Path) -> Vec<String> {
        let Some((then, now)) = (self.home.as_deref().zip(disk::real_path(path).ok()))
            .filter(|(then, now)| Path::new(then) != now)
        else {
            return Vec::new();
        };
        let mut moved = Move::new(then, &now);
        let games = self.pgn.iter_mut().map(|(file, _)| file);
        (self.book.iter_mut().chain(games)).for_each(|file| moved.path(file));
        for side in &mut self.sides {
            side.folder.iter_mut().for_each(|folder| moved.path(folder));
            side.command.iter_mut().for_each(|text| moved.command(text));
            (side.options.iter_mut()).for_each(|(_, value)| moved.word(value));
        }
        moved.warnings
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        let home = disk::real_path(folder.path()).ok();
        let body = serde_json::to_string(&Self {
            home: home.and_then(|home| home.into_os_string().into_string().ok()),
            ..self.clone()
        });
        let body = body.map_err(|cause| Error::writing(&folder.path().join(MATCH_FILE), cause))?;
        folder.update(MATCH_FILE, &seal(&body))?;
        folder.update(
            RESULT_FILE,
            &format!("{:#}\n", self.result.summary(self.length, self.rules)),
        )
    }
}
