//! How a budget is spent, all in memory: generations, challenges, kicks, fitted children and proofs.

mod champion;
mod driver;
mod duels;
mod events;
mod exact;
mod fitted;
mod proof;
mod rungs;
mod schedule;
#[cfg(test)]
mod simulated_tests;
mod state;

pub(crate) use champion::Champion;
pub(crate) use driver::{Driver, Snapshot, Work};
pub(crate) use duels::{Duel, DuelKind};
pub(crate) use events::{Crosstable, Entry, Event};
pub(crate) use fitted::{Fitter, Kept, Probing, Round, Stock, Window};
pub(crate) use proof::{OpenProof, Proof};
pub(crate) use schedule::provable_gain;
pub(crate) use state::{BudgetPeriod, RunState, Spent};
