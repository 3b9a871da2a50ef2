//! The kind of a run, with the settings that only that kind has.

use std::fmt::Display;
use std::path::PathBuf;

use super::Plan;
use crate::base::error::{Error, Result};
use crate::base::span::Span;
use crate::chess::game::Rules;
use crate::function::Requirements;
use crate::minimize::regression::Regression;
use crate::plan::config::{CommandConfig, Config, EngineConfig, FitConfig, Play};
use crate::surrogate::MOST_COORDINATES;
use crate::system::CommandLine;

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub(crate) enum Task {
    Games(Games),
    /// The same values can give different scores, so a gain needs a proof.
    Noisy(BlackBox),
    /// The best score so far is its own proof.
    Exact(Exact),
}

#[derive(Clone, Debug)]
pub(crate) struct Games {
    /// None for the embedded engine.
    pub engine: Option<EngineConfig>,
    /// Those of the target.
    pub rules: Rules,
    pub book: Option<PathBuf>,
    pub fitted_child: bool,
}

/// A function of which only its scores are known.
#[derive(Clone, Debug)]
pub(crate) struct BlackBox {
    /// None for a closure, which only the program that began the run has.
    pub command: Option<CommandConfig>,
    pub minimize: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Exact {
    Score(BlackBox),
    Fit(FitConfig),
}

impl Task {
    /// The task that `config` describes. A key that is for another kind of task is refused.
    pub(super) fn of(config: &Config) -> Result<Self> {
        let refuse = |is_given: bool, key: &str, cause: &str| match is_given {
            true => Err(config
                .source
                .error(key, format!("{} {cause}", key.trim_start_matches("fit.")))),
            false => Ok(()),
        };
        let is_misplaced =
            !config.require.is_empty() && (config.plays_games() || config.fit.is_some());
        refuse(
            is_misplaced,
            "require",
            "is for a command that gives a score",
        )?;
        if config.plays_games() {
            let cause = "is for a command or a fit";
            refuse(config.evaluations.is_some(), "evaluations", cause)?;
            refuse(config.minimize.is_some(), "minimize", cause)?;
            refuse(config.noisy.is_some(), "noisy", cause)?;
            let limit_key = config.play.doubtful_key();
            let rules = config.play.rules().map(|rules| Rules {
                limit: config.target.map_or(rules.limit, |target| target.0),
                ..rules
            });
            return Ok(Self::Games(Games {
                engine: config.engine.clone(),
                rules: rules.map_err(|error| config.source.error(limit_key, error))?,
                book: config.play.book.clone(),
                fitted_child: config.fitted_child == Some(true),
            }));
        }
        let (cause, has_play) = (
            "is for runs that play games",
            config.play != Play::default(),
        );
        refuse(config.engine.is_some(), "engine", cause)?;
        refuse(config.target.is_some(), "target", cause)?;
        refuse(!config.ladder.is_empty(), "ladder", cause)?;
        refuse(config.check.is_some(), "check", cause)?;
        refuse(config.pgn.is_some(), "pgn", cause)?;
        refuse(has_play, "a limit, a book or adjudication", cause)?;
        refuse(config.fitted_child == Some(true), "fitted_child", cause)?;
        let cause = "is for runs that play them; give evaluations";
        refuse(config.games.is_some(), "games", cause)?;
        let function = BlackBox {
            command: config.command.clone(),
            minimize: config.minimize == Some(true),
        };
        match (&config.fit, config.noisy == Some(true)) {
            (None, true) => Ok(Self::Noisy(function)),
            (None, false) => Ok(Self::Exact(Exact::Score(function))),
            (Some(fit), is_noisy) => {
                let cause = "and a model cannot both be given";
                refuse(
                    config.command.is_some() && !fit.model.is_empty(),
                    "command",
                    cause,
                )?;
                let cause = "or else a command must make a fit's predictions";
                refuse(
                    config.command.is_none() && fit.model.is_empty(),
                    "fit.model",
                    cause,
                )?;
                let cause = "names the columns that a command predicts, and is needed just then";
                refuse(
                    config.command.is_some() == fit.response.is_empty(),
                    "fit.response",
                    cause,
                )?;
                refuse(
                    is_noisy,
                    "noisy",
                    "is not for a fit, whose residual is exact",
                )?;
                let cause = "cannot be turned off for a fit";
                refuse(config.minimize == Some(false), "minimize", cause)?;
                Ok(Self::Exact(Exact::Fit(fit.clone())))
            }
        }
    }

