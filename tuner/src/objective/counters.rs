//! What an objective counts besides results.

use std::collections::BTreeMap;

use super::Measurement;
use crate::chess::arena::{PairResult, WorkerRate};
use crate::regression::Fit;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Counters {
    /// Games by the way they ended.
    pub endings: BTreeMap<String, u64>,
    /// Failures by kind.
    pub faults: BTreeMap<String, u64>,
    pub draws: u64,
    pub nodes: u64,
    /// Openings that were made by extending a line, because the book ran out.
    pub extended_openings: u64,
    pub workers: Vec<WorkerRate>,
    /// Of an exact function, the first score and the best; of a noisy one, the sides of each proof.
    pub measurements: Vec<Measurement>,
    /// Of a fit that has ended.
    pub fit: Option<Fit>,
}

impl Counters {
    pub fn record(&mut self, pair: &PairResult) {
        for game in &pair.0 {
            *self
                .endings
                .entry(game.ending.name().to_owned())
                .or_default() += 1;
            if let Some(fault) = &game.fault {
                self.record_fault(fault.kind.name());
            }
            self.draws += u64::from(game.white_half_points == 1);
            self.nodes = self.nodes.saturating_add(game.nodes);
        }
    }

    /// What a function gave for `values`, if that was kept.
    pub fn score_of(&self, values: &[f64]) -> Option<f64> {
        let mut all = self.measurements.iter();
        Some(all.rfind(|known| known.values == values)?.mean)
    }

    pub fn record_fault(&mut self, kind: &str) {
        *self.faults.entry(kind.to_owned()).or_default() += 1;
    }

    /// The faults as in "2 crash, 1 stall", if there were any.
    pub fn fault_summary(&self) -> Option<String> {
        let counts = (self.faults.iter()).map(|(kind, count)| format!("{count} {kind}"));
        let counts: Vec<String> = counts.collect();
        (!counts.is_empty()).then(|| counts.join(", "))
    }
}
