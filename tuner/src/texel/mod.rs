//! Texel's method: fits the evaluation so that it predicts the results of games.
//!
//! The loss is the squared error between a position's result and a logistic function of its
//! evaluation, plus a pull toward the starting weights that fades as games accumulate.

mod collect;
mod data;
mod descent;

mod prior;
#[cfg(test)]
mod tests;

use highlander_engine::{Position, Weights};

use data::Data;
use prior::Prior;

pub(crate) use collect::Collection;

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
pub(crate) struct Fit {
    pub weights: Weights,
    /// Texel's K: White is expected to score `1 / (1 + 10^(−K × centipawns / 400))`.
    pub scaling: f64,
    pub training: Option<Loss>,
    pub held_out: Option<Loss>,
}

/// Fits the weights that are `tunable`, which is indexed as [`Weights::values`] is. Search weights
/// leave no trace in a position, and stay. The result is the same on any number of threads.
pub(crate) fn fit(
    samples: &[Sample],
    start: &Weights,
    tunable: &[bool],
    settings: &FitSettings,
) -> Fit {
    let is_held_out = |sample: &Sample| scatter(sample.game) < settings.held_out;
    let training = Data::new(samples, |sample| !is_held_out(sample));
    let held_out = Data::new(samples, is_held_out);

    let centre = evaluation_weights(start);
    let start_slope = training.best_slope(&centre);
    // The noisier the labels, the less they may move the weights.
    let noise = training.mean_error(&centre, start_slope).max(LEAST_NOISE);
    let prior = Prior::around(centre, settings.regularization * noise);
    // A better evaluation predicts more boldly, so under the start's slope every weight would swell.
    // Margins and adjudication count in centipawns, so the slope takes up that growth instead.
    let rough = descent::minimize(&training, &prior, start_slope, tunable, ROUGH_STEPS);
    let slope = start_slope * piece_values(&rough) / piece_values(prior.centre());
    let mut fitted = descent::minimize(&training, &prior, slope, tunable, settings.steps);
    fitted.iter_mut().for_each(|value| *value = value.round());

    let mut values = start.values().to_vec();
    (values.iter_mut().zip(&fitted)).for_each(|(value, &fitted)| *value = fitted as i32);
    let loss = |data: &Data| {
        (data.len() > 0).then(|| Loss {
            positions: data.len(),
            before: data.mean_error(prior.centre(), start_slope),
            after: data.mean_error(&fitted, slope),
        })
    };
    Fit {
        weights: Weights::from_values(&values).expect("descent stays within the bounds"),
        scaling: slope * 400.0 / std::f64::consts::LN_10,
        training: loss(&training),
        held_out: loss(&held_out),
    }
}

/// The values of all weights but the search's, which come last.
fn evaluation_weights(weights: &Weights) -> Vec<f64> {
    (Weights::specs().iter().zip(weights.values()))
        .take_while(|(spec, _)| !spec.name.starts_with("search."))
        .map(|(_, &value)| value.into())
        .collect()
}

/// The worth of a knight, a bishop, a rook and a queen in both phases, which sets the scale.
fn piece_values(weights: &[f64]) -> f64 {
    ["knight", "bishop", "rook", "queen"]
        .iter()
        .filter_map(|piece| Weights::index_of(&format!("material.{piece}.mg")))
        .map(|index| weights[index] + weights[index + 1])
        .sum()
}

/// Spreads game numbers evenly over 0..1, by multiples of the golden ratio.
fn scatter(game: u32) -> f64 {
    f64::from(game.wrapping_add(1).wrapping_mul(0x9e37_79b9)) / 2f64.powi(32)
}
