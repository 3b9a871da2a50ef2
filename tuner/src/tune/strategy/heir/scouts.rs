//! Scouts: a couple that is set ahead of the parent and behind it, in all weights at once, on the
//! line to the believed best values.
//!
//! A short run shows each weight's slope only dimly, and so cannot tell a poor start from a good
//! one, nor a hint that holds from one that misleads. Along that line all the slopes add up, and a
//! few games tell.

use super::carry::SHARE_COUNT;
use super::distance::{self, DISTANCES};
use super::model::Model;
use super::noise::Surprise;
use super::twins::{Meeting, Rivals};
use super::{Heir, sizing};
use crate::base::streams::Stream;

/// What a scout's changes would cost at the top, as a share of what a child's do.
const COST: f64 = 0.5;
/// No weight changes by more than so many of its mutations.
const WIDEST: f64 = 2.0;

/// How well the scouts' results were foreseen, as logarithms of likelihoods.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Reports {
    /// Under each typical distance.
    pub by_distance: [f64; DISTANCES],
    /// Under each share of hints that hold.
    pub by_share: [f64; SHARE_COUNT],
}

impl Reports {
    pub fn fade(&mut self, keep: f64) {
        let all = self.by_distance.iter_mut().chain(&mut self.by_share);
        all.for_each(|support| *support *= keep);
    }
}

impl Heir {
    /// Adds the scouts to `candidates`, and their meeting to the plan, if there is a line to follow.
    pub(super) fn send_scouts(&mut self, candidates: &mut Vec<Vec<f64>>, rng: &mut Stream) {
        let beliefs = &self.model.beliefs;
        let line: Vec<f64> = beliefs.iter().map(|belief| belief.best()).collect();
        let stretch = (COST * self.plan.cost / sizing::cost_of(beliefs, &line)).sqrt();
        let pairs = self.twins.scouting_pairs();
        if !stretch.is_normal() || pairs == 0 {
            return;
        }
        let [ahead, behind] = [stretch, -stretch].map(|stretch| {
            let value = |at: usize| {
                let widest = WIDEST * self.plan.sigma[at];
                let change = (stretch * line[at] * self.steps[at]).clamp(-widest, widest);
                self.space[at].round_at_random(self.parent[at] + change, rng)
            };
            (0..line.len()).map(value).collect::<Vec<f64>>()
        });
        if ahead != behind {
            self.plan.meetings.push(Meeting {
                rivals: Rivals::Scouts,
                first: candidates.len(),
                second: candidates.len() + 1,
                pairs,
            });
            candidates.extend([ahead, behind]);
        }
    }

    /// Whether the scouts were played about where they were sent. A choice is drawn, and may land
    /// far off the line, where their result says nothing of it.
    pub(super) fn kept_to_line(&self, ahead: &[f64], behind: &[f64]) -> bool {
        self.space.iter().enumerate().all(|(at, parameter)| {
            let widest = WIDEST * self.plan.sigma[at] + f64::from(parameter.integer);
            (ahead[at] - behind[at]).abs() <= 2.0 * widest * (1.0 + 1e-9)
        })
    }
}

impl Model {
    /// Weighs each distance and each share by how well it foresaw the first scout's `lead`. Scouts
    /// and parent are in steps from the origin, and `size` is that of mutations.
    pub fn hear_scouts(&mut self, [ahead, behind, parent]: [&[f64]; 3], lead: Surprise, size: f64) {
        let support = |rival: &mut Self| {
            rival.believe(parent);
            let forecast = rival.forecast(ahead, behind, parent);
            let variance = lead.noise + forecast.doubt;
            -0.5 * (libm::log(variance) + (lead.elo - forecast.lead).powi(2) / variance)
        };
        let mut rival = self.clone();
        for (sum, share) in self.reports.by_distance.iter_mut().zip(distance::shares()) {
            rival.prior.distance = share * size;
            *sum += support(&mut rival);
        }
        if self.hints.is_empty() {
            return;
        }
        rival.prior = self.prior;
        for (at, sum) in self.reports.by_share.iter_mut().enumerate() {
            rival.reports.by_share = [f64::NEG_INFINITY; SHARE_COUNT];
            rival.reports.by_share[at] = 0.0;
            *sum += support(&mut rival);
        }
    }
}
