//! What is being optimized: scores a generation, and a duel.

mod command;
mod counters;
mod formula;
mod function;
mod measured;
mod penalties;
mod record;
mod simulator;
mod tournament;

use crate::base::error::{Error, Result};
use crate::base::stats::Tally;
use crate::chess::game::Fault;
use crate::chess::probing::{ProbeJob, ProbeResult};
use crate::strategy::{Generation, Results};
use crate::texel::Sample;
pub(crate) use command::Program;
pub(crate) use counters::Counters;
pub(crate) use formula::Residuals;
pub(crate) use function::{Failure, Function};
pub(crate) use measured::{Goal, Measured, MeasuredState, Measurement};
pub(crate) use record::Record;
pub(crate) use simulator::Simulator;
pub(crate) use tournament::{Tournament, TournamentState};

/// All that an objective needs to go on exactly, but for its counters.
#[derive(Clone, Debug)]
pub(crate) enum ObjectiveState {
    Tournament(TournamentState),
    Measured(MeasuredState),
}

/// What a duel is for. A proof uses openings that nothing else does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Tuning,
    Proof,
}

pub(crate) trait Objective {
    /// The games or evaluations that `generation`, the last to be scored, took.
    fn cost(&self, generation: &Generation) -> u64;

    /// Scores a whole generation, so that it can do so in parallel.
    fn score(&mut self, generation: &Generation) -> Result<Results>;

    /// Compares two sets of values `rounds` times, at a cost of two each, from the first one's view.
    fn duel(&mut self, sides: [&[f64]; 2], rounds: u64, stage: Stage) -> Result<Tally>;

    /// Plays on this rung from now on. Rung 0 is the target.
    fn set_rung(&mut self, _rung: usize) {}

    /// Asks the engine for its scores of positions.
    fn probe(&mut self, _jobs: &[ProbeJob]) -> Result<Vec<ProbeResult>> {
        Err(Error::failure("there is no engine to probe"))
    }

    /// Counts the faults of probes among its own.
    fn count_faults(&mut self, _faults: Vec<Fault>) {}

    /// Better values near `values`, where the objective has its own way to find them, and the
    /// evaluations that this took, at most `allowance`.
    fn refine(&mut self, _values: &[f64], _allowance: u64) -> Result<(Option<Vec<f64>>, u64)> {
        Ok((None, 0))
    }

    /// Evaluates the best values so far again, and fails unless their score repeats. Gives the
    /// evaluations that this took.
    fn confirm_best(&mut self) -> Result<u64> {
        Ok(0)
    }

    /// Fails if any result so far may belong to other values than it was credited to.
    fn check_in_step(&mut self) -> Result<()> {
        Ok(())
    }

    /// Puts among the counters what is worked out only once, when an exact search ends. Gives the
    /// evaluations that this took.
    fn conclude(&mut self) -> Result<u64> {
        Ok(0)
    }

    /// How many of `candidates` can be scored with so many `evaluations`.
    fn affordable(&self, _candidates: &[Vec<f64>], evaluations: u64) -> usize {
        evaluations as usize
    }

    /// A program's evaluations.
    fn record(&mut self) -> Option<&mut Record> {
        None
    }

    /// What has been counted on the way.
    fn counters(&self) -> &Counters;

    /// Hands over an account of each failure since the last call.
    fn take_faults(&mut self) -> Vec<String>;

    /// Hands over the labelled positions since the last call.
    fn take_samples(&mut self) -> Vec<Sample> {
        Vec::new()
    }

    fn save(&self) -> ObjectiveState;

    fn restore(&mut self, state: ObjectiveState, counters: Counters) -> Result<()>;
}
