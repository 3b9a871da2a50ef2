//! The transposition table.
//!
//! A game may last a few milliseconds, so the table is never cleared: an entry from an earlier game
//! counts as empty. Only as much is allocated and used as the limits call for, which keeps a tiny
//! search in the processor's cache, and makes it the same under any larger `Hash`.

use super::score::{from_table, to_table};
use crate::position::Move;

pub(crate) const DEFAULT_MEGABYTES: usize = 16;
const FEWEST_ENTRIES: usize = 1024;
const ENTRIES_PER_NODE: u64 = 4;

/// What a stored score says about the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Upper,
    Lower,
    Exact,
}

/// What a search found out about a position.
#[derive(Clone, Copy)]
pub(super) struct TtEntry {
    pub best_move: Move,
    pub score: i32,
    pub evaluation: i32,
    pub depth: i32,
    pub bound: Bound,
}

impl TtEntry {
    /// Whether the score alone settles a search of this window.
    #[inline(always)]
    pub fn settles(&self, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::Upper => self.score <= alpha,
            Bound::Lower => self.score >= beta,
            Bound::Exact => true,
        }
    }
}

/// An entry as it is stored.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Slot {
    check: u32,
    /// The number of the search that wrote it.
    search: u32,
    best_move: Move,
    score: i16,
    evaluation: i16,
    depth: u8,
    bound: Bound,
}

const EMPTY: Slot = Slot {
    check: 0,
    search: 0,
    best_move: Move::NONE,
    score: 0,
    evaluation: 0,
    depth: 0,
    bound: Bound::Upper,
};

pub(super) struct Table {
    entries: Vec<Slot>,
    /// Powers of two. The used part only grows during a game.
    used: usize,
    most: usize,
    search: u32,
    first_search_of_game: u32,
    /// No table and no quiescence, which both look beyond the nominal depth.
    #[cfg(test)]
    pub textbook: bool,
}

impl Table {
    pub fn new(megabytes: usize) -> Self {
        let fitting = megabytes.saturating_mul((1 << 20) / size_of::<Slot>());
        Self {
            entries: Vec::new(),
            used: 0,
            most: 1 << fitting.clamp(FEWEST_ENTRIES, 1 << 31).ilog2(),
            search: 0,
            first_search_of_game: 1,
            #[cfg(test)]
            textbook: false,
        }
    }

    pub fn new_game(&mut self) {
        if self.search > u32::MAX / 2 {
            self.entries.fill(EMPTY);
            self.search = 0;
        }
        self.first_search_of_game = self.search + 1;
        self.used = 0;
    }

    pub fn new_search(&mut self, expected_nodes: u64) {
        self.search = self.search.saturating_add(1);
        let wanted = expected_nodes.saturating_mul(ENTRIES_PER_NODE);
        let wanted = wanted.clamp(FEWEST_ENTRIES as u64, self.most as u64) as usize;
        self.used = self.allocate(wanted.next_power_of_two().max(self.used));
    }

    /// Allocates ahead of need, so that no search has to. False if memory ran short.
    pub fn allocate_all(&mut self) -> bool {
        let wanted = self.most;
        self.allocate(wanted) == wanted
    }

    /// Returns how many of the wanted entries there is memory for.
    fn allocate(&mut self, mut wanted: usize) -> usize {
        while wanted > self.entries.len() {
            let more = wanted - self.entries.len();
            if wanted == FEWEST_ENTRIES || self.entries.try_reserve_exact(more).is_ok() {
                self.entries.resize(wanted, EMPTY);
            } else {
                wanted /= 2;
                self.most = wanted;
            }
        }
        wanted
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        key as usize & (self.used - 1)
    }

    /// Starts fetching an entry from memory, which takes longer than making the move that needs it.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        crate::cpu::prefetch(self.entries.as_ptr().wrapping_add(self.slot(key)));
    }

    #[inline(always)]
    fn holds(&self, entry: &Slot, key: u64) -> bool {
        (entry.check == (key >> 32) as u32) & (entry.search >= self.first_search_of_game)
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<TtEntry> {
        #[cfg(test)]
        if self.textbook {
            return None;
        }
        let entry = &self.entries[self.slot(key)];
        self.holds(entry, key).then(|| TtEntry {
            best_move: entry.best_move,
            score: from_table(entry.score.into(), ply),
            evaluation: entry.evaluation.into(),
            depth: entry.depth.into(),
            bound: entry.bound,
        })
    }

    #[inline(always)]
    pub fn store(&mut self, key: u64, ply: usize, found: TtEntry) {
        let slot = self.slot(key);
        let old = self.entries[slot];
        let much_deeper = i32::from(old.depth) > found.depth + 3;
        if (old.search == self.search) & much_deeper & (found.bound != Bound::Exact) {
            return;
        }
        let keeps_move = (found.best_move == Move::NONE) & self.holds(&old, key);
        self.entries[slot] = Slot {
            check: (key >> 32) as u32,
            search: self.search,
            best_move: if keeps_move {
                old.best_move
            } else {
                found.best_move
            },
            score: to_table(found.score, ply) as i16,
            evaluation: found.evaluation as i16,
            depth: found.depth as u8,
            bound: found.bound,
        };
    }
}
