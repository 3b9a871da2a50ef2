//! What a user may set, as data. A field here is a key of the TOML config and, unless it has
//! `arg(skip)`, a flag of `tune` with its doc comment for help.

pub(crate) mod flags;
mod inherit;
mod parameter;
mod paths;
mod source;
mod values;
pub(crate) mod weights;

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::span::Span;
use crate::chess::game::{DrawRule, Limit, ResignRule, Rules, TimeControl};
use crate::tune::strategy;
use flags::on_or_off;
pub(crate) use parameter::{ChoicesConfig, ParameterConfig, ScaleName};
pub(crate) use source::Source;
pub(crate) use values::{LimitSpec, Literal, Number, OptionValue, Seed};

/// The version of the config format, which the copy in a run folder states.
pub(crate) const FORMAT: u32 = 1;
pub(crate) const DEFAULT_SEED: u64 = 1;
/// The limit of the embedded engine's games.
pub(crate) const DEFAULT_LIMIT: Limit = Limit::Nodes(300);

/// A config as it is written. docs/configuration.md explains each key.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    #[arg(skip)]
    pub format: Option<u32>,
    #[arg(skip)]
    pub games: Option<u64>,
    #[arg(skip)]
    pub evaluations: Option<u64>,
    #[arg(skip)]
    pub time: Option<Span>,
    /// The source of all chance [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<Seed>,
    #[arg(skip)]
    pub threads: Option<usize>,
    /// The run folder, which must be new or empty [default: a new one under results/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Add the games to this file, with the values in play
    #[arg(long, value_name = "FILE")]
    pub pgn: Option<PathBuf>,
    /// How the next parent is chosen [default: heir; portfolio for an exact command]
    #[arg(long)]
    pub strategy: Option<super::Kind>,
    /// The limit at which the engine is meant to be strong: nodes=N, depth=N, movetime=MS or tc=10+0.1
    ///
    /// Children, challenges and the proof are judged there. The trials of a fitted child are played at a cheaper limit, which a flag such as --nodes may name.
    #[arg(long, value_name = "LIMIT")]
    pub target: Option<LimitSpec>,
    /// The last of these is the limit of a fitted child's trials.
    #[arg(skip)]
    pub ladder: Vec<Rung>,
    /// A higher limit, at which the champion must not be shown weaker than the start.
    #[arg(skip)]
    pub check: Option<Rung>,
    /// Whether a child fitted to the run's games competes [default: on under heir, where it pays]
    #[arg(long, value_parser = on_or_off())]
    pub fitted_child: Option<bool>,
    /// Seek the lowest score [default: the highest]
    #[arg(
        long,
        num_args = 0,
        default_missing_value = "true",
        help_heading = "Any program"
    )]
    pub minimize: Option<bool>,
    /// The same values can give different scores, so a gain needs a proof
    #[arg(
        long,
        num_args = 0,
        default_missing_value = "true",
        help_heading = "Any program"
    )]
    pub noisy: Option<bool>,
    /// What the best values must meet, as in 'a + b <= 10'; it may name results of a program that answers in JSON, and may be repeated
    #[arg(
        long,
        value_name = "CONDITION",
        allow_hyphen_values = true,
        help_heading = "Any program"
    )]
    pub require: Vec<String>,
    /// Marks a run that the library began.
    #[arg(skip)]
    pub closure: Option<bool>,
    #[arg(skip)]
    pub checkpoint_seconds: Option<f64>,
    /// default, material, a weight file, a run folder, or NAME=VALUE,NAME=VALUE
    #[arg(long, value_name = "WEIGHTS")]
    pub start: Option<String>,
    /// Parameters and their ranges, as OpenBench, fishtest or weather-factory write them
    #[arg(long, value_name = "FILE")]
    pub params: Option<PathBuf>,
    /// Tune only the weights that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<String>,
    /// Leave the weights that match as they are; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub skip: Vec<String>,
    #[arg(skip)]
    pub play: Play,
    #[arg(skip)]
    pub method: strategy::Settings,
    #[arg(skip)]
    pub engine: Option<EngineConfig>,
    #[arg(skip)]
    pub command: Option<CommandConfig>,
    #[arg(skip)]
    pub fit: Option<FitConfig>,
    #[arg(skip)]
    pub parameters: IndexMap<String, ParameterConfig>,
    #[arg(skip)]
    pub fixed: IndexMap<String, Literal>,
    /// What was said of the fixed ones besides their values, for an export to pass on.
    #[arg(skip)]
    pub held: IndexMap<String, ParameterConfig>,
    /// The values that proofs are played against, where they are not the parameters' own.
    #[arg(skip)]
    pub baseline: IndexMap<String, Number>,
    /// The parameters that changed no search in the preflight.
    #[arg(skip)]
    pub unseen: Vec<String>,
    /// The values that weights had before the run: the engine's own, and those of earlier runs.
    #[arg(skip)]
    pub former: IndexMap<String, Vec<Number>>,
    /// The fixed weights, and the keys that could have been left to us, that the user gave. `--from`
    /// keeps those, and chooses the others again.
    #[arg(skip)]
    pub given: Vec<String>,
    /// The patterns that chose the parameters, if no list did, for `--from` to choose by again.
    #[arg(skip)]
    pub selection: Option<Selection>,
    #[arg(skip)]
    #[serde(skip)]
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rung {
    pub limit: LimitSpec,
    /// In games at the target.
    pub cost: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Selection {
    pub only: Vec<String>,
    pub skip: Vec<String>,
}

/// The `[play]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Play")]
pub(crate) struct Play {
    /// Nodes a move
    #[arg(long, value_name = "N", group = "limit")]
    pub nodes: Option<u64>,
    /// Depth of every search
    #[arg(long, value_name = "N", group = "limit")]
    pub depth: Option<u32>,
    /// Milliseconds a move
    #[arg(long, value_name = "MS", group = "limit")]
    pub movetime: Option<u64>,
    /// A clock: seconds and increment, as in 1+0.01 or 40/60
    #[arg(long, group = "limit")]
    pub tc: Option<TimeControl>,
    /// Openings in EPD, FEN or PGN, also zipped or gzipped [default: the built-in book]
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// End games whose result both players agree on [default: on]
    #[arg(long, value_parser = on_or_off())]
    pub adjudicate: Option<bool>,
    /// A game is won after MOVES moves each that both players score at CP or beyond; or off [default: 3,600]
    #[arg(long, value_name = "MOVES,CP")]
    pub resign: Option<ResignRule>,
    /// From FROM_MOVE on, a game is drawn after MOVES moves each within CP; or off [default: 34,8,20]
    #[arg(long, value_name = "FROM_MOVE,MOVES,CP")]
    pub draw: Option<DrawRule>,
}

impl Play {
    pub fn limit(&self) -> Result<Option<Limit>> {
        let limits = [
            self.nodes.map(Limit::Nodes),
            self.depth.map(Limit::Depth),
            self.movetime
                .map(Duration::from_millis)
                .map(Limit::MoveTime),
            self.tc.map(Limit::Clock),
        ];
        let mut given = limits.into_iter().flatten();
        match (given.next(), given.next()) {
            (limit, None) => limit.map(Limit::checked).transpose().map_err(Error::input),
            _ => Err(Error::input(
                "give only one of nodes, depth, movetime and tc",
            )),
        }
    }

    pub fn set_limit(&mut self, limit: Limit) {
        (self.nodes, self.depth, self.movetime, self.tc) = Default::default();
        match limit {
            Limit::Nodes(nodes) => self.nodes = Some(nodes),
            Limit::Depth(depth) => self.depth = Some(depth),
            Limit::MoveTime(time) => self.movetime = Some(time.as_millis() as u64),
            Limit::Clock(control) => self.tc = Some(control),
        }
    }

    fn without_limit(mut self) -> Self {
        (self.nodes, self.depth, self.movetime, self.tc) = Default::default();
        self
    }

    fn has_thresholds(&self) -> bool {
        self.resign.is_some() || self.draw.is_some()
    }

    /// The key to blame when there are no `rules`.
    pub fn doubtful_key(&self) -> &'static str {
        match (self.limit(), self.movetime, self.depth) {
            (Ok(_), ..) => "play.adjudicate",
            (_, Some(_), _) => "play.movetime",
            (_, _, Some(_)) => "play.depth",
            _ => "play.nodes",
        }
    }

    pub fn rules(&self) -> Result<Rules> {
        let limit = self.limit()?.unwrap_or(DEFAULT_LIMIT);
        if self.adjudicate == Some(false) && self.has_thresholds() {
            return Err(
                Error::input("adjudicate is off, so resign and draw would do nothing")
                    .hint("to have only one of them, leave adjudicate on and set the other to off"),
            );
        }
        Ok(Rules {
            adjudicate: self.adjudicate.unwrap_or(true),
            resign: self.resign.unwrap_or_default(),
            draw: self.draw.unwrap_or_default(),
            ..Rules::new(limit)
        })
    }
}

