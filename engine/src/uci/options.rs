//! The options: a few of the engine's own, and one for each weight.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::Duration;

use super::say;
use crate::book::Book;
use crate::position::{Move, Position};
use crate::search::{DEFAULT_MEGABYTES, Searcher};
use crate::weights::{Weights, suggestion};

#[derive(Clone, Copy)]
enum Own {
    Hash,
    ClearHash,
    Threads,
    MultiPv,
    MoveOverhead,
    UseBook,
    BookFile,
    WeightsFile,
    Chess960,
}

const DEFAULT_OVERHEAD_MS: u64 = 10;

/// Each with its name, and for a number its default and bounds.
const OWN: [(Own, &str, Option<[u64; 3]>); 9] = [
    (
        Own::Hash,
        "Hash",
        Some([DEFAULT_MEGABYTES as u64, 1, 32_768]),
    ),
    (Own::ClearHash, "Clear Hash", None),
    (Own::Threads, "Threads", Some([1, 1, 1])),
    (Own::MultiPv, "MultiPV", Some([1, 1, 256])),
    (
        Own::MoveOverhead,
        "Move Overhead",
        Some([DEFAULT_OVERHEAD_MS, 0, 5000]),
    ),
    (Own::UseBook, "OwnBook", None),
    (Own::BookFile, "BookFile", None),
    (Own::WeightsFile, "WeightsFile", None),
    (Own::Chess960, "UCI_Chess960", None),
];

/// The `option` lines of the answer to `uci`.
pub(super) fn declarations() -> String {
    let own = OWN.map(|(option, name, range)| match (option, range) {
        (_, Some([default, min, max])) => {
            format!("{name} type spin default {default} min {min} max {max}")
        }
        (Own::ClearHash, _) => format!("{name} type button"),
        (Own::UseBook | Own::Chess960, _) => format!("{name} type check default false"),
        _ => format!("{name} type string default <empty>"),
    });
    let defaults = Weights::default();
    let weights = (Weights::specs().iter().zip(defaults.values())).map(|(spec, default)| {
        format!(
            "{} type spin default {default} min {} max {}",
            spec.name, spec.min, spec.max
        )
    });
    (own.into_iter().chain(weights)).fold(String::new(), |text, line| {
        text + "option name " + &line + "\n"
    })
}

pub(super) struct Options {
    pub weights: Weights,
    pub variations: usize,
    pub move_overhead: Duration,
    pub is_chess960: bool,
    use_book: bool,
    book: Option<Book>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            weights: Weights::default(),
            variations: 1,
            move_overhead: Duration::from_millis(DEFAULT_OVERHEAD_MS),
            is_chess960: false,
            use_book: false,
            book: None,
        }
    }
}

impl Options {
    /// Obeys a whole `setoption` line. Names match in any case.
    pub fn set(&mut self, line: &str, searcher: &mut Searcher) -> Result<(), String> {
        let (_, rest) =
            split_at_word(line, "name").ok_or("expected `setoption name NAME value VALUE`")?;
        let (name, value) = split_at_word(rest, "value").unwrap_or((rest, ""));
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(index) = Weights::index_of(&name.to_lowercase()) {
            let number = (value.parse())
                .map_err(|_| format!("\"{name}\" needs a number, not \"{value}\""))?;
            (self.weights.set(index, number)).map_err(|error| error.to_string())?;
            searcher.set_weights(&self.weights);
            return Ok(());
        }
        let Some((option, name, range)) = OWN
            .into_iter()
            .find(|own| own.1.eq_ignore_ascii_case(&name))
        else {
            let weights = Weights::specs().iter().map(|spec| &*spec.name);
            let hint = suggestion(&name, OWN.iter().map(|own| own.1).chain(weights));
            return Err(format!("there is no option \"{name}\"{hint}"));
        };
        let number = range.map_or(Ok(0), |[_, min, max]| {
            (value
                .parse()
                .ok()
                .filter(|number| (min..=max).contains(number)))
            .ok_or_else(|| {
                format!("\"{name}\" must be a whole number from {min} to {max}, not \"{value}\"")
            })
        })?;
        let unquoted = value
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        let path = (!matches!(value, "" | "<empty>")).then(|| Path::new(unquoted.unwrap_or(value)));
        let switch = || {
            (value.to_lowercase().parse())
                .map_err(|_| format!("\"{name}\" must be true or false, not \"{value}\""))
        };
        match option {
            Own::Hash => searcher.set_hash_megabytes(number as usize),
            Own::ClearHash => searcher.new_game(),
            Own::Threads => {}
            Own::MultiPv => self.variations = number as usize,
            Own::MoveOverhead => self.move_overhead = Duration::from_millis(number),
            Own::UseBook => self.use_book = switch()?,
            Own::Chess960 => self.is_chess960 = switch()?,
            Own::BookFile => self.book = path.map(Book::open).transpose()?,
            Own::WeightsFile => {
                self.weights = path.map(Weights::load).transpose()?.unwrap_or_default();
                searcher.set_weights(&self.weights);
            }
        }
        Ok(())
    }

    pub fn book_move(&self, position: &Position) -> Option<Move> {
        if self.use_book && self.book.is_none() {
            say("info string OwnBook is on, but no BookFile is loaded");
        }
        let book = self.book.as_ref().filter(|_| self.use_book)?;
        book.choose(position, RandomState::new().hash_one(position.key()))
    }
}

/// The text on either side of the first `word`, with its inner spacing intact, as a path needs.
fn split_at_word<'a>(text: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    text.match_indices(word).find_map(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let stands_alone = before.ends_with(char::is_whitespace)
            && after.chars().next().is_none_or(char::is_whitespace);
        stands_alone.then(|| (before.trim(), after.trim()))
    })
}
