//! Tells the places that give a name its value from those that use it.

use std::cell::OnceCell;

use super::initializer::{Literal, Node};
use super::tokens::{Kind, Token, list, outermost, tokens};

const REAL_TYPES: [&str; 5] = ["float", "double", "f32", "f64", "real"];
const WHOLE_TYPES: [&str; 17] = [
    "int", "long", "short", "char", "unsigned", "size_t", "i8", "i16", "i32", "i64", "isize", "u8",
    "u16", "u32", "u64", "usize", "enum",
];
/// Words before a name that are not its type.
const KEYWORDS: [&str; 10] = [
    "return", "else", "do", "case", "if", "while", "match", "in", "for", "switch",
];
/// How far a declaration's type may reach.
const TYPE_TOKENS: usize = 40;

/// A `#define`, a declaration, an assignment, or a call such as `TUNE(Name, 40, 0, 200)`.
pub(crate) struct Definition {
    pub name: String,
    pub offset: usize,
    /// Whether it stands in a function, and so counts only if nothing outside does.
    pub is_local: bool,
    /// Whether its type is real or whole, where the source shows that.
    pub is_real: Option<bool>,
    is_table: bool,
    /// The value, and in a call the arguments that follow it.
    values: Vec<Node>,
    elements: OnceCell<Vec<Node>>,
}

impl Definition {
    fn new(name: &str, at: &Token, values: Vec<Node>, about: &[Token]) -> Self {
        let words = about
            .iter()
            .filter(|token| token.kind == Kind::Word && token.start != at.start);
        let words: Vec<_> = words.map(|token| token.text.to_lowercase()).collect();
        let has = |types: &[&str]| {
            let mut parts = words
                .iter()
                .flat_map(|word| word.split('_').chain([word.as_str()]));
            parts.any(|part| {
                types.contains(&part)
                    || types.contains(
                        &part
                            .trim_start_matches('u')
                            .trim_end_matches(char::is_numeric),
                    )
            })
        };
        let has_fraction = |node: &Node| node.literal().is_some_and(|one| one.has_fraction);
        let is_real =
            has(&REAL_TYPES) || (!has(&WHOLE_TYPES) && values.iter().take(3).any(has_fraction));
        Self {
            name: name.to_owned(),
            offset: at.start,
            is_local: false,
            is_real: (is_real || has(&WHOLE_TYPES)).then_some(is_real),
            is_table: false,
            values,
            elements: OnceCell::new(),
        }
    }

    /// The value itself, with the bounds that follow it; or why it cannot be rewritten.
    pub fn single(&self) -> Result<(&Literal, Option<[f64; 2]>), String> {
        let (values, is_constructed) = match self.values[0].bare() {
            Node::Group(inside) => (inside, true),
            _ => (&self.values, false),
        };
        let numbers: Vec<_> = (values.iter().map_while(|one| one.literal()?.number)).collect();
        let bounds = match numbers[..] {
            [value, min, max, ..] if (min..=max).contains(&value) => Some([min, max]),
            [value, second, third, ..]
                if value < second.min(third) && second.min(third).fract() == 0.0 =>
            {
                return Err(
                    "its first number lies below the next two, so it may be a bound".to_owned(),
                );
            }
            _ => None,
        };
        if self.is_table || (is_constructed && bounds.is_none()) {
            return Err(format!(
                "it holds several values; call them {0}[0], {0}[1] and so on",
                self.name
            ));
        }
        let literal = values.first().and_then(Node::literal).ok_or(NOT_WRITTEN)?;
        Ok((literal, bounds))
    }

    /// An element of a table, by one index for all its numbers or by one for each level.
    pub fn element(&self, indices: &[usize]) -> Result<&Literal, String> {
        let table = &self.values[0];
        let elements =
            (self.elements).get_or_init(|| table.elements().into_iter().cloned().collect());
        if elements.iter().any(|one| matches!(one, Node::Displaced)) {
            return Err(
                "its table has designators or directives, so the places cannot be counted"
                    .to_owned(),
            );
        }
        let element = match indices {
            _ if !matches!(table, Node::Group(_)) => {
                return Err(format!("{} is no table", self.name));
            }
            [index] => elements.get(*index),
            _ => table.at(indices),
        };
        let missing = || format!("its table has no such element among its {}", elements.len());
        Ok(element.ok_or_else(missing)?.literal().ok_or(NOT_WRITTEN)?)
    }
}

