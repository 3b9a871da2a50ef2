//! Whole runs through the real driver, on landscapes whose true Elo is known.

mod search;
mod verdicts;

use super::schedule::Schedule;
use super::{DuelKind, Judge, Judged, Tuning};
use crate::base::budget::Budget;
use crate::base::budget::{Cost, Spent};
use crate::base::error::Result;
use crate::base::ledger::Event;
use crate::base::space::{Effect, Parameter, Space};
use crate::base::span::Span;
use crate::base::stats::{Length, Pentanomial, Tally, Verdict};
use crate::base::streams::{Purpose, Stream, stream};
use crate::tune::landscape::{Landscape, Terrain};
use crate::tune::strategy::{self, Generation, Kind, Results, Settings};

const RUNS: u64 = 400;
const GAMES_ALONE: Landscape = Landscape {
    axes: Vec::new(),
    draw_rate: 0.2,
    errors_drown: false,
};

/// Games between players whose true strength is `elo`.
struct Simulation<F> {
    elo: F,
    /// What is left of a lead at the limit of the check.
    at_check: f64,
    chance: Stream,
}

impl<F: Fn(&[f64]) -> f64> Judge for Simulation<F> {
    fn score(&mut self, generation: &Generation, spent: &mut Spent) -> Result<Results> {
        spent.add(2 * generation.pairings.len() as u64, Cost::ONE);
        let elo: Vec<f64> = generation
            .candidates
            .iter()
            .map(|values| (self.elo)(values))
            .collect();
        let play =
            |&(a, b): &(usize, usize)| GAMES_ALONE.play_pair(elo[a] - elo[b], &mut self.chance);
        Ok(Results::Pairs(
            generation.pairings.iter().map(play).collect(),
        ))
    }

    fn duel(
        &mut self,
        sides: [&[f64]; 2],
        rounds: u64,
        kind: DuelKind,
        spent: &mut Spent,
    ) -> Result<Tally> {
        spent.add(2 * rounds, Cost::ONE);
        let kept = if kind == DuelKind::Check {
            self.at_check
        } else {
            1.0
        };
        let lead = kept * ((self.elo)(sides[0]) - (self.elo)(sides[1]));
        let mut pairs = Pentanomial::default();
        for _ in 0..rounds {
            pairs.record((4.0 * GAMES_ALONE.play_pair(lead, &mut self.chance)) as u8);
        }
        Ok(Tally::Pairs(pairs))
    }

    fn end_duel(&mut self, _: DuelKind, _: &Tally) -> Result<()> {
        Ok(())
    }

    fn save(&self) -> Judged {
        unreachable!("a simulated run is never saved")
    }
}

fn tuning(
    kind: Kind,
    settings: &Settings,
    space: &Space,
    elo: impl Fn(&[f64]) -> f64 + 'static,
    games: u64,
    seed: u64,
) -> Tuning {
    let chance = stream(seed, Purpose::Simulation, 0, 0);
    let schedule = Schedule {
        budget: Budget::Count(games),
        generation_cost: 2 * strategy::pairs_per_generation(kind, settings) as u64,
        kicks: settings.kicks,
        has_proof: true,
        check: None,
    };
    let strategy = strategy::build(kind, space, settings).unwrap();
    Tuning::new(
        strategy,
        Box::new(Simulation {
            elo,
            at_check: 1.0,
            chance,
        }),
        schedule,
        space.start(),
        seed,
    )
}

fn finish(run: &mut Tuning) {
    while !run.is_done() {
        run.step().unwrap();
    }
}

fn line(weights: usize) -> Space {
    Space(vec![Parameter::real("w", 0.0, -25.0, 25.0); weights])
}
