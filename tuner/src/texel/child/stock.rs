//! The latest of what a run has gathered for its fits.

use crate::texel::{Row, Sample};

#[derive(Default)]
pub(crate) struct Stock {
    pub positions: Window<Sample>,
    /// The positions whose slopes were probed.
    pub rows: Window<Row>,
}

/// Something of which a run keeps only the latest.
pub(crate) trait Kept {
    /// So many are dropped at a time.
    const BLOCK: u64;
    /// So many are used.
    const WINDOW: u64;
}

impl Kept for Sample {
    const BLOCK: u64 = 50_000;
    const WINDOW: u64 = 250_000;
}

impl Kept for Row {
    const BLOCK: u64 = 20_000;
    const WINDOW: u64 = 120_000;
}

/// The latest items. They are numbered from the start of the run.
pub(crate) struct Window<T> {
    /// The number of `items[0]`, which is the first of a block.
    pub offset: u64,
    pub items: Vec<T>,
}

impl<T> Default for Window<T> {
    fn default() -> Self {
        let (offset, items) = (0, Vec::new());
        Self { offset, items }
    }
}

impl<T: Kept> Window<T> {
    pub fn end(&self) -> u64 {
        self.offset + self.items.len() as u64
    }

    /// The items that a fit uses.
    pub fn latest(&self) -> &[T] {
        &self.items[self.items.len().saturating_sub(T::WINDOW as usize)..]
    }

    /// Those of the items with these numbers that are still there.
    pub fn between(&self, first: u64, end: u64) -> &[T] {
        let place = |number: u64| (number.clamp(self.offset, self.end()) - self.offset) as usize;
        &self.items[place(first.min(end))..place(end)]
    }

    pub fn extend(&mut self, items: Vec<T>) {
        self.items.extend(items);
        while self.items.len() as u64 >= T::WINDOW + T::BLOCK {
            self.items.drain(..T::BLOCK as usize);
            self.offset += T::BLOCK;
        }
    }
}
