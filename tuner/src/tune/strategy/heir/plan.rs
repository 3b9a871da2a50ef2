//! What the next generation is to be.

use super::sizing::{self, Stage};
use super::twins::Meeting;
use super::{Heir, Temper};

/// The length assumed for a cycle whose progress has not moved yet, and the limits of any estimate.
const USUAL_LENGTH: f64 = 10_000.0;
const LENGTHS: (f64, f64) = (300.0, 3e6);
/// The most that the size of mutations changes in a generation of 12 couples.
const RESIZING: f64 = 1.25;
/// The bold temper allows more in its first results.
const YOUNG_RESIZING: f64 = 2.0;
const YOUNG_RESULTS: f64 = 400.0;
/// Its first mutations have this share of the widest that the ranges allow.
const FIRST_SHARE: f64 = 0.7;
/// In steps. A range that allows more only says "any number".
const WIDEST_FIRST: f64 = 10.0;
/// The curvature is never believed so low as to ask for more than this times the widest mutation.
const SLACK: f64 = 1.4;

/// The Elo that a run is taken to have before it, times the root of its pairs: about six times what
/// its proof can show. If there is far less, the run ends unproven whatever it assumes.
const HOPE: f64 = 11_000.0;

/// The generation in play.
#[derive(Default)]
pub(super) struct Plan {
    pub meetings: Vec<Meeting>,
    /// The deviation of each weight's mutation, in the weight's own units.
    pub sigma: Vec<f64>,
    /// The chance that a child changes a weight.
    pub density: f64,
    /// The Elo by which a child is believed to be weaker than its parent.
    pub cost: f64,
    /// The Elo by which the origin is taken to be below the best, before any evidence.
    pub hope: f64,
}

impl Heir {
    /// Fills in the plan but for its meetings, `progress` into the cycle.
    pub(super) fn size_mutations(&mut self, progress: f64) {
        let extended = |so_far: f64| match so_far / progress {
            length if length.is_normal() => length.clamp(LENGTHS.0, LENGTHS.1),
            _ => USUAL_LENGTH,
        };
        let length = extended(self.cycle.results - self.cycle.inherited);
        self.plan.hope = HOPE / self.outlay.map_or(length, extended).sqrt();
        let stage = Stage {
            pairs: length,
            progress,
            spread: self.noise.spread(self.twins.measured),
            has_room: self.model.has_room,
            temper: self.temper,
            distance: if self.cycle.results > 0.0 {
                self.model.prior.distance / self.cycle.size
            } else {
                1.0
            },
            doubt: sizing::usual_doubt(&self.model.beliefs),
        };
        let limits = stage.limits(&self.space);
        let widest = limits.iter().sum::<f64>() / limits.len() as f64;
        let shape = sizing::shape(&self.model.beliefs);
        let is_bold = self.temper == Temper::Bold;
        if is_bold && self.cycle.size == 0.0 && self.space.iter().all(|one| one.range().is_finite())
        {
            // Ranges say more of a useful size than steps do.
            let cost = sizing::cost_of(&self.model.beliefs, &shape)
                * (FIRST_SHARE * widest.min(WIDEST_FIRST)).powi(2);
            self.rescale((cost / stage.cost(limits.len())).sqrt());
        }
        let wanted =
            (stage.cost(limits.len()) / sizing::cost_of(&self.model.beliefs, &shape)).sqrt();
        // Mutations that seem to cost nothing would make every slope look endless.
        let excess = (wanted / (SLACK * widest)).powi(2);
        self.model.scale_curvature(excess.clamp(1.0, 2.0));

        let is_young = is_bold && self.cycle.results < YOUNG_RESULTS;
        let resizing = if is_young { YOUNG_RESIZING } else { RESIZING };
        let (last, change) = (self.cycle.size, libm::pow(resizing, self.stride()));
        self.cycle.size = wanted.min(widest);
        if self.cycle.results > 0.0 {
            self.cycle.size = self.cycle.size.clamp(last / change, last * change);
        }
        let sigma: Vec<f64> = (shape.iter().zip(limits))
            .map(|(shape, limit)| limit.min(shape * self.cycle.size))
            .collect();
        self.plan.density = stage.density(sigma.len());
        self.plan.cost = sizing::cost_of(&self.model.beliefs, &sigma);
        self.plan.sigma = sigma
            .iter()
            .zip(&self.steps)
            .map(|(sigma, step)| sigma * step)
            .collect();
    }
}
