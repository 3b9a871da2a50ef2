//! Where the games of a run or a match are written.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::chess::arena::{GameFile, GameFileMark};
use crate::formats::pgn::check_can_append;
use crate::plan::Plan;
use crate::run::store::{SavedRun, check_is_not_of_run};

/// Refuses a file that games would spoil, and creates nothing. `out` is a folder yet to be made.
pub(super) fn check(path: &Path, book: Option<&Path>, out: Option<&Path>) -> Result<()> {
    check_is_not_of_run(path)?;
    if path.exists()
        && book.is_some_and(|book| book.canonicalize().ok() == path.canonicalize().ok())
    {
        return Err(Error::in_file(path, "the games would be added to the book"));
    }
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_default();
    let folder = absolute(path).with_file_name("");
    if Some(&folder) == out.map(absolute).as_ref() {
        if path.extension().is_none_or(|extension| extension != "pgn") {
            return Err(Error::in_file(
                path,
                "in the run's folder, the name must end in .pgn",
            ));
        }
    } else if !folder.is_dir() || path.is_dir() {
        return Err(Error::in_file(path, "no file can be written there"));
    }
    check_can_append(path)
}

/// Sends further games to the run's own `folder` if that of `path` is gone, and says so.
pub(super) fn rehome(path: &mut PathBuf, folder: &Path) -> Option<String> {
    path.parent().filter(|parent| !parent.is_dir())?;
    let inside = folder.join(path.file_name()?).with_extension("pgn");
    let old = std::mem::replace(path, std::path::absolute(inside).ok()?);
    let (old, new) = (old.display(), path.display());
    Some(format!(
        "the folder of {old} is gone; further games go to {new}"
    ))
}

/// The file of a run that goes on in `folder`, which is its own or that of a branch.
pub(super) fn resume(saved: &mut SavedRun, folder: &Path) -> Result<Option<GameFile>> {
    let warning = (saved.plan)
        .edit(|config| Ok(config.pgn.as_mut().and_then(|path| rehome(path, folder))))?;
    saved.warnings.extend(warning);
    let home = (saved.checkpoint.home.as_ref()).filter(|_| saved.path == folder);
    let resumed = (saved.checkpoint.pgn).map(|mark| (mark, home.map_or(folder, Path::new)));
    open(&saved.plan, folder, resumed)
}

/// The file of the run in `folder`, if its plan has one.
pub(super) fn open(
    plan: &Plan,
    folder: &Path,
    resumed: Option<(GameFileMark, &Path)>,
) -> Result<Option<GameFile>> {
    let (Some(path), Some(games)) = (&plan.config().pgn, plan.task.games()) else {
        return Ok(None);
    };
    check(path, games.book.as_deref(), None)?;
    let name = plan.engine(games)?.own_name(&plan.space.start())?;
    GameFile::open(path, vec![name], plan.tuned(), Some(folder), resumed).map(Some)
}
