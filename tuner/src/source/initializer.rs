//! The value that a definition gives: a number, or a table of them.

use std::ops::Range;

use super::tokens::{Kind, Token, list, outermost};

/// How deep brackets are followed.
const DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LiteralKind {
    Number,
    Flag,
    Text,
}

/// A value as it is written, with its sign and its suffix.
#[derive(Clone, Debug)]
pub(crate) struct Literal {
    pub kind: LiteralKind,
    pub span: Range<usize>,
    /// None where it is not written in decimal.
    pub number: Option<f64>,
    pub has_fraction: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    Literal(Literal),
    /// What stands in `{…}`, `[…]`, `(…)` or `S(…)`.
    Group(Vec<Node>),
    /// A name, or arithmetic.
    Other {
        has_number: bool,
    },
    /// An element of a table that names its own place, or a line for the preprocessor.
    Displaced,
}

impl Node {
    pub fn of(tokens: &[Token]) -> Self {
        Self::nested(tokens, 0)
    }

    fn nested(mut tokens: &[Token], depth: usize) -> Self {
        loop {
            tokens = match tokens {
                [sign, rest @ ..] if sign.text == "&" => rest,
                [dot, _, is, rest @ ..] if dot.text == "." && is.text == "=" => rest,
                [_, colon, rest @ ..] if colon.text == ":" => rest,
                [rest @ .., cast, _] if cast.text == "as" => rest,
                [open, kind, close, rest @ ..]
                    if (open.text, kind.kind, close.text) == ("(", Kind::Word, ")")
                        && rest.first().is_some_and(|next| {
                            next.kind != Kind::Sign
                                || kind.text.starts_with(char::is_lowercase)
                                || next.text == "{"
                        }) =>
                {
                    rest
                }
                _ => break,
            };
        }
        if let Some(literal) = literal(tokens) {
            return Self::Literal(literal);
        }
        if outermost(tokens).any(|index| tokens[index].is(&["=", "#"])) {
            return Self::Displaced;
        }
        let is_path = |token: &Token| token.kind == Kind::Word || token.is(&["::", "!", "<", ">"]);
        let open = tokens.iter().take_while(|token| is_path(token)).count();
        match &tokens[open..] {
            [first, inside @ .., _]
                if first.reach == inside.len() + 1
                    && depth < DEPTH
                    // `Table[3]` is an element of another table, and `vec![3]` is not.
                    && (first.text != "[" || open == 0 || tokens[open - 1].text == "!") =>
            {
                Self::Group(
                    list(inside)
                        .iter()
                        .map(|part| Self::nested(part, depth + 1))
                        .collect(),
                )
            }
            _ => Self::Other {
                has_number: tokens.iter().any(|token| token.kind == Kind::Number),
            },
        }
    }

    /// What is inside any brackets that hold only one thing.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Group(inside) if inside.len() == 1 => inside[0].bare(),
            other => other,
        }
    }

    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Group(inside) => inside.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// What each single index stands for: the elements of a list, or the numbers of any other table.
    pub fn elements(&self) -> Vec<&Self> {
        let is_list = |inside: &[Self]| {
            inside
                .iter()
                .all(|one| !matches!(one.bare(), Self::Group(_)))
        };
        match self.bare() {
            Self::Group(inside) if is_list(inside) => inside.iter().map(Self::bare).collect(),
            table => {
                let mut leaves = table.leaves();
                leaves.retain(|leaf| !matches!(leaf, Self::Other { has_number: false }));
                leaves
            }
        }
    }

    /// The element that one index for each level of brackets leads to.
    pub fn at(&self, indices: &[usize]) -> Option<&Self> {
        let (Self::Group(inside), Some((&first, rest))) = (self, indices.split_first()) else {
            return indices.is_empty().then(|| self.bare());
        };
        let is_found = |node: &&Self| !matches!(node, Self::Group(_));
        let direct = inside.get(first).and_then(|inner| inner.at(rest));
        // A `std::array` has two braces for a level.
        let wrapped = || inside.first().filter(|_| inside.len() == 1)?.at(indices);
        direct.filter(is_found).or_else(wrapped).or(direct)
    }

    pub fn literal(&self) -> Option<&Literal> {
        match self.bare() {
            Self::Literal(literal) => Some(literal),
            _ => None,
        }
    }
}

fn literal(tokens: &[Token]) -> Option<Literal> {
    let (first, last) = (tokens.first()?, tokens.last()?);
    let kind = match (tokens.len(), last.kind) {
        (1, Kind::Number) => LiteralKind::Number,
        (2, Kind::Number) if first.is(&["-", "+"]) => LiteralKind::Number,
        (1, Kind::Word) if last.is(&["true", "false"]) => LiteralKind::Flag,
        (1, Kind::Text) if last.text.starts_with('"') => LiteralKind::Text,
        _ => return None,
    };
    let digits = last.text.replace(['_', '\''], "");
    let digits = digits
        .split(['f', 'F', 'i', 'u', 'U', 'l', 'L'])
        .next()
        .unwrap_or_default();
    let sign = if first.text == "-" { -1.0 } else { 1.0 };
    let size = digits.parse::<f64>().ok();
    Some(Literal {
        kind,
        span: first.start..last.end(),
        number: size.map(|size| sign * size),
        has_fraction: size.is_some()
            && last.text.contains(['.', 'e', 'E', 'f'])
            && !last.text.ends_with("size"),
    })
}
