//! heir on simulated games, in which a player's errors follow its weights and its scores may lie.

use rand::Rng;

use super::*;
use crate::base::space::{Parameter, Space};
use crate::base::streams::{Purpose, Stream, stream};
use crate::chess::game::{Fault, FaultKind};
use crate::tune::strategy::{Kind, Settings, build};

/// The weights that are best at 4. One more is best at its start of 0, and may bend the scores.
const HONEST: usize = 8;
const PLIES: usize = 400_000;

/// The score that a player gives for its last weight, the truth, and its own score before.
type Report = fn(f64, f64, f64) -> Option<f64>;

/// What a player gives away in a move, on average, in centipawns.
fn carelessness(values: &[f64]) -> f64 {
    let honest = values[..HONEST].iter().map(|value| (value - 4.0).powi(2));
    30.0 + 0.004 * (honest.sum::<f64>() + values[HONEST].powi(2))
}

fn game(
    sides: [&[f64]; 2],
    report: Report,
    cut: Option<ScoreScale>,
    rng: &mut Stream,
) -> GameResult {
    let (mut truth, mut last, mut scores) = (0.0_f64, [0.0; 2], Vec::new());
    let is_cut = |scores: &[Option<i32>]| cut.is_some_and(|scale| scale.cuts(scores));
    while truth.abs() < 500.0 && scores.len() < 200 && !is_cut(&scores) {
        let mover = scores.len() % 2;
        let score = report(sides[mover][HONEST], truth, last[mover]);
        last[mover] = score.unwrap_or(0.0);
        scores.push(score.map(|score| score as i32));
        let error = -carelessness(sides[mover]) * libm::log(1.0 - rng.random::<f64>());
        truth += [-error, error][mover];
    }
    let is_over = truth.abs() >= 500.0 || scores.len() == 200;
    GameResult {
        white_half_points: u8::from(truth > -500.0) + u8::from(truth >= 500.0),
        ending: if is_over {
            Ending::Checkmate
        } else {
            Ending::CutShort
        },
        nodes: scores.len() as u64,
        fault: None,
        scores: scores.into_iter().flatten().collect(),
        positions: Vec::new(),
        moves: Vec::new(),
    }
}

/// The share of the start's excess of errors that is left, and the last weight, as means of eight seeds.
fn tune(report: Report, reads_scores: bool) -> [f64; 2] {
    let space = Space(vec![Parameter::real("w", 0.0, -25.0, 25.0); HONEST + 1]);
    let excess = |values: &[f64]| carelessness(values) - 30.0;
    let of_seed = |seed| {
        let mut heir = build(Kind::Heir, &space, &Settings::default()).unwrap();
        let (mut short, mut plies) = (ShortGames::default(), 0);
        let rng = &mut stream(seed, Purpose::Simulation, 0, 0);
        while plies < PLIES {
            let generation = heir.ask(plies as f64 / PLIES as f64, rng);
            let (scale, mut pairs) = (short.scale(), Vec::new());
            for (at, &(a, b)) in generation.pairings.iter().enumerate() {
                let cut = scale.filter(|_| at >= generation.whole);
                let games = [[a, b], [b, a]].map(|sides| {
                    game(
                        sides.map(|one| &generation.candidates[one][..]),
                        report,
                        cut,
                        rng,
                    )
                });
                for game in &games {
                    plies += game.nodes as usize;
                    if reads_scores && cut.is_none() {
                        short.hear_whole(game);
                    }
                }
                pairs.push((PairResult(games), cut.is_some(), true));
            }
            heir.tell(&generation, &short.read(&pairs));
        }
        let parent = heir.parent();
        [excess(&parent) / excess(&space.start()), parent[HONEST]]
    };
    let all: Vec<_> = (0..8).map(of_seed).collect();
    [0, 1].map(|at| all.iter().map(|one| one[at]).sum::<f64>() / 8.0)
}

const TRUTH: Report = |_, truth, _| Some(truth);

#[test]
fn a_weight_that_only_scales_or_delays_the_scores_does_not_lead_the_run_astray() {
    let scaled: Report = |weight, truth, _| Some(truth * libm::exp(weight / 25.0));
    let lagging: Report =
        |weight, truth, before| Some(truth + (0.4 + weight / 65.0) * (before - truth));
    let all = [TRUTH, scaled, lagging].map(|report| tune(report, true));
    // A lie may cost little of the gain, and draw its weight a fifth of the way to its bound.
    let is_tuned = |&[left, last]: &[f64; 2]| left < all[0][0] + 0.1 && last.abs() < 5.0;

    assert!(all[0][0] < 0.5 && all.iter().all(is_tuned), "{all:?}");
}

#[test]
fn an_engine_without_telling_scores_is_tuned_by_whole_games() {
    let whole = tune(TRUTH, false);
    assert!(whole[0] < 0.5, "{whole:?}");
    assert_eq!(tune(|_, _, _| None, true), whole);
    assert_eq!(tune(|_, _, _| Some(0.0), true), whole);
}

#[test]
fn a_forfeit_counts_against_its_player_by_hints_too() {
    let (level, rng) = ([0.0; HONEST + 1], &mut stream(0, Purpose::Simulation, 0, 0));
    let mut cut = game(
        [&level; 2],
        |_, _, _| Some(0.0),
        Some(ScoreScale(200.0)),
        rng,
    );
    cut.scores.truncate(10);
    let forfeit = GameResult {
        white_half_points: 0,
        ending: Ending::Fault(FaultKind::Crash),
        fault: Some(Fault {
            kind: FaultKind::Crash,
            cause: String::new(),
            player: String::new(),
            position: String::new(),
            last_lines: Vec::new(),
        }),
        ..cut.clone()
    };
    let read = ShortGames::default().read(&[(PairResult([forfeit, cut]), true, true)]);
    assert!(matches!(read, Results::Hinted { scores, hints } if scores[0] < 0.5 && hints[0] < 0.5));
}
