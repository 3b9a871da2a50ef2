//! Finds the places that give a name its value, and the numbers on lines that are marked `tune`.

use std::collections::{HashMap, HashSet};

use super::Language;
use super::aliases::{Aliases, TYPE_TOKENS};
use super::initializer::{COMPUTED, Entry, Initializer, group};
use super::literal::{Form, Literal, Type};
use super::ranged::Ranged;
use super::scopes::{KEYWORDS, Scopes};
use super::tokens::{Kind, Token, list, outermost};
use crate::formats::limits::NAME_CHARS;

const CONSTANTS: &str = "const constexpr final readonly static define";

/// A `#define`, a declaration, an assignment, a call such as `TUNE(Name, 40, 0, 200)`, or a marked number.
pub(crate) struct Definition {
    pub name: String,
    /// The function or the type that it stands in, or else the file's stem.
    pub(super) scope: String,
    pub(super) is_local: bool,
    pub(super) is_constant: bool,
    /// Whether it is a call that may as well be a use of the name, or part of a computation.
    pub(super) is_doubtful: bool,
    pub(super) is_divisor: bool,
    pub(super) kind: Type,
    pub(super) entries: Vec<Entry>,
}

struct Reader<'a, 'b> {
    tokens: &'b [Token<'a>],
    language: Language,
    stem: &'a str,
    scopes: Scopes<'a>,
    /// Where the present statement began, and where the last directive ends.
    statement: usize,
    directive_end: usize,
    lists: HashSet<&'a str>,
    aliases: &'b Aliases,
    /// Where the literals end that belong to a definition.
    taken: HashSet<usize>,
    found: Vec<Definition>,
    ranged: Vec<(usize, Ranged<'a>)>,
}

