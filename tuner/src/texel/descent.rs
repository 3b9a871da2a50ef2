//! Gradient descent within bounds. Each gradient is divided by the curvature (Gauss–Newton), so it
//! takes a handful of steps rather than thousands, and has no learning rate to set.

use nalgebra::{DMatrix, DVector};

use super::data::{Data, Slopes};
use super::prior::Prior;

/// The curvature costs about ten gradients, and changes slowly.
const STEPS_PER_CURVATURE: usize = 3;
/// In centipawns; weights end up whole.
const SMALLEST_MOVE: f64 = 0.05;

pub(super) fn minimize(
    data: &Data<impl Slopes>,
    prior: &Prior,
    slope: f64,
    tunable: &[bool],
    steps: usize,
) -> Vec<f64> {
    let measure = |weights: &[f64]| {
        let (loss, gradient) = data.loss_and_gradient(weights, slope);
        let (penalty, pull) = prior.penalty_and_gradient(weights);
        (loss + penalty, DVector::from_vec(gradient) + pull)
    };
    let mut weights = prior.centre().to_vec();
    let (mut loss, mut gradient) = measure(&weights);
    let mut curvature = DMatrix::zeros(0, 0);
    for step in 0..steps {
        if step % STEPS_PER_CURVATURE == 0 {
            curvature = data.curvature(&weights, slope) + &prior.stiffness;
        }
        let can_move = |&index: &usize| {
            let (min, max) = prior.bounds[index];
            let wall = if gradient[index] > 0.0 { min } else { max };
            tunable[index] && weights[index] != wall
        };
        let free: Vec<usize> = (0..weights.len()).filter(can_move).collect();
        let Some(factors) = curvature
            .select_rows(&free)
            .select_columns(&free)
            .cholesky()
        else {
            break;
        };
        let mut change = -factors.solve(&gradient.select_rows(&free));
        loop {
            if !change
                .iter()
                .any(|by| by.is_finite() && by.abs() >= SMALLEST_MOVE)
            {
                return weights;
            }
            let mut trial = weights.clone();
            for (&index, by) in free.iter().zip(&change) {
                let (min, max) = prior.bounds[index];
                trial[index] = (trial[index] + by).clamp(min, max);
            }
            let measured = measure(&trial);
            if measured.0 < loss {
                (weights, (loss, gradient)) = (trial, measured);
                break;
            }
            change /= 2.0;
        }
    }
    weights
}
