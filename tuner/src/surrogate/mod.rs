//! Spends few evaluations well: a model of the scores so far says which values to try next.
//!
//! It proposes where the expected gain, times the chance of meeting all requirements, is highest
//! within a reach of the best values. The reach grows with gains, and shrinks without them.

mod process;
mod region;

use serde::{Deserialize, Serialize};

use self::process::{Datum, Process};
use self::region::Region;
use crate::base::error::Result;
use crate::base::penalties;
use crate::base::space::Space;
use crate::base::stored;
use crate::base::streams::Stream;

/// With more coordinates than this there is no model.
pub(crate) const MOST_COORDINATES: usize = 30;
/// The samples that a model rests on, for exact and for noisy scores: so many, and so many more for
/// each coordinate.
const WINDOWS: [[usize; 2]; 2] = [[12, 4], [30, 6]];
/// In breadths of the axes: how far the first candidates lie from the start, and the next from the best.
const FIRST_SPREAD: f64 = 0.35;
const FIRST_REACH: f64 = 0.25;
/// A gain from a shorter move only polishes, and is no reason to go on.
const LEAST_STRIDE: f64 = 3e-3;
/// The exact evaluations that it may spend, in all and without a gain: so many, and so many more
/// for each coordinate. Under requirements it has so many times as much.
const ALLOWANCE: [usize; 2] = [10, 9];
const PATIENCE: [usize; 2] = [12, 3];
const UNDER_REQUIREMENTS: usize = 16;
/// No window, allowance or patience is larger.
const MOST_SAMPLES: usize = 100;
/// A generation has one candidate more for every so many evaluations, up to the second number.
const WIDTHS: [usize; 2] = [24, 8];
/// The merit of values that may not be run is below this.
const FORBIDDEN: f64 = -1e100;

/// By how much values break the requirements that need no evaluation; 0 if they meet them.
pub(crate) type Breach<'a> = &'a dyn Fn(&[f64]) -> f64;

pub(crate) struct Surrogate {
    region: Region,
    size: usize,
    start: Vec<f64>,
    is_noisy: bool,
    children: Option<usize>,
    pub memory: Memory,
}

/// All that changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// The best values so far; under noise, those that the model believes to be.
    pub best: Vec<f64>,
    /// The evaluations so far, and those since the last gain.
    pub told: usize,
    fruitless: usize,
    /// In breadths of the axes.
    reach: f64,
    /// Under noise, the believed gain over the start, in deviations of one score.
    pub clarity: f64,
    /// Whether the same values have had the very same score twice.
    pub has_repeated: bool,
    /// By how much the best exact values break the requirements, and their cost.
    record: Option<(f64, f64)>,
    samples: Vec<Sample>,
    /// Those of the processes for the cost, for failure, and for each excess.
    shapes: Vec<Vec<f64>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Sample {
    point: Vec<f64>,
    /// The cost, and then the excess of each result over its limit. Empty after a failure.
    outcome: Vec<f64>,
    /// Of noisy evaluations, several may have been merged.
    count: f64,
}

/// The processes around the best values, and the map to their coordinates.
struct Local {
    centre: Vec<f64>,
    radius: f64,
    cost: Process,
    /// Of what must not be above zero.
    limits: Vec<Process>,
}

impl Surrogate {
    /// None if `space` is too large. `children` are the candidates at a time.
    pub fn new(space: &Space, is_noisy: bool, children: Option<usize>) -> Option<Self> {
        let (region, best) = (Region::new(space), space.nearest(&space.start()));
        let size = region.point(&best).len();
        (size <= MOST_COORDINATES).then(|| Self {
            region,
            size,
            start: best.clone(),
            is_noisy,
            children,
            memory: Memory::at(best),
        })
    }

