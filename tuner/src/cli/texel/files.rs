//! The files that `texel` reads and writes, and the match that proves its weights.

use std::path::{Path, PathBuf};

use super::subject::Subject;

use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::base::stats::Length;
use crate::chess::arena::thread_pool;

use crate::base::span::Span;
use crate::chess::openings::Book;
use crate::export::{Format, render};
use crate::plan::config::flags::name_and_value;
use crate::plan::config::{DEFAULT_SEED, Play};

use crate::run::Standalone;
use crate::run::store::{Output, doubt_about};
use crate::texel::{Collection, Fit, Offline, fit_offline};

#[derive(clap::Args)]
pub(crate) struct TexelFlags {
    /// Positions with results, or PGN; also zipped or gzipped
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The weights to start from, and to beat
    #[arg(long, value_name = "WEIGHTS", default_value = "default")]
    pub start: String,
    /// The weight file to write [default: a new one under results/]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Fit only the weights that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<String>,
    /// A UCI engine to fit in place of the embedded one
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
    /// The engine's parameters and their ranges [default: its spin options]
    #[arg(long, value_name = "FILE", requires = "engine")]
    pub params: Option<PathBuf>,
    /// A UCI option for the engine; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = name_and_value, requires = "engine")]
    pub options: Vec<(String, String)>,
    /// How long the engine may take over an answer [default: 20s]
    #[arg(long, value_name = "TIME", requires = "engine")]
    pub timeout: Option<Span>,
    /// Skip the checks of the engine, and allow options that it does not declare
    #[arg(long, requires = "engine")]
    pub no_preflight: bool,
    /// The labels score the side to move, not White
    #[arg(long)]
    side_to_move: bool,
    /// Use a random choice of this many quiet positions when there are more [default: 2000000; 100000 with --engine]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_positions: Option<u32>,
    /// Games of the proof; 0 leaves it out
    #[arg(long, value_name = "N", default_value_t = 2000)]
    games: u32,
    /// Threads for the fit and the games [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Chooses the openings of the proof, and the positions beyond --max-positions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    pub play: Play,
}

pub(crate) struct Fitted {
    pub fit: Fit<Vec<Parameter>>,
    pub unfitted: Vec<String>,
    /// How many positions were read, and how many of them were quiet.
    pub positions: [u64; 2],
    /// The weight file.
    pub path: PathBuf,
    /// The file that was asked for, if it holds other weights until these are proven.
    pub occupied: Option<PathBuf>,
}

impl Fitted {
    /// Moves weights that have won their proof to the file that was asked for. Gives any warning.
    pub fn promote(&mut self) -> Result<Option<String>> {
        let Some(path) = self.occupied.take() else {
            return Ok(None);
        };
        let bytes = std::fs::read(&self.path).map_err(|cause| Error::in_file(&self.path, cause))?;
        let warning = write_keeping(&path, &bytes)?;
        let spare = std::mem::replace(&mut self.path, path);
        std::fs::remove_file(&spare).map_err(|cause| Error::writing(&spare, cause))?;
        Ok(warning)
    }
}

/// What the file holds may be better than the start that the fit has beaten, so it is always kept.
fn write_keeping(path: &Path, bytes: &[u8]) -> Result<Option<String>> {
    (Output::new(path)?.after_start(&path.to_string_lossy())).write(bytes)
}

/// A new name beside `path`: `fitted.unproven.toml`, and then `fitted.unproven-2.toml`.
fn beside(path: &Path) -> PathBuf {
    let named = |number: u32| {
        let count = if number > 1 {
            format!("-{number}")
        } else {
            String::new()
        };
        let extension = path.extension().unwrap_or("toml".as_ref()).display();
        path.with_extension(format!("unproven{count}.{extension}"))
    };
    (1..)
        .map(named)
        .find(|path| !path.exists())
        .unwrap_or_default()
}

impl TexelFlags {
    /// Fits and writes the weights, telling `note` how it goes. Gives their proof, if there is to be one.
    pub fn fit(&self, note: impl Fn(String)) -> Result<(Fitted, Option<Standalone>)> {
        let warn = |warning: &String| note(format!("warning: {warning}"));
        let subject = match &self.engine {
            Some(command) => Subject::uci(self, command, &warn)?,
            None => Subject::embedded(self)?,
        };
        let pool = thread_pool(self.threads)?;
        let (book, warnings) = Book::load(self.play.book.as_deref())?;
        (doubt_about(&self.start).iter().chain(&warnings)).for_each(warn);
        let most = (self.max_positions).map_or(subject.most_positions, |most| most as usize);
        let data = Collection::read(&self.data, self.side_to_move, most, self.seed, &book)?;
        data.warnings.iter().for_each(warn);
        let path = self.output()?;
        Output::new(&path)?
            .sparing("the data", &self.data)?
            .sparing("the parameters", &self.params)?
            .sparing("the book", &self.play.book)?;
        let (read, quiet, used) = (data.read, data.quiet, data.samples.len());
        note(format!(
            "read {read} positions, {quiet} of them quiet; using {used}"
        ));

        let (open, start) = ((&subject.engine, &subject.space), subject.space.start());
        let Offline { fit, unfitted } = fit_offline(open, &data.samples, self.seed, &pool, &note)?;
        let sides = [subject.player(&fit.weights)?, subject.player(&start)?];
        let sides = (fit.weights != start).then_some(sides);
        let fit = fit.with(subject.weights(&fit.weights)?);
        if fit.training.is_none() {
            return Err(Error::input(format!("{used} positions are too few to fit")));
        }
        let text = render(Format::of_file(&path).unwrap_or(Format::Toml), &fit.weights)?;
        let is_overfitted = fit.held_out.is_some_and(|loss| loss.after > loss.before);
        let (path, occupied) = match path.is_file() && (self.games > 0 || is_overfitted) {
            true => (beside(&path), Some(path)),
            false => (path, None),
        };
        write_keeping(&path, text.as_bytes())?.iter().for_each(warn);
        note(format!("wrote {}", path.display()));
        if is_overfitted {
            warn(
                &"the held-out loss rose, so the fit does not carry over; give more games"
                    .to_owned(),
            );
        }
        let length = Length::Pairs(self.games.div_ceil(2).into());
        let proof = sides.filter(|_| self.games > 0).map(|sides| Standalone {
            fitted_on: Some(data.openings),
            ..Standalone::new(sides, subject.rules, book, self.seed, length)
        });
        Ok((
            Fitted {
                fit,
                unfitted,
                positions: [read, quiet],
                path,
                occupied,
            },
            proof,
        ))
    }

    pub fn engine(&self) -> Option<&str> {
        self.engine.as_deref()
    }

    fn output(&self) -> Result<PathBuf> {
        let Some(path) = &self.output else {
            let folder = Path::new("results");
            std::fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
            let mut paths = (1..).map(|number| folder.join(format!("texel-{number:03}.toml")));
            return Ok(paths.find(|path| !path.exists()).unwrap_or_default());
        };
        Ok(path.clone())
    }
}
