//! Optimizing exact scores, where the best so far needs neither challenges nor a proof.

mod climb;
mod fit;
mod portfolio;
pub(crate) mod regression;
mod scores;

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::ledger::Portrait;
use crate::base::space::Space;
use crate::base::streams::Stream;

pub(crate) use climb::{Climb, Saved};
pub(crate) use fit::Fit;
pub(crate) use scores::Scores;

/// The searches by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// Descents, sweeps and evolutions that share the budget, for exact scores
    #[value(alias = "adaptive")]
    Portfolio,
    /// Follows a fit's slopes from one start after another
    Restarts,
}

/// A way to propose values and learn from their scores. It sees only plain numbers.
pub(crate) trait Search {
    /// The next candidates. `progress` runs from 0 to 1 over the run.
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Vec<Vec<f64>>;

    /// Learns from the first of the candidates that `ask` just gave, and all unless the budget ends.
    /// Higher values are better; a failure is negative infinity.
    fn tell(&mut self, candidates: &[Vec<f64>], values: &[f64]);

    /// Goes on from a parent that was found elsewhere.
    fn adopt(&mut self, parent: &[f64]);

    /// Begins a new cycle, once the last has converged.
    fn kick(&mut self, best: &[f64], rng: &mut Stream);

    fn portrait(&self) -> Portrait;

    /// All that `restore` needs to go on exactly, between a `tell` and the next `ask`.
    fn save(&self) -> serde_json::Value;

    fn restore(&mut self, state: serde_json::Value) -> Result<()>;
}

impl Kind {
    /// A search that stands at the start of `space`. `children` are the candidates at a time.
    /// `restarts` needs none beside the descents that every fit has.
    pub fn build(self, space: &Space, children: Option<usize>) -> Option<Box<dyn Search>> {
        match self {
            Self::Portfolio => Some(Box::new(portfolio::Portfolio::new(space, children))),
            Self::Restarts => None,
        }
    }
}
