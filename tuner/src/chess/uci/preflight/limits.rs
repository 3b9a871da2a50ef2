//! Whether an engine honours a limit. Many ignore `go nodes`, or give up on a tiny clock.

use std::sync::Arc;
use std::time::Duration;

use highlander_engine::Position;

use super::explain;
use crate::base::error::{Error, Result};
use crate::base::stop;
use crate::chess::game::{FaultKind, Game, Go, Limit, Player, Rules, TimeControl, Trouble, play};
use crate::chess::uci::{UciEngine, UciPlayer};

/// A quiet middlegame, which no engine has a book move or a quick answer for.
pub(crate) const PROBE: &str =
    "r1bq1rk1/1pp1bpp1/p1np1n1p/4p3/P1B1P3/2PP1N1P/1P1N1PP1/R1BQ1RK1 w - - 0 10";
/// A position full of captures, in which a small node limit runs out before the first depth ends.
const SHARP: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
/// Enough nodes to tell an engine that counts them from one that stops at its first depth.
const TELLING_NODES: u64 = 20_000;

/// What a busy machine may add to the time of a move.
const MOVE_TIME_SLACK: Duration = Duration::from_millis(500);
/// A depth that any engine reaches at once.
const SHALLOW_DEPTH: u32 = 4;

/// The limits that are chosen or advised, best first.
fn usual_limits() -> [Limit; 3] {
    let clock = TimeControl {
        moves: None,
        base: Duration::from_secs(10),
        increment: Duration::from_millis(100),
    };
    [
        Limit::Nodes(2000),
        Limit::Depth(SHALLOW_DEPTH),
        Limit::Clock(clock),
    ]
}

/// The first of the usual limits that all `engines`, each with its values, honour.
pub(crate) fn choose_limit(engines: &[(&UciEngine, &[f64])]) -> Result<Limit> {
    let mut complaints = Vec::new();
    for limit in usual_limits() {
        let found: Result<Vec<_>> = engines
            .iter()
            .map(|(engine, values)| complaint(engine, values, limit))
            .collect();
        match found?.into_iter().flatten().next() {
            None => return Ok(limit),
            Some(complaint) => complaints.push(format!("{}: {complaint}", limit.flag())),
        }
    }
    Err(complaints
        .into_iter()
        .fold(
            Error::input("the engine honours none of the usual limits"),
            Error::hint,
        )
        .hint("with a limit of your own, --no-preflight plays regardless"))
}

/// Whether the engine honours a limit of nodes.
pub(crate) fn counts_nodes(engine: &UciEngine, values: &[f64]) -> Result<bool> {
    honours(engine, values, usual_limits()[0])
}

pub(crate) fn honours(engine: &UciEngine, values: &[f64], limit: Limit) -> Result<bool> {
    Ok(complaint(engine, values, limit)?.is_none())
}

/// The share of a clock that the engine spends in a game against itself, or why it cannot play on it.
pub(crate) fn try_clock(
    engine: &UciEngine,
    values: &[f64],
    control: TimeControl,
) -> Result<Result<f64, String>> {
    if let Some(cause) = complaint(engine, values, Limit::Clock(control))? {
        return Ok(Err(cause));
    }
    let [mut white, mut black] =
        [(); 2].map(|()| UciPlayer::new(Arc::new(engine.clone()), values.into()));
    let opening = Position::from_fen(PROBE).map_err(Error::failure)?;
    let played = play(
        [&mut white, &mut black],
        &opening,
        Rules::new(Limit::Clock(control)),
    )?;
    if let Some((_, fault)) = played.fault {
        return Ok(Err(format!(
            "it lost a game ({}): {}",
            fault.kind.name(),
            fault.cause
        )));
    }
    let spent: Duration = played.replies.iter().map(|reply| reply.elapsed).sum();
    let had = 2 * control.base + control.increment * played.replies.len() as u32;
    Ok(Ok(spent.div_duration_f64(had)))
}

