//! Where a run stands, for the live display, `status` and the page.

use super::minimized::best_score;
use super::tuned::measured;
use super::words::{self, Vocabulary};
use crate::base::budget::Spent;
use crate::base::ledger::Event;
use crate::base::ledger::Faults;
use crate::base::stats::{Tally, Verdict};
use crate::chess::arena::Counters;
use crate::tune::DuelKind;

use crate::base::budget::Budget;
use crate::run::RunView;

/// The outcomes of events: the good one, then the other.
const TITLE: [&str; 2] = ["new champion", "the champion holds"];
/// The parent of `heir` rests on far more games than a challenge has.
const TITLE_ON_EVIDENCE: &str =
    "new champion, since it has more evidence for it and is not clearly behind";
const ADOPTION: [&str; 2] = ["adopted", "dropped"];
const CHECK: [&str; 2] = ["not shown weaker", "weaker than the start"];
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
            budget: Some(view.plan.budget),
            spent: view.state.ledger().spent,
            pace: view.state.ledger().pace,
        }
    }

    /// From 0 to 1.
    pub fn fraction(&self) -> Option<f64> {
        let fraction = match self.budget? {
            Budget::Count(total) => self.spent.cost.games() / total.max(1) as f64,
            Budget::Time(total) => self.spent.seconds / total.0,
        };
        Some(fraction.min(1.0))
    }

    /// As in "42%, 1m12s left".
    pub fn outlook(&self) -> Option<String> {
        let percent = (100.0 * self.fraction()?).floor();
        // Probes and games come by turns, each with a pace of its own.
        let pace = match self.spent.is_plain() {
            true => self.pace,
            false => self.spent.cost.games() / self.spent.seconds,
        };
        let left = match self.budget? {
            Budget::Count(total) => (total as f64 - self.spent.cost.games()).max(0.0) / pace,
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
        if !self.spent.is_plain() {
            text += &format!(
                ", at a cost of {}",
                words::grouped(self.spent.cost.games() as u64)
            );
        }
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
    let (state, ledger) = (view.state, view.state.ledger());
    let vocabulary = Vocabulary::of(&view.plan.task);
    let mut generation = words::grouped(ledger.generations);
    if ledger.kicks > 0 {
        generation += &format!(", after {}", words::counted(ledger.kicks, "kick"));
    }
    let champion = match state.course() {
        None => ("best score", best_score(view).unwrap_or("none yet".into())),
        Some(course) => {
            generation += match course.duel.as_ref().map(|duel| duel.kind) {
                Some(DuelKind::Challenge) => ", in a challenge",
                Some(DuelKind::Trial) => ", trying a fitted child",
                Some(DuelKind::Check) => ", in the check",
                Some(DuelKind::Proof) => ", in the proof",
                None if course.is_probing => ", probing the engine",
                None => "",
            };
            let since = format!(
                "from generation {}",
                words::grouped(course.champion.generation)
            );
            let text = match course
                .champion
                .lead()
                .and_then(|lead| vocabulary.estimate(lead))
            {
                _ if course.champion.values == view.plan.space.start() => {
                    "still the start".to_owned()
                }
                Some(lead) => format!("{lead} in challenges, {since}"),
                None => since,
            };
            ("champion", text)
        }
    };
    let mutation = match state.portrait().mutation_size {
        size if size == 0.0 || ledger.generations == 0 => "none yet".to_owned(),
        size @ 1.0..1e3 => format!("{size:.1} steps"),
        size => format!("{} steps", words::rounded(size, 2)),
    };
    let mut facts = vec![
        ("generation", generation),
        ("mutation", mutation),
        champion,
        (
            "faults",
            faults(state.faults()).unwrap_or("none".to_owned()),
        ),
    ];
    if let Some(probing) = state.probing().filter(|one| one.survey.is_some()) {
        let (probes, cost) = (
            words::grouped(probing.probes),
            vocabulary.count(probing.games() as u64),
        );
        facts.push(("probes", format!("{probes}, at the cost of {cost}")));
    }
    facts.extend(
        state
            .played()
            .and_then(|played| workers(&played.counters))
            .map(|workers| ("workers", workers)),
    );
    facts
}

/// The faults by kind, if there were any.
pub(super) fn faults(faults: &Faults) -> Option<String> {
    Some(faults.summary()?.replace('-', " "))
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
    let lead = |tally: &Tally| {
        (vocabulary.estimate(tally.lead()))
            .unwrap_or_else(|| format!("undecided in {}", vocabulary.count(2 * tally.rounds())))
    };
    let (what, result, is_good, [good, bad]) = match event {
        Event::Generation { .. } => return None,
        Event::Challenge {
            tally,
            crowned: true,
            ..
        } if tally.significance() <= 0.0 => {
            ("challenge", lead(tally), false, [TITLE_ON_EVIDENCE; 2])
        }
        Event::Survey {
            objection: Some(cause),
            ..
        } => (
            "probes:",
            cause.clone(),
            false,
            ["so there is no fitted child"; 2],
        ),
        Event::Survey { acting, .. } => {
            let found = format!(
                "{} found to act on the evaluation",
                words::counted(*acting as u64, vocabulary.weight)
            );
            (
                "probes:",
                found,
                false,
                ["and any others are left to games"; 2],
            )
        }
        Event::Challenge { tally, crowned, .. } => ("challenge", lead(tally), *crowned, TITLE),
        Event::Fit { tally, adopted } => ("fitted child", lead(tally), *adopted, ADOPTION),
        Event::Check(check) => (
            "check",
            measured(check, vocabulary, None),
            !check.refutes(),
            CHECK,
        ),
        Event::Kick => ("kick", String::new(), false, [NEW_LINE; 2]),
        Event::Proof(proof) if proof.tally.rounds() == 0 => {
            ("proof", String::new(), false, ["not played"; 2])
        }
        Event::Proof(proof) => {
            let is_proven = proof.verdict == Verdict::Improved;
            (
                "proof",
                measured(proof, vocabulary, None),
                is_proven,
                VERDICT,
            )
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