    /// Whether other searches now make more of exact scores. They are poor at keeping to requirements,
    /// so under those a model that has come to rest begins anew, and may find another optimum.
    pub fn is_spent(&mut self, has_requirements: bool) -> bool {
        let (told, is_stuck) = (
            self.memory.told,
            self.memory.fruitless > self.sized(PATIENCE),
        );
        let allowance = self.sized(ALLOWANCE);
        if !has_requirements {
            return is_stuck || told > allowance;
        }
        if is_stuck {
            self.memory = Memory {
                told,
                ..Memory::at(self.start.clone())
            };
        }
        told > UNDER_REQUIREMENTS * allowance
    }

    fn sized(&self, [least, each]: [usize; 2]) -> usize {
        (least + each * self.size).min(MOST_SAMPLES)
    }

    /// Has a `fresh` one take up its saved `memory`. Without one, it had been spent.
    pub fn restore(fresh: Option<Self>, memory: Option<Memory>) -> Result<Option<Self>> {
        let (Some(fresh), Some(memory)) = (fresh, memory) else {
            return Ok(None);
        };
        let suits = |one: &Sample| one.point.len() == fresh.size && one.count >= 1.0;
        if memory.reach <= 0.0
            || memory.best.len() != fresh.memory.best.len()
            || !memory.samples.iter().all(suits)
        {
            return Err(stored::damaged("its model does not suit the parameters"));
        }
        Ok(Some(Self { memory, ..fresh }))
    }

    /// Forgets every score, and begins anew at `values`.
    pub fn begin_at(&mut self, values: &[f64]) {
        self.memory = Memory::at(values.to_vec());
    }

    /// The reach in steps, of which a range has 50.
    pub fn mutation_size(&self) -> f64 {
        50.0 * self.memory.reach
    }

    /// The candidates of the next generation. The first ones are spread around the start.
    pub fn width(&self) -> usize {
        let known = self.memory.samples.iter().map(|one| one.count).sum::<f64>() as usize;
        let usual = (1 + known / WIDTHS[0]).min(WIDTHS[1]);
        (self.children.unwrap_or(usual)).max((3 + self.size / 5).saturating_sub(known))
    }

    /// The next candidates: fewer than `width`, if no more new ones can be found.
    pub fn ask(&mut self, breach: Breach<'_>, rng: &mut Stream) -> Vec<Vec<f64>> {
        let mut local = self.fit();
        let (memory, region, width) = (&self.memory, &self.region, self.width());
        let mut taken = Vec::from_iter(memory.samples.iter().map(|one| one.point.clone()));
        let targets = region.spread(&memory.best, FIRST_SPREAD, width, rng);
        let mut record = match &local {
            Some(local) if self.is_noisy => Some(local.cost.predict(&vec![0.0; self.size]).0),
            _ => (memory.record).and_then(|(excess, _)| (excess == 0.0).then_some(0.0)),
        };
        let mut candidates = Vec::new();
        for target in &targets {
            let aim = region.point(target);
            let merit = |values: &[f64], least: f64| {
                let (breach, point) = (breach(values), region.point(values));
                match &local {
                    _ if breach > 0.0 => FORBIDDEN * (1.0 + breach),
                    _ if !self.is_noisy && taken.iter().any(|one| one[..] == point[..]) => {
                        FORBIDDEN
                    }
                    Some(local) => local.promise(&point, record, self.is_noisy, least),
                    None => -distance(&point, &aim),
                }
            };
            let around = match &local {
                None => (&target[..], 1.0),
                Some(_) => (&memory.best[..], memory.reach),
            };
            let (values, merit) = region.best(around, rng, merit);
            if merit > FORBIDDEN {
                let point = region.point(&values);
                if let Some(local) = &mut local {
                    let place = local.place(&point);
                    record = record.map(|record| record.min(local.cost.predict(&place).0));
                    local.cost.expect(&place, 1.0);
                }
                taken.push(point);
                candidates.push(values);
            }
        }
        candidates
    }

