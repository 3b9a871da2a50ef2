use std::f64::consts::TAU;

use super::*;
use crate::base::space::Parameter;
use crate::base::streams::{Purpose, stream};
use crate::minimize::Search;

fn cube(size: usize) -> Space {
    Space(vec![Parameter::real("x", 0.0, -5.0, 5.0); size])
}

/// Runs until `budget` is spent. With `reloads`, each generation starts from a checkpoint's text.
fn search(space: &Space, budget: usize, reloads: bool, cost: impl Fn(&[f64]) -> f64) -> Portfolio {
    let new = || Portfolio::new(space, None);
    let mut portfolio = new();
    for number in 0.. {
        if portfolio.state.told >= budget {
            break;
        }
        let ask = |portfolio: &mut Portfolio| {
            portfolio.ask(0.0, &mut stream(1, Purpose::Breeding, number, 0))
        };
        let generation = ask(&mut portfolio);
        if reloads {
            let text = portfolio.save().to_string();
            portfolio = new();
            portfolio
                .restore(serde_json::from_str(&text).unwrap())
                .unwrap();
            assert_eq!(ask(&mut portfolio), generation);
        }
        for candidate in &generation {
            assert_eq!(&space.nearest(candidate), candidate);
        }
        let value = |values: &Vec<f64>| {
            Some(-cost(values))
                .filter(|value| value.is_finite())
                .unwrap_or(f64::NEG_INFINITY)
        };
        portfolio.tell(
            &generation,
            &generation.iter().map(value).collect::<Vec<_>>(),
        );
    }
    portfolio
}

fn least(space: &Space, budget: usize, cost: impl Fn(&[f64]) -> f64) -> f64 {
    search(space, budget, false, cost).state.record
}

fn valley(x: &[f64]) -> f64 {
    x.windows(2)
        .map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2))
        .sum()
}

#[test]
fn a_smooth_valley_takes_few_evaluations() {
    assert!(least(&cube(5), 1_000, valley) < 1e-8);
}

#[test]
fn parameters_with_many_dips_are_settled_one_by_one() {
    let dips = |x: &f64| (x - 2.3).powi(2) + 10.0 * (1.0 - libm::cos(TAU * (x - 2.3)));
    assert!(least(&cube(5), 2_000, |x| x.iter().map(dips).sum()) < 1e-8);
}

#[test]
fn a_slanted_ridge_with_a_sharp_edge_is_followed() {
    let ridge = |x: &[f64]| {
        100.0 * ((x[0] - x[1] - 1.0).abs() + (x[1] + x[2]).abs()) + (x[0] + x[1] - x[2] - 4.0).abs()
    };
    assert!(least(&cube(3), 4_000, ridge) < 1e-6);
}

#[test]
fn an_optimum_on_the_bounds_is_met_exactly_with_whole_numbers_beside_it() {
    let mut space = cube(3);
    space.0.push(Parameter::integer("n", 1.0, 0.0, 1_000.0));
    let cost = |x: &[f64]| x[0] - x[1] + (x[2] - 1.0).powi(2) + (x[3] - 637.0).abs();
    let best = search(&space, 1_000, false, cost).portrait().parent;
    assert_eq!([best[0], best[1], best[3]], [-5.0, 5.0, 637.0]);
}

#[test]
fn a_range_of_many_decades_is_searched_by_factors() {
    for (start, min, max, best) in [
        (0.1, 1e-9, 1.0, 3e-7),
        (5.0, 1.0, 1e12, 4e4),
        (-1.0, -1e6, -1e-6, -2e-5),
        (1.0, 0.0, f64::INFINITY, 7e5),
    ] {
        let space = Space(vec![Parameter::real("rate", start, min, max); 2]);
        let cost = |x: &[f64]| x.iter().map(|x| libm::log(x / best).powi(2)).sum();
        assert!(least(&space, 500, cost) < 0.01, "{best}");
    }
}

#[test]
fn a_thousand_parameters_are_solved_with_a_small_checkpoint() {
    let cost = |x: &[f64]| x.iter().map(|x| (x - 1.0) * (x - 1.0)).sum();
    let portfolio = search(&cube(1_000), 2_500, false, cost);
    assert!(portfolio.state.record < 1e-6);
    assert!(portfolio.save().to_string().len() < 300_000);
}

#[test]
fn every_state_survives_a_checkpoint_whatever_the_scores() {
    let open = Space(vec![
        Parameter::real(
            "x",
            1.0,
            f64::NEG_INFINITY,
            f64::INFINITY
        );
        2
    ]);
    let costs: [fn(&[f64]) -> f64; 5] = [
        valley,
        |x| x[0] * 1e200,
        |x| if x[0] > 0.5 { f64::NAN } else { x[1].floor() },
        |x| f64::MAX * libm::sin(x[0]),
        |_| 0.0,
    ];
    for cost in costs {
        for space in [&cube(2), &open] {
            assert_eq!(
                search(space, 1_200, true, cost).save(),
                search(space, 1_200, false, cost).save()
            );
        }
    }
}
