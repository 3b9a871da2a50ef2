//! The PGN file of a match or a run, which a resumed one goes on with where its checkpoint was.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::game_pgn;
use super::{PairJob, PairResult};
use crate::base::error::{Error, Result};

use crate::formats::pgn;
use crate::system::disk;

/// How far a file had come, for a checkpoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameFileMark {
    pub bytes: u64,
    pub pairs: u64,
}

pub(crate) struct GameFile {
    path: PathBuf,
    file: File,
    /// Tells the games of one run from any others in the file.
    site: String,
    /// The name of each of the arena's engines.
    names: Vec<String>,
    /// The names of the values that each player brings.
    tuned: Vec<String>,
    pairs: u64,
}

impl GameFile {
    /// Opens `path` for the games of the run in `folder`, if they have one. A `resumed` run gives
    /// its checkpoint's mark and where its folder was then. What it wrote after that is taken
    /// back, since those games are played again.
    pub fn open(
        path: &Path,
        names: Vec<String>,
        tuned: Vec<String>,
        folder: Option<&Path>,
        resumed: Option<(GameFileMark, &Path)>,
    ) -> Result<Self> {
        let site = folder.map_or("?".to_owned(), site_of);
        if let Some(((mark, home), folder)) = resumed.zip(folder) {
            // A copy leaves the later games of its original alone, unless the file is a copy too.
            let is_inside = real(path).starts_with(real(folder));
            let former = (is_inside || !home.exists()).then(|| site_of(home));
            for site in former.iter().chain([&site]) {
                pgn::take_back(path, mark.bytes, site)
                    .map_err(|cause| Error::writing(path, cause))?;
            }
        }
        Ok(Self {
            path: path.to_owned(),
            file: pgn::open_to_append(path)?,
            site,
            names,
            tuned,
            pairs: resumed.map_or(0, |(mark, _)| mark.pairs),
        })
    }

    /// Adds both games of a pair whose moves were kept.
    pub fn add(&mut self, job: &PairJob, pair: &PairResult) -> Result<()> {
        self.pairs += 1;
        let mut text = String::new();
        for (index, game) in pair.0.iter().enumerate() {
            let round = format!("{}.{}", self.pairs, index + 1);
            let mut tags = vec![("Site", self.site.clone()), ("Round", round)];
            let colors = [
                ("White", "WhiteValues", index),
                ("Black", "BlackValues", 1 - index),
            ];
            for (name_tag, values_tag, side) in colors {
                let player = &job.players[side];
                tags.push((name_tag, self.names[player.engine].clone()));
                let named = self.tuned.iter().zip(player.values.iter());
                let values: Vec<_> = named
                    .map(|(name, value)| format!("{name}={}", value + 0.0))
                    .collect();
                tags.extend((!values.is_empty()).then(|| (values_tag, values.join(","))));
            }
            text += &game_pgn(job, index, game, tags);
        }
        (self.file.write_all(text.as_bytes())).map_err(|cause| Error::writing(&self.path, cause))
    }

    pub fn mark(&self) -> Result<GameFileMark> {
        let file = self.file.metadata();
        Ok(GameFileMark {
            bytes: file
                .map_err(|cause| Error::writing(&self.path, cause))?
                .len(),
            pairs: self.pairs,
        })
    }
}

fn real(path: &Path) -> PathBuf {
    disk::real_path(path).unwrap_or(path.to_owned())
}

/// The folder's name and a checksum of its path, which a shared file should not give away.
fn site_of(folder: &Path) -> String {
    let folder = real(folder);
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let checksum = crc32fast::hash(folder.as_os_str().as_encoded_bytes());
    format!("{name} {checksum:08x}")
}