/// The definitions of the file whose name has this `stem`.
pub(super) fn definitions<'a>(
    (tokens, marked): (&[Token<'a>], &HashSet<usize>),
    (language, aliases): (Language, &Aliases),
    stem: &'a str,
) -> Vec<Definition> {
    let mut reader = Reader {
        tokens,
        language,
        stem,
        scopes: Scopes::default(),
        statement: 0,
        directive_end: 0,
        lists: HashSet::new(),
        aliases,
        taken: HashSet::new(),
        found: Vec::new(),
        ranged: Vec::new(),
    };
    let (mut read_to, mut counts) = (0, HashMap::new());
    for (at, token) in tokens.iter().enumerate() {
        reader.scopes.leave(token, at);
        if (token.indent.is_some() && language.ends_statements_at_lines())
            || at == reader.directive_end
        {
            reader.statement = at;
        }
        if token.kind == Kind::Number && marked.contains(&token.line) {
            reader.marked(at, &mut counts);
        } else if at >= read_to {
            read_to = reader.read(at).unwrap_or_default();
        }
        if token.is("; { }") {
            reader.statement = at + 1;
        }
    }
    Ranged::settle(&reader.ranged, &mut reader.found);
    reader.found
}

impl<'a> Reader<'a, '_> {
    /// Reads what begins at `at`, and gives the place from which to look for more.
    fn read(&mut self, at: usize) -> Option<usize> {
        let (tokens, token) = (self.tokens, &self.tokens[at]);
        if token.text == "#" && token.indent.is_some() && self.language.has_directives() {
            let line = tokens[at + 1..]
                .iter()
                .take_while(|one| one.indent.is_none());
            self.directive_end = at + 1 + line.count();
            let [_, word, name, first, ..] = &tokens[at..self.directive_end] else {
                return Some(self.directive_end);
            };
            let takes_arguments = first.text == "(" && first.start == name.end();
            let value = at + 3..self.directive_end;
            if list(&tokens[value.clone()]).len() > 1 {
                self.lists.insert(name.text);
            } else if word.text == "define" && !takes_arguments {
                return self.define(name.text.to_owned(), &[*word], Vec::new(), value);
            }
            return None;
        } else if token.kind != Kind::Word {
            return None;
        }
        // Default arguments and the variables of loops are not the engine's weights.
        let is_argument = token.within.is_some_and(|open| {
            tokens[open].text != "{" && !tokens[open.saturating_sub(1)].is("const var !")
        });
        let is_free = at >= self.directive_end && !is_argument;
        (self.call(at))
            .or_else(|| is_free.then(|| self.declaration(at))?)
            .or_else(|| {
                is_free
                    .then(|| self.scopes.enter(tokens, at, self.language))
                    .and(None)
            })
    }

    fn before(&self, at: usize) -> &[Token<'a>] {
        &self.tokens[self.statement.max(at.saturating_sub(TYPE_TOKENS)).min(at)..at]
    }

    fn add(&mut self, name: String, about: &[Token], entries: Vec<Entry>) -> &mut Definition {
        let scope = self.scopes.innermost().map_or(self.stem, |one| one.name);
        self.found.push(Definition {
            is_constant: about.iter().any(|one| one.is(CONSTANTS))
                || (self.language.ends_statements_at_lines()
                    && name.starts_with(char::is_uppercase)),
            name: name.chars().take(NAME_CHARS).collect(),
            scope: scope.chars().take(NAME_CHARS).collect(),
            is_local: self.scopes.is_in_function(),
            is_doubtful: false,
            is_divisor: false,
            kind: self.aliases.kind(about, self.language),
            entries,
        });
        let last = self.found.len() - 1;
        &mut self.found[last]
    }

    fn add_ranged(&mut self, name: &str, at: &Token, about: &[Token], ranged: Ranged<'a>) {
        let entry = Entry::new(String::new(), at, Err(COMPUTED));
        let definition = self.add(
            name.trim_matches(['"', '\'']).to_owned(),
            about,
            vec![entry],
        );
        definition.is_doubtful = !ranged.has_range() && !ranged.is_for_tuning();
        definition.is_constant = true;
        (self.taken).extend(ranged.values.iter().map(|one| one.span.end));
        self.ranged.push((self.found.len() - 1, ranged));
    }

    /// `TUNE(Name, 40, 0, 200)` or `add("Name", 40, 0, 200)`, with what is called at `at`.
    fn call(&mut self, at: usize) -> Option<usize> {
        let (callee, mut open) = (&self.tokens[at], at + 1);
        if self.tokens.get(open)?.is("! <") {
            open += self.tokens[open].reach + 1;
        }
        let opener = self.tokens.get(open).filter(|one| one.is("( {"))?;
        let arguments = list(self.tokens.get(open + 1..open + opener.reach)?);
        let (name, about, ranged) = Ranged::named(callee, &arguments)?;
        // `max(Name, 0)` is part of an expression, and `reduce(Name, 1);` is no macro.
        let follows = |one: &Token| one.is(") ::") || (one.kind == Kind::Word && !one.is(KEYWORDS));
        let is_statement = self.before(at).last().is_none_or(follows) && opener.text == "(";
        let is_macro = !callee.text.contains(char::is_lowercase) || ranged.is_for_tuning();
        let (is_free, is_long) = (!self.scopes.is_in_function(), ranged.values.len() >= 3);
        let is_definition = match name.kind {
            Kind::Text => is_free || is_long,
            _ => is_statement && (is_free || (is_macro && is_long)),
        };
        is_definition.then(|| self.add_ranged(name.text, &name, &about, ranged))?;
        Some(open + opener.reach)
    }

    /// `Name = 40`, `Name[] = {…}`, `Name{40}`, `NAME: i32 = 40`, `Name int = 40` or `name: 40`.
    fn declaration(&mut self, at: usize) -> Option<usize> {
        let (tokens, language) = (&self.tokens[at..], self.language);
        let (name, mut about) = (&tokens[0], self.before(at).to_vec());
        let previous = about.last().copied();
        let is_first = previous.is_none_or(|one| one.is(KEYWORDS) || one.is("( ,"));
        let has_type = language.has_type_first()
            && previous
                .is_some_and(|one| one.is("> * & ]") || (one.kind == Kind::Word && !is_first));
        // In `a, b = 1, 2`, the 1 is not b's.
        let is_second = previous.is_some_and(|one| one.text == ",")
            && !language.has_type_first()
            && language != Language::JavaScript;
        let mut after = outermost(tokens).skip(1).take(TYPE_TOKENS);
        let is_assigned = |at: usize| {
            tokens
                .get(at + tokens[at].reach + 1)
                .is_some_and(|one| one.is("= :"))
        };
        let is_attached = |at: usize| match tokens[at].text {
            "*" => language == Language::Nim,
            "{" => is_assigned(at),
            other => other == "[" && language != Language::Go,
        };
        let mut sign = after
            .find(|&at| !is_attached(at))
            .filter(|_| !name.is(KEYWORDS))?;
        let dimensions = &tokens[1..sign];
        let has_later_type = match tokens[sign].text {
            ":" => !language.has_type_first(),
            _ => {
                language == Language::Go
                    && (tokens[sign].kind == Kind::Word || tokens[sign].is("["))
            }
        };
        if has_later_type && is_first {
            let mut angles = 0;
            let ends = |&at: &usize| {
                angles += i32::from(tokens[at].is("<") && tokens[at].reach == 0)
                    - i32::from(tokens[at].is(">"));
                tokens[at].indent.is_some()
                    || tokens[at].is("= := ; { } )")
                    || (angles <= 0 && tokens[at].is(","))
            };
            let end = after.find(ends).filter(|&end| tokens[end].text == "=");
            about.extend(&tokens[sign..end.unwrap_or(sign)]);
            sign = end.unwrap_or(sign);
        }
        let start = match tokens[sign].text {
            "=" | ":=" if !is_second => sign + 1,
            ":" | "=>" if is_first || previous?.text == "::" || tokens[sign].text == "=>" => {
                sign + 1
            }
            // A function's arguments and its body begin with a word.
            "{" | "("
                if (has_type || (previous?.text == "," && tokens[sign].text == "{"))
                    && language == Language::C
                    && !previous?.is("struct class enum namespace")
                    && !tokens.get(sign + 1)?.is(") }")
                    && tokens[sign + 1].kind != Kind::Word =>
            {
                sign
            }
            _ => return None,
        };
        let value = at + start..at + start + length(&tokens[start..]);
        let is_element = !has_type && dimensions.first().is_some_and(|one| one.text == "[");
        let path = dimensions.iter().filter(|_| is_element).map(|one| one.text);
        let size = |at: usize| Literal::of(&dimensions[at + 1..at + dimensions[at].reach.max(1)]);
        let sizes = outermost(dimensions).filter(|&at| has_type && dimensions[at].text == "[");
        let sizes = sizes.map(|at| size(at).map(|one| one.value)).collect();
        self.define(
            name.text.to_owned() + &path.collect::<String>(),
            &about,
            sizes,
            value,
        )
    }

    fn define(
        &mut self,
        name: String,
        about: &[Token<'a>],
        sizes: Vec<Option<f64>>,
        value: std::ops::Range<usize>,
    ) -> Option<usize> {
        let (tokens, mut about) = (&self.tokens[value.clone()], about.to_vec());
        let (parts, first) = (list(tokens), tokens.first()?);
        let mut ranged = Ranged::new("", &parts);
        if let Some((callee, _, arguments)) = group(tokens) {
            let is_named = |part: &&[Token]| part[0].kind == Kind::Text && part.len() == 1;
            if !callee.is_empty() && arguments.first().is_some_and(is_named) {
                return Some(value.start);
            }
            about.extend(callee.iter().take(TYPE_TOKENS));
            let mut names = about.iter().map(|one| Ranged::new(one.text, &[]));
            let callee = names
                .find(Ranged::is_for_tuning)
                .filter(|_| arguments.len() <= 5);
            let is_call = sizes.is_empty() && !about.iter().any(|one| one.is("[ array"));
            if let Some(callee) = callee.filter(|_| is_call) {
                ranged = Ranged::new(callee.callee, &arguments);
            }
        }
        if ranged.has_range() && (parts.len() == 1 || self.language == Language::Rust) {
            self.add_ranged(&name, first, &about, ranged);
            return Some(value.end);
        }
        let mut initializer = Initializer {
            lists: &self.lists,
            sizes,
            has_spare_braces: self.language == Language::C,
            entries: Vec::new(),
        };
        match parts.len() {
            1 => initializer.read(parts[0], String::new(), 0),
            _ => initializer.read_list(&parts, "", 0),
        }
        let mut entries = initializer.entries;
        let literals = entries.iter().flat_map(|one| &one.literal);
        let ends: Vec<_> = literals
            .filter(|one| one.is_number())
            .map(|one| one.span.end)
            .collect();
        let has_words = entries
            .iter()
            .flat_map(|one| &one.literal)
            .any(|one| one.form == Form::Text);
        let is_whole = !ends.is_empty() && (entries.len() == 1 || !has_words);
        self.taken.extend(ends);
        if let [entry] = &mut entries[..] {
            attribute(&about, entry);
        }
        // `best = -score;` in a function says nothing of a weight.
        if entries.iter().any(|one| one.literal.is_ok()) || !self.scopes.is_in_function() {
            let is_formula = entries.len() < 8 && entries.iter().any(|one| one.literal.is_err());
            let definition = self.add(name, &about, entries);
            definition.is_doubtful = definition.is_local && is_formula;
        }
        Some(if is_whole { value.end } else { value.start })
    }

    /// Takes the number at `at`, unless it has a name already or is an index.
    fn marked(&mut self, at: usize, counts: &mut HashMap<&'a str, usize>) -> Option<()> {
        let (tokens, token) = (self.tokens, &self.tokens[at]);
        let back = |steps: usize| tokens.get(at.checked_sub(steps)?);
        let is_operand =
            |one: &Token| one.is(") ]") || (one.kind != Kind::Sign && !one.is(KEYWORDS));
        let mut around = std::iter::successors(token.within, |&open| tokens[open].within).take(3);
        let is_index = around
            .any(|open| tokens[open].text == "[" && open > 0 && is_operand(&tokens[open - 1]))
            || matches!(&tokens[at + 1..], [close, arrow, ..] if close.is(")") && arrow.is("->"));
        let signs = usize::from(back(1)?.text == "-" && !back(2).is_some_and(is_operand));
        let literal = Literal::of(&tokens[at - signs..=at]).filter(|one| {
            !is_index && one.form != Form::Hexadecimal && !self.taken.contains(&one.span.end)
        })?;
        let scope = self.scopes.innermost().map_or(self.stem, |one| one.name);
        let count = counts.entry(scope).or_default();
        *count += 1;
        let entry = Entry::new(String::new(), token, Ok(literal));
        let definition = self.add(format!("{scope}.{count}"), &[], vec![entry]);
        definition.is_divisor = back(1 + signs).is_some_and(|one| one.is("/ % /= %="));
        definition.kind.is_real = Some(false);
        Some(())
    }
}

/// How many of `tokens` the value takes that they begin with. Commas end it, unless numbers follow.
fn length(tokens: &[Token]) -> usize {
    let ends = |&at: &usize| {
        let (token, previous) = (&tokens[at], &tokens[at.saturating_sub(1)]);
        let goes_on = (previous.kind == Kind::Sign && !previous.is(") ] }"))
            || (token.kind == Kind::Sign && !token.is("( [ # @"));
        let is_number = |one: &Token| one.kind == Kind::Number || one.is("-");
        let is_last = || {
            !tokens.get(at + 1).is_some_and(is_number)
                || tokens.get(at + 2).is_some_and(|one| one.is(": => | .."))
        };
        token.is("; ) ] } = := : =>")
            || (token.text == "," && is_last())
            || (at > 0 && token.indent.is_some() && !goes_on)
    };
    outermost(tokens).find(ends).unwrap_or(tokens.len())
}

/// Takes the range and the step from an attribute such as `[Tunable(30, 150, 6)]`.
fn attribute(about: &[Token], entry: &mut Entry) -> Option<()> {
    let open = about.iter().position(|one| one.text == "(")?;
    let numbers = Ranged::new("", &list(about.get(open + 1..open + about[open].reach)?)).values;
    let (value, min, max) = (
        entry.literal.as_ref().ok()?.value,
        numbers.first()?.value,
        numbers.get(1)?.value,
    );
    entry.bounds = Some([min, max]).filter(|_| min <= value && value <= max && about[0].is("[ @"));
    entry.step = entry.bounds.and(numbers.get(2)).map(|step| step.value);
    None
}
