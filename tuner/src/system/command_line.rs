//! A program and its arguments, split as a shell would, but not run by one.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::platform::{FINDS_PROGRAMS_HERE, PROGRAM_ENDINGS, THROUGH_A_SHELL};
use super::words;
use crate::base::error::{Error, Result};

const SCRIPT_EXTENSIONS: &str = "awk bat dll exe jar jl js lua m mjs php pl ps1 py r rb sh ts";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CommandLine {
    pub program: String,
    pub arguments: Vec<String>,
    /// Where it runs, if not in the current folder.
    folder: Option<PathBuf>,
}

impl CommandLine {
    /// Where it runs.
    pub fn folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new("."))
    }

    /// Splits `text`. The program's path, and arguments that name files, are taken from `base`
    /// and made to work from any folder.
    pub fn parse(text: &str, base: &Path) -> Result<Self> {
        // A path with spaces or backslashes needs no quotes when it is the whole command.
        let is_one_path = program_at(&base.join(text)).is_some();
        let mut words = if is_one_path {
            vec![text.to_owned()]
        } else {
            split(text)?
        }
        .into_iter();
        let program = words
            .next()
            .ok_or_else(|| Error::input("the command is empty"))?;
        Ok(Self {
            program,
            arguments: words.collect(),
            folder: None,
        }
        .anchored(base))
    }

    /// A command that runs in `folder`.
    pub fn in_folder(text: &str, folder: Option<&Path>) -> Result<Self> {
        Ok(Self {
            folder: folder.map(Path::to_owned),
            ..Self::parse(text, folder.unwrap_or(Path::new("")))?
        })
    }

    fn anchored(mut self, base: &Path) -> Self {
        let absolute = |word: &str| {
            let path = std::path::absolute(base.join(word)).ok()?;
            Some(path.to_str()?.to_owned())
        };
        if self.is_path()
            || (FINDS_PROGRAMS_HERE && program_at(&base.join(&self.program)).is_some())
        {
            self.program = absolute(&self.program).unwrap_or(self.program);
        }
        for argument in &mut self.arguments {
            // A bare word may be a subcommand that happens to be a file's name too.
            let names_file = argument.contains(['.', '/', '\\']) && base.join(&*argument).is_file();
            if let Some(path) = absolute(argument).filter(|_| names_file) {
                *argument = path;
            }
        }
        self
    }

    fn is_path(&self) -> bool {
        self.program.contains(std::path::is_separator)
    }

    /// The command, with each argument passed through `fill`.
    pub fn command(&self, fill: impl Fn(&str) -> String) -> Command {
        // The standard library tries no ending but `.exe`.
        let file = (!PROGRAM_ENDINGS.is_empty())
            .then(|| self.program_file())
            .flatten();
        let mut command = Command::new(file.unwrap_or_else(|| self.program.clone().into()));
        command.args(self.arguments.iter().map(|argument| fill(argument)));
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    /// Why the program did not start, and what to try.
    pub fn start_error(&self, cause: &std::io::Error) -> Error {
        use std::io::ErrorKind::{NotFound, PermissionDenied};
        let message = format!("cannot start `{}`: {cause}", self.program);
        match cause.kind() {
            NotFound if !self.is_path() && Path::new(&self.program).is_file() => {
                Error::input(message).hint(format!(
                    "for the file in this folder, write ./{}",
                    self.program
                ))
            }
            NotFound if is_for_a_shell(&self.program) => without_shell(message),
            NotFound => {
                Error::input(message).hint("give the program's path, or put it on the PATH")
            }
            PermissionDenied => {
                Error::input(message).hint("is it a program, and marked executable?")
            }
            _ => Error::failure(message),
        }
    }

    /// The program's file name, to call it by.
    pub fn short_name(&self) -> String {
        let name = Path::new(&self.program).file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    /// The program's file, if that can be found.
    pub fn program_file(&self) -> Option<PathBuf> {
        if self.is_path() {
            let path = PathBuf::from(&self.program);
            return program_at(&path).or(Some(path));
        }
        std::env::split_paths(&std::env::var_os("PATH")?)
            .find_map(|folder| program_at(&folder.join(&self.program)))
    }

    /// The first argument after any flags, if it is a file that the program may be interpreting.
    pub fn script(&self) -> Option<PathBuf> {
        let first = self.arguments.iter().find(|word| !word.starts_with('-'))?;
        Some(PathBuf::from(first))
            .filter(|path| path.is_file() && (!self.is_path() || is_script(path)))
    }
}

fn split(text: &str) -> Result<Vec<String>> {
    let words = words::split(text).ok_or_else(|| {
        Error::input(format!(
            "the command `{text}` has a quote that is never closed"
        ))
    })?;
    match words::shell_syntax(text) {
        Some(word) => Err(
            without_shell(format!("the command `{text}` has `{word}` in it"))
                .hint("to pass it to the program as it is, put it in quotes"),
        ),
        None => Ok(words),
    }
}

/// Whether a command's first word sets a variable, or is otherwise a shell's business.
fn is_for_a_shell(word: &str) -> bool {
    word.contains(['=', '~']) || ["cd", "exec", "export", "source", "time"].contains(&word)
}

fn without_shell(message: String) -> Error {
    Error::input(message).hint(format!(
        "no shell runs the command; for one, write it as {THROUGH_A_SHELL}, or put it in a script"
    ))
}

/// The file that `path` starts: on Windows, `mine` is `mine.exe`.
pub(super) fn program_at(path: &Path) -> Option<PathBuf> {
    let with = |ending: &&str| {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        PathBuf::from(name)
    };
    PROGRAM_ENDINGS
        .iter()
        .chain(&[""])
        .map(with)
        .find(|file| file.is_file())
}

fn is_script(path: &Path) -> bool {
    let is_named_so = |end: &std::ffi::OsStr| {
        (SCRIPT_EXTENSIONS.split(' ')).any(|known| end.eq_ignore_ascii_case(known))
    };
    let begins_so = || {
        let mut start = [0; 2];
        File::open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
            && start == *b"#!"
    };
    path.extension().is_some_and(is_named_so) || begins_so()
}

impl fmt::Display for CommandLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&words::join(
            std::iter::once(&self.program).chain(&self.arguments),
        ))
    }
}
