//! Whole runs through the real driver, on landscapes whose true Elo is known.

use super::schedule::Schedule;
use super::{DuelKind, Judge, Judged, Tuning};
use crate::base::budget::Budget;
use crate::base::budget::{Cost, Spent};
use crate::base::error::Result;
use crate::base::ledger::Event;
use crate::base::space::{Parameter, Space};
use crate::base::stats::{Length, Pentanomial, Tally, Verdict};
use crate::base::streams::{Purpose, Stream, stream};

use crate::tune::landscape::{Landscape, Terrain};
use crate::tune::strategy::{self, Generation, Kind, Results, Settings};

const RUNS: u64 = 400;
const GAMES_ALONE: Landscape = Landscape {
    axes: Vec::new(),
    draw_rate: 0.2,
    errors_drown: false,
};

/// Games between players whose true strength is `elo`.
struct Simulation<F> {
    elo: F,
    /// What is left of a lead at the limit of the check.
    at_check: f64,
    chance: Stream,
}

impl<F: Fn(&[f64]) -> f64> Judge for Simulation<F> {
    fn score(&mut self, generation: &Generation, spent: &mut Spent) -> Result<Results> {
        spent.add(2 * generation.pairings.len() as u64, Cost::ONE);
        let elo: Vec<f64> = generation
            .candidates
            .iter()
            .map(|values| (self.elo)(values))
            .collect();
        let play =
            |&(a, b): &(usize, usize)| GAMES_ALONE.play_pair(elo[a] - elo[b], &mut self.chance);
        Ok(Results::Pairs(
            generation.pairings.iter().map(play).collect(),
        ))
    }

    fn duel(
        &mut self,
        sides: [&[f64]; 2],
        rounds: u64,
        kind: DuelKind,
        spent: &mut Spent,
    ) -> Result<Tally> {
        spent.add(2 * rounds, Cost::ONE);
        let kept = if kind == DuelKind::Check {
            self.at_check
        } else {
            1.0
        };
        let lead = kept * ((self.elo)(sides[0]) - (self.elo)(sides[1]));
        let mut pairs = Pentanomial::default();
        for _ in 0..rounds {
            pairs.record((4.0 * GAMES_ALONE.play_pair(lead, &mut self.chance)) as u8);
        }
        Ok(Tally::Pairs(pairs))
    }

    fn end_duel(&mut self, _: DuelKind, _: &Tally) -> Result<()> {
        Ok(())
    }

    fn save(&self) -> Judged {
        unreachable!("a simulated run is never saved")
    }
}

fn tuning(
    kind: Kind,
    settings: &Settings,
    space: &Space,
    elo: impl Fn(&[f64]) -> f64 + 'static,
    games: u64,
    seed: u64,
) -> Tuning {
    let chance = stream(seed, Purpose::Simulation, 0, 0);
    let schedule = Schedule {
        budget: Budget::Count(games),
        generation_cost: 2 * strategy::pairs_per_generation(kind, settings) as u64,
        kicks: settings.kicks,
        has_proof: true,
        check: None,
    };
    let strategy = strategy::build(kind, space, settings).unwrap();
    Tuning::new(
        strategy,
        Box::new(Simulation {
            elo,
            at_check: 1.0,
            chance,
        }),
        schedule,
        space.start(),
        seed,
    )
}

fn finish(run: &mut Tuning) {
    while !run.is_done() {
        run.step().unwrap();
    }
}

fn line(weights: usize) -> Space {
    Space(vec![Parameter::real("w", 0.0, -25.0, 25.0); weights])
}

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

/// A run whose champion leads the start by `elo`, with all its budget left for the verdict.
fn verdict_on(elo: f64, check: Option<f64>, seed: u64) -> Tuning {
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
