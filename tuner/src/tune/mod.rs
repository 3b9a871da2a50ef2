//! Tuning by noisy comparisons, all in memory: generations, challenges, kicks, fitted children and proofs.

mod champion;
mod course;
mod crosstable;
mod duels;
mod frugal;
mod judge;
pub(crate) mod landscape;
mod noisy;
mod price;
mod proof;
mod schedule;
mod short_games;
#[cfg(test)]
mod simulated_tests;
pub(crate) mod strategy;
mod tournament;
mod tuning;

pub(crate) use champion::Champion;
pub(crate) use course::Course;
pub(crate) use crosstable::Crosstable;
pub(crate) use duels::{Duel, DuelKind};
pub(crate) use judge::{Judge, Judged};
pub(crate) use noisy::{Noise, Noisy};
pub(crate) use proof::OpenProof;
pub(crate) use schedule::{Schedule, provable_gain};
pub(crate) use tournament::{Played, Terms, Tournament};
pub(crate) use tuning::{Saved, Tuning};
