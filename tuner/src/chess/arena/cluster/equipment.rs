//! A worker's own engines: which of them plays each side of a run, and what is told of them.

use std::sync::Mutex;

use super::requirements::{Requirements, marks};
use super::wire::Outcome;
use super::worker::Play;
use crate::base::error::{Error, Result};
use crate::chess::arena::Engine;
use crate::chess::uci::UciEngine;
use crate::system::secrets::{MASK, masked, may_be_secret};
use crate::system::{Watched, lock};

/// A shorter value would be found all over a message.
const SHORTEST_SECRET: usize = 4;

/// What a worker's own command line lets it run: the embedded engine, or else these alone.
#[derive(Clone, Default)]
pub(crate) struct Equipment(pub Vec<UciEngine>);

/// A run that a worker has found itself fit for.
pub(super) struct Engagement {
    pub engines: Vec<Engine>,
    /// The open weights of each.
    pub weights: Vec<usize>,
    /// Above 1 on a machine that is slower than the coordinator's.
    pub clock_scale: f64,
}

impl Equipment {
    /// Finds each of a run's engines among the worker's own.
    pub(super) fn engage(&self, all: &[Requirements]) -> Result<Engagement> {
        let mut engagement = Engagement {
            engines: Vec::new(),
            weights: all.iter().map(Requirements::weights).collect(),
            clock_scale: 0.0,
        };
        for one in all {
            let is_beside_uci = one.marks().is_none() && all.iter().any(|it| it.marks().is_some());
            let engine = match self.0.is_empty() || is_beside_uci {
                true => one.engine(None)?,
                false => self.build_for(one, all)?,
            };
            engagement.clock_scale += one.clock_scale(&engine)? / all.len() as f64;
            engagement.engines.push(engine);
        }
        Ok(engagement)
    }

    /// A patch to the use of time shows in no name, option or fixed search. So an engine that could
    /// be either side's must have this side's very bytes wherever the two commands differ.
    fn build_for(&self, side: &Requirements, all: &[Requirements]) -> Result<Engine> {
        let wanted = side.marks().unwrap_or_default();
        let (mut fitting, mut refusal) = (Vec::new(), None);
        for own in &self.0 {
            let engine = match side.engine(Some(own)) {
                Ok(engine) => engine,
                Err(error) => {
                    refusal.get_or_insert(error);
                    continue;
                }
            };
            let has = marks(&own.command);
            let could_be = |other: &Requirements| {
                !is_told_from(other.marks().unwrap_or_default(), wanted, &has)
                    && other.engine(Some(own)).is_ok()
            };
            if all
                .iter()
                .filter(|other| !other.is_build_of(side))
                .any(could_be)
            {
                refusal = Some(Error::input(
                    "the two sides are builds that search alike, so the worker needs copies of both sides' very files, each as an --engine",
                ));
                continue;
            }
            fitting.push((
                has.iter().zip(wanted).filter(|(a, b)| a == b).count(),
                has,
                engine,
            ));
        }
        fitting.sort_by_key(|(shared, ..)| std::cmp::Reverse(*shared));
        match &fitting[..] {
            [(best, one, _), (next, other, _), ..] if best == next && one != other => {
                Err(Error::input(
                    "several of the worker's engines could be the run's, and none has its very files",
                ))
            }
            [(.., engine), ..] => Ok(engine.clone()),
            [] => Err(refusal.unwrap_or_else(|| Error::input("the worker has no --engine"))),
        }
    }

    /// `text` without the arguments and options of the worker's own that may be secrets.
    pub(super) fn without_secrets(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for engine in &self.0 {
            let command = engine.command.to_string();
            text = text.replace(&command, &masked(&command));
            for (name, value) in &engine.options {
                if value.len() >= SHORTEST_SECRET && may_be_secret(name, value) {
                    text = text.replace(value, MASK);
                }
            }
        }
        text
    }

    /// Has `play` tell none of those secrets, and fail once one of `engines` has been rebuilt.
    pub(super) fn guard(&self, engines: &[Engine], play: Play) -> Play {
        let files = engines.iter().filter_map(|engine| match engine {
            Engine::Uci(engine) => Some(Watched::files_of(&engine.command)),
            Engine::Embedded(_) => None,
        });
        let (own, watched) = (self.clone(), Mutex::new(Vec::from_iter(files.flatten())));
        Box::new(move |work| {
            let played = play(work);
            let mut outcome =
                played.map_err(|error| Error::failure(own.without_secrets(&error.to_string())))?;
            if lock(&watched).iter_mut().any(Watched::has_changed) {
                return Err(Error::input(
                    "the worker's engine has changed since it joined",
                ));
            }
            let faults: Vec<_> = match &mut outcome {
                Outcome::Pair(pair) => pair.0.iter_mut().flat_map(|game| &mut game.fault).collect(),
                Outcome::Probes(probes) => probes.faults.iter_mut().collect(),
            };
            for fault in faults {
                for text in
                    (fault.last_lines.iter_mut()).chain([&mut fault.player, &mut fault.cause])
                {
                    *text = own.without_secrets(text);
                }
            }
            Ok(outcome)
        })
    }
}

/// Whether two commands differ, and `own` agrees with `wanted` wherever they do.
fn is_told_from(other: &[u32], wanted: &[u32], own: &[u32]) -> bool {
    let mut differences =
        (0..wanted.len().max(other.len())).filter(|&at| wanted.get(at) != other.get(at));
    wanted != other && differences.all(|at| own.get(at) == wanted.get(at))
}