    /// Learns what `values` gave: the cost, of which less is better, and by how much each result
    /// exceeds its limit. A failure gives nothing.
    pub fn tell(&mut self, values: &[f64], mut outcome: Vec<f64>) {
        (outcome.iter_mut()).for_each(|one| *one = one.clamp(-1e300, 1e300));
        let (point, memory) = (self.region.point(values), &mut self.memory);
        (memory.told, memory.fruitless) = (memory.told + 1, memory.fruitless + 1);
        if !self.is_noisy {
            let rank = rank(&outcome);
            if rank.is_some_and(|rank| memory.record.is_none_or(|record| rank < record)) {
                let moves = point.iter().zip(self.region.point(&memory.best));
                let stride = moves.fold(0.0, |most, (to, from)| (to - from).abs().max(most));
                memory.reach = (2.0 * stride).clamp(memory.reach, 2.0 * memory.reach);
                (memory.record, memory.best) = (rank, values.to_vec());
                memory.fruitless *= usize::from(stride < LEAST_STRIDE);
            } else {
                memory.reach *= 1.0 - 1.0 / (4.0 + self.size as f64);
            }
            memory.reach = memory.reach.clamp(1e-12, 1e12);
        }
        let count = 1.0;
        memory.has_repeated |=
            (memory.samples.iter()).any(|one| one.point == point && one.outcome == outcome);
        memory.samples.push(Sample {
            point,
            outcome,
            count,
        });
        if self.is_noisy && self.memory.samples.len() > self.window() {
            self.memory.merge_closest();
        }
    }

    /// Under noise, moves to the values that are surest to be good, and compares them with the start.
    pub fn settle(&mut self, breach: Breach<'_>, rng: &mut Stream) {
        let Some(local) = self.fit() else { return };
        let predict = |values: &[f64]| local.cost.predict(&local.place(&self.region.point(values)));
        let merit = |values: &[f64], _| {
            let (place, (cost, error)) = (local.place(&self.region.point(values)), predict(values));
            let risks = local.limits.iter().map(|one| one.predict(&place));
            let risk: f64 = risks
                .map(|(excess, error)| (excess + 2.0 * error).max(0.0))
                .sum();
            match breach(values) {
                0.0 => -cost - error - 1e3 * risk,
                breach => FORBIDDEN * (1.0 + breach),
            }
        };
        let best = (self
            .region
            .best((&self.memory.best, self.memory.reach), rng, merit))
        .0;
        let gain = (predict(&self.start).0 - predict(&best).0) / local.cost.noise();
        (self.memory.best, self.memory.clarity) =
            (best, if gain > 0.0 { gain.min(1e6) } else { 0.0 });
    }

    fn window(&self) -> usize {
        self.sized(WINDOWS[usize::from(self.is_noisy)])
    }

    /// Fits the samples that are closest to the best values, if enough of them have a score.
    fn fit(&mut self) -> Option<Local> {
        let (centre, window) = (self.region.point(&self.memory.best), self.window());
        let Memory {
            samples,
            shapes,
            record,
            ..
        } = &mut self.memory;
        let mut near = Vec::from_iter(
            samples
                .iter()
                .map(|one| (distance(&one.point, &centre), one)),
        );
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.truncate(window);
        let radius = (near.iter().map(|one| one.0).sum::<f64>() / near.len() as f64).sqrt();
        // A penalty says no more than a failure, and would drown all other differences.
        let mut scores = Vec::from_iter(near.iter().map(|one| Some(-one.1.outcome.first()?)));
        penalties::remove(&mut scores, &mut Vec::new());
        // The numbers are those of the shapes.
        let data = |number: usize| -> Vec<Datum> {
            let datum = |((_, one), score): (&(f64, &Sample), &Option<f64>)| {
                let value = match number {
                    0 => -(*score)?,
                    1 => score.map_or(1.0, |_| -1.0),
                    _ => *one.outcome.get(number - 1)?,
                };
                Some((place(&one.point, &centre, radius), value, one.count))
            };
            near.iter().zip(&scores).filter_map(datum).collect()
        };
        let mut costs = data(0);
        if costs.len() < 3 || !radius.is_normal() {
            return None;
        }
        let lowest = costs.iter().fold(f64::MAX, |low, one| low.min(one.1));
        let anchor = record.map_or(lowest, |record| record.1);
        costs.iter_mut().for_each(|one| one.1 -= anchor);
        let outcomes = near.iter().map(|one| one.1.outcome.len()).max()?;
        shapes.resize(outcomes + 1, Vec::new());
        let mut limits = Vec::new();
        for (number, shape) in shapes.iter_mut().enumerate().skip(1) {
            let data = data(number);
            // What nothing near has broken needs no model.
            let is_near = data.iter().any(|one| one.1 > 0.0);
            limits.extend(is_near.then(|| Process::fit(&data, shape)));
        }
        let cost = Process::fit(&costs, &mut shapes[0]);
        Some(Local {
            centre,
            radius,
            cost,
            limits,
        })
    }
}

