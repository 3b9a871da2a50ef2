//! Lets any strategy tune logarithmic parameters and choices, by showing it plain numbers.
//!
//! A logarithmic parameter is shown as ln(value / start). Choices have no order, so each is shown
//! as a weight of its own, its *favour*, and the most favoured one is the parent's.

use std::ops::Range;

use rand::Rng;

use super::mutation::LARGEST;
use super::{Generation, Insight, Kind, Lessons, Results, Settings, Strategy, build};
use crate::base::error::Result;
use crate::base::space::{Choice, Parameter, Scale, Space};
use crate::base::streams::Stream;

/// The favour of a choice that is not made, that of one that is, and their step.
struct Favours {
    others: f64,
    chosen: f64,
    step: f64,
}

/// A noisy candidate draws its choice in proportion to the favours, so that its expected score is
/// smooth in them, and the strategy is told what was drawn.
const NOISY: Favours = Favours {
    others: 0.0,
    chosen: 1.0,
    step: 0.05,
};
/// SPSA never widens its mutations, so they must be wide enough to change the draw.
const SPSA_STEP: f64 = 0.25;
/// Added to every favour in a draw, so that no choice is given up for good.
const LEAST_FAVOUR: f64 = 0.1;
/// An exact score must repeat, so the most favoured choice is played. They start close together,
/// so that a mutation of a step or two can change it.
const EXACT: Favours = Favours {
    others: 0.4,
    chosen: 0.6,
    step: 0.1,
};

pub(super) struct Scaled {
    inner: Box<dyn Strategy>,
    view: View,
    /// The generation in play, as the inner strategy is to hear of it.
    asked: Vec<Vec<f64>>,
}

/// The user's parameters, and the plain ones that stand for them.
struct View {
    space: Space,
    plain: Space,
    /// For each of the user's parameters, its place among the plain ones.
    places: Vec<Range<usize>>,
    is_exact: bool,
    kind: Kind,
}

fn is_plain(parameter: &Parameter) -> bool {
    parameter.scale == Scale::Linear && !parameter.is_pinned()
}

/// The strategy of this `kind`, for a space of any scales.
pub(crate) fn on_any_scale(
    space: &Space,
    is_exact: bool,
    kind: Kind,
    settings: &Settings,
) -> Result<Box<dyn Strategy>> {
    if space.iter().all(is_plain) {
        return build(kind, space, settings);
    }
    let view = View::new(space, is_exact, kind);
    Ok(Box::new(Scaled {
        inner: build(kind, &view.plain, settings)?,
        view,
        asked: Vec::new(),
    }))
}

impl View {
    fn new(space: &Space, is_exact: bool, kind: Kind) -> Self {
        let mut view = Self {
            space: space.clone(),
            plain: Space(Vec::new()),
            places: Vec::new(),
            is_exact,
            kind,
        };
        for parameter in space.iter() {
            let first = view.plain.len();
            view.plain.0.extend(view.stand_ins(parameter));
            view.places.push(first..view.plain.len());
        }
        view
    }

    fn favours(&self) -> Favours {
        if self.is_exact { EXACT } else { NOISY }
    }

    fn stand_ins(&self, parameter: &Parameter) -> Vec<Parameter> {
        let (min, max, step) = match parameter.scale {
            _ if parameter.is_pinned() => return Vec::new(),
            Scale::Linear => return vec![parameter.clone()],
            Scale::Log => {
                let [min, max] = [parameter.min, parameter.max].map(|at| parameter.log_of(at));
                (min, max, parameter.log_step())
            }
            Scale::Choices(_) if self.kind == Kind::Spsa => (0.0, 1.0, SPSA_STEP),
            Scale::Choices(_) => (0.0, 1.0, self.favours().step),
        };
        let stand_in = |start| Parameter {
            given_step: Some(step),
            r_end: parameter.r_end,
            ..Parameter::real(&parameter.name, start, min, max)
        };
        let starts = self.show(parameter, parameter.nearest(parameter.start));
        starts.into_iter().map(stand_in).collect()
    }

    /// The plain values that stand for `value`.
    fn show(&self, parameter: &Parameter, value: f64) -> Vec<f64> {
        let Favours { others, chosen, .. } = self.favours();
        match &parameter.scale {
            _ if parameter.is_pinned() => Vec::new(),
            Scale::Linear => vec![value],
            Scale::Log => vec![parameter.log_of(value)],
            Scale::Choices(choices) => (choices.iter())
                .map(|choice| {
                    if choice.number == value {
                        chosen
                    } else {
                        others
                    }
                })
                .collect(),
        }
    }

    fn plain_values(&self, values: &[f64]) -> Vec<f64> {
        let values = self.space.iter().zip(self.space.nearest(values));
        let shown = values.flat_map(|(parameter, value)| self.show(parameter, value));
        self.plain.nearest(&shown.collect::<Vec<_>>())
    }

    /// A stand-in means something only in its own run.
    fn of_plain_only(&self, mut lessons: Lessons) -> Lessons {
        let others = self.space.iter().filter(|one| !is_plain(one));
        others.for_each(|one| lessons.forget(&one.name));
        lessons
    }

    fn parts(&self) -> impl Iterator<Item = (&Parameter, Range<usize>)> {
        self.space.iter().zip(self.places.iter().cloned())
    }

    /// The playable values that are closest to `plain`.
    fn values(&self, plain: &[f64]) -> Vec<f64> {
        let value = |(parameter, place): (&Parameter, Range<usize>)| {
            parameter.nearest(value_of(parameter, &plain[place]))
        };
        self.parts().map(value).collect()
    }

