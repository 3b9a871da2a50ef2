//! What tells better values from worse ones: games, or the noisy scores of a function.

use serde::{Deserialize, Serialize};

use super::strategy::{Generation, Results};
use super::{DuelKind, Noise, Played};
use crate::base::budget::Spent;
use crate::base::error::Result;
use crate::base::stats::Tally;
use crate::function::Evaluations;
use crate::texel::{Fitting, Outlook};

/// Each method adds what it has cost to `spent`.
pub(crate) trait Judge {
    /// Scores a whole generation, so that it can do so in parallel.
    fn score(&mut self, generation: &Generation, spent: &mut Spent) -> Result<Results>;

    /// Compares two sets of values `rounds` times, from the first one's view.
    fn duel(
        &mut self,
        sides: [&[f64]; 2],
        rounds: u64,
        kind: DuelKind,
        spent: &mut Spent,
    ) -> Result<Tally>;

    /// Whether a trial of two sets of values passes without a fault.
    fn can_play(&mut self, _sides: [&[f64]; 2], _spent: &mut Spent) -> Result<bool> {
        Ok(true)
    }

    /// Hears how a duel has ended, and fails if that cannot be believed.
    fn end_duel(&mut self, kind: DuelKind, tally: &Tally) -> Result<()>;

    /// Takes the next step toward a fitted child, if one is due.
    fn fit(&mut self, _outlook: Outlook, _spent: &mut Spent) -> Result<Option<Fitting>> {
        Ok(None)
    }

    /// For each parameter, whether the fit alone is to move it. None before there is a fit.
    fn claims(&self) -> Option<Vec<bool>> {
        None
    }

    fn save(&self) -> Judged;
}

/// All that a judge needs to go on exactly.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Judged {
    Games(Box<Played>),
    Scores(Evaluations, Noise),
}
