//! What the slopes so far say about each parameter.

use highlander_engine::Position;

use super::Survey;
use crate::base::space::Parameter;
use crate::texel::tables::tables;
use crate::texel::{Row, Unknown};

/// The change of score, in centipawns, that a probe aims for: well above rounding, and too small to
/// turn a quiet position into one with a capture worth making.
const AIM: f64 = 30.0;
const MOST_STEPS: f64 = 8.0;
/// A best value is expected within so many steps of the start, and so many centipawns of score.
const DEVIATION_STEPS: f64 = 4.0;
const DEVIATION_SCORE: f64 = 100.0;
const LEAST_DEVIATION_SCORE: f64 = 15.0;
/// A parameter acts on the evaluation once it has clearly changed so many scores.
const FEWEST_SIGHTINGS: usize = 3;
/// The fit's memory grows with the square of the weights, and its time with the cube.
const MOST_WEIGHTS: usize = 2000;
/// The latest so many rows are looked at.
const ROWS: usize = 20_000;

/// What one parameter does to scores.
#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    /// The positions in which it acted and no search could have.
    sightings: usize,
    /// The median size of its slope where it acts.
    slope: Option<f64>,
}

pub(super) fn effects(parameters: usize, survey: &Survey, rows: &[Row]) -> Vec<Effect> {
    let mut effects = vec![Effect::default(); parameters];
    let mut sizes = vec![Vec::new(); parameters];
    for row in rows.iter().rev().take(ROWS) {
        // The margins of the quiescence search show in a score too, but only given a capture.
        let is_static = survey.style.query.is_eval() || !offers_capture(&row.sample.position);
        for &(index, slope) in &row.slopes {
            effects[index as usize].sightings += usize::from(is_static);
            sizes[index as usize].push(slope.abs());
        }
    }
    for (effect, mut sizes) in effects.iter_mut().zip(sizes) {
        sizes.sort_by(f32::total_cmp);
        let is_known = sizes.len() >= FEWEST_SIGHTINGS;
        effect.slope = is_known.then(|| sizes[sizes.len() / 2].into());
    }
    effects
}

fn offers_capture(position: &[u8; 32]) -> bool {
    Position::unpack(position).is_none_or(|position| {
        (position.legal_moves().into_iter()).any(|one| position.is_capture(one))
    })
}

impl Effect {
    /// How far a probe moves the parameter.
    pub fn stride(&self, parameter: &Parameter, survey: &Survey) -> f64 {
        let aim = AIM.max(8.0 * f64::from(survey.tolerance));
        self.slope.map_or(survey.steps * parameter.step(), |slope| {
            (aim / slope).min(MOST_STEPS * parameter.step())
        })
    }

    fn acts(&self, parameter: &Parameter, survey: &Survey) -> bool {
        // Noise is mistaken for a slope now and then, but stays small however long the stride.
        let stride = self.stride(parameter, survey).min(parameter.range());
        let is_clear = |slope: f64| slope * stride > 4.0 * f64::from(survey.tolerance);
        self.sightings >= FEWEST_SIGHTINGS && self.slope.is_some_and(is_clear)
    }
}

/// The parameters that act on the evaluation, in their order.
pub(crate) fn unknowns<'a>(
    space: &'a [Parameter],
    survey: &Survey,
    rows: &[Row],
) -> Vec<Unknown<'a>> {
    let effects = effects(space.len(), survey, rows);
    let acts = |&index: &usize| effects[index].acts(&space[index], survey);
    let mut acting: Vec<usize> = (0..space.len()).filter(acts).collect();
    acting.sort_by_key(|&index| std::cmp::Reverse(effects[index].sightings));
    acting.truncate(MOST_WEIGHTS);
    acting.sort_unstable();
    let deviation = |(parameter, effect): (&Parameter, &Effect)| {
        let slope = effect.slope?;
        // A step that comes from the value alone says little of a weight that was set far too low.
        let least = f64::from(parameter.range().is_infinite()) * LEAST_DEVIATION_SCORE / slope;
        Some((DEVIATION_STEPS * parameter.step()).clamp(least, DEVIATION_SCORE / slope))
    };
    let mut deviations = Vec::from_iter(space.iter().zip(&effects).map(deviation));
    let mut neighbours = vec![Vec::new(); space.len()];
    for table in tables(space) {
        let cells = table.cells.iter().flatten();
        let mut own = Vec::from_iter(cells.clone().filter_map(|&at| deviations[at]));
        own.sort_by(f64::total_cmp);
        cells.for_each(|&at| deviations[at] = own.get(own.len() / 2).copied());
        (table.links()).for_each(|(a, b, strength)| neighbours[a].push((b, strength)));
    }
    let unknown = |index: usize| {
        Some(Unknown {
            index,
            parameter: &space[index],
            deviation: deviations[index]?,
            neighbours: std::mem::take(&mut neighbours[index]),
        })
    };
    acting.into_iter().filter_map(unknown).collect()
}
