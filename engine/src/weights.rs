//! The named, bounded vector of all that can be tuned.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use crate::eval::{Evaluator, TERM_COUNT, declared_terms};
use crate::margins::Margins;
use crate::position::Position;
use crate::text::decode_text;
use crate::weight_file;

/// The evaluation's weights come first, middlegame then endgame for each term.
const EVALUATION_WEIGHTS: usize = 2 * TERM_COUNT;

/// The name and bounds of one weight.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WeightSpec {
    /// Dotted, with the group first: `material.knight.mg`.
    pub name: String,
    /// The least value allowed.
    pub min: i32,
    /// The greatest value allowed.
    pub max: i32,
}

/// Why values are not weights of this engine.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The vector has this length, which is the wrong one.
    #[error("the engine has {expected} weights, not {0}", expected = Weights::specs().len())]
    Count(usize),
    /// A value is out of bounds or not whole.
    #[error("\"{}\" must be a whole number from {} to {}, not {value}", spec.name, spec.min, spec.max)]
    Value {
        /// The weight.
        spec: &'static WeightSpec,
        /// What it was to be.
        value: f64,
    },
}

/// A value, within bounds, for every weight of the evaluation and the search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(Box<[i32]>);

static SPECS: LazyLock<Vec<WeightSpec>> = LazyLock::new(|| {
    let phases = |(name, min, max)| ["mg", "eg"].map(|phase| (format!("{name}.{phase}"), min, max));
    let margins = (Margins::DECLARED.iter()).map(|&(name, min, max)| (name.to_owned(), min, max));
    (declared_terms().into_iter().flat_map(phases).chain(margins))
        .map(|(name, min, max)| WeightSpec { name, min, max })
        .collect()
});

/// The tuned weights that the engine plays with unless told otherwise.
impl Default for Weights {
    fn default() -> Self {
        static DEFAULT: LazyLock<Weights> = LazyLock::new(|| {
            (Weights::material().with_text(include_str!("../weights/default.toml")))
                .unwrap_or_else(|error| panic!("engine/weights/default.toml:{error}"))
        });
        DEFAULT.clone()
    }
}

impl Weights {
    /// Textbook piece values and no other knowledge, with untuned search margins.
    pub fn material() -> Self {
        static MATERIAL: LazyLock<Weights> = LazyLock::new(|| {
            let zeros = Weights(vec![0; SPECS.len()].into());
            (zeros.with_text(include_str!("../weights/material.toml")))
                .unwrap_or_else(|error| panic!("engine/weights/material.toml:{error}"))
        });
        MATERIAL.clone()
    }

    /// Every weight, in the order of [`Self::values`].
    pub fn specs() -> &'static [WeightSpec] {
        &SPECS
    }

    /// The place of the weight with exactly this name.
    pub fn index_of(name: &str) -> Option<usize> {
        static INDEXES: LazyLock<HashMap<&str, usize>> =
            LazyLock::new(|| (SPECS.iter().map(|spec| &*spec.name).zip(0..)).collect());
        INDEXES.get(name).copied()
    }

    /// The values. Their order may change between versions, so store them by name.
    pub fn values(&self) -> &[i32] {
        &self.0
    }

    /// The inverse of [`Self::values`].
    ///
    /// # Errors
    /// When there are too few or too many values, or one is out of bounds.
    pub fn from_values(values: &[i32]) -> Result<Self, WeightsError> {
        if values.len() != SPECS.len() {
            return Err(WeightsError::Count(values.len()));
        }
        for (spec, &value) in SPECS.iter().zip(values) {
            spec.admit(value.into())?;
        }
        Ok(Self(values.into()))
    }

    pub(crate) fn set(&mut self, index: usize, value: f64) -> Result<(), WeightsError> {
        self.0[index] = SPECS[index].admit(value)?;
        Ok(())
    }

    /// The static evaluation in centipawns, for the side to move.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.evaluator().evaluate(position)
    }

    pub(crate) fn evaluator(&self) -> Evaluator {
        Evaluator::new(&self.0[..EVALUATION_WEIGHTS])
    }

    pub(crate) fn margins(&self) -> Margins {
        Margins::from_values(&self.0[EVALUATION_WEIGHTS..])
    }

    /// Reads a weight file, or the `best.toml` of a run folder. What it does not name is default.
    pub(crate) fn load(path: &Path) -> Result<Self, String> {
        let path = match path.is_dir() {
            true => path.join("best.toml"),
            false => path.to_owned(),
        };
        let place = path.display();
        let bytes = std::fs::read(&path).map_err(|error| format!("{place}: {error}"))?;
        let text = decode_text(&bytes).map_err(|error| format!("{place}: {error}"))?;
        (Self::default().with_text(&text)).map_err(|error| format!("{place}:{error}"))
    }

    /// An error is the line number, a colon and the cause.
    fn with_text(mut self, text: &str) -> Result<Self, String> {
        let entries =
            weight_file::parse(text).map_err(|error| format!("{}: {}", error.line, error.cause))?;
        if entries.is_empty() {
            return Err("1: the file is empty of weights".into());
        }
        for weight_file::Entry { name, value, line } in entries {
            let index = Self::index_of(&name).ok_or_else(|| {
                let hint = suggestion(&name, SPECS.iter().map(|spec| &*spec.name));
                format!("{line}: the engine has no weight \"{name}\"{hint}")
            })?;
            (self.set(index, value)).map_err(|error| format!("{line}: {error}"))?;
        }
        Ok(self)
    }
}

impl WeightSpec {
    fn admit(&'static self, value: f64) -> Result<i32, WeightsError> {
        let whole = value as i32;
        if f64::from(whole) == value && (self.min..=self.max).contains(&whole) {
            Ok(whole)
        } else {
            Err(WeightsError::Value { spec: self, value })
        }
    }
}

/// The end of a message about an unknown name: the closest known one, if any is close.
pub(crate) fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    known
        .map(|name| (strsim::levenshtein(&typed, &name.to_lowercase()), name))
        .filter(|(edits, name)| edits * 3 <= name.len())
        .min()
        .map_or_else(String::new, |(_, name)| {
            format!("; did you mean \"{name}\"?")
        })
}
