//! The preflight of an engine that is built from source: which numbers break it, and which do
//! nothing. Each question costs a build, so it is asked of many numbers at once, and these are halved.

use std::sync::Arc;
use std::time::{Duration, Instant};

use highlander_engine::{Move, Position};
use rayon::prelude::*;

use super::{UciEngine, UciPlayer};
use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::base::stop;
use crate::chess::game::{Game, Go, Player, Trouble};
use crate::source::Builder;

/// An open game and a closed one, in which both sides may still castle either way, and an ending.
const OPENINGS: [&str; 3] = [
    "r1bqk2r/ppp2ppp/2n2n2/2bpp3/2B1P3/2PP1N2/PP3PPP/RNBQK2R w KQkq - 0 6",
    "8/5pk1/1p2n1p1/p6p/P1B4P/1P3KP1/5P2/8 w - - 0 38",
    "r3k2r/pp1qbppp/2n1p2n/2ppP3/3P1P2/2P1BN2/PP1Q2PP/RN2K2R w KQkq - 0 11",
];
/// Each game is played for so many plies or nodes.
const PLIES: usize = 100;
const NODES: u64 = 400_000;

/// The move, score and nodes of each search, or how the engine failed.
type Signature = Result<Vec<(Move, Option<i32>, u64)>, String>;
/// The indices of the numbers of one definition.
type Group = Vec<usize>;

pub(crate) struct Screen<'a> {
    pub engine: Arc<UciEngine>,
    pub builder: &'a Builder,
    pub parameters: &'a [Parameter],
    pub go: Go,
    /// Those that are tuned even if they show no effect here.
    pub is_wanted: Vec<bool>,
    /// How many builds may go to looking for numbers without effect, and how much time to it all.
    pub allowance: (usize, Duration),
}

#[derive(Default)]
pub(crate) struct Findings {
    /// Each with what went wrong.
    pub breaking: Vec<(Group, String)>,
    pub idle: Group,
    /// Whether a process that has played plays as a fresh one does.
    pub forgets: bool,
    /// Whether a build in a used copy differs from one in a new copy.
    pub needs_clean: bool,
}

impl Screen<'_> {
    /// Plays games, of at most `lengths` plies.
    fn sign(
        &self,
        player: &mut UciPlayer,
        lengths: &mut [usize; 3],
        patience: Duration,
    ) -> Result<Signature> {
        let mut replies = Vec::new();
        let outcome = OPENINGS.iter().zip(lengths).try_for_each(|(fen, length)| {
            let mut game = Game::new(&Position::from_fen(fen).map_err(Error::failure)?);
            player.new_game()?;
            let (began, mut nodes) = (Instant::now(), 0);
            while game.moves().len() < *length && nodes < NODES && game.outcome().is_none() {
                let reply = player.best_move(&game, &self.go)?;
                replies.push((reply.best_move, reply.score, reply.nodes));
                nodes += reply.nodes;
                game.play(reply.best_move);
                if began.elapsed() > patience {
                    *length = game.moves().len();
                }
            }
            Ok(())
        });
        match outcome {
            Ok(()) => Ok(Ok(replies)),
            Err(Trouble::Ours(error)) => Err(error),
            Err(Trouble::Theirs(_, cause)) => stop::check().map(|()| Err(cause)),
        }
    }

    /// A player whose numbers at `indices` have moved by about so many `steps`, each by its own.
    fn player(&self, indices: &[usize], steps: f64) -> UciPlayer {
        let mut values: Vec<f64> = self.parameters.iter().map(|one| one.start).collect();
        for &at in indices {
            values[at] = self.parameters[at].moved(steps * (2 + at * at % 7) as f64 / 5.0);
        }
        UciPlayer::new(Arc::clone(&self.engine), values.into())
    }

    pub fn run(&self) -> Result<Findings> {
        let (began, mut lengths, mut player) = (Instant::now(), [PLIES; 3], self.player(&[], 0.0));
        let usual = self.sign(&mut player, &mut lengths, self.allowance.1 / 100)?;
        if let Err(cause) = &usual {
            let error = Error::input(format!("the engine failed with its own values: {cause}"));
            let error = player.last_lines().into_iter().fold(error, Error::hint);
            return Err(error.hint("--no-preflight plays regardless"));
        }
        let sign = |mut player: UciPlayer| self.sign(&mut player, &mut { lengths }, Duration::MAX);
        let mut found = Findings {
            forgets: sign(player)? == usual,
            ..Findings::default()
        };
        let repeats = found.forgets || sign(self.player(&[], 0.0))? == usual;
        found.forgets |= !repeats;
        let (mut allowance, mut all) = (self.allowance.0, Vec::from_iter(0..self.parameters.len()));
        let moved = sign(self.player(&all, 3.0))?;
        if repeats {
            self.builder.set_clean(true);
            found.needs_clean = moved.is_ok() && sign(self.player(&all, 3.0))? != moved;
            self.builder.set_clean(found.needs_clean);
        }
        let mut suspects: Vec<bool> = self
            .is_wanted
            .iter()
            .map(|&is_wanted| repeats && !is_wanted)
            .collect();
        for steps in [3.0, -3.0] {
            let (still, others) = all.iter().partition(|&&at| suspects[at]);
            let (mut groups, mut idle): (Vec<Group>, Group) = (vec![still, others], Vec::new());
            while !groups.is_empty() {
                groups.retain(|group| !group.is_empty());
                let each = groups.par_iter().with_max_len(1);
                let signatures: Result<Vec<_>> =
                    each.map(|group| sign(self.player(group, steps))).collect();
                for (group, signature) in std::mem::take(&mut groups).into_iter().zip(signatures?) {
                    let mut parts = self.definitions(&group);
                    match signature {
                        _ if signature == usual => idle.extend(group),
                        // A table that one entry breaks is no table of weights.
                        Err(cause) if parts.len() == 1 => {
                            // Some engines fail now and then whatever their values.
                            if sign(self.player(&group, 1.5 * steps))?.is_err() {
                                found.breaking.push((group, cause));
                            }
                        }
                        Err(_) => groups.extend(halves(&parts)),
                        Ok(_)
                            if parts.len() > 1
                                && suspects[group[0]]
                                && began.elapsed() < self.allowance.1 =>
                        {
                            if parts.len() > allowance {
                                parts = halves(&parts).into();
                            }
                            if let Some(left) = allowance.checked_sub(parts.len()) {
                                allowance = left;
                                groups.extend(parts);
                            }
                        }
                        Ok(_) => {}
                    }
                }
            }
            idle.retain(|&at| suspects[at]);
            suspects.fill(false);
            idle.iter().for_each(|&at| suspects[at] = true);
            all.retain(|at| {
                found
                    .breaking
                    .iter()
                    .all(|(group, _)| group.binary_search(at).is_err())
            });
        }
        found.idle = all.into_iter().filter(|&at| suspects[at]).collect();
        Ok(found)
    }

    fn definitions(&self, group: &[usize]) -> Vec<Group> {
        let root = |at: usize| {
            let name = &self.parameters[at].name;
            name.split('[')
                .next()
                .map(|root| root.trim_end_matches(".mg").trim_end_matches(".eg"))
        };
        group
            .chunk_by(|&a, &b| root(a) == root(b))
            .map(Vec::from)
            .collect()
    }
}

fn halves(parts: &[Group]) -> [Group; 2] {
    <[_; 2]>::from(parts.split_at(parts.len() / 2)).map(<[Group]>::concat)
}
