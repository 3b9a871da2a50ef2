//! Whether parameters take effect: each in a fresh process, and all in one that has played.

use std::sync::Arc;
use std::time::{Duration, Instant};

use highlander_engine::{Move, Position, Weights};

use crate::base::error::{Error, Result};
use crate::base::space::Space;
use crate::base::stop;
use crate::chess::game::{EmbeddedPlayer, Game, Go, Limit, Player, Rules, Trouble, play};
use crate::chess::uci::option_names::manages_time;
use crate::chess::uci::{UciEngine, UciPlayer};

/// Parameters that are not reached in this time go unchecked.
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_NAMED: usize = 20;

/// What the preflight learnt from searches.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    pub warnings: Vec<String>,
    /// Whether a process that has played takes up new weights exactly as a fresh one does.
    pub reuse_is_safe: bool,
}

/// The move, score and nodes of each probe; `None` if the engine failed.
type Signature = Option<Vec<(Move, Option<i32>, u64)>>;

struct Examiner {
    engine: Arc<UciEngine>,
    positions: Vec<Position>,
    go: Go,
}

impl Examiner {
    fn player(&self, values: &[f64]) -> UciPlayer {
        UciPlayer::new(Arc::clone(&self.engine), values.into())
    }

    fn sign(&self, player: &mut UciPlayer) -> Result<Signature> {
        let probe = |position| {
            player.new_game()?;
            let reply = player.best_move(&Game::new(position), &self.go)?;
            Ok((reply.best_move, reply.score, reply.nodes))
        };
        match self.positions.iter().map(probe).collect() {
            Ok(signature) => Ok(Some(signature)),
            Err(Trouble::Ours(error)) => Err(error),
            Err(Trouble::Theirs(..)) => stop::check().map(|()| None),
        }
    }

    fn fresh(&self, values: &[f64]) -> Result<Signature> {
        self.sign(&mut self.player(values))
    }
}

/// Searches a few positions with each parameter moved.
pub(crate) fn examine(engine: &UciEngine, space: &Space, limit: Limit) -> Result<Effects> {
    let go = match limit {
        Limit::Nodes(nodes) => Go::Nodes(nodes.min(20_000)),
        Limit::Depth(depth) => Go::Depth(depth.min(7)),
        Limit::MoveTime(_) | Limit::Clock(_) => Go::Depth(6),
    };
    let examiner = Examiner {
        engine: Arc::new(engine.clone()),
        positions: probe_positions()?,
        go,
    };
    let start = space.start();
    let mut reused = examiner.player(&start);
    let usual = examiner.sign(&mut reused)?;
    if usual.is_none() || examiner.fresh(&start)? != usual {
        let warning =
            "the engine does not repeat its searches, so the parameters' effect was not checked";
        return Ok(Effects {
            warnings: vec![warning.to_owned()],
            reuse_is_safe: false,
        });
    }

    let mut reuse_is_safe = engine.file.is_none();
    let mut saw_change = false;
    for steps in [3.0, -3.0, 0.0] {
        let values: Vec<f64> = space
            .iter()
            .map(|parameter| parameter.moved(steps))
            .collect();
        if reuse_is_safe {
            reused.reweigh(values.as_slice().into());
            let fresh = examiner.fresh(&values)?;
            reuse_is_safe = fresh.is_some() && examiner.sign(&mut reused)? == fresh;
            saw_change |= fresh != usual;
        }
    }
    drop(reused);

    let (began, mut idle, mut warnings) = (Instant::now(), Vec::new(), Vec::new());
    let mut of_time = Vec::new();
    for (index, parameter) in space.iter().enumerate() {
        if began.elapsed() > PATIENCE {
            warnings.push(format!(
                "only the first {index} of {} parameters were checked for an effect",
                space.len()
            ));
            break;
        }
        let changes_nothing = |steps: f64| -> Result<bool> {
            let mut values = start.clone();
            values[index] = parameter.moved(steps);
            Ok(values == start || examiner.fresh(&values)? == usual)
        };
        if parameter.range() > 0.0 && changes_nothing(20.0)? && changes_nothing(-20.0)? {
            match manages_time(&parameter.name) {
                true => of_time.push(&parameter.name),
                false => idle.push(&parameter.name),
            }
        }
    }
    let is_on_clock = matches!(limit, Limit::Clock(_));
    if !of_time.is_empty() && !is_on_clock {
        warnings.push(format!(
            "only games on a clock (--tc) can tune time management, and these look like it: {}",
            list(&of_time)
        ));
    }
    if !idle.is_empty() {
        // The probes have no clock, since they must repeat.
        let unless = if is_on_clock {
            ", unless they manage time,"
        } else {
            ""
        };
        warnings.push(format!(
            "these parameters{unless} changed no search result in {} positions: {}",
            examiner.positions.len(),
            list(&idle)
        ));
    }
    Ok(Effects {
        warnings,
        reuse_is_safe: reuse_is_safe && saw_change,
    })
}

fn list(names: &[&String]) -> String {
    let more = names.len().saturating_sub(MOST_NAMED);
    let named = names
        .iter()
        .take(MOST_NAMED)
        .map(|name| format!("\"{name}\""));
    let words: Vec<String> = named
        .chain((more > 0).then(|| format!("and {more} more")))
        .collect();
    words.join(", ")
}

/// Positions from all phases of a few quick games.
fn probe_positions() -> Result<Vec<Position>> {
    let [mut white, mut black] = [(); 2].map(|()| EmbeddedPlayer::new(&Weights::default()));
    let mut positions = Vec::new();
    for first_move in ["e2e4", "d2d4", "c2c4"] {
        let mut position = Position::start();
        position.play(
            position
                .parse_uci(first_move)
                .ok_or_else(|| Error::failure("no first move"))?,
        );
        let rules = Rules {
            adjudicate: false,
            ..Rules::new(Limit::Nodes(400))
        };
        let played = play([&mut white, &mut black], &position, rules)?;
        for (ply, reply) in played.replies.iter().enumerate().take(140) {
            if ply % 25 == 14 {
                positions.push(position.clone());
            }
            position.play(reply.best_move);
        }
    }
    Ok(positions)
}
