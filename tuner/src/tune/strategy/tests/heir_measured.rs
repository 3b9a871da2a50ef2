//! The heir on noisy measurements in unknown units.

use super::{breeding, hill};
use crate::base::space::mutation::normal;
use crate::tune::strategy::{Kind, Results, Settings, build};

/// Zero at its bottom, and 385 at the start.
fn bowl(x: &[f64]) -> f64 {
    (1..)
        .zip(x)
        .map(|(best, x)| (x - f64::from(best)).powi(2))
        .sum()
}

/// The height in the bowl after 2,000 evaluations of `measure`, given a point and unit noise.
fn height_left(measure: impl Fn(&[f64], f64) -> f64) -> f64 {
    let settings = Settings {
        measured: true,
        ..Settings::default()
    };
    let mut heir = build(Kind::Heir, &hill(10, 0).space(), &settings).unwrap();
    let (mut rng, mut evaluations) = (breeding(0), 0);
    while evaluations < 2000 {
        let generation = heir.ask(evaluations as f64 / 2000.0, &mut rng);
        evaluations += generation.candidates.len();
        let values = generation
            .candidates
            .iter()
            .map(|x| measure(x, normal(&mut rng)));
        heir.tell(&generation, &Results::Values(values.collect()));
    }
    bowl(&heir.parent())
}

#[test]
fn a_noisy_bowl_is_descended_in_any_units() {
    for unit in [1e-200, 1.0, 1e200] {
        let left = height_left(|x, noise| unit * (5000.0 - bowl(x) + 30.0 * noise));
        assert!(left < 8.0, "{left} in units of {unit}");
    }
}

#[test]
fn less_noise_gives_more_precision() {
    for (deviation, most) in [(1.0, 0.3), (0.0, 0.01)] {
        let left = height_left(|x, noise| -bowl(x) + deviation * noise);
        assert!(left < most, "{left} with noise {deviation}");
    }
}

#[test]
fn a_region_of_failures_is_kept_out_of() {
    let left = height_left(|x, noise| {
        if x[0] < -1.0 || x[9] > 13.0 {
            f64::NEG_INFINITY
        } else {
            10.0 * noise - bowl(x)
        }
    });
    assert!(left < 20.0, "{left}");
}

#[test]
fn failures_at_random_do_not_stop_it() {
    let left = height_left(|x, noise| {
        if (noise * 1e6).fract().abs() < 0.1 {
            f64::NEG_INFINITY
        } else {
            10.0 * noise - bowl(x)
        }
    });
    assert!(left < 40.0, "{left}");
}
