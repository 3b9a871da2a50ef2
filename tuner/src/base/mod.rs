//! What every other module speaks of: errors, stopping, chance, parameters, statistics and budgets.

pub(crate) mod budget;
pub(crate) mod error;
pub(crate) mod ledger;
pub(crate) mod penalties;
pub(crate) mod space;
pub(crate) mod span;
pub(crate) mod stats;
pub(crate) mod stop;
pub(crate) mod stored;
pub(crate) mod streams;
#[cfg(test)]
pub(crate) mod testing;
