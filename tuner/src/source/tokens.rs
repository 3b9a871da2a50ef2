//! Cuts source into words, numbers, strings and signs, and leaves out its comments.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Text,
    Sign,
    /// The end of a preprocessor's line.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// For an opening bracket, how many tokens further on it is closed; otherwise 0.
    pub reach: usize,
}

impl Token<'_> {
    pub fn is(&self, texts: &[&str]) -> bool {
        texts.contains(&self.text)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

const PAIRED_SIGNS: [&str; 14] = [
    "==", "!=", "<=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "::", "->", "=>",
];

pub(super) fn tokens(text: &str, is_rust: bool) -> Vec<Token<'_>> {
    let (mut tokens, mut open) = (Vec::<Token>::new(), Vec::new());
    let (mut start, mut is_directive) = (0, false);
    while start < text.len() {
        let rest = &text[start..];
        let (kind, length) = match rest.starts_with('\n') && is_directive {
            true => (Some(Kind::End), 1),
            false => next(rest, is_rust),
        };
        if let Some(kind) = kind {
            let (text, index) = (&rest[..length], tokens.len());
            is_directive = kind != Kind::End && (is_directive || (text == "#" && !is_rust));
            match text {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => {
                    if let Some(opener) = open.pop() {
                        tokens[opener].reach = index - opener;
                    }
                }
                _ => {}
            }
            tokens.push(Token {
                kind,
                text,
                start,
                reach: 0,
            });
        }
        start += length;
    }
    tokens
}

/// The kind and the length of what `text` starts with. Spaces and comments have no kind.
fn next(text: &str, is_rust: bool) -> (Option<Kind>, usize) {
    let first = text.chars().next().unwrap_or_default();
    let after = &text[first.len_utf8()..];
    let is_digit = |letter: char| letter.is_ascii_digit();
    if first.is_whitespace() {
        (None, first.len_utf8())
    } else if let Some(rest) = text
        .strip_prefix('\\')
        .and_then(|rest| rest.trim_start_matches(' ').strip_prefix('\n'))
    {
        (None, text.len() - rest.len())
    } else if text.starts_with("//") {
        (None, text.find('\n').unwrap_or(text.len()))
    } else if text.starts_with("/*") {
        (None, block_comment(text, is_rust))
    } else if let Some(length) = raw_string(text, is_rust).or_else(|| string(text, is_rust)) {
        (Some(Kind::Text), length)
    } else if is_digit(first) || (first == '.' && !is_rust && after.starts_with(is_digit)) {
        (Some(Kind::Number), number(text, is_rust))
    } else if first.is_alphabetic() || first == '_' {
        let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
        (Some(Kind::Word), end.unwrap_or(text.len()))
    } else if PAIRED_SIGNS.iter().any(|pair| text.starts_with(pair)) {
        (Some(Kind::Sign), 2)
    } else {
        (Some(Kind::Sign), first.len_utf8())
    }
}

/// Rust's nest, and C's do not.
fn block_comment(text: &str, is_rust: bool) -> usize {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 1, 2);
    while depth > 0 && at < bytes.len() {
        match bytes[at..] {
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            [b'/', b'*', ..] if is_rust => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

fn raw_string(text: &str, is_rust: bool) -> Option<usize> {
    let (inside, closer) = if is_rust {
        let fenced = text.strip_prefix('r').or(text.strip_prefix("br"))?;
        let quote = fenced.trim_start_matches('#');
        (
            quote.strip_prefix('"')?,
            format!("\"{}", &fenced[..fenced.len() - quote.len()]),
        )
    } else {
        let (fence, inside) = text.strip_prefix("R\"")?.split_once('(')?;
        (inside, format!("){fence}\""))
    };
    let end = inside
        .find(&closer)
        .map_or(inside.len(), |at| at + closer.len());
    Some(text.len() - inside.len() + end)
}

/// A string or a character. A lifetime, or an apostrophe in `#error`, is neither.
fn string(text: &str, is_rust: bool) -> Option<usize> {
    let quote = text
        .chars()
        .next()
        .filter(|first| matches!(first, '"' | '\''))?;
    let longest = match (quote, text[1..].starts_with('\\')) {
        ('"', _) => usize::MAX,
        (_, true) => 12,
        (_, false) => 2,
    };
    let mut is_escaped = false;
    for (at, letter) in text.char_indices().skip(1).take(longest) {
        if !is_escaped && (letter == quote || (letter == '\n' && !is_rust)) {
            return (letter == quote).then_some(at + 1);
        }
        is_escaped = !is_escaped && letter == '\\';
    }
    None
}

fn number(text: &str, is_rust: bool) -> usize {
    let bytes = text.as_bytes();
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let is_part = |&at: &usize| {
        let after = bytes.get(at + 1).copied().unwrap_or_default();
        match bytes[at] {
            // Rust has `0..9` and `1.max(x)`.
            b'.' => !is_rust || !(after == b'.' || after.is_ascii_alphabetic()),
            b'\'' => after.is_ascii_hexdigit(),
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
