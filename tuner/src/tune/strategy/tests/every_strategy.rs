use proptest::prelude::*;
use rand::Rng;
use serde_json::{Value, json};

use super::{breeding, hill, is_playable, usual};
use crate::base::space::{Parameter, Space};
use crate::base::streams::Stream;
use crate::base::testing::seeded;
use crate::tune::strategy::{self, Generation, Kind, Results, Settings, build};

const KINDS: [Kind; 4] = [Kind::Heir, Kind::Classic, Kind::Spsa, Kind::OneAtATime];

fn parameter() -> impl Strategy<Value = Parameter> {
    let free = |start| Parameter::real("free", start, f64::NEG_INFINITY, f64::INFINITY);
    prop_oneof![
        (0..7, 0..7).prop_map(|(below, above)| Parameter::integer(
            "group.whole",
            3.0,
            f64::from(3 - below),
            f64::from(3 + above)
        )),
        (-9..9).prop_map(|power| Parameter::real("edge", 0.0, 0.0, 10f64.powi(power))),
        prop_oneof![Just(0.0), Just(-1e12), Just(1e-12)].prop_map(free),
    ]
}

/// Results without rhyme or reason: whitewashes, draws, failures and values of any size.
fn nonsense(generation: &Generation, measured: bool, rng: &mut Stream) -> Results {
    let fixed = rng.random_bool(0.3).then(|| rng.random_range(0..5));
    let mut pick = || fixed.unwrap_or_else(|| rng.random_range(0..5usize));
    if measured {
        let values = [f64::NEG_INFINITY, -f64::MAX, 0.0, 1e-300, f64::MAX];
        Results::Values(
            generation
                .candidates
                .iter()
                .map(|_| values[pick()])
                .collect(),
        )
    } else {
        Results::Pairs(
            generation
                .pairings
                .iter()
                .map(|_| pick() as f64 / 4.0)
                .collect(),
        )
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// JSON has no NaN or infinity, so a state that held one would not come back.
    #[test]
    fn any_results_keep_candidates_playable_and_the_saved_state_exact(
        kind in prop::sample::select(&KINDS[..]),
        parameters in prop::collection::vec(parameter(), 1..5),
        children in prop::option::of(1..12usize),
        measured: bool,
        seed: u64,
    ) {
        let space = Space(parameters);
        let settings = Settings { children, measured, ..Settings::default() };
        let mut strategy = build(kind, &space, &settings).unwrap();
        let mut chance = breeding(seed);
        for number in 0..30 {
            let mut restored = build(kind, &space, &settings).unwrap();
            restored.restore(serde_json::from_str(&strategy.save().to_string()).unwrap()).unwrap();
            let progress = number as f64 / 29.0;
            let generation = strategy.ask(progress, &mut breeding(number));
            prop_assert_eq!(&restored.ask(progress, &mut breeding(number)), &generation);
            prop_assert!(generation.candidates.iter().all(|values| is_playable(&space, values)));
            prop_assert!((1..=strategy::pairs_per_generation(kind, &settings)).contains(&generation.pairings.len()));

            let results = nonsense(&generation, measured, &mut chance);
            strategy.tell(&generation, &results);
            restored.tell(&generation, &results);
            prop_assert_eq!(restored.save(), strategy.save());
            match chance.random_range(0..12) {
                0 => strategy.kick(&generation.candidates[0], &mut chance),
                1 => strategy.adopt(&generation.candidates[1]),
                _ => {}
            }
            prop_assert!(is_playable(&space, &strategy.parent()));
        }
    }
}

#[test]
fn a_state_of_another_run_or_shape_is_refused() {
    let (small, large) = (hill(2, 0).space(), hill(3, 0).space());
    for kind in KINDS {
        let refusal = |state: Value| usual(kind, &small).restore(state).unwrap_err().to_string();
        assert!(
            refusal(usual(kind, &large).save()).contains("it has 3 weights, and the run has 2")
        );
        assert!(refusal(json!({"theta": "none"})).contains("saved state cannot be used"));
        assert!(refusal(Value::Null).contains("saved state cannot be used"));
    }
}

#[test]
fn a_setting_outside_its_limits_is_refused_by_name() {
    let refusal = |text: &str| {
        toml::from_str::<Settings>(text)
            .unwrap()
            .validate(|_, cause| crate::base::error::Error::input(cause))
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        refusal("children = 4097"),
        "method.children must be from 1 to 4096, not 4097"
    );
    assert!(refusal("rounds = 0").contains("method.rounds"));
    assert!(refusal("c_scale = nan").contains("method.c_scale"));
    assert!(refusal("mutation_rate = 1.5").contains("method.mutation_rate"));
    assert!(toml::from_str::<Settings>("measured = true").is_err());
}

#[test]
fn a_round_robin_too_large_to_hold_is_refused() {
    let settings = Settings {
        children: Some(4096),
        ..Settings::default()
    };
    let refusal = build(Kind::Classic, &hill(2, 0).space(), &settings)
        .err()
        .unwrap();
    assert!(refusal.to_string().contains("8390656 pairs"), "{refusal}");
}
