//! Cuts source into words, numbers, strings and signs, and leaves out its comments.

use std::collections::HashSet;

use super::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Text,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub line: usize,
    /// For the first token of a line that no backslash continues, its column.
    pub indent: Option<usize>,
    /// For an opening bracket, how many tokens further on it is closed; otherwise 0.
    pub reach: usize,
    /// The place of the innermost bracket around it.
    pub within: Option<usize>,
}

impl Token<'_> {
    /// Whether it is one of the words in `texts`.
    pub fn is(&self, texts: &str) -> bool {
        has_word(texts, self.text)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub(super) fn has_word(texts: &str, word: &str) -> bool {
    (texts.as_bytes().split(|&byte| byte == b' ')).any(|text| text == word.as_bytes())
}

const PAIRED_SIGNS: &str = "== != <= += -= *= /= %= |= &= ^= :: := -> => ++ -- << && || ..";
/// The most tokens between the angle brackets of a type.
const TYPE_ARGUMENTS: usize = 24;

/// The tokens, and the lines that have the comment `tune`.
pub(super) fn tokens(text: &str, language: Language) -> (Vec<Token<'_>>, HashSet<usize>) {
    let (mut tokens, mut open, mut marked) =
        (Vec::<Token>::new(), Vec::<usize>::new(), HashSet::new());
    let (mut start, mut line, mut line_start) = (0, 1, Some(0));
    while start < text.len() {
        let (kind, length) = next(&text[start..], language);
        let (piece, index) = (&text[start..start + length], tokens.len());
        let is_mark = |part: &str| part.trim().eq_ignore_ascii_case("tune");
        if let Some(kind) = kind {
            if matches!(piece, ")" | "]" | "}")
                && let Some(opener) = open.pop()
            {
                tokens[opener].reach = index - opener;
            } else if matches!(piece, "(" | "{") {
                pair_angles(&mut tokens);
            }
            tokens.push(Token {
                kind,
                text: piece,
                start,
                line,
                indent: line_start.take().map(|first| start - first),
                reach: 0,
                within: open.last().copied(),
            });
            open.extend(matches!(piece, "(" | "[" | "{").then_some(index));
        } else if piece == "\n" {
            line_start = Some(start + 1);
        } else if piece.split(['/', '*', '#', ',', ';']).any(is_mark) {
            marked.insert(line);
        }
        line += piece.bytes().filter(|&byte| byte == b'\n').count();
        start += length;
    }
    (tokens, marked)
}

/// Makes brackets of the `<` and `>` of a type that ends `tokens`, so that its commas part nothing.
fn pair_angles(tokens: &mut [Token]) {
    let mut depth = 0;
    for (reach, token) in tokens.iter_mut().rev().take(TYPE_ARGUMENTS).enumerate() {
        depth += i32::from(token.text == ">") - i32::from(token.text == "<");
        if token.kind == Kind::Sign && !token.is("< > , ::") {
            break;
        } else if depth <= 0 {
            token.reach = token.reach.max(reach);
            break;
        }
    }
}

/// The kind and the length of what `text` starts with. Spaces and comments have no kind.
fn next(text: &str, language: Language) -> (Option<Kind>, usize) {
    let first = text.chars().next().unwrap_or_default();
    let after = &text[first.len_utf8()..];
    let line = || text.find('\n').unwrap_or(text.len());
    let is_digit = |letter: char| letter.is_ascii_digit();
    let has_hash = language.has_indented_blocks();
    if first.is_whitespace() {
        (None, first.len_utf8())
    } else if first == '\\' && after.trim_start_matches(' ').starts_with('\n') {
        (None, line() + 1)
    } else if language == Language::Nim && text.starts_with("#[") {
        (None, block_comment(text, [b"#[", b"]#"], true))
    } else if text.starts_with(if has_hash { "#" } else { "//" }) {
        (None, line())
    } else if !has_hash && text.starts_with("/*") {
        let nests = language == Language::Rust;
        (None, block_comment(text, [b"/*", b"*/"], nests))
    } else if language == Language::Zig && text.starts_with(r"\\") {
        (Some(Kind::Text), line())
    } else if let Some(length) = raw_string(text, language).or_else(|| string(text, language)) {
        (Some(Kind::Text), length)
    } else if is_digit(first)
        || (first == '.' && language != Language::Rust && after.starts_with(is_digit))
    {
        (Some(Kind::Number), number(text, language))
    } else if first.is_alphabetic() || first == '_' {
        let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
        (Some(Kind::Word), end.unwrap_or(text.len()))
    } else if text.get(..2).is_some_and(|two| has_word(PAIRED_SIGNS, two)) {
        (Some(Kind::Sign), 2)
    } else {
        (Some(Kind::Sign), first.len_utf8())
    }
}

fn block_comment(text: &str, [opener, closer]: [&[u8; 2]; 2], nests: bool) -> usize {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 1, 2);
    while depth > 0 && at < bytes.len() {
        (depth, at) = match &bytes[at..] {
            rest if rest.starts_with(closer) => (depth - 1, at + 2),
            rest if nests && rest.starts_with(opener) => (depth + 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// A string that may have line ends, and that no backslash keeps from ending.
fn raw_string(text: &str, language: Language) -> Option<usize> {
    let (inside, closer) = match language {
        Language::Rust => {
            let fenced = text.strip_prefix('r').or(text.strip_prefix("br"))?;
            let quote = fenced.trim_start_matches('#');
            let fence = &fenced[..fenced.len() - quote.len()];
            (quote.strip_prefix('"')?, format!("\"{fence}"))
        }
        Language::C => {
            let fenced = text.strip_prefix("R\"")?;
            let length = fenced.bytes().take(17).position(|byte| byte == b'(')?;
            (&fenced[length..], format!("){}\"", &fenced[..length]))
        }
        Language::Go | Language::JavaScript => (text.strip_prefix('`')?, "`".to_owned()),
        Language::CSharp if text.starts_with("@\"") => (&text[2..], "\"".to_owned()),
        _ => {
            let quotes = text
                .get(..3)
                .filter(|all| ["\"\"\"", "'''"].contains(all))?;
            (&text[3..], quotes.to_owned())
        }
    };
    let end = (inside.find(&closer)).map_or(inside.len(), |at| at + closer.len());
    Some(text.len() - inside.len() + end)
}

/// A string or a character. A lifetime, or an apostrophe in `#error`, is neither.
fn string(text: &str, language: Language) -> Option<usize> {
    let quote = (text.chars().next()).filter(|first| matches!(first, '"' | '\''))?;
    let is_string = quote == '"' || matches!(language, Language::Python | Language::JavaScript);
    let longest = match (is_string, text[1..].starts_with('\\')) {
        (true, _) => usize::MAX,
        (_, true) => 12,
        (_, false) => 2,
    };
    let mut is_escaped = false;
    for (at, letter) in text.char_indices().skip(1).take(longest) {
        if !is_escaped && letter == quote {
            return Some(at + 1);
        } else if !is_escaped && letter == '\n' && language != Language::Rust {
            return is_string.then_some(at);
        }
        is_escaped = !is_escaped && letter == '\\';
    }
    is_string.then_some(text.len())
}

fn number(text: &str, language: Language) -> usize {
    let bytes = text.as_bytes();
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let is_part = |&at: &usize| {
        let after = bytes.get(at + 1).copied().unwrap_or_default();
        match bytes[at] {
            // Others than C have `0..9` and `1.max(x)`.
            b'.' => language == Language::C || !(after == b'.' || after.is_ascii_alphabetic()),
            b'\'' => after.is_ascii_alphanumeric(),
            b'+' | b'-' => {
                !is_hex && matches!(bytes[at - 1], b'e' | b'E') && !text[..at].ends_with("size")
            }
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        }
    };
    1 + (1..bytes.len()).take_while(is_part).count()
}

/// The indices of the tokens that are not inside brackets, with each opening bracket among them.
pub(super) fn outermost<'a>(tokens: &'a [Token]) -> impl Iterator<Item = usize> + 'a {
    let next = |&index: &usize| Some(index + tokens.get(index)?.reach + 1);
    std::iter::successors(Some(0), next).take_while(|&index| index < tokens.len())
}

/// The parts between commas.
pub(super) fn list<'a, 'b>(tokens: &'a [Token<'b>]) -> Vec<&'a [Token<'b>]> {
    let commas = outermost(tokens).filter(|&index| tokens[index].text == ",");
    let mut start = 0;
    let part = |end| &tokens[std::mem::replace(&mut start, end + 1)..end];
    let parts = commas.chain([tokens.len()]).map(part);
    parts.filter(|part| !part.is_empty()).collect()
}