const NOT_WRITTEN: &str = "its value is not written as one plain number";

/// Every place in `text` that gives a name a value.
pub(crate) fn definitions(text: &str, is_rust: bool) -> Vec<Definition> {
    let tokens = tokens(text, is_rust);
    let mut found = Vec::new();
    // Where the statement began, and where the function, the `#define` or the brackets end.
    let (mut statement, mut function_end, mut directive_end) = (0, 0, 0);
    let mut parentheses_end = 0;
    for (index, token) in tokens.iter().enumerate() {
        let (before, rest) = (
            &tokens[statement.max(index.saturating_sub(TYPE_TOKENS))..index],
            &tokens[index..],
        );
        if token.text == "#" && !is_rust && index >= directive_end {
            directive_end = index + rest.iter().take_while(|one| one.kind != Kind::End).count();
            found.extend(define(&tokens[index..directive_end]));
        } else if token.kind == Kind::Word {
            let is_local = index < function_end;
            // Default arguments and the variables of loops are not the engine's parameters.
            let is_free = index >= directive_end && index >= parentheses_end;
            let definition = is_free
                .then(|| declaration(before, rest, is_local))
                .flatten();
            let definition = definition.or_else(|| call(before, rest, is_local));
            found.extend(definition.map(|one| Definition {
                is_local: is_local || one.is_local,
                ..one
            }));
        } else if token.text == "{" && index >= function_end && begins_function(before) {
            function_end = index + token.reach;
        } else if token.text == "("
            && index >= parentheses_end
            && before.last().is_none_or(|one| one.text != "!")
        {
            parentheses_end = index + token.reach;
        }
        // The `;` of a Rust array's type ends nothing.
        let is_in_type = is_rust && rest.get(2).is_some_and(|one| one.text == "]");
        if token.kind == Kind::End || token.is(&["{", "}"]) || (token.text == ";" && !is_in_type) {
            statement = index + 1;
        }
    }
    // `Param Name = Param("Name", 40)` is one definition, and the call knows which number is meant.
    found.dedup_by(|call, declared| {
        let is_inside = |leaf: &&Node| {
            leaf.literal()
                .is_some_and(|one| one.span.start == call.offset)
        };
        let is_same =
            !declared.is_table && declared.values[0].leaves().iter().take(1).any(is_inside);
        if is_same {
            declared.values.clone_from(&call.values);
        }
        is_same && declared.name == call.name
    });
    found
}

fn begins_function(header: &[Token]) -> bool {
    let has = |texts: &[&str]| header.iter().any(|token| token.is(texts));
    let last = header
        .iter()
        .rev()
        .find(|token| !token.is(&["const", "noexcept", "override", "final"]));
    has(&["fn"]) || last.is_some_and(|last| last.text == ")") || (has(&[")"]) && has(&["->"]))
}

fn define(line: &[Token]) -> Option<Definition> {
    let [_, word, name, value @ ..] = line else {
        return None;
    };
    let takes_arguments = value.first()?.text == "(" && value[0].start == name.end();
    (word.text == "define" && !takes_arguments)
        .then(|| Definition::new(name.text, name, vec![Node::of(value)], &[]))
}

