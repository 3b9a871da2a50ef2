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

/// What each of the two rounds of searches may take, and the time between two words of progress.
const PATIENCE: Duration = Duration::from_secs(30);
const SILENCE: Duration = Duration::from_secs(3);
/// How far a parameter is moved.
const STEPS: f64 = 20.0;
/// The first round searches one position in so many of a few games, and only so far.
const SPARSE: usize = 25;
const QUICK_NODES: u64 = 2000;
const QUICK_DEPTH: u32 = 6;
/// The second searches as the run will, up to these, in as many positions as so many nodes pay for.
const DEEPEST: u32 = 8;
const MOST_NODES: u64 = 300_000;
const NODES_IN_ALL: u64 = 1_200_000;
const POSITIONS: [u64; 2] = [6, 120];

/// What the preflight learnt from searches.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    pub warnings: Vec<String>,
    /// The parameters that changed no search. Where that could not be tried, those that seem to manage time.
    pub unseen: Vec<String>,
    /// Whether a process that has played takes up new weights exactly as a fresh one does.
    pub reuse_is_safe: bool,
}

impl Effects {
    pub fn untried(space: &Space) -> Self {
        let names = space.iter().map(|one| one.name.clone());
        Self {
            unseen: names.filter(|name| manages_time(name)).collect(),
            ..Self::default()
        }
    }
}

/// The move, score and nodes of a search; `None` if the engine failed.
type Mark = Option<(Move, Option<i32>, u64)>;

/// Searches that follow one another as in a game, so that the engine's histories fill.
struct Probes<'a> {
    engine: Arc<UciEngine>,
    space: &'a Space,
    positions: Vec<Position>,
    go: Go,
    /// At the start.
    usual: Vec<Mark>,
}

impl<'a> Probes<'a> {
    /// None if the engine does not repeat its searches.
    fn new(
        engine: &UciEngine,
        space: &'a Space,
        positions: Vec<Position>,
        go: Go,
    ) -> Result<Option<Self>> {
        let mut probes = Self {
            engine: Arc::new(engine.clone()),
            space,
            positions,
            go,
            usual: Vec::new(),
        };
        probes.usual = probes.marks(&mut probes.player(&space.start()), &[])?;
        let repeats =
            probes.usual.iter().all(Option::is_some) && !probes.differs(&space.start())?;
        Ok(repeats.then_some(probes))
    }

    fn player(&self, values: &[f64]) -> UciPlayer {
        UciPlayer::new(Arc::clone(&self.engine), values.into())
    }

    /// It ends at a failure, or at the first mark that is not the `expected` one.
    fn marks(&self, player: &mut UciPlayer, expected: &[Mark]) -> Result<Vec<Mark>> {
        let mut marks = Vec::new();
        for (at, position) in self.positions.iter().enumerate() {
            let ready = if at == 0 { player.new_game() } else { Ok(()) };
            let mark = match ready.and_then(|()| player.best_move(&Game::new(position), &self.go)) {
                Ok(reply) => Some((reply.best_move, reply.score, reply.nodes)),
                Err(Trouble::Ours(error)) => return Err(error),
                Err(Trouble::Theirs(..)) => stop::check().map(|()| None)?,
            };
            marks.push(mark);
            if mark.is_none() || expected.get(at).is_some_and(|&expected| expected != mark) {
                break;
            }
        }
        Ok(marks)
    }

    fn differs(&self, values: &[f64]) -> Result<bool> {
        Ok(self.marks(&mut self.player(values), &self.usual)? != self.usual)
    }

