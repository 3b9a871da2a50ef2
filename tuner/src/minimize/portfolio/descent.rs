//! A quasi-Newton descent on finite differences, which solves a smooth function in few evaluations.

use serde::{Deserialize, Serialize};

use super::curvature::Curvature;
use super::frame::Frame;
use super::search::{FAILED, Seeker, difference, dot, length, lowest, vertex};
use super::stencil::Stencil;

/// Steps over which progress is judged.
const LAP: usize = 5;
/// A descent is given up when it would need more laps than this to reach the record.
const HOPELESS_LAPS: f64 = 10.0;
/// When so many points on a line are no better, the slopes were wrong.
const MOST_MISSES: usize = 8;

#[derive(Serialize, Deserialize)]
pub(super) struct Descent {
    here: Vec<f64>,
    cost: f64,
    /// At `here`; empty until they are measured.
    slopes: Vec<f64>,
    curvature: Curvature,
    stencil: Stencil,
    direction: Vec<f64>,
    /// The multiples of `direction` that were tried from `here`, in order, with their costs.
    tried: Vec<(f64, f64)>,
    round: Round,
    /// The costs after the last few steps.
    recent: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Round {
    /// Tries these multiples of the direction.
    Line(Vec<f64>),
    /// Measures the cost and the slopes at this multiple of it.
    Slopes(f64),
}

impl Descent {
    pub fn new(here: Vec<f64>) -> Self {
        Self {
            direction: vec![0.0; here.len()],
            here,
            cost: FAILED,
            slopes: Vec::new(),
            curvature: Curvature::default(),
            stencil: Stencil::Forward,
            tried: Vec::new(),
            round: Round::Slopes(0.0),
            recent: Vec::new(),
        }
    }

    fn along(&self, frame: &Frame, multiple: f64) -> Vec<f64> {
        let parts = frame.iter().zip(&self.here).zip(&self.direction);
        parts
            .map(|((axis, here), part)| axis.clamp(here + multiple * part))
            .collect()
    }

    /// Chooses the next direction. `is_trusted` if the model has just predicted a step well.
    fn aim(&mut self, frame: &Frame, is_trusted: bool) -> bool {
        let places = frame.iter().zip(&self.here).zip(&self.slopes);
        let is_free: Vec<_> = places
            .map(|((axis, &here), &slope)| {
                !axis.is_whole() && here != if slope > 0.0 { axis.low } else { axis.high }
            })
            .collect();
        let modelled = self.curvature.step(&self.slopes, &is_free);
        let is_modelled = modelled.is_some();
        self.direction = modelled.unwrap_or_else(|| {
            let parts = self.slopes.iter().zip(&is_free);
            parts
                .map(|(slope, &is_free)| if is_free { -slope } else { 0.0 })
                .collect()
        });
        let size = length(&self.direction);
        if !size.is_normal() {
            return self.retry();
        }
        let longest = 0.25 * (frame.len() as f64).sqrt();
        if !is_modelled || size > longest.max(length(&self.here)) {
            self.direction
                .iter_mut()
                .for_each(|part| *part *= longest / size);
        }
        self.tried = vec![(0.0, self.cost)];
        self.round = match (is_modelled, is_trusted) {
            (true, true) => Round::Slopes(1.0),
            (true, false) => Round::Line(vec![1.0 / 3.0, 1.0, 3.0]),
            (false, _) => Round::Line(vec![0.04, 0.2, 1.0, 3.0]),
        };
        true
    }

    /// Measures the slopes again in another way, if there is one left.
    fn retry(&mut self) -> bool {
        self.round = Round::Slopes(0.0);
        self.stencil
            .change(self.slopes.iter().all(|&slope| slope == 0.0))
    }

