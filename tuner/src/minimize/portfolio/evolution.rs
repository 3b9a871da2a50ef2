//! An evolution that learns the size and shape of its mutations (active CMA-ES). It uses ranks
//! alone, so steps, ridges and ripples do not mislead it.

use rand::{RngCore, SeedableRng};
use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::rates::Rates;
use super::search::{FAILED, Seeker, add, dot, length};
use super::shape::Shape;
use crate::base::space::mutation::normal;
use crate::base::streams::Stream;

#[derive(Serialize, Deserialize)]
pub(super) struct Evolution {
    mean: Vec<f64>,
    size: f64,
    shape: Shape,
    /// Fading sums of the mean's moves: as normal numbers, and as mutations.
    size_path: Vec<f64>,
    shape_path: Vec<f64>,
    children: usize,
    /// Children are drawn again from this whenever they are needed, and so take no room.
    seed: u64,
    rounds: usize,
    /// The lowest costs of the last few rounds.
    recent: Vec<f64>,
    /// The lowest that the median cost has been, and in which round.
    best_median: (f64, usize),
}

impl Evolution {
    pub fn new(mean: Vec<f64>, size: f64, children: usize, rng: &mut Stream) -> Self {
        Self {
            size,
            shape: Shape::round(mean.len()),
            size_path: vec![0.0; mean.len()],
            shape_path: vec![0.0; mean.len()],
            mean,
            children,
            seed: rng.next_u64(),
            rounds: 0,
            recent: Vec::new(),
            best_median: (FAILED, 0),
        }
    }

    /// The typical move along each axis.
    fn deviations(&self) -> impl Iterator<Item = f64> {
        (0..self.mean.len()).map(|axis| self.size * self.shape.deviation(axis))
    }

    fn normals(&self, child: usize) -> Vec<f64> {
        let mut rng = Stream::seed_from_u64(self.seed.wrapping_add(self.rounds as u64));
        rng.set_stream(child as u64);
        self.mean.iter().map(|_| normal(&mut rng)).collect()
    }

    fn adapt(&mut self, rates: &Rates, ranked: Vec<Vec<f64>>) -> bool {
        let count = self.mean.len() as f64;
        let mut chosen = vec![0.0; self.mean.len()];
        for (&weight, normals) in rates.weights.iter().zip(&ranked) {
            add(&mut chosen, weight.max(0.0), normals);
        }
        let moved = self.shape.mutation(&chosen);
        add(&mut self.mean, self.size, &moved);

        let extend = |path: &mut [f64], rate: f64, news: &[f64], share: f64| {
            path.iter_mut().for_each(|part| *part *= 1.0 - rate);
            add(
                path,
                share * (rate * (2.0 - rate) * rates.parents).sqrt(),
                news,
            );
        };
        extend(&mut self.size_path, rates.size_path, &chosen, 1.0);
        let stride = length(&self.size_path) / rates.usual_length;
        // While the size is still growing fast, the path says nothing of the shape.
        let is_steady = stride < 1.4 + 2.0 / (count + 1.0);
        extend(
            &mut self.shape_path,
            rates.shape_path,
            &moved,
            f64::from(is_steady),
        );
        self.size *= libm::exp((rates.size_path / rates.size_damping * (stride - 1.0)).min(1.0));

        let lesson = |(&weight, normals): (&f64, Vec<f64>)| {
            let evened = if weight < 0.0 {
                count / dot(&normals, &normals)
            } else {
                1.0
            };
            (rates.from_children * weight * evened, normals)
        };
        let mut lessons: Vec<_> = rates.weights.iter().zip(ranked).map(lesson).collect();
        lessons.push((rates.from_path, self.shape.normals(&self.shape_path)));
        let kept = 1.0 - rates.from_path - rates.from_children * rates.weights.iter().sum::<f64>();
        self.shape.learn(kept, &lessons)
    }

    /// Keeps the mean near the bounds, and whole numbers moving.
    fn confine(&mut self, frame: &Frame, rates: &Rates) {
        for (index, axis) in frame.iter().enumerate() {
            let deviation = self.size * self.shape.deviation(index);
            let least =
                axis.grain(self.mean[index]) * (rates.parents / frame.len() as f64).min(0.2);
            let wanted = deviation.max(least).min((axis.high - axis.low) / 3.0);
            if wanted != deviation {
                self.shape.stretch(index, wanted / deviation);
            }
            // Children beyond a bound are evaluated on it, so most of them can be exactly there.
            let inside = axis.clamp(self.mean[index]);
            self.mean[index] = inside + (self.mean[index] - inside).max(-wanted).min(wanted);
        }
    }

    /// Whether costs still differ by enough to catch up with the record, or to better it.
    fn has_hope(&mut self, best: f64, median: f64, record: f64) -> bool {
        let lap = 5 + 10 * self.mean.len() / self.children;
        if median < self.best_median.0 {
            self.best_median = (median, self.rounds);
        }
        self.recent.push(best);
        if self.recent.len() <= lap {
            return true;
        }
        self.recent.remove(0);
        let lowest = self.recent.iter().copied().fold(best, f64::min);
        let spread = self.recent.iter().copied().fold(median, f64::max) - lowest;
        spread > (1e-13 * lowest.abs()).max((lowest - record) / 30.0)
            && self.rounds < self.best_median.1 + 6 * lap
    }
}

impl Seeker for Evolution {
    fn round_size(&self, _frame: &Frame) -> usize {
        self.children
    }

    fn point(&self, _frame: &Frame, index: usize) -> Vec<f64> {
        let mut point = self.mean.clone();
        add(
            &mut point,
            self.size,
            &self.shape.mutation(&self.normals(index)),
        );
        point
    }

    fn learn(&mut self, frame: &Frame, costs: &[f64], record: f64) -> bool {
        let is_diagonal = matches!(self.shape, Shape::Diagonal(_));
        let rates = Rates::new(frame.len(), self.children, is_diagonal);
        let mut order: Vec<_> = (0..self.children).collect();
        order.sort_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        let (best, median) = (costs[order[0]], costs[order[self.children / 2]]);
        if !self.adapt(
            &rates,
            order.iter().map(|&child| self.normals(child)).collect(),
        ) {
            return false;
        }
        self.confine(frame, &rates);
        self.rounds += 1;
        let can_move = (self.deviations().zip(&self.mean))
            .any(|(deviation, mean)| deviation > 1e-15 * mean.abs().max(1e-15));
        let sums = [&self.mean, &self.size_path, &self.shape_path].map(|vector| length(vector));
        let is_sound = self.deviations().all(f64::is_normal)
            && self.size > 1e-100
            && sums.iter().all(|sum| sum.is_finite());
        can_move && is_sound && self.has_hope(best, median, record)
    }

    fn stride(&self) -> f64 {
        self.deviations().sum::<f64>() / self.mean.len() as f64
    }

    fn suits(&self, frame: &Frame) -> bool {
        [&self.mean, &self.size_path, &self.shape_path]
            .iter()
            .all(|vector| vector.len() == frame.len())
            && self.shape.has_size(frame.len())
            && (4..=1 << 16).contains(&self.children)
    }
}
