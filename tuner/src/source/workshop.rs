//! A copy of the project in which one build follows another, so that each does only what is new.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::copy::{copy_folder, create, files};
use super::tokens::has_word;
use super::{Built, Language};
use crate::base::error::{Error, Result};
use crate::system::{Child, Scratch, Silence, platform};

/// The coarsest clock by which a build tool may tell what is new.
const TICK: Duration = Duration::from_secs(2);
/// Extensions and folders that a build makes for itself, and no engine needs.
const LEFTOVERS: &str =
    "o obj d rlib rmeta gch pch incremental .fingerprint .zig-cache zig-cache nimcache __pycache__";
/// What a link to a file is counted as.
const LINK_BYTES: u64 = 1024;
const SHOWN_LINES: usize = 30;

pub(super) struct Workshop {
    folder: Scratch,
    /// Each file as the last build left it. Builds have links to these, and so share what is the same.
    shelf: Scratch,
    stamps: HashMap<PathBuf, (u64, SystemTime)>,
    /// The project's own files in any language that we know.
    code: Vec<PathBuf>,
    /// The names that those files `#include`.
    included: String,
}

impl Workshop {
    pub fn new(project: &Path) -> Result<Self> {
        let (folder, shelf) = (Scratch::folder()?, Scratch::folder()?);
        copy_folder(project, folder.path())?;
        let (mut code, mut included, now) = (Vec::new(), String::new(), SystemTime::now());
        for path in files(folder.path(), &|_| true) {
            // Whatever an earlier build of the user's has left is older than the source.
            let (language, path) = (Language::of(&path), folder.path().join(path));
            touch(&path, now - TICK * (1 + u32::from(language.is_none())))?;
            if language == Some(Language::C) {
                let text =
                    String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
                included.extend(text.lines().filter(|line| line.contains("include")));
            }
            code.extend(language.map(|_| path));
        }
        Ok(Self {
            folder,
            shelf,
            stamps: HashMap::new(),
            code,
            included,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Gives a source file these bytes, and sees to it that the next build takes them up.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let whole = self.path().join(path);
        if fs::read(&whole).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        create(&whole, |whole| fs::write(whole, bytes))?;
        // A makefile may not list who includes a header, nor who has inlined a constant of Java's.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_unit = !self.included.contains(&*name) && Language::of(path) != Some(Language::Java);
        let others = self.code.iter().filter(|one| !is_unit && one.is_file());
        others
            .into_iter()
            .try_for_each(|one| touch(one, SystemTime::now()))
    }

    /// Runs `command`, which is to make `program` anew. The inner error is what it had to say.
    pub fn build(
        &self,
        command: &str,
        program: Option<&Path>,
        patience: Duration,
    ) -> Result<Result<(), String>> {
        let is_compiled = |path: &&Path| {
            let mut head = Vec::new();
            File::open(path)
                .and_then(|file| file.take(256).read_to_end(&mut head))
                .is_ok()
                && head.contains(&0)
        };
        program.filter(is_compiled).map(fs::remove_file);
        let mut shell = platform::shell(command);
        shell.current_dir(self.path());
        let mut child = Child::spawn(shell)
            .map_err(|cause| Error::failure(format!("cannot start a shell: {cause}")))?;
        child.close_input();
        child.allow(patience);
        let mut lines = Vec::new();
        let silence = loop {
            match child.read_line() {
                Ok(line) if lines.len() < 100_000 => {
                    lines.push(line.chars().take(300).collect::<String>())
                }
                Ok(_) | Err(Silence::LineTooLong) => {}
                Err(silence) => break silence,
            }
        };
        let status = child.wait(patience);
        crate::base::stop::check()?;
        let how = match status {
            _ if silence == Silence::TimedOut => format!("took more than {} s", patience.as_secs()),
            Some(status) if status.success() => return Ok(Ok(())),
            _ => format!("failed ({})", status.unwrap_or_default()),
        };
        let last = lines.len().saturating_sub(SHOWN_LINES);
        let first_error = lines.iter().position(|line| line.contains("error"));
        let shown = lines[first_error.map_or(last, |at| at.saturating_sub(2).min(last))..].iter();
        Ok(Err((shown.take(SHOWN_LINES))
            .fold(format!("`{command}` {how}"), |all, line| {
                all + "\n  " + line
            })))
    }

    /// The project as it is now, in a folder that later builds leave alone. All files here are then
    /// made older alike, so that whatever is written next is newer by any clock.
    pub fn deliver(&mut self) -> Result<Built> {
        let mut built = Built {
            folder: Scratch::folder()?,
            bytes: 0,
        };
        for path in files(self.folder.path(), &|_| true) {
            let (whole, shelved) = (
                self.folder.path().join(&path),
                self.shelf.path().join(&path),
            );
            let stamp = || fs::metadata(&whole).and_then(|file| Ok((file.len(), file.modified()?)));
            let Ok((length, time)) = stamp() else {
                continue;
            };
            touch(&whole, time - TICK).ok();
            let old = self
                .stamps
                .insert(path.clone(), stamp().unwrap_or((length, time)));
            let mut parts = path.parent().into_iter().flatten().chain(path.extension());
            if parts.any(|part| has_word(LEFTOVERS, &part.to_string_lossy())) {
                continue;
            } else if old != Some((length, time)) {
                fs::remove_file(&shelved).ok();
                built.bytes += create(&shelved, |to| fs::copy(&whole, to))?;
            }
            let link = |to: &Path| {
                fs::hard_link(&shelved, to)
                    .map(|()| LINK_BYTES)
                    .or_else(|_| fs::copy(&shelved, to))
            };
            built.bytes += create(&built.folder.path().join(&path), link)?;
        }
        Ok(built)
    }
}

fn touch(path: &Path, time: SystemTime) -> Result<()> {
    // Windows asks for the right to write, and Unix refuses that for a program that is running.
    let file = File::options().write(cfg!(windows)).read(true).open(path);
    (file.and_then(|file| file.set_modified(time))).map_err(|cause| Error::writing(path, cause))
}
