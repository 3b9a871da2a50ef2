//! The coordinates of a model, and the search for the point that it likes best.

use rand::Rng;

use crate::base::space::{Axis, Parameter, Scale, Space};
use crate::base::streams::Stream;

/// A choice is so far from each other one, in both of their coordinates.
const CHOICE_DISTANCE: f64 = 0.4;
/// The points that a search keeps, and its tries: so many, and so many more for each parameter.
const POPULATION: usize = 12;
const TRIES: [usize; 2] = [120, 40];

/// Each parameter with its axis. That of a choice runs along its list.
pub(super) struct Region(Vec<(Parameter, Axis)>);

impl Region {
    pub fn new(space: &Space) -> Self {
        let axis = |one: &Parameter| match &one.scale {
            Scale::Linear => Axis::new(one, one.knee().filter(|_| one.min * one.max >= 0.0)),
            Scale::Log => Axis::new(one, Some(1e-12 * one.start)),
            Scale::Choices(all) => {
                let list = Parameter::integer("", 0.0, 0.0, all.len() as f64 - 1.0);
                Axis::new(&list, None)
            }
        };
        Self(space.iter().map(|one| (one.clone(), axis(one))).collect())
    }

    /// Where the model sees `values`. A choice has a coordinate for each possibility.
    pub fn point(&self, values: &[f64]) -> Vec<f64> {
        let mut point = Vec::with_capacity(values.len());
        for ((one, axis), &value) in self.0.iter().zip(values) {
            match one.choices() {
                _ if one.is_pinned() => {}
                [] => point.push(axis.place(value)),
                all => point.extend(
                    (all.iter()).map(|choice| CHOICE_DISTANCE * f64::from(choice.number == value)),
                ),
            }
        }
        point
    }

    fn values(&self, places: &[f64]) -> Vec<f64> {
        let value = |((one, axis), &place): (&(Parameter, Axis), &f64)| match one.choices() {
            _ if one.is_pinned() => one.min,
            [] => axis.value(place),
            all => all[axis.value(place) as usize].number,
        };
        self.0.iter().zip(places).map(value).collect()
    }

    /// For each parameter the place of its value in `centre`, and the ends of what is within `reach`.
    /// Every choice is, and so are the next whole numbers.
    fn windows(&self, centre: &[f64], reach: f64) -> Vec<[f64; 3]> {
        let window = |((one, axis), &value): (&(Parameter, Axis), &f64)| {
            let choice = one.choices().iter().position(|one| one.number == value);
            let place = axis.clamp(axis.place(choice.map_or(value, |at| at as f64)));
            let least = choice.map_or(1.4 * axis.grain(place), |_| 1.0);
            let (low, high) = axis.window(place, reach.max(least));
            [place, low, high]
        };
        self.0.iter().zip(centre).map(window).collect()
    }

    /// So many values within `reach` of `centre`, spread evenly along each axis.
    pub fn spread(
        &self,
        centre: &[f64],
        reach: f64,
        count: usize,
        rng: &mut Stream,
    ) -> Vec<Vec<f64>> {
        let mut all = vec![Vec::new(); count];
        for [_, low, high] in self.windows(centre, reach) {
            let mut slots: Vec<usize> = (0..count).collect();
            rand::seq::SliceRandom::shuffle(&mut slots[..], rng);
            for (places, slot) in all.iter_mut().zip(slots) {
                places
                    .push(low + (high - low) * (slot as f64 + rng.random::<f64>()) / count as f64);
            }
        }
        all.iter().map(|places| self.values(places)).collect()
    }

    /// The values of most `merit` within `reach` of `centre`, by differential evolution. The merit
    /// is also told what it must beat to matter.
    pub fn best(
        &self,
        (centre, reach): (&[f64], f64),
        rng: &mut Stream,
        merit: impl Fn(&[f64], f64) -> f64,
    ) -> (Vec<f64>, f64) {
        let windows = self.windows(centre, reach);
        let mut all = vec![(Vec::new(), f64::NEG_INFINITY); POPULATION];
        let (tries, mut best) = (TRIES[0] + TRIES[1] * windows.len(), 0);
        for number in 0..tries {
            let own = number % POPULATION;
            let places: Vec<f64> = if number < tries / 4 {
                // From the centre itself to the whole window, since a gain may lie at any distance.
                let share = f64::from(own > 0) * (own as f64 / POPULATION as f64 + 0.1).powi(2);
                let draw = |&[place, low, high]: &[f64; 3]| {
                    (place + share * (rng.random::<f64>() - 0.5) * 1.5 * (high - low))
                        .clamp(low, high)
                };
                windows.iter().map(draw).collect()
            } else {
                let [a, b] = [(); 2].map(|()| &all[rng.random_range(0..POPULATION)].0);
                let (pull, stride) = (rng.random::<f64>(), rng.random_range(0.4..1.0));
                let mix = |(at, &[_, low, high]): (usize, &[f64; 3])| {
                    let (here, there): (f64, f64) = (all[own].0[at], all[best].0[at]);
                    (here + pull * (there - here) + stride * (a[at] - b[at])).clamp(low, high)
                };
                windows.iter().enumerate().map(mix).collect()
            };
            let found = merit(&self.values(&places), all[own].1).max(f64::MIN);
            if found > all[own].1 {
                best = if found > all[best].1 { own } else { best };
                all[own] = (places, found);
            }
        }
        (self.values(&all[best].0), all[best].1)
    }
}
