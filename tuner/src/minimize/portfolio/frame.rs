//! Coordinates in which every parameter has a breadth of about 1.

use rand::Rng;

use crate::base::space::{Axis, Space};
use crate::base::streams::Stream;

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
        let axes = space.iter().map(|each| Axis::new(each, each.knee()));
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
