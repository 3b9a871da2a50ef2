//! The PLAYER argument: weights, `uci:CMD` or `git:REV`.

use std::borrow::Cow;
use std::fs::Metadata;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Catalog;
use crate::base::error::{Error, Result};
use crate::base::span::Span;
use crate::chess::arena::Engine;
use crate::chess::game::{EmbeddedEngine, Limit};
use crate::chess::uci::{UciEngine, preflight};
use crate::plan::config::{DEFAULT_LIMIT, weights};
use crate::source::{Builder, copy_project, copy_revision, way_within};
use crate::system::CommandLine;

/// An engine with all its weights set, and what to call it.
pub(crate) struct Named {
    pub name: String,
    pub engine: Engine,
}

/// How a player's UCI engine is run.
#[derive(Default)]
pub(crate) struct Setup<'a> {
    /// Makes weights those of this engine, and not of the embedded one.
    pub command: Option<&'a str>,
    /// What makes that engine of a revision.
    pub build: Option<&'a str>,
    pub options: Vec<(String, String)>,
    pub folder: Option<&'a Path>,
    pub timeout: Option<Span>,
    pub is_checked: bool,
}

pub(crate) fn resolve(text: &str, setup: Setup<'_>) -> Result<Named> {
    let revision = text.strip_prefix("git:");
    let (command, weights) = match text.strip_prefix("uci:") {
        Some(own) => (Some(own), "default"),
        None if revision.is_some() && setup.command.is_none() => {
            return Err(Error::input(format!(
                "{text} needs --engine, the command that runs what --build makes"
            )));
        }
        None if revision.is_some() => (setup.command, "default"),
        None => (setup.command, text),
    };
    let assignments = weights::read(weights).map_err(|error| match names_program(text) {
        true => error.hint(format!(
            "if it is an engine, write {}",
            shell_word(&format!("uci:{text}"))
        )),
        false => error,
    })?;
    let name = text.to_owned();
    let Some(command) = command else {
        let option = setup
            .options
            .first()
            .map(|(name, _)| format!("the option \"{name}\""));
        if let Some(what) = option.or(setup.folder.map(|_| "a working folder".to_owned())) {
            return Err(Error::input(format!(
                "{what} is for a UCI engine, and {text} is the embedded one"
            )));
        }
        let values = Catalog::embedded().values(&assignments)?;
        let engine = Engine::Embedded(EmbeddedEngine::new(&values, &[])?);
        return Ok(Named { name, engine });
    };
    let mut engine = UciEngine::new(command_line(command, setup.folder)?, setup.options);
    if let Some(revision) = revision {
        let root =
            std::path::absolute(setup.folder.unwrap_or(Path::new("."))).map_err(Error::failure)?;
        let copy = match revision {
            "." => copy_project(&root, &[]),
            _ => copy_revision(&root, revision),
        };
        let builder = Builder::new(&root, Err(copy?), &[], (setup.build, command));
        let built =
            (builder.get(&[])?).map_err(|cause| Error::input(format!("{text}: {cause}")))?;
        let (copy, line) = (
            built.folder.path(),
            builder.command_line(built.folder.path())?,
        );
        if line.arguments.is_empty() && way_within(Path::new(&line.program), copy).is_none() {
            return Err(Error::input(format!("`{command}` is no part of {text}"))
                .hint("give --engine the path from the current folder, such as ./engine"));
        }
        (engine.builder, engine.reuse) = (Some(Arc::new(builder)), true);
    }
    if let Some(span) = setup.timeout {
        engine.timeout = Duration::from_secs_f64(span.0);
    }
    let greeting = preflight::greet(&engine, &[])?;
    if setup.is_checked {
        preflight::check_options(&engine, &greeting, |_, cause| Error::input(cause))?;
    }
    engine.fixed =
        Catalog::of_options(&engine, &greeting, setup.is_checked).values(&assignments)?;
    let own = Some(greeting.name).filter(|name| text.starts_with("uci:") && !name.is_empty());
    let (name, engine) = (own.unwrap_or(name), Engine::Uci(Arc::new(engine)));
    Ok(Named { name, engine })
}

fn shell_word(text: &str) -> Cow<'_, str> {
    shlex::try_quote(text).unwrap_or(text.into())
}

/// Whether `text`, which is no weights, begins with a program that could be started.
fn names_program(text: &str) -> bool {
    let line = CommandLine::parse(text, Path::new("")).ok();
    let file = line
        .and_then(|line| line.program_file())
        .unwrap_or(text.into());
    #[cfg(unix)]
    let is_executable = |file: Metadata| std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0;
    #[cfg(not(unix))]
    let is_executable = |_: Metadata| {
        file.extension()
            .is_some_and(|end| end == "exe" || end == "bat")
    };
    file.is_file() && file.metadata().is_ok_and(is_executable)
}

/// The program is looked for in the folder where it runs, and then in this one.
fn command_line(text: &str, folder: Option<&Path>) -> Result<CommandLine> {
    if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
        return Err(Error::input(format!(
            "there is no folder {}",
            folder.display()
        )));
    }
    let line = CommandLine::in_folder(text, folder)?;
    match line.program_file() {
        Some(file) if file.is_file() => Ok(line),
        _ => CommandLine::in_folder(
            &CommandLine::parse(text, Path::new(""))?.to_string(),
            folder,
        ),
    }
}

impl Named {
    /// What the user may not expect of it. With a limit it is also tried for a score.
    pub fn warnings(&self, limit: Option<Limit>) -> Result<Vec<String>> {
        let Engine::Uci(engine) = &self.engine else {
            return Ok(Vec::new());
        };
        let clashes = engine.fixed.iter().filter_map(|(name, value)| {
            let (option, player) = (engine.option(name)?, &self.name);
            Some(format!("{player} plays with its own {value} for \"{name}\", and not with the {option} of --option"))
        });
        let of_score = limit.map(|limit| preflight::score_warning(engine, &[], limit));
        Ok(clashes.chain(of_score.transpose()?.flatten()).collect())
    }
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
