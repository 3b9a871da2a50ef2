use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::embedded::{evaluation_weights, piece_values};
use super::*;

fn index(name: &str) -> usize {
    Weights::index_of(name).unwrap()
}

/// Positions of random games, labelled as if a knight were worth 450, a bishop 150 and K were 1.
pub(super) fn samples(games: u32) -> Vec<Sample> {
    let mut values = Weights::material().values().to_vec();
    values[index("material.knight.mg")..][..4].copy_from_slice(&[450, 450, 150, 150]);
    let truth = Weights::from_values(&values).unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let sample = |game| {
        let mut position = Position::start();
        for _ in 0..2 * rng.random_range(10..50) {
            position.play(*position.legal_moves().choose(&mut rng)?);
        }
        Some(Sample {
            position: position.pack(),
            white_score: 1.0 / (1.0 + libm::powf(10.0, -truth.evaluate(&position) as f32 / 400.0)),
            game,
        })
    };
    (0..games).filter_map(sample).collect()
}

fn fit_material(samples: &[Sample], group: &str) -> Fit {
    let tunable: Vec<bool> = (Weights::specs().iter())
        .map(|spec| spec.name.starts_with(group))
        .collect();
    let settings = FitSettings {
        held_out: 0.2,
        ..FitSettings::for_child()
    };
    fit(samples, &Weights::material(), &tunable, &settings)
}

#[test]
fn the_fit_recovers_the_values_behind_the_labels() {
    let fit = fit_material(&samples(3000), "material.");
    // Random games rarely reach an ending, so they pin down a piece's worth only at their usual
    // phase, and only as a product with K.
    for (ours, truth) in [("RNB1K1NR", 450.0), ("RNB1KB1R", 150.0), ("RNB1K2R", 0.0)] {
        let fen = format!("rnb1k2r/ppppqppp/8/8/8/8/PPPPQPPP/{ours} w - -");
        let found =
            fit.scaling * f64::from(fit.weights.evaluate(&Position::from_fen(&fen).unwrap()));
        assert!((found - truth).abs() < 25.0, "{found} for {truth}");
    }
    let worth = |weights| piece_values(&evaluation_weights(weights));
    let swelling = worth(&fit.weights) / worth(&Weights::material());
    assert!(
        (swelling - 1.0).abs() < 0.1,
        "the pieces grew by {swelling}"
    );
    let held_out = fit.held_out.unwrap();
    assert!(held_out.after < held_out.before / 20.0);
}

#[test]
fn only_tunable_weights_move() {
    let (fitted, start) = (
        fit_material(&samples(300), "material.knight").weights,
        Weights::material(),
    );
    let moved = (0..Weights::specs().len()).filter(|&at| fitted.values()[at] != start.values()[at]);
    let knight = index("material.knight.mg");
    assert_eq!(moved.collect::<Vec<_>>(), [knight, knight + 1]);
}

#[test]
fn the_fit_is_the_same_on_any_number_of_threads() {
    let samples = samples(500);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| fit_material(&samples, "m"))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_game_is_held_out_whole() {
    let sevenfold: Vec<Sample> = samples(100)
        .iter()
        .flat_map(|&sample| [sample; 7])
        .collect();
    let held_out = fit_material(&sevenfold, "material.")
        .held_out
        .unwrap()
        .positions;
    assert!(
        held_out.is_multiple_of(7) && (15..=25).contains(&(held_out / 7)),
        "{held_out}"
    );
}

#[test]
fn with_nothing_to_fit_the_start_is_returned() {
    assert_eq!(fit_material(&[], "material.").weights, Weights::material());
    assert_eq!(
        fit_material(&samples(20), "search.").weights,
        Weights::material()
    );
}

#[test]
fn a_position_with_a_winning_capture_or_a_check_is_not_quiet() {
    for (fen, quiet) in [
        ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", true),
        ("4k3/8/8/3p4/8/8/8/3RK3 w - -", false),
        ("4k3/8/8/8/8/8/8/3KR3 b - -", false),
        ("k7/2Q5/1K6/8/8/8/8/8 b - -", false),
    ] {
        assert_eq!(is_quiet(&Position::from_fen(fen).unwrap()), quiet, "{fen}");
    }
}

#[test]
fn a_square_that_few_positions_have_changes_with_its_neighbours() {
    let fitted = |name: fn(usize) -> String| {
        let parameter = |at| crate::base::space::Parameter::real(name(at), 0.0, -500.0, 500.0);
        let space = Vec::from_iter((0..64).map(parameter));
        // Every square is worth 40, and number 27 hardly ever counts.
        let row = |(game, sample): (usize, Sample)| {
            let (square, lead) = (game % 64, (game % 7) as f32 * 50.0 - 150.0);
            let count = if square == 27 { 0.01 } else { 1.0 };
            let white_score = 1.0 / (1.0 + libm::expf(-(lead + 40.0 * count) / 200.0));
            let (game, slopes) = (game as u32, vec![(square as u32, count)]);
            let sample = Sample {
                white_score,
                game,
                ..sample
            };
            (Row { sample, slopes }, lead)
        };
        let rows = Vec::from_iter([samples(1)[0]; 1280].into_iter().enumerate().map(row));
        let rows = Vec::from_iter(rows.iter().map(|(row, lead)| (row, *lead)));
        let links = Vec::from_iter(tables::tables(&space).iter().flat_map(|one| one.links()));
        let unknown = |(index, parameter)| Unknown {
            index,
            parameter,
            deviation: 20.0,
            neighbours: links
                .iter()
                .filter(|one| one.0 == index)
                .map(|one| (one.1, one.2))
                .collect(),
        };
        let unknowns = Vec::from_iter(space.iter().enumerate().map(unknown));
        fit_linear(&rows, &[0.0; 64], &unknowns, &FitSettings::for_child()).weights[27]
    };
    let [alone, in_table] = [
        fitted(|at| format!("W{at}")),
        fitted(|at| format!("W[{at}]")),
    ];
    assert!(
        alone < 5.0 && (30.0..45.0).contains(&in_table),
        "{alone} {in_table}"
    );
}

#[test]
fn the_luck_of_a_few_long_games_is_not_taken_for_evidence() {
    let parameter = |at| crate::base::space::Parameter::real(format!("W{at}"), 0.0, -500.0, 500.0);
    let space = Vec::from_iter((0..30).map(parameter));
    // No weight has any worth. Each counts throughout one pair of games, which either side has won.
    let row = |(at, sample): (usize, Sample)| {
        let (game, lead) = (at as u32 / 8, (at % 2) as f32 * 200.0 - 100.0);
        let white_score = 0.3 + 0.4 * (game / 2 % 2) as f32 + lead / 800.0;
        let (sample, slopes) = (
            Sample {
                white_score,
                game,
                ..sample
            },
            vec![(game / 2, 1.0)],
        );
        (Row { sample, slopes }, lead)
    };
    let rows = Vec::from_iter([samples(1)[0]; 480].into_iter().enumerate().map(row));
    let rows = Vec::from_iter(rows.iter().map(|(row, lead)| (row, *lead)));
    let unknown = |(index, parameter)| Unknown {
        index,
        parameter,
        deviation: 20.0,
        neighbours: Vec::new(),
    };
    let unknowns = Vec::from_iter(space.iter().enumerate().map(unknown));
    let fit = fit_linear(&rows, &[0.0; 30], &unknowns, &FitSettings::for_child());
    // To follow the labels, each would move by 160.
    assert!(
        fit.weights.iter().all(|one| one.abs() < 40.0),
        "{:?}",
        fit.weights
    );
}
