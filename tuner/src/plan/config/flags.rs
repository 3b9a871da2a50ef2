//! Flags, and how they go over a config.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::{CommandConfig, Config, EngineConfig, OptionValue, Play};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::span::Span;
use crate::base::stats::{Length, Sprt, SprtModel};
use crate::system::CommandLine;

/// One to two minutes on two cores.
const DEMONSTRATION_GAMES: u64 = 16_000;

/// Those flags of a table that were given, kept until there is a table to put them over.
pub(crate) struct Given<Table>(ArgMatches, PhantomData<Table>);

impl<Table: Args> Given<Table> {
    pub fn over(&self, table: &mut Table) -> Result<()> {
        table.update_from_arg_matches(&self.0).map_err(Error::input)
    }
}

impl Given<Play> {
    pub fn has_limit(&self) -> Result<bool> {
        Ok(self.over_play(Play::default())?.limit()?.is_some())
    }

    /// `play` with these flags over it, of which a limit replaces one of any kind.
    pub fn over_play(&self, mut play: Play) -> Result<Play> {
        let mut given = Play::default();
        self.over(&mut given)?;
        if given.adjudicate == Some(false) {
            (play.resign, play.draw) = (None, None);
        } else if given.has_thresholds() {
            play.adjudicate = None;
        }
        self.over(&mut play)?;
        given.limit()?.inspect(|&limit| play.set_limit(limit));
        Ok(play)
    }
}

impl<Table> FromArgMatches for Given<Table> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

impl<Table: Args> Args for Given<Table> {
    fn augment_args(command: Command) -> Command {
        Table::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Table::augment_args_for_update(command)
    }
}

#[derive(Args)]
#[command(mut_arg("command", |command| command.conflicts_with("engine")))]
pub(crate) struct TuneFlags {
    /// A TOML config; flags override it
    config: Option<PathBuf>,
    /// Go on from this run's champion and evidence, though ranges, parameters or the engine have changed
    #[arg(long, value_name = "RUN")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    top: Given<Config>,
    #[command(flatten)]
    engine: Given<EngineConfig>,
    /// A UCI option for the engine; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = name_and_value)]
    options: Vec<(String, String)>,
    #[command(flatten)]
    command: Given<CommandConfig>,
    #[command(flatten)]
    play: Given<Play>,
}

impl TuneFlags {
    /// The flags over the config file over that of an `earlier` run, and whether that makes the demonstration.
    pub fn into_config(self, earlier: Option<&Config>) -> Result<(Config, bool)> {
        let file = self.config.as_deref().map(Config::read).transpose()?;
        let mut config = file.unwrap_or_default();
        let as_written = serde_json::json!(config);
        let has_new_limit = self.play.has_limit()? || self.top.0.contains_id("target");
        if let Some(mut earlier) = earlier.cloned() {
            if has_new_limit {
                (earlier.target, earlier.play) = (None, earlier.play.without_limit());
            }
            if self.engine.0.contains_id("engine") || self.command.0.contains_id("command") {
                earlier.working_folders().for_each(|folder| *folder = None);
            }
            let mut asked = config.clone();
            self.top.over(&mut asked)?;
            config.fill_from(&earlier, &asked);
        }
        if has_new_limit {
            (config.ladder, config.check) = (Vec::new(), None);
        }
        let anchored =
            |text: &str| CommandLine::parse(text, Path::new("")).map(|line| line.to_string());
        self.top.over(&mut config)?;
        if self.command.0.contains_id("command") {
            let command = config.command.get_or_insert_default();
            self.command.over(command)?;
            command.run = anchored(&command.run)?;
        } else if let Some(command) = &mut config.command {
            self.command.over(command)?;
        }
        if self.command.0.contains_id("persistent") && config.command.is_none() {
            return Err(Error::input("--persistent is for --command"));
        }
        self.budget.over(&mut config)?;
        config.play = self.play.over_play(config.play)?;
        if self.engine.0.contains_id("engine") {
            let engine = config.engine.get_or_insert_default();
            self.engine.over(engine)?;
            if engine.sources.is_empty() {
                engine.command = anchored(&engine.command)?;
            }
        } else if let Some(engine) = &mut config.engine {
            self.engine.over(engine)?;
        } else if ["source", "build"]
            .iter()
            .any(|id| self.engine.0.contains_id(id))
        {
            return Err(Error::input(
                "--source and --build need --engine, the command that runs what is built",
            ));
        }
        if let Some(&timeout) = self.command.0.get_one::<Span>("timeout") {
            match &mut config.engine {
                Some(engine) => engine.timeout = Some(timeout),
                None if config.command.is_some() => {}
                None => return Err(Error::input("--timeout is for --command or --engine")),
            }
        }
        for (name, value) in self.options {
            let Some(EngineConfig { options, .. }) = &mut config.engine else {
                return Err(Error::input("--option is for a UCI engine")
                    .hint("give --engine, or set weights with --start"));
            };
            options.retain(|other, _| !other.eq_ignore_ascii_case(&name));
            options.insert(name, OptionValue::Text(value));
        }
        let now = serde_json::json!(config);
        config.source.note_flags("", &as_written, &now);
        let is_demonstration = self.config.is_none()
            && earlier.is_none()
            && config.engine.is_none()
            && config.command.is_none()
            && config.start.is_none()
            && config.budget().is_none();
        if is_demonstration {
            (config.start, config.games) = (Some("material".to_owned()), Some(DEMONSTRATION_GAMES));
        }
        Ok((config, is_demonstration))
    }
}

