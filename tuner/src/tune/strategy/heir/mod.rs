//! Breeds the next parent from all results so far. docs/method.md explains the whole.

mod belief;
mod carry;
mod distance;
mod ladder;
mod learning;
mod lessons;
mod model;
mod noise;
mod plan;
mod scouts;
mod sizing;
mod state;
mod twins;

pub(super) use self::ladder::Ladder;
pub(crate) use self::lessons::Lessons;
use self::model::Model;
use self::noise::{NoiseEstimate, USUAL_NOISE};
use self::plan::Plan;
use self::twins::TwinPairings;
use super::{Generation, Insight, Results, Settings, Strategy, mutation};
use crate::base::error::Result;
use crate::base::space::{Parameter, Space};
use crate::base::streams::Stream;

/// A cycle is young for this many results.
const YOUTH: f64 = 150.0;
/// How far a lopsided peak typically misleads, as a share of the size of mutations.
const LOPSIDEDNESS: f64 = 0.3;
/// A cycle has converged when no more Elo than this is in doubt, after at least so many results.
const SETTLED_ELO: f64 = 0.5;
const SETTLED_RESULTS: f64 = 1000.0;

/// What is made of a start about which the evidence is weak.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Temper {
    /// It is taken to be good, and mutations shrink. This suits measurements, whose noise is soon
    /// outgrown. Runs of games that were saved as `heir-1` keep it too.
    Wary,
    /// It is taken to hold a gain that the run could prove, until scouts find none.
    Bold,
}

/// What starts afresh with a kick.
#[derive(Clone, Copy, Debug, Default)]
struct Cycle {
    /// The progress of the run at which it began.
    began: f64,
    /// The pairs, or meetings where values are measured, that it has learned from.
    results: f64,
    /// How many of those came before the last adoption.
    adopted_at: f64,
    /// How many of them came from an earlier run.
    inherited: f64,
    /// The mutation of an average weight, in steps; zero before the first generation.
    size: f64,
}

pub(super) struct Heir {
    temper: Temper,
    space: Space,
    steps: Vec<f64>,
    twins: TwinPairings,
    /// Real even where a weight is whole, so that small moves add up.
    parent: Vec<f64>,
    /// Where the best values are expected before any evidence.
    origin: Vec<f64>,
    model: Model,
    noise: NoiseEstimate,
    cycle: Cycle,
    progress: f64,
    /// On a ladder, the cost of the pairs of all rungs so far, in pairs at the target.
    outlay: Option<f64>,
    plan: Plan,
}

pub(super) fn pairs_per_generation(settings: &Settings) -> usize {
    TwinPairings::new(settings).most_pairs()
}

impl Heir {
    pub fn new(space: &Space, settings: &Settings) -> Self {
        let start: Vec<f64> = space.iter().map(|one| one.clamp(one.start)).collect();
        Self {
            temper: if settings.measured {
                Temper::Wary
            } else {
                Temper::Bold
            },
            space: space.clone(),
            steps: space.iter().map(Parameter::step).collect(),
            twins: TwinPairings::new(settings),
            parent: start.clone(),
            origin: start,
            model: Model::new(space.len()),
            noise: NoiseEstimate::default(),
            cycle: Cycle::default(),
            progress: 0.0,
            outlay: None,
            plan: Plan::default(),
        }
    }

    fn in_steps(&self, values: &[f64]) -> Vec<f64> {
        (values.iter().zip(&self.origin).zip(&self.steps))
            .map(|((value, origin), step)| (value - origin) / step)
            .collect()
    }

    fn believe(&mut self) {
        self.model.believe(&self.in_steps(&self.parent));
    }

    /// Starts again from the values of `new` that differ from `old`. Their slopes were measured
    /// elsewhere and would pull them back, so they go.
    fn adopt_changes(&mut self, old: &[f64], new: &[f64]) {
        let new = self.space.nearest(new);
        let changed: Vec<usize> = (0..new.len()).filter(|&at| old[at] != new[at]).collect();
        // What is believed of the typical weight holds as long as most stay.
        if self.temper == Temper::Wary || 2 * changed.len() > new.len() {
            (self.parent, self.origin) = (new.clone(), new);
            self.model.forget_slopes(self.cycle.size);
            self.cycle.adopted_at = self.cycle.results;
        } else {
            for at in changed {
                (self.parent[at], self.origin[at]) = (new[at], new[at]);
                self.model.evidence[at].forget_slope();
            }
        }
        self.believe();
    }

    /// Starts a new cycle at `parent`.
    fn restart(&mut self, parent: Vec<f64>) {
        self.model = Model::new(self.space.len());
        self.noise = NoiseEstimate::default();
        self.cycle = Cycle {
            began: self.progress,
            ..Cycle::default()
        };
        self.parent = self.space.nearest(&parent);
        self.origin.clone_from(&self.parent);
        self.model.forget_slopes(0.0);
        self.believe();
    }

