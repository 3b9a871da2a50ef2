//! What the best values must meet: limits on formulas of the parameters, and of a program's results.

use super::Results;
use crate::base::error::{Error, Result};
use crate::base::space::Space;
use crate::base::space::mutation::LARGEST;
use crate::formats::formula::{self, Expression, Input};

#[derive(Clone, Debug, Default)]
pub(crate) struct Requirements {
    /// Those that need no evaluation, and those that name a result.
    of_values: Vec<Requirement>,
    of_results: Vec<Requirement>,
    /// The results that they name, each once.
    pub results: Vec<String>,
}

#[derive(Clone, Debug)]
struct Requirement {
    /// It must not be above zero.
    excess: Expression,
    /// What each of its names stands for.
    meanings: Vec<Meaning>,
}

#[derive(Clone, Debug)]
enum Meaning {
    Parameter(usize),
    Constant(f64),
    Result(String),
}

impl Requirement {
    /// Where the formula has no value, it is broken.
    fn excess(&self, values: &[f64], results: &Results) -> f64 {
        let input = |meaning: &Meaning| {
            Input::Number(match meaning {
                Meaning::Parameter(index) => values[*index],
                Meaning::Constant(value) => *value,
                Meaning::Result(name) => results.get(name).copied().unwrap_or(f64::NAN),
            })
        };
        let inputs: Vec<_> = self.meanings.iter().map(input).collect();
        match self.excess.values(&inputs, 0..1)[0] {
            excess if excess.is_nan() => LARGEST,
            excess => excess.clamp(-LARGEST, LARGEST),
        }
    }
}

impl Requirements {
    /// Adds `text`. A name that is not in `space`, `fixed` or a constant is taken for a result.
    pub fn add(&mut self, text: &str, space: &Space, fixed: &[(String, f64)]) -> Result<()> {
        let (excess, mut meanings) = (Expression::parse_inequality(text)?, Vec::new());
        for name in excess.names() {
            let index = space.iter().position(|one| one.name == name.text);
            if index.is_some_and(|at| (space[at].choices().iter()).any(|one| one.label.is_string()))
            {
                let cause = format!("{} is a choice of words, and has no size", name.text);
                return Err(formula::mistake(text, name.place, cause));
            }
            let held = fixed.iter().find(|one| one.0 == name.text).map(|one| one.1);
            meanings.push(match (index, held.or(formula::constant(&name.text))) {
                (Some(index), _) => Meaning::Parameter(index),
                (None, Some(value)) => Meaning::Constant(value),
                (None, None) => {
                    if !self.results.contains(&name.text) {
                        self.results.push(name.text.clone());
                    }
                    Meaning::Result(name.text.clone())
                }
            });
        }
        let list = match meanings.iter().any(|one| matches!(one, Meaning::Result(_))) {
            true => &mut self.of_results,
            false => &mut self.of_values,
        };
        list.push(Requirement { excess, meanings });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.of_values.is_empty() && self.of_results.is_empty()
    }

    /// By how much `values` break those that need no evaluation. Unless it is 0 they may not be run.
    pub fn breach(&self, values: &[f64]) -> f64 {
        let excess = |one: &Requirement| libm::log1p(one.excess(values, &Results::new()).max(0.0));
        self.of_values.iter().map(excess).sum()
    }

    /// By how much each of the others is exceeded.
    pub fn excesses(&self, values: &[f64], results: &Results) -> Vec<f64> {
        Vec::from_iter(
            self.of_results
                .iter()
                .map(|one| one.excess(values, results)),
        )
    }

    /// The error of a run that has found no values that meet them.
    pub fn unmet(&self, evaluations: u64) -> Error {
        let all = self.of_values.iter().chain(&self.of_results);
        let all: Vec<_> = all.map(|one| one.excess.text.as_str()).collect();
        let (all, hint) = match evaluations {
            0 => (
                &all[..self.of_values.len()],
                "widen the ranges, or loosen a requirement",
            ),
            _ => (
                &all[..],
                "loosen one, or give `highlander resume` a larger budget",
            ),
        };
        let cause = format!(
            "no values were found that meet all requirements: {}",
            all.join("; ")
        );
        Error::failure(cause).hint(hint)
    }
}
