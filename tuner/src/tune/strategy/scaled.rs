//! Lets any strategy tune logarithmic parameters and choices, by showing it plain numbers.

use std::ops::Range;

use super::{Generation, Kind, Results, Settings, Strategy, build};
use crate::base::error::Result;
use crate::base::ledger::{Insight, Portrait};
use crate::base::space::{Favours, Parameter, Plain, Space};
use crate::base::streams::Stream;

/// The step of a choice's favour. SPSA never widens its mutations, so its own must be wide enough
/// to change the draw.
const FAVOUR_STEP: f64 = 0.05;
const SPSA_STEP: f64 = 0.25;

struct Scaled {
    inner: Box<dyn Strategy>,
    view: Plain,
    /// The generation in play, as the inner strategy is to hear of it.
    asked: Vec<Vec<f64>>,
}

/// The strategy of this `kind`, for a space of any scales.
pub(crate) fn on_any_scale(
    space: &Space,
    kind: Kind,
    settings: &Settings,
) -> Result<Box<dyn Strategy>> {
    let step = if kind == Kind::Spsa {
        SPSA_STEP
    } else {
        FAVOUR_STEP
    };
    let view = Plain::new(space, Favours::noisy(step));
    Ok(Box::new(Scaled {
        inner: build(kind, &view.space, settings)?,
        view,
        asked: Vec::new(),
    }))
}

impl Strategy for Scaled {
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Generation {
        let mut generation = self.inner.ask(progress, rng);
        self.asked = std::mem::take(&mut generation.candidates);
        let (view, parent) = (&self.view, self.inner.parent());
        let values = |plain: &mut Vec<f64>| view.draw(plain, &parent, rng);
        generation.candidates = self.asked.iter_mut().map(values).collect();
        generation
    }

    fn tell(&mut self, generation: &Generation, results: &Results) {
        let mut plain = generation.clone();
        plain.candidates = std::mem::take(&mut self.asked);
        self.inner.tell(&plain, results);
    }

    fn parent(&self) -> Vec<f64> {
        self.view.values(&self.inner.parent())
    }

    fn adopt(&mut self, parent: &[f64]) {
        self.inner.adopt(&self.view.plain_values(parent));
    }

    fn hold(&mut self, is_held: &[bool]) {
        let parts = self.view.parts().zip(is_held);
        let plain = parts.flat_map(|((_, place), &is_held)| place.map(move |_| is_held));
        self.inner.hold(&Vec::from_iter(plain));
    }

    fn kick(&mut self, best: &[f64], rng: &mut Stream) {
        self.inner.kick(&self.view.plain_values(best), rng);
    }

    fn pools_evidence(&self) -> bool {
        self.inner.pools_evidence()
    }

    fn portrait(&self) -> Portrait {
        let plain = self.inner.portrait();
        let insight = |(_, place): (&Parameter, Range<usize>)| {
            let own = &plain.insights[place];
            let clearest = own
                .iter()
                .map(|one| one.clarity)
                .max_by(|a, b| a.abs().total_cmp(&b.abs()));
            Insight {
                worth: own.iter().map(|one| one.worth).sum(),
                clarity: clearest.unwrap_or(0.0),
            }
        };
        let parts = self.view.parts().filter(|_| !plain.insights.is_empty());
        Portrait {
            parent: self.view.values(&plain.parent),
            insights: parts.map(insight).collect(),
            ..plain
        }
    }

    fn inherit(&mut self, parent: &[f64], earlier: &serde_json::Value, worth: f64) -> usize {
        let known = (self.inner).inherit(&self.view.plain_values(parent), earlier, worth);
        // A choice has several stand-ins.
        known.min(self.view.parts().count())
    }

    fn save(&self) -> serde_json::Value {
        self.inner.save()
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        self.inner.restore(state)
    }
}
