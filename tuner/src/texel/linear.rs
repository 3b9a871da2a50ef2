//! The fit of any evaluation whose scores and slopes are given.

use nalgebra::DVector;

use super::data::{Data, Slopes, triangle};
use super::prior::Prior;
use super::{Fit, FitSettings, Problem, ROUGH_STEPS, Sample, descent};
use crate::base::space::Parameter;

/// Inside the fit a weight counts from its start, in units of which so many make its deviation.
/// They are then about as large as centipawns.
const UNITS: f64 = 30.0;
/// The data may loosen or tighten the pull toward the start by up to this factor.
const MOST_REVISION: f64 = 30.0;
const REVISIONS: usize = 3;
/// So many draws measure the luck in the labels.
const DRAWS: u32 = 8;
/// A weight that its neighbours hold is held so much less to its own start, so that all can move together.
const RELIEF: f64 = 3.0;

/// A labelled position, and the change of White's score for a change of one in each weight.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub sample: Sample,
    /// By the index of the weight, rising. Most are zero, and left out.
    pub slopes: Vec<(u32, f32)>,
}

/// A weight to fit.
pub(crate) struct Unknown<'a> {
    /// Its index among the slopes and values.
    pub index: usize,
    pub parameter: &'a Parameter,
    /// How far from its start the best value is expected.
    pub deviation: f64,
    /// The later entries of its table that tend to change as it does, and how strongly.
    pub neighbours: Vec<(usize, f64)>,
}

