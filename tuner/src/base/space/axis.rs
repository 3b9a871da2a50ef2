//! A coordinate in which a parameter has a breadth of about 1.

use super::mutation::LARGEST;
use super::{Parameter, Scale};

/// Bounds that differ by this factor, or exceed the start by it, span many decades.
const MANY_DECADES: f64 = 1e4;
/// The breadth of a parameter that has a step of its own, in steps.
const STEPS: f64 = 20.0;

/// One parameter's coordinate.
pub(crate) struct Axis {
    parameter: Parameter,
    /// Beyond this size, equal moves multiply the value by equal factors.
    pub knee: Option<f64>,
    breadth: f64,
    pub start: f64,
    pub low: f64,
    pub high: f64,
}

impl Axis {
    pub fn new(parameter: &Parameter, knee: Option<f64>) -> Self {
        let bend = |value: f64| knee.map_or(value, |knee| libm::asinh(value / knee));
        // The whole numbers at the bounds get as much room as the others.
        let margin = if parameter.integer { 0.49 } else { 0.0 };
        let low = bend((parameter.min - margin).max(-LARGEST));
        let high = bend((parameter.max + margin).min(LARGEST));
        let breadth = match parameter.given_step {
            Some(step) if knee.is_none() => STEPS * step,
            _ if parameter.range() < LARGEST => f64::INFINITY,
            _ if parameter.scale == Scale::Log => 2.0 * STEPS * parameter.log_step(),
            _ => 2.0 * STEPS * parameter.step(),
        };
        let breadth = breadth.min(high - low).clamp(f64::MIN_POSITIVE, LARGEST);
        Self {
            parameter: parameter.clone(),
            knee,
            breadth,
            start: bend(parameter.start) / breadth,
            low: (low / breadth).max(-LARGEST),
            high: (high / breadth).min(LARGEST),
        }
    }

    pub fn place(&self, value: f64) -> f64 {
        let bent = self.knee.map_or(value, |knee| libm::asinh(value / knee));
        bent / self.breadth
    }

    /// The start and the bounds come back exactly, whatever rounding did to their places.
    pub fn value(&self, place: f64) -> f64 {
        let bent = place * self.breadth;
        self.parameter.nearest(match self.knee {
            _ if place == self.start || place.is_nan() => self.parameter.start,
            _ if place <= self.low => self.parameter.min.max(-LARGEST),
            _ if place >= self.high => self.parameter.max.min(LARGEST),
            Some(knee) => knee * libm::sinh(bent),
            None => bent,
        })
    }

    pub fn clamp(&self, place: f64) -> f64 {
        place.max(self.low).min(self.high)
    }

    pub fn is_whole(&self) -> bool {
        self.parameter.integer
    }

    /// The closest place that stands for a value of its own.
    pub fn snap(&self, place: f64) -> f64 {
        if self.is_whole() {
            self.place(self.value(place))
        } else {
            self.clamp(place)
        }
    }

    /// The distance between two whole numbers near `place`; 0 for a real parameter.
    pub fn grain(&self, place: f64) -> f64 {
        if !self.is_whole() {
            return 0.0;
        }
        let value = self.value(place);
        self.place(value + 0.5) - self.place(value - 0.5)
    }

    /// The part of the axis within `reach` of `place`.
    pub fn window(&self, place: f64, reach: f64) -> (f64, f64) {
        (self.clamp(place - reach), self.clamp(place + reach))
    }
}

impl Parameter {
    /// The smallest size that the user has named, if the largest is many decades above it.
    pub fn knee(&self) -> Option<f64> {
        let sizes = [self.min, self.start, self.max].map(f64::abs);
        let named = sizes.into_iter().filter(|&size| size > 0.0);
        let smallest = named.fold(f64::INFINITY, f64::min);
        let is_wide = sizes[0].max(sizes[2]) >= MANY_DECADES * smallest;
        (is_wide && self.range() < LARGEST).then(|| smallest.max(1.0 / LARGEST))
    }
}
