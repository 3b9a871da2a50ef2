//! The child that is fitted to the run's own games by Texel's method.

mod probed;
mod stock;
mod traced;

use std::sync::Arc;

use rayon::ThreadPool;

use super::{Driver, Event};
use crate::base::error::Result;
use crate::base::space::Space;
use crate::chess::game::EmbeddedEngine;
use crate::texel::Sample;
pub(crate) use probed::{Probing, Round};
pub(crate) use stock::{Kept, Stock, Window};

pub(crate) struct Fitter {
    /// None for a UCI engine, whose slopes are probed.
    pub embedded: Option<EmbeddedEngine>,
    pub space: Space,
    pub pool: Arc<ThreadPool>,
    pub stock: Stock,
}

impl Fitter {
    /// Mutated children misjudge positions, and a fit to their games is far weaker than one to the
    /// games of duels. So theirs serve only for the first fit.
    pub fn keep(&mut self, samples: Vec<Sample>, is_duel: bool) {
        if is_duel || self.stock.positions.latest().len() < traced::FEWEST_POSITIONS {
            self.stock.positions.extend(samples);
        }
    }
}

impl Driver {
    pub fn stock(&self) -> Option<&Stock> {
        self.fitter.as_ref().map(|fitter| &fitter.stock)
    }

    /// Takes the next step toward a fitted child's trial, if one is due.
    pub(super) fn fit_if_due(&mut self) -> Result<Option<Vec<Event>>> {
        let Some(mut fitter) = self.fitter.take() else {
            return Ok(None);
        };
        let events = match fitter.embedded {
            Some(_) => self.fit_by_traces(&fitter),
            None => self.fit_by_probes(&mut fitter),
        };
        self.fitter = Some(fitter);
        events
    }
}
