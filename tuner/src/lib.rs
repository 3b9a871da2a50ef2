//! Highlander tunes parameters by evolution, and proves the gain.
//!
//! Most of it is used through the `highlander` command. [`Optimizer`] does the same for a closure.

mod base;
mod chess;
mod cli;
mod export;
mod formats;
mod function;
mod minimize;
mod optimizer;
mod plan;
mod report;
mod run;
mod source;
mod surrogate;
mod system;
mod texel;
mod tune;

pub use base::error::Error;
#[doc(hidden)]
pub use cli::main;
pub use optimizer::{Optimizer, Optimum};
