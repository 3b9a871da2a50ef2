//! A simulator's slopes, found by moving each parameter a little.
//!
//! A stride must show in predictions of few digits, and yet not leap over a narrow peak. Its first
//! length is a share of the value, and what comes back says whether to try another.

use crate::base::error::Result;
use crate::base::space::{Parameter, Space};
use crate::minimize::regression::Regression;

/// The first stride as a share of the value: of a quick measurement, and of a careful one.
const STRIDES: [f64; 2] = [1e-3, 1e-2];
/// A stride should change the predictions by the same share, and may miss that by this factor.
const LEEWAY: f64 = 50.0;
/// The most by which the slopes to two places may differ, as a share of their size.
const MOST_BEND: f64 = 0.2;
const MOST_ROUNDS: usize = 8;

/// The measurement of one parameter.
struct Probe {
    index: usize,
    stride: f64,
    /// Of the best slopes so far.
    bend: f64,
}

/// For each parameter the slopes in all rows, at `values` where the model gives `centre`. A careful
/// measurement takes two runs for each in place of one, and is not misled by curvature.
pub(super) fn measure(
    regression: &Regression,
    space: &Space,
    [values, centre]: [&[f64]; 2],
    is_careful: bool,
    mut simulate: impl FnMut(&[Vec<f64>]) -> Result<Vec<Option<Vec<f64>>>>,
) -> Result<Vec<Vec<f64>>> {
    let (share, weights) = (
        STRIDES[usize::from(is_careful)],
        regression.step_weights(centre),
    );
    let size = |all: &[f64]| {
        let squares = all.iter().zip(&weights).map(|(one, by)| by * one * one);
        squares.sum::<f64>().sqrt()
    };
    let spreads = [centre, &regression.observed].map(|all| regression.spread(all, &weights));
    let (height, spread) = (size(centre), spreads[0].max(spreads[1]).sqrt());
    let first = |index: usize| {
        let (one, value) = (&space[index], values[index].abs());
        let stride = share * if value > 0.0 { value } else { one.step() }.min(one.range());
        let (stride, bend) = (stride.max(one.integer.into()), f64::INFINITY);
        (one.choices().is_empty() && !one.is_pinned()).then_some(Probe {
            index,
            stride,
            bend,
        })
    };
    let mut due: Vec<Probe> = (0..space.len()).filter_map(first).collect();
    let mut slopes = vec![vec![0.0; centre.len()]; space.len()];
    for round in 0..MOST_ROUNDS {
        let places_of = |probe: &Probe| {
            places(
                &space[probe.index],
                values[probe.index],
                probe.stride,
                is_careful,
            )
        };
        let moved = |probe: &Probe| {
            let (before, after) = (&values[..probe.index], &values[probe.index + 1..]);
            (places_of(probe).into_iter()).map(move |place| [before, &[place], after].concat())
        };
        let mut found = simulate(&Vec::from_iter(due.iter().flat_map(moved)))?.into_iter();
        due.retain_mut(|probe| {
            let (one, value) = (&space[probe.index], values[probe.index]);
            let side = |place: f64| {
                let slope = |(there, here): (&f64, &f64)| (there - here) / (place - value);
                let slopes = found.next()??.iter().zip(centre).map(slope).collect();
                Some((place - value, slopes))
            };
            let sides: Vec<(f64, Vec<f64>)> =
                places_of(probe).into_iter().filter_map(side).collect();
            let (slope, bend) = match &sides[..] {
                [] => (slopes[probe.index].clone(), f64::INFINITY),
                [(_, only)] => (only.clone(), 0.0),
                [(near, a), (far, b), ..] => {
                    let mix = |p: f64, q: f64| {
                        Vec::from_iter(a.iter().zip(b).map(|(a, b)| p * a - q * b))
                    };
                    let slope = mix(far / (far - near), near / (far - near));
                    let bend = size(&mix(1.0, 1.0)) / size(&slope).max(f64::MIN_POSITIVE);
                    (slope, bend)
                }
            };
            let changes = sides.iter().map(|(by, slope)| by.abs() * size(slope));
            let change = changes.fold(0.0, f64::max);
            // Where a shorter stride is no straighter, the bend was noise in the predictions.
            let is_noise = round > 1 && change == 0.0 || probe.bend < bend.min(2.0);
            if is_noise {
                return false;
            }
            (slopes[probe.index], probe.bend) = (slope, bend);
            let longest = 0.1 * value.abs().max(10.0 * one.step());
            let factor = if !is_careful && spread > 0.0 && change > LEEWAY * share * spread {
                share * spread / change
            } else if round == 0 && !sides.is_empty() && LEEWAY * change < share * height {
                probe.bend = f64::INFINITY;
                (share * height / change)
                    .min(longest / probe.stride)
                    .max(1.0)
            } else if bend > MOST_BEND && is_careful {
                (0.2 * MOST_BEND / bend).max(0.01)
            } else {
                1.0
            };
            probe.stride *= factor;
            factor != 1.0 && probe.stride >= one.integer.into()
        });
    }
    Ok(slopes)
}

/// The values to try beside `value`. They keep its sign, since a simulator may need that.
fn places(parameter: &Parameter, value: f64, stride: f64, is_careful: bool) -> Vec<f64> {
    let outward = stride.copysign(value);
    let is_inside = |by: f64| parameter.clamp(value + by) == value + by;
    let moves = match is_inside(outward) {
        true if is_inside(-outward) && stride < value.abs() => [outward, -outward],
        true => [outward, 2.0 * outward],
        false => [-outward, -2.0 * outward],
    };
    let mut places = Vec::from(moves.map(|by| parameter.nearest(value + by)));
    places.retain(|&place| place != value);
    places.dedup();
    places.truncate(1 + usize::from(is_careful));
    places
}
