//! Does the work under a display, then concludes or says how to go on.

use std::path::Path;
use std::time::{Duration, Instant};

use super::display::Display;
use super::{conclusion, output};
use crate::base::error::Result;
use crate::base::ledger::Entry;
use crate::report::page;
use crate::report::words::Vocabulary;
use crate::run::store::{MatchResult, shell_word};
use crate::run::{Observer, Resources, Run, RunView, Standalone};

/// After writing the page, this many times as long goes to the run, which keeps its share under 1%.
const REST: u32 = 200;
const SHORTEST_REST: Duration = Duration::from_secs(5);

pub(super) fn run_with_progress(mut run: Run, resources: &Resources, json: bool) -> Result<()> {
    let folder = run.folder().to_owned();
    let mut observer = ProgressObserver {
        display: Display::of_run(run.view(), resources.meter.clone()),
        page_due: Instant::now(),
        has_warned: false,
    };
    observer.saved(&folder);
    let outcome = run.work(&mut observer);
    let saved = Vocabulary::of(&run.plan.task).count(run.saved_count());
    drop((observer, run));
    let command = resume_command(&folder, resources);
    let hint = format!("the run is saved after {saved}; go on with: {command}");
    leave(&folder, outcome.map_err(|error| error.hint(hint)), json)
}

pub(super) fn resume_command(folder: &Path, resources: &Resources) -> String {
    format!(
        "highlander resume {}{}",
        shell_word(folder),
        resources.flags
    )
}

/// Gives what was played, and how the match ended.
pub(super) fn play_with_progress(
    standalone: &Standalone,
    resources: &Resources,
) -> (MatchResult, Result<()>) {
    let mut result = MatchResult::default();
    let mut display = Display::of_match(0, standalone.length, resources.meter.clone());
    let outcome = standalone.play(&mut result, resources, &mut display);
    (result, outcome)
}

/// Brings the page up to date however the work ended. The run's lock must have been let go.
pub(super) fn leave(folder: &Path, outcome: Result<()>, json: bool) -> Result<()> {
    if outcome.is_err() {
        output::warn(page::refresh(folder).err());
    }
    outcome.and_then(|()| conclusion::conclude(folder, json))
}

/// Keeps the display and the page in step with a run.
struct ProgressObserver {
    display: Display,
    page_due: Instant,
    has_warned: bool,
}

impl Observer for ProgressObserver {
    fn stepped(&mut self, view: RunView<'_>, entries: &[Entry]) {
        self.display.stepped(view, entries);
    }

    fn warn(&mut self, warning: &str) {
        self.display.warn(warning);
    }

    fn saved(&mut self, folder: &Path) {
        let began = Instant::now();
        if began < self.page_due {
            return;
        }
        if let Err(error) = page::refresh(folder)
            && !std::mem::replace(&mut self.has_warned, true)
        {
            self.warn(&format!("{error}; the run goes on without its page"));
        }
        self.page_due = Instant::now() + (REST * began.elapsed()).max(SHORTEST_REST);
    }
}
