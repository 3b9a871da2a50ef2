//! Logarithmic parameters and choices, under every strategy.

use rand::Rng;

use super::{breeding, is_playable};
use crate::base::space::{Choice, Parameter, Scale, Space};
use crate::base::streams::{Purpose, stream};
use crate::tune::strategy::{Kind, Results, Settings, Strategy, on_any_scale};

fn choice_among(count: usize) -> Parameter {
    let labels = (0..count).map(|index| format!("c{index}").into());
    Parameter::real("choice", 0.0, 0.0, 0.0).with_choices(Choice::list(labels.collect()))
}

fn logarithmic(parameter: Parameter) -> Parameter {
    Parameter {
        scale: Scale::Log,
        ..parameter
    }
}

fn space() -> Space {
    Space(vec![
        logarithmic(Parameter {
            // At the others' rate, SPSA would not get that far.
            r_end: Some(0.1),
            ..Parameter::real("rate", 0.1, 1e-7, 10.0)
        }),
        logarithmic(Parameter::integer("size", 2.0, 1.0, 4096.0)),
        choice_among(5),
        choice_among(2),
        choice_among(1),
    ])
}

/// The best choice lies beyond the worst ones, where no walk from index to index would lead.
fn elo(values: &[f64]) -> f64 {
    let distance = |value: f64, best: f64| libm::log10(value / best).abs();
    [0.0, -60.0, -60.0, 60.0, -60.0][values[2] as usize] + 60.0 * values[3]
        - 40.0 * (distance(values[0], 1e-4) + distance(values[1], 200.0))
}

fn strategy(kind: Kind) -> Box<dyn Strategy> {
    let settings = Settings {
        r_end: 0.02,
        ..Settings::default()
    };
    on_any_scale(&space(), kind, &settings).unwrap()
}

fn assert_near_the_best(values: &[f64], elo_allowed: f64, kind: Kind) {
    assert_eq!(values[2..], [3.0, 1.0, 0.0], "{kind}: {values:?}");
    assert!(elo(values) > 120.0 - elo_allowed, "{kind}: {values:?}");
}

#[test]
fn games_find_the_best_choice_and_cross_orders_of_magnitude() {
    const PAIRS: usize = 4000;
    let tune = |kind: Kind, seed: u64| {
        let (mut strategy, mut played) = (strategy(kind), 0);
        let mut rng = stream(seed, Purpose::Simulation, 0, 0);
        while played < PAIRS {
            let generation = strategy.ask(played as f64 / PAIRS as f64, &mut rng);
            let candidates = &generation.candidates;
            assert!(candidates.iter().all(|one| is_playable(&space(), one)));
            let score = |&(first, second): &(usize, usize)| {
                let lead = elo(&candidates[first]) - elo(&candidates[second]);
                let chance = 1.0 / (1.0 + libm::pow(10.0, -lead / 400.0));
                (0..2)
                    .map(|_| f64::from(rng.random_bool(chance)) / 2.0)
                    .sum::<f64>()
            };
            let scores = generation.pairings.iter().map(score).collect();
            strategy.tell(&generation, &Results::Pairs(scores));
            played += generation.pairings.len();
        }
        strategy.parent()
    };
    for seed in 0..3 {
        assert_near_the_best(&tune(Kind::Heir, seed), 60.0, Kind::Heir);
    }
    // SPSA sometimes keeps a wrong choice, so only its mean is held to half of the 120 Elo at the top.
    let mean = (0..10)
        .map(|seed| elo(&tune(Kind::Spsa, seed)))
        .sum::<f64>()
        / 10.0;
    assert!(mean > 60.0, "{mean}");
}

#[test]
fn the_start_and_the_bounds_are_met_exactly() {
    let mut strategy = strategy(Kind::Heir);
    assert_eq!(strategy.parent(), space().start());
    for values in [[1e-7, 1.0, 4.0, 1.0, 0.0], [10.0, 4096.0, 2.0, 0.0, 0.0]] {
        strategy.adopt(&values);
        assert_eq!(strategy.parent(), values);
        assert_eq!(strategy.ask(0.0, &mut breeding(0)).candidates[0], values);
    }
}
