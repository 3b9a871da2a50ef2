//! Parts of a run without a folder, for benchmarks. Each ends its engines' processes before it returns.

use super::{Resources, State, Work};
use crate::base::budget::Spent;
use crate::base::error::{Error, Result};
use crate::base::stats::Tally;
use crate::plan::Plan;
use crate::tune::strategy::{Generation, Results};
use crate::tune::{DuelKind, Judged, Tuning};

impl Resources {
    fn tuning(&self, plan: &Plan, judged: Option<Judged>) -> Result<Tuning> {
        match self.assemble(plan, judged, &mut ())?.0 {
            Work::Tune(tuning) if plan.task.games().is_some() => Ok(tuning),
            _ => Err(Error::input("this benchmark is for runs that play games")),
        }
    }

    /// Spends the whole budget on tuning and its challenges.
    pub fn tune_without_proof(&self, plan: &Plan) -> Result<State> {
        let mut tuning = self.tuning(plan, None)?;
        tuning.forgo_proof();
        let mut work = Work::Tune(tuning);
        work.check_room(plan.task.unit())?;
        work.run(|_, _| Ok(())).map(|()| work.state())
    }

    /// Plays on the openings of a proof, which no tuning has seen.
    pub fn duel(&self, plan: &Plan, sides: [&[f64]; 2], rounds: u64) -> Result<Tally> {
        let mut judge = self.tuning(plan, None)?.judge;
        judge.duel(sides, rounds, DuelKind::Proof, &mut Spent::default())
    }

    /// Scores `generations` with a judge that goes on from what has been `judged`.
    pub fn score(
        &self,
        plan: &Plan,
        generations: &[Generation],
        judged: &mut Option<Judged>,
    ) -> Result<Vec<Results>> {
        let mut judge = self.tuning(plan, judged.take())?.judge;
        let results = (generations
            .iter()
            .map(|one| judge.score(one, &mut Spent::default())))
        .collect();
        *judged = Some(judge.save());
        results
    }
}
