//! What is counted of games besides their results.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{PairResult, WorkerRate};
use crate::base::ledger::Faults;
use crate::chess::game::Ending;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counters {
    /// Games by the way they ended.
    pub endings: BTreeMap<String, u64>,
    pub faults: Faults,
    pub draws: u64,
    pub nodes: u64,
    /// Openings that were made by extending a line, because the book ran out.
    pub extended_openings: u64,
    pub workers: Vec<WorkerRate>,
}

impl Counters {
    /// The games that were played to their end.
    pub fn whole_games(&self) -> u64 {
        let whole = self
            .endings
            .iter()
            .filter(|(name, _)| *name != Ending::CutShort.name());
        whole.map(|(_, count)| count).sum()
    }

    pub fn record(&mut self, pair: &PairResult) {
        for game in &pair.0 {
            *self
                .endings
                .entry(game.ending.name().to_owned())
                .or_default() += 1;
            if let Some(fault) = &game.fault {
                self.faults.record(fault.kind.name());
            }
            self.draws += u64::from(game.white_half_points == 1 && game.ending != Ending::CutShort);
            self.nodes = self.nodes.saturating_add(game.nodes);
        }
    }
}
