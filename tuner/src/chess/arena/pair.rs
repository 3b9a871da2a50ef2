//! Plays one pair, and keeps what was asked for.

use highlander_engine::{Color, Position};

use super::labels::smoothed_labels;
use super::record::annotated_moves;
use super::{Engine, Entrant, GameResult, Keep, LABEL_STEPS, PairJob, PairResult};
use crate::base::error::Result;
use crate::chess::game::{Played, Player, Reply, Rules, play};

pub(super) fn play_pair(
    engines: &[Engine],
    job: &PairJob,
    players: [&mut dyn Player; 2],
) -> Result<PairResult> {
    let [first, second] = players;
    let [a, b] = &job.players;
    Ok(PairResult([
        play_game(engines, job, job.rules, [a, b], [&mut *first, &mut *second])?,
        play_game(engines, job, job.rules.swapped(), [b, a], [second, first])?,
    ]))
}

fn play_game(
    engines: &[Engine],
    job: &PairJob,
    rules: Rules,
    entrants: [&Entrant; 2],
    players: [&mut dyn Player; 2],
) -> Result<GameResult> {
    let played = play(players, &job.opening, rules)?;
    let scores = white_scores(&job.opening, &played);
    let positions = match job.keep.positions() {
        most @ 1.. if played.fault.is_none() => {
            quiet_positions(&job.opening, &played, &scores, most)
        }
        _ => Vec::new(),
    };
    let fault = played.fault.map(|(side, mut fault)| {
        let entrant = entrants[usize::from(side == Color::Black)];
        fault.player = describe(&engines[entrant.engine], &entrant.values);
        fault
    });
    Ok(GameResult {
        white_half_points: played.outcome.half_points(Color::White),
        ending: played.outcome.ending,
        nodes: played.replies.iter().map(|reply| reply.nodes).sum(),
        fault,
        scores: if played.replies.iter().any(|reply| reply.score.is_some()) {
            scores
        } else {
            Vec::new()
        },
        positions,
        moves: match job.keep {
            Keep::Moves | Keep::PositionsAndMoves(_) => {
                annotated_moves(&job.opening, &played.replies)
            }
            Keep::Nothing | Keep::Positions(_) => Vec::new(),
        },
    })
}

fn describe(engine: &Engine, values: &[f64]) -> String {
    match engine {
        Engine::Uci(engine) => engine.describe(values),
        Engine::Embedded(_) => "the embedded engine".to_owned(),
    }
}

/// A move without a score, such as a forced one, has that of the move before.
fn white_scores(opening: &Position, played: &Played) -> Vec<i32> {
    let (first, mut last) = (opening.side_to_move(), 0);
    let movers = [first, !first].into_iter().cycle();
    let score = |(reply, mover): (&Reply, Color)| {
        last = reply.score_for_white(mover).unwrap_or(last);
        last
    };
    played.replies.iter().zip(movers).map(score).collect()
}

/// Up to `most` labelled quiet positions, spread evenly over the game.
fn quiet_positions(
    opening: &Position,
    played: &Played,
    scores: &[i32],
    most: usize,
) -> Vec<([u8; 32], u8)> {
    let replies = &played.replies;
    let labels = smoothed_labels(
        scores,
        f32::from(played.outcome.half_points(Color::White)) / 2.0,
    );
    let mut position = opening.clone();
    let mut kept = Vec::with_capacity(most);
    for (ply, reply) in replies.iter().enumerate() {
        let is_due = (2 * kept.len() + 1) * replies.len() <= 2 * most * ply;
        if is_due && !position.is_capture(reply.best_move) && position.is_quiet() {
            kept.push((position.pack(), (labels[ply] * LABEL_STEPS).round() as u8));
        }
        position.play(reply.best_move);
    }
    kept
}
