//! Gives each name in a model its meaning: a parameter, a column or a constant.

use std::path::Path;

use super::formula::Meaning;
use super::{Formula, Model, Regression, Simulation};
use crate::base::error::{Error, Result};
use crate::formats::formula::{Expression, Name, constant, mistake};
use crate::formats::table::{self, Table};
use crate::formats::text::quoted;

impl Regression {
    /// Binds `model` to the table in `data`. `weights` is a formula over the columns.
    pub fn load(
        data: &Path,
        model: &str,
        weights: Option<&str>,
        parameters: &[&str],
        fixed: &[(String, f64)],
    ) -> Result<Self> {
        let (left, right) = Expression::parse_equation(model)?;
        let weights = weights.unwrap_or("1");
        let weighting = Expression::parse(weights)?;
        let names = [&left, &right, &weighting]
            .into_iter()
            .flat_map(Expression::names);
        let mut wanted: Vec<_> = names
            .map(|name| name.text.as_str())
            .filter(|name| !parameters.contains(name) && fixed.iter().all(|fixed| fixed.0 != *name))
            .collect();
        wanted.sort_unstable();
        wanted.dedup();
        let table = table::read(data, &wanted)?;
        let scope = Scope {
            data,
            table: &table,
            wanted: &wanted,
            parameters,
            fixed,
        };

        let is_hidden = |name: &&Name| {
            !wanted.contains(&name.text.as_str()) && table.titles.contains(&name.text)
        };
        if let Some(name) = right.names().iter().find(is_hidden) {
            let cause = format!("{} is both a parameter and a column", quoted(&name.text));
            return Err(mistake(model, name.place, cause).hint("give the parameter another name"));
        }
        let meanings = scope.meanings(model, &right)?;
        let observed = scope.known_values(model, &left, "the left side", f64::is_finite)?;
        let weights = scope.weights(weights, &weighting)?;
        if left.names().is_empty() {
            return Err(mistake(model, 0, "the left side names no column"));
        }
        let in_model = || right.names().iter().map(|name| name.text.as_str());
        if let Some(unused) = parameters
            .iter()
            .find(|parameter| in_model().all(|name| name != **parameter))
        {
            let cause = format!("the parameter {} is not in the model", quoted(unused));
            return Err(Error::input(cause).suggest(unused, in_model()));
        }
        let kept = weighty(&weights);
        let narrowed = |meaning| match meaning {
            Meaning::Column(column) => Meaning::Column(pick(&column, &kept)),
            other => other,
        };
        let regression = Self {
            responses: vec![left.text.clone()],
            observed: pick(&observed, &kept),
            lines: pick(&table.lines, &kept),
            warning: table.warning,
            is_robust: false,
            weights: pick(&weights, &kept),
            model: Model::Formula(Formula {
                expression: right,
                meanings: meanings.into_iter().map(narrowed).collect(),
            }),
        };
        regression.with_enough_rows(data, parameters.len())
    }

    /// Takes the columns of the table in `data` that a program of so many `parameters` predicts.
    pub fn of_columns(
        data: &Path,
        responses: &[String],
        weights: Option<&str>,
        parameters: usize,
    ) -> Result<Self> {
        let weights = weights.unwrap_or("1");
        let weighting = Expression::parse(weights)?;
        let mut wanted: Vec<&str> = responses.iter().map(String::as_str).collect();
        if let Some(twice) = (1..wanted.len()).find(|&at| wanted[..at].contains(&wanted[at])) {
            return Err(Error::input(format!(
                "the response {} is named twice",
                quoted(wanted[twice])
            )));
        }
        let of_weights = weighting.names().iter().map(|name| name.text.as_str());
        wanted.extend(of_weights.filter(|name| responses.iter().all(|other| other != name)));
        let table = table::read(data, &wanted)?;
        let titles = || table.titles.iter().map(String::as_str);
        let column = |(name, found): (&String, &Option<Vec<f64>>)| {
            let missing = || {
                Error::in_file(data, format!("the table has no column {}", quoted(name)))
                    .suggest(name, titles())
            };
            found.clone().ok_or_else(missing)
        };
        let columns: Vec<Vec<f64>> = responses
            .iter()
            .zip(&table.columns)
            .map(column)
            .collect::<Result<_>>()?;
        let scope = Scope {
            data,
            table: &table,
            wanted: &wanted,
            parameters: &[],
            fixed: &[],
        };
        let weights = scope.weights(weights, &weighting)?;
        let (kept, count) = (weighty(&weights), responses.len());
        // The first other column is what the rows run along, if it has numbers.
        let variable = titles()
            .find(|title| !wanted.contains(title))
            .and_then(|title| {
                let again = table::read(data, &[&wanted[..], &[title]].concat()).ok()?;
                let column = again
                    .columns
                    .last()?
                    .as_ref()
                    .filter(|_| again.lines == table.lines)?;
                Some((title.to_owned(), pick(column, &kept)))
            });
        let regression = Self {
            responses: responses.to_vec(),
            observed: columns
                .iter()
                .flat_map(|column| pick(column, &kept))
                .collect(),
            lines: pick(&table.lines, &kept),
            warning: table.warning.clone(),
            is_robust: false,
            weights: pick(&weights, &kept).repeat(count),
            model: Model::Simulation(Simulation {
                shape: [table.lines.len(), count],
                places: (0..count)
                    .flat_map(|at| kept.iter().map(move |row| row * count + at))
                    .collect(),
                variable: variable.unwrap_or_else(|| {
                    (
                        "row".to_owned(),
                        kept.iter().map(|&row| row as f64 + 1.0).collect(),
                    )
                }),
                source: None,
            }),
        };
        regression.with_enough_rows(data, parameters)
    }

