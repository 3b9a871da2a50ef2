//! A place in the portfolio, where one kind of search is started again and again.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::descent::Descent;
use super::evolution::Evolution;
use super::frame::Frames;
use super::search::{AnySeeker, FAILED};
use super::sweep::Sweep;
use crate::base::streams::Stream;

/// The part of its price that a search pays while it holds the record.
const LEADERS_SHARE: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    Descents,
    Sweeps,
    /// Evolutions over the whole range, with twice the children each time.
    Wide,
    /// Small evolutions near the best values.
    Near,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Lane {
    pub role: Role,
    /// Searches begun so far.
    pub starts: u32,
    /// The price of all its evaluations. The lane with the least goes first.
    pub debt: f64,
    pub search: Option<AnySeeker>,
    /// The lowest cost that the latest search has found.
    pub lowest: f64,
    /// Of the points of the present round so far.
    pub costs: Vec<f64>,
}

impl Lane {
    pub fn new(role: Role, starts: u32, debt: f64) -> Self {
        Self {
            role,
            starts,
            debt,
            search: None,
            lowest: FAILED,
            costs: Vec::new(),
        }
    }

    /// The first descent and the first sweep are cheap, since they often settle the matter.
    fn price(&self) -> f64 {
        match self.role {
            Role::Descents | Role::Sweeps if self.starts == 1 => 1.0,
            Role::Wide => 1.0,
            Role::Descents | Role::Near => 4.0,
            Role::Sweeps => 8.0,
        }
    }

    /// Begins the next search. `is_news` if no lane of this role has seen the values `best`.
    pub fn begin(&mut self, frames: &Frames, best: &[f64], is_news: bool, rng: &mut Stream) {
        let frame = frames.of(self.starts + 1);
        let best = frame.places(best);
        let start: Vec<_> = frame.iter().map(|axis| axis.start).collect();
        // Bounds keep this in; where there are none, it is how the search widens.
        let reach = 1.0 + f64::from(self.starts) / 2.0;
        let anywhere = frame.scatter(&start, reach, rng);
        let nearby = libm::pow(10.0, -0.7 - 1.5 * rng.random::<f64>());
        let few = 4 + (3.0 * libm::log(frame.len() as f64)) as usize;
        self.search = Some(match self.role {
            Role::Descents => AnySeeker::Descent(Descent::new(match is_news {
                true => best,
                false if rng.random() => frame.scatter(&best, 2.0 * nearby, rng),
                false => anywhere,
            })),
            Role::Sweeps => {
                AnySeeker::Sweep(Sweep::new(if is_news { best } else { anywhere }, reach))
            }
            Role::Wide => {
                let mean = if self.starts == 0 { best } else { anywhere };
                AnySeeker::Evolution(Evolution::new(mean, 0.2, few << (self.starts % 9), rng))
            }
            Role::Near => AnySeeker::Evolution(Evolution::new(best, nearby / 2.0, few, rng)),
        });
        (self.starts, self.lowest) = (self.starts + 1, FAILED);
    }

    /// The values of the points that the round still lacks.
    pub fn wanted<'a>(
        &'a self,
        frames: &'a Frames,
    ) -> impl ExactSizeIterator<Item = Vec<f64>> + 'a {
        let (frame, search) = (
            frames.of(self.starts),
            self.search.as_ref().map(AnySeeker::get),
        );
        let left = self.costs.len()..search.map_or(0, |search| search.round_size(frame));
        left.map(move |index| {
            search.map_or(Vec::new(), |search| {
                frame.values(&search.point(frame, index))
            })
        })
    }

    /// Passes the round on to the search, if it is complete.
    pub fn learn(&mut self, frames: &Frames, record: f64) {
        if self.wanted(frames).len() > 0 {
            return;
        }
        let costs = std::mem::take(&mut self.costs);
        self.lowest = costs.iter().copied().fold(self.lowest, f64::min);
        let share = if self.lowest <= record {
            LEADERS_SHARE
        } else {
            1.0
        };
        self.debt += share * self.price() * costs.len() as f64;
        let frame = frames.of(self.starts);
        self.search
            .take_if(|search| !search.get_mut().learn(frame, &costs, record));
    }

    pub fn suits(&self, frames: &Frames) -> bool {
        let suits = |search: &AnySeeker| {
            search.get().suits(frames.of(self.starts)) && self.wanted(frames).len() > 0
        };
        self.search.as_ref().map_or(self.costs.is_empty(), suits)
    }
}
