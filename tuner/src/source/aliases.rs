//! The names that a program gives to types, as in `type Table = [i8; 64];`.

use std::collections::HashMap;

use super::Language;
use super::literal::Type;
use super::tokens::{Kind, Token};

/// How far a type may reach, in an alias or a declaration.
pub(super) const TYPE_TOKENS: usize = 40;

/// For each name, the words of its type that tell something of numbers.
#[derive(Default)]
pub(super) struct Aliases(HashMap<String, Vec<String>>);

impl Aliases {
    pub fn add(&mut self, tokens: &[Token], language: Language) {
        for (at, keyword) in tokens.iter().enumerate() {
            if !keyword.is("typedef type using const") {
                continue;
            }
            let goes_on = |one: &&Token| {
                one.indent.is_none() && (one.text != ";" || one.within != keyword.within)
            };
            let rest = &tokens[at + 1..];
            let rest = &rest[..rest.iter().take(TYPE_TOKENS).take_while(goes_on).count()];
            let (name, kind) = match (keyword.text, rest) {
                _ if rest.iter().any(|one| one.is("{ (")) => continue,
                ("typedef", _) => {
                    let head = rest.split(|one| one.text == "[").next();
                    let Some(both) = head.and_then(<[_]>::split_last) else {
                        continue;
                    };
                    both
                }
                ("type", [name, kind @ ..]) => (name, kind),
                (_, [name, sign, kind @ ..])
                    if sign.text == "="
                        && (keyword.text == "using" || language == Language::Zig) =>
                {
                    (name, kind)
                }
                _ => continue,
            };
            let words = self.expanded(kind).filter(|word| Type::is_word(word));
            let words = Vec::from_iter(words.take(TYPE_TOKENS).map(str::to_owned));
            if name.kind == Kind::Word && !words.is_empty() {
                self.0.insert(name.text.to_owned(), words);
            }
        }
    }

    /// The type that the tokens of a declaration spell.
    pub fn kind(&self, tokens: &[Token], language: Language) -> Type {
        (self.expanded(tokens)).fold(Type::default(), |kind, word| kind.and(word, language))
    }

    fn expanded<'a>(&'a self, tokens: &'a [Token]) -> impl Iterator<Item = &'a str> {
        let words = tokens.iter().filter(|one| one.kind == Kind::Word);
        words.flat_map(|one| match self.0.get(one.text) {
            Some(words) => words.iter().map(String::as_str).collect(),
            None => vec![one.text],
        })
    }
}
