//! The default strategy: twins show slopes, the parent shows what mutations cost, and the heir
//! moves each weight toward its believed best value. docs/method.md explains the whole.

mod belief;
mod evidence;
mod outcomes;

use rand::Rng;
use serde::{Deserialize, Serialize};

use self::evidence::Evidence;
use self::outcomes::Noise;
use super::{Generation, Results, Settings, Strategy};
use crate::base::error::Result;
use crate::base::ledger::{Insight, Portrait};
use crate::base::space::{Effect, Parameter, Space, mutation};
use crate::base::stats::PAIR_DEVIATION;
use crate::base::stored;
use crate::base::streams::Stream;

const CHILDREN: usize = 48;
/// A run of so many games has one child more, and no run has fewer generations or more children than these.
const GAMES_PER_CHILD: f64 = 200.0;
const FEWEST_GENERATIONS: f64 = 40.0;
const MOST_CHILDREN: f64 = 512.0;
const MEASURED_CHILDREN: usize = 8;
/// The parent meets a child for every so many couples, and more in its first generations.
const COUPLES_PER_MEETING: usize = 12;
const FIRST_MEETINGS: usize = 4;
const FIRST_GENERATIONS: u64 = 6;
/// The share of couples whose games are never cut short. Only those can try time management.
const WHOLE_SHARE: f64 = 1.0 / 12.0;
const WHOLE_SHARE_ON_CLOCK: f64 = 1.0 / 6.0;

/// The size of the first mutations, and the most that any have, in steps.
const FIRST_SIZE: f64 = 6.0;
const LARGEST_SIZE: f64 = 300.0;
/// A child is made weaker than its parent by this times weights / √meetings, within the bounds, in
/// deviations of the noise. Wider mutations show more, and a lopsided peak misleads them more.
const COST: f64 = 2.0;
const COSTS: [f64; 2] = [0.3, 1.5];
/// No mutation is wider than this share of its weight's range, unless that is under one whole number.
const WIDEST: f64 = 0.22;
/// What is left of the cost, and of the widest mutation, at the end of a cycle.
const LAST_COST: f64 = 0.2;
const LAST_WIDEST: f64 = 0.4;
/// The heir moves a weight by at most this share of a mutation.
const STRIDE: f64 = 0.4;
/// A cycle has converged when more evidence could gain less than so many Elo.
const SETTLED_ELO: f64 = 1.0;

pub(super) struct Heir {
    space: Space,
    couples: usize,
    rounds: usize,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    weights: Vec<Weight>,
    noise: Noise,
    /// Being u steps from its best value costs a weight ½·h·u² of outcome. This is ln h, and its variance.
    curvature: (f64, f64),
    /// How many of the weights seem to lie at each distance from their best values.
    distances: belief::Shares,
    /// The correlation of the noise in results and in hints, once there have been hints.
    agreement: Option<f64>,
    generations: u64,
    /// Meetings in the whole run, and since this cycle began.
    meetings: [f64; 2],
    progress: f64,
    /// The progress at which this cycle began.
    began: f64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Weight {
    name: String,
    step: f64,
    /// Where the cycle began. All else is in steps from there.
    origin: f64,
    parent: f64,
    evidence: Evidence,
    /// Whether it is left to a fit.
    #[serde(default)]
    is_held: bool,
}

impl Weight {
    fn at(parameter: &Parameter, origin: f64) -> Self {
        Self {
            name: parameter.name.clone(),
            step: parameter.step(),
            origin,
            parent: 0.0,
            evidence: Evidence::default(),
            is_held: false,
        }
    }

    /// Begins anew at `origin`.
    fn restart(&mut self, parameter: &Parameter, origin: f64) {
        *self = Self {
            is_held: self.is_held,
            ..Self::at(parameter, origin)
        };
    }

    fn value(&self, steps: f64) -> f64 {
        (self.origin + steps * self.step).clamp(-mutation::LARGEST, mutation::LARGEST)
    }

