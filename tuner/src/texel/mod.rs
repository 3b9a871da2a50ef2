//! Texel's method: fits the evaluation so that it predicts the results of games.
//!
//! There are two ways in: [`fit_offline`] for files of positions, and [`FittedChild`] inside a run.
//!
//! The loss is the squared error between a position's result and a logistic function of its
//! evaluation, plus a pull toward the starting weights that fades as games accumulate.

mod child;
mod collect;
mod data;
mod descent;
mod embedded;
mod linear;
mod offline;
mod prior;
mod slopes;
mod tables;
#[cfg(test)]
mod tests;

use highlander_engine::{Position, Weights};

use data::{Data, Slopes};

pub(crate) use child::{Fits, FittedChild, Fitting, Kept, Outlook, Probing, Stock, Window};
pub(crate) use collect::Collection;
use embedded::fit;
pub(crate) use linear::Row;
use linear::{Unknown, fit_linear};
pub(crate) use offline::{Offline, fit_offline};

/// Keeps the prior in force when a handful of labels happen to be predicted exactly.
const LEAST_NOISE: f64 = 0.005;
/// Enough to see how much the weights would swell.
const ROUGH_STEPS: usize = 3;

/// A position, and how its game ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    /// From [`Position::pack`].
    pub position: [u8; 32],
    /// From 0 to 1.
    pub white_score: f32,
    /// Equal for positions of one game, which share a result and so say less than their number.
    pub game: u32,
}

/// Whether the static evaluation of a position means anything.
pub(crate) fn is_quiet(position: &Position) -> bool {
    position.is_quiet() && position.has_legal_move()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FitSettings {
    /// The share of games that is only used to judge the fit.
    pub held_out: f64,
    /// Scales the pull toward the starting weights.
    pub regularization: f64,
    /// The most steps of descent; it stops sooner once no weight moves.
    pub steps: usize,
}

impl FitSettings {
    /// For the child that is fitted inside a run. Games judge it, so nothing is held out.
    pub fn for_child() -> Self {
        Self {
            held_out: 0.0,
            regularization: 1.0,
            steps: 6,
        }
    }
}

/// Mean squared errors of the predicted result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Loss {
    pub positions: usize,
    pub before: f64,
    pub after: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fit<W = Weights> {
    pub weights: W,
    /// Texel's K: White is expected to score `1 / (1 + 10^(−K × centipawns / 400))`.
    pub scaling: f64,
    pub training: Option<Loss>,
    pub held_out: Option<Loss>,
}

impl<W> Fit<W> {
    /// The same fit, with its weights in another form.
    pub fn with<T>(&self, weights: T) -> Fit<T> {
        Fit {
            weights,
            scaling: self.scaling,
            training: self.training,
            held_out: self.held_out,
        }
    }
}

/// The positions of a fit, and what they say of its start.
struct Problem<S> {
    training: Data<S>,
    held_out: Data<S>,
    /// Of the logistic function, for each centipawn.
    start_slope: f64,
    /// Of the pull toward the start.
    strength: f64,
}

impl<S: Slopes> Problem<S> {
    fn new<T: Sync>(
        items: &[T],
        sample: impl Fn(&T) -> &Sample + Sync,
        add: impl Fn(&mut S, &T) -> bool + Sync,
        start: &[f64],
        settings: &FitSettings,
    ) -> Self {
        let [training, held_out] = [false, true].map(|wanted| {
            let is_wanted = |one: &&Sample| (scatter(one.game) < settings.held_out) == wanted;
            Data::new(items, |item| Some(sample(item)).filter(is_wanted), &add)
        });
        let start_slope = training.best_slope(start);
        // The noisier the labels, the less they may move the weights.
        let noise = training.mean_error(start, start_slope).max(LEAST_NOISE);
        Self {
            training,
            held_out,
            start_slope,
            strength: settings.regularization * noise,
        }
    }

    fn conclude<W>(&self, weights: W, [start, fitted]: [&[f64]; 2], slope: f64) -> Fit<W> {
        let loss = |data: &Data<S>| {
            (data.len() > 0).then(|| Loss {
                positions: data.len(),
                before: data.mean_error(start, self.start_slope),
                after: data.mean_error(fitted, slope),
            })
        };
        Fit {
            weights,
            scaling: slope * 400.0 / std::f64::consts::LN_10,
            training: loss(&self.training),
            held_out: loss(&self.held_out),
        }
    }
}

/// Spreads game numbers evenly over 0..1, by multiples of the golden ratio.
fn scatter(game: u32) -> f64 {
    f64::from(game.wrapping_add(1).wrapping_mul(0x9e37_79b9)) / 2f64.powi(32)
}
