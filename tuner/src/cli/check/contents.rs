//! Reads a file as the other commands would, and lists what it holds.

use std::path::Path;

use crate::base::error::Result;
use crate::formats::cells::write_number;
use crate::formats::{labelled, openings, params};
use crate::plan;
use crate::plan::config::{Config, weights};
use crate::run::Resources;
use crate::source::{Sources, Weight};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Kind {
    /// An opening book
    Openings,
    /// Parameters and their ranges
    Params,
    /// Positions labelled with results, or games
    Positions,
    /// A weight file, any export, or a run folder
    Weights,
    /// Source code, whose numbers are the weights
    Source,
    /// A config; its engine, if it has one, goes through the preflight
    Config,
}

/// Takes a way to write an entry, which is not called when entries are only counted.
type Visit<'a> = &'a mut dyn FnMut(&dyn Fn() -> String);

/// Visits the entries, and gives what one is called and the warnings.
pub(crate) fn read(path: &Path, kind: Kind, visit: Visit) -> Result<(&'static str, Vec<String>)> {
    Ok(match kind {
        Kind::Openings => {
            let book = openings::read(path)?;
            book.items
                .iter()
                .for_each(|position| visit(&|| position.epd()));
            ("distinct opening", book.warnings)
        }
        Kind::Positions => {
            let warnings = labelled::read(path, |one| {
                visit(&|| format!("{}\t{}", one.position.epd(), one.score))
            })?;
            ("labelled position", warnings)
        }
        Kind::Params => {
            for entry in params::read(path)? {
                visit(&|| row(&entry.name, &[entry.value, entry.min, entry.max]));
            }
            ("parameter", Vec::new())
        }
        Kind::Weights => {
            let assignments = weights::read_file(path)?;
            crate::export::complete(&assignments)?;
            assignments
                .iter()
                .for_each(|one| visit(&|| row(&one.name, &[Some(one.value)])));
            ("weight", Vec::new())
        }
        Kind::Source => {
            let weights = Sources::read(Path::new(""), &[path])?.weights();
            for Weight {
                parameter,
                place,
                doubt,
            } in &weights
            {
                let numbers = [
                    parameter.start,
                    parameter.min,
                    parameter.max,
                    parameter.step(),
                ];
                let doubt = doubt.map_or_else(String::new, |why| format!("\tleft alone: {why}"));
                visit(&|| {
                    format!(
                        "{}\t{place}{doubt}",
                        row(&parameter.name, &numbers.map(Some))
                    )
                });
            }
            ("weight", Vec::new())
        }
        Kind::Config => {
            let (plan, mut warnings) = plan::resolve(Config::read(path)?)?;
            Resources::default().unsaved(&plan, true, &mut warnings)?;
            for parameter in plan.space.iter() {
                let numbers = [parameter.start, parameter.min, parameter.max].map(Some);
                visit(&|| row(&parameter.name, &numbers));
            }
            ("tunable parameter", warnings)
        }
    })
}

fn row(name: &str, numbers: &[Option<f64>]) -> String {
    let finite = numbers.iter().map(|one| one.filter(|one| one.is_finite()));
    let cells = finite.map(|number| number.map_or("-".to_owned(), write_number));
    cells.fold(name.to_owned(), |row, cell| row + "\t" + &cell)
}
