//! What is found out about an engine before any budget is spent on it.

mod effects;
mod limits;

use std::sync::Arc;

use super::{Greeting, HASH, OptionKind, UciEngine, UciPlayer};
use crate::base::error::{Error, Result};
use crate::base::stop;
use crate::chess::game::{Player, Trouble};
pub(crate) use effects::{Effects, examine};
#[cfg(feature = "cluster")]
pub(crate) use limits::PROBE;
pub(crate) use limits::{
    check_limit, choose_limit, counts_nodes, honours, score_warning, try_clock,
};

const SMALL_TABLE_MEGABYTES: f64 = 4.0;

/// Starts the engine and hears its options.
pub(crate) fn greet(engine: &UciEngine, values: &[f64]) -> Result<Greeting> {
    let mut player = UciPlayer::new(Arc::new(engine.clone()), values.into());
    player.greeting().map_err(|trouble| {
        let error = explain(engine, &player, trouble);
        if player.last_lines().is_empty() {
            error
        } else {
            error.hint("does it speak UCI? Some engines need an argument for that, such as --uci")
        }
    })
}

/// The error for a name that the engine did not declare. `place` turns a cause into an error.
pub(crate) fn no_such_option(
    engine: &UciEngine,
    greeting: &Greeting,
    name: &str,
    place: impl Fn(String) -> Error,
) -> Error {
    let command = engine.command.to_string();
    let command = shlex::try_quote(&command).unwrap_or_default();
    place(format!("the engine has no option \"{name}\""))
        .suggest(
            name,
            greeting.options.iter().map(|option| option.name.as_str()),
        )
        .hint(format!(
            "`highlander init --engine {command}` lists them all"
        ))
        .hint("if it takes the option without declaring it, give --no-preflight")
}

/// Refuses an option that the engine would ignore in silence.
pub(crate) fn check_options(
    engine: &UciEngine,
    greeting: &Greeting,
    place: impl Fn(&str, String) -> Error,
) -> Result<()> {
    for (name, value) in &engine.options {
        let option = (greeting.option(name))
            .ok_or_else(|| no_such_option(engine, greeting, name, |cause| place(name, cause)))?;
        if let Some(cause) = option.objection(value) {
            return Err(place(name, cause).hint("--no-preflight sends it regardless"));
        }
    }
    Ok(())
}

/// Refuses an engine that does not play Chess960.
pub(crate) fn check_chess960(engine: &UciEngine, values: &[f64]) -> Result<()> {
    greet(engine, values)?.require_chess960(&engine.command)
}

/// The megabytes of a small `Hash`, if the engine has that option and its default is larger.
pub(crate) fn small_table(greeting: &Greeting) -> Option<f64> {
    let OptionKind::Spin { default, min, .. } = greeting.option(HASH)?.kind else {
        return None;
    };
    Some(SMALL_TABLE_MEGABYTES.max(min)).filter(|&megabytes| megabytes < default)
}

/// Turns an engine's failure outside a game into an error, with its last words.
fn explain(engine: &UciEngine, player: &UciPlayer, trouble: Trouble) -> Error {
    match trouble {
        _ if stop::is_requested() => Error::interrupted(),
        Trouble::Ours(error) => error,
        Trouble::Theirs(kind, cause) => {
            let error = Error::input(format!(
                "the engine `{}` failed its preflight ({}): {cause}",
                engine.command,
                kind.name()
            ));
            player.last_lines().into_iter().fold(error, Error::hint)
        }
    }
}
