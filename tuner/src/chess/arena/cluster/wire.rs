//! Subjects and messages. All of it is data: nothing here names a program or a file.

use std::time::Duration;

use highlander_engine::Position;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::chess::arena::{Entrant, Keep, PairJob, PairResult};
use crate::chess::game::Rules;
use crate::chess::probing::{ProbeJob, ProbeResult};

/// Raised whenever a message, or the way that a pair is played, changes.
pub(super) const PROTOCOL: u32 = 4;
pub(super) const SUBJECT_PREFIX: &str = "highlander.";
/// Each run announces itself here.
pub(super) const OFFERS: &str = "highlander.offers";
pub(super) const OFFER_INTERVAL: Duration = Duration::from_millis(250);
pub(super) const STREAM_PREFIX: &str = "highlander-";
pub(super) const CONSUMER: &str = "workers";
/// A job is handed out again when its worker has been silent this long.
pub(super) const SILENCE: Duration = Duration::from_secs(5);

/// Names one sitting of a run on the server. A resumed run has a new one, so nothing stale reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct RunId(pub u64);

impl RunId {
    pub fn stream(self) -> String {
        format!("{STREAM_PREFIX}{}", self.0)
    }

    pub fn jobs(self) -> String {
        format!("{SUBJECT_PREFIX}{}.jobs", self.0)
    }

    /// Where [`Report`]s go.
    pub fn reports(self) -> String {
        format!("{SUBJECT_PREFIX}{}.reports", self.0)
    }

    /// Any request here is answered with the run's requirements.
    pub fn requirements(self) -> String {
        format!("{SUBJECT_PREFIX}{}.terms", self.0)
    }
}

/// A number that no other process will choose. It has no part in any result.
pub(super) fn unique() -> u64 {
    use std::hash::BuildHasher;
    std::hash::RandomState::new().hash_one(std::process::id()) >> 16
}

/// This, and [`News::Left`], must keep their form in every protocol, so that a mismatch can be told.
#[derive(Serialize, Deserialize)]
pub(super) struct Offer {
    pub protocol: u32,
    pub run: RunId,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    /// Counts up through a sitting.
    pub id: u64,
    pub task: Task,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Task {
    Pair {
        players: [Entrant; 2],
        opening: String,
        rules: Rules,
        keep: Keep,
    },
    Probes(ProbeJob),
}

/// A task that a worker has found to make sense.
pub(super) enum Work {
    Pair(Box<PairJob>),
    Probes(ProbeJob),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Outcome {
    Pair(Box<PairResult>),
    Probes(ProbeResult),
}

impl Outcome {
    pub fn pair(&self) -> Option<&PairResult> {
        match self {
            Self::Pair(result) => Some(result),
            Self::Probes(_) => None,
        }
    }
}

impl Task {
    pub fn of_pair(job: &PairJob) -> Self {
        Self::Pair {
            players: job.players.clone(),
            opening: job.opening.fen(),
            rules: job.rules,
            keep: job.keep,
        }
    }

    /// The work to do, unless it makes no sense for engines with so many open `weights` each.
    pub fn checked(self, weights: &[usize]) -> Option<Work> {
        match self {
            Self::Probes(job) => job.fits(*weights.first()?).then_some(Work::Probes(job)),
            Self::Pair {
                players,
                opening,
                rules,
                keep,
            } => {
                let fits =
                    |entrant: &Entrant| weights.get(entrant.engine) == Some(&entrant.values.len());
                let is_sound = keep.positions() <= 1000 && players.iter().all(fits);
                let opening = Position::from_fen(&opening).ok().filter(|_| is_sound)?;
                Some(Work::Pair(Box::new(PairJob {
                    players,
                    opening,
                    rules,
                    keep,
                })))
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub worker: u64,
    pub name: String,
    pub news: News,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum News {
    Joined,
    Left { reason: String },
    Started { job: u64 },
    Played { job: u64, result: Outcome },
    Unsendable { reason: String },
}

/// The answer to [`News::Played`].
#[derive(Serialize, Deserialize)]
pub(super) struct Receipt {
    pub is_dismissed: bool,
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    // Only a map whose keys are not strings can fail, and no message has one.
    serde_json::to_vec(message).unwrap_or_default()
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(bytes).ok()
}

/// Text from the network, made fit for a terminal.
pub(super) fn printable(text: &str, most_chars: usize) -> String {
    text.chars()
        .map(|c| if c.is_control() { ' ' } else { c })
        .take(most_chars)
        .collect()
}