    /// What the budget counts.
    pub fn unit(&self) -> &'static str {
        self.games().map_or("evaluations", |_| "games")
    }

    pub fn games(&self) -> Option<&Games> {
        match self {
            Self::Games(games) => Some(games),
            Self::Noisy(_) | Self::Exact(_) => None,
        }
    }

    pub fn is_embedded(&self) -> bool {
        matches!(self, Self::Games(Games { engine: None, .. }))
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_))
    }
}

impl FitConfig {
    /// Whether what it makes small is the residual sum of squares.
    pub fn is_plain(&self) -> bool {
        self.robust != Some(true) && self.response.len() <= 1
    }
}

impl CommandConfig {
    pub fn is_persistent(&self) -> bool {
        self.persistent == Some(true)
    }

    pub fn timeout(&self) -> Span {
        self.timeout.unwrap_or(Span(600.0))
    }

    pub fn command_line(&self) -> Result<CommandLine> {
        CommandLine::in_folder(&self.run, self.folder.as_deref())
    }
}

impl Plan {
    pub fn requirements(&self) -> Result<Requirements> {
        let (mut all, is_noisy) = (Requirements::default(), !self.task.is_exact());
        for text in &self.config.require {
            let refusal = |cause: &dyn Display| self.config.source.error_in("require", text, cause);
            (all.add(text, &self.space, &self.fixed())).map_err(|error| refusal(&error))?;
            let Some(name) = all.results.first() else {
                if is_noisy && self.surrogate().is_none() {
                    let cause = format!(
                        "with noise, require is for heir and {MOST_COORDINATES} parameters at most, with a choice counted once for each possibility"
                    );
                    return Err(refusal(&cause));
                } else if is_noisy
                    && all.breach(&self.space.start()) + all.breach(&self.first_values()) > 0.0
                {
                    let error = refusal(&format!("the start breaks {text}"));
                    return Err(error.hint("a noisy run proves its gain over the start, so begin with values that may be run"));
                }
                continue;
            };
            if self.config.command.is_none() || is_noisy {
                let error = refusal(&format!(
                    "\"{name}\" in {text} is no parameter, and only an exact program's results can be required"
                ));
                return Err(error.suggest(name, self.space.iter().map(|one| one.name.as_str())));
            }
        }
        Ok(all)
    }

    /// What a fit's predictions come from, in words.
    pub fn model_name<'a>(&'a self, fit: &'a FitConfig) -> &'a str {
        (self.config.command.as_ref()).map_or(&fit.model, |command| &command.run)
    }

    /// The model bound to its data, which is read only once.
    pub fn regression(&self, fit: &FitConfig) -> Result<Regression> {
        if let Some(loaded) = self.regression.get() {
            return Ok(loaded.clone());
        }
        let mut loaded = match self.config.command {
            Some(_) => Regression::of_columns(
                &fit.data,
                &fit.response,
                fit.weights.as_deref(),
                self.space.len(),
            )?,
            None => self.formula(fit)?,
        };
        loaded.is_robust = fit.robust == Some(true);
        Ok(self.regression.get_or_init(|| loaded).clone())
    }

    /// It must be defined at the start.
    fn formula(&self, fit: &FitConfig) -> Result<Regression> {
        let names: Vec<_> = self.space.iter().map(|one| one.name.as_str()).collect();
        let (weights, fixed) = (fit.weights.as_deref(), self.fixed());
        let regression = Regression::load(&fit.data, &fit.model, weights, &names, &fixed)?;
        let start = self.space.start();
        let fitted = regression.fitted(&start);
        if regression.loss(&fitted).is_finite() {
            return Ok(regression);
        }
        let sizes = fitted.into_iter().zip(regression.lines());
        let (value, line) = sizes
            .min_by(|a, b| b.0.abs().total_cmp(&a.0.abs()))
            .unwrap_or((f64::NAN, 1));
        let cause = format!("with the start values, the model gives {value:e} in this row");
        let hint = "start from values at which it is a moderate number in every row";
        Err(Error::at(&fit.data, line, cause).hint(hint))
    }
}
