//! The numbers in source files, by name, and builds with other numbers. Tuning and pasting back both
//! find them here, so the number that was tuned is the one that is rewritten. Macros are not expanded.

mod aliases;
mod builder;
mod copy;
mod definitions;
mod initializer;
mod language;
mod literal;
mod ranged;
mod scopes;
#[cfg(test)]
mod tests;
mod tokens;
mod weights;
mod workshop;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use crate::base::error::{Error, Result};
use crate::formats::document::{Document, Edit};
use crate::formats::limits::PARAMETERS;
use crate::formats::text::quoted;
use aliases::Aliases;
pub(crate) use builder::{Builder, Built, way_within};
pub(crate) use copy::{copy_folder, copy_project, copy_revision};
use definitions::{Definition, definitions};
use initializer::Entry;
pub(crate) use language::Language;
pub(crate) use literal::Form;
use literal::Type;
use tokens::Token;
use weights::Uses;
pub(crate) use weights::Weight;

/// The index of a definition, and of one of its entries.
type Place = (usize, usize);

pub(crate) struct File {
    pub document: Document,
    language: Language,
    /// The lines that have the comment `tune`.
    marked: HashSet<usize>,
    /// The line and the span of the default in each `option name …`, by the folded name.
    defaults: HashMap<String, (usize, Range<usize>)>,
}

impl File {
    /// Where a string tells a user interface the default of the option `name`.
    pub fn declared_default(&self, name: &str) -> Option<(usize, Range<usize>)> {
        self.defaults.get(&folded(name)).cloned()
    }
}

#[derive(Default)]
pub(crate) struct Sources {
    pub files: Vec<File>,
    /// Each with the index of its file.
    definitions: Vec<(usize, Definition)>,
    uses: Uses,
    aliases: Aliases,
    /// By the very name, and by the folded one.
    claims: [HashMap<String, Claim>; 2],
}

/// The number with the best right to a name, and one more if that has as good a right.
struct Claim {
    /// The lower, the better.
    rank: u8,
    first: Place,
    rival: Option<Place>,
}

/// One value in a file.
pub(crate) struct Number<'a> {
    sources: &'a Sources,
    at: Place,
    /// Its index among the files.
    pub file: usize,
    definition: &'a Definition,
    pub entry: &'a Entry,
}

impl Number<'_> {
    /// The file and the line.
    pub fn place(&self) -> String {
        let path = &self.sources.files[self.file].document.path;
        format!("{}:{}", path.display(), self.entry.line)
    }

    pub fn kind(&self) -> Type {
        let suffix = self.entry.literal.as_ref().map_or("", |one| &one.suffix);
        (self.definition.kind).and(suffix, self.sources.files[self.file].language)
    }

    /// What puts `value` in its place, or why nothing can.
    pub fn edit(&self, value: f64) -> Result<Edit, &'static str> {
        let literal = self.entry.literal.as_ref().map_err(|&cause| cause)?;
        Ok(Edit {
            span: literal.span.clone(),
            text: literal.write(
                value,
                self.kind(),
                &self.sources.files[self.file].document.text,
            ),
        })
    }

    fn is_marked(&self) -> bool {
        self.entry.bounds.is_some()
            || self.sources.files[self.file]
                .marked
                .contains(&self.entry.line)
    }

    /// Without its scope, and with it.
    fn names(&self) -> [String; 2] {
        let name = format!("{}{}", self.definition.name, self.entry.path);
        let scoped = format!("{}.{name}", self.definition.scope);
        [name, scoped]
    }
}

impl Sources {
    /// Reads the files at `paths` from `root`, and calls them by those paths.
    pub fn read(root: &Path, paths: &[impl AsRef<Path>]) -> Result<Self> {
        let mut sources = Self::default();
        for path in paths.iter().map(AsRef::as_ref) {
            let mut document = Document::read(&root.join(path))?;
            document.path = path.to_owned();
            sources.add(document)?;
        }
        Ok(sources)
    }

    pub fn add(&mut self, document: Document) -> Result<()> {
        let path = &document.path;
        let language = Language::of(path).ok_or_else(|| {
            Error::in_file(
                path,
                format!("its name is not that of source in {}", Language::ALL),
            )
        })?;
        let (tokens, marked) = tokens::tokens(&document.text, language);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        self.aliases.add(&tokens, language);
        let found = definitions((&tokens, &marked), (language, &self.aliases), &stem);
        if found.iter().map(|one| one.entries.len()).sum::<usize>() > PARAMETERS {
            let cause = format!("the file has more than the limit of {PARAMETERS} values");
            return Err(Error::in_file(path, cause));
        }
        self.uses.add(&tokens);
        let defaults = tokens.iter().filter_map(declared_default).collect();
        for definition in found {
            let (at, count) = (self.definitions.len(), definition.entries.len());
            self.definitions.push((self.files.len(), definition));
            (0..count).for_each(|entry| self.claim((at, entry)));
        }
        self.files.push(File {
            document,
            language,
            marked,
            defaults,
        });
        Ok(())
    }

