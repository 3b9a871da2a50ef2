//! The values of a run, with the warnings that they call for.

use std::path::Path;

use super::values::{Values, of_plan};
use crate::base::error::Result;
use crate::plan::config::weights;
use crate::run::store::{CANDIDATE_FILE, SavedRun};
use crate::run::{Observer, RunView};

pub(super) fn of_run(
    folder: &Path,
    wants_candidate: bool,
    observer: &mut dyn Observer,
) -> Result<Values> {
    let name = if wants_candidate {
        CANDIDATE_FILE
    } else {
        weights::BEST_FILE
    };
    let file = folder.join(name);
    let saved = match SavedRun::open(folder) {
        Ok(saved) => saved,
        // A folder that was passed on without its checkpoints still has its weights.
        Err(error) if file.is_file() => {
            observer.warn(&format!("{error}\n  exporting {} as it is", file.display()));
            return Values::of_file(&file, observer);
        }
        Err(error) => return Err(error),
    };
    saved.warnings.iter().for_each(|one| observer.warn(one));
    let (plan, state) = (&saved.plan, saved.state());
    if (RunView { plan, state }).has_no_values() {
        return Err(plan.requirements()?.unmet(state.ledger().spent.count));
    }
    let values = if wants_candidate {
        saved.state().champion()
    } else {
        let hint = "--candidate exports the champion, proven or not";
        (saved.doubt()).inspect(|doubt| observer.warn(&format!("{doubt}; {hint}")));
        &saved.state().ledger().best
    };
    if !saved.is_running() && saved.is_edited(name, values) {
        observer.warn(&format!(
            "{} differs from the run's checkpoint, whose values these are; name the file to export it",
            file.display()
        ));
    }
    let all = of_plan(&saved.plan, values)?;
    Ok(Values {
        given: all.clone(),
        all,
        run: Some(saved),
    })
}
