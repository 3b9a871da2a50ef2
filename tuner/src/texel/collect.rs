//! Gathers the samples of labelled files, in bounded memory.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use highlander_engine::{Color, Weights};
use rand::Rng;

use super::{Sample, is_quiet};
use crate::base::error::{Error, Result};
use crate::base::streams::{Purpose, stream};
use crate::chess::openings::Book;
use crate::formats::labelled::{self, Labelled};

/// A lead in material that wins more often than it loses.
const CLEAR_LEAD: i32 = 100;
/// Labels are reversed if the leader loses more games than it wins by so many standard errors.
const BEYOND_CHANCE: f64 = 2.0;

pub(crate) struct Collection {
    /// Quiet positions: all, or a uniform choice when there are too many.
    pub samples: Vec<Sample>,
    pub read: u64,
    pub quiet: u64,
    pub warnings: Vec<String>,
    /// The keys of the positions that are openings of the book.
    pub openings: Vec<u64>,
}

impl Collection {
    /// `is_movers_view` says that the labels score the side to move, and not White.
    pub fn read(
        paths: &[PathBuf],
        is_movers_view: bool,
        most: usize,
        seed: u64,
        book: &Book,
    ) -> Result<Self> {
        let mut openings = BTreeSet::new();
        let (mut samples, mut warnings) = (Vec::new(), Vec::new());
        let (mut read, mut quiet, mut games) = (0, 0, 0);
        let (material, mut rng) = (Weights::material(), stream(seed, Purpose::Texel, 0, 0));
        for path in paths {
            let (first_game, mut witnesses) = (games, [Witnesses::default(); 2]);
            warnings.extend(labelled::read(
                path,
                |Labelled {
                     position,
                     score,
                     is_of_game,
                     game,
                 }| {
                    (read, games) = (read + 1, first_game + game + 1);
                    openings.extend(Some(position.key()).filter(|&key| book.has(key)));
                    if !is_quiet(&position) {
                        return;
                    }
                    let is_black = position.side_to_move() == Color::Black;
                    let white_score = if is_black && is_movers_view && !is_of_game {
                        1.0 - score
                    } else {
                        score
                    };
                    let movers_score = if is_black {
                        1.0 - white_score
                    } else {
                        white_score
                    };
                    if !is_of_game {
                        witnesses[usize::from(is_black)].hear(
                            games,
                            material.evaluate(&position),
                            movers_score,
                        );
                    }
                    let sample = Sample {
                        position: position.pack(),
                        white_score: white_score as f32,
                        game: games as u32,
                    };
                    quiet += 1;
                    if samples.len() < most {
                        samples.push(sample);
                    } else if let Some(slot) = samples.get_mut(rng.random_range(0..quiet) as usize)
                    {
                        *slot = sample;
                    }
                },
            )?);
            check_view(path, witnesses, is_movers_view)?;
        }
        if samples.is_empty() {
            return Err(Error::in_file(
                &paths[0],
                format!("none of the {read} positions is quiet"),
            )
            .hint("a position is left out when its mover is in check or can win material"));
        }
        Ok(Self {
            samples,
            read,
            quiet,
            warnings,
            openings: openings.into_iter().collect(),
        })
    }
}

/// Games with a clear lead in material, by whether the label goes with it.
#[derive(Clone, Copy, Default)]
struct Witnesses {
    agree: u64,
    disagree: u64,
    /// The positions of a game share one result, so only one of them is heard.
    last_game: u64,
}

impl Witnesses {
    fn hear(&mut self, game: u64, lead: i32, score: f64) {
        if lead.abs() >= CLEAR_LEAD && std::mem::replace(&mut self.last_game, game) != game {
            let accord = f64::from(lead) * (score - 0.5);
            self.agree += u64::from(accord > 0.0);
            self.disagree += u64::from(accord < 0.0);
        }
    }

    fn are_reversed(self) -> bool {
        let (right, wrong) = (self.agree as f64, self.disagree as f64);
        wrong - right > BEYOND_CHANCE * (wrong + right).sqrt()
    }
}

/// Refuses labels by which the side that is ahead loses. The witnesses have White and Black to move.
fn check_view(path: &Path, [white, black]: [Witnesses; 2], is_movers_view: bool) -> Result<()> {
    let (witnesses, mover, advice) = match (white.are_reversed(), black.are_reversed()) {
        (false, false) => return Ok(()),
        (true, _) => (
            white,
            "White",
            "a label must be higher for a win of White's than for a loss",
        ),
        _ if is_movers_view => (
            black,
            "Black",
            "if they score White, leave out --side-to-move",
        ),
        _ => (
            black,
            "Black",
            "if they score the side to move, give --side-to-move",
        ),
    };
    let (wrong, all) = (witnesses.disagree, witnesses.agree + witnesses.disagree);
    let cause = format!(
        "the labels disagree with the material in {wrong} of {all} lopsided positions with {mover} to move"
    );
    Err(Error::in_file(path, cause).hint(advice))
}
