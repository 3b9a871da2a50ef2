//! What the data say about the next run.

use super::Report;
use super::changes::Change;
use super::history::Challenge;
use super::words::{self, counted};
use crate::plan::{Exact, Task};
use crate::stats::Estimate;

/// Above this share of draws, most games say nothing of the weights.
const MANY_DRAWS: f64 = 0.7;
const FEWEST_GAMES: u64 = 200;
/// In a narrower range, in steps, every value is close to a bound.
const NARROW_RANGE: f64 = 3.0;
/// A weight is idle when it matters this much less than the median one.
const IDLE_SHARE: f64 = 0.2;
/// Challenges with fewer rounds than this between them show no trend, whatever their interval.
const FEWEST_ROUNDS: u64 = 100;

pub(crate) struct Advice {
    pub title: &'static str,
    pub text: String,
}

impl Report {
    pub fn advice(&self) -> Vec<Advice> {
        [
            self.trend(),
            self.faults(),
            self.bounds(),
            self.idle_weights(),
            self.draws(),
            self.book(),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn trend(&self) -> Option<Advice> {
        let (state, vocabulary) = (self.state(), self.vocabulary);
        let half = self.history.challenges.last()?.count / 2;
        let is_late = |challenge: &&Challenge| challenge.count > half;
        let late: Vec<_> = self.history.challenges.iter().filter(is_late).collect();
        if late.len() < 2 || late.len() == self.history.challenges.len() {
            return None;
        }
        let crowned = late.iter().filter(|challenge| challenge.crowned);
        // Every challenge adds its noise, since a lucky loser would have been counted too.
        let gain = Estimate {
            value: crowned.clone().map(|challenge| challenge.lead.value).sum(),
            error: late
                .iter()
                .fold(0.0, |sum, challenge| libm::hypot(challenge.lead.error, sum)),
        };
        let rounds: u64 = late.iter().map(|challenge| challenge.rounds).sum();
        // A proof that found less than the challenges claim outranks them.
        let is_refuted = self.proof().is_some_and(|proof| {
            let lead = proof.tally.lead();
            lead.value + lead.error < gain.value - gain.error
        });
        let (title, text) = if gain.value > gain.error && rounds >= FEWEST_ROUNDS && !is_refuted {
            (
                "Still climbing",
                format!(
                    "The challenges of the second half gained {}, so more {} should gain more.",
                    vocabulary.lead(gain),
                    vocabulary.unit
                ),
            )
        } else if self.has_converged || state.kicks > state.champion.cycle + 1 {
            (
                "Converged",
                format!(
                    "The search has stopped finding gains here. Other {}s promise more than more {}.",
                    vocabulary.weight, vocabulary.unit
                ),
            )
        } else if crowned.count() == 0 {
            (
                "No late gain",
                format!(
                    "The champion held all {} challenges of the second half. The run has converged, or its gains are too small for challenges of this length to see.",
                    late.len()
                ),
            )
        } else {
            (
                "No clear trend",
                "The challenges of the second half are too short to tell climbing from converged. A longer run has longer ones.".to_owned(),
            )
        };
        Some(Advice { title, text })
    }

    /// A function's failures are among its doubts, as are a fit's bounds.
    fn faults(&self) -> Option<Advice> {
        let faults = (self.task().games()).and(super::progress::faults(self.saved.counters()))?;
        Some(Advice {
            title: "Faults",
            text: format!(
                "{faults}. A fault loses its game, and so steers the tuning; faults.log has what it takes to repeat each."
            ),
        })
    }

    fn bounds(&self) -> Option<Advice> {
        let pressed = self.names_of(Change::is_pressed);
        (!pressed.is_empty() && !matches!(self.task(), Task::Exact(Exact::Fit(_)))).then(|| {
            Advice {
                title: "Against a bound",
                text: format!(
                    "{}. The best value may lie beyond; widen the range if that is allowed.",
                    words::some_of(&pressed)
                ),
            }
        })
    }

    fn idle_weights(&self) -> Option<Advice> {
        let idle = self.names_of(self.idleness());
        (!idle.is_empty()).then(|| Advice {
            title: "Without effect",
            text: format!(
                "{}. A step made little or no difference: give a larger step, or leave {} out with --skip.",
                words::some_of(&idle),
                if idle.len() == 1 { "it" } else { "them" }
            ),
        })
    }

    fn draws(&self) -> Option<Advice> {
        let counters = self.saved.counters();
        let games: u64 = counters.endings.values().sum();
        let share = counters.draws as f64 / games as f64;
        (games >= FEWEST_GAMES && share > MANY_DRAWS).then(|| Advice {
            title: "Too many draws",
            text: format!("{:.0}% of the games were drawn. Less balanced openings (--book) or a lower limit make each game tell more.", 100.0 * share),
        })
    }

    fn book(&self) -> Option<Advice> {
        let extended = self.saved.counters().extended_openings;
        (extended > 0).then(|| Advice {
            title: "The book ran out",
            text: format!(
                "Random moves were added to its lines to make {}, which may be lopsided. `highlander book --count {}` makes a larger book.",
                counted(extended, "opening"),
                self.state().spent.count.next_multiple_of(1000)
            ),
        })
    }

    /// Tells whether the strategy has found a weight to make next to no difference.
    pub(super) fn idleness(&self) -> impl Fn(&Change) -> bool {
        let insights = self.changes.iter().filter_map(|change| change.insight);
        let mut all: Vec<f64> = insights.map(|insight| insight.sensitivity).collect();
        all.sort_by(f64::total_cmp);
        let median = all.get(all.len() / 2).copied().unwrap_or(0.0);
        move |change| {
            change
                .insight
                .is_some_and(|insight| insight.sensitivity < IDLE_SHARE * median)
        }
    }

    fn names_of(&self, is_meant: impl Fn(&Change) -> bool) -> Vec<&str> {
        let meant = self.changes.iter().filter(|change| is_meant(change));
        meant.map(|change| change.parameter.name.as_str()).collect()
    }
}

impl Change {
    /// Whether it went to a bound, or is believed to be best there and nowhere else.
    pub(super) fn is_pressed(&self) -> bool {
        let parameter = &self.parameter;
        let is_at = |bound: f64, value: f64| parameter.steps_between(bound, value) <= 0.25;
        let presses = |bound: f64| {
            let came_closer = (self.result - bound).abs() < (parameter.start - bound).abs();
            let is_believed = self.insight.is_some_and(|insight| {
                is_at(bound, insight.interval.0) && is_at(bound, insight.interval.1)
            });
            is_at(bound, self.result) && (came_closer || is_believed)
        };
        parameter.steps_between(parameter.min, parameter.max) >= NARROW_RANGE
            && (presses(parameter.min) || presses(parameter.max))
    }
}
