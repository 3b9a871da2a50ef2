//! Copies of a project, from its folder or from git. Nothing of the user's is written to.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::error::{Error, Result};
use crate::system::{Scratch, disk};

/// The most files and bytes of a project.
const MOST_FILES: usize = 100_000;
const MOST_BYTES: u64 = 2 << 30;

/// The files under `root`, by their paths from there, but for what `is_wanted` turns down.
pub(super) fn files(root: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let (mut found, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop().filter(|_| found.len() <= MOST_FILES) {
        for entry in fs::read_dir(root.join(&folder))
            .into_iter()
            .flatten()
            .flatten()
        {
            let (path, whole) = (folder.join(entry.file_name()), entry.path());
            // A link to a folder around it would never end.
            let is_loop = || {
                let real = |path: &Path| disk::real_path(path).unwrap_or_default();
                whole.is_symlink()
                    && (whole.ancestors().skip(1))
                        .any(|above| real(above).starts_with(real(&whole)))
            };
            match whole.is_dir() {
                _ if !is_wanted(&path) => {}
                true => folders.extend((!is_loop()).then_some(path)),
                false => found.extend(whole.is_file().then_some(path)),
            }
        }
    }
    found.sort();
    found
}

/// Makes the folders above `to`, and has `make` make it.
pub(super) fn create<T>(to: &Path, make: impl FnOnce(&Path) -> std::io::Result<T>) -> Result<T> {
    (fs::create_dir_all(to.parent().unwrap_or(to)).and_then(|()| make(to)))
        .map_err(|cause| Error::writing(to, cause))
}

/// Copies what links lead to, so that no write can go through one, and makes the copies writable.
fn copy_files(root: &Path, paths: &[PathBuf], to: &Path) -> Result<()> {
    paths.iter().try_for_each(|path| {
        crate::base::stop::check()?;
        let from = root.join(path);
        fs::File::open(&from).map_err(|cause| Error::in_file(&from, cause))?;
        create(&to.join(path), |to| {
            fs::copy(&from, to).and_then(|_| disk::make_writable(to))
        })
    })
}

pub(crate) fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    copy_files(from, &files(from, &|_| true), to)
}

/// The project in `root` as it is now: `sources`, and what git does not ignore, but for `results/`
/// and the folders of runs.
pub(crate) fn copy_project(root: &Path, sources: &[PathBuf]) -> Result<Scratch> {
    let is_wanted = |path: &Path| {
        let is_run = |folder: &Path| {
            ["lock", "checkpoints"].map(|name| root.join(folder).join(name).exists()) == [true; 2]
        };
        !path.starts_with("results") && !path.ends_with(".git") && !path.ancestors().any(is_run)
    };
    let mut paths = unignored(root).unwrap_or_default();
    paths.retain(|path| is_wanted(path));
    if paths.is_empty() {
        paths = files(root, &is_wanted);
    }
    paths.extend(Vec::from_iter(
        sources.iter().filter(|one| !paths.contains(one)).cloned(),
    ));
    let sizes = paths
        .iter()
        .filter_map(|path| root.join(path).metadata().ok());
    if paths.len() > MOST_FILES || sizes.map(|one| one.len()).sum::<u64>() > MOST_BYTES {
        let cause = format!(
            "the folder has more than the {MOST_FILES} files or {} GB that are copied",
            MOST_BYTES >> 30
        );
        return Err(Error::in_file(root, cause)
            .hint("run from the engine's own folder, or have git ignore the rest"));
    }
    let copy = Scratch::folder()?;
    copy_files(root, &paths, copy.path()).map(|()| copy)
}

/// The files that git tracks or would offer to, with those of submodules.
fn unignored(root: &Path) -> Result<Vec<PathBuf>> {
    let listed = git(
        root,
        &[
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
        ],
        None,
    )?;
    let mut paths = Vec::new();
    for path in listed.split_terminator('\0').map(Path::new) {
        let whole = root.join(path);
        let inside = match whole.is_dir() {
            true if whole.join(".git").exists() => unignored(&whole)?,
            true if whole.is_symlink()
                && disk::real_path(&whole).is_ok_and(|real| root.starts_with(real)) =>
            {
                Vec::new()
            }
            true => files(&whole, &|_| true),
            false => {
                paths.extend(whole.is_file().then(|| path.to_owned()));
                continue;
            }
        };
        paths.extend(inside.iter().map(|one| path.join(one)));
    }
    Ok(paths)
}

/// The folder `root` as `revision` has it.
pub(crate) fn copy_revision(root: &Path, revision: &str) -> Result<Scratch> {
    let commit = format!("{revision}^{{commit}}");
    let commit = git(
        root,
        &["rev-parse", "--verify", "--end-of-options", &commit],
        None,
    )
    .map_err(|error| {
        Error::input(format!("git has no revision \"{revision}\" here")).hint(error)
    })?;
    let copy = Scratch::folder()?;
    check_out(root, commit.trim(), copy.path()).map(|()| copy)
}

/// An index of our own keeps git from touching the user's.
fn check_out(root: &Path, commit: &str, to: &Path) -> Result<()> {
    let (tree, index) = (
        git(root, &["rev-parse", &format!("{commit}:./")], None)?,
        Scratch::folder()?,
    );
    let (tree, index) = (tree.trim(), index.path().join("index"));
    let work_tree = format!("--work-tree={}", to.display());
    git(root, &[&work_tree, "read-tree", tree], Some(&index))?;
    git(root, &[&work_tree, "checkout-index", "--all"], Some(&index))?;
    for line in git(root, &["ls-tree", "-rz", "--full-tree", tree], None)?.split('\0') {
        if let Some((commit, path)) = line
            .strip_prefix("160000 commit ")
            .and_then(|rest| rest.split_once('\t'))
            && root.join(path).join(".git").exists()
        {
            check_out(&root.join(path), commit, &to.join(path))?;
        }
    }
    Ok(())
}

fn git(folder: &Path, arguments: &[impl AsRef<OsStr>], index: Option<&Path>) -> Result<String> {
    let mut command = Command::new("git");
    command
        .current_dir(folder)
        .args(arguments)
        .envs(index.map(|path| ("GIT_INDEX_FILE", path)));
    let output = (command.env_remove(crate::system::TOKEN_VARIABLE).output())
        .map_err(|cause| Error::input(format!("cannot start `git`: {cause}")))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(Error::input(String::from_utf8_lossy(&output.stderr).trim())),
    }
}
