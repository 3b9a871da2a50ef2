//! From a generation's outcomes to the next parent.

use super::noise::{Surprise, USUAL_NOISE};
use super::twins::Rivals;
use super::{Heir, Temper};
use crate::tune::strategy::Generation;

/// A first parent who scores more than this has children too weak to learn from.
const ROUT: f64 = 0.96;
/// The same for measurements, as a lead in deviations between twins.
const MEASURED_ROUT: f64 = 3.0;
/// The furthest that the parent moves in a generation of 12 couples, as a share of a mutation.
const REACH: f64 = 0.3;
const BOLD_REACH: f64 = 1.0;
/// How far the best values are expected, in mutations: from the start at least and at most, and
/// from a parent that won its place in a trial.
const USUAL_DISTANCES: (f64, f64) = (1.2, 3.0);
const DISTANCE_AFTER_TRIAL: f64 = 0.125;
/// The typical distance is costly to find, so it is reviewed when evidence has grown by this factor.
const REVIEW_GROWTH: f64 = 1.08;

impl Heir {
    /// The factor by which a cycle's first mutations must change before they can teach anything.
    pub(super) fn misjudgement(&mut self, outcomes: &[f64]) -> Option<f64> {
        let among = |rivals| -> Vec<f64> {
            let meetings = self.plan.meetings.iter().zip(outcomes);
            meetings
                .filter(|(meeting, _)| meeting.rivals == rivals)
                .map(|(_, &outcome)| outcome)
                .collect()
        };
        let leads = among(Rivals::ParentAndChild);
        let lead: f64 = leads.iter().map(|lead| lead / leads.len() as f64).sum();
        if !self.twins.measured {
            return (lead > ROUT).then_some(0.5);
        }
        if !self.noise.calibrate(&among(Rivals::Twins)) {
            return Some(if lead > 0.0 { 0.5 } else { 2.0 });
        }
        (lead / self.noise.unit > MEASURED_ROUT * USUAL_NOISE).then_some(0.5)
    }

    /// Starts over as if every step were `factor` times as large.
    pub(super) fn rescale(&mut self, factor: f64) {
        self.model.scale_curvature(factor.powi(-2));
        self.believe();
    }

    /// Pools what each meeting showed beyond the forecast.
    pub(super) fn learn(&mut self, generation: &Generation, outcomes: &[f64]) {
        let players: Vec<Vec<f64>> = generation
            .candidates
            .iter()
            .map(|player| self.in_steps(player))
            .collect();
        let (parent, measured) = (self.in_steps(&self.parent), self.twins.measured);
        let earlier = self.cycle.results;
        self.cycle.results += generation.pairings.len() as f64;
        self.model.fade(earlier, self.cycle.results - earlier);
        let mut leads = Vec::new();
        for (meeting, &outcome) in self.plan.meetings.iter().zip(outcomes) {
            let forecast =
                self.model
                    .forecast(&players[meeting.first], &players[meeting.second], &parent);
            let surprise = self.noise.read(meeting, outcome, forecast.lead, measured);
            let played = [meeting.first, meeting.second].map(|at| &generation.candidates[at]);
            if meeting.rivals == Rivals::Scouts && self.kept_to_line(played[0], played[1]) {
                let elo = forecast.lead + surprise.elo;
                let places = [&*players[meeting.first], &players[meeting.second], &parent];
                (self.model).hear_scouts(places, Surprise { elo, ..surprise }, self.cycle.size);
            }
            self.model.pool(&forecast, surprise);
            match meeting.rivals {
                Rivals::Twins => self.noise.note(surprise, measured),
                Rivals::Siblings | Rivals::Scouts => {}
                Rivals::ParentAndChild => leads.push((self.plan.cost, surprise)),
            }
        }
        self.model.weigh_leads(&leads, self.temper);
        if self.is_review_due(earlier, self.cycle.results) {
            self.review_distance();
        }
        self.believe();
    }

    fn review_distance(&mut self) {
        let expected = if self.cycle.adopted_at > 0.0 {
            DISTANCE_AFTER_TRIAL
        } else {
            let curvature: f64 = self.model.beliefs.iter().map(|belief| belief.h).sum();
            let distance = (2.0 * self.plan.hope / curvature).sqrt();
            (distance / self.cycle.size).clamp(USUAL_DISTANCES.0, USUAL_DISTANCES.1)
        };
        match self.temper {
            Temper::Wary => self.model.find_likeliest_distance(self.cycle.size),
            Temper::Bold => self.model.weigh_distances(self.cycle.size, expected),
        }
    }

    /// Whether the slopes' evidence passes a mark as it grows from `earlier` to `later` results.
    pub(super) fn is_review_due(&self, earlier: f64, later: f64) -> bool {
        let mark = |results: f64| {
            (libm::log(results - self.cycle.adopted_at) / libm::log(REVIEW_GROWTH)).floor()
        };
        mark(earlier) < mark(later)
    }

    /// Moves each weight toward its believed best value, no further than mutations of `sigma` can tell.
    pub(super) fn breed_heir(&mut self, sigma: &[f64]) {
        let stride = self.stride();
        let share = if self.temper == Temper::Wary {
            REACH
        } else {
            BOLD_REACH
        };
        for (index, parameter) in self.space.iter().enumerate() {
            let best = self.origin[index] + self.model.beliefs[index].best() * self.steps[index];
            let (value, reach) = (self.parent[index], share * stride * sigma[index]);
            self.parent[index] = parameter.clamp(value + (best - value).clamp(-reach, reach));
        }
        self.believe();
    }
}
