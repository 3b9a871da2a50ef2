//! What may be a secret among a program's settings, and is left out of what others get to see.

use std::path::Path;

use super::words;

/// Stands for what is left out.
pub(crate) const MASK: &str = "…";
const LONGEST_PLAIN_NUMBER: usize = 6;
const SECRET_NAMES: [&str; 6] = ["key", "licen", "password", "secret", "serial", "token"];

/// Whether an option's value is anything but a switch, or a short number under a harmless name.
pub(crate) fn may_be_secret(name: &str, value: &str) -> bool {
    let name = name.to_lowercase();
    let is_plain_number = value.len() <= LONGEST_PLAIN_NUMBER
        && value.parse::<f64>().is_ok()
        && !SECRET_NAMES.iter().any(|part| name.contains(part));
    !is_plain_number && value.to_lowercase().parse::<bool>().is_err()
}

/// A command with only its program, its files, the names of its long flags and its placeholders.
pub(crate) fn masked(command: &str) -> String {
    let is_name = |text: &str| (text.chars()).all(|one| one.is_ascii_lowercase() || one == '-');
    let is_plain = |word: &str| {
        word.strip_prefix("--").is_some_and(is_name)
            || (word.starts_with('{') && word.ends_with('}') && !word.contains([':', '=']))
            || Path::new(word).is_file()
    };
    let words = words::split(command).unwrap_or_default();
    let shown = words
        .iter()
        .enumerate()
        .map(|(at, word)| match at == 0 || is_plain(word) {
            true => words::join([word]),
            false => MASK.to_owned(),
        });
    shown.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_switches_and_short_numbers_are_no_secret() {
        for (name, value, is_secret) in [
            ("Hash", "16", false),
            ("Ponder", "False", false),
            ("Account", "47114711", true),
            ("LicenceKey", "4711", true),
            ("Server", "ab", true),
        ] {
            assert_eq!(may_be_secret(name, value), is_secret, "{name}");
        }
    }

    #[test]
    fn a_command_keeps_its_shape_and_loses_its_values() {
        let command = r#"score Cargo.toml --key s3 --key=s3 -ps3 '{"key":"s3"}'"#;
        assert_eq!(masked(command), "score Cargo.toml --key … … … …");
    }
}
