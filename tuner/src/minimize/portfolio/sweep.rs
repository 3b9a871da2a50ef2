//! Searches the whole length of every axis through one point, and combines the best of each.
//!
//! This settles parameters that act on their own, however many dips each has, and whole numbers
//! and choices, which have no slope.

use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::search::{FAILED, Seeker, lowest, vertex};
use crate::base::space::Axis;

/// Bounds the points that are kept, and with them the size of a checkpoint.
const MOST_POINTS: usize = 12_000;
/// A sweep ends after these rounds if the gains along the axes do not add up.
const FEWEST_ROUNDS: usize = 6;
/// While they do, it ends after so many rounds without a gain.
const PATIENCE: usize = 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Sweep {
    base: Vec<f64>,
    base_cost: f64,
    reach: f64,
    /// For each axis, the places that were tried, in order, with their costs.
    lines: Vec<Vec<(f64, f64)>>,
    /// The axes and places to try now. The combination of the best so far comes before them.
    trials: Vec<(usize, f64)>,
    rounds: usize,
    /// The sweep ends with this round, unless it gains in the meantime.
    last_round: usize,
}

impl Sweep {
    pub fn new(base: Vec<f64>, reach: f64) -> Self {
        Self {
            lines: vec![Vec::new(); base.len()],
            base,
            base_cost: FAILED,
            reach,
            trials: Vec::new(),
            rounds: 0,
            last_round: 2 * FEWEST_ROUNDS,
        }
    }

    /// The best place on each axis, with its cost. The base wins ties.
    fn bests(&self) -> impl Iterator<Item = (f64, f64)> {
        self.lines.iter().zip(&self.base).map(|(line, &base)| {
            let better =
                |best: (f64, f64), &next: &(f64, f64)| if next.1 < best.1 { next } else { best };
            line.iter().fold((base, self.base_cost), better)
        })
    }

    fn promised_gain(&self) -> f64 {
        self.bests().map(|best| self.base_cost - best.1).sum()
    }

    fn next_place(&self, axis: &Axis, line: &[(f64, f64)], base: f64) -> Option<f64> {
        let is_new = |place: &f64| line.iter().all(|known| known.0 != *place);
        let (low, high) = axis.window(base, self.reach);
        let end = [low, high]
            .map(|end| axis.snap(end))
            .into_iter()
            .find(is_new);
        let best = line[lowest(line.iter().map(|point| point.1))].1;
        let margin = (1e-13 * best.abs()).max(f64::MIN_POSITIVE);
        let dip = || {
            let dips = line
                .windows(3)
                .filter(|three| three[1].1 < three[0].1.min(three[2].1));
            dips.filter_map(|three| vertex([three[0], three[1], three[2]]))
                .map(|(place, cost)| (axis.snap(place), cost))
                .filter(|(place, cost)| *cost < best - margin && is_new(place))
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        // The gap in which the gentlest bend would reach below the best (Swarzberg's STEP).
        let gap = || {
            let mut costs: Vec<_> = line
                .iter()
                .map(|point| point.1)
                .filter(|&cost| cost < FAILED)
                .collect();
            costs.sort_by(f64::total_cmp);
            let typical = costs.get(costs.len() / 2).map_or(0.0, |cost| cost - best);
            let worst = costs.last().copied().unwrap_or(best);
            let depth = |cost: f64| (cost.min(worst) - best + margin + 0.01 * typical).sqrt();
            line.windows(2)
                .map(|two| (axis.snap(two[0].0.midpoint(two[1].0)), two))
                .filter(|(place, two)| two[0].0 < *place && *place < two[1].0)
                .map(|(place, two)| {
                    (
                        place,
                        (depth(two[0].1) + depth(two[1].1)) / (two[1].0 - two[0].0),
                    )
                })
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let explores = self.rounds.is_multiple_of(4);
        let inner = || if explores { gap() } else { dip().or_else(gap) };
        end.or_else(|| inner().map(|found| found.0))
    }
}

impl Seeker for Sweep {
    fn round_size(&self, _frame: &Frame) -> usize {
        1 + self.trials.len()
    }

    fn point(&self, _frame: &Frame, index: usize) -> Vec<f64> {
        let Some(index) = index.checked_sub(1) else {
            return self.bests().map(|best| best.0).collect();
        };
        let (mut point, (axis, place)) = (self.base.clone(), self.trials[index]);
        point[axis] = place;
        point
    }

    fn learn(&mut self, frame: &Frame, costs: &[f64], _record: f64) -> bool {
        if self.rounds == 0 {
            self.base_cost = costs[0];
            self.lines = self
                .base
                .iter()
                .map(|&place| vec![(place, costs[0])])
                .collect();
        }
        let promised = self.promised_gain();
        let adds_up = (self.base_cost - costs[0] - promised).abs() <= 0.02 * promised;
        for (&(axis, place), &cost) in self.trials.iter().zip(&costs[1..]) {
            let line = &mut self.lines[axis];
            line.insert(line.partition_point(|known| known.0 < place), (place, cost));
        }
        self.rounds += 1;

        if !adds_up {
            self.last_round = self.last_round.min(self.rounds.max(FEWEST_ROUNDS));
        } else if self.promised_gain() > promised * (1.0 + 1e-12) {
            self.last_round = self.last_round.max(self.rounds + PATIENCE);
        }
        let next = |axis: usize| {
            Some((
                axis,
                self.next_place(&frame[axis], &self.lines[axis], self.base[axis])?,
            ))
        };
        let was_idle = self.trials.is_empty() && self.rounds > 1;
        self.trials = (0..frame.len()).filter_map(next).collect();
        !was_idle
            && self.rounds
                < self
                    .last_round
                    .min((MOST_POINTS / frame.len()).clamp(FEWEST_ROUNDS, 200))
    }

    fn stride(&self) -> f64 {
        self.reach / (1 + self.rounds) as f64
    }

    fn suits(&self, frame: &Frame) -> bool {
        [self.base.len(), self.lines.len()] == [frame.len(); 2]
            && self.trials.iter().all(|trial| trial.0 < frame.len())
            && (self.rounds == 0 || self.lines.iter().all(|line| !line.is_empty()))
    }
}
