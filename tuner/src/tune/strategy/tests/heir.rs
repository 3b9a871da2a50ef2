use super::{breeding, hill, is_playable, usual};
use crate::base::space::{Effect, Parameter, Space};
use crate::base::streams::{Purpose, stream};
use crate::tune::landscape::{Landscape, Terrain};
use crate::tune::strategy::{Kind, Results, Settings, Strategy, build, rehearse};

const SEEDS: std::ops::Range<u64> = 2000..2003;

fn tune_with(
    settings: &Settings,
    landscape: &Landscape,
    space: &Space,
    pairs: usize,
    seed: u64,
) -> Box<dyn Strategy> {
    let heir = build(Kind::Heir, space, settings).unwrap();
    tune(heir, landscape, space, pairs, seed)
}

/// Tunes for `pairs`, and checks in every generation what must hold on any landscape.
fn tune(
    mut heir: Box<dyn Strategy>,
    landscape: &Landscape,
    space: &Space,
    pairs: usize,
    seed: u64,
) -> Box<dyn Strategy> {
    let mut rng = stream(seed, Purpose::Simulation, 0, 0);
    let mut played = 0;
    while played < pairs {
        let generation = heir.ask(played as f64 / pairs as f64, &mut rng);
        let candidates = &generation.candidates;
        assert!(candidates.iter().all(|values| is_playable(space, values)));
        assert!(
            generation
                .pairings
                .iter()
                .all(|&(a, b)| candidates[a] != candidates[b])
        );
        let scores = landscape.play(candidates, &generation.pairings, &mut rng);
        played += scores.len();
        heir.tell(&generation, &Results::Pairs(scores));
    }
    let (start, left) = (
        landscape.deficit(&space.start()),
        landscape.deficit(&heir.parent()),
    );
    assert!(
        left <= start.max(2.0),
        "seed {seed} went from {start} to {left}"
    );
    heir
}

/// The most Elo that any seed leaves on a hill that `shape` has changed. A mutation size beyond
/// `widest` steps has run away.
fn worst_left(
    weights: usize,
    pairs: usize,
    widest: f64,
    shape: impl Fn(&mut Landscape, &mut Space),
) -> f64 {
    let left = |seed| {
        let mut landscape = hill(weights, seed);
        let mut space = landscape.space();
        shape(&mut landscape, &mut space);
        let heir = tune_with(&Settings::default(), &landscape, &space, pairs, seed);
        assert!(
            heir.portrait().mutation_size < widest,
            "{}",
            heir.portrait().mutation_size
        );
        landscape.deficit(&heir.parent())
    };
    SEEDS.map(left).fold(0.0, f64::max)
}

fn set_steps(space: &mut Space, step: impl Fn(usize) -> f64) {
    for (index, parameter) in space.0.iter_mut().enumerate() {
        parameter.given_step = Some(step(index));
    }
}

/// The mean Elo that is left over 20 seeds, for cases where single seeds vary too much to be held to a bound.
fn mean_left(case: impl Fn(u64) -> (Landscape, Space)) -> f64 {
    let left = |seed: u64| {
        let (landscape, space) = case(seed);
        let heir = tune(usual(Kind::Heir, &space), &landscape, &space, 5000, seed);
        assert!(
            heir.portrait().mutation_size < 15.0,
            "{}",
            heir.portrait().mutation_size
        );
        landscape.deficit(&heir.parent())
    };
    (2000..2020).map(left).sum::<f64>() / 20.0
}

#[test]
fn weights_that_start_at_zero_without_a_step_find_their_values() {
    let space = Space(vec![Parameter::real("w", 0.0, -25.0, 25.0); 20]);
    let mean = mean_left(|seed| (hill(20, seed), space.clone()));
    assert!(mean < 12.0, "{mean}");
}

/// Bounds every weight on one side, at the value and on the side (`true` for above) that `bound`
/// gives for its best value.
fn worst_left_with_bound(bound: fn(f64) -> (f64, bool)) -> f64 {
    worst_left(20, 5000, 25.0, |landscape, space| {
        for (axis, parameter) in landscape.axes.iter().zip(&mut space.0) {
            match bound(axis.best) {
                (value, true) => parameter.max = value,
                (value, false) => parameter.min = value,
            }
        }
    })
}