impl Memory {
    /// Knows nothing yet.
    fn at(best: Vec<f64>) -> Self {
        Self {
            best,
            reach: FIRST_REACH,
            ..Self::default()
        }
    }

    /// Makes one of the two samples that are most alike, so that the work stays bounded and no evidence is lost.
    fn merge_closest(&mut self) {
        let all = &mut self.samples;
        let pairs = (0..all.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let alike = pairs.filter(|&(a, b)| all[a].outcome.len() == all[b].outcome.len());
        let loss =
            |a: &Sample, b: &Sample| distance(&a.point, &b.point) / (1.0 / a.count + 1.0 / b.count);
        let closest =
            (alike.map(|(a, b)| (loss(&all[a], &all[b]), a, b))).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, a, b)) = closest else { return };
        let (gone, kept) = (all.remove(a), &mut all[b]);
        kept.count += gone.count;
        let own = kept.point.iter_mut().chain(&mut kept.outcome);
        for (own, other) in own.zip(gone.point.iter().chain(&gone.outcome)) {
            *own += (other - *own) * (gone.count / kept.count);
        }
    }
}

impl Local {
    fn place(&self, point: &[f64]) -> Vec<f64> {
        place(point, &self.centre, self.radius)
    }

    /// The logarithm of the gain over the `record` that is expected at `point`, where one that
    /// breaks a limit is none. Below `least` it need not be exact.
    fn promise(&self, point: &[f64], record: Option<f64>, is_noisy: bool, least: f64) -> f64 {
        let place = self.place(point);
        let mut promise = record.map_or(0.0, |record| {
            let ((cost, error), noise) = (self.cost.predict(&place), self.cost.noise());
            // One more noisy score says little where the model is already surer than that.
            let news = if is_noisy {
                error * error / (error * error + noise * noise)
            } else {
                1.0
            };
            libm::log(error * news) + log_tail((record - cost) / error)[1]
        });
        for limit in &self.limits {
            if promise > least {
                let (excess, error) = limit.predict(&place);
                promise += log_tail(-excess / error)[0];
            }
        }
        promise.max(FORBIDDEN / 2.0)
    }
}

/// By how much an `outcome` breaks the requirements, and its cost. Less is better.
pub(crate) fn rank(outcome: &[f64]) -> Option<(f64, f64)> {
    let (&cost, excesses) = outcome.split_first()?;
    Some((
        excesses.iter().map(|one| libm::log1p(one.max(0.0))).sum(),
        cost,
    ))
}

/// For a standard normal number, the logarithms of the chance that it is below `z`, and of the mean of what it is below by.
fn log_tail(z: f64) -> [f64; 2] {
    let log_density = -(z * z + libm::log(std::f64::consts::TAU)) / 2.0;
    if z < -6.0 {
        return [-z, z * z + 3.0].map(|by| log_density - libm::log(by));
    }
    let chance = libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0;
    [chance, z * chance + libm::exp(log_density)].map(libm::log)
}

fn place(point: &[f64], centre: &[f64], radius: f64) -> Vec<f64> {
    Vec::from_iter(
        point
            .iter()
            .zip(centre)
            .map(|(at, centre)| (at - centre) / radius),
    )
}

/// Squared.
fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}
