//! Highlander tunes parameters by evolution, and proves the gain.
//!
//! Most of it is used through the `highlander` command. [`Optimizer`] does the same for a closure.

mod arena;
mod bench;
mod check;
mod cli;
mod config;
mod error;
mod export;
mod formats;
mod game;
mod method;
mod objective;
mod offline_fit;
mod openings;
mod optimizer;
mod plan;
mod probing;
mod process;
mod regression;
mod report;
mod run;
mod slopes;
mod space;
mod stats;
mod stop;
mod store;
mod strategy;
mod streams;
mod suite;
#[cfg(test)]
mod testing;
mod texel;

#[doc(hidden)]
pub use cli::main;
pub use error::Error;
pub use optimizer::{Optimizer, Optimum};