#[derive(Args)]
#[group(multiple = false)]
pub(crate) struct BudgetFlags {
    /// The whole budget in games: tuning, challenges and proof
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The whole budget in evaluations of a command or a formula
    #[arg(long, value_name = "N")]
    evaluations: Option<u64>,
    /// The whole budget in running time, as in 8h or 1h30m
    #[arg(long)]
    time: Option<Span>,
}

impl BudgetFlags {
    /// The games, which are the only budget that a match has.
    pub fn of_match(&self) -> Result<Option<u64>> {
        match self.evaluations.is_some() || self.time.is_some() {
            true => Err(Error::input("a match has a length in games").hint("give --games")),
            false => Ok(self.games),
        }
    }

    /// Sets the budget, if one was given in a unit that suits the run.
    pub fn over(&self, config: &mut Config) -> Result<()> {
        match (config.plays_games(), self.games, self.evaluations) {
            (false, Some(_), _) => {
                Err(Error::input("this run plays no games").hint("give --evaluations"))
            }
            (true, _, Some(_)) => {
                Err(Error::input("--evaluations is for a command or a fit").hint("give --games"))
            }
            (_, games, evaluations) => {
                let count = games.or(evaluations).map(Budget::Count);
                let budget = count.or(self.time.map(Budget::Time));
                budget.inspect(|&budget| config.set_budget(budget));
                Ok(())
            }
        }
    }
}

#[derive(Args)]
pub(crate) struct LengthFlags {
    /// Games to play, rounded up to whole pairs; with --sprt, the most
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// Play until a sequential test decides between two hypotheses
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// The kind of Elo that --sprt is in [default: normalized]
    #[arg(long, requires = "sprt")]
    sprt_model: Option<SprtModel>,
    /// The chance that --sprt accepts ELO1 when ELO0 is true [default: 0.05]
    #[arg(long, value_name = "P", requires = "sprt", value_parser = error_rate)]
    alpha: Option<f64>,
    /// The chance that --sprt accepts ELO0 when ELO1 is true [default: 0.05]
    #[arg(long, value_name = "P", requires = "sprt", value_parser = error_rate)]
    beta: Option<f64>,
}

impl LengthFlags {
    pub fn length(&self, usual_games: u64) -> Result<Length> {
        let Some(text) = &self.sprt else {
            return Ok(Length::Pairs(self.games.unwrap_or(usual_games).div_ceil(2)));
        };
        let elos: Result<Vec<f64>, _> = text.split(',').map(|elo| elo.trim().parse()).collect();
        match elos.as_deref() {
            Ok(&[elo0, elo1]) if -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0 => {
                Ok(Length::Sprt(Sprt {
                    elo0,
                    elo1,
                    model: self.sprt_model.unwrap_or(SprtModel::Normalized),
                    risk: self.alpha.unwrap_or(Sprt::ERROR_RATE),
                    miss: self.beta.unwrap_or(Sprt::ERROR_RATE),
                    most_pairs: self.games.map(|games| games.div_ceil(2)),
                }))
            }
            _ => Err(Error::input(format!(
                "--sprt takes two Elo values within ±1000, the lower first, as in 0,5; not \"{text}\""
            ))),
        }
    }
}

fn error_rate(text: &str) -> Result<f64, String> {
    let rate = text.parse().ok().filter(|rate| (1e-9..0.5).contains(rate));
    rate.ok_or_else(|| "write a chance above 0 and below 0.5, as in 0.05".to_owned())
}

/// Parses the value of `--option`.
pub(crate) fn name_and_value(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() && !text.contains(char::is_control) => {
            Ok((name.trim().to_owned(), value.trim().to_owned()))
        }
        _ => Err("write NAME=VALUE".to_owned()),
    }
}

pub(super) fn on_or_off() -> impl TypedValueParser<Value = bool> {
    PossibleValuesParser::new(["on", "off"]).map(|word| word == "on")
}