    /// How much more one of our generations can be trusted to change than one of 12 couples.
    fn stride(&self) -> f64 {
        (self.twins.couples as f64 / 12.0).sqrt().clamp(1.0, 4.0)
    }

    fn has_converged(&self) -> bool {
        let has_time_for_another = self.progress - self.cycle.began <= 1.0 - self.progress;
        let elo = self.noise.spread(self.twins.measured) / USUAL_NOISE;
        self.cycle.results - self.cycle.adopted_at >= SETTLED_RESULTS
            && self.model.elo_in_doubt(self.cycle.size) < SETTLED_ELO * elo
            && has_time_for_another
    }

    fn mutation_size(&self) -> f64 {
        self.cycle.size
    }

    fn insights(&self) -> Option<Vec<Insight>> {
        let (start, parent) = (
            self.in_steps(&self.space.start()),
            self.in_steps(&self.parent()),
        );
        // Measurements are reported in their own units; `outcomes` took a quarter of them.
        let unit = if self.twins.measured {
            4.0 * self.noise.unit
        } else {
            1.0
        };
        let insight = |(index, parameter): (usize, &Parameter)| {
            let belief = &self.model.beliefs[index];
            let value = |u: f64| parameter.clamp(self.origin[index] + u * self.steps[index]);
            let margin = 1.96 * libm::hypot(belief.deviation(), LOPSIDEDNESS * self.cycle.size);
            Insight {
                interval: (value(belief.best() - margin), value(belief.best() + margin)),
                worth: unit * (belief.elo_at(parent[index]) - belief.elo_at(start[index])),
                sensitivity: unit * 0.5 * belief.h,
                carry: self.model.carry.get(index).copied(),
            }
        };
        Some(self.space.iter().enumerate().map(insight).collect())
    }
}

impl Strategy for Heir {
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Generation {
        self.progress = progress;
        let progress = mutation::cycle_progress(progress, self.cycle.began);
        self.size_mutations(progress);
        let mut candidates = vec![self.parent()];
        for _ in 0..self.twins.couples {
            candidates.extend(twins::twins(
                &self.space,
                &self.parent,
                &self.plan.sigma,
                self.plan.density,
                rng,
            ));
        }
        // A line with hints has had the scale of the landscape from the rung below.
        let is_young = self.cycle.results < YOUTH && self.model.hints.is_empty();
        self.plan.meetings = self.twins.schedule(&mut candidates, is_young);
        let pairs: usize = self.plan.meetings.iter().map(|one| one.pairs).sum();
        let results = self.cycle.results;
        if self.temper == Temper::Bold
            && !is_young
            && self.is_review_due(results, results + pairs as f64)
        {
            self.send_scouts(&mut candidates, rng);
        }
        let pairings = (self.plan.meetings.iter())
            .flat_map(|meeting| std::iter::repeat_n((meeting.first, meeting.second), meeting.pairs))
            .collect();
        Generation {
            candidates,
            pairings,
        }
    }

    fn tell(&mut self, generation: &Generation, results: &Results) {
        let Some(outcomes) = noise::outcomes(&self.plan.meetings, results) else {
            return self.rescale(0.5);
        };
        if self.cycle.results == 0.0
            && let Some(factor) = self.misjudgement(&outcomes)
        {
            return self.rescale(factor);
        }
        self.learn(generation, &outcomes);
        self.breed_heir(&self.plan.sigma.clone());
    }

    fn parent(&self) -> Vec<f64> {
        self.space.nearest(&self.parent)
    }

    fn adopt(&mut self, parent: &[f64]) {
        self.adopt_changes(&self.parent(), parent);
    }

    fn kick(&mut self, best: &[f64], rng: &mut Stream) {
        self.restart(mutation::kicked(&self.space, best, rng));
    }

    fn pools_evidence(&self) -> bool {
        true
    }

    fn lessons(&self) -> Vec<Lessons> {
        vec![Lessons::of(self)]
    }

    fn inherit(&mut self, parent: &[f64], lessons: &[Option<Lessons>]) {
        lessons::inherit(self, parent, lessons.first().and_then(Option::as_ref));
    }

    fn portrait(&self) -> crate::base::ledger::Portrait {
        crate::base::ledger::Portrait {
            parent: self.parent(),
            mutation_size: self.mutation_size(),
            has_converged: self.has_converged(),
            insights: self.insights().unwrap_or_default(),
        }
    }

    fn save(&self) -> serde_json::Value {
        state::save(self)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        state::restore(self, state)
    }
}
