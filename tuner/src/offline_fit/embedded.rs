//! The embedded engine as the subject of a fit.

use std::sync::Arc;

use highlander_engine::Weights;
use rayon::ThreadPool;

use super::{Outcome, SETTINGS, Subject, TexelFlags};
use crate::base::error::{Error, Result};
use crate::chess::arena::Engine;
use crate::chess::game::{EmbeddedEngine, Rules};
use crate::export::complete;
use crate::plan::config::{Source, weights};
use crate::plan::players::Named;
use crate::plan::{Catalog, SEARCH_GROUP};
use crate::texel::{Sample, fit};

pub(super) struct Embedded {
    start: Weights,
    tunable: Vec<bool>,
    rules: Rules,
}

impl Embedded {
    pub fn new(flags: &TexelFlags) -> Result<Self> {
        let mut catalog = Catalog::embedded();
        let values = catalog.values(&weights::read(&flags.start)?)?;
        let start = EmbeddedEngine::new(&values, &[])?.weights(&[])?;
        let (chosen, _) = catalog.choose(&flags.only, &[], &Source::default())?;
        let is_tunable = |name: &str| {
            !name.starts_with(SEARCH_GROUP) && chosen.iter().any(|one| one.name == name)
        };
        let specs = Weights::specs().iter();
        let tunable: Vec<bool> = specs.map(|spec| is_tunable(&spec.name)).collect();
        if !tunable.contains(&true) {
            let error = Error::input("positions say nothing about the search's weights");
            return Err(error.hint("tune those by games: highlander tune --only 'search.*'"));
        }
        Ok(Self {
            start,
            tunable,
            rules: flags.play.rules()?,
        })
    }
}

impl Subject for Embedded {
    fn most_positions(&self) -> usize {
        2_000_000
    }

    fn rules(&self) -> Rules {
        self.rules
    }

    fn fit(
        &self,
        samples: &[Sample],
        pool: &Arc<ThreadPool>,
        _: &dyn Fn(String),
    ) -> Result<Outcome> {
        let fit = pool.install(|| fit(samples, &self.start, &self.tunable, &SETTINGS));
        let sides = [player(&fit.weights)?, player(&self.start)?];
        Ok(Outcome {
            sides: (fit.weights != self.start).then_some(sides),
            fit: fit.with(complete(&weights::of_embedded(&fit.weights))?),
            unfitted: Vec::new(),
        })
    }
}

fn player(weights: &Weights) -> Result<Named> {
    let values = weights::of_embedded(weights).into_iter();
    let values: Vec<_> = values.map(|one| (one.name, one.value)).collect();
    let engine = Engine::Embedded(EmbeddedEngine::new(&values, &[])?);
    let name = String::new();
    Ok(Named { name, engine })
}
