//! The words of a command. Quotes work as in a POSIX shell on every system, so that a stored
//! command means the same on all; only the backslash differs.

use std::borrow::Cow;
use std::path::Path;

use super::platform::BACKSLASH_ESCAPES;

/// Programs that hand their arguments to a shell, here or elsewhere.
const SHELL_CALLERS: [&str; 6] = ["adb", "cmd", "powershell", "pwsh", "ssh", "wsl"];

/// The words, or `None` if a quote is never closed.
pub(crate) fn split(text: &str) -> Option<Vec<String>> {
    split_where(BACKSLASH_ESCAPES, text)
}

fn split_where(backslash_escapes: bool, text: &str) -> Option<Vec<String>> {
    let escaped = scan(backslash_escapes, text).map(|(letter, quote)| match (letter, quote) {
        ('\\', None | Some('"')) if !backslash_escapes => r"\\".to_owned(),
        _ => letter.to_string(),
    });
    shlex::split(&escaped.collect::<String>())
}

/// Text that [`split`] turns into `words` on every system.
pub(crate) fn join<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    let quote = |word: &'a String| -> Cow<'a, str> {
        let plain = shlex::try_quote(word)
            .ok()
            .filter(|quoted| !quoted.contains('\\'));
        plain.unwrap_or_else(|| format!("'{}'", word.replace('\'', r#"'"'"'"#)).into())
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// The first word that asks for a shell: a pipe, a redirection, a list of commands or a variable.
pub(super) fn shell_syntax(text: &str) -> Option<String> {
    // What is quoted is only text.
    let bare: String = scan(BACKSLASH_ESCAPES, text)
        .map(|(letter, quote)| if quote.is_some() { '…' } else { letter })
        .collect();
    let begins_name = |rest: &str| {
        rest.starts_with(|first: char| first.is_ascii_alphabetic() || "_{(".contains(first))
    };
    // Within a word, `;` and `&` are usual in a list of paths and in an address.
    let needs_shell = |word: &&str| {
        word.contains(['|', '<', '>', '`'])
            || word.contains("&&")
            || word.trim_matches([';', '&']) != *word
            || word.split('$').skip(1).any(begins_name)
    };
    let calls_shell = |word: &&str| {
        let name = Path::new(word).file_stem().unwrap_or_default();
        SHELL_CALLERS
            .iter()
            .any(|one| name.eq_ignore_ascii_case(one))
    };
    let mut ours = bare
        .split_whitespace()
        .take_while(|word| !calls_shell(word));
    ours.find(needs_shell).map(str::to_owned)
}

/// Each character, and the quote or backslash that protects it.
fn scan(backslash_escapes: bool, text: &str) -> impl Iterator<Item = (char, Option<char>)> {
    let (mut quote, mut is_escaped) = (None, false);
    text.chars().map(move |letter| {
        if std::mem::take(&mut is_escaped) {
            return (letter, Some('\\'));
        }
        let before = quote;
        match (letter, quote) {
            ('\\', None | Some('"')) => is_escaped = backslash_escapes,
            ('\'' | '"', None) => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            _ => {}
        }
        (letter, before.or(quote))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_backslash_is_part_of_a_path() {
        let text = r#"C:\engines\mine.exe "C:\Bob's nets\" '\\host\a b' \\host\c"#;
        let words = [
            r"C:\engines\mine.exe",
            r"C:\Bob's nets\",
            r"\\host\a b",
            r"\\host\c",
        ];
        assert_eq!(split_where(false, text).unwrap(), words);
        assert_eq!(
            split_where(true, r#"my\ engine "\"""#).unwrap(),
            ["my engine", "\""]
        );
    }

    #[test]
    fn a_stored_command_has_the_same_words_on_every_system() {
        let words = [
            r"C:\a b\c",
            "Bob's",
            r#"it's "$5""#,
            "",
            r"\",
            "{x}",
            "#",
            ">",
            "é",
        ]
        .map(String::from);
        for backslash_escapes in [false, true] {
            assert_eq!(
                split_where(backslash_escapes, &join(&words)).unwrap(),
                words
            );
        }
        assert_eq!(shell_syntax(&join(&words)), None);
    }

    #[test]
    fn what_only_a_shell_understands_is_noticed_unless_it_is_quoted() {
        for (text, word) in [
            ("run {x} > out && cat out", ">"),
            ("run {x}|tail", "{x}|tail"),
            ("run 2>&1", "2>&1"),
            ("cd here; run", "here;"),
            ("make&&run", "make&&run"),
            ("serve & run", "&"),
            ("run --seed=$HIGHLANDER_SEED", "--seed=$HIGHLANDER_SEED"),
            ("run {x} | ssh box sort", "|"),
            ("run $(date)", "$(date)"),
        ] {
            assert_eq!(shell_syntax(text).as_deref(), Some(word));
        }
        for text in [
            "sh -c 'run $1 | tail'",
            "run \"a > b\"",
            "java -cp a.jar;b.jar",
            "get a?b=1&c=2",
            "timeout 9 /usr/bin/ssh box run {x} | tail -1",
            "CMD.exe /c run {x} > out && type out",
        ] {
            assert_eq!(shell_syntax(text), None, "{text}");
        }
    }
}
