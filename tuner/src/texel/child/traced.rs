//! The fitted child of the embedded engine, whose slopes cost nothing.

use highlander_engine::Weights;

use super::{Fits, FittedChild, Fitting, Outlook, Stock};
use crate::base::budget::Cost;
use crate::base::error::Result;
use crate::base::space::Parameter;
use crate::chess::game::{EmbeddedEngine, SEARCH_GROUP};
use crate::texel::{self, FitSettings};

/// The fractions of tuning at which a child is fitted. Early fits gain most.
const MARKS: [f64; 10] = [0.01, 0.05, 0.1, 0.18, 0.28, 0.4, 0.53, 0.67, 0.81, 0.95];
/// A trial's share of the budget, with few weights and with `MANY_WEIGHTS` or more. Its games also
/// feed the next fit, and the more weights there are, the more a fit gains over mutations.
const TRIAL_SHARES: [f64; 2] = [0.01, 0.025];
const MANY_WEIGHTS: f64 = 300.0;
/// One in this many positions is too old to use: its label came from weaker weights than today's.
const STALE_PART: usize = 3;

impl FittedChild {
    /// The child that best predicts the games so far.
    fn fit(&self, engine: &EmbeddedEngine, stock: &Stock, parent: &[f64]) -> Result<Vec<f64>> {
        // The fit is pulled toward where it begins. From the parent, that pull would wear off and
        // let noise pile up, so only the search's weights, which no fit can move, come from there.
        let anchor = |(one, &value): (&Parameter, &f64)| match one.name.starts_with(SEARCH_GROUP) {
            true => value,
            false => one.nearest(one.start),
        };
        let anchors: Vec<f64> = self.space.iter().zip(parent).map(anchor).collect();
        let (start, places) = (engine.weights(&anchors)?, engine.places());
        let mut tunable = vec![false; Weights::specs().len()];
        for (&place, one) in places.iter().zip(self.space.iter()) {
            tunable[place] = !one.is_pinned();
        }
        let latest = stock.positions.latest();
        let recent = &latest[latest.len() / STALE_PART..];
        let fit = || texel::fit(recent, &start, &tunable, &FitSettings::for_child());
        let all = self.pool.install(fit).weights;
        let values: Vec<f64> = places.iter().map(|&at| all.values()[at].into()).collect();
        Ok(self.space.nearest(&values))
    }

    /// Fits a child, if one is due.
    pub(super) fn fit_by_traces(
        &self,
        engine: &EmbeddedEngine,
        stock: &Stock,
        fits: &mut Fits,
        outlook: &Outlook,
        trial_cost: Cost,
    ) -> Result<Option<Fitting>> {
        let (period, fraction) = outlook.period;
        let due = MARKS.iter().filter(|&&mark| mark <= fraction).count() as u32;
        let done = if fits.due.1 == period { fits.due.0 } else { 0 };
        let [least, most] = TRIAL_SHARES;
        let many = (self.space.len() as f64 / MANY_WEIGHTS).min(1.0);
        let rounds = outlook.rounds(least + (most - least) * many);
        if !outlook.has_room(2 * rounds) || done >= due {
            return Ok(None);
        }
        fits.due = (due, period);
        let child = self.fit(engine, stock, &outlook.parent)?;
        Ok(Some(Fitting {
            trial: (child != outlook.parent).then(|| (child, trial_cost.within(rounds as f64))),
            ..Fitting::default()
        }))
    }
}
