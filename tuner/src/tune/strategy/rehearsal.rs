//! Runs a strategy on simulated landscapes, with the whole budget spent on tuning.

use super::{Results, Strategy};
use crate::base::streams::{Purpose, stream};
use crate::tune::landscape::Landscape;

/// Plays whole generations for as long as they fit into `pairs`.
pub(crate) fn rehearse(
    strategy: &mut dyn Strategy,
    landscape: &Landscape,
    pairs: usize,
    seed: u64,
) {
    let mut breeding = stream(seed, Purpose::Breeding, 0, 0);
    let mut chance = stream(seed, Purpose::Simulation, 0, 0);
    let mut spent = 0;
    loop {
        let generation = strategy.ask(spent as f64 / pairs as f64, &mut breeding);
        spent += generation.pairings.len();
        if spent > pairs {
            return;
        }
        let scores = landscape.play(&generation.candidates, &generation.pairings, &mut chance);
        strategy.tell(&generation, &Results::Pairs(scores));
    }
}
