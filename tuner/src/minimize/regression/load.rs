//! Gives each name in a model its meaning: a parameter, a column or a constant.

use std::path::Path;
use std::sync::Arc;

use super::formula::Meaning;
use super::{Formula, Regression, Response, Sheet, pick};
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
        let formula = Formula {
            expression: right,
            meanings,
        };
        let variable = (formula.variables().next()).filter(|_| formula.variables().count() == 1);
        let sheet = Sheet {
            variable: variable.map(|(name, column)| (name.to_owned(), column.to_vec())),
            responses: vec![(left.text, observed)],
            formula: Some(formula),
            missing: 0,
            table,
        };
        Self::new(data, sheet, &weights, parameters.len())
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
            Ok((name.clone(), found.clone().ok_or_else(missing)?))
        };
        let responses = responses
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
                Some((title.to_owned(), column.clone()))
            });
        let numbers = (1..=table.lines.len()).map(|row| row as f64);
        let sheet = Sheet {
            variable: variable.or_else(|| Some(("row".to_owned(), numbers.collect()))),
            responses,
            formula: None,
            missing: 0,
            table,
        };
        Self::new(data, sheet, &weights, parameters)
    }

    /// An empty cell takes an observation out. So does a weight of zero, even where the model is undefined.
    fn new(data: &Path, mut sheet: Sheet, weights: &[f64], parameters: usize) -> Result<Self> {
        let (mut rows, mut observed, mut responses) = (Vec::new(), Vec::new(), Vec::new());
        let variables = Vec::from_iter(sheet.formula.iter().flat_map(Formula::variables));
        for (index, (name, column)) in sheet.responses.iter().enumerate() {
            let is_whole = |&row: &usize| {
                let mut needed = variables
                    .iter()
                    .map(|one| one.1)
                    .chain([&column[..], weights]);
                needed.all(|cells| !cells[row].is_nan())
            };
            let weighty = (0..column.len()).filter(|&row| weights[row] != 0.0);
            let (kept, gaps): (Vec<usize>, Vec<usize>) = weighty.partition(is_whole);
            if kept.is_empty() {
                let cause = format!("the table has no usable row for {}", quoted(name));
                return Err(Error::in_file(data, cause));
            }
            sheet.missing += gaps.len();
            let range = rows.len()..rows.len() + kept.len();
            responses.push(Response {
                range,
                pool: (index, 1.0),
            });
            observed.extend(pick(column, &kept));
            rows.extend(kept);
        }
        if rows.len() < parameters {
            let count = rows.len();
            let cause =
                format!("the table has {count} usable values, too few for {parameters} parameters");
            return Err(Error::in_file(data, cause));
        }
        let formula = sheet.formula.as_ref();
        let mut regression = Self {
            observed,
            warnings: Vec::from_iter(sheet.table.warning.clone()),
            is_robust: false,
            weights: pick(weights, &rows),
            formula: formula.map(|one| one.with_columns(|column| pick(column, &rows))),
            rows,
            responses,
            parameters,
            sheet: Arc::new(sheet),
        };
        regression.share_noise();
        Ok(regression)
    }

    /// A model can meet a response that is constant, or has few values, without any residual. That
    /// would pass for a noise of zero and overrule all others, so it gets the noise of another.
    fn share_noise(&mut self) {
        let values = |at: usize| &self.observed[self.responses[at].range.clone()];
        let varies = |at: usize| values(at).iter().any(|&value| value != values(at)[0]);
        let size = |at: usize| {
            values(at).iter().map(|one| one * one).sum::<f64>() / values(at).len() as f64
        };
        let all = 0..self.responses.len();
        let host = all
            .clone()
            .rev()
            .max_by_key(|&at| (varies(at), values(at).len()))
            .unwrap_or(0);
        let is_weak = |at: usize| !varies(at) || values(at).len() <= self.parameters + 1;
        let weight = |at: usize| Some(size(host) / size(at)).filter(|one| one.is_normal());
        let weak = all.filter(|&at| at != host && is_weak(at));
        for (at, weight) in Vec::from_iter(weak.map(|at| (at, weight(at).unwrap_or(1.0)))) {
            self.responses[at].pool = (host, weight);
            let [name, other] = [at, host].map(|at| quoted(&self.sheet.responses[at].0));
            self.warnings.push(format!(
                "the column {name} has too few different values to show its noise, so it is taken to be as noisy as {other}"
            ));
        }
    }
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

    /// The values of an expression that must not depend on a parameter; NaN where a cell is empty.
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
        let formula = Formula {
            expression: expression.clone(),
            meanings,
        };
        let mut values = formula.values(&[], self.table.lines.len());
        for (row, (value, &line)) in values.iter_mut().zip(&self.table.lines).enumerate() {
            if formula.variables().any(|(_, column)| column[row].is_nan()) {
                *value = f64::NAN;
            } else if !is_sound(*value) {
                return Err(Error::at(
                    self.data,
                    line,
                    format!("{role} is {value} in this row"),
                ));
            }
        }
        Ok(values)
    }
}