    fn steps(&self, value: f64) -> f64 {
        (value - self.origin) / self.step
    }
}

fn shape(settings: &Settings) -> (usize, usize) {
    let usual = if settings.measured {
        MEASURED_CHILDREN
    } else {
        CHILDREN
    };
    (
        settings.children.unwrap_or(usual).div_ceil(2),
        settings.rounds.unwrap_or(1),
    )
}

/// The children that suit a run of so many `games`, if twins meet so many `rounds`.
pub(crate) fn children_for(games: f64, rounds: usize) -> usize {
    let games_each = (games / GAMES_PER_CHILD)
        .max(CHILDREN as f64)
        .min(games / FEWEST_GENERATIONS);
    2 * (games_each / rounds as f64 / 2.0)
        .clamp(MEASURED_CHILDREN as f64 / 2.0, MOST_CHILDREN / 2.0) as usize
}

fn parent_meetings(couples: usize, generations: u64) -> usize {
    let least = if generations < FIRST_GENERATIONS {
        FIRST_MEETINGS
    } else {
        1
    };
    couples
        .div_ceil(COUPLES_PER_MEETING)
        .max(least)
        .min(couples)
}

pub(super) fn pairs_per_generation(settings: &Settings) -> usize {
    let (couples, rounds) = shape(settings);
    (couples + parent_meetings(couples, 0)) * rounds
}

impl Heir {
    pub fn new(space: &Space, settings: &Settings) -> Self {
        let (couples, rounds) = shape(settings);
        let state = State {
            weights: space
                .iter()
                .map(|one| Weight::at(one, one.clamp(one.start)))
                .collect(),
            noise: Noise::default(),
            curvature: (0.0, outcomes::UNKNOWN_CURVATURE),
            distances: belief::first_shares(),
            agreement: None,
            generations: 0,
            meetings: [0.0; 2],
            progress: 0.0,
            began: 0.0,
        };
        let rounds = if settings.measured { 1 } else { rounds };
        Self {
            space: space.clone(),
            couples,
            rounds,
            state,
        }
    }

    fn weights(&self) -> impl Iterator<Item = (&Parameter, &Weight)> {
        self.space.iter().zip(&self.state.weights)
    }

    /// The number of weights that are mutated, or one.
    fn count(&self) -> f64 {
        let free = self.state.weights.iter().filter(|weight| !weight.is_held);
        free.count().max(1) as f64
    }

    /// What is left of something that shrinks to `last` over a cycle.
    fn shrunk(&self, last: f64) -> f64 {
        libm::pow(
            last,
            mutation::cycle_progress(self.state.progress, self.state.began),
        )
    }

    /// The size of mutations, in steps, at which a child is as much weaker as it should be.
    fn size(&self) -> f64 {
        let (state, count) = (&self.state, self.count());
        if !state.noise.is_known() {
            return FIRST_SIZE;
        }
        let expected = state.meetings[0].max(1.0) / state.progress.clamp(1e-9, 1.0);
        let cost = (COST * count / expected.sqrt()).clamp(COSTS[0], COSTS[1]);
        let cost = cost * self.shrunk(LAST_COST) * state.noise.deviation();
        (2.0 * cost / count / self.curvature())
            .sqrt()
            .min(LARGEST_SIZE)
    }

    /// That size for each weight, within its range.
    fn sizes(&self) -> Vec<f64> {
        let (size, widest) = (self.size(), WIDEST * self.shrunk(LAST_WIDEST));
        let of = |(parameter, weight): (&Parameter, &Weight)| {
            let least = f64::from(parameter.integer);
            size.min((widest * parameter.range()).max(least) / weight.step)
        };
        self.weights().map(of).collect()
    }

    fn curvature(&self) -> f64 {
        libm::exp(self.state.curvature.0)
    }

