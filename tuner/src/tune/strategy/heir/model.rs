//! All that the games have shown so far, about all weights.

use super::belief::{Belief, Evidence, Hint, Prior};
use super::distance::LEAST_DISTANCE_AT_REST;
use super::noise::Surprise;
use super::scouts::Reports;
use super::{Temper, carry};

/// Old evidence fades as this power of its age: it was gathered elsewhere, and weights interact.
const FADING: f64 = 0.55;
/// The most that one generation changes the mean curvature: as a logarithm for the wary temper,
/// and as a factor for the bold one.
const CURVATURE_REACH: f64 = 0.4;
const BOLD_CURVATURE_REACH: f64 = 2.0;
/// The Elo that a first mutation of one step in every weight is guessed to cost.
const FIRST_COST: f64 = 15.0;
/// The total curvature is held within these, so that a flat landscape keeps mutations finite.
const TOTAL_CURVATURE: (f64, f64) = (1e-9, 1e12);

/// What the model expects of a meeting.
pub(super) struct Forecast {
    /// The first player's lead in Elo.
    pub lead: f64,
    /// The variance of that.
    pub doubt: f64,
    /// For each weight, what multiplies its b and its h, and its part of the doubt.
    terms: Vec<[f64; 3]>,
}

#[derive(Clone)]
pub(super) struct Model {
    pub evidence: Vec<Evidence>,
    pub prior: Prior,
    /// The precision of the logarithm of the mean curvature.
    pub curvature_precision: f64,
    /// The sum of the faded weights of all results since the origin moved, and of their squares.
    pub mass: [f64; 2],
    /// Whether the evidence has ever shown that better values than the origin's exist.
    pub has_room: bool,
    pub reports: Reports,
    /// From the next cheaper rung, one for each weight; none where there is no such rung.
    pub hints: Vec<Hint>,
    /// The chance that each hint holds. This and the beliefs follow from the rest; see `believe`.
    pub carry: Vec<f64>,
    pub beliefs: Vec<Belief>,
}

impl Model {
    pub fn new(weights: usize) -> Self {
        let prior = Prior {
            mean_h: 2.0 * FIRST_COST / weights as f64,
            distance: LEAST_DISTANCE_AT_REST,
            trust: 1.0,
            illusion: 0.0,
        };
        Self {
            evidence: vec![Evidence::default(); weights],
            prior,
            curvature_precision: 0.0,
            mass: [0.0; 2],
            has_room: false,
            reports: Reports::default(),
            hints: Vec::new(),
            carry: Vec::new(),
            beliefs: vec![Evidence::default().posterior(prior, None, 0.0); weights],
        }
    }

    /// Draws the conclusions, for a parent that stands `at` steps from the origin.
    pub fn believe(&mut self, at: &[f64]) {
        for ((belief, evidence), &at) in self.beliefs.iter_mut().zip(&self.evidence).zip(at) {
            *belief = evidence.posterior(self.prior, None, at);
        }
        self.carry = carry::chances(
            &self.evidence,
            &self.hints,
            self.prior,
            self.reports.by_share,
        );
        for (index, (&hint, &chance)) in self.hints.iter().zip(&self.carry).enumerate() {
            let hinted = self.evidence[index].posterior(self.prior, Some(hint), at[index]);
            self.beliefs[index] = self.beliefs[index].or(hinted, chance, at[index]);
        }
    }

    /// All three players are given in steps from the origin.
    pub fn forecast(&self, first: &[f64], second: &[f64], parent: &[f64]) -> Forecast {
        let (mut lead, mut doubt) = (0.0, 0.0);
        let terms = (self
            .beliefs
            .iter()
            .zip(parent)
            .zip(first.iter().zip(second)))
        .map(|((belief, at), (first, second))| {
            let x = first - second;
            let q = -x * first.midpoint(*second);
            let own_doubt =
                belief.slope_variance * x * x + belief.h_variance * (q + at * x).powi(2);
            lead += belief.b * x + belief.h * q;
            doubt += own_doubt;
            [x, q, own_doubt]
        })
        .collect();
        Forecast { lead, doubt, terms }
    }

    /// Credits a surprise to every weight. To each, doubt about the others is more noise.
    pub fn pool(&mut self, forecast: &Forecast, surprise: Surprise) {
        let weights = self.evidence.iter_mut().zip(&self.beliefs);
        for ((evidence, belief), &[x, q, own_doubt]) in weights.zip(&forecast.terms) {
            let variance = surprise.noise + (forecast.doubt - own_doubt).max(0.0);
            evidence.add(x, q, surprise.elo + belief.b * x + belief.h * q, variance);
        }
    }

    /// Makes way for `new` results after `earlier` ones.
    pub fn fade(&mut self, earlier: f64, new: f64) {
        let old_share = earlier / (earlier + new);
        let keep = libm::pow(old_share, FADING);
        self.evidence
            .iter_mut()
            .for_each(|evidence| evidence.fade(keep));
        self.curvature_precision *= old_share;
        self.reports.fade(old_share);
        self.mass = [keep * self.mass[0] + new, keep * keep * self.mass[1] + new];
        self.prior.trust = self.mass[0] / self.mass[1];
    }

    /// Starts again at a new origin, where only the curvatures still hold.
    pub fn forget_slopes(&mut self, size: f64) {
        self.evidence.iter_mut().for_each(Evidence::forget_slope);
        (self.mass, self.has_room) = ([0.0; 2], false);
        self.reports = Reports::default();
        self.prior.distance = LEAST_DISTANCE_AT_REST * size;
    }

    /// Corrects the mean curvature by the parent's meetings: the lead expected, and the surprise.
    pub fn weigh_leads(&mut self, leads: &[(f64, Surprise)], temper: Temper) {
        let mut pull = 0.0;
        for (lead, surprise) in leads {
            self.curvature_precision += lead * lead / surprise.noise;
            pull += lead * surprise.elo / surprise.noise;
        }
        let change = pull / (1.0 + self.curvature_precision);
        if temper == Temper::Wary {
            return self
                .scale_curvature(libm::exp(change.clamp(-CURVATURE_REACH, CURVATURE_REACH)));
        }
        // A lead is linear in the curvature. Earlier leads would have been expected as much larger,
        // so an estimate that falls also grows less certain, and can rise again.
        let factor = (1.0 + change).clamp(1.0 / BOLD_CURVATURE_REACH, BOLD_CURVATURE_REACH);
        self.curvature_precision *= factor * factor;
        self.scale_curvature(factor);
    }

    pub fn scale_curvature(&mut self, factor: f64) {
        let weights = self.evidence.len() as f64;
        let (least, most) = TOTAL_CURVATURE;
        self.prior.mean_h = (self.prior.mean_h * factor).clamp(least / weights, most / weights);
    }

    /// The Elo that the evidence leaves open, were the best values as far as `distance`. The
    /// typical distance would not do: at rest it is a presumption, and no finding.
    pub fn elo_in_doubt(&self, distance: f64) -> f64 {
        let open = |(belief, evidence): (&Belief, &Evidence)| {
            let precision = self.prior.trust * evidence.xx + (belief.h * distance).powi(-2);
            0.5 / (belief.h * precision)
        };
        self.beliefs.iter().zip(&self.evidence).map(open).sum()
    }
}
