//! Shows a strategy plain numbers in place of logarithmic parameters and choices.
//!
//! A logarithmic parameter is shown as ln(value / start). Choices have no order, so each is shown
//! as a weight of its own, its *favour*, and the most favoured one is the parent's.

use std::ops::Range;

use rand::Rng;

use super::mutation::LARGEST;
use super::{Choice, Parameter, Scale, Space};
use crate::base::streams::Stream;

/// Added to every favour in a draw, so that no choice is given up for good.
const LEAST_FAVOUR: f64 = 0.1;

/// The favour of a choice that is not made, that of one that is, and their step.
#[derive(Clone, Copy)]
pub(crate) struct Favours {
    others: f64,
    chosen: f64,
    step: f64,
}

impl Favours {
    /// An exact score must repeat, so the most favoured choice is played. They start close
    /// together, so that a mutation of a step or two can change it.
    pub const EXACT: Self = Self {
        others: 0.4,
        chosen: 0.6,
        step: 0.1,
    };

    /// A noisy candidate draws its choice in proportion to the favours, so that its expected score
    /// is smooth in them, and the strategy is told what was drawn.
    pub fn noisy(step: f64) -> Self {
        Self {
            others: 0.0,
            chosen: 1.0,
            step,
        }
    }
}

/// The plain parameters that stand for the user's own.
pub(crate) struct Plain {
    pub space: Space,
    own: Space,
    /// For each of the user's parameters, its place among the plain ones.
    places: Vec<Range<usize>>,
    favours: Favours,
}

impl Plain {
    pub fn new(space: &Space, favours: Favours) -> Self {
        let mut view = Self {
            own: space.clone(),
            space: Space(Vec::new()),
            places: Vec::new(),
            favours,
        };
        for parameter in space.iter() {
            let first = view.space.len();
            view.space.0.extend(view.stand_ins(parameter));
            view.places.push(first..view.space.len());
        }
        view
    }

    fn stand_ins(&self, parameter: &Parameter) -> Vec<Parameter> {
        let (min, max, step) = match parameter.scale {
            _ if parameter.is_pinned() => return Vec::new(),
            Scale::Linear => return vec![parameter.clone()],
            Scale::Log => {
                let [min, max] = [parameter.min, parameter.max].map(|at| parameter.log_of(at));
                (min, max, parameter.log_step())
            }

            Scale::Choices(_) => (0.0, 1.0, self.favours.step),
        };
        // A stand-in means something only with the same start and choices, so its name has them.
        let stand_in = |(at, start): (usize, f64)| {
            let own = parameter
                .choices()
                .get(at)
                .map(Choice::text)
                .unwrap_or_default();
            let name = format!("{} from {} {own}", parameter.name, parameter.start);
            Parameter {
                given_step: Some(step),
                r_end: parameter.r_end,
                effect: parameter.effect,
                ..Parameter::real(name, start, min, max)
            }
        };
        let starts = self.show(parameter, parameter.nearest(parameter.start));
        starts.into_iter().enumerate().map(stand_in).collect()
    }

    /// The plain values that stand for `value`.
    fn show(&self, parameter: &Parameter, value: f64) -> Vec<f64> {
        let Favours { others, chosen, .. } = self.favours;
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

    pub fn plain_values(&self, values: &[f64]) -> Vec<f64> {
        let values = self.own.iter().zip(self.own.nearest(values));
        let shown = values.flat_map(|(parameter, value)| self.show(parameter, value));
        self.space.nearest(&shown.collect::<Vec<_>>())
    }

    pub fn parts(&self) -> impl Iterator<Item = (&Parameter, Range<usize>)> {
        self.own.iter().zip(self.places.iter().cloned())
    }

    /// The playable values that are closest to `plain`.
    pub fn values(&self, plain: &[f64]) -> Vec<f64> {
        let value = |(parameter, place): (&Parameter, Range<usize>)| {
            parameter.nearest(value_of(parameter, &plain[place]))
        };
        self.parts().map(value).collect()
    }

    /// Playable values for a noisy candidate, without bias. `plain` becomes what stands for them.
    /// What has not mutated stays as the parent plays it.
    pub fn draw(&self, plain: &mut [f64], parent: &[f64], rng: &mut Stream) -> Vec<f64> {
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
