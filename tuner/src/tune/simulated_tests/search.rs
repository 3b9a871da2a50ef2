//! Where a run leads its champion.

use super::*;

#[test]
fn a_start_at_the_optimum_loses_under_one_elo_on_average() {
    let terrain = Terrain {
        weights: 30,
        deficit: 80.0,
        offset: 3.0,
        spread: 1.3,
    };
    let (mut champions, mut exports) = (0.0, 0.0);
    for seed in 0..100 {
        let landscape = Landscape::search(terrain, &mut stream(seed, Purpose::Landscape, 0, 0));
        let (mut space, truth) = (landscape.space(), landscape.clone());
        for (axis, parameter) in landscape.axes.iter().zip(&mut space.0) {
            parameter.start = axis.best;
        }
        let elo = move |w: &[f64]| -truth.deficit(w);
        let mut run = tuning(Kind::Heir, &Settings::default(), &space, elo, 20_000, seed);
        finish(&mut run);
        champions += landscape.deficit(&run.course.champion.values) / 100.0;
        exports += landscape.deficit(&run.course.ledger.best) / 100.0;
    }
    println!("champions lost {champions:.2} Elo, and exported values {exports:.2}");
    assert!(exports < 1.0, "{exports}");
    // Wide mutations lead the parent a little toward the gentler side of a lopsided peak.
    assert!(champions < 3.5, "{champions}");
}

/// The start is near a low peak. The high one, 150 Elo above it, lies beyond a deep valley.
fn two_peaks(w: &[f64]) -> f64 {
    let low = -12.0 * (w[0] + 1.0).powi(2);
    let high = 150.0 - 12.0 * (w[0] - 11.0).powi(2);
    low.max(high)
}

#[test]
fn only_a_kick_finds_the_higher_of_two_peaks() {
    for (kind, seed) in [Kind::Heir, Kind::Classic]
        .into_iter()
        .flat_map(|kind| [1, 2, 3].map(|seed| (kind, seed)))
    {
        let champion = |kicks| {
            let settings = Settings {
                kicks,
                children: Some(8),
                ..Settings::default()
            };
            let mut space = line(1);
            // Classic's wide first mutations would otherwise step over the valley unaided.
            space.0[0].given_step = (kind == Kind::Classic).then_some(0.8);
            let mut run = tuning(kind, &settings, &space, two_peaks, 100_000, seed);
            finish(&mut run);
            two_peaks(&run.course.champion.values)
        };
        let (without, with) = (champion(false), champion(true));
        assert!(
            without <= 0.0 && with > 100.0,
            "{kind:?}, seed {seed}: {without} and {with}"
        );
    }
}

#[test]
fn a_kick_follows_convergence_and_loses_no_champion() {
    let bowl = |w: &[f64]| -10.0 * (w[0] - 4.0).powi(2) - 5.0 * (w[1] + 3.0).powi(2);
    for kind in [Kind::Heir, Kind::Classic] {
        let settings = Settings {
            children: Some(8),
            ..Settings::default()
        };
        let mut run = tuning(kind, &settings, &line(2), bowl, 100_000, 1);
        while !run.course.ledger.finished {
            let (had_converged, parent) =
                (run.strategy.portrait().has_converged, run.strategy.parent());
            let champion = run.course.champion.values.clone();
            if run
                .step()
                .unwrap()
                .iter()
                .any(|event| matches!(event, Event::Kick))
            {
                assert!(had_converged && !run.strategy.portrait().has_converged);
                assert!([champion, parent].contains(&run.course.champion.values));
                assert_ne!(run.strategy.parent(), run.course.champion.values);
            }
        }
        assert!(
            run.course.ledger.kicks >= 5,
            "{kind:?}: {}",
            run.course.ledger.kicks
        );
        assert!(run.course.spent_on_challenges < 13_000);
        assert!(
            bowl(&run.course.ledger.best) > -25.0,
            "{kind:?}: {}",
            bowl(&run.course.ledger.best)
        );
    }
}

#[test]
fn a_good_start_with_many_weights_is_not_kicked_before_it_is_known() {
    let bowl = |w: &[f64]| -0.3 * w.iter().map(|w| w * w).sum::<f64>();
    let mut run = tuning(
        Kind::Heir,
        &Settings::default(),
        &line(100),
        bowl,
        20_000,
        1,
    );
    finish(&mut run);
    assert_eq!(run.course.ledger.kicks, 0);
    assert!(bowl(&run.course.champion.values) > -2.0);
}

#[test]
fn a_child_that_is_its_parent_plays_its_trial_and_is_never_adopted() {
    let space = Space(vec![Parameter::bare("x", 1.0)]);
    let mut has_won = false;
    for seed in 0..20 {
        let mut run = tuning(
            Kind::Heir,
            &Settings::default(),
            &space,
            |_| 0.0,
            2000,
            seed,
        );
        assert!(run.begin_duel(DuelKind::Trial, [vec![1.0], vec![1.0]], 8, false));
        let [Event::Fit { tally, adopted }] = run.step().unwrap()[..] else {
            panic!("the trial did not end");
        };
        assert_eq!((tally.rounds(), adopted), (8, false));
        has_won |= tally.significance() > 0.0;
    }
    assert!(has_won);
}

#[test]
fn evidence_of_weights_that_showed_no_effect_adds_up_until_they_move() {
    let mut space = line(2);
    (space.0.iter_mut()).for_each(|one| one.effect = Effect::Unseen);
    let slope = |w: &[f64]| 2.0 * w[0];
    let mut run = tuning(Kind::Heir, &Settings::default(), &space, slope, 20_000, 1);
    while run.strategy.parent() == [0.0; 2] && !run.is_done() {
        run.step().unwrap();
    }
    let (parent, ledger) = (run.strategy.parent(), &run.course.ledger);
    assert!(parent[0] > 0.0 && parent[1] == 0.0, "{parent:?}");
    assert!(ledger.generations > 1);
    assert_eq!(ledger.kicks, 0);
}
