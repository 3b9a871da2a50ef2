//! The learned covariance of mutations.

/// The Cholesky factor of a covariance: its rows, each up to the diagonal.
///
/// Updating the factor itself keeps it sound when parameters differ by many orders of magnitude.
#[derive(Clone, Debug)]
pub(super) struct Shape(pub Vec<Vec<f64>>);

impl Shape {
    pub fn diagonal(deviations: impl Iterator<Item = f64>) -> Self {
        let row = |(index, deviation)| {
            let mut row = vec![0.0; index];
            row.push(deviation);
            row
        };
        Self(deviations.enumerate().map(row).collect())
    }

    /// Turns independent standard normal numbers into a mutation.
    pub fn mutation(&self, normals: &[f64]) -> Vec<f64> {
        self.0
            .iter()
            .map(|row| row.iter().zip(normals).map(|(a, z)| a * z).sum())
            .collect()
    }

    /// The standard deviation of each parameter.
    pub fn deviations(&self) -> impl Iterator<Item = f64> {
        self.0
            .iter()
            .map(|row| row.iter().map(|a| a * a).sum::<f64>().sqrt())
    }

    /// Makes the covariance `keep`·C + `rate`·v·vᵀ, by rotating `v` into the factor.
    pub fn learn(&mut self, keep: f64, rate: f64, v: &[f64]) {
        let (keep, rate) = (keep.sqrt(), rate.sqrt());
        let mut rotations: Vec<(f64, f64)> = Vec::with_capacity(v.len());
        for (index, (row, v)) in self.0.iter_mut().zip(v).enumerate() {
            let mut rest = rate * v;
            for (a, (cos, sin)) in row.iter_mut().zip(&rotations) {
                let kept = keep * *a;
                (*a, rest) = (cos * kept + sin * rest, cos * rest - sin * kept);
            }
            let kept = keep * row[index];
            let length = libm::hypot(kept, rest);
            row[index] = length;
            rotations.push(if length > 0.0 {
                (kept / length, rest / length)
            } else {
                (1.0, 0.0)
            });
        }
    }

    pub fn scale(&mut self, factor: f64) {
        self.0.iter_mut().flatten().for_each(|a| *a *= factor);
    }
}
