//! Runs a strategy on simulated landscapes, with the whole budget spent on tuning.

use super::{Results, Strategy};
use crate::base::streams::{Purpose, stream};
use crate::tune::landscape::Landscape;

/// Plays whole generations for as long as they fit into `pairs`.
#[cfg(test)]
pub(crate) fn rehearse(
    strategy: &mut dyn Strategy,
    landscape: &Landscape,
    pairs: usize,
    seed: u64,
) {
    rehearse_on_ladder(strategy, &[(landscape, 1.0)], pairs, seed);
}

/// Each rung has its landscape, and the cost of a pair there.
pub(crate) fn rehearse_on_ladder(
    strategy: &mut dyn Strategy,
    rungs: &[(&Landscape, f64)],
    pairs: usize,
    seed: u64,
) {
    let mut breeding = stream(seed, Purpose::Breeding, 0, 0);
    let mut chance = stream(seed, Purpose::Simulation, 0, 0);
    let mut spent = 0.0;
    loop {
        let generation = strategy.ask(spent / pairs as f64, &mut breeding);
        let (landscape, cost) = rungs[strategy.rung()];
        spent += cost * generation.pairings.len() as f64;
        if spent > pairs as f64 {
            return;
        }
        let scores = landscape.play(&generation.candidates, &generation.pairings, &mut chance);
        strategy.tell(&generation, &Results::Pairs(scores));
    }
}
