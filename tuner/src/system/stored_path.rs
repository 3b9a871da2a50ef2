//! Finds a file again whose path was stored elsewhere, perhaps on a system with other separators.

use std::path::{Path, PathBuf};

use super::command_line::program_at;
use super::platform::PROGRAM_ENDINGS;
use super::{disk, words};

/// A folder that was `then` and is `now`. It finds the files of what is kept there.
pub(crate) struct Move<'a> {
    then: &'a str,
    now: &'a Path,
    /// One for each path that was replaced.
    pub warnings: Vec<String>,
}

impl<'a> Move<'a> {
    pub fn new(then: &'a str, now: &'a Path) -> Self {
        let warnings = Vec::new();
        Self {
            then,
            now,
            warnings,
        }
    }

    fn follow(&mut self, path: &str) -> Option<PathBuf> {
        let moved = follow_move(path, self.then, self.now)?;
        let state = if Path::new(path).is_absolute() && Path::new(path).exists() {
            "stays behind"
        } else {
            "is gone"
        };
        let place = moved.display();
        let warning = format!("{path} {state}; taking it to have moved with the run, to {place}");
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
        Some(moved)
    }

    pub fn path(&mut self, path: &mut PathBuf) {
        if let Some(moved) = self.follow(&path.to_string_lossy()) {
            *path = moved;
        }
    }

    /// An argument or an option's value that may be a path, or `NAME=PATH`.
    pub fn word(&mut self, word: &mut String) {
        let starts = [Some(0), word.find('=').map(|at| at + 1)];
        let mut tries = starts.into_iter().flatten();
        if let Some((start, moved)) = tries.find_map(|at| Some((at, self.follow(&word[at..])?))) {
            word.replace_range(start.., &moved.to_string_lossy());
        }
    }

    pub fn command(&mut self, text: &mut String) {
        if let Some(mut command) = words::split(text) {
            command.iter_mut().for_each(|word| self.word(word));
            *text = words::join(&command);
        }
    }
}

/// The file that lies the same way from the folder `now` as the absolute `path` did from `then`,
/// if `path` is gone or was inside that folder: a copy must not write into its original.
fn follow_move(path: &str, then: &str, now: &Path) -> Option<PathBuf> {
    let is_there = |path: &Path| path.exists() || program_at(path).is_some();
    let (parts, home) = (parts(path)?, parts(then)?);
    // Windows would look for `/a/b` on whichever drive is the current one.
    if Path::new(path).is_absolute() && is_there(Path::new(path)) {
        let real = disk::real_path(Path::new(path)).ok()?;
        return Some(now.join(real.strip_prefix(then).ok()?)).filter(|copy| is_there(copy));
    }
    let is_foreign_program = is_of_windows(path) && PROGRAM_ENDINGS.is_empty();
    let shared = (0..=home.len()).rev().zip(now.ancestors());
    let places = shared.filter_map(|(length, root)| {
        let rest = parts.strip_prefix(&home[..length])?;
        Some(
            rest.iter()
                .fold(root.to_owned(), |path, part| path.join(part)),
        )
    });
    let own_build = |place: &Path| {
        let is_named_so = place
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("exe"));
        (is_foreign_program && is_named_so).then(|| place.with_extension(""))
    };
    places
        .flat_map(|place| [own_build(&place), Some(place)])
        .flatten()
        .find(|place| is_there(place))
}

fn is_of_windows(path: &str) -> bool {
    matches!(
        path.as_bytes(),
        [b'\\', b'\\', ..] | [_, b':', b'\\' | b'/', ..]
    )
}

/// The names along an absolute path. `Path` knows only this system's separators.
fn parts(path: &str) -> Option<Vec<&str>> {
    let separators: &[char] = match path {
        _ if is_of_windows(path) => &['\\', '/'],
        _ if path.starts_with('/') => &['/'],
        _ => return None,
    };
    let names = path.trim_start_matches(r"\\?\").split(separators);
    Some(names.filter(|name| !name.is_empty()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_found_again_whichever_system_stored_its_path() {
        let project = tempfile::tempdir().unwrap();
        let (run, book) = (
            project.path().join("results/run"),
            project.path().join("a.epd"),
        );
        let engine = project
            .path()
            .join(format!("mine{}", std::env::consts::EXE_SUFFIX));
        for file in [&book, &engine] {
            std::fs::write(file, "").unwrap();
        }
        for (then, path, found) in [
            ("/gone/me/results/run", "/gone/me/a.epd", Some(&book)),
            (
                r"\\?\Q:\my own\results\run",
                r"Q:\my own\a.epd",
                Some(&book),
            ),
            (
                r"Q:\my own\results\run",
                r"Q:\my own\mine.exe",
                Some(&engine),
            ),
            ("/gone/me/results/run", "/gone/me/b.epd", None),
            ("/gone/me/results/run", "a.epd", None),
            ("/gone/me/results/run", book.to_str().unwrap(), None),
        ] {
            assert_eq!(follow_move(path, then, &run).as_ref(), found, "{path}");
        }
    }
}