/// `Name = 40`, `Name[] = {…}`, `Name{40}`, `NAME: i32 = 40` or `name: 40`, with the name first in `tokens`.
fn declaration(before: &[Token], tokens: &[Token], is_local: bool) -> Option<Definition> {
    let (name, previous) = (&tokens[0], before.last());
    let has_type = previous.is_some_and(|one| {
        (one.kind == Kind::Word && !one.is(&KEYWORDS)) || one.is(&[">", "*", "&"])
    });
    let mut after = outermost(tokens).skip(1);
    let mut next = after.find(|&index| tokens[index].text != "[")?;
    let dimensions = &tokens[1..next];
    let is_end = |token: &Token| token.kind == Kind::End || token.is(&[";", ",", ")", "]", "}"]);
    let mut about = before.to_vec();
    let is_field = tokens[next].text == ":";
    if is_field {
        let mut angles = 0;
        let ends_type = |&index: &usize| {
            let token = &tokens[index];
            angles += i32::from(token.text == "<") - i32::from(token.text == ">");
            token.text == "=" || (angles <= 0 && is_end(token))
        };
        let end = after.take(TYPE_TOKENS).find(ends_type)?;
        if tokens[end].text == "=" {
            about = tokens[next..end].to_vec();
            next = end;
        } else if before.iter().any(|one| one.is(&["?", "case"]))
            || !tokens[next..end].iter().any(|one| one.kind == Kind::Number)
        {
            return None;
        }
    } else if previous.is_some_and(|one| one.text == ":")
        && before.iter().any(|one| one.is(&["const", "static", "let"]))
    {
        return None;
    }
    let value = match tokens[next].text {
        "=" | ":" => &tokens[next + 1..],
        "{" | "("
            if has_type
                && !previous?.is(&[
                    "struct",
                    "class",
                    "enum",
                    "namespace",
                    "fn",
                    "impl",
                    "mod",
                ]) =>
        {
            let brackets = &tokens[next..=next + tokens[next].reach];
            // A function's arguments begin with a type.
            brackets
                .get(1)
                .filter(|first| first.kind != Kind::Word && first.text != ")")
                .map(|_| brackets)?
        }
        _ => return None,
    };
    let length = outermost(value).find(|&index| is_end(&value[index]));
    let node = Node::of(&value[..length.unwrap_or(value.len())]);
    let is_element = !dimensions.is_empty() && !has_type && node.literal().is_some();
    let mut full_name = name.text.to_owned();
    full_name.extend(
        dimensions
            .iter()
            .filter(|_| is_element)
            .map(|token| token.text),
    );
    let mut definition = Definition::new(&full_name, name, vec![node], &about);
    definition.is_table =
        !is_element && (!dimensions.is_empty() || about.iter().any(|one| one.is(&["array", ";"])));
    // `depth = 0;` or `best = -score;` in a function says nothing of a parameter.
    let is_plain = definition.values[0]
        .leaves()
        .iter()
        .any(|leaf| leaf.literal().is_some());
    (!is_local || is_plain).then_some(definition)
}

/// `TUNE(Name, 40, 0, 200)` or `add("Name", 40, 0, 200)`, with what is called first in `tokens`.
fn call(before: &[Token], tokens: &[Token], is_local: bool) -> Option<Definition> {
    let callee = tokens.first().filter(|callee| !callee.is(&KEYWORDS))?;
    let open = 1 + usize::from(tokens.get(1)?.text == "!");
    let reach = tokens
        .get(open)
        .filter(|open| open.is(&["(", "{"]) && open.reach > 0)?
        .reach;
    let arguments = list(&tokens[open + 1..open + reach]);
    let is_value = |part: &&[Token]| {
        part.iter()
            .take(2)
            .any(|one| one.kind == Kind::Number || one.is(&["true", "false"]))
            && Node::of(part).literal().is_some()
    };
    let place = arguments.iter().take(4).position(is_value)?;
    let is_type =
        |word: &Token| word.is(&REAL_TYPES) || word.is(&WHOLE_TYPES) || word.text == "bool";
    let names = arguments[..place]
        .iter()
        .filter_map(|part| part.last().filter(|_| part.len() <= 2));
    let names: Vec<_> = names
        .filter(|one| one.kind == Kind::Text || (one.kind == Kind::Word && !is_type(one)))
        .collect();
    let name = *names
        .iter()
        .find(|one| one.kind == Kind::Text)
        .or(names.last())?;
    // `max(Name, 0)` is part of an expression, and `reduce(Name, 1);` is no macro.
    let is_statement = before
        .last()
        .is_none_or(|one| one.kind == Kind::Word && !one.is(&KEYWORDS) || one.is(&[")", "::"]));
    let is_macro = !callee.text.contains(char::is_lowercase) && arguments.len() >= place + 3;
    let is_definition = match name.kind {
        Kind::Text => !is_local || arguments.len() >= place + 3,
        _ => is_statement && (!is_local || is_macro),
    };
    let values = arguments[place..]
        .iter()
        .map(|part| Node::of(part))
        .collect();
    let mut about = vec![*callee];
    about.extend(arguments[..place].iter().flat_map(|part| part.iter()));
    is_definition.then(|| Definition::new(name.text.trim_matches('"'), name, values, &about))
}
