//! A game as PGN, with the tags and comments that match runners' tools read.

use std::time::SystemTime;

use highlander_engine::Position;

use super::{GameResult, PairJob};
use crate::chess::game::{Ending, FaultKind, Limit, Reply};
use crate::formats::pgn;

/// Each move in UCI's form, with its comment. As text it can come from a worker.
pub(super) fn annotated_moves(opening: &Position, replies: &[Reply]) -> Vec<(String, String)> {
    let mut position = opening.clone();
    let annotate = |reply: &Reply| {
        let text = position.uci(reply.best_move);
        position.play(reply.best_move);
        (text, comment(reply))
    };
    replies.iter().map(annotate).collect()
}

/// The mover's score in pawns or its mate in half-moves, its depth, and its time: `+0.31/12 0.104s`.
fn comment(reply: &Reply) -> String {
    let (depth, seconds) = (reply.depth, reply.elapsed.as_secs_f64());
    let score = match (reply.mate_in, reply.score) {
        (Some(moves @ 1..), _) => format!("+M{}/{depth} ", 2 * moves - 1),
        (Some(moves), _) => format!("-M{}/{depth} ", -2 * moves),
        (None, Some(score)) => format!("{:+.2}/{depth} ", f64::from(score) / 100.0),
        (None, None) => String::new(),
    };
    format!("{score}{seconds:.3}s")
}

/// The game of `job` with this `index`. `own_tags` say where it was played, and by whom.
pub(super) fn game_pgn(
    job: &PairJob,
    index: usize,
    game: &GameResult,
    own_tags: Vec<(&str, String)>,
) -> String {
    let rules = [job.rules, job.rules.swapped()][index];
    let today = humantime::format_rfc3339(SystemTime::now()).to_string();
    let mut tags = vec![
        (
            "Event",
            format!("Highlander match at {}", job.rules.describe_limits()),
        ),
        ("Date", today[.."YYYY-MM-DD".len()].replace('-', ".")),
        ("Termination", termination(game.ending).to_owned()),
        ("PlyCount", game.moves.len().to_string()),
    ];
    match rules.limits().map(time_control) {
        [white, black] if white == black => tags.push(("TimeControl", white)),
        [white, black] => tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)]),
    }
    tags.extend(own_tags);

    let mut position = job.opening.clone();
    let replay = |(text, comment): &(String, String)| {
        let played = position.parse_uci(text)?;
        position.play(played);
        Some((played, comment.clone()))
    };
    let mut moves: Vec<_> = game.moves.iter().map_while(replay).collect();
    if let Some((_, last)) = moves.last_mut() {
        *last += &format!(", {}", game.ending.name());
    }
    let result = match game.ending {
        Ending::CutShort => "*",
        _ => ["0-1", "1/2-1/2", "1-0"][usize::from(game.white_half_points.min(2))],
    };
    pgn::write_game(&tags, &job.opening, &moves, result)
}

fn time_control(limit: Limit) -> String {
    match limit {
        Limit::Clock(control) => control.into(),
        Limit::MoveTime(time) => format!("{}/move", time.as_millis() as f64 / 1000.0),
        Limit::Nodes(_) | Limit::Depth(_) => "-".to_owned(),
    }
}

/// The words of the PGN standard.
fn termination(ending: Ending) -> &'static str {
    match ending {
        Ending::AdjudicatedWin | Ending::AdjudicatedDraw => "adjudication",
        Ending::Fault(FaultKind::TimeLoss) => "time forfeit",
        Ending::Fault(FaultKind::IllegalMove) => "rules infraction",
        Ending::Fault(FaultKind::Crash | FaultKind::Stall) => "abandoned",
        Ending::CutShort => "unterminated",
        _ => "normal",
    }
}
