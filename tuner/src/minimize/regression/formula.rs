//! A formula whose names all have a meaning.

use std::ops::Range;

use super::blocks;
use crate::formats::formula::{Expression, Input};

#[derive(Clone, Debug)]
pub(in crate::minimize) struct Formula {
    pub(super) expression: Expression,
    /// What each of its names stands for.
    pub(super) meanings: Vec<Meaning>,
}

#[derive(Clone, Debug)]
pub(super) enum Meaning {
    Parameter(usize),
    Column(Vec<f64>),
    Constant(f64),
}

impl Formula {
    fn inputs(&self, parameters: &[f64]) -> Vec<Input<'_>> {
        let inputs = self.meanings.iter().map(|meaning| match meaning {
            Meaning::Parameter(index) => Input::Number(parameters[*index]),
            Meaning::Column(column) => Input::Column(column),
            Meaning::Constant(value) => Input::Number(*value),
        });
        inputs.collect()
    }

    pub fn values(&self, parameters: &[f64], rows: usize) -> Vec<f64> {
        let (inputs, mut values) = (self.inputs(parameters), Vec::with_capacity(rows));
        blocks(rows).for_each(|rows| values.extend(self.expression.values(&inputs, rows)));
        values
    }

    /// The values, and a bound of the rounding error of each.
    pub fn with_errors(&self, parameters: &[f64], rows: usize) -> (Vec<f64>, Vec<f64>) {
        (self.expression).with_errors(&self.inputs(parameters), 0..rows)
    }

    /// For each parameter, the slopes in `rows`.
    pub fn slopes(&self, parameters: &[f64], rows: Range<usize>) -> Vec<Vec<f64>> {
        let (inputs, mut all) = (self.inputs(parameters), vec![Vec::new(); parameters.len()]);
        for (name, meaning) in self.meanings.iter().enumerate() {
            if let Meaning::Parameter(index) = *meaning {
                all[index] = self.expression.slopes(&inputs, rows.clone(), name);
            }
        }
        all
    }

    /// The name and the values of each column that it uses.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &[f64])> {
        let names = self.expression.names().iter().zip(&self.meanings);
        names.filter_map(|(name, meaning)| match meaning {
            Meaning::Column(column) => Some((name.text.as_str(), column.as_slice())),
            _ => None,
        })
    }

    /// The same formula over other rows.
    pub fn with_columns(&self, change: impl Fn(&[f64]) -> Vec<f64>) -> Self {
        let meanings = self.meanings.iter().map(|meaning| match meaning {
            Meaning::Column(column) => Meaning::Column(change(column)),
            other => other.clone(),
        });
        Self {
            expression: self.expression.clone(),
            meanings: meanings.collect(),
        }
    }
}
