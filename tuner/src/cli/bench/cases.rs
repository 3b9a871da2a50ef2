//! The landscapes of `bench selection`.

use crate::base::streams::{Purpose, Stream, stream};
use crate::tune::landscape::{Landscape, Terrain};

type Shape = fn(Terrain, &mut Stream) -> Landscape;

#[derive(Clone, Copy)]
pub(super) struct Case {
    pub name: &'static str,
    shape: Shape,
    pub terrain: Terrain,
    pub pairs: usize,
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
    }
}

pub(super) const CASES: [Case; 13] = [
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
    case("search", Landscape::search, 30, [80.0, 6.0, 1.6], 4_000),
    case(
        "terms",
        Landscape::evaluation,
        200,
        [200.0, 5.0, 1.6],
        5_000,
    ),
];

impl Case {
    pub fn landscape(&self, seed: u64) -> Landscape {
        (self.shape)(self.terrain, &mut stream(seed, Purpose::Landscape, 0, 0))
    }
}
