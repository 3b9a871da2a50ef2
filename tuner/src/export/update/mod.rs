//! Writes values into the user's own source and parameter files, and changes no other byte.

mod site;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use highlander_engine::Weights;
use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::formats::document::{Document, Edit};
use crate::formats::params;
use crate::formats::text::quoted;
use crate::run::store::{Known, check_is_not_of_run, is_same_file, write_all_atomically};
use crate::source::{Language, Sources, folded};
use site::Site;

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
#[derive(Default)]
pub(crate) struct Update {
    pub changes: Vec<Change>,
    /// Why each of the other values cannot be written.
    pub left_out: Vec<String>,
    pub warnings: Vec<String>,
    files: Vec<(PathBuf, Vec<u8>)>,
}

/// The files, and where they give each name its value.
#[derive(Default)]
struct Files {
    sources: Sources,
    tables: Vec<Document>,
    /// By the folded name, each with the index of its table.
    rows: HashMap<String, Vec<(usize, params::Entry)>>,
}

impl Files {
    fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut files = Self::default();
        for (at, path) in paths.iter().enumerate() {
            check_is_not_of_run(path)?;
            if paths[..at]
                .iter()
                .any(|earlier| is_same_file(earlier, path))
            {
                continue;
            }
            let document = Document::read(path)?;
            if Language::of(path).is_some() {
                files.sources.add(document)?;
                continue;
            }
            let hint = format!(
                "source is read in {}; for any other, see --template",
                Language::ALL
            );
            for entry in params::parse(path, &document.text).map_err(|error| error.hint(hint))? {
                let rows = files.rows.entry(folded(&entry.name)).or_default();
                rows.push((files.tables.len(), entry));
            }
            files.tables.push(document);
        }
        Ok(files)
    }

    fn find(&self, name: &str) -> Vec<Site<'_>> {
        let rows = self.rows.get(&folded(name)).map_or(&[][..], Vec::as_slice);
        let has_exact = rows.iter().any(|(_, entry)| entry.name == name);
        let rows = rows
            .iter()
            .filter(|(_, entry)| entry.name == name || !has_exact);
        let code = self.sources.find(name).into_iter();
        (code.map(|number| Site::Code(&self.sources.files[number.file], number)))
            .chain(rows.map(|(table, entry)| Site::Row(&self.tables[*table], entry)))
            .collect()
    }
}

impl Update {
    /// Unless `is_partial`, each parameter must have one place in all of the files. With what is
    /// `known` of a run, only those values are replaced.
    pub fn plan(
        paths: &[PathBuf],
        parameters: &[Parameter],
        known: Option<&Known>,
        is_partial: bool,
    ) -> Result<Self> {
        let (files, mut update) = (Files::read(paths)?, Self::default());
        let mut edits = BTreeMap::<_, (_, BTreeMap<_, (_, _)>)>::new();
        for parameter in parameters {
            let (name, sites) = (quoted(&parameter.name), files.find(&parameter.name));
            let site = match &sites[..] {
                [site] => site,
                [] if is_embedded_default(parameter) => continue,
                [] => {
                    let mut error =
                        Error::input(format!("nothing in the files gives {name} a value"));
                    if update.left_out.len() < NAMED {
                        let rows = files.rows.values().flatten().map(|row| row.1.name.as_str());
                        let mut names: Vec<_> = files.sources.names().chain(rows).collect();
                        names.sort_unstable();
                        error = error.suggest(&parameter.name, names);
                    }
                    update.left_out.push(error.to_string());
                    continue;
                }
                [one, other, ..] => {
                    let [one, other] = [one, other].map(Site::place);
                    (update.left_out).push(format!(
                        "{one}: {name} is defined twice, here and at {other}"
                    ));
                    continue;
                }
            };
            let about = |cause: String| format!("{}: {name} {cause}", site.place());
            let known = known
                .and_then(|all| all.get(&parameter.name))
                .map(Vec::as_slice);
            let (document, mut warn) =
                (site.document(), |cause| update.warnings.push(about(cause)));
            let (_, of_file) = edits
                .entry(&document.path)
                .or_insert((document, BTreeMap::new()));
            match site.edits(parameter, known, &mut warn) {
                Err(cause) => update
                    .left_out
                    .push(about(format!("cannot be rewritten: {cause}"))),
                Ok(all) => {
                    for (line, edit) in all {
                        if let Some((other, _)) =
                            of_file.insert(edit.span.start, (&parameter.name, (line, edit)))
                        {
                            return Err(Error::input(about(format!(
                                "and {} are the same number",
                                quoted(other)
                            ))));
                        }
                    }
                }
            }
        }
        if let (Some(first), false) = (update.left_out.first(), is_partial) {
            let more = (update.left_out.len().checked_sub(NAMED + 1))
                .map(|more| format!("and {} more", more + 1));
            let others = update.left_out[1..].iter().take(NAMED - 1).chain(&more);
            let error = others.fold(Error::input(first), Error::hint);
            let error = error.hint("nothing was written; --partial writes the values that can be");
            let hint =
                "the run's best.toml, in place of its folder, replaces whatever stands there";
            return Err(known.iter().fold(error, |error, _| error.hint(hint)));
        }
        for (document, edits) in edits.into_values() {
            update.add(document, edits.into_values().collect())?;
        }
        Ok(update)
    }

    fn add(&mut self, document: &Document, mut edits: Vec<(&String, (usize, Edit))>) -> Result<()> {
        edits.retain(|(_, (_, edit))| document.text[edit.span.clone()] != edit.text);
        if edits.is_empty() {
            return Ok(());
        }
        self.changes
            .extend(edits.iter().map(|(name, (line, edit))| Change {
                file: document.path.display().to_string(),
                line: *line,
                name: name.to_string(),
                old: document.text[edit.span.clone()].to_owned(),
                new: edit.text.clone(),
            }));
        let (text, bytes) = document.edited(edits.iter().map(|(_, (_, edit))| edit));
        if Language::of(&document.path).is_none() {
            let hint = "the file would say so after the update; nothing was written";
            params::parse(&document.path, &text).map_err(|error| error.hint(hint))?;
        }
        self.files.push((document.path.clone(), bytes));
        Ok(())
    }

    pub fn write(&self) -> Result<()> {
        write_all_atomically(&self.files)
    }
}

/// A weight file of the embedded engine says as much by leaving the weight out.
fn is_embedded_default(parameter: &Parameter) -> bool {
    let is_default =
        |index: usize| f64::from(Weights::default().values()[index]) == parameter.start;
    Weights::index_of(&parameter.name).is_some_and(is_default)
}
