//! What a run tells a worker of its engine, and how the worker sees whether it has the same.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use highlander_engine::{Position, Weights};
use serde::{Deserialize, Serialize};

use super::allowance::{self, is_plain, only_allows};
use crate::base::error::{Error, Result};
use crate::chess::arena::{AnyPlayer, Engine};
use crate::chess::game::{EmbeddedEngine, Game, Go, Reply, Trouble};
use crate::chess::uci::{PATH_PLACEHOLDER, UciEngine, preflight};
use crate::system::{CommandLine, checksum};

const PROBE_DEPTH: u32 = 6;
const SPEED_PROBE: Duration = Duration::from_millis(300);
/// A clock is never stretched or shrunk by more than this.
const MOST_SCALING: f64 = 10.0;

/// Tells engines apart by what they say and do, since each machine may have its own build.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Identity {
    name: String,
    /// A checksum of the names of its weights or options.
    names: u32,
    /// The move, score and nodes of a fixed search, if the engine repeats itself.
    search: Option<(String, Option<i32>, u64)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct UciTerms {
    /// The sides of a match have the same number if they have the same command and folder.
    build: usize,
    /// The [`marks`] of its command.
    marks: Vec<u32>,
    options: Vec<(String, String)>,
    reals: std::collections::BTreeSet<String>,
    /// The options whose values stay here, and for which a worker must have its own.
    withheld: Vec<String>,
    reads_file: bool,
    reuse: bool,
    timeout: Duration,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Requirements {
    identity: Identity,
    /// The coordinator's nodes a second, when games are on a clock.
    speed: Option<f64>,
    fixed: Vec<(String, f64)>,
    tuned: Vec<String>,
    start: Arc<[f64]>,
    uci: Option<UciTerms>,
}

/// A checksum for each word of a command: of the file that it names, or else of its text. That of
/// a text has too few bits to give away a secret.
pub(super) fn marks(command: &CommandLine) -> Vec<u32> {
    let of_argument = |word: &String| {
        let file = Some(Path::new(word)).filter(|path| path.is_file());
        (file.and_then(checksum)).unwrap_or_else(|| crc32fast::hash(word.as_bytes()) >> 16)
    };
    let program = command.program_file().and_then(|file| checksum(&file));
    let arguments = command.arguments.iter().map(of_argument);
    [program.unwrap_or(0)]
        .into_iter()
        .chain(arguments)
        .collect()
}

impl Requirements {
    /// Those of a run's engines, each with the first values of its open weights.
    pub fn of_all(engines: &[(Engine, Vec<f64>)], has_clock: bool) -> Result<Vec<Self>> {
        let of = |(engine, start): &(Engine, Vec<f64>)| Self::new(engine, start, has_clock);
        let mut all = engines.iter().map(of).collect::<Result<Vec<_>>>()?;
        if let [(Engine::Uci(a), _), (Engine::Uci(b), _)] = engines {
            let mut withheld = all
                .iter()
                .flat_map(|one| &one.uci)
                .flat_map(|uci| &uci.withheld);
            if let Some(name) = withheld.find(|name| a.option(name) != b.option(name)) {
                let cause = format!(
                    "the sides differ in the option \"{name}\", whose text is not sent to workers"
                );
                return Err(Error::input(cause)
                    .hint("play without --server, or build the difference into two engines"));
            }
            (all[1].uci.iter_mut()).for_each(|uci| uci.build = usize::from(a.command != b.command));
        }
        Ok(all)
    }

    fn new(engine: &Engine, start: &[f64], has_clock: bool) -> Result<Self> {
        let start: Arc<[f64]> = start.into();
        let (fixed, tuned, uci) = match engine {
            Engine::Embedded(engine) => {
                let names = Weights::specs().iter().map(|spec| spec.name.clone());
                let all = names
                    .zip(
                        engine
                            .weights(&start)?
                            .values()
                            .iter()
                            .map(|&value| f64::from(value)),
                    )
                    .collect();
                (
                    all,
                    engine
                        .places()
                        .iter()
                        .map(|&place| Weights::specs()[place].name.clone())
                        .collect(),
                    None,
                )
            }
            Engine::Uci(engine) => {
                let greeting = preflight::greet(engine, &start)?;
                let (options, withheld): (Vec<_>, Vec<_>) = (engine.options.iter())
                    .filter(|(_, value)| !value.contains(PATH_PLACEHOLDER))
                    .cloned()
                    .partition(|(name, value)| is_plain(&greeting, name, value));
                let uci = UciTerms {
                    build: 0,
                    marks: marks(&engine.command),
                    options,
                    reals: engine.reals.clone(),
                    withheld: withheld.into_iter().map(|(name, _)| name).collect(),
                    reads_file: engine.file.is_some(),
                    reuse: engine.reuse,
                    timeout: engine.timeout,
                };
                (engine.fixed.clone(), engine.tuned.clone(), Some(uci))
            }
        };
        let speed = if has_clock {
            speed(engine, &start)?
        } else {
            None
        };
        Ok(Self {
            identity: identify(engine, &start)?,
            speed,
            fixed,
            tuned,
            start,
            uci,
        })
    }

    pub fn weights(&self) -> usize {
        self.tuned.len()
    }

    /// None for the embedded engine.
    pub fn marks(&self) -> Option<&[u32]> {
        self.uci.as_ref().map(|uci| &uci.marks[..])
    }

    pub fn is_build_of(&self, other: &Self) -> bool {
        let build = |one: &Self| one.uci.as_ref().map(|uci| uci.build);
        build(self) == build(other)
    }

    /// By how much the clocks of `engine` are stretched on this machine.
    pub fn clock_scale(&self, engine: &Engine) -> Result<f64> {
        let Some(theirs) = self.speed else {
            return Ok(1.0);
        };
        let ratio = speed(engine, &self.start)?.map_or(1.0, |own| theirs / own);
        Ok(ratio.clamp(1.0 / MOST_SCALING, MOST_SCALING))
    }

    /// The run's engine, made from the worker's own, unless that says or does something else.
    pub fn engine(&self, own: Option<&UciEngine>) -> Result<Engine> {
        let wanted = &self.identity;
        let engine = match (&self.uci, own) {
            _ if self.start.len() != self.tuned.len() => {
                return Err(Error::input("the run's requirements make no sense"));
            }
            (None, None) => Engine::Embedded(EmbeddedEngine::new(&self.fixed, &self.tuned)?),
            (Some(uci), Some(own)) => Engine::Uci(Arc::new(self.fit_out(own, uci)?)),
            (Some(_), None) => {
                return Err(Error::input(format!(
                    "the run plays {:?}, and the worker has no --engine",
                    wanted.name
                )));
            }
            (None, Some(_)) => {
                return Err(Error::input(
                    "the run plays the embedded engine, and the worker has an --engine",
                ));
            }
        };
        let own = identify(&engine, &self.start)?;
        let difference = match own {
            _ if own.name != wanted.name => format!("it is {:?}, not {:?}", own.name, wanted.name),
            _ if own.names != wanted.names => "it has other options or weights".to_owned(),
            _ if wanted.search.is_some() && own.search != wanted.search => {
                "it searches a test position differently".to_owned()
            }
            _ => return Ok(engine),
        };
        Err(Error::input(format!(
            "the worker's engine differs from the run's: {difference}"
        )))
    }

    fn fit_out(&self, own: &UciEngine, uci: &UciTerms) -> Result<UciEngine> {
        if uci.reads_file != own.file.is_some() {
            return Err(Error::input(
                "either both the run and the worker have a weight template (--template), or neither",
            ));
        }
        let mut engine = UciEngine {
            fixed: self.fixed.clone(),
            tuned: self.tuned.clone(),
            reals: uci.reals.clone(),
            reuse: uci.reuse,
            timeout: uci.timeout,
            ..own.clone()
        };
        let greeting = preflight::greet(&engine, &self.start)?;
        let differs = |name: &str| {
            Error::input(format!(
                "the worker's engine differs from the run's: it takes no such value for {name:?}"
            ))
        };
        let weights = engine
            .weights(&self.start)
            .into_iter()
            .filter(|_| !uci.reads_file);
        let weights = weights.enumerate().map(|(at, (name, value))| {
            let choices = greeting.option(name).map(|option| option.choices());
            let choice = choices
                .into_iter()
                .flatten()
                .find(|one| one.number == value);
            let text = choice.map_or_else(|| value.to_string(), |choice| choice.text());
            (name, text, at >= self.fixed.len())
        });
        let options = (uci.options.iter()).map(|(name, value)| (&**name, value.clone(), false));
        for (name, value, is_tuned) in weights.chain(options) {
            let option = greeting
                .option(name)
                .filter(|_| is_plain(&greeting, name, &value));
            let (option, value) = (
                option.ok_or_else(|| differs(name))?,
                (!is_tuned).then_some(&*value),
            );
            allowance::check(option, value, own.option(name))?;
        }
        if let Some(name) = uci.withheld.iter().find(|name| own.option(name).is_none()) {
            return Err(Error::input(format!(
                "the run sets {name:?} to a text, which is not sent; the worker needs its own --option for it"
            )));
        }
        // The run's options come last, and so prevail: its sides may differ in nothing else.
        (engine.options).retain(|(name, value)| !only_allows(&greeting, name, value));
        engine.options.extend_from_slice(&uci.options);
        Ok(engine)
    }
}

fn search(engine: &Engine, start: &Arc<[f64]>, go: Go) -> Result<Reply> {
    let mut any_player = AnyPlayer::new(engine, start)?;
    let game = Game::new(&Position::from_fen(preflight::PROBE).map_err(Error::failure)?);
    let player = any_player.player();
    player
        .new_game()
        .and_then(|()| player.best_move(&game, &go))
        .map_err(|trouble| match trouble {
            Trouble::Ours(error) => error,
            Trouble::Theirs(kind, cause) => Error::failure(format!(
                "the engine failed a test search ({}): {cause}",
                kind.name()
            )),
        })
}

fn identify(engine: &Engine, start: &Arc<[f64]>) -> Result<Identity> {
    let (name, names): (String, Vec<String>) = match engine {
        Engine::Embedded(_) => (
            format!("Highlander {}", env!("CARGO_PKG_VERSION")),
            Weights::specs()
                .iter()
                .map(|spec| spec.name.clone())
                .collect(),
        ),
        Engine::Uci(engine) => {
            let greeting = preflight::greet(engine, start)?;
            (
                greeting.name,
                greeting
                    .options
                    .into_iter()
                    .map(|option| option.name)
                    .collect(),
            )
        }
    };
    let position = Position::from_fen(preflight::PROBE).map_err(Error::failure)?;
    let probe = || {
        search(engine, start, Go::Depth(PROBE_DEPTH))
            .ok()
            .map(|reply| (position.uci(reply.best_move), reply.score, reply.nodes))
    };
    let search = probe().filter(|first| probe().as_ref() == Some(first));
    Ok(Identity {
        name,
        names: crc32fast::hash(names.join("\n").as_bytes()),
        search,
    })
}

/// Nodes a second, if the engine counts them.
fn speed(engine: &Engine, start: &Arc<[f64]>) -> Result<Option<f64>> {
    let reply = search(engine, start, Go::MoveTime(SPEED_PROBE))?;
    Ok(Some(reply.nodes as f64 / reply.elapsed.as_secs_f64()).filter(|speed| speed.is_normal()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn embedded_requirements(has_clock: bool) -> Requirements {
        let tuned = ["material.knight.mg".to_owned()];
        Requirements::new(
            &Engine::Embedded(EmbeddedEngine::new(&[], &tuned).unwrap()),
            &[300.0],
            has_clock,
        )
        .unwrap()
    }

    #[test]
    fn a_worker_whose_engine_searches_differently_is_turned_away() {
        let mut requirements = embedded_requirements(false);
        assert!(requirements.engine(None).is_ok());
        requirements.identity.search.as_mut().unwrap().2 += 1;
        assert!(
            requirements
                .engine(None)
                .err()
                .unwrap()
                .to_string()
                .contains("searches a test position differently")
        );
    }

    #[test]
    fn a_slower_worker_gets_a_longer_clock_and_a_faster_one_a_shorter() {
        for (coordinator_speed, scale) in [(1e12, 10.0), (1.0, 0.1)] {
            let requirements = Requirements {
                speed: Some(coordinator_speed),
                ..embedded_requirements(false)
            };
            let engine = requirements.engine(None).unwrap();
            assert_eq!(requirements.clock_scale(&engine).unwrap(), scale);
        }
    }
}
