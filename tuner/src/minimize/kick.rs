//! Where the next cycle starts.

use rand::Rng;

use crate::base::space::mutation::{LARGEST, normal};
use crate::base::space::{Parameter, Space};
use crate::base::streams::Stream;

/// Changes some of the best values, the further the more kicks have found nothing.
///
/// Every other kick leaves from the user's start instead, since the best values may have run
/// off along a valley from which no kick leads back.
pub(super) fn kicked(space: &Space, best: &[f64], fruitless: u32, rng: &mut Stream) -> Vec<f64> {
    let mut values = if !fruitless.is_multiple_of(2) {
        best.to_vec()
    } else {
        space.start()
    };
    let reach = 1.5 + 0.1 * f64::from(fruitless.min(30));
    let (forced, share) = (rng.random_range(0..space.len()), rng.random::<f64>().sqrt());
    for (index, (parameter, value)) in space.iter().zip(&mut values).enumerate() {
        if index == forced || rng.random::<f64>() < share {
            *value =
                parameter.nearest(moved(parameter, *value, reach, rng).clamp(-LARGEST, LARGEST));
        }
    }
    values
}

fn moved(parameter: &Parameter, value: f64, reach: f64, rng: &mut Stream) -> f64 {
    let choice = rng.random::<f64>();
    if choice < 0.4 && parameter.range().is_finite() {
        parameter.min + rng.random::<f64>() * parameter.range()
    } else if choice < 0.7 && value != 0.0 {
        // A guess is as often wrong by a factor as by an amount. Too large is the worse
        // mistake, since a function is flat where it saturates, so the factor leans below 1.
        value * libm::exp(reach * (normal(rng) - 0.4))
    } else {
        value + 5.0 * reach * parameter.step_at(value).max(parameter.step()) * normal(rng)
    }
}
