//! Cuts the lines of PGN into the parts that matter to a main line.

use super::score_of;

const KEPT_COMMENT_BYTES: usize = 1000;

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Tag {
        name: &'a str,
        value: &'a str,
    },
    /// The number before a move of White's.
    MoveNumber(usize),
    Move(&'a str),
    /// White's score; none for `*`.
    Result(Option<f64>),
    VariationStart,
    VariationEnd,
}

/// Remembers what a line leaves open for the next.
#[derive(Default)]
pub(super) struct Lexer {
    /// The line on which an unclosed comment began.
    pub open_comment: Option<usize>,
    /// The comment that it passed last, with its lines joined.
    pub comment: String,
}

impl Lexer {
    /// Takes the next token off the front of `rest`, a part of line `number`.
    pub fn next<'a>(&mut self, number: usize, rest: &mut &'a str) -> Option<Token<'a>> {
        loop {
            if self.open_comment.is_some() {
                let end = rest.find('}');
                if self.comment.len() < KEPT_COMMENT_BYTES {
                    self.comment
                        .extend([rest[..end.unwrap_or(rest.len())].trim(), " "]);
                }
                *rest = &rest[end? + 1..];
                self.open_comment = None;
            }
            *rest = rest
                .trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
            let first = rest.chars().next()?;
            let after_first = &rest[first.len_utf8()..];
            match first {
                ';' => return None,
                '{' => {
                    self.open_comment = Some(number);
                    self.comment.clear();
                }
                '[' => return Some(take_tag(after_first, rest)),
                '(' | ')' | '*' => {
                    *rest = after_first;
                    return Some(match first {
                        '(' => Token::VariationStart,
                        ')' => Token::VariationEnd,
                        _ => Token::Result(None),
                    });
                }
                _ => {
                    if let Some(token) = take_word(first_word(rest), rest) {
                        return Some(token);
                    }
                }
            }
        }
    }
}

/// A word is cut at a length that no move has, or a line of `1.1.1.` would take quadratic time.
fn first_word(text: &str) -> &str {
    let ends_word = |&(index, letter): &(usize, char)| {
        index > 64 || letter.is_whitespace() || matches!(letter, '{' | '(' | ')' | ';' | '$' | '*')
    };
    let end = text.char_indices().skip(1).find(ends_word);
    &text[..end.map_or(text.len(), |(index, _)| index)]
}

fn take_tag<'a>(inside: &'a str, rest: &mut &'a str) -> Token<'a> {
    let (name, after) = inside.split_once('"').unwrap_or((inside, ""));
    // Many programs leave quotes in a value unescaped, so a value ends at the `"]` that another
    // tag follows, or else at the last one.
    let end = after.match_indices('"').find_map(|(index, _)| {
        let following = after[index + 1..].trim_start().strip_prefix(']')?;
        let is_last = starts_with_tag(following) || !following.contains("\"]");
        is_last.then_some((&after[..index], following))
    });
    let (value, following) = end.unwrap_or((after, ""));
    *rest = following;
    Token::Tag {
        name: name.trim(),
        value: value.trim(),
    }
}

fn starts_with_tag(text: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_ ".contains(letter);
    let inside = text.trim_start().strip_prefix('[');
    inside.is_some_and(|inside| {
        inside.starts_with(char::is_alphabetic)
            && inside.trim_start_matches(is_in_name).starts_with('"')
    })
}

/// Takes `word`, or the move number that it starts with, off the front of `rest`.
fn take_word<'a>(word: &'a str, rest: &mut &'a str) -> Option<Token<'a>> {
    let after_digits = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let after_dots = after_digits.trim_start_matches(['.', '…']);
    let score = score_of(word);
    if score.is_none() && (after_dots.len() < after_digits.len() || after_digits.is_empty()) {
        let number;
        (number, *rest) = rest.split_at(word.len() - after_dots.len());
        // Black's may be written "1. ..." too.
        let is_white = !rest.trim_start().starts_with(['.', '…']);
        let digits = number.strip_suffix('.').unwrap_or(number);
        return digits
            .parse()
            .ok()
            .filter(|_| is_white)
            .map(Token::MoveNumber);
    }
    *rest = &rest[word.len()..];
    if score.is_some() {
        return Some(Token::Result(score));
    }
    let is_glyph = word.chars().all(|letter| "!?+-=/±∓∞⩲⩱".contains(letter)) && word != "--";
    let is_remark = is_glyph || word.starts_with('$') || word == "e.p.";
    (!is_remark).then(|| Token::Move(word.trim_end_matches("e.p.")))
}