    /// Two children that differ from the parent by the same amounts, in opposite directions.
    fn twins(&self, sizes: &[f64], is_whole: bool, rng: &mut Stream) -> [Vec<f64>; 2] {
        let mut twins = [Vec::new(), Vec::new()];
        for ((parameter, weight), size) in self.weights().zip(sizes) {
            let change = if rng.random() { *size } else { -size };
            for (twin, side) in twins.iter_mut().zip([1.0, -1.0]) {
                // What changed no search may manage time, and in a game that is cut short, spending that would be free.
                twin.push(
                    match weight.is_held || (parameter.effect != Effect::Seen && !is_whole) {
                        true => parameter.nearest(weight.value(weight.parent)),
                        false => parameter
                            .round_at_random(weight.value(weight.parent + side * change), rng),
                    },
                );
            }
        }
        if twins[0] == twins[1] {
            mutation::nudge(&self.space, &mut twins[1], self.size(), rng);
        }
        twins
    }

    fn beliefs(&self) -> (Vec<belief::Belief>, belief::Shares) {
        let State {
            weights,
            noise,
            distances,
            agreement,
            ..
        } = &self.state;
        let all: Vec<_> = weights.iter().map(|weight| weight.evidence).collect();
        let slopes = evidence::slopes(&all, *agreement);
        let has_effect = self.space.iter().map(|one| one.effect != Effect::Unseen);
        belief::believe(
            slopes.into_iter().zip(has_effect),
            self.count(),
            self.curvature(),
            noise.deviation(),
            *distances,
        )
    }

    /// Moves each weight toward its believed best value.
    fn succeed(&mut self, sizes: &[f64]) {
        let (beliefs, distances) = self.beliefs();
        self.state.distances = distances;
        let all = self.space.iter().zip(&mut self.state.weights);
        for ((parameter, weight), (belief, size)) in all.zip(beliefs.iter().zip(sizes)) {
            let stride = (belief.best - weight.parent).clamp(-STRIDE * size, STRIDE * size);
            let moved = if belief.is_held {
                0.0
            } else {
                weight.parent + stride
            };
            weight.parent = weight.steps(parameter.clamp(weight.value(moved)));
        }
    }
}

impl Strategy for Heir {
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Generation {
        self.state.progress = progress;
        let has = |effect| {
            self.weights()
                .any(|(one, weight)| one.effect == effect && !weight.is_held)
        };
        let share = match (has(Effect::Seen), has(Effect::OnClock)) {
            (false, _) => 1.0,
            (true, true) => WHOLE_SHARE_ON_CLOCK,
            (true, false) => WHOLE_SHARE,
        };
        let whole = (share * self.couples as f64 + rng.random::<f64>()) as usize;
        let (sizes, mut candidates) = (self.sizes(), vec![self.parent()]);
        for couple in 0..self.couples {
            candidates.extend(self.twins(&sizes, couple < whole, rng));
        }
        let twins = (0..self.couples).map(|couple| (2 * couple + 1, 2 * couple + 2));
        // The last children have short games, and one of two twins always differs from the parent.
        let rivals = twins
            .clone()
            .rev()
            .map(|(a, b)| (0, if candidates[a] == candidates[0] { b } else { a }));
        let meetings =
            twins.chain(rivals.take(parent_meetings(self.couples, self.state.generations)));
        let pairings: Vec<_> = meetings
            .flat_map(|pair| std::iter::repeat_n(pair, self.rounds))
            .collect();
        Generation {
            whole: match whole >= self.couples {
                true => pairings.len(),
                false => whole * self.rounds,
            },
            candidates,
            pairings,
        }
    }

    fn tell(&mut self, generation: &Generation, results: &Results) {
        let sizes = self.sizes();
        if self.learn(generation, results) {
            self.succeed(&sizes);
        }
    }

    fn parent(&self) -> Vec<f64> {
        let value = |(parameter, weight): (&Parameter, &Weight)| {
            parameter.nearest(weight.value(weight.parent))
        };
        self.weights().map(value).collect()
    }

    /// What was learned of the weights that have changed is forgotten.
    fn adopt(&mut self, parent: &[f64]) {
        let (old, new) = (self.parent(), self.space.nearest(parent));
        for (at, weight) in self.state.weights.iter_mut().enumerate() {
            if old[at] != new[at] {
                weight.restart(&self.space[at], new[at]);
            }
        }
        self.state.meetings[1] = 0.0;
    }

