//! What is believed about the weights before any position is seen: they are within bounds, and near
//! the start. This is what lets a few thousand games fit hundreds of weights.

use nalgebra::{DMatrix, DVector};

pub(super) struct Prior {
    centre: DVector<f64>,
    pub bounds: Vec<(f64, f64)>,
    /// The second derivatives of the penalty.
    pub stiffness: DMatrix<f64>,
}

impl Prior {
    pub fn around(centre: Vec<f64>, bounds: Vec<(f64, f64)>) -> Self {
        Self {
            stiffness: DMatrix::zeros(centre.len(), centre.len()),
            centre: DVector::from_vec(centre),
            bounds,
        }
    }

    /// Pulls a weight toward its start.
    pub fn hold(&mut self, index: usize, spring: f64) {
        self.stiffness[(index, index)] += spring;
    }

    /// Pulls two weights to change alike.
    pub fn link(&mut self, a: usize, b: usize, spring: f64) {
        self.hold(a, spring);
        self.hold(b, spring);
        self.stiffness[(a, b)] -= spring;
        self.stiffness[(b, a)] -= spring;
    }

    /// The starting values of the evaluation's weights.
    pub fn centre(&self) -> &[f64] {
        self.centre.as_slice()
    }

    pub fn penalty_and_gradient(&self, weights: &[f64]) -> (f64, DVector<f64>) {
        let change = DVector::from_column_slice(weights) - &self.centre;
        let gradient = &self.stiffness * &change;
        (change.dot(&gradient) / 2.0, gradient)
    }
}
