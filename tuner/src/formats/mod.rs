//! Reading and writing the files that people give us.

pub(crate) mod cells;

pub(crate) mod document;
mod epd;
pub(crate) mod formula;
pub(crate) mod labelled;
pub(crate) mod limits;
mod lines;
mod numbers;
pub(crate) mod openings;
pub(crate) mod params;
pub(crate) mod pgn;
mod records;
mod skipped;
pub(crate) mod suite;
pub(crate) mod table;
pub(crate) mod template;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod values;
pub(crate) mod weights;

/// What a file held, and what was wrong with the parts that were left out.
#[derive(Clone, Debug)]
pub(crate) struct Loaded<T> {
    pub items: Vec<T>,
    pub warnings: Vec<String>,
}
