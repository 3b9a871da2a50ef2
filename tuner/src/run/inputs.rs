//! What a run depends on outside its folder, and whether that has changed.

use std::path::{Path, PathBuf};

use highlander_engine::{Position, WeightSpec, Weights};

use crate::base::error::{Error, Result};
use crate::chess::game::SEARCH_GROUP;
use crate::chess::game::{EmbeddedEngine, EmbeddedPlayer, Limit, Rules, play};
use crate::plan::Plan;
use crate::plan::config::{Config, EngineConfig};
use crate::run::store::Fingerprints;
use crate::system::{CommandLine, Watched, checksum};

/// The files of the run's engine or command, which may be rebuilt while the run is going.
pub(super) struct Code {
    /// The program, then its script.
    watched: Vec<Watched>,
    /// Absent when there is no program, or a file of it cannot be read.
    pub fingerprint: Option<u32>,
}

impl Code {
    pub fn of(plan: &Plan) -> Result<Self> {
        let (command, template) = match (&plan.config().engine, &plan.config().command) {
            (
                Some(EngineConfig {
                    builder: Some(builder),
                    sources,
                    ..
                }),
                _,
            ) => {
                builder.sources()?;
                let sums = sources
                    .iter()
                    .map(|path| checksum(&builder.copy.join(path)));
                let (watched, fingerprint) = (Vec::new(), combined(sums));
                return Ok(Self {
                    watched,
                    fingerprint,
                });
            }
            (Some(engine), _) => (Some(engine.command_line()?), engine.template.as_deref()),
            (_, Some(command)) => (Some(command.command_line()?), None),
            _ => (None, None),
        };
        Ok(Self::of_command(command.as_ref(), template))
    }

    pub fn of_command(command: Option<&CommandLine>, template: Option<&Path>) -> Self {
        let watched: Vec<_> = command.into_iter().flat_map(Watched::files_of).collect();
        let sums = watched.iter().map(|one| one.checksum);
        Self {
            fingerprint: combined(sums.chain(template.map(checksum))),
            watched,
        }
    }

    /// What was taken for a script may be a file that the program writes.
    pub fn stop_watching_script(&mut self) {
        self.watched.truncate(1);
    }

    /// Refuses to go on once a file holds other bytes.
    pub fn check(&mut self) -> Result<()> {
        for one in &mut self.watched {
            if one.has_changed() {
                return Err(changed(&one.file.to_string_lossy()));
            }
        }
        Ok(())
    }
}

fn combined(sums: impl Iterator<Item = Option<u32>>) -> Option<u32> {
    sums.reduce(|all, one| Some(all?.rotate_left(1) ^ one?))?
}

/// Refuses a working folder that is gone, or with `accepts_changes` takes the current one for it.
pub(super) fn check_folder(config: &mut Config, accepts_changes: bool) -> Result<()> {
    let has_copy = config.engine.iter().any(|one| one.builder.is_some());
    check_folders(
        config.working_folders().flatten().filter(|_| !has_copy),
        accepts_changes,
    )
}

pub(super) fn check_folders<'a>(
    folders: impl Iterator<Item = &'a mut PathBuf>,
    accepts_changes: bool,
) -> Result<()> {
    for folder in folders.filter(|folder| !folder.is_dir()) {
        if !accepts_changes {
            return Err(changed(&format!("the working folder {}", folder.display()))
                .hint("the program then runs in the current folder"));
        }
        *folder = std::env::current_dir().map_err(Error::failure)?;
    }
    Ok(())
}

pub(super) fn check_unchanged(plan: &Plan, then: Fingerprints, now: Fingerprints) -> Result<()> {
    Err(changed(
        &match (&plan.config().play.book, &plan.config().fit) {
            (Some(book), _) if then.book.is_some() && then.book != now.book => {
                format!("the book {}", book.display())
            }
            (_, Some(fit)) if then.function != now.function => {
                format!("the table {}", fit.data.display())
            }
            _ if (then.engine, then.function) != (now.engine, now.function) => program(plan),
            _ => return Ok(()),
        },
    ))
}

fn program(plan: &Plan) -> String {
    match &plan.config().engine {
        Some(engine) if engine.template.is_some() => {
            format!("the engine `{}` or its template", engine.command)
        }
        Some(engine) => format!("the engine `{}`", engine.command),
        None => "the command's program or script".to_owned(),
    }
}

pub(super) fn changed(what: &str) -> Error {
    Error::input(format!("{what} has changed or gone since the checkpoint"))
        .hint("put the old one back, or go on with the new one by adding --accept-changes")
}

/// A checksum of how the embedded engine searches and evaluates, whatever its default weights.
pub(super) fn embedded_fingerprint() -> Result<u32> {
    // Every weight differs from zero and from its neighbour, so that every term shows.
    let specs = Weights::specs()
        .iter()
        .zip(Weights::material().values().to_vec());
    let value = |(spec, material): (&WeightSpec, i32)| {
        let sum = crc32fast::hash(spec.name.as_bytes());
        let value = match spec.name.starts_with(SEARCH_GROUP) {
            true => spec.min + (spec.max - spec.min) / 4,
            false => material + (sum % 15) as i32 + 1,
        };
        (
            spec.name.clone(),
            f64::from(value.clamp(spec.min, spec.max)),
        )
    };
    let engine = EmbeddedEngine::new(&specs.map(value).collect::<Vec<_>>(), &[])?;
    let weights = engine.weights(&[])?;
    let [mut white, mut black] = [(); 2].map(|()| EmbeddedPlayer::new(&weights));
    let played = play(
        [&mut white, &mut black],
        &Position::start(),
        Rules::new(Limit::Nodes(400)),
    )?;
    let replies = (played.replies.iter()).map(|reply| format!("{:?} {}", reply.score, reply.nodes));
    Ok(crc32fast::hash(replies.collect::<String>().as_bytes()))
}

/// A warning, if the embedded engine no longer plays as it did.
pub(super) fn other_build(then: Fingerprints, now: Fingerprints) -> Option<String> {
    let warning = "the embedded engine of this build searches or evaluates differently from the one that the run had; the run goes on, but not as it would have, and earlier games count as they were";
    (now.embedded? != then.embedded?).then(|| warning.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_embedded_engine_is_told_of() {
        let with = |embedded| Fingerprints {
            embedded,
            ..Fingerprints::default()
        };
        let (first, other) = (with(Some(3)), with(Some(7)));
        assert_eq!(other_build(other, other), None);
        assert!(
            other_build(first, other)
                .unwrap()
                .contains("the run goes on")
        );
    }
}
