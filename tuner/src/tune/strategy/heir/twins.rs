//! A generation of twins, and who meets whom.
//!
//! The parent is candidate 0. The couples follow, twin beside twin.

use rand::Rng;

use crate::base::space::Space;
use crate::base::streams::Stream;
use crate::tune::strategy::{Settings, mutation};

const CHILDREN: usize = 24;
/// A measurement costs as much as a candidate, so small generations learn soonest.
const MEASURED_CHILDREN: usize = 8;
const TWIN_ROUNDS: usize = 3;
/// The parent meets one child of every so many couples, once the size of mutations is known.
const COUPLES_PER_PARENT_MEETING: usize = 6;

/// A weight this close to a bound, as a share of its change, changes by a random part of it.
const NEAR_BOUND: f64 = 0.5;

/// Who meets, which decides what their games show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rivals {
    /// Their difference is all slope.
    Twins,
    /// Children of different couples differ also in the curvature of the weights that they changed.
    Siblings,
    /// The parent's lead is what the mutations cost.
    ParentAndChild,
    /// Their difference is the slope toward the believed best values.
    Scouts,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub rivals: Rivals,
    pub first: usize,
    pub second: usize,
    pub pairs: usize,
}

/// The shape of every generation.
#[derive(Clone, Copy, Debug)]
pub(super) struct TwinPairings {
    pub couples: usize,
    rounds: usize,
    pub measured: bool,
}

impl TwinPairings {
    pub fn new(settings: &Settings) -> Self {
        let (children, rounds) = match settings.measured {
            true => (MEASURED_CHILDREN, 1),
            false => (CHILDREN, settings.rounds.unwrap_or(TWIN_ROUNDS)),
        };
        Self {
            couples: settings.children.unwrap_or(children).div_ceil(2),
            rounds,
            measured: settings.measured,
        }
    }

    pub fn most_pairs(self) -> usize {
        self.couples * (self.rounds + 2)
    }

    /// No more than the parent's meetings leave free, once a cycle is no longer young.
    pub fn scouting_pairs(self) -> usize {
        3 * self.couples / 4
    }

    /// Twins meet each other, and each couple meets the next. A `young` cycle does not know yet
    /// what its mutations cost, so its parent meets every couple.
    ///
    /// Where values are measured, a copy of the parent joins `candidates` for each of its meetings,
    /// so that no two share its luck.
    pub fn schedule(self, candidates: &mut Vec<Vec<f64>>, young: bool) -> Vec<Meeting> {
        let meeting = |rivals, first, second, pairs| Meeting {
            rivals,
            first,
            second,
            pairs,
        };
        let mut meetings = Vec::new();
        for couple in 0..self.couples {
            let (plus, next) = (2 * couple + 1, (couple + 1) % self.couples);
            meetings.push(meeting(Rivals::Twins, plus, plus + 1, self.rounds));
            if next != couple {
                meetings.push(meeting(Rivals::Siblings, plus + 1, 2 * next + 1, 1));
            }
            if young || couple % COUPLES_PER_PARENT_MEETING == 0 {
                let mut parent = 0;
                if self.measured && couple > 0 {
                    parent = candidates.len();
                    candidates.push(candidates[0].clone());
                }
                meetings.push(meeting(Rivals::ParentAndChild, parent, plus, 1));
            }
        }
        // Twins are the same player only where no weight can move, and someone must play.
        meetings.retain(|meeting| {
            meeting.rivals == Rivals::Twins
                || candidates[meeting.first] != candidates[meeting.second]
        });
        meetings
    }
}

/// `centre` ± δ. Each weight changes with chance `density`, by the one amount that gives δ the
/// deviation `sigma`: for a given variance, no other choice is misled less by a lopsided peak.
pub(super) fn twins(
    space: &Space,
    centre: &[f64],
    sigma: &[f64],
    density: f64,
    rng: &mut Stream,
) -> [Vec<f64>; 2] {
    let amount = density.sqrt().recip();
    let mut change = |sigma: &f64| match f64::from(rng.random::<f32>()) * 2.0 - 1.0 {
        draw if draw.abs() <= density => (sigma * amount).copysign(draw),
        _ => 0.0,
    };
    let mut delta: Vec<f64> = sigma.iter().map(&mut change).collect();
    if delta.iter().all(|&change| change == 0.0) {
        let index = rng.random_range(0..delta.len());
        delta[index] = sigma[index];
    }
    for ((parameter, &centre), delta) in space.iter().zip(centre).zip(&mut delta) {
        // With one twin held by a bound, only different amounts can tell slope from curvature.
        if (centre - parameter.min).min(parameter.max - centre) < NEAR_BOUND * delta.abs() {
            *delta *= rng.random::<f64>();
        }
    }
    let [plus, mut minus] = [1.0, -1.0].map(|side| {
        (space.iter().zip(centre).zip(&delta))
            .map(|((parameter, centre), delta)| {
                parameter.round_at_random(centre + side * delta, rng)
            })
            .collect::<Vec<f64>>()
    });
    if plus == minus {
        mutation::nudge(space, &mut minus, 1.0, rng);
    }
    [plus, minus]
}
