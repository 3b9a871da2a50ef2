//! What the data say about the next run.

use super::Tuned;
use crate::base::stats::Lead;
use crate::chess::game::Limit;
use crate::chess::uci::option_names::manages_time;
use crate::report::Advice;
use crate::report::changes::Change;
use crate::report::history::Challenge;
use crate::report::words::{self, counted};

/// Above this share of draws, most games say nothing of the weights.
const MANY_DRAWS: f64 = 0.7;
const FEWEST_GAMES: u64 = 200;
/// Challenges with fewer rounds than this between them show no trend, whatever their interval.
const FEWEST_ROUNDS: u64 = 100;

impl Tuned<'_> {
    pub(super) fn all_advice(&self) -> Vec<Advice> {
        [
            self.trend(),
            self.probes(),
            self.faults(),
            self.bounds(),
            self.idle_weights(),
            self.clock_weights(),
            self.draws(),
            self.book(),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn trend(&self) -> Option<Advice> {
        let (state, vocabulary) = (self.course, self.vocabulary);
        let half = self.history.challenges.last()?.count / 2;
        let is_late = |challenge: &&Challenge| challenge.count > half;
        let late: Vec<_> = self.history.challenges.iter().filter(is_late).collect();
        if late.len() < 2 || late.len() == self.history.challenges.len() {
            return None;
        }
        let crowned = late.iter().filter(|challenge| challenge.crowned);
        // Every challenge adds its noise, since a lucky loser would have been counted too.
        let gain = Lead {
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
        } else if self.saved.state().portrait().has_converged
            || state.ledger.kicks > state.champion.cycle + 1
        {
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
                format!(
                    "The challenges of the second half are too short to tell climbing from converged. {}",
                    self.prospect()
                ),
            )
        };
        Some(Advice { title, text })
    }

    /// Whether going on is likely to pay, when the challenges cannot tell.
    fn prospect(&self) -> &'static str {
        match self.proof().map(|proof| proof.tally.lead()) {
            Some(lead) if lead.value > lead.error => {
                "A run that gained this clearly is likely to gain more, though less, in as long again."
            }
            Some(_) => {
                "With no clear gain so far, as long again is unlikely to pay; it takes a budget several times as large, or fewer of them to tune."
            }
            None => "A longer run has longer ones.",
        }
    }

    fn probes(&self) -> Option<Advice> {
        let probing = self.saved.state().probing()?;
        let share = 100.0 * probing.games() / self.course.ledger.spent.cost.games().max(1.0);
        let [acting, others] = probing.names(&self.saved.plan.space);
        let (title, found) = match (&probing.objection, others.is_empty()) {
            (Some(cause), _) => ("No fitted child", format!("It was given up, since {cause}")),
            _ if acting.is_empty() => return None,
            (None, true) => (
                "Fitted child",
                "Every weight acts on the evaluation, and was fitted".to_owned(),
            ),
            (None, false) => (
                "Fitted child",
                format!(
                    "Fitted as terms of the evaluation: {}. Left to games: {}",
                    words::some_of(&acting),
                    words::some_of(&others)
                ),
            ),
        };
        Some(Advice {
            title,
            text: format!("{found}. Probes took {share:.1}% of the cost."),
        })
    }

    /// Whether the weight looks like one of time management, in games that had no clock.
    fn needs_clock(&self, change: &Change) -> bool {
        let has_clock = matches!(self.limit(), None | Some(Limit::Clock(_)));
        !has_clock && change.is_unknown() && manages_time(&change.parameter.name)
    }

    fn clock_weights(&self) -> Option<Advice> {
        let names = self.names_of(|change| self.needs_clock(change));
        (!names.is_empty()).then(|| Advice {
            title: "Needs a clock",
            text: format!("{}. Time management acts only on a clock, so these games say nothing of it: give a target such as tc=10+0.1, or --skip.", words::some_of(&names)),
        })
    }

    /// A function's failures are among its doubts.
    fn faults(&self) -> Option<Advice> {
        let faults = (self.task().games())
            .and(crate::report::progress::faults(self.saved.state().faults()))?;
        Some(Advice {
            title: "Faults",
            text: format!(
                "{faults}. A fault loses its game, and so steers the tuning; faults.log has what it takes to repeat each."
            ),
        })
    }

    fn idle_weights(&self) -> Option<Advice> {
        let idle = self.names_of(|change| change.is_unknown() && !self.needs_clock(change));
        (!idle.is_empty()).then(|| Advice {
            title: "Without effect",
            text: format!(
                "{}. No search was seen to depend on {}, so nothing is known of a better value.",
                words::some_of(&idle),
                if idle.len() == 1 { "it" } else { "them" }
            ),
        })
    }

    fn draws(&self) -> Option<Advice> {
        let counters = &self.saved.state().played()?.counters;
        let games = counters.whole_games();
        let share = counters.draws as f64 / games as f64;
        (games >= FEWEST_GAMES && share > MANY_DRAWS).then(|| Advice {
            title: "Too many draws",
            text: format!("{:.0}% of the games were drawn. Less balanced openings (--book) or a lower limit make each game tell more.", 100.0 * share),
        })
    }

    fn book(&self) -> Option<Advice> {
        let extended = self.saved.state().played()?.counters.extended_openings;
        (extended > 0).then(|| Advice {
            title: "The book ran out",
            text: format!(
                "Random moves were added to its lines to make {}, which may be lopsided. `highlander book --count {}` makes a larger book.",
                counted(extended, "opening"),
                self.course.ledger.spent.count.next_multiple_of(1000)
            ),
        })
    }
}