    /// Goes on along the line, given all that was tried on it.
    fn follow_line(&mut self, frame: &Frame) -> bool {
        self.tried.sort_by(|a, b| a.0.total_cmp(&b.0));
        let best = lowest(self.tried.iter().map(|tried| tried.1));
        let multiple = self.tried[best].0;
        self.round = if best == 0 {
            let (nearest, cost) = self.tried[1];
            let promise = -nearest * dot(&self.slopes, &self.direction);
            if self.tried.len() > MOST_MISSES || promise <= 1e-15 * self.cost.abs() {
                return self.retry();
            }
            let share = promise / (2.0 * (cost - self.cost + promise));
            let share = if share > 0.01 { share.min(0.25) } else { 0.01 };
            Round::Line(
                [0.1, 0.5, 1.5]
                    .map(|factor| factor * share * nearest)
                    .into(),
            )
        } else if let Some(&beyond) = self.tried.get(best + 1) {
            let around = [self.tried[best - 1], self.tried[best], beyond];
            let guess = vertex(around).filter(|_| beyond.1 > around[1].1);
            Round::Slopes(guess.map_or(multiple, |vertex| vertex.0))
        } else if self.tried.len() > 30
            || self.along(frame, multiple) == self.along(frame, 3.0 * multiple)
        {
            Round::Slopes(multiple)
        } else {
            Round::Line([3.0, 9.0, 27.0].map(|factor| factor * multiple).into())
        };
        true
    }

    fn take_slopes(&mut self, frame: &Frame, multiple: f64, costs: &[f64], record: f64) -> bool {
        let (there, cost) = (self.along(frame, multiple), costs[0]);
        let slopes = self.stencil.slopes(frame, &there, costs);
        if multiple == 0.0 {
            (self.cost, self.slopes) = (cost, slopes);
            return cost < FAILED && self.aim(frame, false);
        }
        if cost >= self.cost {
            // Only a function that is not exact after all is worse where it was better.
            if self.tried.iter().any(|tried| tried.0 == multiple) {
                return false;
            }
            self.tried.push((multiple, cost));
            let (better, least) = self.tried[lowest(self.tried.iter().map(|tried| tried.1))];
            if least < self.cost {
                self.round = Round::Slopes(better);
                return true;
            }
            return self.follow_line(frame);
        }
        let step = difference(&there, &self.here);
        let is_level = dot(&slopes, &step).abs() < 0.2 * dot(&self.slopes, &step).abs();
        let is_trusted = is_level && (multiple - 1.0).abs() < 0.5;
        self.curvature
            .learn(step, difference(&slopes, &self.slopes));
        (self.here, self.cost, self.slopes) = (there, cost, slopes);
        self.has_hope(record) && self.aim(frame, is_trusted)
    }

    /// Whether the last steps gained enough to catch up with the record, or to better it.
    fn has_hope(&mut self, record: f64) -> bool {
        self.recent.push(self.cost);
        if self.recent.len() <= LAP {
            return true;
        }
        let gain = self.recent.remove(0) - self.cost;
        gain > (1e-14 * self.cost.abs()).max((self.cost - record) / HOPELESS_LAPS)
    }
}

impl Seeker for Descent {
    fn round_size(&self, frame: &Frame) -> usize {
        match &self.round {
            Round::Line(multiples) => multiples.len(),
            Round::Slopes(_) => self.stencil.size(frame),
        }
    }

    fn point(&self, frame: &Frame, index: usize) -> Vec<f64> {
        match &self.round {
            Round::Line(multiples) => self.along(frame, multiples[index]),
            Round::Slopes(multiple) => {
                self.stencil
                    .point(frame, self.along(frame, *multiple), index)
            }
        }
    }

    fn learn(&mut self, frame: &Frame, costs: &[f64], record: f64) -> bool {
        match &self.round {
            Round::Line(multiples) => {
                self.tried
                    .extend(multiples.iter().copied().zip(costs.iter().copied()));
                self.follow_line(frame)
            }
            Round::Slopes(multiple) => self.take_slopes(frame, *multiple, costs, record),
        }
    }

    fn stride(&self) -> f64 {
        length(&self.direction) / (self.here.len() as f64).sqrt()
    }

    fn suits(&self, frame: &Frame) -> bool {
        let is_first = matches!(self.round, Round::Slopes(0.0));
        [&self.here, &self.direction]
            .iter()
            .all(|vector| vector.len() == frame.len())
            && (is_first || (self.slopes.len() == frame.len() && !self.tried.is_empty()))
            && self.curvature.has_size(frame.len())
    }
}
