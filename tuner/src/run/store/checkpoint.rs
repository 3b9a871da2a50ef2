//! Checkpoint files: a header line with the format and a checksum, then one JSON object.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::evaluations::TableMark;
use super::files::{entries, name, write_atomically};
use super::stock::PositionRange;
use crate::base::error::{Error, Result};
use crate::chess::arena::GameFileMark;
use crate::run::State;

pub(super) const FOLDER: &str = "checkpoints";
const MAGIC: &str = "highlander-checkpoint";
pub(super) const FORMAT: u32 = 2;
const LARGEST_BYTES: u64 = 256 << 20;
/// Thinning keeps this many checkpoints: the newest few, and the rest spread over the run.
const KEPT: usize = 32;
const NEWEST_KEPT: usize = 3;

/// All that it takes to go on. Values are in the order of the parameters that `config` names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    /// The resolved config, as TOML. The copy in the run folder is for people.
    pub config: String,
    /// What the user called the start.
    pub start_name: String,
    /// Where the run folder was.
    pub home: Option<String>,
    pub fingerprints: Fingerprints,
    pub journal_bytes: u64,
    pub pgn: Option<GameFileMark>,
    pub positions: PositionRange,
    #[serde(default)]
    pub slopes: PositionRange,
    #[serde(default)]
    pub evaluations: TableMark,
    pub state: State,
}

/// What a run depends on outside its folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprints {
    pub book: Option<u32>,
    pub engine: Option<u32>,
    /// A command's program, or a fit's data.
    pub function: Option<u32>,
    /// How the embedded engine plays.
    pub embedded: Option<u32>,
}

/// Why a checkpoint cannot be used.
pub(super) enum Refusal {
    Damaged(Error),
    Newer(Error),
}

/// A checkpoint file, as its name describes it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Listed {
    pub serial: u64,
    pub generation: u64,
    pub path: PathBuf,
}

/// The checkpoints of the run in `run`, oldest first.
pub(super) fn list(run: &Path) -> Vec<Listed> {
    let describe = |path: PathBuf| {
        let stem = name(&path).strip_suffix(".ckpt")?;
        let (serial, generation) = stem.split_once("-generation-")?;
        Some(Listed {
            serial: serial.parse().ok()?,
            generation: generation.parse().ok()?,
            path,
        })
    };
    let mut listed: Vec<Listed> = entries(&run.join(FOLDER)).filter_map(describe).collect();
    listed.sort();
    listed
}

impl Checkpoint {
    /// Adds this checkpoint to the run in `run`, and thins the older ones.
    pub(super) fn write(&self, run: &Path) -> Result<()> {
        let serial = list(run).last().map_or(0, |last| last.serial + 1);
        let generation = self.state.ledger().generations;
        let name = format!("{serial:06}-generation-{generation}.ckpt");
        let path = run.join(FOLDER).join(name);

        let body = serde_json::to_string(self).map_err(|cause| Error::writing(&path, cause))?;
        write_atomically(&path, seal(&body).as_bytes())?;

        let mut listed = list(run);
        while listed.len() > KEPT {
            let gap_without = |&index: &usize| listed[index + 1].serial - listed[index - 1].serial;
            let Some(index) = (1..listed.len() - NEWEST_KEPT).min_by_key(gap_without) else {
                break;
            };
            // One that cannot be removed only takes room.
            fs::remove_file(listed.remove(index).path).ok();
        }
        Ok(())
    }
}

/// The format of the checkpoint in `path`, and its body.
pub(super) fn read(path: &Path) -> Result<(u32, serde_json::Value), Refusal> {
    let read = || match fs::metadata(path)?.len() {
        0..=LARGEST_BYTES => fs::read(path),
        _ => Err(std::io::Error::other("it is larger than any checkpoint")),
    };
    unseal(
        path,
        &read().map_err(|cause| Refusal::Damaged(Error::in_file(path, cause)))?,
    )
}

/// `body` under its header line.
pub(super) fn seal(body: &str) -> String {
    format!(
        "{MAGIC} {FORMAT} {:08x}\n{body}",
        crc32fast::hash(body.as_bytes())
    )
}

/// The format and the body of the file at `path`, if its header is in order.
pub(super) fn unseal<T: serde::de::DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
) -> Result<(u32, T), Refusal> {
    let damaged = |cause: &str| Refusal::Damaged(Error::in_file(path, cause));
    let end = bytes.iter().position(|&byte| byte == b'\n');
    let (header, body) = bytes.split_at(end.map_or(0, |end| end + 1));
    let header = String::from_utf8_lossy(header);
    let [MAGIC, format, rest @ ..] = &header.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(damaged("it does not begin as a checkpoint does"));
    };
    let format = format
        .parse()
        .map_err(|_| damaged("its format is no number"))?;
    if format > FORMAT {
        let cause = format!(
            "the checkpoint has format {format}, from a newer Highlander; this one reads format {FORMAT}"
        );
        return Err(Refusal::Newer(Error::in_file(path, cause)));
    }
    if rest != [format!("{:08x}", crc32fast::hash(body.trim_ascii_end()))] {
        return Err(damaged("it was cut or altered, and fails its checksum"));
    }
    let body = serde_json::from_slice(body).map_err(|cause| damaged(&cause.to_string()))?;
    Ok((format, body))
}
