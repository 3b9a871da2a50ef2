//! What became of each weight.

use super::{Advice, Report, words};
use crate::base::ledger::Insight;
use crate::base::space::{Effect, Parameter, Space};
use crate::run::State;

/// In a narrower range, in steps, every value is close to a bound.
const NARROW_RANGE: f64 = 3.0;
/// A value is at a bound within this share of a step.
const AT_BOUND: f64 = 1e-3;

/// The standard errors of some evidence, and of clear evidence.
const SOME: f64 = 2.0;
const CLEAR: f64 = 3.0;

pub(crate) struct Change {
    pub parameter: Parameter,
    /// The champion's value.
    pub result: f64,
    /// The parent's value, of which the insight speaks.
    pub parent: f64,
    pub insight: Option<Insight>,
}

impl Change {
    /// Whether it stands at a bound, and went there or is clearly drawn beyond it.
    pub(super) fn is_pressed(&self) -> bool {
        let parameter = &self.parameter;

        let presses = |bound: f64| {
            let came_closer = (self.result - bound).abs() < (parameter.start - bound).abs();
            let outward = if bound == parameter.min { -1.0 } else { 1.0 };
            let is_believed =
                (self.insight).is_some_and(|insight| outward * insight.clarity >= CLEAR);
            let is_there = (self.result - bound).abs()
                <= AT_BOUND * parameter.step_at(bound).min(parameter.range());
            is_there && (came_closer || is_believed) && parameter.choices().is_empty()
        };
        parameter.steps_between(parameter.min, parameter.max) >= NARROW_RANGE
            && (presses(parameter.min) || presses(parameter.max))
    }

    pub fn difference(&self) -> f64 {
        self.result - self.parameter.start
    }

    /// The distance from the start, in the unit that compares across weights.
    pub fn steps(&self) -> f64 {
        self.parameter
            .steps_between(self.parameter.start, self.result)
    }

    /// What its move is believed to be worth or, where nothing is believed, how far it went.
    pub fn importance(&self) -> f64 {
        (self.insight).map_or(self.steps(), |insight| insight.worth)
    }

    /// Whether it changed no search in the preflight, and has kept its value since.
    pub fn is_unknown(&self) -> bool {
        self.parameter.effect == Effect::Unseen && self.difference() == 0.0
    }

    /// How plainly the generations since its last fit or kick have pointed away from where that left it.
    pub fn evidence(&self) -> &'static str {
        match self.insight.map_or(0.0, |insight| insight.clarity.abs()) {
            CLEAR.. => "clear",
            SOME.. => "some",
            _ if self.difference() == 0.0 => "nothing known",
            _ => "little",
        }
    }

    /// One of its values, for people to read.
    pub fn value_text(&self, value: f64) -> String {
        self.parameter.text_or(value, words::number)
    }

    /// The difference with its sign. Choices have none.
    pub fn difference_text(&self) -> String {
        match self.parameter.choices() {
            [] => words::with_sign(self.difference()),
            _ => String::new(),
        }
    }
}

pub(super) fn list(space: &Space, state: &State) -> Vec<Change> {
    // Before the first generation, a belief is only the prior.
    let portrait = state.portrait();
    let mut insights =
        (portrait.insights.iter().copied()).filter(|_| state.ledger().generations > 0);
    let values = state.champion().iter().zip(portrait.parent.iter().copied());
    let change = |(parameter, (&result, parent)): (&Parameter, (&f64, f64))| Change {
        parameter: parameter.clone(),
        result,
        parent,
        insight: insights.next(),
    };
    space.iter().zip(values).map(change).collect()
}

impl Report {
    /// The weights that moved, the most important first.
    pub fn moved(&self) -> Vec<&Change> {
        let has_moved = |change: &&Change| change.difference() != 0.0;
        let mut moved: Vec<_> = self.changes.iter().filter(has_moved).collect();
        moved.sort_by(|a, b| b.importance().total_cmp(&a.importance()));
        moved
    }

    pub(super) fn bounds(&self) -> Option<Advice> {
        let pressed = self.names_of(Change::is_pressed);
        (!pressed.is_empty()).then(|| Advice {
            title: "Against a bound",
            text: format!(
                "{}. The best value may lie beyond; widen the range if that is allowed.",
                words::some_of(&pressed)
            ),
        })
    }

    pub(super) fn names_of(&self, is_meant: impl Fn(&Change) -> bool) -> Vec<&str> {
        let meant = self.changes.iter().filter(|change| is_meant(change));
        meant.map(|change| change.parameter.name.as_str()).collect()
    }

    /// As in "12 of 40 weights moved".
    pub fn moved_summary(&self) -> String {
        let all = words::counted(self.changes.len() as u64, self.vocabulary.weight);
        format!(
            "{} of {all} moved",
            words::grouped(self.moved().len() as u64)
        )
    }
}
