//! The fit of the embedded engine, whose evaluation counts its own terms.

use highlander_engine::{Position, Trace, WeightSpec, Weights};

use super::data::{Data, Slopes, triangle};
use super::prior::Prior;
use super::{Fit, FitSettings, Problem, ROUGH_STEPS, Sample, descent};

/// Standard deviations, as shares of a weight's range: of its change, and of the difference from the
/// change of the same term in the other phase, and on a neighbouring square.
const CHANGE: f64 = 1.0 / 10.0;
const BETWEEN_PHASES: f64 = 1.0 / 12.0;
const BETWEEN_SQUARES: f64 = 1.0 / 32.0;

/// Fits the weights that are `tunable`, which is indexed as [`Weights::values`] is. Search weights
/// leave no trace in a position, and stay. The result is the same on any number of threads.
pub(crate) fn fit(
    samples: &[Sample],
    start: &Weights,
    tunable: &[bool],
    settings: &FitSettings,
) -> Fit<Weights> {
    let centre = evaluation_weights(start);
    let problem = Problem::new(samples, |sample| sample, Traces::add, &centre, settings);
    let (data, start_slope): (&Data<Traces>, _) = (&problem.training, problem.start_slope);
    let prior = prior(centre, problem.strength);
    // A better evaluation predicts more boldly, so under the start's slope every weight would swell.
    // Margins and adjudication count in centipawns, so the slope takes up that growth instead.
    let rough = descent::minimize(data, &prior, start_slope, tunable, ROUGH_STEPS);
    let slope = start_slope * piece_values(&rough) / piece_values(prior.centre());
    let mut fitted = descent::minimize(data, &prior, slope, tunable, settings.steps);
    fitted.iter_mut().for_each(|value| *value = value.round());

    let mut values = start.values().to_vec();
    (values.iter_mut().zip(&fitted)).for_each(|(value, &fitted)| *value = fitted as i32);
    let weights = Weights::from_values(&values).expect("descent stays within the bounds");
    problem.conclude(weights, [prior.centre(), &fitted], slope)
}

/// Related weights change together.
fn prior(centre: Vec<f64>, strength: f64) -> Prior {
    let specs = &Weights::specs()[..centre.len()];
    let bounds = specs.iter().map(|spec| (spec.min.into(), spec.max.into()));
    let mut prior = Prior::around(centre, bounds.collect());
    for (index, spec) in specs.iter().enumerate() {
        let spring = |share: f64| strength / (share * f64::from(spec.max - spec.min)).powi(2);
        prior.hold(index, spring(CHANGE));
        let other_phase = (index % 2 == 0).then_some((index + 1, BETWEEN_PHASES));
        let squares = next_squares(spec).map(|other| (other, BETWEEN_SQUARES));
        for (other, share) in squares.chain(other_phase) {
            prior.link(index, other, spring(share));
        }
    }
    prior
}

/// For a piece-square weight, the same weight one file and one rank further.
fn next_squares(spec: &WeightSpec) -> impl Iterator<Item = usize> {
    [(1, 0), (0, 1)].into_iter().filter_map(|(files, ranks)| {
        let ["psqt", piece, square, phase] = spec.name.split('.').collect::<Vec<_>>()[..] else {
            return None;
        };
        let &[file, rank] = square.as_bytes() else {
            return None;
        };
        let (file, rank) = (char::from(file + files), char::from(rank + ranks));
        Weights::index_of(&format!("psqt.{piece}.{file}{rank}.{phase}"))
    })
}

/// The values of all weights but the search's, which come last.
pub(super) fn evaluation_weights(weights: &Weights) -> Vec<f64> {
    (Weights::specs().iter().zip(weights.values()))
        .take_while(|(spec, _)| !spec.name.starts_with("search."))
        .map(|(_, &value)| value.into())
        .collect()
}

/// The worth of a knight, a bishop, a rook and a queen in both phases, which sets the scale.
pub(super) fn piece_values(weights: &[f64]) -> f64 {
    ["knight", "bishop", "rook", "queen"]
        .iter()
        .filter_map(|piece| Weights::index_of(&format!("material.{piece}.mg")))
        .map(|index| weights[index] + weights[index + 1])
        .sum()
}

/// The counts of each position's terms. A term has a weight for each phase.
#[derive(Default)]
struct Traces {
    /// How many terms a position has, and the share of each phase in it.
    rows: Vec<(u16, [f32; 2])>,
    /// The counts of all rows, end to end.
    counts: Vec<(u16, i16)>,
}

impl Traces {
    fn add(&mut self, sample: &Sample) -> bool {
        let Some(position) = Position::unpack(&sample.position) else {
            return false;
        };
        let trace = Trace::of(&position);
        let shares = trace.shares.map(|share| share as f32);
        self.rows.push((trace.counts.len() as u16, shares));
        self.counts.extend(trace.counts);
        true
    }

    fn rows(&self) -> impl Iterator<Item = (&[(u16, i16)], [f64; 2])> {
        let mut rest = &self.counts[..];
        self.rows.iter().map(move |&(terms, shares)| {
            let counts;
            (counts, rest) = rest.split_at(terms.into());
            (counts, shares.map(f64::from))
        })
    }
}

impl Slopes for Traces {
    fn evaluations(&self, weights: &[f64]) -> impl Iterator<Item = f64> {
        let (pairs, _) = weights.as_chunks::<2>();
        self.rows().map(|(counts, shares)| {
            let mut sums = [0.0; 2];
            for &(term, count) in counts {
                let [middlegame, endgame] = pairs[usize::from(term)];
                sums[0] += middlegame * f64::from(count);
                sums[1] += endgame * f64::from(count);
            }
            sums[0] * shares[0] + sums[1] * shares[1]
        })
    }

    fn add_slopes(&self, factors: &[f64], sums: &mut [f64]) {
        let (pairs, _) = sums.as_chunks_mut::<2>();
        for ((counts, shares), factor) in self.rows().zip(factors) {
            let factors = shares.map(|share| factor * share);
            for &(term, count) in counts {
                let pair = &mut pairs[usize::from(term)];
                pair[0] += factors[0] * f64::from(count);
                pair[1] += factors[1] * f64::from(count);
            }
        }
    }

    /// For two terms, the later first: middlegame with middlegame, mixed, endgame with endgame.
    fn products(&self, factors: &[f64], weights: usize) -> Vec<f64> {
        let mut cells = vec![[0.0; 3]; triangle(weights / 2)];
        for ((counts, [early, late]), factor) in self.rows().zip(factors) {
            for (index, &(term, count)) in counts.iter().enumerate() {
                let line = &mut cells[triangle(term.into())..];
                let gain = factor * f64::from(count);
                let gains = [
                    gain * early * early,
                    gain * early * late,
                    gain * late * late,
                ];
                for &(other, count) in &counts[..=index] {
                    let (cell, count) = (&mut line[usize::from(other)], f64::from(count));
                    cell[0] += gains[0] * count;
                    cell[1] += gains[1] * count;
                    cell[2] += gains[2] * count;
                }
            }
        }
        cells.into_flattened()
    }

    fn cell(a: usize, b: usize) -> usize {
        3 * (triangle(a.max(b) / 2) + a.min(b) / 2) + a % 2 + b % 2
    }
}
