//! Writes values into the user's own source and parameter files, and changes no other byte.

mod places;
mod spelling;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;

use highlander_engine::Weights;
use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::formats::document::{Document, Edit};
use crate::formats::params;
use crate::formats::text::quoted;
use crate::run::store::{check_is_not_of_run, is_same_file, write_atomically};
use crate::source;
use places::Places;

/// How many names that stop an update are told of.
const NAMED: usize = 10;

#[derive(Debug, Serialize)]
pub(crate) struct Change {
    pub file: String,
    pub line: usize,
    pub name: String,
    pub old: String,
    pub new: String,
}

/// An update that has been worked out whole, and not yet written.
pub(crate) struct Update {
    pub changes: Vec<Change>,
    /// How many values the files already have.
    pub unchanged: usize,
    pub warnings: Vec<String>,
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Update {
    /// Each parameter must have one place in all of the files.
    pub fn plan(paths: &[PathBuf], parameters: &[Parameter]) -> Result<Self> {
        let mut documents: Vec<Document> = Vec::new();
        for path in paths {
            check_is_not_of_run(path)?;
            if !documents
                .iter()
                .any(|known| is_same_file(&known.path, path))
            {
                documents.push(Document::read(path)?);
            }
        }
        let places = Places::of(&documents)?;
        let mut update = Self {
            changes: Vec::new(),
            unchanged: 0,
            warnings: Vec::new(),
            files: Vec::new(),
        };
        let (mut edits, mut faults) = (BTreeMap::new(), Vec::new());
        for parameter in parameters {
            match places.edit_for(parameter, &mut update.warnings) {
                Ok(Some((file, edit))) => {
                    let (start, name) = (edit.span.start, &parameter.name);
                    if let Some((other, _)) = edits.insert((file, start), (name, edit)) {
                        let cause =
                            format!("{} and {} are the same number", quoted(other), quoted(name));
                        faults.push(Error::at(
                            &documents[file].path,
                            documents[file].line_at(start),
                            cause,
                        ));
                    }
                }
                Ok(None) if is_embedded_default(parameter) => {}
                Ok(None) => faults.push(places.missing(&parameter.name)),
                Err(fault) => faults.push(fault),
            }
        }
        if let Some(first) = faults.first() {
            let error = faults
                .iter()
                .take(NAMED)
                .skip(1)
                .fold(first.clone(), Error::hint);
            return Err(error.hint(match faults.len().saturating_sub(NAMED) {
                0 => "nothing was written".to_owned(),
                more => format!("and {more} more; nothing was written"),
            }));
        }
        for (file, document) in documents.iter().enumerate() {
            update.add(
                document,
                edits.range((file, 0)..(file + 1, 0)).map(|(_, edit)| edit),
            )?;
        }
        Ok(update)
    }

    fn add<'a>(
        &mut self,
        document: &Document,
        edits: impl Iterator<Item = &'a (&'a String, Edit)>,
    ) -> Result<()> {
        let mut needed = Vec::new();
        for (name, edit) in edits {
            let old = &document.text[edit.span.clone()];
            if old == edit.text {
                self.unchanged += 1;
                continue;
            }
            needed.push(edit);
            self.changes.push(Change {
                file: document.path.display().to_string(),
                line: document.line_at(edit.span.start),
                name: name.to_string(),
                old: old.to_owned(),
                new: edit.text.clone(),
            });
        }
        if needed.is_empty() {
            return Ok(());
        }
        let (text, bytes) = document.edited(needed);
        if !source::is_source(&document.path) {
            let hint = "the file would say so after the update; nothing was written";
            params::parse(&document.path, &text).map_err(|error| error.hint(hint))?;
        }
        self.files.push((document.path.clone(), bytes));
        Ok(())
    }

    pub fn write(&self) -> Result<()> {
        (self.files.iter()).try_for_each(|(path, bytes)| write_atomically(path, bytes))
    }
}

/// A weight file of the embedded engine says as much by leaving the weight out.
fn is_embedded_default(parameter: &Parameter) -> bool {
    let is_default =
        |index: usize| f64::from(Weights::default().values()[index]) == parameter.start;
    Weights::index_of(&parameter.name).is_some_and(is_default)
}
