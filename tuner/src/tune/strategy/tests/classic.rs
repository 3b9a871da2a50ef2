use super::{breeding, usual};
use crate::base::space::{Parameter, Space};
use crate::tune::strategy::{Generation, Kind, Results, Settings, Strategy, build};

fn unbounded(starts: &[f64]) -> Space {
    let parameter = |&start| Parameter::real("w", start, f64::NEG_INFINITY, f64::INFINITY);
    Space(starts.iter().map(parameter).collect())
}

/// The mean change of each weight over 960 children.
fn mean_changes(strategy: &mut dyn Strategy, progress: f64) -> Vec<f64> {
    let parent = strategy.parent();
    let children: Vec<Vec<f64>> = (0..40)
        .flat_map(|number| {
            strategy
                .ask(progress, &mut breeding(number))
                .candidates
                .split_off(1)
        })
        .collect();
    let change = |index: usize| {
        children
            .iter()
            .map(|child| (child[index] - parent[index]).abs())
            .sum::<f64>()
    };
    (0..parent.len())
        .map(|index| change(index) / children.len() as f64)
        .collect()
}

fn draws(generation: &Generation) -> Results {
    Results::Pairs(vec![0.5; generation.pairings.len()])
}

#[test]
fn the_parent_and_24_different_children_play_a_round_robin() {
    let space = Space(vec![Parameter::integer("w", 1.0, 1.0, 6.0)]);
    let generation = usual(Kind::Classic, &space).ask(1.0, &mut breeding(0));
    assert_eq!(generation.candidates.len(), 25);
    assert_eq!(generation.candidates[0], [1.0]);
    assert!(
        generation.candidates[1..]
            .iter()
            .all(|child| child != &[1.0])
    );
    let mut pairings = generation.pairings;
    pairings.dedup();
    assert_eq!(pairings.len(), 25 * 24 / 2);
}

#[test]
fn mutations_are_proportional_to_each_weight_and_zero_still_moves() {
    let mut classic = usual(Kind::Classic, &unbounded(&[900.0, -100.0, 0.0]));
    let changes = mean_changes(classic.as_mut(), 0.0);
    assert!(
        (7.5..10.5).contains(&(changes[0] / changes[1])),
        "{changes:?}"
    );
    assert!(changes[2] > 0.0);
}

#[test]
fn mutations_follow_the_present_size_of_a_weight() {
    let mut classic = usual(Kind::Classic, &unbounded(&[100.0]));
    let before = mean_changes(classic.as_mut(), 0.0)[0];
    classic.adopt(&[300.0]);
    let after = mean_changes(classic.as_mut(), 0.0)[0];
    assert!((after / before - 3.0).abs() < 1e-9);
}

#[test]
fn mutations_shrink_to_a_quarter_over_the_run() {
    let mut classic = usual(Kind::Classic, &unbounded(&[100.0]));
    let [first, middle, last] =
        [0.0, 0.5, 1.0].map(|progress| mean_changes(classic.as_mut(), progress)[0]);
    assert!((first / middle - 2.0).abs() < 1e-9);
    assert!((first / last - 4.0).abs() < 1e-9);
}

#[test]
fn parent_survives_a_tie() {
    let mut classic = usual(Kind::Classic, &unbounded(&[100.0, 50.0]));
    let generation = classic.ask(0.0, &mut breeding(0));
    classic.tell(&generation, &draws(&generation));
    assert_eq!(classic.parent(), [100.0, 50.0]);

    let generation = classic.ask(0.0, &mut breeding(1));
    let mut values = vec![1.0; 25];
    (values[0], values[7]) = (2.0, 2.0);
    classic.tell(&generation, &Results::Values(values));
    assert_eq!(classic.parent(), [100.0, 50.0]);
}

#[test]
fn the_highest_total_survives() {
    let mut classic = usual(Kind::Classic, &unbounded(&[100.0, 50.0]));
    let generation = classic.ask(0.0, &mut breeding(0));
    let score = |&(a, b): &(usize, usize)| match (a, b) {
        (7, _) => 0.75,
        (_, 7) => 0.25,
        _ => 0.5,
    };
    classic.tell(
        &generation,
        &Results::Pairs(generation.pairings.iter().map(score).collect()),
    );
    assert_eq!(classic.parent(), generation.candidates[7]);
    assert!(!classic.portrait().has_converged);
}

#[test]
fn a_survivor_that_stops_improving_converges_and_a_kick_widens_mutations_again() {
    let settings = Settings {
        patience: 3,
        ..Settings::default()
    };
    let mut classic = build(Kind::Classic, &unbounded(&[100.0, 50.0]), &settings).unwrap();
    let widest = classic.portrait().mutation_size;
    for number in 0..3 {
        assert!(!classic.portrait().has_converged);
        let generation = classic.ask(0.5, &mut breeding(number));
        classic.tell(&generation, &draws(&generation));
    }
    assert!(classic.portrait().has_converged);
    assert!(classic.portrait().mutation_size < widest / 2.0);

    classic.kick(&[10.0, 20.0], &mut breeding(9));
    assert!(!classic.portrait().has_converged);
    assert_eq!(classic.portrait().mutation_size, widest);
    let parent = classic.parent();
    assert!(parent != [10.0, 20.0] && parent[0] < 50.0, "{parent:?}");
}

#[test]
fn exact_values_lead_to_the_bottom_of_a_bowl_past_failures() {
    let mut classic = usual(Kind::Classic, &unbounded(&[10.0, 10.0]));
    let value = |x: &Vec<f64>| match x[0] < 2.5 {
        true => f64::NEG_INFINITY,
        false => -(x[0] - 3.0).powi(2) - (x[1] - 20.0).powi(2),
    };
    for number in 0..100 {
        let generation = classic.ask(number as f64 / 100.0, &mut breeding(number));
        classic.tell(
            &generation,
            &Results::Values(generation.candidates.iter().map(value).collect()),
        );
    }
    assert!(value(&classic.parent()) > -1e-6, "{:?}", classic.parent());
}
