//! The numbers in the value of a definition, each with the way to it.

use std::collections::HashSet;

use super::literal::{FUNCTIONS, Literal, Type};
use super::tokens::{Kind, Token, list, outermost};
use crate::formats::limits::NAME_CHARS;

/// How deep brackets are followed.
const DEPTH: usize = 16;
/// Before brackets, these begin something else than a value.
const KEYWORDS: &str =
    "struct enum union class fn func function lambda match switch if comptime unsafe not";
/// The one argument of such a type is its size.
const COLLECTIONS: [&str; 6] = ["array", "vec", "list", "map", "buffer", "random"];

pub(super) const COMPUTED: &str = "its value is not written as one plain number";
const UNCOUNTED: &str = "a macro or a directive in its table hides which place it has";

/// One value of a definition.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// What follows the definition's name, as `[3].mg` does.
    pub(super) path: String,
    pub line: usize,
    /// Or why it cannot be rewritten.
    pub literal: Result<Literal, &'static str>,
    /// Those that stand beside it.
    pub bounds: Option<[f64; 2]>,
    pub(super) step: Option<f64>,
}

impl Entry {
    pub(super) fn new(path: String, at: &Token, literal: Result<Literal, &'static str>) -> Self {
        Self {
            path,
            line: at.line,
            literal,
            bounds: None,
            step: None,
        }
    }
}

pub(super) struct Initializer<'a> {
    /// The macros that stand for several values.
    pub lists: &'a HashSet<&'a str>,
    /// The sizes that are declared as numbers, from the outermost.
    pub sizes: Vec<Option<f64>>,
    /// Whether a pair of braces may be no level of a table.
    pub has_spare_braces: bool,
    pub entries: Vec<Entry>,
}

impl Initializer<'_> {
    pub fn read(&mut self, tokens: &[Token], path: String, depth: usize) {
        let literal = Literal::of(tokens).ok_or(COMPUTED);
        let group = group(tokens).filter(|_| depth < DEPTH && path.len() < NAME_CHARS);
        let (Err(_), Some((callee, opener, parts))) = (&literal, group) else {
            let entry = tokens.first().map(|at| Entry::new(path, at, literal));
            return self.entries.extend(entry);
        };
        let is_spare = opener == "{" && self.has_spare_braces;
        match parts[..] {
            [only] if opener == "(" && Literal::of(only).is_some() && !is_cast(callee) => {
                self.entries.push(Entry::new(path, &only[0], Err(COMPUTED)));
            }
            // A `std::array` has two braces for a level, and a scalar may have one.
            [only]
                if key(only).is_none()
                    && (opener == "("
                        || (is_spare && self.sizes.is_empty())
                        || (is_spare && only[0].text == "{" && self.sizes.len() == 1)) =>
            {
                self.read(only, path, depth + 1);
            }
            [mg, eg]
                if opener == "(" && !callee.is_empty() && key(mg).is_none() && mg[0].reach == 0 =>
            {
                self.read(mg, format!("{path}.mg"), depth + 1);
                self.read(eg, format!("{path}.eg"), depth + 1);
            }
            _ => self.read_list(&parts, &path, depth),
        }
    }

    pub fn read_list(&mut self, parts: &[&[Token]], path: &str, depth: usize) {
        let size = self.sizes.get(depth).copied().flatten();
        let is_short = size.is_some_and(|size| size > parts.len() as f64);
        let mut is_counted = true;
        for (index, &part) in parts.iter().enumerate() {
            let may_be_several = outermost(part).any(|at| part[at].is("# .."))
                || part[0].text == "*"
                || self.lists.contains(part[0].text)
                || (is_short && matches!(part, [word] if word.kind == Kind::Word));
            is_counted &= !may_be_several;
            let (first, has_place) = (self.entries.len(), is_counted);
            if let Some((key, value)) = key(part) {
                is_counted = false;
                self.read(value, format!("{path}{key}"), depth + 1);
                continue;
            }
            self.read(part, format!("{path}[{index}]"), depth + 1);
            for entry in self.entries[first..].iter_mut().filter(|_| !has_place) {
                entry.literal = Err(UNCOUNTED);
            }
        }
    }
}

type Group<'a, 'b> = (&'a [Token<'b>], &'b str, Vec<&'a [Token<'b>]>);

/// What stands before the brackets that end `tokens`, which kind they are, and the list in them.
pub(super) fn group<'a, 'b>(tokens: &'a [Token<'b>]) -> Option<Group<'a, 'b>> {
    let open = outermost(tokens).last()?;
    let (callee, opener) = (&tokens[..open], &tokens[open]);
    let inside = tokens.get(open + 1..open + opener.reach)?;
    let is_of_type = |at: usize| match callee[at].kind {
        Kind::Word => !callee[at].is(KEYWORDS) && !callee[at].is(FUNCTIONS),
        // C casts a list in braces.
        _ if callee[at].text == "(" => at == 0 && opener.text == "{",
        _ => callee[at].is(":: . ! @ & [") || callee[at].reach > 0,
    };
    // `Table[3]` is an element of another table, and `vec![3]` is not.
    let is_index = opener.text == "[" && callee.last().is_some_and(|one| !one.is("! @ &"));
    let is_list = outermost(inside).all(|at| !inside[at].is("; for"));
    (outermost(callee).all(is_of_type) && !is_index && is_list)
        .then(|| (callee, opener.text, list(inside)))
}

/// Whether a call with one argument has that for its value, as `Value(25)` and `AtomicI32::new(25)` do.
fn is_cast(callee: &[Token]) -> bool {
    let is_collection = |one: &Token| {
        let word = one.text.to_lowercase();
        COLLECTIONS.iter().any(|part| word.contains(part))
    };
    let is_type = |one: &Token| {
        one.text.starts_with(char::is_uppercase) || one.is("static_cast") || Type::is_word(one.text)
    };
    callee.is_empty() || (callee.iter().any(is_type) && !callee.iter().any(is_collection))
}

/// The name that an element gives itself, and its value: `.a = 1`, `a: 1`, `[A] = 1` or `"a": 1`.
pub(super) fn key<'a, 'b>(part: &'a [Token<'b>]) -> Option<(String, &'a [Token<'b>])> {
    let sign = (outermost(part).take(6)).find(|&at| part[at].is(": = ?"))?;
    let key = match &part[..sign] {
        _ if part[sign].text == "?" => return None,
        [word] | [Token { text: ".", .. }, word] if word.kind == Kind::Word => {
            format!(".{}", word.text)
        }
        tokens => {
            let text: String = tokens.iter().map(|token| token.text).collect();
            format!("[{}]", text.trim_matches(['[', ']', '"', '\'']))
        }
    };
    (key.len() < NAME_CHARS && !key.contains(char::is_control)).then(|| (key, &part[sign + 1..]))
}
