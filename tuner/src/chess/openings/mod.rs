//! Books, and the choice of openings from them.

mod generate;
mod sampler;

use std::path::Path;
use std::sync::Arc;

use highlander_engine::Position;

use crate::base::error::Result;
use crate::formats::openings;
pub(crate) use generate::generate;
pub(crate) use sampler::{Dealt, OpeningSampler, OpeningSplit};

/// The book that `highlander book` made. Stored runs refer to its lines, so it never changes.
pub(crate) fn builtin() -> Vec<Position> {
    include_str!("../../../openings/builtin.epd")
        .lines()
        .map(|line| Position::from_fen(line).expect("the built-in book is tested"))
        .collect()
}

pub(crate) struct Book {
    positions: Vec<Position>,
    sorted_keys: Vec<u64>,
    /// A checksum of the positions and their order.
    pub fingerprint: u32,
}

impl Book {
    /// Whether the position with this key is one of its openings.
    pub fn has(&self, key: u64) -> bool {
        self.sorted_keys.binary_search(&key).is_ok()
    }

    /// The book at `path`, or the built-in one, and the reader's warnings.
    pub fn load(path: Option<&Path>) -> Result<(Arc<Self>, Vec<String>)> {
        let Some(path) = path else {
            return Ok((Self::new(builtin()), Vec::new()));
        };
        let loaded = openings::read(path)?;
        Ok((Self::new(loaded.items), loaded.warnings))
    }

    pub fn has_chess960(&self) -> bool {
        self.positions.iter().any(Position::is_chess960)
    }

    pub fn new(positions: Vec<Position>) -> Arc<Self> {
        let mut sorted_keys: Vec<u64> = positions.iter().map(Position::key).collect();
        let mut checksum = crc32fast::Hasher::new();
        sorted_keys
            .iter()
            .for_each(|key| checksum.update(&key.to_le_bytes()));
        sorted_keys.sort_unstable();
        Arc::new(Self {
            positions,
            sorted_keys,
            fingerprint: checksum.finalize(),
        })
    }
}
