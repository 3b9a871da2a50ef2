//! What one run hands on to another, by the names of the weights.

use std::collections::HashMap;

use super::belief::{Evidence, Prior};
use super::noise::NoiseEstimate;
use super::{Cycle, Heir};

/// What was learned at one limit.
#[derive(Clone, Debug)]
pub(crate) struct Lessons {
    weights: HashMap<String, Lesson>,
    prior: Prior,
    mass: [f64; 2],
    has_room: bool,
    noise: NoiseEstimate,
    cycle: Cycle,
}

#[derive(Clone, Debug)]
struct Lesson {
    origin: f64,
    step: f64,
    evidence: Evidence,
}

impl Lessons {
    pub(super) fn of(heir: &Heir) -> Self {
        let lesson = |at: usize| Lesson {
            origin: heir.origin[at],
            step: heir.steps[at],
            evidence: heir.model.evidence[at],
        };
        let weights = heir.space.iter().enumerate();
        Self {
            weights: weights
                .map(|(at, one)| (one.name.clone(), lesson(at)))
                .collect(),
            prior: heir.model.prior,
            mass: heir.model.mass,
            has_room: heir.model.has_room,
            noise: heir.noise,
            cycle: heir.cycle,
        }
    }

    pub fn knows(&self, name: &str) -> bool {
        self.cycle.results > 0.0 && self.weights.contains_key(name)
    }

    pub fn forget(&mut self, name: &str) {
        self.weights.remove(name);
    }

    /// Counts every result as `share` of one.
    pub fn discount(&mut self, share: f64) {
        (self.weights.values_mut()).for_each(|lesson| lesson.evidence.fade(share));
        self.cycle.results *= share;
        self.cycle.adopted_at *= share;
        self.mass = self.mass.map(|mass| mass * share);
    }
}

/// Sets a new `heir` at `parent`, with those `lessons` that are about its weights.
pub(super) fn inherit(heir: &mut Heir, parent: &[f64], lessons: Option<&Lessons>) {
    heir.parent = heir.space.nearest(parent);
    heir.origin.clone_from(&heir.parent);
    let is_of_use = |all: &&Lessons| heir.space.iter().any(|one| all.knows(&one.name));
    let Some(lessons) = lessons.filter(is_of_use) else {
        return heir.believe();
    };
    let mut scales = Vec::new();
    for (at, parameter) in heir.space.iter().enumerate() {
        let Some(Lesson {
            origin,
            step,
            evidence,
        }) = lessons.weights.get(&parameter.name)
        else {
            continue;
        };
        heir.origin[at] = parameter.clamp(*origin);
        let per_step = step / heir.steps[at];
        heir.model.evidence[at] = evidence.recounted((heir.origin[at] - origin) / step, per_step);
        scales.push(libm::log(per_step));
    }
    let per_step = libm::exp(scales.iter().sum::<f64>() / scales.len() as f64);
    heir.model.prior = Prior {
        mean_h: lessons.prior.mean_h / per_step.powi(2),
        distance: lessons.prior.distance * per_step,
        trust: lessons.prior.trust,
        illusion: lessons.prior.illusion * per_step,
    };
    (heir.model.mass, heir.model.has_room) = (lessons.mass, lessons.has_room);
    heir.noise = lessons.noise;
    heir.cycle = Cycle {
        began: 0.0,
        inherited: lessons.cycle.results,
        size: lessons.cycle.size * per_step,
        ..lessons.cycle
    };
    heir.believe();
}
