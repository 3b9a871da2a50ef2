//! The landscapes of `bench selection`.

use rand::Rng;
use rand_distr::StandardNormal;

use crate::base::streams::{Purpose, Stream, stream};
use crate::tune::landscape::{Landscape, Terrain};

/// What a game on the cheap rung costs: 500 nodes against 4,000, with their overhead.
pub(super) const RUNG_COST: f64 = 0.16;

type Shape = fn(Terrain, &mut Stream) -> Landscape;

#[derive(Clone, Copy)]
pub(super) struct Case {
    pub name: &'static str,
    shape: Shape,
    pub terrain: Terrain,
    pub pairs: usize,
    /// The share of the weights whose best value is another on the cheap rung, if there is one.
    pub misled: Option<f64>,
}

const fn case(
    name: &'static str,
    shape: Shape,
    weights: usize,
    [deficit, offset, spread]: [f64; 3],
    pairs: usize,
) -> Case {
    Case {
        name,
        shape,
        terrain: Terrain {
            weights,
            deficit,
            offset,
            spread,
        },
        pairs,
        misled: None,
    }
}

const fn with_rung(name: &'static str, base: Case, misled: f64) -> Case {
    Case {
        name,
        misled: Some(misled),
        ..base
    }
}

const SEARCH: Case = case("search", Landscape::search, 30, [80.0, 6.0, 1.6], 4_000);
const TERMS: Case = case(
    "terms",
    Landscape::evaluation,
    200,
    [200.0, 5.0, 1.6],
    5_000,
);

pub(super) const CASES: [Case; 17] = [
    case("few", Landscape::random, 10, [60.0, 3.0, 1.3], 5_000),
    case("short", Landscape::random, 60, [150.0, 3.0, 1.3], 10_000),
    case("long", Landscape::random, 60, [150.0, 3.0, 1.3], 50_000),
    case("polish", Landscape::random, 60, [20.0, 1.0, 1.3], 50_000),
    case("far", Landscape::random, 60, [300.0, 8.0, 1.3], 10_000),
    case("uneven", Landscape::random, 60, [150.0, 3.0, 2.5], 10_000),
    case("many", Landscape::random, 400, [300.0, 3.0, 1.3], 50_000),
    case("margins", Landscape::search, 14, [120.0, 9.0, 1.6], 1_000),
    case("wide", Landscape::search, 16, [110.0, 16.0, 1.6], 600),
    case(
        "rough",
        Landscape::evaluation,
        160,
        [150.0, 5.0, 2.2],
        3_500,
    ),
    case("tuned", Landscape::search, 30, [10.0, 1.5, 1.6], 10_000),
    with_rung("search-none", SEARCH, 0.0),
    with_rung("search-some", SEARCH, 0.4),
    with_rung("search-all", SEARCH, 1.0),
    with_rung("terms-none", TERMS, 0.0),
    with_rung("terms-some", TERMS, 0.4),
    with_rung("terms-all", TERMS, 1.0),
];

impl Case {
    /// The landscape at the target, and on the cheap rung.
    pub fn landscapes(&self, seed: u64) -> [Landscape; 2] {
        let mut rng = stream(seed, Purpose::Landscape, 0, 0);
        let target = (self.shape)(self.terrain, &mut rng);
        let shift = |_| {
            let draw: f64 = rng.sample(StandardNormal);
            let is_misled = rng.random::<f64>() < self.misled.unwrap_or_default();
            f64::from(is_misled) * (4.0 + 6.0 * draw.abs()).copysign(draw)
        };
        let cheap = target.shifted((0..self.terrain.weights).map(shift));
        [target, cheap]
    }
}
