//! The journal, sorted by what it tells of.

use crate::base::ledger::{Entry, Event};
use crate::base::stats::Lead;
use crate::base::stats::Proof;

/// A place in a run: the games or evaluations so far, and a value there.
pub(super) type Point = [f64; 2];

pub(super) struct Challenge {
    pub count: u64,
    pub rounds: u64,
    /// The challenger's lead over the champion.
    pub lead: Lead,
    pub crowned: bool,
    /// The champion's lead over the start, afterwards, with the noise of all its links.
    pub standing: Lead,
}

#[derive(Default)]
pub(super) struct History {
    pub mutation_sizes: Vec<Point>,
    /// The best so far of an exact function.
    pub scores: Vec<Point>,
    /// The count, and the parent's values then.
    pub parents: Vec<(u64, Vec<f64>)>,
    pub challenges: Vec<Challenge>,
    pub kicks: Vec<u64>,
    /// The counts at which a fitted child became the parent.
    pub adoptions: Vec<u64>,
    pub proofs: Vec<(u64, Proof)>,
    /// Every entry but the generations.
    pub events: Vec<Entry>,
}

impl History {
    pub fn standing_error(&self) -> f64 {
        self.challenges
            .last()
            .map_or(0.0, |last| last.standing.error)
    }

    pub fn add(&mut self, entry: Entry) {
        let count = entry.count;
        if !matches!(entry.event, Event::Generation { .. }) {
            self.events.push(entry.clone());
        }
        match entry.event {
            Event::Generation {
                mutation_size,
                parent,
                value,
                ..
            } => {
                self.scores.extend(value.map(|value| [count as f64, value]));
                self.mutation_sizes
                    .extend((mutation_size > 0.0).then_some([count as f64, mutation_size]));
                self.parents.extend(parent.map(|parent| (count, parent)));
            }
            Event::Challenge {
                tally,
                crowned,
                standing,
            } => {
                let lead = tally.lead();
                let error = libm::hypot(
                    self.standing_error(),
                    if crowned { lead.error } else { 0.0 },
                );
                let standing = Lead {
                    value: standing,
                    error,
                };
                self.challenges.push(Challenge {
                    count,
                    rounds: tally.rounds(),
                    lead,
                    crowned,
                    standing,
                });
            }
            Event::Survey { .. } | Event::Check(_) => {}
            Event::Kick => self.kicks.push(count),
            Event::Fit { adopted, .. } => self.adoptions.extend(adopted.then_some(count)),
            Event::Proof(proof) => self.proofs.push((count, proof)),
        }
    }
}

/// At most `most` of `items`, evenly chosen, with the first and the last among them.
pub(super) fn thinned<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let kept = items.len().min(most);
    (0..kept).map(move |index| &items[index * (items.len() - 1) / (kept - 1).max(1)])
}