/// Refuses a limit that the engine does not honour, and names one that it does.
pub(crate) fn check_limit(engine: &UciEngine, values: &[f64], limit: Limit) -> Result<()> {
    let Some(cause) = complaint(engine, values, limit)? else {
        return Ok(());
    };
    let error = Error::input(format!(
        "the engine `{}` does not honour {}: {cause}",
        engine.command,
        limit.flag()
    ));
    let mut honoured = Vec::new();
    for other in usual_limits() {
        let both_count_nodes = matches!((limit, other), (Limit::Nodes(_), Limit::Nodes(_)));
        if other != limit && !both_count_nodes && complaint(engine, values, other)?.is_none() {
            honoured.push(other.flag());
        }
    }
    if honoured.is_empty() {
        return Err(error.hint(
            "nor does it honour any other limit that was tried; --no-preflight plays regardless",
        ));
    }
    Err(error.hint(format!(
        "use {}, which it honours; --no-preflight plays regardless",
        honoured.join(" or ")
    )))
}

/// Says so if no score can be read from the engine, since then no game is adjudicated.
pub(crate) fn score_warning(
    engine: &UciEngine,
    values: &[f64],
    limit: Limit,
) -> Result<Option<String>> {
    // A search that a limit cuts short may end before it has a score.
    let go = match limit {
        Limit::Nodes(nodes) => Go::Nodes(nodes.clamp(2000, TELLING_NODES)),
        _ => Go::Depth(2),
    };
    let mut player = UciPlayer::new(Arc::new(engine.clone()), values.into()).on_trial();
    let game = Game::new(&Position::from_fen(PROBE).map_err(Error::failure)?);
    match player
        .new_game()
        .and_then(|()| player.best_move(&game, &go))
    {
        Ok(reply) if reply.score.is_none() => Ok(Some(format!(
            "the engine `{}` gives no exact score that can be read, as in `info score cp 25`, so its games are never adjudicated",
            engine.command
        ))),
        Err(Trouble::Ours(error)) => Err(error),
        _ => stop::check().map(|()| None),
    }
}

/// What is wrong with the way that the engine follows `limit`, if anything.
fn complaint(engine: &UciEngine, values: &[f64], limit: Limit) -> Result<Option<String>> {
    let mut searches = vec![(PROBE, limit.first_go())];
    if let Limit::Nodes(nodes) = limit {
        searches.extend((nodes < TELLING_NODES).then_some((PROBE, Go::Nodes(TELLING_NODES))));
        searches.push((SHARP, Go::Nodes(nodes)));
    }
    let mut player = UciPlayer::new(Arc::new(engine.clone()), values.into());
    if matches!(limit, Limit::Nodes(_) | Limit::Depth(..=SHALLOW_DEPTH)) {
        player = player.on_trial();
    }
    for (fen, go) in searches {
        let game = Game::new(&Position::from_fen(fen).map_err(Error::failure)?);
        player
            .new_game()
            .map_err(|trouble| explain(engine, &player, trouble))?;
        let reply = match player.best_move(&game, &go) {
            Ok(reply) => reply,
            Err(Trouble::Theirs(FaultKind::Stall, cause)) if !stop::is_requested() => {
                return Ok(Some(format!("it searches on ({cause})")));
            }
            Err(Trouble::Theirs(FaultKind::IllegalMove, cause)) if !matches!(go, Go::Depth(_)) => {
                let room = match go {
                    Go::Nodes(_) => "few nodes",
                    _ => "little time",
                };
                return Ok(Some(format!(
                    "it sometimes finds no move in so {room} ({cause})"
                )));
            }
            Err(trouble) => return Err(explain(engine, &player, trouble)),
        };
        let (searched, depth) = (reply.nodes, reply.depth);
        let cause = match go {
            Go::Nodes(nodes) if searched > nodes.saturating_mul(4).saturating_add(5000) => {
                format!("it searched {searched} nodes")
            }
            Go::Nodes(nodes) if nodes >= TELLING_NODES && (1..nodes / 20).contains(&searched) => {
                format!("asked for {nodes} nodes, it stopped after {searched}, at depth {depth}")
            }
            Go::Depth(asked) if depth > asked.saturating_add(2) => {
                format!("it searched to depth {depth}")
            }
            Go::MoveTime(time) if reply.elapsed > 2 * time + MOVE_TIME_SLACK => {
                format!("it took {} ms over one move", reply.elapsed.as_millis())
            }
            Go::Clock { own, .. } if reply.elapsed > own => {
                format!("it took {} ms over one move", reply.elapsed.as_millis())
            }
            Go::Clock { own, .. } if depth == 1 && reply.elapsed < own / 100 => {
                "it searches only depth 1; a move-overhead option set to 0 may help".to_owned()
            }
            _ => continue,
        };
        return Ok(Some(cause));
    }
    Ok(None)
}