    /// Playable values for a noisy candidate, without bias. `plain` becomes what stands for them.
    /// What has not mutated stays as the parent plays it.
    fn draw(&self, plain: &mut [f64], parent: &[f64], rng: &mut Stream) -> Vec<f64> {
        let value = |(parameter, place): (&Parameter, Range<usize>)| {
            let (own, parents) = (&mut plain[place.clone()], &parent[place]);
            let value = match &parameter.scale {
                _ if own == parents => parameter.nearest(value_of(parameter, own)),
                Scale::Choices(choices) => draw_choice(choices, own, rng),
                Scale::Log if parameter.integer => {
                    parameter.round_at_random(value_of(parameter, own), rng)
                }
                Scale::Linear | Scale::Log => return value_of(parameter, own),
            };
            if parameter.integer || !parameter.choices().is_empty() {
                own.copy_from_slice(&self.show(parameter, value));
            }
            value
        };
        self.parts().map(value).collect()
    }
}

/// What `plain` stands for, not yet made whole.
fn value_of(parameter: &Parameter, plain: &[f64]) -> f64 {
    match &parameter.scale {
        _ if parameter.is_pinned() => parameter.min,
        Scale::Linear => plain[0],
        // The way there and back is not exact, and a bound should be.
        Scale::Log if plain[0] <= parameter.log_of(parameter.min) => parameter.min,
        Scale::Log if plain[0] >= parameter.log_of(parameter.max) => parameter.max,
        Scale::Log => {
            parameter.clamp((parameter.start * libm::exp(plain[0])).clamp(1.0 / LARGEST, LARGEST))
        }
        Scale::Choices(choices) => {
            // Of equals, the start stays.
            let rank = |at: usize| (plain[at], choices[at].number == parameter.start);
            let best = (0..plain.len()).reduce(|a, b| if rank(b) > rank(a) { b } else { a });
            choices[best.unwrap_or(0)].number
        }
    }
}

fn draw_choice(choices: &[Choice], favours: &[f64], rng: &mut Stream) -> f64 {
    let favours: Vec<f64> = favours.iter().map(|favour| favour + LEAST_FAVOUR).collect();
    let mut left = rng.random::<f64>() * favours.iter().sum::<f64>();
    let drawn = favours.iter().position(|favour| {
        left -= favour;
        left < 0.0
    });
    choices[drawn.unwrap_or(0)].number
}

impl Strategy for Scaled {
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Generation {
        let mut generation = self.inner.ask(progress, rng);
        self.asked = std::mem::take(&mut generation.candidates);
        let (view, parent) = (&self.view, self.inner.parent());
        let values = |plain: &mut Vec<f64>| match view.is_exact {
            true => view.values(plain),
            false => view.draw(plain, &parent, rng),
        };
        generation.candidates = self.asked.iter_mut().map(values).collect();
        generation
    }

    fn rung(&self) -> usize {
        self.inner.rung()
    }

    fn tell(&mut self, generation: &Generation, results: &Results) {
        let mut plain = generation.clone();
        plain.candidates = std::mem::take(&mut self.asked);
        self.inner.tell(&plain, results);
    }

    fn parent(&self) -> Vec<f64> {
        self.view.values(&self.inner.parent())
    }

    fn adopt(&mut self, parent: &[f64]) {
        self.inner.adopt(&self.view.plain_values(parent));
    }

    fn has_converged(&self) -> bool {
        self.inner.has_converged()
    }

    fn takes_any_part(&self) -> bool {
        self.inner.takes_any_part()
    }

    fn needs_refining(&self, generation: u64) -> bool {
        self.inner.needs_refining(generation)
    }

    fn is_exhausted(&self) -> bool {
        self.inner.is_exhausted()
    }

    fn kick(&mut self, best: &[f64], rng: &mut Stream) {
        self.inner.kick(&self.view.plain_values(best), rng);
    }

    fn pools_evidence(&self) -> bool {
        self.inner.pools_evidence()
    }

    fn mutation_size(&self) -> f64 {
        self.inner.mutation_size()
    }

    fn insights(&self) -> Option<Vec<Insight>> {
        let plain = self.inner.insights()?;
        let insight = |(parameter, place): (&Parameter, Range<usize>)| {
            let own = &plain[place];
            let value = |plain: f64| value_of(parameter, &[plain]);
            Insight {
                interval: match own {
                    [only] => (value(only.interval.0), value(only.interval.1)),
                    _ => (parameter.min, parameter.max),
                },
                worth: own.iter().map(|one| one.worth).sum(),
                sensitivity: own.iter().map(|one| one.sensitivity).fold(0.0, f64::max),
                carry: own.first().and_then(|one| one.carry),
            }
        };
        Some(self.view.parts().map(insight).collect())
    }

    fn lessons(&self) -> Vec<Lessons> {
        let all = self.inner.lessons().into_iter();
        all.map(|lessons| self.view.of_plain_only(lessons))
            .collect()
    }

    fn inherit(&mut self, parent: &[f64], lessons: &[Option<Lessons>]) {
        let usable = |lessons: &Option<Lessons>| Some(self.view.of_plain_only(lessons.clone()?));
        let lessons: Vec<_> = lessons.iter().map(usable).collect();
        self.inner
            .inherit(&self.view.plain_values(parent), &lessons);
    }

    fn save(&self) -> serde_json::Value {
        self.inner.save()
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        self.inner.restore(state)
    }
}
