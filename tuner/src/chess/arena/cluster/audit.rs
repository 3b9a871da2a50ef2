//! Replays a worker's pair, which under a node or depth limit must come out the same.

use crate::base::error::Result;
use crate::chess::arena::{Engine, PairJob, PairResult, PairRunner};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AuditResult {
    Agrees,
    Disagrees,
    /// The engine does not even agree with itself.
    Unrepeatable,
}

pub(super) struct Auditor(PairRunner);

impl Auditor {
    pub fn new(engines: Vec<Engine>) -> Self {
        Self(PairRunner::new(engines, 1))
    }

    pub fn check(&self, job: &PairJob, claimed: &PairResult) -> Result<AuditResult> {
        let replayed = self.0.play_one(job)?;
        Ok(if is_same(&replayed, claimed) {
            AuditResult::Agrees
        } else if is_same(&replayed, &self.0.play_one(job)?) {
            AuditResult::Disagrees
        } else {
            AuditResult::Unrepeatable
        })
    }
}

fn is_same(a: &PairResult, b: &PairResult) -> bool {
    let mut games = a.0.iter().zip(&b.0);
    games.all(|(a, b)| {
        (
            a.white_half_points,
            a.ending,
            a.nodes,
            &a.scores,
            &a.positions,
        ) == (
            b.white_half_points,
            b.ending,
            b.nodes,
            &b.scores,
            &b.positions,
        )
    })
}