#[test]
fn an_optimum_on_a_bound_is_reached() {
    let left = worst_left_with_bound(|best| (best, best > 0.0));
    assert!(left < 15.0, "{left}");
}

#[test]
fn a_start_on_a_bound_is_left() {
    let left = worst_left_with_bound(|best| (0.0, best < 0.0));
    assert!(left < 20.0, "{left}");
}

#[test]
fn integers_with_a_range_of_one_to_six_are_tuned() {
    let mean = mean_left(|seed| {
        let mut landscape = hill(12, seed);
        let mut space = landscape.space();
        for (index, axis) in landscape.axes.iter_mut().enumerate() {
            axis.best = (index % 6 + 1) as f64;
            space.0[index] = Parameter::integer("w", 0.0, 0.0, axis.best);
            axis.best -= (index / 6 * (index % 6) / 2) as f64;
        }
        landscape.set_deficit(&space.start(), 150.0);
        (landscape, space)
    });
    assert!(mean < 15.0, "{mean}");
}

#[test]
fn weights_without_effect_do_not_hinder_the_others() {
    let left = worst_left(40, 5000, 15.0, |landscape, space| {
        for (index, axis) in landscape.axes.iter_mut().enumerate() {
            axis.coupled_to = axis.coupled_to.filter(|other| other % 2 == 0);
            axis.sensitivity *= f64::from(index % 2 == 0);
        }
        landscape.set_deficit(&space.start(), 150.0);
    });
    assert!(left < 25.0, "{left}");
}

#[test]
fn steps_ten_times_too_large_leave_at_most_35_elo() {
    let left = worst_left(60, 10_000, 1.5, |_, space| set_steps(space, |_| 10.0));
    assert!(left <= 35.0, "{left}");
}

#[test]
fn steps_ten_times_too_small_leave_at_most_35_elo() {
    let left = worst_left(60, 10_000, 150.0, |_, space| set_steps(space, |_| 0.1));
    assert!(left <= 35.0, "{left}");
}

#[test]
fn steps_of_mixed_quality_still_gain() {
    let left = worst_left(60, 10_000, 15.0, |_, space| {
        set_steps(space, |index| [10.0, 1.0, 0.1][index % 3])
    });
    assert!(left < 90.0, "{left}");
}

#[test]
fn one_weight_is_tuned() {
    let left = worst_left(1, 2000, 15.0, |_, _| {});
    assert!(left < 2.0, "{left}");
}

#[test]
fn two_thousand_weights_gain() {
    let terrain = Terrain {
        weights: 2000,
        deficit: 600.0,
        offset: 3.0,
        spread: 1.3,
    };
    let landscape = Landscape::random(terrain, &mut stream(2000, Purpose::Landscape, 0, 0));
    let heir = tune_with(
        &Settings::default(),
        &landscape,
        &landscape.space(),
        5000,
        2000,
    );
    let left = landscape.deficit(&heir.parent());
    assert!(
        left < 520.0 && heir.portrait().mutation_size < 15.0,
        "{left}"
    );
}

#[test]
fn nine_draws_in_ten_games_do_not_stall_it() {
    let left = worst_left(60, 10_000, 15.0, |landscape, _| landscape.draw_rate = 0.9);
    assert!(left < 15.0, "{left}");
}

#[test]
fn a_start_at_the_optimum_loses_at_most_two_elo() {
    let left = worst_left(60, 10_000, 15.0, |landscape, space| {
        for (axis, parameter) in landscape.axes.iter().zip(&mut space.0) {
            parameter.start = axis.best;
        }
    });
    assert!(left <= 2.0, "{left}");
}

#[test]
fn a_flat_landscape_keeps_unbounded_mutations_finite() {
    worst_left(5, 10_000, 301.0, |landscape, space| {
        landscape.set_deficit(&space.start(), 0.0)
    });
}

