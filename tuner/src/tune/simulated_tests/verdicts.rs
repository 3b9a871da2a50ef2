//! What duels and proofs say, beside the truth.

use super::*;

/// A run that is extended twice, and whose proof is continued four times after each end.
fn insist(run: &mut Tuning) {
    for games in [1500, 3000, 4500] {
        run.schedule.budget = Budget::Count(games);
        run.course.begin_period();
        finish(run);
        for pairs in [50, 100, 200, 400] {
            if run.course.champion.values != run.start {
                prove(run, pairs);
            }
        }
    }
}

fn prove(run: &mut Tuning, pairs: u64) {
    run.open_proof(Length::Pairs(pairs), None, (&serde_json::Value::Null, true));
    finish(run);
}

#[test]
fn a_flat_landscape_is_called_improved_in_at_most_3_runs_in_100_however_one_insists() {
    // A classic champion nearly always differs from the start, so it tries its luck most often.
    let settings = Settings {
        children: Some(6),
        ..Settings::default()
    };
    for kind in [Kind::Heir, Kind::Classic] {
        let (mut fooled, mut proofs) = (0, 0);
        for seed in 0..1000 {
            let mut run = tuning(kind, &settings, &line(3), |_| 0.0, 1500, seed);
            insist(&mut run);
            let course = &run.course;
            let is_fooled = course
                .proofs
                .iter()
                .any(|one| one.verdict == Verdict::Improved);
            assert!(is_fooled || course.ledger.best == run.start);
            fooled += u64::from(is_fooled);
            proofs += u64::from(course.attempts);
        }
        println!("{kind:?}: {fooled} of 1000 runs were fooled, in {proofs} proofs");
        assert!(
            proofs > 10_000 && fooled <= 30,
            "{kind:?}: {fooled} in {proofs}"
        );
    }
}

/// A run whose champion leads the start by `elo`, with all its budget left.
fn with_champion(elo: f64, check: Option<f64>, seed: u64) -> Tuning {
    let mut run = tuning(
        Kind::Heir,
        &Settings::default(),
        &line(1),
        |_| 0.0,
        8000,
        seed,
    );
    run.judge = Box::new(Simulation {
        elo: move |w: &[f64]| elo * w[0],
        at_check: check.map_or(1.0, |check| check / elo),
        chance: stream(seed, Purpose::Simulation, 0, 0),
    });
    run.schedule.check = check.map(|_| ("a longer clock".to_owned(), Cost::ONE));
    run.course.champion.values = vec![1.0];
    run
}

fn verdict_on(elo: f64, check: Option<f64>, seed: u64) -> Tuning {
    let mut run = with_champion(elo, check, seed);
    run.begin_verdict();
    finish(&mut run);
    run
}

#[test]
fn a_clear_gain_or_a_clear_loss_ends_the_proof_early() {
    for (elo, verdict) in [(80.0, Verdict::Improved), (-40.0, Verdict::Unproven)] {
        let run = verdict_on(elo, None, 1);
        let proof = &run.course.proofs[0];
        assert_eq!((proof.verdict, proof.tally.rounds()), (verdict, 500));
    }
}

#[test]
fn a_champion_that_is_weaker_on_the_longer_clock_is_not_improved() {
    for (check, best) in [(-50.0, 0.0), (20.0, 1.0)] {
        let run = verdict_on(80.0, Some(check), 1);
        assert_eq!(run.course.ledger.best, [best]);
        assert_eq!(run.course.proofs[0].is_won(), best == 1.0);
    }
}

#[test]
fn a_champion_that_is_proven_outside_the_budget_is_checked_once() {
    for (check, best) in [(-50.0, 0.0), (20.0, 1.0)] {
        let mut run = with_champion(80.0, Some(check), 1);
        for _ in 0..2 {
            prove(&mut run, 900);
            assert_eq!(run.course.ledger.best, [best]);
            let checks = run.course.checks.iter().map(|one| one.tally.rounds());
            assert_eq!(Vec::from_iter(checks), [300]);
        }
    }
}

