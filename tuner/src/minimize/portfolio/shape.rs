//! The covariance of an evolution's mutations.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::search::dot;

/// With more parameters, a full covariance takes longer to learn than any budget lasts.
const MOST_COUPLED: usize = 100;

/// The Cholesky factor, which turns independent normal numbers into a mutation.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Shape {
    /// The rows, each up to the diagonal.
    Full(Vec<Vec<f64>>),
    Diagonal(Vec<f64>),
}

impl Shape {
    pub fn round(size: usize) -> Self {
        let row = |index: usize| {
            (0..=index)
                .map(|column| f64::from(column == index))
                .collect()
        };
        if size <= MOST_COUPLED {
            Self::Full((0..size).map(row).collect())
        } else {
            Self::Diagonal(vec![1.0; size])
        }
    }

    pub fn has_size(&self, size: usize) -> bool {
        match self {
            Self::Full(rows) => rows.iter().map(Vec::len).eq(1..=size),
            Self::Diagonal(parts) => parts.len() == size,
        }
    }

    pub fn mutation(&self, normals: &[f64]) -> Vec<f64> {
        match self {
            Self::Full(rows) => rows.iter().map(|row| dot(row, normals)).collect(),
            Self::Diagonal(parts) => parts.iter().zip(normals).map(|(a, b)| a * b).collect(),
        }
    }

    /// The inverse of `mutation`.
    pub fn normals(&self, mutation: &[f64]) -> Vec<f64> {
        match self {
            Self::Full(rows) => {
                let mut normals = Vec::with_capacity(rows.len());
                for (index, row) in rows.iter().enumerate() {
                    normals.push((mutation[index] - dot(row, &normals)) / row[index]);
                }
                normals
            }
            Self::Diagonal(parts) => mutation.iter().zip(parts).map(|(a, b)| a / b).collect(),
        }
    }

    pub fn deviation(&self, axis: usize) -> f64 {
        match self {
            Self::Full(rows) => dot(&rows[axis], &rows[axis]).sqrt(),
            Self::Diagonal(parts) => parts[axis],
        }
    }

    pub fn stretch(&mut self, axis: usize, factor: f64) {
        match self {
            Self::Full(rows) => rows[axis].iter_mut().for_each(|part| *part *= factor),
            Self::Diagonal(parts) => parts[axis] *= factor,
        }
    }

    /// Keeps the share `kept` of the covariance, and adds that of each of `lessons`: a weight and
    /// the normal numbers of a mutation. Says whether the result is still a covariance.
    ///
    /// The change is factored on its own. It is close to the identity, so no digits are lost
    /// however narrow the shape has become.
    pub fn learn(&mut self, kept: f64, lessons: &[(f64, Vec<f64>)]) -> bool {
        let entry = |row: usize, column: usize| {
            let added = lessons
                .iter()
                .map(|(weight, normals)| weight * normals[row] * normals[column]);
            added.sum::<f64>() + if row == column { kept } else { 0.0 }
        };
        match self {
            Self::Diagonal(parts) => {
                for (axis, part) in parts.iter_mut().enumerate() {
                    *part *= entry(axis, axis).max(0.25).sqrt();
                }
            }
            Self::Full(rows) => {
                let lower = |row, column| {
                    if column <= row {
                        entry(row, column)
                    } else {
                        0.0
                    }
                };
                let Some(change) = DMatrix::from_fn(rows.len(), rows.len(), lower).cholesky()
                else {
                    return false;
                };
                let change = change.unpack();
                for row in rows.iter_mut() {
                    for (index, column) in change
                        .as_slice()
                        .chunks(change.nrows())
                        .take(row.len())
                        .enumerate()
                    {
                        row[index] = dot(&row[index..], &column[index..]);
                    }
                }
            }
        }
        true
    }
}
