//! Tells an engine that fails all the time from one that fails with some values.

use super::{PairJob, PairResult};
use crate::base::error::{Error, Result};
use crate::chess::game::{Fault, FaultKind};

/// Faults in a row, with no player of that engine getting through a pair unharmed.
const HOPELESS: u32 = 48;
/// Faults in a row with no game played to its end. Twins can put one bad player in every pair of
/// a generation, so this is much larger.
const ENDLESS: u32 = 2000;
/// A stall takes long, and counts as this many faults.
const STALL: u32 = 4;

pub(super) struct Health {
    streak_by_engine: Vec<u32>,
    unfinished_streak: u32,
}

impl Health {
    pub fn new(engines: usize) -> Self {
        Self {
            streak_by_engine: vec![0; engines],
            unfinished_streak: 0,
        }
    }

    /// Fails once there is no point in going on.
    pub fn check(&mut self, job: &PairJob, result: &PairResult) -> Result<()> {
        let weight = |fault: &Fault| {
            if fault.kind == FaultKind::Stall {
                STALL
            } else {
                1
            }
        };
        let mut harm = [0; 2];
        for (game, points) in result.0.iter().zip(result.half_points_by_game()) {
            let Some(fault) = &game.fault else {
                self.unfinished_streak = 0;
                continue;
            };
            self.unfinished_streak += weight(fault);
            if points != 1 {
                harm[usize::from(points == 2)] += weight(fault);
            }
        }
        for (entrant, harm) in job.players.iter().zip(harm) {
            self.streak_by_engine[entrant.engine] += harm;
        }
        for (entrant, _) in job.players.iter().zip(harm).filter(|(_, harm)| *harm == 0) {
            self.streak_by_engine[entrant.engine] = 0;
        }
        let is_hopeless = self.unfinished_streak >= ENDLESS
            || self
                .streak_by_engine
                .iter()
                .any(|&streak| streak >= HOPELESS);
        match result.0.iter().find_map(|game| game.fault.as_ref()) {
            Some(fault) if is_hopeless => Err(Error::failure(format!(
                "the engine fails in every game; the last was a {fault}"
            ))),
            _ => Ok(()),
        }
    }
}
