//! Coordinates in which every parameter has a breadth of about 1.

use rand::Rng;

use crate::base::space::mutation::LARGEST;
use crate::base::space::{Parameter, Space};
use crate::base::streams::Stream;

/// Bounds that differ by this factor, or exceed the start by it, span many decades.
const MANY_DECADES: f64 = 1e4;
/// The breadth of a parameter that has a step of its own, in steps.
const STEPS: f64 = 20.0;

/// One parameter's coordinate.
pub(super) struct Axis {
    parameter: Parameter,
    /// Beyond this size, equal moves multiply the value by equal factors.
    knee: Option<f64>,
    breadth: f64,
    pub start: f64,
    pub low: f64,
    pub high: f64,
}

impl Axis {
    fn new(parameter: &Parameter, knee: Option<f64>) -> Self {
        let bend = |value: f64| knee.map_or(value, |knee| libm::asinh(value / knee));
        // The whole numbers at the bounds get as much room as the others.
        let margin = if parameter.integer { 0.49 } else { 0.0 };
        let low = bend((parameter.min - margin).max(-LARGEST));
        let high = bend((parameter.max + margin).min(LARGEST));
        let breadth = match parameter.given_step {
            Some(step) if knee.is_none() => STEPS * step,
            _ if parameter.range() < LARGEST => f64::INFINITY,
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

pub(super) struct Frame(Vec<Axis>);

/// A parameter that spans many decades may matter by its factor or by its amount, so searches
/// take turns at the two views.
pub(super) struct Frames {
    linear: Frame,
    logarithmic: Option<Frame>,
}

impl Frames {
    pub fn new(space: &Space) -> Self {
        Self {
            linear: Frame::linear(space),
            logarithmic: Frame::logarithmic(space),
        }
    }

    /// The frame of a lane's search with this number, from 1.
    pub fn of(&self, search: u32) -> &Frame {
        let logarithmic = self.logarithmic.as_ref().filter(|_| search % 2 == 1);
        logarithmic.unwrap_or(&self.linear)
    }
}

impl Frame {
    fn linear(space: &Space) -> Self {
        Self(space.iter().map(|each| Axis::new(each, None)).collect())
    }

    /// Logarithmic along the parameters whose range spans many decades, if there are any.
    fn logarithmic(space: &Space) -> Option<Self> {
        let axes = space.iter().map(|each| Axis::new(each, knee(each)));
        let frame = Self(axes.collect());
        frame
            .iter()
            .any(|axis| axis.knee.is_some())
            .then_some(frame)
    }

    pub fn places(&self, values: &[f64]) -> Vec<f64> {
        let pairs = self.iter().zip(values);
        pairs.map(|(axis, &value)| axis.place(value)).collect()
    }

    pub fn values(&self, places: &[f64]) -> Vec<f64> {
        let pairs = self.iter().zip(places);
        pairs.map(|(axis, &place)| axis.value(place)).collect()
    }

    /// A point within `reach` of `centre`, and well inside the bounds.
    pub fn scatter(&self, centre: &[f64], reach: f64, rng: &mut Stream) -> Vec<f64> {
        let draw = |(axis, &place): (&Axis, &f64)| {
            let (low, high) = axis.window(place, reach);
            low + (high - low) * (0.1 + 0.8 * rng.random::<f64>())
        };
        self.iter().zip(centre).map(draw).collect()
    }
}

impl std::ops::Deref for Frame {
    type Target = [Axis];

    fn deref(&self) -> &[Axis] {
        &self.0
    }
}

/// The smallest size that the user has named, if the largest is many decades above it.
fn knee(parameter: &Parameter) -> Option<f64> {
    let sizes = [parameter.min, parameter.start, parameter.max].map(f64::abs);
    let named = sizes.into_iter().filter(|&size| size > 0.0);
    let smallest = named.fold(f64::INFINITY, f64::min);
    let is_wide = sizes[0].max(sizes[2]) >= MANY_DECADES * smallest;
    (is_wide && parameter.range() < LARGEST).then(|| smallest.max(1.0 / LARGEST))
}
