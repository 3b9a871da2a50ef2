//! The functions and types that a place in a file is within.

use super::Language;
use super::tokens::{Kind, Token, outermost};

/// Words that stand where a name could, and are none.
pub(super) const KEYWORDS: &str = "return else do case default if elif while match in for switch try catch except finally lambda new throw const let var static mut pub";
const FUNCTIONS: &str = "fn func function def proc template iterator method";
const TYPES: &str = "struct class impl namespace mod enum";
/// How many tokens, with brackets counting as one, may stand between a name and its body.
const HEAD_TOKENS: usize = 40;

#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub name: &'a str,
    pub is_function: bool,
    /// It ends at this token, or at a line that is indented no further than this.
    end: usize,
    indent: Option<usize>,
}

/// Follows the scopes as it is shown each token in turn.
#[derive(Default)]
pub(super) struct Scopes<'a>(Vec<Scope<'a>>);

impl<'a> Scopes<'a> {
    pub fn innermost(&self) -> Option<Scope<'a>> {
        self.0.last().copied()
    }

    pub fn is_in_function(&self) -> bool {
        self.0.last().is_some_and(|scope| scope.is_function)
    }

    pub fn leave(&mut self, token: &Token, at: usize) {
        let indent = token.indent.filter(|_| token.within.is_none());
        let has_ended = |scope: &mut Scope| {
            at >= scope.end || (indent.is_some() && indent <= scope.indent && !token.is(") ] }"))
        };
        while self.0.pop_if(has_ended).is_some() {}
    }

    /// Opens the scope that the word at `at` begins, if it begins one.
    pub fn enter(&mut self, tokens: &[Token<'a>], at: usize, language: Language) -> Option<()> {
        let (word, mut rest) = (&tokens[at], &tokens[at + 1..]);
        let has_keyword = word.is(FUNCTIONS) && !language.has_type_first();
        let is_function = has_keyword || !word.is(TYPES);
        if word.text == "func" && rest.first()?.text == "(" {
            rest = &rest[rest[0].reach + 1..];
        }
        let name = match has_keyword || !is_function {
            true => rest.first().filter(|name| name.kind == Kind::Word)?,
            false if self.is_in_function() || word.is(KEYWORDS) => return None,
            false => rest.first().filter(|one| one.text == "(").map(|_| word)?,
        };
        let (mut end, mut indent) = (usize::MAX, None);
        if language.has_indented_blocks() {
            let mut line = tokens[..=at].iter().rev().take(2);
            indent =
                Some((line.find_map(|one| one.indent)).filter(|_| has_keyword || !is_function)?);
        } else {
            let is_call = is_function && !has_keyword;
            let mut head = outermost(rest).take(HEAD_TOKENS).skip(usize::from(is_call));
            let ends = |one: &Token| one.is("{ ; = } )") || (is_call && one.is("( ,"));
            let body = head.find(|&at| ends(&rest[at]))?;
            let reach = Some(rest[body].reach).filter(|_| rest[body].text == "{")?;
            end = tokens.len() - rest.len() + body + reach;
        }
        self.0.push(Scope {
            name: name.text,
            is_function,
            end,
            indent,
        });
        Some(())
    }
}