/// The `[engine]` table.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
#[serde(deny_unknown_fields)]
pub(crate) struct EngineConfig {
    /// A UCI engine to tune in place of the embedded one
    #[arg(id = "engine", long, value_name = "CMD", required = false)]
    pub command: String,
    /// Tune the numbers in this file of the engine's source; may be repeated
    #[arg(id = "source", long, value_name = "FILE")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<PathBuf>,
    /// With --source, the shell command that builds a copy of this folder
    #[arg(long, value_name = "CMD")]
    pub build: Option<String>,
    /// Whether each build begins in a new copy.
    #[arg(skip)]
    pub clean: Option<bool>,
    /// The most builds that the fitted child's probes may have.
    #[arg(skip)]
    pub probe_builds: Option<usize>,
    #[arg(skip)]
    #[serde(skip)]
    pub builder: Option<std::sync::Arc<crate::source::Builder>>,
    #[arg(skip)]
    pub folder: Option<PathBuf>,
    #[arg(skip)]
    pub template: Option<PathBuf>,
    #[arg(skip)]
    pub reuse: Option<bool>,
    /// Do not check the engine first
    #[arg(long = "no-preflight", num_args = 0, default_missing_value = "false")]
    pub preflight: Option<bool>,
    #[arg(skip)]
    pub timeout: Option<Span>,
    /// The megabytes of `Hash` under a limit that cannot fill more.
    #[arg(skip)]
    pub small_hash: Option<Number>,
    #[arg(skip)]
    #[serde(default)]
    pub options: IndexMap<String, OptionValue>,
}