    fn with_enough_rows(self, data: &Path, parameters: usize) -> Result<Self> {
        let (rows, needed) = (self.lines.len(), parameters.max(1));
        if self.observed.len() < needed {
            let cause =
                format!("the table has {rows} usable rows, too few for {needed} parameters");
            return Err(Error::in_file(data, cause));
        }
        Ok(self)
    }
}

/// The rows that count. A weight of zero takes one out, even one in which the model is undefined.
fn weighty(weights: &[f64]) -> Vec<usize> {
    (0..weights.len())
        .filter(|&row| weights[row] != 0.0)
        .collect()
}

fn pick<T: Copy>(column: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| column[row]).collect()
}

struct Scope<'a> {
    data: &'a Path,
    table: &'a Table,
    /// The names that `table` was asked for.
    wanted: &'a [&'a str],
    parameters: &'a [&'a str],
    fixed: &'a [(String, f64)],
}

impl Scope<'_> {
    fn meanings(&self, formula: &str, expression: &Expression) -> Result<Vec<Meaning>> {
        let meaning = |name: &Name| {
            let place = |names: &[&str]| names.iter().position(|known| *known == name.text);
            let column = || self.table.columns[place(self.wanted)?].clone();
            let fixed = self.fixed.iter().find(|fixed| fixed.0 == name.text);
            (place(self.parameters).map(Meaning::Parameter))
                .or(fixed.map(|fixed| Meaning::Constant(fixed.1)))
                .or_else(|| column().map(Meaning::Column))
                .or_else(|| constant(&name.text).map(Meaning::Constant))
                .ok_or_else(|| self.unknown(formula, name))
        };
        expression.names().iter().map(meaning).collect()
    }

    fn unknown(&self, formula: &str, name: &Name) -> Error {
        let titles = || self.table.titles.iter().map(String::as_str);
        let listed: Vec<_> = titles().take(20).map(quoted).collect();
        let cause = format!(
            "{} is neither a column nor a parameter with a start",
            quoted(&name.text)
        );
        mistake(formula, name.place, cause)
            .suggest(&name.text, titles().chain(self.parameters.iter().copied()))
            .hint(format!(
                "the columns of {} are {}",
                self.data.display(),
                listed.join(", ")
            ))
    }

    fn weights(&self, formula: &str, expression: &Expression) -> Result<Vec<f64>> {
        self.known_values(formula, expression, "the weight", |weight| {
            weight.is_finite() && weight >= 0.0
        })
    }

    /// The values of an expression that must not depend on a parameter.
    fn known_values(
        &self,
        formula: &str,
        expression: &Expression,
        role: &str,
        is_sound: fn(f64) -> bool,
    ) -> Result<Vec<f64>> {
        if let Some(name) = expression
            .names()
            .iter()
            .find(|name| self.parameters.contains(&name.text.as_str()))
        {
            return Err(mistake(
                formula,
                name.place,
                format!("{role} may use columns, but not a parameter"),
            ));
        }
        let meanings = self.meanings(formula, expression)?;
        let values = Formula {
            expression: expression.clone(),
            meanings,
        }
        .values(&[], self.table.lines.len());
        match values
            .iter()
            .zip(&self.table.lines)
            .find(|(value, _)| !is_sound(**value))
        {
            Some((value, &line)) => Err(Error::at(
                self.data,
                line,
                format!("{role} is {value} in this row"),
            )),
            None => Ok(values),
        }
    }
}
