//! Results that go to a file of the user's choice, and never cost another.

use std::fs;
use std::path::{Path, PathBuf};

use super::{SavedRun, check_is_not_of_run, write_atomically};
use crate::base::error::{Error, Result};
use crate::formats::params;
use crate::system::CommandLine;

/// Whether both exist and are one file, by whatever way.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    (one.canonicalize()).is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// A file that a result may be written to.
pub(crate) struct Output {
    path: PathBuf,
    /// Whether it gave the work its start, so that even its numbers are worth keeping.
    is_source: bool,
}

impl Output {
    /// Refuses a run's own files.
    pub fn new(path: &Path) -> Result<Self> {
        check_is_not_of_run(path)?;
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        if path.is_dir() || folder.is_some_and(|folder| !folder.is_dir()) {
            return Err(Error::in_file(path, "no file can be written there"));
        }
        Ok(Self {
            path: path.to_owned(),
            is_source: false,
        })
    }

    /// Refuses the files that the work cannot be done again without. `what` names them.
    pub fn sparing(
        self,
        what: &str,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self> {
        if (inputs.into_iter()).any(|input| is_same_file(input.as_ref(), &self.path)) {
            let cause = format!("the output would replace {what}");
            return Err(Error::in_file(&self.path, cause).hint("give another name"));
        }
        Ok(self)
    }

    /// Takes note of the weights that the work began with, if they are a file.
    pub fn after_start(mut self, weights: &str) -> Self {
        self.is_source |= is_same_file(Path::new(weights), &self.path);
        self
    }

    /// Refuses the files that the run needs, and takes note if this is where its start came from.
    pub fn of_run(mut self, run: &SavedRun) -> Result<Self> {
        let mut config = run.plan.config().clone();
        let of_engine = config.engine.as_ref().map(|engine| engine.command_line());
        let of_command = config
            .command
            .as_ref()
            .map(|command| command.command_line());
        let files = |line: CommandLine| [line.program_file(), line.script()];
        let lines = of_engine.into_iter().chain(of_command).flatten();
        let mut needed: Vec<_> = lines.flat_map(files).flatten().collect();
        needed.extend(config.outside_paths().map(|path| path.clone()));
        // A run keeps the values of its parameter file and of its start, and not their paths.
        if self.path.is_file() {
            let start = run.plan.weights(&run.plan.space.start());
            let is_start = |entry: &params::Entry| {
                let is_same = |(name, value): &(&str, f64)| {
                    *name == entry.name && (value - entry.start()).abs() <= 0.5
                };
                entry.min.is_some() || start.iter().any(is_same)
            };
            self.is_source |= params::read(&self.path).is_ok_and(|all| all.iter().all(is_start));
        }
        self.sparing("a file that the run needs", needed)
    }

    /// Writes the file. Unless the old one is an earlier form of it, that is kept as a copy, and a
    /// warning says where.
    pub fn write(&self, bytes: &[u8]) -> Result<Option<String>> {
        let mut warning = None;
        if self.path.is_file() && !self.may_replace(bytes) {
            let copy = self.keep_copy()?;
            let (path, copy) = (self.path.display(), copy.display());
            warning = Some(format!(
                "{path} held something else, which is kept as {copy}"
            ));
        }
        write_atomically(&self.path, bytes).map(|()| warning)
    }

    fn may_replace(&self, new: &[u8]) -> bool {
        let could_be_earlier =
            fs::metadata(&self.path).is_ok_and(|old| old.len() <= 16 * new.len() as u64);
        could_be_earlier
            && fs::read(&self.path).is_ok_and(|old| {
                new.starts_with(&old)
                    || (!self.is_source && without_values(&old) == without_values(new))
            })
    }

    fn keep_copy(&self) -> Result<PathBuf> {
        let named = |number: u32| {
            let mut name = self.path.clone().into_os_string();
            name.push(if number == 1 {
                ".bak".to_owned()
            } else {
                format!(".{number}.bak")
            });
            PathBuf::from(name)
        };
        let copy = (1..)
            .map(named)
            .find(|copy| copy.symlink_metadata().is_err())
            .unwrap_or_default();
        fs::copy(&self.path, &copy).map_err(|cause| Error::writing(&copy, cause))?;
        Ok(copy)
    }
}

/// The words and signs of a text, with a mark for each number.
fn without_values(text: &[u8]) -> Vec<&[u8]> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.+-".contains(byte);
    let is_number =
        |word: &[u8]| str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok());
    let words = text.chunk_by(|one, next| is_part(one) && is_part(next));
    words
        .map(|word| if is_number(word) { &b"0"[..] } else { word })
        .collect()
}
