//! Slopes for the fit of a UCI engine, found by probing. docs/texel.md explains the whole.

mod board;
mod design;
mod effects;
mod survey;

use std::ops::Range;

use rand::Rng;

use crate::base::error::Result;
use crate::base::space::{Parameter, Space};
use crate::base::streams::Stream;
use crate::chess::game::Fault;
use crate::chess::probing::{ProbeJob, ProbeResult, Readings, Request, Sweep, Tree};
use crate::texel::{Fit, FitSettings, Row, Sample, fit_linear};
pub(crate) use design::Design;
use effects::Effect;
pub(crate) use effects::unknowns;
pub(crate) use survey::Survey;

/// Positions in one job. Each set of values has a cost of its own, which more positions spread.
const SMALL_JOB: usize = 256;
const LARGE_JOB: usize = 512;
const SCORING_JOB: usize = 1024;
/// The tree is learned from the latest so many rows.
const ROWS_FOR_TREE: usize = 2048;

impl Survey {
    /// The jobs in a sweep over so many positions.
    pub fn jobs_for(&self, positions: usize) -> usize {
        let is_probe_dearest = self.style.keeps_process && !self.style.query.is_eval();
        positions.div_ceil(if is_probe_dearest {
            SMALL_JOB
        } else {
            LARGE_JOB
        })
    }
}

/// Runs jobs somewhere, and gives their results in order.
pub(crate) type RunJobs<'a> = dyn FnMut(&[ProbeJob]) -> Result<Vec<ProbeResult>> + 'a;

/// What probing has taken.
#[derive(Default)]
pub(crate) struct Bill {
    pub probes: u64,
    /// In nodes.
    pub cost: u64,
    pub faults: Vec<Fault>,
}

/// Probes an engine around one set of values.
pub(crate) struct Prober<'a> {
    pub space: &'a Space,
    pub values: Vec<f64>,
    pub run_jobs: &'a mut RunJobs<'a>,
    pub bill: Bill,
}

impl Prober<'_> {
    fn run(&mut self, jobs: &[ProbeJob]) -> Result<Vec<ProbeResult>> {
        let settle = |mut result: ProbeResult| {
            self.bill.probes += result.probes;
            self.bill.cost = self.bill.cost.saturating_add(result.cost);
            self.bill.faults.append(&mut result.faults);
            result
        };
        Ok((self.run_jobs)(jobs)?.into_iter().map(settle).collect())
    }

    /// The slopes that the `jobs` of a sweep over `samples` find. The `known` rows make it cheaper.
    /// A job has every so-many-th sample, since an engine carries most over within one game.
    pub fn measure(
        &mut self,
        (survey, known): (&Survey, &[Row]),
        samples: &[Sample],
        jobs: Range<usize>,
        chance: impl Fn(usize) -> Stream,
    ) -> Result<Vec<Row>> {
        let acting = |row: &Row| row.slopes.iter().map(|(index, _)| *index).collect();
        let seen: Vec<Vec<u32>> = known.iter().rev().take(ROWS_FOR_TREE).map(acting).collect();
        let tree = Tree::learn(self.space.len(), &seen);
        let effects = effects::effects(self.space.len(), survey, known);
        let samples_of = |job: usize| {
            samples[job..]
                .iter()
                .step_by(survey.jobs_for(samples.len()))
        };
        let all_ends: Vec<_> = (jobs.clone())
            .map(|job| self.ends(survey, &effects, &mut chance(job)))
            .collect();
        let job = |(job, ends): (usize, &[Vec<f64>; 2])| ProbeJob {
            style: survey.style,
            positions: samples_of(job).map(|sample| sample.position).collect(),
            request: Request::Sweep(Sweep {
                ends: ends.clone(),
                tree: tree.clone(),
                tolerance: survey.tolerance,
            }),
        };
        let results = self.run(&jobs.clone().zip(&all_ends).map(job).collect::<Vec<_>>())?;
        let mut rows = Vec::new();
        for ((job, [from, to]), result) in jobs.zip(all_ends).zip(results) {
            let slope = |(index, change): (u32, f32)| {
                let stride = to.get(index as usize)? - from[index as usize];
                Some((index, change / stride as f32)).filter(|(_, slope)| slope.is_normal())
            };
            let row = |(&sample, readings): (&Sample, Option<Readings>)| {
                let mut slopes: Vec<_> = readings?.into_iter().filter_map(slope).collect();
                slopes.sort_by_key(|(index, _)| *index);
                Some(Row { sample, slopes })
            };
            rows.extend(samples_of(job).zip(result.readings).filter_map(row));
        }
        Ok(rows)
    }

    /// The two sets of values between which one job sweeps.
    fn ends(&self, survey: &Survey, effects: &[Effect], rng: &mut Stream) -> [Vec<f64>; 2] {
        let mut ends = [Vec::new(), Vec::new()];
        for ((parameter, &value), effect) in self.space.iter().zip(&self.values).zip(effects) {
            // Equal strides would cancel wherever White has one term and Black another.
            let stride = effect.stride(parameter, survey) * rng.random_range(0.6..1.4);
            let mut pair = straddle(parameter, value, stride);
            pair.rotate_left(rng.random_range(0..2u8).into());
            (ends.iter_mut().zip(pair)).for_each(|(end, value)| end.push(value));
        }
        ends
    }

    /// Fits the parameters that act on the evaluation. Slopes last, but every score is asked for
    /// anew, so a slope that is rough or out of date slows the fit and does not mislead it.
    pub fn fit(
        &mut self,
        survey: &Survey,
        rows: &[Row],
        settings: &FitSettings,
        pool: &rayon::ThreadPool,
    ) -> Result<Fit<Vec<f64>>> {
        let (space, values) = (self.space, &self.values.clone());
        let job = |rows: &[Row]| ProbeJob {
            style: survey.style,
            positions: rows.iter().map(|row| row.sample.position).collect(),
            request: Request::Scores(vec![values.to_vec()]),
        };
        let results = self.run(&rows.chunks(SCORING_JOB).map(job).collect::<Vec<_>>())?;
        let readings = results.into_iter().flat_map(|result| result.readings);
        let scored: Vec<(&Row, f32)> = (rows.iter().zip(readings))
            .filter_map(|(row, readings)| Some((row, readings?.first()?.1)))
            .collect();
        let unknowns = unknowns(space, survey, rows);
        Ok(pool.install(|| fit_linear(&scored, values, &unknowns, settings)))
    }
}

/// Two playable values about `stride` apart, around `value` as far as the bounds allow.
fn straddle(parameter: &Parameter, value: f64, stride: f64) -> [f64; 2] {
    // Choices have no order, and so no slope.
    if !parameter.choices().is_empty() {
        return [value; 2];
    }
    let stride = match parameter.integer {
        true => stride.round().max(1.0),
        false => stride,
    };
    let low = parameter.nearest((value - stride / 2.0).min(parameter.max - stride));
    [low, parameter.nearest(low + stride)]
}

/// A playable value about `stride` from `value`, on the side that has more room.
fn away(parameter: &Parameter, value: f64, stride: f64) -> f64 {
    match straddle(parameter, value, 2.0 * stride) {
        [low, high] if high - value < value - low => low,
        [_, high] => high,
    }
}

/// Up to `most` of the samples, evenly spread.
pub(crate) fn thin(samples: &[Sample], most: usize) -> Vec<Sample> {
    let count = most.min(samples.len());
    let pick = |number: usize| samples[(2 * number + 1) * samples.len() / (2 * count)];
    (0..count).map(pick).collect()
}
