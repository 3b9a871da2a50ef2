//! The latest labelled positions of a run, beside its checkpoints.
//!
//! Positions are numbered from the start of the run. File `k` holds the `k`th [`PER_FILE`] of
//! them, so saving only appends, and a checkpoint needs only a range and a checksum.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::append_at;
use super::format_v1::PositionRange;
use crate::arena::LABEL_STEPS;
use crate::error::{Error, Result};
use crate::method::Positions;
use crate::texel::Sample;

const PER_FILE: u64 = 50_000;
const _: () = assert!(Positions::BLOCK.is_multiple_of(PER_FILE));
/// The packed position, its label, and the game's number.
const RECORD_BYTES: usize = 32 + 1 + 4;

fn file(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("positions-{:06}.bin", number / PER_FILE))
}

fn encode(samples: &[Sample]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(samples.len() * RECORD_BYTES);
    for sample in samples {
        bytes.extend(sample.position);
        bytes.push((sample.white_score * LABEL_STEPS).round() as u8);
        bytes.extend(sample.game.to_le_bytes());
    }
    bytes
}

fn decode(record: &[u8]) -> Option<Sample> {
    let (&position, rest) = record.split_first_chunk()?;
    let (&label, game) = rest.split_first()?;
    Some(Sample {
        position,
        white_score: f32::from(label) / LABEL_STEPS,
        game: u32::from_le_bytes(game.try_into().ok()?),
    })
}

fn checksum(samples: &[Sample]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    samples
        .chunks(1024)
        .for_each(|chunk| hasher.update(&encode(chunk)));
    hasher.finalize()
}

/// Appends to the files in `folder` the positions from number `unsaved` on.
pub(super) fn save(positions: &Positions, unsaved: u64, folder: &Path) -> Result<PositionRange> {
    let (first, end) = (positions.offset, positions.end());
    let mut next = unsaved.max(first);
    while next < end {
        let stop = (next + 1).next_multiple_of(PER_FILE).min(end);
        let bytes = encode(&positions.samples[(next - first) as usize..(stop - first) as usize]);
        let length = next % PER_FILE * RECORD_BYTES as u64;
        append_at(&file(folder, next), length, &bytes)?;
        next = stop;
    }
    let checksum = checksum(&positions.samples);
    Ok(PositionRange {
        first,
        end,
        checksum,
    })
}

/// Removes the files that neither the checkpoint of `range` nor those just before it need.
pub(super) fn prune(range: PositionRange, folder: &Path) {
    let mut stale = (0..(range.first / PER_FILE).saturating_sub(1)).rev();
    stale.all(|index| fs::remove_file(file(folder, index * PER_FILE)).is_ok());
}

pub(super) fn load(range: PositionRange, folder: &Path) -> Result<Positions> {
    let (offset, mut samples) = (range.first, Vec::new());
    for first in (range.first..range.end).step_by(PER_FILE as usize) {
        let path = file(folder, first);
        let bytes = fs::read(&path).map_err(|cause| Error::in_file(&path, cause))?;
        let records = bytes
            .chunks(RECORD_BYTES)
            .take((range.end - first) as usize);
        samples.extend(records.filter_map(decode));
    }
    if checksum(&samples) != range.checksum {
        return Err(Error::in_file(folder, "the stored positions are damaged"));
    }
    Ok(Positions { offset, samples })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_and_disk_hold_only_the_latest_positions_and_load_exactly() {
        let folder = tempfile::tempdir().unwrap();
        let (mut positions, mut stored) = (Positions::default(), PositionRange::default());
        for batch in 0..10 {
            let sample = |game: u32| Sample {
                position: [game as u8; 32],
                white_score: 0.5,
                game,
            };
            positions.extend((batch * 70_001..(batch + 1) * 70_001).map(sample).collect());
            stored = save(&positions, stored.end, folder.path()).unwrap();
            prune(stored, folder.path());
        }
        assert!(positions.samples.len() < 300_000);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 7);
        let loaded = load(stored, folder.path()).unwrap();
        assert!(
            loaded
                .window()
                .iter()
                .map(|sample| sample.game)
                .eq(450_010..700_010)
        );
    }
}
