//! Values and exact derivatives of an expression, for many rows at once.

use std::ops::Range;

use super::functions::Binary;
use super::{Expression, Operation};

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Input<'a> {
    Number(f64),
    Column(&'a [f64]),
}

/// A value for each row; or a single one, which holds for all rows and is computed once.
type Values = Vec<f64>;

/// What is worked out beside each value.
#[derive(Clone, Copy, PartialEq)]
enum Beside {
    Nothing,
    /// The derivative by the name with this index.
    Slope(usize),
    /// A bound of the rounding error.
    Error,
}

impl Beside {
    /// The chain rule. What does not move has no slope, even where the outer one is infinite.
    fn chain(self, outer: f64, inner: f64) -> f64 {
        match self {
            _ if inner == 0.0 || outer == 0.0 => 0.0,
            Self::Error => outer.abs() * inner,
            _ => outer * inner,
        }
    }
}

impl Expression {
    /// The value in each of `rows`, given an input for each of `names()`.
    pub fn values(&self, inputs: &[Input], rows: Range<usize>) -> Vec<f64> {
        self.run(inputs, rows, Beside::Nothing).0
    }

    /// The derivative by the name with index `by`, in each of `rows`.
    pub fn slopes(&self, inputs: &[Input], rows: Range<usize>, by: usize) -> Vec<f64> {
        self.run(inputs, rows, Beside::Slope(by)).1
    }

    /// The values, and a bound of the rounding error of each.
    pub fn with_errors(&self, inputs: &[Input], rows: Range<usize>) -> (Vec<f64>, Vec<f64>) {
        self.run(inputs, rows, Beside::Error)
    }

    /// Slopes are empty for a part that does not depend on `by`.
    fn run(&self, inputs: &[Input], rows: Range<usize>, by: Beside) -> (Values, Values) {
        let mut stack: Vec<(Values, Values)> = Vec::new();
        for operation in &self.operations {
            let mut pop = || {
                stack
                    .pop()
                    .expect("the parser gives each operation its arguments")
            };
            let mut result = match *operation {
                Operation::Part(index) => stack[index].clone(),
                Operation::Number(value) => (vec![value], Vec::new()),
                Operation::Name(index) => {
                    let values = match inputs[index] {
                        Input::Number(value) => vec![value],
                        Input::Column(column) => column[rows.clone()].to_vec(),
                    };
                    (
                        values,
                        Vec::from_iter((by == Beside::Slope(index)).then_some(1.0)),
                    )
                }
                Operation::Apply(function) => {
                    let (mut values, mut slopes) = pop();
                    if !slopes.is_empty() {
                        slopes = pairwise(values.clone(), slopes, |x, inner| {
                            by.chain((function.slope)(x), inner)
                        });
                    }
                    values.iter_mut().for_each(|x| *x = (function.value)(*x));
                    (values, slopes)
                }
                Operation::Combine(binary) => {
                    let (b, a) = (pop(), pop());
                    // With the operator known outside the loop over rows, that loop is vectorized.
                    match binary {
                        Binary::Add => combine(|| Binary::Add, by, a, b),
                        Binary::Subtract => combine(|| Binary::Subtract, by, a, b),
                        Binary::Multiply => combine(|| Binary::Multiply, by, a, b),
                        Binary::Divide => combine(|| Binary::Divide, by, a, b),
                        Binary::Power if b.0 == [2.0] && b.1.is_empty() => square(by, a),
                        _ => combine(|| binary, by, a, b),
                    }
                }
            };
            if by == Beside::Error
                && matches!(operation, Operation::Apply(_) | Operation::Combine(_))
            {
                let error = |(row, value): (usize, &f64)| {
                    at(&result.1, row) + f64::EPSILON / 2.0 * value.abs()
                };
                result.1 = result.0.iter().enumerate().map(error).collect();
            }
            stack.push(result);
        }
        let (mut values, mut slopes) = stack.pop().unwrap_or_default();
        values.resize(rows.len(), at(&values, 0));
        if by != Beside::Nothing {
            slopes.resize(rows.len(), at(&slopes, 0));
        }
        (values, slopes)
    }
}

fn combine(
    binary: impl Fn() -> Binary,
    by: Beside,
    (a, a_slopes): (Values, Values),
    (b, b_slopes): (Values, Values),
) -> (Values, Values) {
    let slope = |row| {
        let (by_a, by_b) = binary().slopes(at(&a, row), at(&b, row));
        by.chain(by_a, at(&a_slopes, row)) + by.chain(by_b, at(&b_slopes, row))
    };
    let is_flat = a_slopes.is_empty() && b_slopes.is_empty();
    let count = if is_flat { 0 } else { a.len().max(b.len()) };
    let slopes = (0..count).map(slope).collect();
    (pairwise(a, b, |a, b| binary().value(a, b)), slopes)
}

fn square(by: Beside, (mut values, mut slopes): (Values, Values)) -> (Values, Values) {
    if !slopes.is_empty() {
        slopes = pairwise(values.clone(), slopes, |x, inner| by.chain(2.0 * x, inner));
    }
    values.iter_mut().for_each(|x| *x *= *x);
    (values, slopes)
}

fn at(values: &[f64], row: usize) -> f64 {
    values.get(row).or(values.first()).copied().unwrap_or(0.0)
}

fn pairwise(mut a: Values, mut b: Values, combine: impl Fn(f64, f64) -> f64) -> Values {
    if let [b] = b[..] {
        a.iter_mut().for_each(|a| *a = combine(*a, b));
    } else if let [a] = a[..] {
        b.iter_mut().for_each(|b| *b = combine(a, *b));
        return b;
    } else {
        a.iter_mut().zip(b).for_each(|(a, b)| *a = combine(*a, b));
    }
    a
}
