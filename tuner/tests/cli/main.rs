//! Tests of the `highlander` command, as a user would run it.

mod bench;
mod changes;
mod check;
mod chess960;
#[cfg(all(unix, feature = "cluster"))]
mod cluster;
#[cfg(unix)]
mod command;
mod common;
mod dialects;
mod evidence;
mod faults;
mod fit;
mod fixtures;
mod imports;
mod kinds;
#[cfg(unix)]
mod leftovers;
mod outputs;
mod overnight;
mod play;
mod preflight;
mod public_api;
mod real_engines;
mod report;
mod suite;
mod texel;
mod tune;
#[cfg(target_os = "linux")]
mod wine;
