//! The strategies on simulated landscapes and made-up results.

mod baselines;
mod classic;
mod every_strategy;
mod heir;
mod heir_measured;

mod scaled;

use super::{Kind, Settings, Strategy, build};
use crate::base::space::Space;
use crate::base::streams::{Purpose, Stream, stream};
use crate::tune::landscape::{Landscape, Terrain};

/// A start 150 Elo below the optimum, three steps from it in a typical weight.
fn hill(weights: usize, seed: u64) -> Landscape {
    let terrain = Terrain {
        weights,
        deficit: 150.0,
        offset: 3.0,
        spread: 1.3,
    };
    Landscape::random(terrain, &mut stream(seed, Purpose::Landscape, 0, 0))
}

fn usual(kind: Kind, space: &Space) -> Box<dyn Strategy> {
    build(kind, space, &Settings::default()).unwrap()
}

fn breeding(generation: u64) -> Stream {
    stream(1000, Purpose::Breeding, generation, 0)
}

fn is_playable(space: &Space, values: &[f64]) -> bool {
    values.iter().all(|value| value.is_finite()) && space.nearest(values) == values
}
