//! What a run depends on outside its folder, and whether that has changed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::store::Fingerprints;

/// The files of the run's engine or command, which may be rebuilt while the run is going.
pub(super) struct Code {
    /// The program, then its script.
    watched: Vec<Watched>,
    /// Absent when there is no program, or a file of it cannot be read.
    pub fingerprint: Option<u32>,
}

struct Watched {
    file: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    checksum: Option<u32>,
}

impl Code {
    pub fn of(plan: &Plan) -> Result<Self> {
        let (command, template) = match (&plan.config().engine, &plan.config().command) {
            (Some(engine), _) => (Some(engine.command_line()?), engine.template.as_deref()),
            (_, Some(command)) => (Some(command.command_line()?), None),
            _ => (None, None),
        };
        let files = (command.iter()).flat_map(|line| [line.program_file(), line.script()]);
        let watch = |file: PathBuf| Watched {
            stamp: stamp(&file),
            checksum: checksum(&file),
            file,
        };
        let watched: Vec<_> = files.flatten().map(watch).collect();
        let sums = watched.iter().map(|one| one.checksum);
        let fingerprint = (sums.chain(template.map(checksum)))
            .reduce(|all, one| Some(all?.rotate_left(1) ^ one?));
        Ok(Self {
            watched,
            fingerprint: fingerprint.flatten(),
        })
    }

    /// What was taken for a script may be a file that the program writes.
    pub fn stop_watching_script(&mut self) {
        self.watched.truncate(1);
    }

    /// Refuses to go on once a file holds other bytes. It is read only if it was touched.
    pub fn check(&mut self) -> Result<()> {
        for one in &mut self.watched {
            let before = std::mem::replace(&mut one.stamp, stamp(&one.file));
            if before != one.stamp && checksum(&one.file) != one.checksum {
                return Err(changed(&one.file.to_string_lossy()));
            }
        }
        Ok(())
    }
}

/// Refuses a working folder that is gone, or with `accepts_changes` takes the current one for it.
pub(super) fn check_folder(config: &mut Config, accepts_changes: bool) -> Result<()> {
    let folders = config.working_folders().flatten();
    for folder in folders.filter(|folder| !folder.is_dir()) {
        if !accepts_changes {
            return Err(changed(&format!("the working folder {}", folder.display()))
                .hint("the program then runs in the current folder"));
        }
        *folder = std::env::current_dir().map_err(Error::failure)?;
    }
    Ok(())
}

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    let found = fs::metadata(file).ok()?;
    Some((found.len(), found.modified().ok()?))
}

fn checksum(file: &Path) -> Option<u32> {
    let mut reader = flate2::CrcReader::new(File::open(file).ok()?);
    std::io::copy(&mut reader, &mut std::io::sink()).ok()?;
    Some(reader.crc().sum())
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

fn changed(what: &str) -> Error {
    Error::input(format!("{what} has changed or gone since the checkpoint"))
        .hint("put the old one back, or go on with the new one by adding --accept-changes")
}
