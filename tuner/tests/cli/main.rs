//! Tests of the `highlander` command, as a user would run it.

mod bench;
mod changes;
mod check;
#[cfg(all(unix, feature = "cluster"))]
mod cluster;
#[cfg(unix)]
mod command;
mod common;
mod faults;
mod fit;
mod fixtures;
mod imports;
mod outputs;
mod overnight;
mod preflight;
mod public_api;
mod real_engines;
mod report;
mod suite;
mod texel;
mod tune;
