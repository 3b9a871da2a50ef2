mod cases;
mod chess;
mod fuzz;
mod limits;
mod parameters;
mod saved;
mod table;
mod template;

use std::path::Path;

use super::{Loaded, labelled, openings, params};
use crate::base::error::Result;

const SICILIAN: &str = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -";

/// A reader whose items are rows of text, as in the `.expected` files.
type Reader = fn(&Path) -> Result<Loaded<String>>;

fn list_openings(path: &Path) -> Result<Loaded<String>> {
    let Loaded { items, warnings } = openings::read(path)?;
    Ok(Loaded {
        items: items.iter().map(|position| position.epd()).collect(),
        warnings,
    })
}

fn list_labelled(path: &Path) -> Result<Loaded<String>> {
    let mut items = Vec::new();
    let warnings = labelled::read(path, |one| {
        items.push(format!("{}\t{}", one.position.epd(), one.score))
    })?;
    Ok(Loaded { items, warnings })
}

fn list_params(path: &Path) -> Result<Loaded<String>> {
    let bound = |bound: Option<f64>| bound.map_or("-".to_owned(), |bound| bound.to_string());
    let row = |entry: params::Entry| {
        format!(
            "{}\t{}\t{}\t{}",
            entry.name,
            bound(entry.value),
            bound(entry.min),
            bound(entry.max)
        )
    };
    Ok(Loaded {
        items: params::read(path)?.into_iter().map(row).collect(),
        warnings: Vec::new(),
    })
}

fn read(reader: Reader, name: &str, content: impl AsRef<[u8]>) -> Loaded<String> {
    crate::base::testing::with_file(name, content, reader).unwrap()
}

#[track_caller]
fn assert_refused(reader: Reader, name: &str, content: impl AsRef<[u8]>, words: &str) {
    let message = crate::base::testing::with_file(name, content, reader)
        .unwrap_err()
        .to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, bytes).unwrap();
    packer.finish().unwrap()
}
