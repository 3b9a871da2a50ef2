//! Where the games of a run or a match are written.

use std::path::Path;

use crate::arena::{GameFile, GameFileMark};
use crate::error::{Error, Result};
use crate::formats::pgn::check_can_append;
use crate::plan::Plan;
use crate::store::check_is_not_of_run;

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

/// The file of the run in `folder`, if its plan has one.
pub(super) fn open(
    plan: &Plan,
    folder: &Path,
    mark: Option<GameFileMark>,
) -> Result<Option<GameFile>> {
    let (Some(path), Some(games)) = (&plan.config().pgn, plan.task.games()) else {
        return Ok(None);
    };
    check(path, games.book.as_deref(), None)?;
    let name = plan.engine(games)?.own_name(&plan.space.start())?;
    GameFile::open(path, vec![name], plan.tuned(), Some(folder), mark).map(Some)
}
