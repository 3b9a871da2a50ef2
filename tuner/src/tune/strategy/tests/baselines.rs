use super::{breeding, hill, usual};
use crate::base::space::{Parameter, Space};
use crate::tune::strategy::{Kind, Results, Settings, build, rehearse};

#[test]
fn spsa_follows_the_published_schedule() {
    let space = Space(vec![Parameter::real("w", 100.0, 0.0, 200.0)]);
    let settings = Settings {
        children: Some(2),
        ..Settings::default()
    };
    let mut spsa = build(Kind::Spsa, &space, &settings).unwrap();
    // Pair k = 250 of N = 1,000, with A = 100, c_end = 10 and r_end = 0.002.
    let c = 10.0 * libm::pow(1000.0 / 250.0, 0.101);
    let a = 0.002 * 100.0 * libm::pow(1100.0 / 350.0, 0.602);
    let generation = spsa.ask(0.25, &mut breeding(0));
    let [plus, minus] = [0, 1].map(|side| generation.candidates[side][0] - 100.0);
    assert!((plus.abs() - c).abs() < 1e-9 && (plus + minus).abs() < 1e-9);
    spsa.tell(&generation, &Results::Pairs(vec![1.0]));
    assert!((spsa.parent()[0] - 100.0 - 2.0 * a / c * plus.signum()).abs() < 1e-9);
}

#[test]
fn spsa_with_its_usual_settings_finds_most_of_a_hill() {
    let landscape = hill(60, 1000);
    let mut spsa = usual(Kind::Spsa, &landscape.space());
    rehearse(spsa.as_mut(), &landscape, 10_000, 1000);
    assert!(landscape.deficit(&spsa.parent()) < 75.0);
}

#[test]
fn one_at_a_time_tries_each_weight_up_and_down_and_keeps_the_winner() {
    let space = Space(vec![
        Parameter::integer("a", 50.0, 0.0, 100.0),
        Parameter::integer("b", 0.0, 0.0, 100.0),
    ]);
    let mut strategy = usual(Kind::OneAtATime, &space);
    let generation = strategy.ask(0.0, &mut breeding(0));
    let [parent, up, down] = &generation.candidates[..] else {
        panic!("{generation:?}");
    };
    assert!(up[0] > parent[0] && down[0] < parent[0] && up[1] == 0.0 && down[1] == 0.0);
    strategy.tell(&generation, &Results::Values(vec![0.0, -1.0, 1.0]));

    let next = strategy.ask(0.0, &mut breeding(1));
    assert_eq!(
        next.candidates.len(),
        2,
        "a weight on its bound can go only one way"
    );
    assert_eq!(&next.candidates[0], down);
    assert!(next.candidates[1][0] == down[0] && next.candidates[1][1] > 0.0);
}

#[test]
fn spsa_perturbs_an_integer_by_a_half_at_least() {
    // A twentieth of this range would leave both sides at 2 in six pairs of ten.
    let space = Space(vec![Parameter::integer("w", 2.0, 0.0, 4.0)]);
    let mut spsa = usual(Kind::Spsa, &space);
    let children: Vec<_> = (0..100)
        .flat_map(|number| spsa.ask(1.0, &mut breeding(number)).candidates)
        .collect();
    let moved = children.iter().filter(|child| child[0] != 2.0).count();
    assert!(moved as f64 > 0.45 * children.len() as f64, "{moved}");
}
