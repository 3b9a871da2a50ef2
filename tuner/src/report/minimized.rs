//! What is said of a run that optimizes exact scores.

use super::{Account, Advice, Report, Step, words};
use crate::plan::{Exact, Task};
use crate::run::RunView;
use crate::run::State;

const CORRELATIONS_SHOWN: usize = 6;

pub(super) struct Minimized<'a>(pub &'a Report);

impl Account for Minimized<'_> {
    fn verdict(&self) -> String {
        let (view, name) = (self.0.view(), self.0.vocabulary.score);
        let spent = self.0.vocabulary.count(view.state.ledger().spent.count);
        let start = view.state.score_of(&view.plan.space.start());
        let has_requirements = !view.plan.config().require.is_empty();
        match (start.map(words::number), best_score(view)) {
            (_, None) if has_requirements => {
                format!("After {spent} no values meet the requirements.")
            }
            (None, Some(best)) if has_requirements => {
                format!(
                    "In {spent} the {name} reached {best}; the start did not meet the requirements."
                )
            }
            (_, None) => format!("After {spent} there is no {name} yet."),
            (_, Some(best)) if self.0.champion_is_start() => {
                format!("In {spent} nothing beat the start's {name} of {best}.")
            }
            (Some(start), Some(best)) => {
                format!("In {spent} the {name} went from {start} to {best}.")
            }
            (None, Some(best)) => {
                format!("In {spent} the {name} reached {best}; the start had none.")
            }
        }
    }

    fn qualifications(&self) -> Vec<String> {
        let missing = self.0.state().fit().map(|fit| fit.missing as u64);
        let missing = missing
            .filter(|&count| count > 0)
            .map(|count| words::counted(count, "observation"));
        Vec::from_iter(missing.map(|count| format!("Empty cells leave out {count}.")))
    }

    fn headline(&self) -> Option<String> {
        let name = match self.0.task() {
            Task::Exact(Exact::Fit(fit)) if fit.is_plain() => "RSS",
            Task::Exact(Exact::Fit(_)) => "Loss",
            _ => "Score",
        };
        let score = best_score(self.0.view()).unwrap_or_default();
        self.0.ledger().finished.then(|| format!("{name} {score}"))
    }

    /// A fit's bounds are among its doubts.
    fn advice(&self) -> Vec<Advice> {
        Vec::from_iter(self.0.bounds().filter(|_| !self.is_fit()))
    }

    fn next_steps(&self) -> Vec<Step> {
        let mut steps = self.0.ways_to_use();
        steps.extend(self.is_cut_short().then(|| self.0.go_on()));
        steps
    }

    fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        if let Some(fit) = self.0.state().fit() {
            let lines: Vec<String> = fit.outliers.iter().map(usize::to_string).collect();
            if !lines.is_empty() {
                let lines = words::some_of(&lines.iter().map(String::as_str).collect::<Vec<_>>());
                doubts.push(format!(
                    "the table's rows on these lines count for little, as outliers: {lines}"
                ));
            }
            for (change, error) in self.0.changes.iter().zip(&fit.standard_errors) {
                let (parameter, name) = (&change.parameter, &change.parameter.name);
                if [parameter.min, parameter.max].contains(&change.result) {
                    doubts.push(format!(
                        "{name} is at its bound, which the standard errors ignore"
                    ));
                } else if error.is_none()
                    && fit.degrees_of_freedom > 0
                    && parameter.choices().is_empty()
                    && !self.is_cut_short()
                {
                    doubts.push(format!(
                        "the data do not determine {name}: other values fit as well"
                    ));
                }
            }
        }
        if self.is_cut_short() {
            doubts.push("the budget ended before the search converged; `highlander resume` with a larger one goes on".to_owned());
        }
        doubts
    }
}

impl Minimized<'_> {
    fn is_fit(&self) -> bool {
        matches!(self.0.task(), Task::Exact(Exact::Fit(_)))
    }

    fn is_cut_short(&self) -> bool {
        matches!(self.0.state(), State::Minimize(saved) if saved.is_cut_short())
    }
}

impl Report {
    /// As in "correlations: a and b -0.98", for a fit of several parameters.
    pub fn strongest_correlations(&self) -> Option<String> {
        let all = &self.state().fit()?.correlations;
        let pairs = (0..all.len()).flat_map(|a| (a + 1..all.len()).map(move |b| (a, b)));
        let mut pairs: Vec<_> = pairs
            .filter_map(|(a, b)| Some((a, b, (*all[a].get(b)?)?)))
            .collect();
        pairs.sort_by(|one, other| other.2.abs().total_cmp(&one.2.abs()));
        let name = |at: usize| {
            self.changes
                .get(at)
                .map_or("", |change| &change.parameter.name)
        };
        let text = |&(a, b, value): &(usize, usize, f64)| {
            format!("{} and {} {}", name(a), name(b), words::signed(value, 3))
        };
        let shown: Vec<String> = pairs.iter().take(CORRELATIONS_SHOWN).map(text).collect();
        let title = if pairs.len() > shown.len() {
            "strongest correlations"
        } else {
            "correlations"
        };
        (!shown.is_empty()).then(|| format!("{title}: {}", shown.join(", ")))
    }
}

/// Of an exact function.
pub(super) fn best_score(view: RunView<'_>) -> Option<String> {
    view.state
        .score_of(&view.state.ledger().best)
        .map(words::number)
}