    /// Whether moving all of a `group` up, or all down, changes anything.
    fn acts(&self, group: &[usize]) -> Result<bool> {
        for steps in [STEPS, -STEPS] {
            let mut values = self.space.start();
            group
                .iter()
                .for_each(|&at| values[at] = self.space[at].moved(steps));
            if values != self.space.start() && self.differs(&values)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn reuse_is_safe(&self) -> Result<bool> {
        let (mut reused, mut saw_change) = (self.player(&self.space.start()), false);
        self.marks(&mut reused, &[])?;
        for steps in [3.0, -3.0, 0.0] {
            let values: Vec<f64> = self.space.iter().map(|one| one.moved(steps)).collect();
            reused.reweigh(values.as_slice().into());
            let fresh = self.marks(&mut self.player(&values), &[])?;
            if fresh.contains(&None) || self.marks(&mut reused, &fresh)? != fresh {
                return Ok(false);
            }
            saw_change |= fresh != self.usual;
        }
        Ok(saw_change)
    }

    /// Halves each of the `groups` that acts. Gives those that do not, and those that time ran out for.
    fn sift(
        &self,
        mut groups: Vec<Vec<usize>>,
        mut say: impl FnMut(usize),
    ) -> Result<[Vec<usize>; 2]> {
        let (began, mut said, mut idle) = (Instant::now(), Instant::now(), Vec::new());
        while let Some(mut group) = groups.pop_if(|_| began.elapsed() < PATIENCE) {
            if !self.acts(&group)? {
                idle.append(&mut group);
            } else if group.len() > 1 {
                groups.extend([group.split_off(group.len() / 2), group]);
            }
            if said.elapsed() > SILENCE {
                say(groups.iter().map(Vec::len).sum());
                said = Instant::now();
            }
        }
        Ok([idle, groups.concat()])
    }
}

/// Searches with each parameter moved: quickly, and as `far` as the run will where that shows nothing.
pub(crate) fn examine(
    engine: &UciEngine,
    space: &Space,
    far: Option<Limit>,
    say: &mut dyn FnMut(&str),
) -> Result<Effects> {
    let (quick, deep, count) = match far {
        Some(Limit::Nodes(nodes)) => {
            let count = (NODES_IN_ALL / nodes).clamp(POSITIONS[0], POSITIONS[1]);
            (
                Go::Nodes(nodes.min(QUICK_NODES)),
                Go::Nodes(nodes.min(MOST_NODES)),
                count,
            )
        }
        Some(Limit::Depth(depth)) if depth < QUICK_DEPTH => {
            (Go::Depth(depth), Go::Depth(depth), POSITIONS[1])
        }
        Some(Limit::Depth(depth)) => (
            Go::Depth(QUICK_DEPTH),
            Go::Depth(depth.min(DEEPEST)),
            4 * POSITIONS[0],
        ),
        _ => (Go::Depth(QUICK_DEPTH), Go::Depth(DEEPEST), 4 * POSITIONS[0]),
    };
    let positions = positions()?;
    let every =
        |step: usize| Vec::from_iter(positions.iter().skip(step / 2).step_by(step).cloned());
    let Some(probes) = Probes::new(engine, space, every(SPARSE), quick)? else {
        let warning =
            "the engine does not repeat its searches, so the parameters' effect was not checked";
        return Ok(Effects {
            warnings: vec![warning.to_owned()],
            ..Effects::untried(space)
        });
    };
    let reuse_is_safe = engine.file.is_none() && probes.reuse_is_safe()?;
    let free = (0..space.len()).rev().filter(|&at| !space[at].is_pinned());
    let [mut idle, mut unchecked] = probes.sift(free.map(|at| vec![at]).collect(), |left| {
        say(&format!(
            "{} of {} parameters have been tried for an effect",
            space.len() - left,
            space.len()
        ));
    })?;
    let odd_step = (positions.len() / count as usize) | 1;
    if !idle.is_empty()
        && let Some(probes) = Probes::new(engine, space, every(odd_step), deep)?
    {
        let (of_time, others) = idle.iter().partition(|&&at| manages_time(&space[at].name));
        let [still, left] = probes.sift(vec![of_time, others], |left| {
            say(&format!(
                "searching further, with {left} that have shown none"
            ))
        })?;
        idle = still;
        unchecked.extend(left);
    }
    idle.extend(
        unchecked
            .iter()
            .filter(|&&at| manages_time(&space[at].name)),
    );
    idle.sort_unstable();
    let (checked, all) = (space.len() - unchecked.len(), space.len());
    Ok(Effects {
        warnings: Vec::from_iter((checked < all).then(|| {
            format!("there was time to check only {checked} of {all} parameters for an effect")
        })),
        unseen: idle.into_iter().map(|at| space[at].name.clone()).collect(),
        reuse_is_safe,
    })
}

/// Those of a few quick games, but for their first moves.
fn positions() -> Result<Vec<Position>> {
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
            positions.extend((ply >= 8).then(|| position.clone()));
            position.play(reply.best_move);
        }
    }
    Ok(positions)
}
