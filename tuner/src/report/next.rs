//! The commands to type next.

use std::path::Path;

use super::{Report, Status};
use crate::base::budget::Budget;
use crate::base::span::Span;
use crate::plan::config::weights::BEST_FILE;
use crate::run::store::shell_word;

/// A command, and what it is for.
pub(crate) struct Step {
    pub purpose: &'static str,
    pub command: String,
}

impl Report {
    pub fn next_steps(&self) -> Vec<Step> {
        match self.status() {
            Status::Running => vec![self.step("See how it is doing", "status", "")],
            Status::Stopped => vec![self.go_on()],
            Status::Improved | Status::Unproven => self.account().next_steps(),
        }
    }

    /// The run folder as a command's argument.
    pub(super) fn folder_word(&self) -> String {
        path_word(&self.saved.path)
    }

    /// A step that gives this run's folder and `flags` to a subcommand.
    pub(super) fn step(&self, purpose: &'static str, subcommand: &str, flags: &str) -> Step {
        let command = format!("highlander {subcommand} {}{flags}", self.folder_word());
        Step { purpose, command }
    }

    pub(super) fn ways_to_use(&self) -> Vec<Step> {
        let export = |purpose, flags: &str| self.step(purpose, "export", flags);
        let Some(games) = self.task().games() else {
            let purpose = "Print the values (also as c, rust or toml)";
            return vec![export(purpose, " --format json")];
        };
        match games.engine.as_ref().map(|engine| &engine.template) {
            None => {
                let purpose = "Play with the weights, by sending this to highlander-engine";
                let file = self.saved.path.join(BEST_FILE);
                let command = format!("setoption name WeightsFile value {}", file.display());
                let build = "Build them into the engine, in Highlander's source tree";
                let build = export(build, " --output engine/weights/default.toml");
                vec![Step { purpose, command }, build]
            }
            Some(Some(template)) => {
                let flags = format!(" --template {}", path_word(template));
                vec![export("Fill your template with the weights", &flags)]
            }
            Some(None) if games.engine.iter().any(|one| one.builder.is_some()) => {
                vec![export("Write the weights into your source", " --update")]
            }
            Some(None) => {
                let purpose =
                    "Print the weights for your engine (also as c, rust, json or openbench)";
                let update = export(
                    "Write the weights into your source or parameter file",
                    " --update FILE",
                );
                vec![export(purpose, " --format uci"), update]
            }
        }
    }

    pub(super) fn go_on(&self) -> Step {
        let state = self.ledger();
        if !state.finished {
            return self.step("Go on from where it stopped", "resume", "");
        }
        let total = match self.saved.plan.budget {
            Budget::Count(count) => {
                format!("--{} {}", self.vocabulary.unit, count.saturating_mul(2))
            }
            Budget::Time(span) => format!(
                "--time {}",
                Span((2.0 * span.0.max(state.spent.seconds.floor())).ceil())
            ),
        };
        self.step("Tune for as long again", "resume", &format!(" {total}"))
    }
}

/// A path as an argument that cannot be taken for a flag, or for built-in weights.
pub(super) fn path_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    match text.starts_with('-') || crate::plan::config::weights::is_built_in(&text) {
        true => shell_word(&Path::new(".").join(path)),
        false => shell_word(path),
    }
}
