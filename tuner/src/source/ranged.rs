//! Values that stand with their ranges, as in `TUNE(Name, 40, 0, 200)`.

use std::collections::HashMap;

use super::definitions::Definition;
use super::initializer::{Entry, key};
use super::literal::{Literal, Type};
use super::scopes::KEYWORDS;
use super::tokens::{Kind, Token};

/// Parts of the names of macros and types that take a value and its range.
const TUNING_WORDS: [&str; 6] = ["tun", "param", "knob", "option", "spsa", "spin"];
/// The places of the value and of its bounds, the usual order first.
const ORDERS: [[usize; 3]; 2] = [[0, 1, 2], [2, 0, 1]];

/// The arguments of a call, from the first that is a value.
pub(super) struct Ranged<'a> {
    pub callee: &'a str,
    pub values: Vec<Literal>,
}

impl<'a> Ranged<'a> {
    pub fn new(callee: &'a str, arguments: &[&[Token]]) -> Self {
        let value = |part: &&[Token]| Literal::of(key(part).map_or(part, |(_, value)| value));
        Self {
            callee,
            values: arguments.iter().take(5).map_while(value).collect(),
        }
    }

    /// The name among `arguments`, the tokens that may tell its type, and what follows them.
    pub fn named(
        callee: &Token<'a>,
        arguments: &[&[Token<'a>]],
    ) -> Option<(Token<'a>, Vec<Token<'a>>, Self)> {
        let is_value = |at: &usize| {
            let rest = Self::new("", &arguments[*at..=*at]);
            rest.values.iter().any(|one| !one.value.is_nan())
        };
        let place = (0..arguments.len().min(4)).find(is_value)?;
        let about: Vec<_> = (arguments[..place].iter())
            .map(|part| part.last().copied().filter(|_| part.len() <= 2))
            .collect::<Option<_>>()?;
        let is_name = |one: &&Token| {
            let is_odd = |letter: char| letter.is_control() || "%{}\\:".contains(letter);
            match one.kind {
                Kind::Text => one.text.len() > 2 && !one.text.contains(is_odd),
                _ => one.kind == Kind::Word && !Type::is_word(one.text) && !one.is("bool"),
            }
        };
        let mut names = about.iter().filter(is_name);
        let name = (names.clone().find(|one| one.kind == Kind::Text)).or(names.next())?;
        let about = about
            .iter()
            .chain([callee])
            .filter(|one| one.start != name.start);
        let ranged = Self::new(callee.text, &arguments[place..]);
        (!callee.is(KEYWORDS)).then(|| (*name, about.copied().collect(), ranged))
    }

    /// The value's place and its bounds, if they can be in this order.
    fn in_order(&self, order: [usize; 3]) -> Option<(usize, [f64; 2])> {
        let [value, min, max] =
            order.map(|at| self.values.get(at).map_or(f64::NAN, |one| one.value));
        (min <= value && value <= max).then_some((order[0], [min, max]))
    }

    pub fn has_range(&self) -> bool {
        ORDERS.iter().any(|&order| self.in_order(order).is_some())
    }

    pub fn is_for_tuning(&self) -> bool {
        let callee = self.callee.to_lowercase();
        TUNING_WORDS.iter().any(|word| callee.contains(word))
    }

    /// Gives the definition at each index its value and range, in the order that suits most calls of its macro.
    pub fn settle(all: &[(usize, Self)], definitions: &mut [Definition]) {
        let mut votes = HashMap::<&str, [usize; 2]>::new();
        for (_, one) in all {
            for (count, order) in votes.entry(one.callee).or_default().iter_mut().zip(ORDERS) {
                *count += usize::from(one.in_order(order).is_some());
            }
        }
        for (index, one) in all {
            let [usual, other] = votes[one.callee];
            let order = ORDERS[usize::from(other > usual)];
            one.fill(&mut definitions[*index].entries[0], order);
        }
    }

    fn fill(&self, entry: &mut Entry, order: [usize; 3]) {
        let numbers: Vec<_> = self.values.iter().map(|one| one.value).collect();
        let found = self.in_order(order);
        let may_be_bound = matches!(numbers[..], [a, b, c, ..] if a < b.min(c) || order[0] > 0);
        entry.literal = match found {
            None if may_be_bound => Err("its numbers are not a value within its range"),
            _ => Ok(self.values[found.map_or(0, |(place, _)| place)].clone()),
        };
        entry.bounds = found.map(|(_, bounds)| bounds);
        entry.step = found
            .and(self.values.get(3))
            .filter(|step| step.is_number())
            .map(|step| step.value);
    }
}
