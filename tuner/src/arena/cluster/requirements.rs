//! What a run tells a worker of its engine, and how the worker sees whether it has the same.

use std::sync::Arc;
use std::time::Duration;

use highlander_engine::{Position, Weights};
use serde::{Deserialize, Serialize};

use crate::arena::{AnyPlayer, Engine};
use crate::error::{Error, Result};
use crate::game::uci::{Greeting, OptionKind, UciEngine, preflight};
use crate::game::{EmbeddedEngine, Game, Go, Reply, Trouble};

const PROBE_DEPTH: u32 = 6;
const SPEED_PROBE: Duration = Duration::from_millis(300);
/// A clock is never stretched or shrunk by more than this.
const MOST_SCALING: f64 = 10.0;

/// What a worker's own command line lets it run: the embedded engine, or else these alone.
#[derive(Clone, Default)]
pub(crate) struct Equipment(pub Vec<UciEngine>);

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
    options: Vec<(String, String)>,
    #[serde(default)]
    reals: std::collections::BTreeSet<String>,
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

/// A run that a worker has found itself fit for.
pub(super) struct Engagement {
    pub engines: Vec<Engine>,
    /// The open weights of each.
    pub weights: Vec<usize>,
    /// Above 1 on a machine that is slower than the coordinator's.
    pub clock_scale: f64,
}

impl Engagement {
    /// Finds each of a run's engines among the worker's own.
    pub fn of(all: &[Requirements], equipment: &Equipment) -> Result<Self> {
        let has_uci = all.iter().any(|one| one.uci.is_some());
        let mut engagement = Self {
            engines: Vec::new(),
            weights: Vec::new(),
            clock_scale: 0.0,
        };
        for one in all {
            let own = equipment.0.iter().filter(|_| one.uci.is_some() || !has_uci);
            let mut tries = own.map(|own| one.engage(Some(own)));
            let first = tries.next().unwrap_or_else(|| one.engage(None));
            let (engine, clock_scale) =
                first.or_else(|error| tries.find_map(Result::ok).ok_or(error))?;
            engagement.engines.push(engine);
            engagement.weights.push(one.tuned.len());
            engagement.clock_scale += clock_scale / all.len() as f64;
        }
        Ok(engagement)
    }
}

impl Requirements {
    pub fn new(engine: &Engine, start: &[f64], has_clock: bool) -> Result<Self> {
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
                // A text option may be a path or a secret, so each worker brings its own.
                let greeting = preflight::greet(engine, &start)?;
                let options = engine
                    .options
                    .iter()
                    .filter(|(name, value)| is_harmless(&greeting, name, value))
                    .cloned()
                    .collect();
                let uci = UciTerms {
                    options,
                    reals: engine.reals.clone(),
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

    /// The run's engine, made from the worker's own, and the scale of its clocks.
    fn engage(&self, own: Option<&UciEngine>) -> Result<(Engine, f64)> {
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
            _ => {
                let own_speed = if self.speed.is_some() {
                    speed(&engine, &self.start)?
                } else {
                    None
                };
                let ratio = self
                    .speed
                    .zip(own_speed)
                    .map_or(1.0, |(theirs, own)| theirs / own);
                return Ok((engine, ratio.clamp(1.0 / MOST_SCALING, MOST_SCALING)));
            }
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
        let weights = if uci.reads_file {
            Vec::new()
        } else {
            engine.weights(&self.start)
        };
        let mut settings = weights
            .iter()
            .map(|&(name, value)| (name.to_owned(), value.to_string()))
            .chain(uci.options.iter().cloned());
        if let Some((name, _)) = settings.find(|(name, value)| !is_harmless(&greeting, name, value))
        {
            return Err(Error::input(format!(
                "the worker's engine differs from the run's: it takes no such value for {name:?}"
            )));
        }
        engine.options.splice(..0, uci.options.iter().cloned());
        Ok(engine)
    }
}

/// Whether a setting from the network can only be a number, a switch or one of the engine's own choices.
fn is_harmless(greeting: &Greeting, name: &str, value: &str) -> bool {
    greeting
        .option(name)
        .is_some_and(|option| match &option.kind {
            OptionKind::Text(default) => {
                default.parse::<f64>().is_ok() && value.parse::<f64>().is_ok()
            }
            OptionKind::Button => false,
            _ => option.objection(value).is_none(),
        })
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
    use crate::game::uci::Declaration;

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
        assert_eq!(requirements.engage(None).unwrap().1, 1.0);
        requirements.identity.search.as_mut().unwrap().2 += 1;
        assert!(
            requirements
                .engage(None)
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
            assert_eq!(requirements.engage(None).unwrap().1, scale);
        }
    }

    #[test]
    fn a_run_cannot_send_a_worker_a_path_or_a_command() {
        let lines = [
            "option name Log type string default",
            "option name Scale type string default 0.5",
            "option name Hash type spin default 1 min 1 max 9",
        ];
        let greeting = Greeting {
            name: String::new(),
            options: lines.into_iter().filter_map(Declaration::parse).collect(),
        };
        assert!(is_harmless(&greeting, "Hash", "4") && is_harmless(&greeting, "Scale", "0.7"));
        for (name, value) in [
            ("Log", "out.txt"),
            ("Log", "1"),
            ("Scale", "1\nquit"),
            ("Hash", "4\nquit"),
            ("Hash\nquit", "4"),
        ] {
            assert!(!is_harmless(&greeting, name, value), "{name} {value}");
        }
    }
}
