//! Deals openings. Node-limited players are deterministic, so an opening that came twice in a
//! match would count one game twice.

use std::collections::HashSet;
use std::sync::Arc;

use highlander_engine::Position;
use rand::Rng;
use rand::seq::IndexedRandom;

use serde::{Deserialize, Serialize};

use super::Book;
use crate::base::error::{Error, Result};
use crate::base::streams::{Purpose, Stream, stream};

/// One position in this many is kept for proofs.
const PROOF_ONE_IN: u64 = 5;
/// After this many failed tries, extensions grow by a half-move.
const TRIES_PER_LENGTH: u64 = 16;
const MOST_TRIES: u64 = 200 * TRIES_PER_LENGTH;

/// Which positions a sampler may use. The position decides, not its place in a book, so that a
/// proof on another book still avoids all that tuning saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OpeningSplit {
    All = 0,
    Tuning = 1,
    Proof = 2,
}

/// How far a sampler has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dealt {
    /// The count at the start of the present match.
    pub since: u64,
    pub count: u64,
}

pub(crate) struct OpeningSampler {
    book: Arc<Book>,
    seed: u64,
    split: OpeningSplit,
    /// The book's positions in this split, shuffled.
    order: Vec<u32>,
    dealt: Dealt,
    /// The extended openings of the present match.
    seen: HashSet<u64>,
    /// Openings that were played from this book or another, and must not come again.
    avoided: HashSet<u64>,
}

/// A fixed scrambling of a position's key (the finalizer of SplitMix64).
fn scramble(key: u64, seed: u64) -> u64 {
    let mut bits = key ^ seed.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

impl OpeningSampler {
    pub fn new(book: Arc<Book>, seed: u64, split: OpeningSplit) -> Self {
        let mut sampler = Self {
            book,
            seed,
            split,
            order: Vec::new(),
            dealt: Dealt::default(),
            seen: HashSet::new(),
            avoided: HashSet::new(),
        };
        let salt: u64 = stream(seed, Purpose::OpeningOrder, split as u64, 0).random();
        let key = |index: &u32| sampler.book.positions[*index as usize].key();
        let mut order: Vec<u32> = (0..sampler.book.positions.len() as u32)
            .filter(|index| sampler.owns(key(index)))
            .collect();
        order.sort_by_cached_key(|index| scramble(key(index), salt));
        sampler.order = order;
        sampler
    }

    fn owns(&self, key: u64) -> bool {
        let is_for_proofs = scramble(key, self.seed).is_multiple_of(PROOF_ONE_IN);
        self.split == OpeningSplit::All || is_for_proofs == (self.split == OpeningSplit::Proof)
    }

    /// Forgets the extended openings so far, which bounds the memory of a long run.
    pub fn begin_match(&mut self) {
        self.dealt.since = self.dealt.count;
        self.seen.clear();
    }

    pub fn deal(&mut self) -> Result<Position> {
        loop {
            let position = self.next_opening()?;
            if !self.avoided.contains(&position.key()) {
                return Ok(position);
            }
        }
    }

    /// Passes over the openings with these keys from now on.
    pub fn avoid(&mut self, keys: impl IntoIterator<Item = u64>) {
        self.avoided.extend(keys);
    }

    fn next_opening(&mut self) -> Result<Position> {
        let number = self.dealt.count;
        self.dealt.count += 1;
        if let Some(&index) = self.order.get(number as usize) {
            return Ok(self.book.positions[index as usize].clone());
        }
        let split = self.split as u64;
        let mut rng = stream(self.seed, Purpose::OpeningExtension, split, number);
        for attempt in 0..MOST_TRIES {
            let Some(position) = self.extend(2 + attempt / TRIES_PER_LENGTH, &mut rng) else {
                continue;
            };
            let key = position.key();
            // A piece left hanging decides both games of the pair, which then says nothing.
            let is_fair = position.is_quiet() || attempt > MOST_TRIES / 2;
            if self.owns(key) && is_fair && !self.book.has(key) && self.seen.insert(key) {
                return Ok(position);
            }
        }
        Err(
            Error::input("the book has run out, and its lines cannot be extended")
                .hint("give a larger one with --book"),
        )
    }

    fn extend(&self, plies: u64, rng: &mut Stream) -> Option<Position> {
        let mut position = self.book.positions.choose(rng)?.clone();
        let mut history = Vec::new();
        for _ in 0..plies {
            history.push(position.key());
            let moves = position.legal_moves();
            let is_calm = |&candidate: &_| {
                let mut next = position.clone();
                next.play(candidate);
                next.is_quiet()
            };
            let calm = (0..4)
                .filter_map(|_| moves.choose(rng).copied())
                .find(is_calm);
            position.play(calm.or_else(|| moves.choose(rng).copied())?);
        }
        let is_over = !position.has_legal_move()
            || position.is_insufficient_material()
            || position.halfmove_clock() >= 100
            || history.iter().filter(|&&key| key == position.key()).count() >= 2;
        (!is_over).then_some(position)
    }

    /// How many of the openings dealt were not in the book.
    pub fn extended(&self) -> u64 {
        self.dealt.count.saturating_sub(self.order.len() as u64)
    }

    pub fn dealt(&self) -> Dealt {
        self.dealt
    }

    /// Goes back to a saved place, dealing the present match again to learn what it has seen.
    pub fn restore(&mut self, saved: Dealt) -> Result<()> {
        self.dealt.count = saved.since;
        self.begin_match();
        (saved.since..saved.count).try_for_each(|_| self.next_opening().map(drop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn avoided_openings_are_passed_over_and_the_rest_keep_their_order() {
        let (book, _) = Book::load(None).unwrap();
        let sampler = || OpeningSampler::new(Arc::clone(&book), 1, OpeningSplit::Proof);
        let (usual, mut wary) = (keys(&mut sampler(), 6), sampler());
        wary.avoid([usual[0], usual[3]]);
        assert_eq!(keys(&mut wary, 3), [usual[1], usual[2], usual[4]]);
        let mut resumed = sampler();
        resumed.restore(wary.dealt()).unwrap();
        assert_eq!(keys(&mut resumed, 1), [usual[5]]);
    }

    fn keys(sampler: &mut OpeningSampler, count: usize) -> Vec<u64> {
        (0..count).map(|_| sampler.deal().unwrap().key()).collect()
    }

    #[test]
    fn no_opening_comes_twice_and_proofs_see_none_of_tuning() {
        for size in [1, 300] {
            let book = Book::new(crate::chess::openings::builtin()[..size].to_vec());
            let mut all = keys(
                &mut OpeningSampler::new(book.clone(), 7, OpeningSplit::Tuning),
                3000,
            );
            all.extend(keys(
                &mut OpeningSampler::new(book, 7, OpeningSplit::Proof),
                1000,
            ));
            assert_eq!(all.iter().collect::<HashSet<_>>().len(), 4000);
        }
    }

    #[test]
    fn a_restored_sampler_goes_on_with_the_same_openings() {
        let book = Book::new(vec![Position::start()]);
        let mut first = OpeningSampler::new(book.clone(), 3, OpeningSplit::Proof);
        keys(&mut first, 200);
        let mut second = OpeningSampler::new(book, 3, OpeningSplit::Proof);
        second.restore(first.dealt()).unwrap();
        assert_eq!(keys(&mut first, 200), keys(&mut second, 200));
    }
}
