//! From text to postfix operations, by recursive descent.

use std::fmt::Display;
use std::ops::Range;

use super::functions::{BINARY_FUNCTIONS, Binary, FUNCTIONS, NEGATION};
use super::{Expression, Name, Operation, mistake};
use crate::base::error::{Error, Result};
use crate::formats::limits::{FORMULA_BYTES, FORMULA_NESTING};
use crate::formats::text::quoted;

const MINUS: &[&str] = &["-", "−"];

/// Parses the bytes `range` of a formula, after its `parts`: each a name, and what that stands for.
pub(super) fn side(
    formula: &str,
    parts: &[[Range<usize>; 2]],
    range: Range<usize>,
) -> Result<Expression> {
    let mut parser = Parser::new(formula, range.clone())?;
    for [name, meaning] in parts {
        let mut named = side(formula, &[], name.clone())?;
        let [Operation::Name(_)] = named.operations[..] else {
            return Err(mistake(
                formula,
                name.start,
                "a part of the model needs a plain name",
            ));
        };
        parser.whole(meaning.clone())?;
        parser.parts.push((named.names.remove(0), false));
    }
    parser.whole(range)?;
    match parser.parts.iter().find(|(_, is_used)| !is_used) {
        None => Ok(parser.parsed),
        Some((name, _)) => {
            let cause = format!("nothing after it uses the part {}", quoted(&name.text));
            Err(mistake(formula, name.place, cause)
                .hint("name the parts first, and put the one equation that is fitted last"))
        }
    }
}

/// The first of two `sides` less the second.
pub(super) fn difference(formula: &str, sides: [Range<usize>; 2]) -> Result<Expression> {
    let mut parser = Parser::new(formula, 0..formula.len())?;
    sides.into_iter().try_for_each(|side| parser.whole(side))?;
    parser.emit(Operation::Combine(Binary::Subtract));
    Ok(parser.parsed)
}

/// The bytes `range` of a formula, cut at each of `signs` that is not in quotes.
pub(super) fn pieces(formula: &str, range: Range<usize>, signs: &[char]) -> Vec<Range<usize>> {
    let (mut pieces, mut start, mut is_quoted) = (Vec::new(), range.start, false);
    for (at, letter) in formula[range.clone()].char_indices() {
        is_quoted ^= is_quote(letter);
        if !is_quoted && signs.contains(&letter) {
            pieces.push(start..range.start + at);
            start = range.start + at + letter.len_utf8();
        }
    }
    pieces.push(start..range.end);
    pieces
}

fn is_quote(letter: char) -> bool {
    matches!(letter, '`' | '"')
}

fn is_in_name(letter: char) -> bool {
    // A raised digit would pass for a part of the name, where the user means a power.
    letter.is_alphabetic() || letter.is_ascii_digit() || letter == '_'
}

struct Parser<'a> {
    formula: &'a str,
    /// The byte of `formula` at which `rest` ends.
    end: usize,
    rest: &'a str,
    nesting: usize,
    /// The named parts so far, and whether each has been used.
    parts: Vec<(Name, bool)>,
    parsed: Expression,
}

impl<'a> Parser<'a> {
    /// For the expression that the bytes `range` spell.
    fn new(formula: &'a str, range: Range<usize>) -> Result<Self> {
        if formula.len() > FORMULA_BYTES {
            return Err(Error::input(format!(
                "the formula is longer than the limit of {FORMULA_BYTES} characters"
            )));
        }
        let parsed = Expression {
            text: formula[range].trim().to_owned(),
            ..Expression::default()
        };
        Ok(Self {
            formula,
            end: 0,
            rest: "",
            nesting: 0,
            parts: Vec::new(),
            parsed,
        })
    }

    fn whole(&mut self, range: Range<usize>) -> Result<()> {
        (self.end, self.rest) = (range.end, &self.formula[range]);
        self.sum()?;
        self.peek().map_or(Ok(()), |_| Err(self.leftover()))
    }

    fn sum(&mut self) -> Result<()> {
        self.chain(
            Self::product,
            [(&["+"], Binary::Add), (MINUS, Binary::Subtract)],
        )
    }

    fn product(&mut self) -> Result<()> {
        self.chain(
            Self::signed,
            [
                (&["*", "×", "·"], Binary::Multiply),
                (&["/"], Binary::Divide),
            ],
        )
    }

    /// Operands joined from left to right.
    fn chain(
        &mut self,
        operand: fn(&mut Self) -> Result<()>,
        operators: [(&[&str], Binary); 2],
    ) -> Result<()> {
        operand(self)?;
        while let Some(&(_, binary)) = operators.iter().find(|(signs, _)| self.take(signs)) {
            operand(self)?;
            self.emit(Operation::Combine(binary));
        }
        Ok(())
    }

    /// A sign binds less tightly than a power: -x^2 is -(x^2). Powers group from the right.
    fn signed(&mut self) -> Result<()> {
        if self.nesting > FORMULA_NESTING {
            return Err(self.here(format!(
                "it is nested deeper than the limit of {FORMULA_NESTING}"
            )));
        }
        self.nesting += 1;
        if self.take(MINUS) {
            self.signed()?;
            self.emit(Operation::Apply(&NEGATION));
        } else if self.take(&["+"]) {
            self.signed()?;
        } else {
            self.operand()?;
            if self.take(&["^", "**"]) {
                self.signed()?;
                self.emit(Operation::Combine(Binary::Power));
            }
        }
        self.nesting -= 1;
        Ok(())
    }

