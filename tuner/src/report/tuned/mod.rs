//! What is said of a run of tuning.

mod advice;
mod next;
mod verdict;

use super::{Account, Advice, Report, Step};
use crate::tune::Course;

pub(super) use verdict::measured;

pub(super) struct Tuned<'a> {
    pub report: &'a Report,
    pub course: &'a Course,
}

impl std::ops::Deref for Tuned<'_> {
    type Target = Report;

    fn deref(&self) -> &Report {
        self.report
    }
}

impl Account for Tuned<'_> {
    fn verdict(&self) -> String {
        self.sentence()
    }

    fn qualifications(&self) -> Vec<String> {
        self.notes()
    }

    fn headline(&self) -> Option<String> {
        match self.proof().filter(|proof| proof.tally.rounds() > 0) {
            Some(proof) => Some(self.vocabulary.lead(proof.tally.lead())),
            None => self.ledger().finished.then(|| "No gain shown".to_owned()),
        }
    }

    fn advice(&self) -> Vec<Advice> {
        self.all_advice()
    }

    fn next_steps(&self) -> Vec<Step> {
        self.steps()
    }
}