    fn claim(&mut self, place: Place) {
        let number = self.number(place);
        let ([name, scoped], definition) = (number.names(), number.definition);
        // A function may set what is defined outside it, or have a variable of the same name.
        let rank = u8::from(definition.is_local) + 2 * u8::from(definition.is_doubtful);
        let field = (number
            .entry
            .path
            .rsplit('.')
            .find(|one| !["mg", "eg"].contains(one)))
        .and_then(|field| number.entry.path.rfind(&format!(".{field}")))
        .map(|at| (number.entry.path[at + 1..].to_owned(), 4));
        let indexed = Some((with_index(&name), rank)).filter(|one| one.0 != name);
        let is_variable = definition.is_local && !definition.is_constant;
        for (name, rank) in [(name, rank), (scoped, 5)]
            .into_iter()
            .chain(indexed)
            .chain(field)
        {
            let keys = [Some(name.clone()), (!is_variable).then(|| folded(&name))];
            for (claims, key) in self.claims.iter_mut().zip(keys) {
                let new = || Claim {
                    rank,
                    first: place,
                    rival: None,
                };
                let Some(claim) = key.map(|key| claims.entry(key).or_insert_with(new)) else {
                    continue;
                };
                if rank < claim.rank {
                    *claim = new();
                } else if rank == claim.rank && claim.first != place {
                    claim.rival.get_or_insert(place);
                }
            }
        }
    }

    fn number(&self, at: Place) -> Number<'_> {
        let (file, definition) = &self.definitions[at.0];
        Number {
            sources: self,
            at,
            file: *file,
            definition,
            entry: &definition.entries[at.1],
        }
    }

    /// The number that `name` stands for; none, or two if it is defined twice.
    pub fn find(&self, name: &str) -> Vec<Number<'_>> {
        let [exact, alike] = &self.claims;
        let get = |name: &str| exact.get(name).or_else(|| alike.get(&folded(name)));
        let claim = get(name).or_else(|| get(&with_index(name)));
        let places = claim
            .into_iter()
            .flat_map(|one| [Some(one.first), one.rival]);
        places.flatten().map(|at| self.number(at)).collect()
    }

    /// Whether the author has offered the number for tuning, by a comment or a range.
    pub fn is_marked(&self, name: &str) -> bool {
        self.find(name).iter().any(Number::is_marked)
    }

    /// The shortest name that leads to `number` alone.
    fn name_of(&self, number: &Number) -> Option<String> {
        let leads = |name: &String| matches!(&self.find(name)[..], [one] if one.at == number.at);
        number.names().into_iter().find(leads)
    }

    /// The bytes of each file with these values in it.
    fn rewritten(&self, values: &[(&str, f64)]) -> Result<Vec<Vec<u8>>> {
        let mut edits = vec![BTreeMap::new(); self.files.len()];
        for &(name, value) in values {
            let edit = match &self.find(name)[..] {
                [number] => number.edit(value).ok().map(|edit| (number.file, edit)),
                _ => None,
            };
            let (file, edit) = edit.ok_or_else(|| {
                Error::input(format!("the source has no number {}", quoted(name)))
            })?;
            edits[file].insert(edit.span.start, edit);
        }
        let files = self.files.iter().zip(&edits);
        Ok(files
            .map(|(file, edits)| file.document.edited(edits.values()).1)
            .collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().map(|(_, one)| one.name.as_str())
    }
}

fn declared_default(token: &Token) -> Option<(String, (usize, Range<usize>))> {
    let (name, rest) = token
        .text
        .split_once("option name ")?
        .1
        .split_once(" type ")?;
    let value = rest.split_once(" default ")?.1;
    let length = value.find(|letter: char| !letter.is_numeric() && !"-.".contains(letter))?;
    let start = token.end() - value.len();
    Some((folded(name), (token.line, start..start + length)))
}

/// `Passed[3].eg` as `Passed[3][1]`.
pub(crate) fn with_index(name: &str) -> String {
    match name.rsplit_once('.') {
        Some((pair, "mg")) => format!("{pair}[0]"),
        Some((pair, "eg")) => format!("{pair}[1]"),
        _ => name.to_owned(),
    }
}

/// `RfpMargin`, `RFP_MARGIN` and `Rfp Margin` are alike, as are `Passed[1][2]` and `PASSED_1_2`.
pub(crate) fn folded(name: &str) -> String {
    let mut folded = String::new();
    for word in name.split(|letter: char| !letter.is_alphanumeric()) {
        if folded.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            folded.push('_');
        }
        folded += &word.to_lowercase();
    }
    folded
}
