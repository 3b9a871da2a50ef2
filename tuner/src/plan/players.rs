//! The PLAYER argument: weights, or `uci:CMD`.

use std::path::Path;
use std::sync::Arc;

use super::Catalog;
use crate::arena::Engine;
use crate::config::{DEFAULT_LIMIT, weights};
use crate::error::{Error, Result};
use crate::game::uci::{UciEngine, preflight};
use crate::game::{EmbeddedEngine, Limit};
use crate::process::CommandLine;

/// An engine with all its weights set, and what to call it.
pub(crate) struct Named {
    pub name: String,
    pub engine: Engine,
}

/// `command` makes weights those of that UCI engine, and not of the embedded one.
pub(crate) fn resolve(
    text: &str,
    command: Option<&str>,
    options: Vec<(String, String)>,
    is_checked: bool,
) -> Result<Named> {
    let (command, weights) = match text.strip_prefix("uci:") {
        Some(own) => (Some(own), "default"),
        None => (command, text),
    };
    let (name, assignments) = (text.to_owned(), weights::read(weights)?);

    let Some(command) = command else {
        if let Some((name, _)) = options.first() {
            return Err(Error::input(format!(
                "the option \"{name}\" is for a UCI engine, and {text} is the embedded one"
            )));
        }
        let engine = Engine::Embedded(EmbeddedEngine::new(
            &Catalog::embedded().values(&assignments)?,
            &[],
        )?);
        return Ok(Named { name, engine });
    };
    let mut engine = UciEngine::new(CommandLine::parse(command, Path::new(""))?, options);
    let greeting = preflight::greet(&engine, &[])?;
    if is_checked {
        preflight::check_options(&engine, &greeting, |_, cause| Error::input(cause))?;
    }
    engine.fixed = Catalog::of_options(&engine, &greeting, is_checked).values(&assignments)?;
    let own = Some(greeting.name).filter(|name| text.starts_with("uci:") && !name.is_empty());
    let (name, engine) = (own.unwrap_or(name), Engine::Uci(Arc::new(engine)));
    Ok(Named { name, engine })
}

/// The options that `text`, one of `all`, gets of those that are given for every UCI engine.
/// With no UCI engine among them it gets them too, so that they are refused and not dropped.
pub(crate) fn shared_options(
    text: &str,
    all: &[&str],
    options: &[(String, String)],
) -> Vec<(String, String)> {
    let is_uci = |text: &&str| text.starts_with("uci:");
    let takes_them = is_uci(&text) || !all.iter().any(is_uci);
    options.iter().filter(|_| takes_them).cloned().collect()
}

/// Refuses a limit that one of `players` would not honour; with none given, chooses one.
pub(crate) fn settle_limit(
    players: &[Named],
    asked: Option<Limit>,
    is_checked: bool,
) -> Result<Limit> {
    let external = players.iter().filter_map(|player| match &player.engine {
        Engine::Uci(engine) => Some((&**engine, &[][..])),
        Engine::Embedded(_) => None,
    });
    let external: Vec<_> = external.collect();
    match asked {
        None if external.is_empty() => Ok(DEFAULT_LIMIT),
        None => preflight::choose_limit(&external),
        Some(limit) => {
            for (engine, values) in external.iter().filter(|_| is_checked) {
                preflight::check_limit(engine, values, limit)?;
            }
            Ok(limit)
        }
    }
}
