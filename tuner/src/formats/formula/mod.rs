//! Formulas such as `y = b1*(1-exp(-b2*x))`.

mod evaluate;
mod functions;
mod parse;
#[cfg(test)]
mod tests;

use std::fmt::Display;

pub(crate) use evaluate::Input;
use functions::{Binary, Function};

use crate::base::error::{Error, Result};

/// An expression over names, ready to be evaluated.
#[derive(Clone, Debug, Default)]
pub(crate) struct Expression {
    /// In postfix order.
    operations: Vec<Operation>,
    /// Each name once. Inputs are given in this order.
    names: Vec<Name>,
    /// As the user wrote it.
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    /// The byte of the formula at which it first stands.
    pub place: usize,
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Number(f64),
    Name(usize),
    /// The value of a named part. Those lie at the bottom of the stack, in order.
    Part(usize),
    Apply(&'static Function),
    Combine(Binary),
}

impl Expression {
    pub fn parse(formula: &str) -> Result<Self> {
        parse::side(formula, &[], 0..formula.len())
    }

    /// The two sides of `left = right`, before which parts of `right` may be named: `k = a*b; y = k*x`.
    pub fn parse_equation(formula: &str) -> Result<(Self, Self)> {
        let mut equations = Vec::new();
        for whole in parse::pieces(formula, 0..formula.len(), &[';']) {
            if formula[whole.clone()].trim().is_empty() {
                continue;
            }
            let left = parse::pieces(formula, whole.clone(), &['=', '~']).remove(0);
            if left == whole {
                let error = mistake(
                    formula,
                    whole.start,
                    "the model does not say what it predicts",
                );
                return Err(
                    error.hint("start it with the name of a column and \"=\", as in y = a*x + b")
                );
            }
            equations.push([left.clone(), left.end + 1..whole.end]);
        }
        let [left, right] = equations
            .pop()
            .ok_or_else(|| Error::input("the model is empty"))?;
        Ok((
            parse::side(formula, &[], left)?,
            parse::side(formula, &equations, right)?,
        ))
    }

    /// What `left <= right` or `left >= right` keeps from being above zero.
    pub fn parse_inequality(formula: &str) -> Result<Self> {
        let sides = parse::pieces(formula, 0..formula.len(), &['<', '>', '≤', '≥']);
        let sign = &formula[sides[0].end..];
        let sign = ["<=", "≤", ">=", "≥"]
            .into_iter()
            .find(|one| sign.starts_with(one));
        let (Some(sign), [left, _]) = (sign, &sides[..]) else {
            let place = sides[usize::from(sides.len() > 2)].end;
            let error = mistake(formula, place, "a requirement has one <= or >=");
            return Err(error.hint("write it as in a + b <= 10, and give two for a range"));
        };
        let mut sides = [left.clone(), left.end + sign.len()..formula.len()];
        sides.rotate_left([">=", "≥"].contains(&sign).into());
        parse::difference(formula, sides)
    }

    pub fn names(&self) -> &[Name] {
        &self.names
    }
}

/// The value of a name that needs neither a column nor a start.
pub(crate) fn constant(name: &str) -> Option<f64> {
    match name {
        "pi" | "π" => Some(std::f64::consts::PI),
        "e" => Some(std::f64::consts::E),
        _ => None,
    }
}

/// An error that shows the formula, and points at its byte `place`.
pub(crate) fn mistake(formula: &str, place: usize, cause: impl Display) -> Error {
    const SHOWN: usize = 60;
    let (before, after) = formula.split_at(place);
    let column = before.chars().count();
    let shown = before
        .chars()
        .skip(column.saturating_sub(SHOWN))
        .chain(after.chars().take(SHOWN));
    Error::input(format!("in the formula at column {}: {cause}", column + 1))
        .hint(shown.collect::<String>().replace(char::is_control, " "))
        .hint(" ".repeat(column.min(SHOWN)) + "^")
}
