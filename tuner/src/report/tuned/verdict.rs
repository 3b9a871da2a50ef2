//! Is it stronger, and how sure is that?

use super::Tuned;
use crate::base::stats::Proof;
use crate::base::stats::{Lead, Verdict};
use crate::chess::game::Limit;
use crate::report::Status;
use crate::report::words::{self, Vocabulary};

/// Up to these, a limit is far below any at which engines are meant to play.
const LOW_NODES: u64 = 20_000;
const LOW_DEPTH: u32 = 8;
const LOW_MILLISECONDS: u128 = 20;

impl Tuned<'_> {
    /// That of the run's challenges and its own proof.
    pub fn limit(&self) -> Option<Limit> {
        self.task().games().map(|games| games.rules.limit)
    }

    /// A far higher limit to check at, if the run has a low one and no target.
    pub(super) fn higher_limit(&self) -> Option<Limit> {
        match self
            .limit()
            .filter(|_| self.saved.plan.config().target.is_none())?
        {
            Limit::Nodes(nodes @ ..=LOW_NODES) => Some(Limit::Nodes(16 * nodes)),
            Limit::Depth(depth @ ..=LOW_DEPTH) => Some(Limit::Depth(depth + 4)),
            Limit::MoveTime(time) if time.as_millis() <= LOW_MILLISECONDS => {
                Some(Limit::MoveTime(16 * time))
            }
            _ => None,
        }
    }

    /// The verdict in one sentence.
    pub(super) fn sentence(&self) -> String {
        let (state, vocabulary) = (self.course, self.vocabulary);
        let spent = vocabulary.count(state.ledger.spent.count);
        let at = self
            .limit()
            .map(|limit| format!(" at {limit}"))
            .unwrap_or_default();
        let Some(proof) = self.proof() else {
            return match self.champion_is_start() {
                true => format!("After {spent} the champion is still the start."),
                false if state.current_proof().is_some() => {
                    format!("After {spent} the champion is still that of the last proof.")
                }
                false => match (state.champion.lead()).and_then(|lead| {
                    vocabulary.estimate(Lead {
                        error: self.history.standing_error(),
                        ..lead
                    })
                }) {
                    Some(lead) => format!(
                        "After {spent} the champion's lead over the start is estimated at {lead}{at}, which no proof has tested yet."
                    ),
                    None => format!(
                        "After {spent} no proof has tested the champion against the start yet."
                    ),
                },
            };
        };
        if self.champion_is_start() && proof.tally.rounds() == 0 {
            return format!(
                "In {spent} no challenger took the title from the start{at}, so there was nothing to prove."
            );
        }
        if proof.tally.rounds() == 0 {
            return format!("The budget of {spent} left no room for a proof of the champion{at}.");
        }
        let (lead, measured) = (
            proof.tally.lead(),
            measured(proof, vocabulary, self.limit()),
        );
        match proof.verdict {
            Verdict::Improved => format!("The champion beats the start: {measured}."),
            Verdict::Unproven if lead.value + lead.error < 0.0 => {
                format!("The champion did worse than the start: {measured}.")
            }
            Verdict::Unproven
                if lead.value > lead.error && state.refutation(proof.generation).is_some() =>
            {
                format!("The champion scored {measured}, but lost another match against the start.")
            }
            Verdict::Unproven if lead.value > lead.error => format!(
                "The champion scored {measured}, which was not clear enough for this proof."
            ),
            Verdict::Unproven => {
                format!("The champion scored {measured}, which cannot be told from no gain.")
            }
        }
    }

    /// How sure the verdict is, and what best.toml holds.
    pub(super) fn notes(&self) -> Vec<String> {
        let (state, vocabulary) = (self.course, self.vocabulary);
        let mut notes = Vec::new();
        if let Some(proof) = self.proof().filter(|proof| proof.tally.rounds() > 0) {
            let lead = proof.tally.lead();
            let games = self.task().games();
            let source = games.map_or("", |_| " on openings");
            notes.push(format!(
                "The 95% interval is {}, from {}{source} that tuning never saw.",
                vocabulary.interval(lead),
                vocabulary.unit
            ));
            notes.extend(self.proof_scores());
            let check = state
                .checks
                .iter()
                .rfind(|check| check.generation == proof.generation);
            notes.extend(check.map(|check| {
                format!(
                    "On a longer clock it scored {}.",
                    measured(check, vocabulary, None)
                )
            }));
            if let (Some(games), Some(_)) = (games, &proof.limit) {
                notes.push(format!(
                    "The run itself was tuned at {}.",
                    games.rules.limit
                ));
            }
            if self.higher_limit().is_some() && state.proofs.iter().all(|one| one.limit.is_none()) {
                notes.push("It has no check at a higher limit, where a gain can turn into a loss; --target tunes for the limit at which the engine really plays.".to_owned());
            }
            if proof.verdict == Verdict::Unproven && lead.value > lead.error {
                notes.push(self.why_not_enough(proof));
            }
        }
        if self.status() != Status::Improved {
            notes.push(self.what_best_holds());
        }
        match (
            self.proof().is_some(),
            state.ledger.finished,
            self.is_running,
        ) {
            (true, true, true) => {
                notes.push("Another process is at work on the run now.".to_owned())
            }
            (true, false, _) => {
                notes.push("The run was stopped with some of its budget left.".to_owned())
            }
            _ => {}
        }
        notes
    }

    /// The means of a noisy function's two sides in the proof.
    fn proof_scores(&self) -> Option<String> {
        let score = |values: &[f64]| Some(words::rounded(self.saved.state().score_of(values)?, 4));
        let (champion, start) = (
            score(&self.course.champion.values)?,
            score(&self.saved.plan.space.start())?,
        );
        Some(format!(
            "The champion's mean score was {champion}, and the start's {start}."
        ))
    }

    /// Why a proof failed although its interval lies above zero.
    fn why_not_enough(&self, proof: &Proof) -> String {
        if let Some(lost) = self.course.refutation(proof.generation) {
            let lost = measured(lost, self.vocabulary, self.limit());
            return format!(
                "It lies above zero, but the same champion scored {lost}, and only a proof at that limit overturns that."
            );
        }
        if proof.shows_gain() {
            return "It lies above zero, but the sequential test found less than the gain that it was asked for.".to_owned();
        }
        format!(
            "It lies above zero, but all proofs of a run share one error budget, so that trying often cannot buy a verdict: this one needed a {}% interval above zero.",
            words::rounded(100.0 - 200.0 * proof.risk, 6)
        )
    }

    fn what_best_holds(&self) -> String {
        let state = self.course;
        let Some(earlier) = state.last_success() else {
            return match self.champion_is_start() {
                true => "best.toml holds the start's values.".to_owned(),
                false => "best.toml holds the start's values; the champion is in candidate.toml."
                    .to_owned(),
            };
        };
        let measured = measured(earlier, self.vocabulary, self.limit());
        match state.ledger.best == state.champion.values {
            true => format!(
                "best.toml keeps this champion, which passed an earlier proof with {measured}."
            ),
            false => format!(
                "best.toml keeps the champion of generation {}, which was proven with {measured}; the new one is in candidate.toml.",
                earlier.generation
            ),
        }
    }
}

/// As in "+40 ± 12 Elo in 2,000 games at depth 4".
pub(in crate::report) fn measured(
    proof: &Proof,
    vocabulary: Vocabulary,
    usual: Option<Limit>,
) -> String {
    let limit = (proof.limit.clone()).or(usual.map(|limit| limit.to_string()));
    let limit = limit.map(|limit| format!(" at {limit}"));
    let lead = vocabulary.lead(proof.tally.lead());
    let count = vocabulary.count(2 * proof.tally.rounds());
    format!("{lead} in {count}{}", limit.unwrap_or_default())
}