/// Fits `unknowns` to rows, each with White's score under `values`. The other values stay.
pub(crate) fn fit_linear(
    rows: &[(&Row, f32)],
    values: &[f64],
    unknowns: &[Unknown<'_>],
    settings: &FitSettings,
) -> Fit<Vec<f64>> {
    let in_units = |one: &Unknown<'_>, value| (value - one.parameter.start) / one.deviation * UNITS;
    let mut places = vec![None; values.len()];
    (unknowns.iter().enumerate()).for_each(|(place, one)| places[one.index] = Some(place));
    // One more weight scales the start's whole score, by its value over `UNITS`.
    let scale = unknowns.len();
    let add = |table: &mut Table, &(row, score): &(&Row, f32)| {
        let (mut start_score, mut slopes) = (f64::from(score), Vec::new());
        for &(index, slope) in &row.slopes {
            let Some(place) = places[index as usize] else {
                continue;
            };
            let unknown = &unknowns[place];
            let slope = f64::from(slope) * unknown.deviation / UNITS;
            start_score -= slope * in_units(unknown, values[unknown.index]);
            slopes.push((place as u32, slope as f32));
        }
        slopes.push((scale as u32, (start_score / UNITS) as f32));
        table.0.push(slopes);
        true
    };
    let mut start = vec![0.0; scale];
    start.push(UNITS);
    let problem = Problem::new(rows, |(row, _)| &row.sample, add, &start, settings);
    let bounds = (unknowns.iter())
        .map(|one| [one.parameter.min, one.parameter.max].map(|end| in_units(one, end)))
        .chain([[UNITS / 2.0, UNITS * 2.0]]);
    let bounds: Vec<(f64, f64)> = bounds.map(Into::into).collect();
    let usual_spring = problem.strength / UNITS.powi(2);
    let (mut links, mut held) = (Vec::new(), vec![0.0; scale]);
    for (place, one) in unknowns.iter().enumerate() {
        let known = |&(index, strength): &(usize, f64)| Some((places[index]?, strength));
        for (other, strength) in one.neighbours.iter().filter_map(known) {
            links.push((place, other, strength));
            (held[place], held[other]) = (held[place] + strength, held[other] + strength);
        }
    }
    let prior = |spring: f64| {
        let centre = start
            .iter()
            .zip(&bounds)
            .map(|(at, &(min, max))| at.clamp(min, max));
        let mut prior = Prior::around(centre.collect(), bounds.clone());
        (0..scale).for_each(|place| prior.hold(place, spring / (1.0 + RELIEF * held[place])));
        (links.iter()).for_each(|&(a, b, strength)| prior.link(a, b, spring * strength));
        prior.hold(scale, usual_spring);
        prior
    };

    // A better evaluation predicts more boldly. The scale takes that up and hands it to the
    // logistic slope, so that the weights keep the size that the engine's margins count on.
    let (data, mut tunable) = (&problem.training, vec![true; scale + 1]);
    let (mut spring, mut slope) = (usual_spring, problem.start_slope);
    for _ in 0..REVISIONS {
        let prior = prior(spring);
        let rough = descent::minimize(data, &prior, slope, &tunable, ROUGH_STEPS);
        spring = (likeliest_factor(data, &prior, &rough, slope)).map_or(spring, |factor| {
            (spring * factor).clamp(usual_spring / MOST_REVISION, usual_spring * MOST_REVISION)
        });
        slope *= rough[scale] / UNITS;
    }
    tunable[scale] = false;
    let mut fitted = descent::minimize(data, &prior(spring), slope, &tunable, settings.steps);

    let mut values = values.to_vec();
    for (one, units) in unknowns.iter().zip(&mut fitted) {
        let value = one.parameter.start + *units / UNITS * one.deviation;
        values[one.index] = one.parameter.nearest(value);
        *units = in_units(one, values[one.index]);
    }
    problem.conclude(values, [&start, &fitted], slope)
}

/// By how much to multiply the pull so that the labels are likeliest (MacKay's rule): it is strong
/// where the start is as good as the data can tell, and weak where it is far off. The noise is
/// measured, since the positions of a game err together, and would pass for so many witnesses.
fn likeliest_factor(data: &Data<Table>, prior: &Prior, fitted: &[f64], slope: f64) -> Option<f64> {
    let curvature = (data.curvature(fitted, slope) + &prior.stiffness).cholesky()?;
    let by_luck = |draw| {
        let gradient = DVector::from_vec(data.luck(prior.centre(), slope, draw));
        gradient.dot(&curvature.solve(&gradient))
    };
    let luck = (0..DRAWS).map(by_luck).sum::<f64>() / f64::from(DRAWS);
    let pull = prior.penalty_and_gradient(fitted).1;
    let distance = |at: usize| (fitted[at] - prior.centre()[at]) * pull[at];
    Some(luck / (0..fitted.len() - 1).map(distance).sum::<f64>())
        .filter(|factor| factor.is_finite())
}

/// Each position's slopes, by the place of the weight, rising.
#[derive(Default)]
struct Table(Vec<Vec<(u32, f32)>>);

impl Slopes for Table {
    fn evaluations(&self, weights: &[f64]) -> impl Iterator<Item = f64> {
        let term = move |&(place, slope): &(u32, f32)| weights[place as usize] * f64::from(slope);
        self.0.iter().map(move |row| row.iter().map(term).sum())
    }

    fn add_slopes(&self, factors: &[f64], sums: &mut [f64]) {
        for (row, factor) in self.0.iter().zip(factors) {
            for &(place, slope) in row {
                sums[place as usize] += factor * f64::from(slope);
            }
        }
    }

    fn products(&self, factors: &[f64], weights: usize) -> Vec<f64> {
        let mut cells = vec![0.0; triangle(weights)];
        for (row, factor) in self.0.iter().zip(factors) {
            for (index, &(place, slope)) in row.iter().enumerate() {
                let line = &mut cells[triangle(place as usize)..];
                let factor = factor * f64::from(slope);
                for &(other, slope) in &row[..=index] {
                    line[other as usize] += factor * f64::from(slope);
                }
            }
        }
        cells
    }

    fn cell(a: usize, b: usize) -> usize {
        triangle(a.max(b)) + a.min(b)
    }
}
