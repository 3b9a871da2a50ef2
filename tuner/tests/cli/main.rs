//! Tests of the `highlander` command, as a user would run it.

#[cfg(unix)]
mod belief;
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
mod kept_match;
mod kinds;
mod least_squares;
#[cfg(unix)]
mod leftovers;
mod outputs;
mod overnight;
#[cfg(unix)]
mod persistent;
mod play;
mod preflight;
mod probes;
mod real_engines;
mod report;
#[cfg(unix)]
mod requirements;
#[cfg(unix)]
mod simulator;
#[cfg(unix)]
mod source;
mod suite;
mod target;
mod texel;
mod trust;
mod tune;
#[cfg(target_os = "linux")]
mod wine;
#[cfg(all(unix, feature = "cluster"))]
mod workers;
