//! The commands to type next.

use std::path::Path;

use super::{Report, Status};
use crate::chess::game::Limit;
use crate::plan::config::weights::BEST_FILE;
use crate::plan::config::{Budget, Span};
use crate::run::store::shell_word;

/// A further proof of so many games is advised even after a shorter run.
const AFFORDABLE_GAMES: f64 = 5000.0;

/// A command, and what it is for.
pub(crate) struct Step {
    pub purpose: &'static str,
    pub command: String,
}

impl Report {
    /// The run folder as a command's argument.
    pub(super) fn folder_word(&self) -> String {
        path_word(&self.saved.path)
    }

    pub fn next_steps(&self) -> Vec<Step> {
        match self.status() {
            Status::Running => vec![self.step("See how it is doing", "status", "")],
            Status::Stopped => vec![self.go_on()],
            _ if self.task().is_exact() => {
                let mut steps = self.ways_to_use();
                steps.extend(self.is_cut_short().then(|| self.go_on()));
                steps
            }
            Status::Improved => {
                let mut steps = self.ways_to_use();
                steps.extend(self.check_on_a_clock());
                steps.push(self.go_on());
                steps
            }
            Status::Unproven => {
                let mut steps = Vec::from_iter(self.settle());
                steps.push(self.go_on());
                if self.state().last_success().is_some() {
                    steps.push(self.step("Print the values that were proven", "export", ""));
                } else if !self.champion_is_start() {
                    steps.push(self.step("Print the unproven champion", "export", " --candidate"));
                }
                steps
            }
        }
    }

    /// A step that gives this run's folder and `flags` to a subcommand.
    fn step(&self, purpose: &'static str, subcommand: &str, flags: &str) -> Step {
        let command = format!("highlander {subcommand} {}{flags}", self.folder_word());
        Step { purpose, command }
    }

    fn ways_to_use(&self) -> Vec<Step> {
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

    /// A gain at fixed nodes or depth may be bought with time, or fade with depth.
    fn check_on_a_clock(&self) -> Option<Step> {
        let has_clock = matches!(
            self.task().games()?.rules.limit,
            Limit::Clock(_) | Limit::MoveTime(_)
        );
        if let Some(limit) = self.higher_limit().filter(|_| has_clock) {
            return Some(self.step(
                "Check that the gain holds at a higher limit",
                "prove",
                &format!(" {}", limit.flag()),
            ));
        }
        let purpose = "Check that the gain holds on a clock";
        (!has_clock && self.proof()?.limit.is_none())
            .then(|| self.step(purpose, "prove", " --tc 1+0.01"))
    }

    fn settle(&self) -> Option<Step> {
        // Only games can be proved again without tuning on, and past the run's own cost, tuning is
        // the better use of them.
        let count = self.task().games().and(self.state().count_to_settle())?;
        let affordable = self.state().spent.cost().max(AFFORDABLE_GAMES);
        let limit = self.proof()?.limit.as_deref().and_then(Limit::from_words);
        let limit = limit.map(|limit| format!(" {}", limit.flag()));
        let flags = format!(" --games {count}{}", limit.unwrap_or_default());
        let purpose = "Settle it: if the lead is real, this passes four times in five";
        (count as f64 <= affordable).then(|| self.step(purpose, "prove", &flags))
    }

    fn go_on(&self) -> Step {
        let state = self.state();
        if !state.finished {
            return self.step("Go on from where it stopped", "resume", "");
        }
        let total = match self.saved.plan.budget() {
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
