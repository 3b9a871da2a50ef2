//! Damaged files give a result or an error that names the file, and never a panic.

use proptest::prelude::*;

use super::*;
use crate::base::testing::{case, seeded, table_rows, with_file};
use crate::formats::{suite, template::Template};

const SPLINTERS: [&str; 26] = [
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\"",
    ";",
    ",",
    "\n",
    "\t",
    " ",
    "/",
    "8",
    "K",
    "p",
    "-",
    "½",
    "…",
    "é",
    "1.",
    "=",
    "1e999",
    "99999999999999999999",
    "\\",
    "|",
];

/// A case file with a few bytes cut out or put in, and its name.
fn damaged_case() -> impl Strategy<Value = (String, Vec<u8>)> {
    let names: Vec<_> = table_rows(&case("expected.tsv"))
        .into_iter()
        .map(|row| row[0].clone())
        .collect();
    let insertion = prop_oneof![
        4 => prop::sample::select(&SPLINTERS[..]).prop_map(|text| text.as_bytes().to_vec()),
        1 => prop::collection::vec(any::<u8>(), 0..3),
    ];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, insertion), 1..8);
    (prop::sample::select(names), edits).prop_map(|(name, edits)| {
        let mut bytes = std::fs::read(case(&name)).unwrap();
        for (place, cut, insertion) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..(start + cut).min(bytes.len()), insertion);
        }
        (name.replace('/', "-"), bytes)
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_reader_panics((name, bytes) in damaged_case()) {
        let errors = with_file(&name, bytes, |path| [
            list_openings(path).err(),
            list_labelled(path).err(),
            list_params(path).err(),
            suite::read(path).err(),
            Template::read(path).and_then(|template| template.fill(&[("book", "1".to_owned())])).err(),
        ]);
        for error in errors.into_iter().flatten() {
            prop_assert!(error.to_string().contains(&name), "{error}");
        }
    }
}
