//! The linear model that touches a model at one set of parameters.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::{Model, Regression, blocks};

/// A direction in which the model changes less than this, relative to the most, is not fitted. A
/// formula's slopes are exact but for rounding, and a program's are rough.
const SINGULAR: f64 = 4e-15;
const SINGULAR_IN_PROGRAM: f64 = 2e-4;

/// The Jacobian J and the residuals r, reduced to a square system with the same solutions.
pub(super) struct Linear {
    /// R, of J = QR.
    factor: DMatrix<f64>,
    /// Qᵀr.
    residuals: DVector<f64>,
    singular: f64,
}

/// The model's slopes at one set of parameters.
pub(super) struct Slopes<'a> {
    model: &'a Model,
    parameters: &'a [f64],
    /// All of a program's. A formula's are worked out block by block, since they may be many.
    measured: Vec<Vec<f64>>,
}

impl Slopes<'_> {
    /// For each parameter, the slopes in `rows`.
    pub fn of(&self, rows: Range<usize>) -> Vec<Vec<f64>> {
        match self.model {
            Model::Formula(formula) => formula.slopes(self.parameters, rows),
            Model::Simulation(_) => self
                .measured
                .iter()
                .map(|all| all[rows.clone()].to_vec())
                .collect(),
        }
    }
}

impl Regression {
    /// `fitted` holds the model's values at `parameters`.
    pub(super) fn slopes<'a>(&'a self, parameters: &'a [f64], fitted: &[f64]) -> Slopes<'a> {
        let measured = match &self.model {
            Model::Formula(_) => Vec::new(),
            Model::Simulation(simulation) => simulation.slopes(parameters, fitted),
        };
        Slopes {
            model: &self.model,
            parameters,
            measured,
        }
    }

    /// None where the model has no derivatives.
    pub(super) fn linearize(
        &self,
        slopes: &Slopes<'_>,
        fitted: &[f64],
        weights: &[f64],
    ) -> Option<Linear> {
        let count = slopes.parameters.len();
        // Folding each block into a QR factor keeps the digits that JᵀJ would lose.
        let mut folded = DMatrix::zeros(count + 1, count + 1);
        for rows in blocks(self.observed.len()) {
            let mut stacked = folded.resize_vertically(count + 1 + rows.len(), 0.0);
            let residuals = rows
                .clone()
                .map(|row| self.observed[row] - fitted[row])
                .collect();
            for (column, values) in slopes
                .of(rows.clone())
                .into_iter()
                .chain([residuals])
                .enumerate()
            {
                for (index, (value, row)) in values.iter().zip(rows.clone()).enumerate() {
                    stacked[(count + 1 + index, column)] = value * weights[row].sqrt();
                }
            }
            folded = stacked.qr().r();
        }
        folded
            .iter()
            .all(|value| value.is_finite())
            .then(|| Linear {
                factor: DMatrix::from_fn(count, count, |row, column| folded[(row, column)]),
                residuals: DVector::from_fn(count, |row, _| folded[(row, count)]),
                singular: self.formula().map_or(SINGULAR_IN_PROGRAM, |_| SINGULAR),
            })
    }
}

impl Linear {
    /// Positive when raising the parameter would improve the fit.
    pub fn pull(&self, index: usize) -> f64 {
        self.factor.column(index).dot(&self.residuals)
    }

    /// Splits the model into independent directions, among the parameters that are free.
    pub fn decompose(&self, is_free: impl Fn(usize) -> bool) -> Option<Directions> {
        let mut scaled = self.factor.clone();
        let mut units = Vec::new();
        for (index, mut column) in scaled.column_iter_mut().enumerate() {
            let unit = if is_free(index) {
                column.norm().max(1e-150).recip()
            } else {
                0.0
            };
            column *= unit;
            units.push(unit);
        }
        let parts = scaled.try_svd(true, true, f64::EPSILON, 10_000)?;
        Some(Directions {
            singular: self.singular,
            units,
            residuals: parts.u?.tr_mul(&self.residuals),
            strengths: parts.singular_values,
            shares: parts.v_t?,
        })
    }
}

/// The singular value decomposition of the Jacobian, with its columns scaled to length 1.
pub(super) struct Directions {
    /// For each parameter, the change that moves the model by 1.
    units: Vec<f64>,
    strengths: DVector<f64>,
    singular: f64,
    /// A row for each direction, a column for each parameter.
    shares: DMatrix<f64>,
    residuals: DVector<f64>,
}

impl Directions {
    /// The standard errors if residuals had a deviation of 1.
    pub fn unit_errors(&self) -> Vec<f64> {
        let variance = |share: f64, direction: usize| match self.strengths[direction] {
            strength if strength > self.singular => (share / strength).powi(2),
            _ if share.abs() > 1e-6 => f64::INFINITY,
            _ => 0.0,
        };
        self.sums(variance)
            .map(|(variance, unit)| variance.sqrt() * unit)
            .collect()
    }

    /// How far each independent direction of unit error moves something with these `slopes`.
    pub fn effects(&self, slopes: impl Fn(usize) -> f64) -> DVector<f64> {
        let scaled = DVector::from_fn(self.units.len(), |index, _| {
            slopes(index) * self.units[index]
        });
        let along = |sum: f64, strength: f64| {
            if strength > self.singular {
                sum / strength
            } else {
                0.0
            }
        };
        (&self.shares * scaled).zip_map(&self.strengths, along)
    }

    /// The Levenberg–Marquardt step.
    pub fn step(&self, damping: f64) -> impl Iterator<Item = f64> {
        let along = move |share: f64, direction: usize| {
            let strength = self.strengths[direction];
            share * self.residuals[direction] * strength / (strength * strength + damping)
        };
        self.sums(along).map(|(sum, unit)| sum * unit)
    }

    /// For each parameter, the sum of `term` over the directions, and its unit.
    fn sums(&self, term: impl Fn(f64, usize) -> f64) -> impl Iterator<Item = (f64, f64)> {
        self.shares
            .column_iter()
            .zip(&self.units)
            .map(move |(shares, &unit)| {
                let terms = shares
                    .iter()
                    .enumerate()
                    .map(|(direction, &share)| term(share, direction));
                (terms.sum(), unit)
            })
    }
}
