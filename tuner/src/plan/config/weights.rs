//! The WEIGHTS argument: `default`, `material`, a file, a run folder, or `NAME=VALUE,NAME=VALUE`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use highlander_engine::Weights;

use crate::base::error::{Error, Result};
use crate::formats;

/// The file of a run folder that holds the weights to use.
pub(crate) const BEST_FILE: &str = "best.toml";

const BUILT_IN: [&str; 2] = ["default", "material"];
const FORMS: &str = "weights are default, material, a file, a run folder, or NAME=VALUE,NAME=VALUE";

/// A value for a name, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub name: String,
    pub value: f64,
    pub place: Option<(PathBuf, usize)>,
}

impl Assignment {
    pub fn new(name: &str, value: f64) -> Self {
        let (name, place) = (name.to_owned(), None);
        Self { name, value, place }
    }

    pub fn error(&self, cause: impl Display) -> Error {
        match &self.place {
            Some((path, line)) => Error::at(path, *line, cause),
            None => Error::input(cause),
        }
    }
}

/// The run folder that `text` names, if it names one.
pub(crate) fn folder_of(text: &str) -> Option<&Path> {
    Some(Path::new(text)).filter(|path| !is_built_in(text) && path.is_dir())
}

pub(crate) fn is_built_in(text: &str) -> bool {
    BUILT_IN.contains(&text)
}

fn is_list(text: &str, base: &Path) -> bool {
    text.contains('=') && !base.join(text).exists()
}

/// The same weights, for use from outside the folder `base`.
pub(super) fn anchored(text: String, base: &Path) -> String {
    if text.is_empty() || is_built_in(&text) || is_list(&text, base) {
        return text;
    }
    base.join(text).to_string_lossy().into_owned()
}

/// The values that `text` names. `default` names none, and so leaves any engine at its own.
pub(crate) fn read(text: &str) -> Result<Vec<Assignment>> {
    let path = Path::new(text);
    match text {
        "" => Err(Error::input("the weights are an empty text").hint(FORMS)),
        "default" => Ok(Vec::new()),
        "material" => Ok(of_embedded(&Weights::material())),
        _ if is_list(text, Path::new("")) => read_list(text),

        _ if path.exists() => read_file(path),
        _ => Err(Error::in_file(path, "no such weight file or run folder")
            .suggest(text, BUILT_IN)
            .hint(FORMS)),
    }
}

pub(crate) fn of_embedded(weights: &Weights) -> Vec<Assignment> {
    let named = Weights::specs().iter().zip(weights.values());
    (named.map(|(spec, &value)| Assignment::new(&spec.name, value.into()))).collect()
}

/// The values in a weight file, or in a run folder's.
pub(crate) fn read_file(path: &Path) -> Result<Vec<Assignment>> {
    let best = path.join(BEST_FILE);
    let path = if path.is_dir() { &best } else { path };
    let entries = formats::weights::read(path)?.into_iter();
    Ok(entries
        .map(|entry| Assignment {
            name: entry.name,
            value: entry.value,
            place: Some((path.to_owned(), entry.line)),
        })
        .collect())
}

fn read_list(text: &str) -> Result<Vec<Assignment>> {
    let mut list: Vec<Assignment> = Vec::new();
    for item in text.split(',').filter(|item| !item.trim().is_empty()) {
        let parse = || {
            let (name, value) = item.rsplit_once('=')?;
            let value: f64 = value.trim().parse().ok()?;
            value.is_finite().then_some((name.trim(), value))
        };
        let (name, value) = parse()
            .ok_or_else(|| Error::input(format!("\"{item}\" in \"{text}\" is not NAME=NUMBER")))?;
        if list.iter().any(|earlier| earlier.name == name) {
            return Err(Error::input(format!(
                "\"{name}\" comes twice in \"{text}\""
            )));
        }
        list.push(Assignment::new(name, value));
    }
    Ok(list)
}
