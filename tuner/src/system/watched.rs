//! A file that may be rebuilt while it is in use.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::CommandLine;

pub(crate) struct Watched {
    pub file: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    pub checksum: Option<u32>,
}

impl Watched {
    /// The program of `command`, then its script.
    pub fn files_of(command: &CommandLine) -> impl Iterator<Item = Self> {
        let watch = |file: PathBuf| Self {
            stamp: stamp(&file),
            checksum: checksum(&file),
            file,
        };
        [command.program_file(), command.script()]
            .into_iter()
            .flatten()
            .map(watch)
    }

    /// Whether it holds other bytes than at first. It is read only if it was touched.
    pub fn has_changed(&mut self) -> bool {
        let now = stamp(&self.file);
        let has_changed = now != self.stamp && checksum(&self.file) != self.checksum;
        if !has_changed {
            self.stamp = now;
        }
        has_changed
    }
}

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    let found = fs::metadata(file).ok()?;
    Some((found.len(), found.modified().ok()?))
}

pub(crate) fn checksum(file: &Path) -> Option<u32> {
    let mut reader = flate2::CrcReader::new(File::open(file).ok()?);
    std::io::copy(&mut reader, &mut std::io::sink()).ok()?;
    Some(reader.crc().sum())
}
