//! Measurements of speed and of the strategies. Each has its flags, and a result to print.

mod cases;
#[cfg(feature = "cluster")]
pub(crate) mod cluster;
pub(crate) mod games;
mod result_cache;
pub(crate) mod selection;
pub(crate) mod strategies;
