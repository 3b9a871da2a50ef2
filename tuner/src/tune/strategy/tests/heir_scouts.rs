//! Short runs, in which the slopes of single weights say little.

use std::ops::Range;

use super::usual;
use crate::base::streams::{Purpose, stream};
use crate::tune::landscape::{Landscape, Terrain};
use crate::tune::strategy::{Kind, Settings, build, rehearse, rehearse_on_ladder};

fn mean(seeds: Range<u64>, of: impl Fn(u64) -> f64) -> f64 {
    seeds.clone().map(of).sum::<f64>() / seeds.count() as f64
}

fn margins(deficit: f64, offset: f64, seed: u64) -> Landscape {
    let terrain = Terrain {
        weights: 16,
        deficit,
        offset,
        spread: 1.6,
    };
    Landscape::search(terrain, &mut stream(seed, Purpose::Landscape, 0, 0))
}

/// The Elo that 800 pairs' worth of games leave, with a rung that costs a sixth.
fn left_with_rung(target: &Landscape, cheap: &Landscape, seed: u64) -> f64 {
    let settings = Settings {
        rung_costs: vec![0.16],
        ..Settings::default()
    };
    let mut heir = build(Kind::Heir, &target.space(), &settings).unwrap();
    rehearse_on_ladder(heir.as_mut(), &[(target, 1.0), (cheap, 0.16)], 800, seed);
    target.deficit(&heir.parent())
}

#[test]
fn a_touchy_weight_at_its_best_does_not_hide_the_gain_in_the_others() {
    let left = |seed| {
        let terrain = Terrain {
            weights: 120,
            deficit: 150.0,
            offset: 5.0,
            spread: 1.6,
        };
        let mut landscape =
            Landscape::evaluation(terrain, &mut stream(seed, Purpose::Landscape, 0, 0));
        let all: f64 = landscape.axes.iter().map(|axis| axis.sensitivity).sum();
        let touchy = &mut landscape.axes[0];
        (touchy.best, touchy.sensitivity, touchy.coupled_to) = (0.0, 2.0 * all, None);
        let mut heir = usual(Kind::Heir, &landscape.space());
        rehearse(heir.as_mut(), &landscape, 3000, seed);
        landscape.deficit(&heir.parent())
    };
    let left = mean(3000..3004, left);
    assert!(left < 100.0, "{left}");
}

#[test]
fn a_rung_that_holds_leaves_less_than_the_target_alone() {
    let alone = |seed| {
        let landscape = margins(110.0, 12.0, seed);
        let mut heir = usual(Kind::Heir, &landscape.space());
        rehearse(heir.as_mut(), &landscape, 800, seed);
        landscape.deficit(&heir.parent())
    };
    let helped = |seed| {
        let landscape = margins(110.0, 12.0, seed);
        left_with_rung(&landscape, &landscape, seed)
    };
    let (alone, helped) = (mean(3000..3024, alone), mean(3000..3024, helped));
    assert!(helped < 0.85 * alone, "{helped} against {alone}");
}

#[test]
fn a_good_start_does_not_follow_a_rung_that_misleads() {
    let cheap = |target: &Landscape| target.shifted([9.0, -9.0].into_iter().cycle());
    let at_cheap_best = |seed| {
        let target = margins(8.0, 1.5, seed);
        let best: Vec<f64> = cheap(&target).axes.iter().map(|axis| axis.best).collect();
        target.deficit(&best)
    };
    let left = |seed| {
        let target = margins(8.0, 1.5, seed);
        left_with_rung(&target, &cheap(&target), seed)
    };
    assert!(mean(3000..3016, at_cheap_best) > 100.0);
    let left = mean(3000..3016, left);
    assert!(left < 16.0, "{left}");
}
