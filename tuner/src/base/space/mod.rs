//! The parameters under tuning: name, start, bounds, step, integer or real, and scale.

mod axis;
pub(crate) mod mutation;
mod plain;
mod scale;

use rand::Rng;

pub(crate) use axis::Axis;
pub(crate) use plain::{Favours, Plain};
pub(crate) use scale::{Choice, Scale};

/// What searches with a parameter moved have shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Effect {
    /// It acts, or nothing speaks against that.
    #[default]
    Seen,
    /// It changed nothing.
    Unseen,
    /// It changed nothing, but seems to manage the clock that the games have.
    OnClock,
}

/// One named number. An absent bound is infinite.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub name: String,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// The user's `step` or `c_end`.
    pub given_step: Option<f64>,
    /// The user's SPSA learning rate.
    pub r_end: Option<f64>,
    pub integer: bool,
    pub scale: Scale,
    pub effect: Effect,
}

impl Parameter {
    /// A real parameter with no step of its own.
    pub fn real(name: impl Into<String>, start: f64, min: f64, max: f64) -> Self {
        Self {
            name: name.into(),
            start,
            min,
            max,
            given_step: None,
            r_end: None,
            integer: false,
            scale: Scale::Linear,
            effect: Effect::Seen,
        }
    }

    /// An integer parameter with no step of its own.
    pub fn integer(name: impl Into<String>, start: f64, min: f64, max: f64) -> Self {
        Self {
            integer: true,
            ..Self::real(name, start, min, max)
        }
    }

    /// The width of the bounds; infinite when one is absent.
    pub fn range(&self) -> f64 {
        self.max - self.min
    }

    /// Whether it has only one value to play. Its start may be another.
    pub fn is_pinned(&self) -> bool {
        self.min == self.max
    }

    /// The unit of mutations while the parameter stands at `value`.
    pub fn step_at(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear => {}
            Scale::Log => return value * libm::expm1(self.log_step()),
            Scale::Choices(_) => return 1.0,
        }
        self.given_step.unwrap_or_else(|| {
            let by_range = if self.range().is_finite() {
                self.range() / 50.0
            } else {
                0.0
            };
            let step = (value.abs() / 10.0).max(by_range);
            match (self.integer, step > 0.0) {
                (true, _) => step.max(1.0),
                (false, true) => step,
                // An unbounded zero has no size to be proportional to.
                (false, false) => 0.1,
            }
        })
    }

    /// The unit of mutations at the start.
    pub fn step(&self) -> f64 {
        self.step_at(self.start)
    }

    pub fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.min, self.max)
    }

    /// The closest value that can be played.
    pub fn nearest(&self, value: f64) -> f64 {
        if let Some(choice) = self.choice(value) {
            return choice.number;
        }
        // Adding zero turns -0 into 0, which would otherwise be written with its sign.
        self.clamp(if self.integer {
            value.round() + 0.0
        } else {
            value
        })
    }

    /// A playable value; an integer is rounded up or down at random, without bias.
    pub fn round_at_random(&self, value: f64, rng: &mut impl Rng) -> f64 {
        self.clamp(if self.integer {
            (value + rng.random::<f64>()).floor()
        } else {
            value
        })
    }
}

/// The parameters of a run, in the order of every vector of values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Space(pub Vec<Parameter>);

impl Space {
    pub fn start(&self) -> Vec<f64> {
        self.iter().map(|parameter| parameter.start).collect()
    }

    /// The closest values that can be played.
    pub fn nearest(&self, values: &[f64]) -> Vec<f64> {
        self.iter()
            .zip(values)
            .map(|(parameter, &value)| parameter.nearest(value))
            .collect()
    }
}

impl std::ops::Deref for Space {
    type Target = [Parameter];

    fn deref(&self) -> &[Parameter] {
        &self.0
    }
}
