//! What is said of a run that measures a function, and plays no chess.

use super::Report;
use super::words;
use crate::run::RunView;

const CORRELATIONS_SHOWN: usize = 6;

impl Report {
    pub(super) fn exact_verdict(&self) -> String {
        let (view, name) = (self.view(), self.vocabulary.score);
        let spent = self.vocabulary.count(view.state.spent.count);
        let start = view.counters.score_of(&view.plan.space.start());
        match (start.map(words::number), best_score(view)) {
            (_, None) => format!("After {spent} there is no {name} yet."),
            (_, Some(best)) if self.champion_is_start() => {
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

    /// The means of a noisy function's two sides in the proof.
    pub(super) fn proof_scores(&self) -> Option<String> {
        let score =
            |values: &[f64]| Some(words::rounded(self.saved.counters().score_of(values)?, 4));
        let (champion, start) = (
            score(&self.state().champion.values)?,
            score(&self.saved.plan.space.start())?,
        );
        Some(format!(
            "The champion's mean score was {champion}, and the start's {start}."
        ))
    }

    /// As in "correlations: a and b -0.98", for a fit of several parameters.
    pub fn strongest_correlations(&self) -> Option<String> {
        let all = &self.saved.counters().fit.as_ref()?.correlations;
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

    /// What the user should know before trusting a function's result.
    pub fn doubts(&self) -> Vec<String> {
        let counters = self.saved.counters();
        let mut doubts = Vec::new();
        if let Some(faults) = counters
            .fault_summary()
            .filter(|_| self.task().games().is_none())
        {
            doubts.push(format!("some evaluations failed: {faults}"));
        }
        if let Some(fit) = &counters.fit {
            let lines: Vec<String> = fit.outliers.iter().map(usize::to_string).collect();
            if !lines.is_empty() {
                let lines = words::some_of(&lines.iter().map(String::as_str).collect::<Vec<_>>());
                doubts.push(format!(
                    "the table's rows on these lines count for little, as outliers: {lines}"
                ));
            }
            for (change, error) in self.changes.iter().zip(&fit.standard_errors) {
                let (parameter, name) = (&change.parameter, &change.parameter.name);
                if [parameter.min, parameter.max].contains(&change.result) {
                    doubts.push(format!(
                        "{name} is at its bound, which the standard errors ignore"
                    ));
                } else if error.is_none() && fit.degrees_of_freedom > 0 {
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

    pub(super) fn is_cut_short(&self) -> bool {
        self.task().is_exact()
            && self.state().finished
            && self.state().kicks == 0
            && self.state().idle == 0
            && !self.has_converged
    }
}

/// Of an exact function.
pub(super) fn best_score(view: RunView<'_>) -> Option<String> {
    view.counters.score_of(&view.state.best).map(words::number)
}
