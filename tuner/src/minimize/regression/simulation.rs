//! A model that a program works out, whose slopes are found by moving each parameter a little.

use std::sync::Arc;

use super::{Model, Regression};
use crate::base::space::{Parameter, Space};

/// A parameter is moved by this share of its value. Programs print few digits, so it is not tiny.
const STRIDE: f64 = 0.01;
/// A stride that bends the predictions by more than this share of their change is too long, and one
/// that changes them by less than this share of their size is too short.
const MOST_BEND: f64 = 0.05;
const LEAST_CHANGE: f64 = 2e-4;
const RESCALING: f64 = 25.0;

/// Row after row of the table, each with a number for every response.
pub(crate) type Predictions = Arc<[f64]>;

pub(crate) trait Predictor: Send + Sync {
    /// For each set of values its predictions, unless it failed.
    fn predict(&self, sets: &[Vec<f64>]) -> Vec<Option<Predictions>>;
}

#[derive(Clone)]
pub(super) struct Simulation {
    /// The rows of the table, and the responses.
    pub shape: [usize; 2],
    /// For each observed value, its place among the predictions.
    pub places: Vec<usize>,
    /// The title and the values of the column that charts run along.
    pub variable: (String, Vec<f64>),
    pub source: Option<(Arc<dyn Predictor>, Space)>,
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "a simulation of {:?}", self.shape)
    }
}

impl Regression {
    /// The lines that a program must print, and the numbers in each.
    pub fn shape(&self) -> [usize; 2] {
        match &self.model {
            Model::Simulation(simulation) => simulation.shape,
            Model::Formula(_) => [self.lines.len(), 1],
        }
    }

    pub fn predict_by(&mut self, predictor: Arc<dyn Predictor>, space: Space) {
        if let Model::Simulation(simulation) = &mut self.model {
            simulation.source = Some((predictor, space));
        }
    }

    /// What `rss` is where a program predicts these.
    pub fn loss_of(&self, predictions: &[f64]) -> f64 {
        match &self.model {
            Model::Simulation(simulation) => self.loss(&simulation.in_order(Some(predictions))),
            Model::Formula(_) => self.loss(predictions),
        }
    }

    /// The most runs of a program that the values and slopes at one place take.
    pub fn summary_cost(&self) -> u64 {
        match &self.model {
            Model::Simulation(Simulation {
                source: Some((_, space)),
                ..
            }) => 1 + 4 * space.len() as u64,
            _ => 0,
        }
    }
}

impl Simulation {
    fn in_order(&self, predictions: Option<&[f64]>) -> Vec<f64> {
        self.places
            .iter()
            .map(|&at| predictions.map_or(f64::NAN, |all| all[at]))
            .collect()
    }

    fn all_values(&self, sets: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let found = (self.source.as_ref()).map_or(vec![None; sets.len()], |(predictor, _)| {
            predictor.predict(sets)
        });
        found
            .iter()
            .map(|predictions| self.in_order(predictions.as_deref()))
            .collect()
    }

    pub fn values(&self, parameters: &[f64]) -> Vec<f64> {
        self.all_values(&[parameters.to_vec()]).remove(0)
    }

    /// For each parameter, the slopes in all rows. `centre` holds the values at `parameters`.
    pub fn slopes(&self, parameters: &[f64], centre: &[f64]) -> Vec<Vec<f64>> {
        let Some((_, space)) = &self.source else {
            return vec![vec![f64::NAN; centre.len()]; parameters.len()];
        };
        let mut slopes = vec![Vec::new(); space.len()];
        let mut due: Vec<(usize, f64)> = (space.iter().zip(parameters))
            .map(|(one, &value)| stride(one, value))
            .enumerate()
            .collect();
        for _ in 0..2 {
            let moved = |&(index, stride): &(usize, f64)| {
                [-stride, stride].map(|by| {
                    let mut values = parameters.to_vec();
                    values[index] = space[index].nearest(values[index] + by);
                    values
                })
            };
            let sets: Vec<Vec<f64>> = due.iter().flat_map(moved).collect();
            let found = self.all_values(&sets);
            let mut again = Vec::new();
            for ((&(index, stride), sets), found) in
                due.iter().zip(sets.chunks(2)).zip(found.chunks(2))
            {
                // A side that failed is replaced by the centre.
                let [(from, low), (to, high)] = [0, 1].map(|side| match found[side][0].is_nan() {
                    true => (parameters[index], centre),
                    false => (sets[side][index], &found[side][..]),
                });
                let slope = |(low, high): (&f64, &f64)| {
                    if to > from {
                        (high - low) / (to - from)
                    } else {
                        0.0
                    }
                };
                slopes[index] = low.iter().zip(high).map(slope).collect();
                let share = (parameters[index] - from) / (to - from);
                let change = size(&|row| high[row] - low[row], centre.len());
                let bend = size(
                    &|row| low[row] + share * (high[row] - low[row]) - centre[row],
                    centre.len(),
                );
                if change < LEAST_CHANGE * size(&|row| centre[row], centre.len()) {
                    again.push((
                        index,
                        (stride * RESCALING).max(STRIDE * space[index].step()),
                    ));
                } else if bend > MOST_BEND * change && !space[index].integer {
                    again.push((index, stride / RESCALING));
                }
            }
            due = again;
        }
        slopes
    }
}

fn size(part: &dyn Fn(usize) -> f64, count: usize) -> f64 {
    (0..count).map(|at| part(at).powi(2)).sum::<f64>().sqrt()
}

fn stride(parameter: &Parameter, value: f64) -> f64 {
    let size = if value == 0.0 {
        parameter.step()
    } else {
        value.abs()
    };
    (STRIDE * size.min(parameter.range())).max(parameter.integer.into())
}