#[test]
fn a_run_that_overran_its_time_still_has_its_check() {
    let mut run = with_champion(80.0, Some(-50.0), 1);
    run.schedule.budget = Budget::Time(Span(8000.0));
    (run.course.duel_pace, run.course.ledger.spent.seconds) = (4.0, 9000.0);
    run.begin_verdict();
    finish(&mut run);
    assert_eq!(run.course.checks[0].tally.rounds(), 400);
    assert_eq!(run.course.ledger.best, [0.0]);
}

#[test]
fn no_part_of_a_duel_is_a_small_rest() {
    let mut run = with_champion(0.0, None, 1);
    run.schedule.generation_cost = 200;
    run.begin_duel(DuelKind::Challenge, [vec![1.0], vec![0.0]], 304, false);
    let counts = [(); 3].map(|()| {
        run.step().unwrap();
        run.course.ledger.spent.count
    });
    assert_eq!(counts, [204, 406, 608]);
}

#[test]
fn the_games_that_are_advised_add_to_the_proof_and_mostly_settle_a_real_lead() {
    let (mut open, mut settled) = (0, 0);
    for seed in 0..300 {
        let mut run = verdict_on(7.0, None, seed);
        let first = run.course.proofs[0].clone();
        // The advice takes the lead that was seen for the real one.
        if first.is_won() || (first.tally.lead().value - 7.0).abs() > 2.0 {
            continue;
        }
        let pairs = run.course.count_to_settle().unwrap() / 2;
        prove(&mut run, pairs);
        let second = &run.course.proofs[1];
        assert_eq!(second.tally.rounds(), first.tally.rounds() + pairs);
        (open, settled) = (open + 1, settled + u32::from(second.is_won()));
    }
    assert!(
        open >= 40 && 10 * settled >= 7 * open,
        "{settled} of {open}"
    );
}

#[test]
fn the_reported_interval_holds_the_true_gain_95_times_in_100() {
    let terrain = Terrain {
        weights: 6,
        deficit: 120.0,
        offset: 3.0,
        spread: 1.3,
    };
    let (mut gained, mut held) = (0, 0);
    for seed in 0..RUNS {
        let landscape = Landscape::random(terrain, &mut stream(seed, Purpose::Landscape, 0, 0));
        let (space, truth) = (landscape.space(), landscape.clone());
        let mut run = tuning(
            Kind::Heir,
            &Settings::default(),
            &space,
            move |w| -truth.deficit(w),
            4000,
            seed,
        );
        finish(&mut run);
        let gain = terrain.deficit - landscape.deficit(&run.course.champion.values);
        let reported = run.course.proofs[0].tally.lead();
        if gain > 0.0 {
            gained += 1;
            held += u32::from((reported.value - gain).abs() <= reported.error);
        }
    }
    println!("the interval held the true gain in {held} of {gained} runs that gained");
    assert!(gained > 390 && (0.92..0.98).contains(&(f64::from(held) / f64::from(gained))));
}

#[test]
fn the_live_interval_holds_the_true_gain_nine_times_in_ten_early_and_late() {
    let terrain = Terrain {
        weights: 8,
        deficit: 150.0,
        offset: 5.0,
        spread: 1.3,
    };
    for games in [1500, 8000] {
        // Of the first two challenges, and of the later ones: how many held, and how many there were.
        let mut counts = [[0, 0]; 2];
        for seed in 0..RUNS {
            let landscape = Landscape::search(terrain, &mut stream(seed, Purpose::Landscape, 0, 0));
            let (space, truth, mut heard) = (landscape.space(), landscape.clone(), 0);
            let mut run = tuning(
                Kind::Heir,
                &Settings::default(),
                &space,
                move |w| -truth.deficit(w),
                games,
                seed,
            );
            while !run.is_done() {
                if matches!(
                    run.step().unwrap()[..],
                    [Event::Challenge { crowned: true, .. }, ..]
                ) {
                    let gain = terrain.deficit - landscape.deficit(&run.course.champion.values);
                    let shown = run.course.champion.lead().unwrap();
                    let [held, all] = &mut counts[usize::from(heard >= 2)];
                    *held += u32::from((shown.value - gain).abs() <= shown.error + 1e-9);
                    (*all, heard) = (*all + 1, heard + 1);
                }
            }
        }
        println!("{games} games, early and late: {counts:?}");
        assert!(
            counts
                .iter()
                .all(|[held, all]| *all > 400 && 10 * held >= 9 * all),
            "{games}: {counts:?}"
        );
    }
}
