//! The linear model that touches a model at one set of parameters.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::{Formula, Regression, blocks};

/// A direction in which the model changes less than this, relative to the most, is not fitted. A
/// formula's slopes are exact but for rounding, and a program's are rough.
const SINGULAR: f64 = 4e-15;
const SINGULAR_IN_PROGRAM: f64 = 2e-4;

/// The Jacobian J and the residuals r, reduced to a square system with the same solutions.
pub(in crate::minimize) struct Linear {
    /// R, of J = QR.
    factor: DMatrix<f64>,
    /// Qᵀr.
    residuals: DVector<f64>,
    /// rᵀr.
    pub squares: f64,
    singular: f64,
}

/// The model's slopes at one set of parameters.
pub(in crate::minimize) enum Slopes<'a> {
    /// A formula's are worked out block by block, since they may be many.
    Exact(&'a Formula, Vec<f64>),
    Measured(Vec<Vec<f64>>),
}

impl Slopes<'_> {
    /// For each parameter, the slopes in `rows`.
    pub(super) fn of(&self, rows: Range<usize>) -> Vec<Vec<f64>> {
        match self {
            Self::Exact(formula, parameters) => formula.slopes(parameters, rows),
            Self::Measured(all) => all.iter().map(|one| one[rows.clone()].to_vec()).collect(),
        }
    }
}

impl Regression {
    pub(in crate::minimize) fn exact_slopes(&self, parameters: &[f64]) -> Option<Slopes<'_>> {
        Some(Slopes::Exact(self.formula.as_ref()?, parameters.to_vec()))
    }

    /// None where the model has no derivatives.
    pub(in crate::minimize) fn linearize(
        &self,
        slopes: &Slopes<'_>,
        fitted: &[f64],
        weights: &[f64],
    ) -> Option<Linear> {
        let count = self.parameters;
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
                squares: folded.column(count).norm_squared(),
                singular: self
                    .formula
                    .as_ref()
                    .map_or(SINGULAR_IN_PROGRAM, |_| SINGULAR),
            })
    }
}

impl Linear {
    /// Positive when raising the parameter would improve the fit.
    pub fn pull(&self, index: usize) -> f64 {
        self.factor.column(index).dot(&self.residuals)
    }

    /// For each parameter the change that moves the model by 1; 0 for one that cannot, or is not free.
    pub fn units(&self, is_free: impl Fn(usize) -> bool) -> Vec<f64> {
        let unit = |index: usize| match self.factor.column(index).norm() {
            size if size > 1e-150 && is_free(index) => size.recip(),
            _ => 0.0,
        };
        (0..self.factor.ncols()).map(unit).collect()
    }

    /// What these `moves` of the parameters do to the model.
    pub(super) fn change(&self, moves: &[f64]) -> DVector<f64> {
        &self.factor * DVector::from_fn(self.factor.ncols(), |at, _| *moves.get(at).unwrap_or(&0.0))
    }

    /// The part of the sum of squares that `moves` take away.
    pub fn gain(&self, moves: &[f64]) -> f64 {
        let change = self.change(moves);
        (2.0 * change.dot(&self.residuals) - change.norm_squared()) / self.squares
    }

    /// The best moves whose length in `units` is about `radius` at most, besides the `held` ones.
    pub fn step(&self, units: &[f64], radius: f64, held: &[f64]) -> Vec<f64> {
        let Some(parts) = self.decompose(units) else {
            return vec![0.0; units.len()];
        };
        let wanted = parts.changes.tr_mul(&(&self.residuals - self.change(held)));
        let least = SINGULAR * parts.strengths.max();
        let along = |damping: f64| {
            wanted.zip_map(&parts.strengths, |wanted, strength| {
                match strength > least {
                    true => wanted / (strength + damping / strength),
                    false => 0.0,
                }
            })
        };
        let mut damping = 0.0;
        if along(damping).norm() > radius {
            damping = wanted.component_mul(&parts.strengths).norm() / radius;
            while damping.is_normal() && along(damping / 1.3).norm() < radius {
                damping /= 1.3;
            }
        }
        parts.moves(&along(damping))
    }

    /// Whether some parameters can change and leave the model as it is.
    pub fn is_singular(&self) -> bool {
        let parts = self.decompose(&self.units(|_| true));
        parts.is_none_or(|parts| parts.strengths.min() <= self.singular.max(1e-7))
    }

    /// Splits the model into independent directions.
    pub(super) fn decompose(&self, units: &[f64]) -> Option<Directions> {
        let scaled = (self.factor).map_with_location(|_, column, value| value * units[column]);
        let is_sound = scaled.norm_squared().is_finite();
        let parts = is_sound.then(|| scaled.try_svd(true, true, f64::EPSILON, 10_000))??;
        Some(Directions {
            singular: self.singular,
            units: units.to_vec(),
            changes: parts.u?,
            strengths: parts.singular_values,
            shares: parts.v_t?,
        })
    }
}

/// The singular value decomposition of the Jacobian, with its columns scaled.
pub(super) struct Directions {
    units: Vec<f64>,
    strengths: DVector<f64>,
    singular: f64,
    /// A row for each direction, a column for each parameter.
    shares: DMatrix<f64>,
    /// A column for each direction: what it does to the model.
    changes: DMatrix<f64>,
}

impl Directions {
    /// The standard errors if residuals had a deviation of 1.
    pub fn unit_errors(&self) -> Vec<f64> {
        let variance = |share: f64, direction: usize| match self.strengths[direction] {
            strength if strength > self.singular => (share / strength).powi(2),
            _ if share.abs() > 1e-6 => f64::INFINITY,
            _ => 0.0,
        };
        let error = |(index, unit): (usize, &f64)| {
            let shares = self.shares.column(index);
            let terms = shares
                .iter()
                .enumerate()
                .map(|(at, &share)| variance(share, at));
            unit * terms.sum::<f64>().sqrt()
        };
        self.units.iter().enumerate().map(error).collect()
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

    /// The moves of the parameters that go so far `along` each direction.
    fn moves(&self, along: &DVector<f64>) -> Vec<f64> {
        let scaled = self.shares.tr_mul(along);
        scaled
            .iter()
            .zip(&self.units)
            .map(|(by, unit)| by * unit)
            .collect()
    }

    /// The moves of the parameters that go with these `effects`.
    pub fn moves_for(&self, effects: &DVector<f64>) -> Vec<f64> {
        self.moves(&effects.zip_map(&self.strengths, |one, by| one / by.max(self.singular)))
    }
}
