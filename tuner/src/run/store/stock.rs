//! The latest labelled positions and probed slopes of a run, beside its checkpoints.
//!
//! Each kind is numbered from the start of the run. File `k` holds the `k`th block, so saving only
//! appends, and a checkpoint needs only a range and a checksum.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::append_at;

use crate::base::error::{Error, Result};
use crate::chess::arena::LABEL_STEPS;

use crate::texel::{Kept, Row, Sample, Window};

/// Which of the items beside the checkpoints belong to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PositionRange {
    first: u64,
    end: u64,
    checksum: u32,
}

pub(super) trait Record: Kept + Sized {
    const NAME: &str;

    fn write(&self, bytes: &mut Vec<u8>);

    /// Takes one from the front of `bytes`.
    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// The packed position, its label, and the game's number.
impl Record for Sample {
    const NAME: &str = "positions";

    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.position);
        bytes.push((self.white_score * LABEL_STEPS).round() as u8);
        bytes.extend(self.game.to_le_bytes());
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self {
            position: take(bytes)?,
            white_score: f32::from(u8::from_le_bytes(take(bytes)?)) / LABEL_STEPS,
            game: u32::from_le_bytes(take(bytes)?),
        })
    }
}

/// The sample, the number of slopes, and each with its parameter's index.
impl Record for Row {
    const NAME: &str = "slopes";

    fn write(&self, bytes: &mut Vec<u8>) {
        self.sample.write(bytes);
        bytes.extend((self.slopes.len() as u32).to_le_bytes());
        for (index, slope) in &self.slopes {
            bytes.extend(index.to_le_bytes());
            bytes.extend(slope.to_le_bytes());
        }
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (sample, count) = (Sample::read(bytes)?, u32::from_le_bytes(take(bytes)?));
        let slope = |_| {
            let index = u32::from_le_bytes(take(bytes)?);
            Some((index, f32::from_le_bytes(take(bytes)?)))
        };
        let slopes = (0..count).map(slope).collect::<Option<_>>()?;
        Some(Self { sample, slopes })
    }
}

fn file<T: Record>(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{}-{:06}.bin", T::NAME, number / T::BLOCK))
}

fn encode<T: Record>(items: &[T]) -> Vec<u8> {
    let mut bytes = Vec::new();
    items.iter().for_each(|item| item.write(&mut bytes));
    bytes
}

fn checksum<T: Record>(items: &[T]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    (items.chunks(1024)).for_each(|chunk| hasher.update(&encode(chunk)));
    hasher.finalize()
}

/// Appends to the files in `folder`, which hold the range `saved`, what has come since.
pub(super) fn save<T: Record>(
    window: &Window<T>,
    saved: PositionRange,
    folder: &Path,
) -> Result<PositionRange> {
    let (first, end) = (window.offset, window.end());
    if (first, end) == (saved.first, saved.end) {
        return Ok(saved);
    }
    let mut next = saved.end.max(first);
    while next < end {
        let stop = (next + 1).next_multiple_of(T::BLOCK).min(end);
        let length = encode(window.between(next - next % T::BLOCK, next)).len();
        let bytes = encode(window.between(next, stop));
        append_at(&file::<T>(folder, next), length as u64, &bytes)?;
        next = stop;
    }
    let checksum = checksum(&window.items);
    Ok(PositionRange {
        first,
        end,
        checksum,
    })
}

/// Removes the files that neither the checkpoint of `range` nor those just before it need.
pub(super) fn prune<T: Record>(range: PositionRange, folder: &Path) {
    let mut stale = (0..(range.first / T::BLOCK).saturating_sub(1)).rev();
    stale.all(|index| fs::remove_file(file::<T>(folder, index * T::BLOCK)).is_ok());
}

fn read<T: Record>(range: PositionRange, folder: &Path) -> Result<Vec<T>> {
    let mut items = Vec::new();
    for first in (range.first..range.end).step_by(T::BLOCK as usize) {
        let path = file::<T>(folder, first);
        let bytes = fs::read(&path).map_err(|cause| Error::in_file(&path, cause))?;
        let (mut rest, count) = (&bytes[..], (range.end - first).min(T::BLOCK));
        items.extend(std::iter::from_fn(|| T::read(&mut rest)).take(count as usize));
    }
    if checksum(&items) != range.checksum {
        let cause = format!("the stored {} are damaged", T::NAME);
        return Err(Error::in_file(folder, cause));
    }
    Ok(items)
}

/// The items of `range`; or none and a warning, if they are gone or damaged.
pub(super) fn load<T: Record>(
    range: PositionRange,
    folder: &Path,
    warnings: &mut Vec<String>,
) -> Window<T> {
    let (offset, items) = match read(range, folder) {
        Ok(items) => (range.first, items),
        Err(error) => {
            warnings.push(format!(
                "{error}; the fitted child starts again from new games"
            ));
            (range.end.next_multiple_of(T::BLOCK), Vec::new())
        }
    };
    Window { offset, items }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(game: u32) -> Sample {
        Sample {
            position: [game as u8; 32],
            white_score: 0.5,
            game,
        }
    }

    /// Saves ten batches, and gives what is then loaded and the number of files.
    fn through_disk<T: Record>(batch: u32, item: fn(u32) -> T) -> (Window<T>, usize) {
        let folder = tempfile::tempdir().unwrap();
        let (mut window, mut stored) = (Window::default(), PositionRange::default());
        for number in 0..10 {
            window.extend((number * batch..(number + 1) * batch).map(item).collect());
            stored = save(&window, stored, folder.path()).unwrap();
            prune::<T>(stored, folder.path());
        }
        assert!((window.items.len() as u64) < T::WINDOW + T::BLOCK);
        let files = fs::read_dir(folder.path()).unwrap().count();
        (load(stored, folder.path(), &mut Vec::new()), files)
    }

    #[test]
    fn memory_and_disk_hold_only_the_latest_positions_and_load_exactly() {
        let (loaded, files) = through_disk(70_001, sample);
        assert_eq!(files, 7);
        let games = loaded.latest().iter().map(|sample| sample.game);
        assert!(games.eq(450_010..700_010));
    }

    #[test]
    fn rows_of_any_length_load_exactly() {
        let row = |game: u32| Row {
            sample: sample(game),
            slopes: (0..game % 4).map(|index| (index, game as f32)).collect(),
        };
        let (loaded, _) = through_disk(17_001, row);
        assert!(
            loaded
                .latest()
                .iter()
                .cloned()
                .eq((50_010..170_010).map(row))
        );
    }
}