    fn operand(&mut self) -> Result<()> {
        let next = self.peek();
        let place = self.place();
        match next {
            Some('(') => {
                self.take(&["("]);
                self.sum()?;
                self.close(place)
            }
            Some(digit) if digit.is_ascii_digit() || digit == '.' => self.number(),
            Some(quote) if is_quote(quote) => {
                let (name, rest) = self.rest[1..]
                    .split_once(quote)
                    .ok_or_else(|| self.here("this quote is never closed"))?;
                self.rest = rest;
                self.name(name, place);
                Ok(())
            }
            Some(letter) if is_in_name(letter) => {
                let name = self.take_until(self.rest.trim_start_matches(is_in_name));
                if self.peek() == Some('(') {
                    return self.call(name, place);
                }
                self.name(name, place);
                Ok(())
            }
            _ => Err(self.here("a number, a name or \"(\" is missing here")),
        }
    }

    fn number(&mut self) -> Result<()> {
        let place = self.place();
        let is_digit = |letter: char| letter.is_ascii_digit();
        let mut after = self
            .rest
            .trim_start_matches(|letter| is_digit(letter) || letter == '.');
        if let Some(exponent) = after.strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits.starts_with(is_digit) {
                after = digits.trim_start_matches(is_digit);
            }
        }
        let text = self.take_until(after);
        let value = text.parse().ok().filter(|value: &f64| value.is_finite());
        let value = value.ok_or_else(|| {
            mistake(
                self.formula,
                place,
                format!("{} is not a number", quoted(text)),
            )
        })?;
        self.emit(Operation::Number(value));
        Ok(())
    }

    fn name(&mut self, text: &str, place: usize) {
        if let Some(index) = self.parts.iter().rposition(|(name, _)| name.text == text) {
            self.parts[index].1 = true;
            return self.emit(Operation::Part(index));
        }
        let names = &mut self.parsed.names;
        let index = names
            .iter()
            .position(|name| name.text == text)
            .unwrap_or_else(|| {
                names.push(Name {
                    text: text.to_owned(),
                    place,
                });
                names.len() - 1
            });
        self.emit(Operation::Name(index));
    }

    fn call(&mut self, name: &str, place: usize) -> Result<()> {
        let unary = FUNCTIONS.iter().flat_map(|function| {
            function
                .names
                .iter()
                .map(move |name| (*name, Operation::Apply(function)))
        });
        let known =
            unary.chain(BINARY_FUNCTIONS.map(|(name, binary)| (name, Operation::Combine(binary))));
        let Some((_, operation)) = known
            .clone()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            return Err(mistake(
                self.formula,
                place,
                format!("there is no function {}", quoted(name)),
            )
            .suggest(name, known.map(|(name, _)| name))
            .hint("to multiply, write \"*\" before the \"(\""));
        };
        let opening = self.place();
        self.take(&["("]);
        self.sum()?;
        let is_binary = matches!(operation, Operation::Combine(_));
        if is_binary != (self.peek() == Some(',')) {
            let count = if is_binary {
                "two arguments"
            } else {
                "one argument"
            };
            return Err(self.here(format!("{name} takes {count}")));
        }
        if self.take(&[","]) {
            self.sum()?;
        }
        self.emit(operation);
        self.close(opening)
    }

    fn close(&mut self, opening: usize) -> Result<()> {
        if self.take(&[")"]) {
            Ok(())
        } else if self.rest.is_empty() {
            Err(mistake(self.formula, opening, "this \"(\" is never closed"))
        } else {
            Err(self.leftover())
        }
    }

    /// Explains why what follows a whole expression cannot.
    fn leftover(&mut self) -> Error {
        match self.peek().unwrap_or_default() {
            ')' => self.here("this \")\" closes nothing"),
            ',' => self.here("a comma cannot stand here; the decimal mark in a formula is a point"),
            next if next == '(' || is_in_name(next) => self.here("an operator, such as \"*\", is missing here"),
            next => self.here(format!("{next:?} cannot stand here"))
                .hint("the operators are + - * / ^ **; a column with an odd name goes in quotes, as in \"T [K]\""),
        }
    }

    fn emit(&mut self, operation: Operation) {
        self.parsed.operations.push(operation);
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    /// Passes one of `signs`, if it comes next.
    fn take(&mut self, signs: &[&str]) -> bool {
        self.peek();
        let after = signs.iter().find_map(|sign| self.rest.strip_prefix(sign));
        after.map(|after| self.rest = after).is_some()
    }

    /// Passes all that stands before `after`, a tail of the rest.
    fn take_until(&mut self, after: &'a str) -> &'a str {
        let taken = &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        taken
    }

    fn place(&self) -> usize {
        self.end - self.rest.len()
    }

    fn here(&self, cause: impl Display) -> Error {
        mistake(self.formula, self.place(), cause)
    }
}
