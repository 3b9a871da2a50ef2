//! What became of each weight.

use super::{Report, words};
use crate::base::space::{Parameter, Space};
use crate::method::RunState;
use crate::strategy::{Insight, Strategy};

pub(crate) struct Change {
    pub parameter: Parameter,
    /// The champion's value.
    pub result: f64,
    /// The parent's value, of which the insight speaks.
    pub parent: f64,
    pub insight: Option<Insight>,
}

impl Change {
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
        let steps = self.steps();
        self.insight
            .map_or(steps, |insight| insight.sensitivity * steps * steps)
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

pub(super) fn list(space: &Space, state: &RunState, strategy: &dyn Strategy) -> Vec<Change> {
    // Before the first generation, a belief is only the prior.
    let insights = strategy.insights().filter(|_| state.generations > 0);
    let mut insights = insights.into_iter().flatten();
    let values = state.champion.values.iter().zip(strategy.parent());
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

    /// As in "12 of 40 weights moved".
    pub fn moved_summary(&self) -> String {
        let all = words::counted(self.changes.len() as u64, self.vocabulary.weight);
        format!(
            "{} of {all} moved",
            words::grouped(self.moved().len() as u64)
        )
    }
}