/// The `[command]` table.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
#[serde(deny_unknown_fields)]
#[command(next_help_heading = "Any program")]
pub(crate) struct CommandConfig {
    /// A program that is given the values, as JSON on its input and for {name} in its arguments, and prints a score last
    #[arg(id = "command", long, value_name = "CMD", required = false)]
    pub run: String,
    #[arg(skip)]
    pub folder: Option<PathBuf>,
    /// How long one evaluation may take, as in 30s [default: 10m]; or an answer of --engine [default: 20s]
    #[arg(long, value_name = "TIME")]
    pub timeout: Option<Span>,
    /// Keep one process a thread, which answers each line of JSON with one line
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub persistent: Option<bool>,
}

/// The `[fit]` table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FitConfig {
    pub data: PathBuf,
    /// The formula, unless the command makes the predictions.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub model: String,
    /// The columns that the command predicts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub response: Vec<String>,
    pub weights: Option<String>,
    /// Whether outliers count for less than their squares.
    pub robust: Option<bool>,
}

impl Config {
    /// Whether there is no command, formula or closure to measure. `plan::Task` tells the rest.
    pub fn plays_games(&self) -> bool {
        self.command.is_none() && self.fit.is_none() && self.closure != Some(true)
    }

    pub fn budget(&self) -> Option<Budget> {
        let count = self.games.or(self.evaluations).map(Budget::Count);
        self.time.map(Budget::Time).or(count)
    }

    pub fn set_budget(&mut self, budget: Budget) {
        (self.games, self.evaluations, self.time) = match budget {
            Budget::Count(games) if self.plays_games() => (Some(games), None, None),
            Budget::Count(count) => (None, Some(count), None),
            Budget::Time(span) => (None, None, Some(span)),
        };
    }

    /// What to call the start, before it is resolved into values.
    pub fn start_name(&self) -> String {
        let has_values =
            self.params.is_some() || self.parameters.values().any(|given| given.value.is_some());
        let unnamed = match (has_values, &self.engine) {
            (true, _) => "the values listed with the parameters",
            (false, Some(_)) => "the engine's own values",
            (false, None) => "default",
        };
        self.start.clone().unwrap_or_else(|| unnamed.to_owned())
    }

    pub fn parse(path: &Path, text: String) -> Result<Self> {
        let source = Source::new(path, text);
        let mut config: Self = source.parse()?;
        config.source = source;
        Ok(config)
    }

    /// The config as TOML, with one line for each parameter.
    pub fn to_toml(&self) -> Result<String> {
        let unwritable = |cause| Error::input(format!("the settings cannot be saved: {cause}"));
        let mut head = toml::Table::try_from(self).map_err(unwritable)?;
        head.retain(|_, value| !value.as_array().is_some_and(Vec::is_empty));
        let lists = ["parameters", "fixed", "held", "baseline", "former"]
            .map(|key| (key, head.remove(key)));
        let mut text = toml::to_string(&head).map_err(unwritable)?;
        for (key, list) in &lists {
            if let Some(toml::Value::Table(list)) = list
                && !list.is_empty()
            {
                text += &format!("\n[{key}]\n");
                for (name, value) in list {
                    text += &format!("{} = {value}\n", serde_json::json!(name));
                }
            }
        }
        Ok(text)
    }
}
