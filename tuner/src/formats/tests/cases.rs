//! The files under `tests/cases` and `../shared/public` give their answers.

use super::*;
use crate::base::testing::{case, shared, table_rows};
use crate::formats::suite;

fn check_cases(folder: &str, reader: Reader) {
    let mut rows = table_rows(&case("expected.tsv"));
    rows.retain(|row| row[0].starts_with(folder));
    assert!(!rows.is_empty());
    for row in rows {
        let (name, outcome, count, must_name) = (&row[0], &row[1], &row[2], &row[3]);
        let said = match reader(&case(name)) {
            Ok(Loaded { items, warnings }) => {
                assert_eq!(
                    outcome,
                    if warnings.is_empty() { "ok" } else { "warn" },
                    "{name}: {warnings:?}"
                );
                assert_eq!(&items.len().to_string(), count, "{name}");
                let expected = std::fs::read_to_string(case(&format!("{name}.expected"))).unwrap();
                assert_eq!(items, expected.lines().collect::<Vec<_>>(), "{name}");
                warnings.join("\n")
            }
            Err(error) => {
                assert_eq!(outcome, "error", "{name}: {error}");
                error.to_string()
            }
        };
        let said = said
            .replace(&case(name).display().to_string(), "")
            .to_lowercase();
        let wanted = match must_name.parse::<u32>() {
            Ok(line) => format!(":{line}:"),
            _ => must_name.to_lowercase(),
        };
        assert!(
            wanted == "-" || said.contains(&wanted),
            "{name}: {said:?} lacks {wanted:?}"
        );
    }
}

#[test]
fn opening_cases_give_their_answers() {
    check_cases("openings/", list_openings);
}

#[test]
fn parameter_cases_give_their_answers() {
    check_cases("params/", list_params);
}

#[test]
fn labelled_cases_give_their_answers() {
    check_cases("texel/", list_labelled);
}

#[test]
#[ignore = "needs ../shared"]
fn public_books_are_read_in_full() {
    for (name, count) in [
        ("8moves_v3.pgn", 34_700),
        ("2moves_v1.epd", 40_457),
        ("UHO_4060_v1.epd", 241_670),
    ] {
        let book = openings::read(&shared(&format!("public/books/{name}.zip"))).unwrap();
        assert_eq!((book.items.len(), book.warnings), (count, vec![]), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn public_labelled_positions_are_read_in_full() {
    for (name, expected) in [
        ("samplefen1000", [364, 258, 378]),
        ("sample_ethereal_fen", [30, 30, 40]),
    ] {
        let mut counts = [0; 3];
        let path = shared(&format!("public/texel/{name}.epd"));
        let warnings =
            labelled::read(&path, |one| counts[(2.0 * one.score) as usize] += 1).unwrap();
        assert_eq!((counts, warnings), (expected, vec![]), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn public_suites_are_read_in_full() {
    for (name, count) in [("wacnew", 300), ("bratko-kopec", 24)] {
        let suite = suite::read(&shared(&format!("public/suites/{name}.epd"))).unwrap();
        assert_eq!(
            (suite.items.len(), suite.warnings),
            (count, vec![]),
            "{name}"
        );
    }
}
