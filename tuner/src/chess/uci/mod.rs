//! Other people's engines, spoken to in UCI.

mod greeting;
pub(crate) mod option_names;
mod options;
mod player;
pub(crate) mod preflight;
mod protocol;
mod scorer;
pub(crate) mod screen;
mod session;
#[cfg(test)]
mod tests;
mod transcript;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::game::Limit;
use crate::formats::cells::with_point;
use crate::formats::template::Template;
use crate::source::Builder;
use crate::system::CommandLine;
pub(crate) use greeting::Greeting;
pub(crate) use options::{Declaration, OptionKind};
pub(crate) use player::UciPlayer;
pub(crate) use scorer::{Query, Question, Scorer};
pub(crate) use transcript::log_to;

/// Where the path of a file of weights goes in an engine's arguments or options.
pub(crate) const PATH_PLACEHOLDER: &str = "{weights}";

/// How long a short search is waited for, when an engine may not know that way to ask for one.
const TRIAL_PATIENCE: Duration = Duration::from_secs(3);
const HASH: &str = "Hash";
const CHESS960: &str = "UCI_Chess960";

/// How to start an engine and give it weights.
#[derive(Clone, Debug)]
pub(crate) struct UciEngine {
    pub command: CommandLine,
    /// The user's options, sent before the weights.
    pub options: Vec<(String, String)>,
    /// Weights that are the same for every player.
    pub fixed: Vec<(String, f64)>,
    /// The names of the values that each player brings.
    pub tuned: Vec<String>,
    /// The names of the weights that are real numbers, whatever their value.
    pub reals: BTreeSet<String>,
    /// The text and file extension of the weight file, for an engine that reads one.
    pub file: Option<(Template, String)>,
    /// What makes the engine, if its weights are in its source.
    pub builder: Option<Arc<Builder>>,
    /// Whether a process that has played may be given other weights; if it is built, other games.
    pub reuse: bool,
    /// How long the engine may take over an answer that no clock limits.
    pub timeout: Duration,
    /// Whether one of its processes has outstayed its `quit`.
    pub ignores_quit: Arc<AtomicBool>,
}

impl UciEngine {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);

    /// An engine at its own weights.
    pub fn new(command: CommandLine, options: Vec<(String, String)>) -> Self {
        Self {
            command,
            options,
            fixed: Vec::new(),
            tuned: Vec::new(),
            reals: BTreeSet::new(),
            file: None,
            builder: None,
            reuse: false,
            timeout: Self::DEFAULT_TIMEOUT,
            ignores_quit: Arc::default(),
        }
    }

    /// Whether its weights are sent as options, to a process that is running.
    pub fn takes_options(&self) -> bool {
        self.file.is_none() && self.builder.is_none()
    }

    /// The value that the user gave this option, the last if several.
    pub fn option(&self, name: &str) -> Option<&str> {
        let mut options = self.options.iter();
        let found = options.rfind(|(given, _)| given.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Sets `Hash` for searches that cannot fill more, unless the user chose a size. Clearing a
    /// large table for every game and process can take longer than the game.
    pub fn shrink_table(&mut self, megabytes: f64, limit: Limit) {
        let is_chosen = (self.options.iter().map(|(name, _)| name))
            .chain(&self.tuned)
            .chain(self.fixed.iter().map(|(name, _)| name))
            .any(|name| name.eq_ignore_ascii_case(HASH));
        if matches!(limit, Limit::Nodes(..=10_000) | Limit::Depth(..=5)) && !is_chosen {
            self.options.push((HASH.to_owned(), megabytes.to_string()));
        }
    }

    /// Its name and all its settings, for the account of a fault.
    pub fn describe(&self, values: &[f64]) -> String {
        let options = (self.options.iter()).map(|(name, value)| format!("{name}={value}"));
        let weights = self.weights(values).into_iter();
        let settings: Vec<String> = options
            .chain(weights.map(|(name, value)| format!("{name}={value}")))
            .collect();
        match settings.is_empty() {
            true => format!("{} with its defaults", self.command.short_name()),
            false => format!("{} with {}", self.command.short_name(), settings.join(",")),
        }
    }

    /// A weight's value as the engine gets it.
    fn text(&self, name: &str, value: f64) -> String {
        let text = (value + 0.0).to_string();
        if self.reals.contains(name) {
            with_point(text)
        } else {
            text
        }
    }

    /// All weights by name, with the tuned ones at `values`.
    pub fn weights<'a>(&'a self, values: &[f64]) -> Vec<(&'a str, f64)> {
        let fixed = self
            .fixed
            .iter()
            .map(|(name, value)| (name.as_str(), *value));
        fixed
            .chain(
                self.tuned
                    .iter()
                    .map(String::as_str)
                    .zip(values.iter().copied()),
            )
            .collect()
    }
}
