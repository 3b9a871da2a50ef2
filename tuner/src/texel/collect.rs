//! Gathers the samples of labelled files, in bounded memory.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use highlander_engine::{Color, Weights};
use rand::Rng;

use super::{Sample, is_quiet};
use crate::error::{Error, Result};
use crate::formats::labelled::{self, Labelled};
use crate::openings::Book;
use crate::streams::{Purpose, stream};

/// A lead in material that usually wins.
const CLEAR_LEAD: i32 = 200;
/// Fewer decided positions say nothing about whose view the labels take.
const FEWEST_WITNESSES: u64 = 10;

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
            let (first_game, mut witnesses) = (games, Witnesses::default());
            warnings.extend(labelled::read(
                path,
                |Labelled {
                     position,
                     score,
                     game,
                 }| {
                    (read, games) = (read + 1, first_game + game + 1);
                    openings.extend(Some(position.key()).filter(|&key| book.has(key)));
                    if !is_quiet(&position) {
                        return;
                    }
                    let is_black = position.side_to_move() == Color::Black;
                    let white_score = if is_black && is_movers_view {
                        1.0 - score
                    } else {
                        score
                    };
                    // Only with Black to move do the two views differ.
                    if is_black {
                        witnesses.hear(-material.evaluate(&position), white_score);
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
            warnings.extend(witnesses.objection(path, is_movers_view));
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

/// Positions with a clear lead in material, by whether the label goes with it.
#[derive(Default)]
struct Witnesses {
    agree: u64,
    disagree: u64,
}

impl Witnesses {
    fn hear(&mut self, white_lead: i32, white_score: f64) {
        if white_lead.abs() >= CLEAR_LEAD {
            let accord = f64::from(white_lead) * (white_score - 0.5);
            self.agree += u64::from(accord > 0.0);
            self.disagree += u64::from(accord < 0.0);
        }
    }

    fn objection(&self, path: &Path, is_movers_view: bool) -> Option<String> {
        let (wrong, all) = (self.disagree, self.agree + self.disagree);
        let advice = match is_movers_view {
            true => "if they score White, leave out --side-to-move",
            false => "if they score the side to move, give --side-to-move",
        };
        (all >= FEWEST_WITNESSES && 2 * wrong > all).then(|| {
            format!(
                "{}: the labels disagree with the material in {wrong} of {all} lopsided positions with Black to move; {advice}",
                path.display()
            )
        })
    }
}
