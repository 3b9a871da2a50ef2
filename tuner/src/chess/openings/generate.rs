//! Makes opening books: short, plausible lines that end in a balanced position.

use std::collections::HashSet;

use highlander_engine::{Limits, Position, Searcher, Weights};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::streams::{Purpose, Stream, stream};

const PLIES: usize = 8;

/// Each move is the best of so many random ones: sound, and still seldom the same.
const CHOICES: usize = 6;
const CHOICE_DEPTH: u32 = 2;

/// A line is kept if searches of these sizes all find it within `BALANCED` centipawns.
const CHECK_NODES: [u64; 2] = [600, 5_000];
const BALANCED: i32 = 50;

const BATCH_LINES: u64 = 256;

/// Visits `count` distinct positions, or until `visit` says false.
/// They depend on the seed, and not on the threads.
pub(crate) fn generate(
    count: usize,
    seed: u64,
    mut visit: impl FnMut(&Position) -> Result<bool>,
) -> Result<()> {
    let weights = Weights::default();
    let mut keys = HashSet::new();
    for batch in 0.. {
        if keys.len() == count {
            break;
        }
        let lines = BATCH_LINES.min(2 * (count - keys.len()) as u64);
        let attempt = |searcher: &mut Searcher, line| {
            line_end(searcher, &mut stream(seed, Purpose::Book, batch, line))
        };
        let ends: Vec<_> = (0..lines)
            .into_par_iter()
            .map_init(|| Searcher::new(&weights), attempt)
            .collect();
        for position in ends.iter().flatten() {
            if keys.len() < count && keys.insert(position.key()) && !visit(position)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The end of one random line, if it is fit for a book.
fn line_end(searcher: &mut Searcher, rng: &mut Stream) -> Option<Position> {
    searcher.new_game();
    let mut position = Position::start();
    for _ in 0..PLIES {
        let moves = position.legal_moves();
        let replies = moves.choose_multiple(rng, CHOICES).map(|&choice| {
            let mut next = position.clone();
            next.play(choice);
            let reply = searcher.search(&next, &[], &Limits::depth(CHOICE_DEPTH));
            (reply.score, next)
        });
        position = replies.min_by_key(|(score, _)| *score)?.1;
    }
    let mut is_balanced = |nodes| {
        let found = searcher.search(&position, &[], &Limits::nodes(nodes));
        found.score.abs() <= BALANCED
    };
    let is_fit = position.has_legal_move()
        && !position.in_check()
        && CHECK_NODES.into_iter().all(&mut is_balanced);
    is_fit.then_some(position)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::openings;

    fn book(threads: usize, seed: u64) -> Vec<String> {
        let mut lines = Vec::new();
        let keep = |position: &Position| {
            lines.push(position.epd());
            Ok(true)
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| generate(8, seed, keep)).unwrap();
        lines
    }

    #[test]
    fn a_book_depends_on_its_seed_and_not_on_the_threads() {
        let first = book(1, 1);
        assert_eq!(first.len(), 8);
        assert_eq!(first, book(2, 1));
        assert_ne!(first, book(1, 2));
    }

    #[test]
    fn the_built_in_book_is_distinct_and_playable() {
        let book = openings::builtin();
        let keys: HashSet<_> = book.iter().map(Position::key).collect();
        assert!(keys.len() == book.len() && book.len() >= 20_000);
        assert!(book.iter().all(Position::has_legal_move));
    }
}
