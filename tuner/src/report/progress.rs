//! Where a run stands, for the live display, `status` and the page.

use super::function::best_score;
use super::verdict::measured;
use super::words::{self, Vocabulary};
use crate::config::Budget;
use crate::method::Event;
use crate::method::{DuelKind, Spent};
use crate::objective::Counters;
use crate::plan::Task;
use crate::run::RunView;
use crate::stats::{Tally, Verdict};

/// The outcomes of events: the good one, then the other.
const TITLE: [&str; 2] = ["new champion", "the champion holds"];
const ADOPTION: [&str; 2] = ["adopted", "dropped"];
const VERDICT: [&str; 2] = ["improved", "unproven"];
const NEW_LINE: &str = "a new line starts near the champion";

/// A label, and its text.
pub(crate) type Fact = (&'static str, String);

/// How much of a budget has gone, and how fast.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BudgetUse {
    pub vocabulary: Vocabulary,
    /// None for a sequential test, which ends when it has seen enough.
    pub budget: Option<Budget>,
    pub spent: Spent,
    /// Games, or evaluations, a second; zero while that is unknown.
    pub pace: f64,
}

impl BudgetUse {
    pub fn of(view: RunView<'_>) -> Self {
        Self {
            vocabulary: Vocabulary::of(&view.plan.task),
            budget: Some(view.plan.budget()),
            spent: view.state.spent,
            pace: view.state.pace,
        }
    }

    /// From 0 to 1.
    pub fn fraction(&self) -> Option<f64> {
        let fraction = match self.budget? {
            Budget::Count(total) => self.spent.count as f64 / total.max(1) as f64,
            Budget::Time(total) => self.spent.seconds / total.0,
        };
        Some(fraction.min(1.0))
    }

    /// As in "42%, 1m12s left".
    pub fn outlook(&self) -> Option<String> {
        let percent = (100.0 * self.fraction()?).floor();
        let left = match self.budget? {
            Budget::Count(total) => total.saturating_sub(self.spent.count) as f64 / self.pace,
            Budget::Time(total) => total.0 - self.spent.seconds,
        };
        Some(match left.is_finite() {
            true => format!("{percent}%, {} left", words::duration(left)),
            false => format!("{percent}%"),
        })
    }

    /// As in "games: 6,720 of 16,000, 131/s".
    pub fn fact(&self) -> Fact {
        let mut text = words::grouped(self.spent.count);
        if let Some(Budget::Count(total)) = self.budget {
            text += &format!(" of {}", words::grouped(total));
        }
        if self.pace > 0.0 {
            text += &format!(", {}", words::rate(self.pace));
        }
        (self.vocabulary.unit, text)
    }
}

/// All that there is to say beside the used.
pub(crate) fn facts(view: RunView<'_>) -> Vec<Fact> {
    let (state, counters) = (view.state, view.counters);
    let vocabulary = Vocabulary::of(&view.plan.task);
    let mut generation = words::grouped(state.generations);
    if state.kicks > 0 {
        generation += &format!(", after {}", words::counted(state.kicks, "kick"));
    }
    generation += match state.duel.as_ref().map(|duel| duel.kind) {
        Some(DuelKind::Challenge) => ", in a challenge",
        Some(DuelKind::Trial) => ", trying a fitted child",
        Some(DuelKind::Proof) => ", in the proof",
        None => "",
    };
    let (bred, gain) = (state.champion.generation, state.champion.standing);
    let (gain, when) = (vocabulary.gain(gain), words::grouped(bred));
    let estimate = format!("{gain} (estimate), from generation {when}");
    let champion = match (&view.plan.task, bred) {
        (Task::Exact(_), _) => ("best score", best_score(view).unwrap_or("none yet".into())),
        (_, 0) => ("champion", "still the start".to_owned()),
        (_, _) => ("champion", estimate),
    };
    let mutation = match view.mutation_size {
        _ if state.generations == 0 => "none yet".to_owned(),
        size @ 1.0..1e3 => format!("{size:.1} steps"),
        size => format!("{} steps", words::rounded(size, 2)),
    };
    let mut facts = vec![
        ("generation", generation),
        ("mutation", mutation),
        champion,
        ("faults", faults(counters).unwrap_or("none".to_owned())),
    ];
    facts.extend(workers(counters).map(|workers| ("workers", workers)));
    facts
}

/// The faults by kind, if there were any.
pub(super) fn faults(counters: &Counters) -> Option<String> {
    Some(counters.fault_summary()?.replace('-', " "))
}

/// The workers and their rates, if there were any.
pub(crate) fn workers(counters: &Counters) -> Option<String> {
    let workers = counters.workers.iter();
    let rates: Vec<_> = workers
        .map(|worker| format!("{} {}", worker.name, words::rate(worker.games_per_second)))
        .collect();
    (!rates.is_empty()).then(|| rates.join(", "))
}

/// An event in words.
pub(crate) struct News {
    pub what: &'static str,
    /// The result of its games; empty if it had none.
    pub result: String,
    pub outcome: &'static str,
    /// Whether it brought the run forward.
    pub is_good: bool,
}

/// None for a generation, which is no news.
pub(crate) fn news(event: &Event, vocabulary: Vocabulary) -> Option<News> {
    let lead = |tally: &Tally| vocabulary.lead(tally.lead());
    let (what, result, is_good, [good, bad]) = match event {
        Event::Generation { .. } => return None,
        Event::Challenge { tally, crowned, .. } => ("challenge", lead(tally), *crowned, TITLE),
        Event::Fit { tally, adopted } => ("fitted child", lead(tally), *adopted, ADOPTION),
        Event::Kick => ("kick", String::new(), false, [NEW_LINE; 2]),
        Event::Proof(proof) if proof.tally.rounds() == 0 => {
            ("proof", String::new(), false, ["not played"; 2])
        }
        Event::Proof(proof) => {
            let is_proven = proof.verdict == Verdict::Improved;
            ("proof", measured(proof, vocabulary), is_proven, VERDICT)
        }
    };
    let outcome = if is_good { good } else { bad };
    Some(News {
        what,
        result,
        outcome,
        is_good,
    })
}