    fn hold(&mut self, is_held: &[bool]) {
        let all = self.space.iter().zip(&mut self.state.weights);
        for ((parameter, weight), &is_held) in all.zip(is_held) {
            if is_held != std::mem::replace(&mut weight.is_held, is_held) {
                weight.restart(parameter, parameter.nearest(weight.value(weight.parent)));
            }
        }
    }

    fn kick(&mut self, best: &[f64], rng: &mut Stream) {
        let (kicked, state) = (mutation::kicked(&self.space, best, rng), &mut self.state);
        for (at, (parameter, weight)) in self.space.iter().zip(&mut state.weights).enumerate() {
            let stays = weight.is_held || parameter.effect == Effect::Unseen;
            weight.restart(
                parameter,
                if stays {
                    parameter.nearest(best[at])
                } else {
                    kicked[at]
                },
            );
        }
        (state.distances, state.meetings[1], state.began) =
            (belief::first_shares(), 0.0, state.progress);
    }

    fn pools_evidence(&self) -> bool {
        true
    }

    fn portrait(&self) -> Portrait {
        let (state, (beliefs, _), sizes) = (&self.state, self.beliefs(), self.sizes());
        // A deviation of the noise is about what one pair of games measures.
        let elo = |steps_squared: f64| {
            let elo =
                0.5 * self.curvature() * steps_squared * PAIR_DEVIATION / state.noise.deviation();
            elo.min(mutation::LARGEST)
        };
        let insight =
            |((parameter, weight), belief): ((&Parameter, &Weight), &belief::Belief)| Insight {
                worth: elo((weight.parent - weight.steps(parameter.start)).powi(2)),
                clarity: belief.clarity,
            };
        let free = state
            .weights
            .iter()
            .zip(&beliefs)
            .filter(|(weight, belief)| !weight.is_held && !belief.is_held);
        let open = free
            .map(|(_, belief)| belief.variance)
            .reduce(|sum, one| sum + one);
        let has_time_for_another = state.progress - state.began <= 1.0 - state.progress;
        // Until mutations have been tried, all but the parent is assumption.
        let has_tried = state.noise.is_known();
        Portrait {
            parent: self.parent(),
            mutation_size: f64::from(has_tried) * sizes.iter().sum::<f64>() / sizes.len() as f64,
            has_converged: has_time_for_another && open.is_some_and(|open| elo(open) < SETTLED_ELO),
            insights: self
                .weights()
                .zip(&beliefs)
                .filter(|_| has_tried)
                .map(insight)
                .collect(),
        }
    }

    fn inherit(&mut self, parent: &[f64], earlier: &serde_json::Value, worth: f64) -> usize {
        self.adopt(parent);
        let Ok(earlier) = stored::read::<State>(earlier.clone()) else {
            return 0;
        };
        let by_name = earlier.weights.iter().map(|weight| (&weight.name, weight));
        let by_name: std::collections::HashMap<_, _> = by_name.collect();
        let mut known = 0;
        for (parameter, weight) in self.space.iter().zip(&mut self.state.weights) {
            let Some(&old) = by_name
                .get(&weight.name)
                .filter(|old| parameter.clamp(old.origin) == old.origin)
                .filter(|old| parameter.given_step.is_none_or(|step| step == old.step))
            else {
                continue;
            };
            *weight = Weight {
                parent: old.steps(weight.origin),
                is_held: false,
                ..old.clone()
            };
            weight.evidence.fade(worth);
            known += 1;
        }
        if known > 0 {
            let state = &mut self.state;
            (state.noise, state.curvature.0) = (earlier.noise, earlier.curvature.0);
            (state.agreement, state.meetings[1]) = (earlier.agreement, worth * earlier.meetings[1]);
        }
        known
    }

    fn save(&self) -> serde_json::Value {
        stored::write(&self.state)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        let state: State = stored::read(state)?;
        let origins: Vec<f64> = state.weights.iter().map(|weight| weight.origin).collect();
        stored::check_values(&self.space, &origins)?;
        if state.weights.iter().any(|weight| weight.step <= 0.0) {
            return Err(stored::damaged("a step in it is not positive"));
        }
        self.state = state;
        Ok(())
    }
}
