//! Finds the one place of each name.

use std::collections::HashMap;

use super::spelling;
use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::formats::document::{Document, Edit};
use crate::formats::params::{self, Entry};
use crate::formats::text::{has_extension, quoted};
use crate::source::{self, Definition};

enum Site {
    Code(Definition),
    Row(Entry),
}

struct Place {
    /// Its index among the documents.
    file: usize,
    site: Site,
}

impl Place {
    fn name(&self) -> &str {
        match &self.site {
            Site::Code(definition) => &definition.name,
            Site::Row(entry) => &entry.name,
        }
    }

    fn is_local(&self) -> bool {
        matches!(&self.site, Site::Code(definition) if definition.is_local)
    }
}

pub(super) struct Places<'a> {
    documents: &'a [Document],
    /// By the folded name.
    all: HashMap<String, Vec<Place>>,
}

impl<'a> Places<'a> {
    pub fn of(documents: &'a [Document]) -> Result<Self> {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        for (file, Document { path, text, .. }) in documents.iter().enumerate() {
            let sites: Vec<_> = match source::is_source(path) {
                true => (source::definitions(text, has_extension(path, "rs"))
                    .into_iter()
                    .map(Site::Code))
                .collect(),
                false => params::parse(path, text)?
                    .into_iter()
                    .map(Site::Row)
                    .collect(),
            };
            for place in sites.into_iter().map(|site| Place { file, site }) {
                all.entry(folded(place.name())).or_default().push(place);
            }
        }
        Ok(Self { documents, all })
    }

    /// The index of the parameter's document and the edit to it; none if it has no place.
    pub fn edit_for(
        &self,
        parameter: &Parameter,
        warnings: &mut Vec<String>,
    ) -> Result<Option<(usize, Edit)>> {
        let name = parameter.name.as_str();
        let (table, indices) = indexed(name);
        let mut found = [true, false].into_iter().flat_map(|is_exact| {
            let whole = (self.called(name, is_exact), &[][..]);
            let mut of_table = self.called(table, is_exact);
            of_table.retain(|place| !indices.is_empty() && matches!(place.site, Site::Code(_)));
            [whole, (of_table, &indices[..])]
        });
        // A function may set what is defined outside it, or have a variable of the same name.
        let outside = found.clone().find_map(|(mut places, indices)| {
            places.retain(|place| !place.is_local());
            (!places.is_empty()).then_some((places, indices))
        });
        let best = outside.or_else(|| found.find(|(places, _)| !places.is_empty()));
        let Some((places, indices)) = best else {
            return Ok(None);
        };
        let (place, document) = (places[0], &self.documents[places[0].file]);
        let about = |cause: &str| format!("{}: {} {cause}", self.address(place), quoted(name));
        if let Some(other) = places.get(1) {
            return Err(Error::input(about(&format!(
                "is defined twice, here and at {}",
                self.address(other)
            ))));
        }
        let mut warn = |cause: String| warnings.push(about(&cause));
        let edit = match &place.site {
            Site::Code(definition) => {
                spelling::in_code(parameter, definition, indices, &document.text, &mut warn)
            }
            Site::Row(entry) => spelling::in_row(parameter, entry, &document.text, &mut warn),
        };
        let edit =
            edit.map_err(|cause| Error::input(about(&format!("cannot be rewritten: {cause}"))))?;
        Ok(Some((place.file, edit)))
    }

    /// The places with this very name, or else those outside functions with one like it.
    fn called(&self, name: &str, is_exact: bool) -> Vec<&Place> {
        let alike = self.all.get(&folded(name)).into_iter().flatten();
        alike
            .filter(|place| {
                if is_exact {
                    place.name() == name
                } else {
                    !place.is_local()
                }
            })
            .collect()
    }

    fn address(&self, place: &Place) -> String {
        let document = &self.documents[place.file];
        let line = match &place.site {
            Site::Code(definition) => document.line_at(definition.offset),
            Site::Row(entry) => entry.line,
        };
        format!("{}:{line}", document.path.display())
    }

    pub fn missing(&self, name: &str) -> Error {
        let files: Vec<_> = (self
            .documents
            .iter()
            .map(|one| one.path.display().to_string()))
        .collect();
        let mut known: Vec<_> = self
            .all
            .values()
            .flatten()
            .filter(|one| !one.is_local())
            .map(Place::name)
            .collect();
        known.sort_unstable();
        Error::input(format!(
            "{}: nothing gives {} a value",
            files.join(", "),
            quoted(name)
        ))
        .suggest(indexed(name).0, known)
    }
}

/// `RfpMargin`, `RFP_MARGIN` and `Rfp Margin` are alike, as are `Passed[1][2]` and `PASSED_1_2`.
fn folded(name: &str) -> String {
    let mut folded = String::new();
    for word in name.split(|letter: char| !letter.is_alphanumeric()) {
        if folded.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            folded.push('_');
        }
        folded += &word.to_lowercase();
    }
    folded
}

/// `Mobility[2][7]` as `Mobility`, and 2 and 7.
fn indexed(mut name: &str) -> (&str, Vec<usize>) {
    let mut indices = Vec::new();
    while let Some((table, index)) = name
        .strip_suffix(']')
        .and_then(|name| name.rsplit_once('['))
        && let Ok(index) = index.parse()
    {
        indices.insert(0, index);
        name = table;
    }
    (name, indices)
}
