//! Fits weights to files of positions, outside any run, and sets up the match that proves them.

use std::path::{Path, PathBuf};

use highlander_engine::Weights;

use crate::arena::{Engine, thread_pool};
use crate::config::{DEFAULT_SEED, Play, Source, weights};
use crate::error::{Error, Result};
use crate::export::{Format, complete, render};
use crate::game::EmbeddedEngine;
use crate::openings::Book;
use crate::plan::players::Named;
use crate::plan::{Catalog, SEARCH_GROUP};
use crate::run::Standalone;
use crate::stats::Length;
use crate::store::{Output, doubt_about};
use crate::texel::{Collection, Fit, FitSettings, fit};

const SETTINGS: FitSettings = FitSettings {
    held_out: 0.1,
    regularization: 1.0,
    steps: 30,
};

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
    only: Vec<String>,
    /// The labels score the side to move, not White
    #[arg(long)]
    side_to_move: bool,
    /// Use a random choice of this many quiet positions when there are more
    #[arg(long, value_name = "N", default_value_t = 2_000_000, value_parser = clap::value_parser!(u32).range(1..))]
    max_positions: u32,
    /// Games of the proof; 0 leaves it out
    #[arg(long, value_name = "N", default_value_t = 2000)]
    games: u32,
    /// Threads for the fit and the games [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Chooses the openings of the proof, and the positions beyond --max-positions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    play: Play,
}

pub(crate) struct Fitted {
    pub fit: Fit,
    /// How many positions were read, and how many of them were quiet.
    pub positions: [u64; 2],
    /// The weight file.
    pub path: PathBuf,
}

impl TexelFlags {
    /// Fits and writes the weights, telling `note` how it goes. Gives their proof, if there is to be one.
    pub fn fit(&self, note: impl Fn(String)) -> Result<(Fitted, Option<Standalone>)> {
        let warn = |warning: &String| note(format!("warning: {warning}"));
        let ((start, tunable), rules) = (self.start()?, self.play.rules()?);
        let pool = thread_pool(self.threads)?;
        let (book, warnings) = Book::load(self.play.book.as_deref())?;
        (doubt_about(&self.start).iter().chain(&warnings)).for_each(warn);
        let most = self.max_positions as usize;
        let data = Collection::read(&self.data, self.side_to_move, most, self.seed)?;
        data.warnings.iter().for_each(warn);
        let path = self.output()?;
        let output = (Output::new(&path)?.after_start(&self.start))
            .sparing("the data", &self.data)?
            .sparing("the book", &self.play.book)?;
        let (read, quiet, used) = (data.read, data.quiet, data.samples.len());
        note(format!(
            "read {read} positions, {quiet} of them quiet; using {used}"
        ));

        let fit = pool.install(|| fit(&data.samples, &start, &tunable, &SETTINGS));
        let parameters = complete(&weights::of_embedded(&fit.weights))?;
        let text = render(Format::of_file(&path).unwrap_or(Format::Toml), &parameters)?;
        output.write(text.as_bytes())?.iter().for_each(warn);
        note(format!("wrote {}", path.display()));
        if fit.held_out.is_some_and(|loss| loss.after > loss.before) {
            warn(
                &"the held-out loss rose, so the fit does not carry over; give more games"
                    .to_owned(),
            );
        }
        let proof = Standalone {
            sides: [player(&fit.weights)?, player(&start)?],
            rules,
            book,
            seed: self.seed,
            length: Length::Pairs(self.games.div_ceil(2).into()),
            threads: self.threads,
            pgn: None,
        };
        let proof = Some(proof).filter(|_| self.games > 0 && fit.weights != start);
        let positions = [read, quiet];
        Ok((
            Fitted {
                fit,
                positions,
                path,
            },
            proof,
        ))
    }

    /// The starting weights, and which of them may move.
    fn start(&self) -> Result<(Weights, Vec<bool>)> {
        let mut catalog = Catalog::embedded();
        let values = catalog.values(&weights::read(&self.start)?)?;
        let start = EmbeddedEngine::new(&values, &[])?.weights(&[])?;
        let (chosen, _) = catalog.choose(&self.only, &[], &Source::default())?;
        let is_tunable = |name: &str| {
            !name.starts_with(SEARCH_GROUP) && chosen.iter().any(|one| one.name == name)
        };
        let specs = Weights::specs().iter();
        let tunable: Vec<bool> = specs.map(|spec| is_tunable(&spec.name)).collect();
        if !tunable.contains(&true) {
            let error = Error::input("positions say nothing about the search's weights");
            return Err(error.hint("tune those by games: highlander tune --only 'search.*'"));
        }
        Ok((start, tunable))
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

fn player(weights: &Weights) -> Result<Named> {
    let values = weights::of_embedded(weights).into_iter();
    let values: Vec<_> = values.map(|one| (one.name, one.value)).collect();
    let engine = Engine::Embedded(EmbeddedEngine::new(&values, &[])?);
    let name = String::new();
    Ok(Named { name, engine })
}