#[test]
fn large_generations_learn_nearly_as_much() {
    let settings = Settings {
        children: Some(256),
        ..Settings::default()
    };
    for seed in SEEDS {
        let landscape = hill(60, seed);
        let heir = tune_with(&settings, &landscape, &landscape.space(), 10_000, seed);
        assert!(landscape.deficit(&heir.parent()) < 30.0);
    }
}

#[test]
fn an_adopted_parent_is_neither_pulled_back_nor_led_downhill() {
    let landscape = hill(300, 2000);
    let best: Vec<f64> = landscape.axes.iter().map(|axis| axis.best).collect();
    let mut heir = tune_with(
        &Settings::default(),
        &landscape,
        &landscape.space(),
        2000,
        2000,
    );
    let mut rng = breeding(0);
    for number in 0..60 {
        if number % 20 == 0 {
            heir.adopt(&best);
        }
        let generation = heir.ask(1.0, &mut rng);
        let scores = landscape.play(&generation.candidates, &generation.pairings, &mut rng);
        heir.tell(&generation, &Results::Pairs(scores));
        let left = landscape.deficit(&heir.parent());
        assert!(left < 10.0, "{left} in generation {number}");
    }
}

#[test]
fn weights_that_are_left_to_a_fit_stay_and_the_others_are_tuned_better() {
    let is_held = Vec::from_iter((0..320).map(|at| at >= 20));
    let left = |holds: bool, seed: u64| {
        let mut landscape = hill(320, seed);
        landscape.axes[20..]
            .iter_mut()
            .for_each(|axis| axis.best = 0.0);
        let space = landscape.space();
        landscape.set_deficit(&space.start(), 60.0);
        let mut heir = usual(Kind::Heir, &space);
        if holds {
            heir.hold(&is_held);
        }
        rehearse(heir.as_mut(), &landscape, 1500, seed);
        let parent = heir.parent();
        heir.kick(&parent, &mut breeding(0));
        assert_eq!(heir.parent()[20..] == [0.0; 300], holds);
        landscape.deficit(&parent)
    };
    let [free, held] =
        [false, true].map(|holds| (2000..2008).map(|seed| left(holds, seed)).sum::<f64>() / 8.0);
    println!("{held:.1} Elo are left, and {free:.1} if all are mutated");
    assert!(held < 0.6 * free, "{held} against {free}");
}

#[test]
fn an_adopted_parent_is_still_improved() {
    let landscape = hill(20, 2000);
    let mut heir = tune_with(
        &Settings::default(),
        &landscape,
        &landscape.space(),
        2000,
        2000,
    );
    let overshot: Vec<f64> = landscape.axes.iter().map(|axis| 2.0 * axis.best).collect();
    heir.adopt(&overshot);
    rehearse(heir.as_mut(), &landscape, 5000, 1);
    assert!(landscape.deficit(&heir.parent()) < 20.0);
}

#[test]
fn clear_evidence_points_toward_the_best_value() {
    let (mut clear, mut right) = (0, 0);
    for seed in 2000..2005 {
        let mut landscape = hill(40, seed);
        (landscape.axes.iter_mut()).for_each(|axis| axis.coupled_to = None);
        let space = landscape.space();
        landscape.set_deficit(&space.start(), 150.0);
        let mut heir = usual(Kind::Heir, &space);
        rehearse(heir.as_mut(), &landscape, 10_000, seed);
        for (insight, axis) in heir.portrait().insights.iter().zip(&landscape.axes) {
            clear += u32::from(insight.clarity.abs() >= 3.0);
            right += u32::from(insight.clarity * axis.best.signum() >= 3.0);
        }
    }
    assert!(
        clear >= 50 && 20 * right >= 19 * clear,
        "{right} of {clear}"
    );
}

#[test]
fn no_game_is_cut_short_if_all_weights_manage_time() {
    let mut space = hill(3, 1).space();
    (space.0.iter_mut()).for_each(|one| one.effect = Effect::OnClock);
    let generation = usual(Kind::Heir, &space).ask(0.0, &mut breeding(0));
    assert_eq!(generation.whole, generation.pairings.len());
}
