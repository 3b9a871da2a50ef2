//! Where a run of either kind stands, as a checkpoint holds it and as reports read it.

use serde::{Deserialize, Serialize};

use crate::base::ledger::{Faults, Ledger, Portrait};
use crate::base::stats::{Proof, Verdict};
use crate::chess::game::Limit;
use crate::function::{Evaluations, Results};
use crate::minimize;
use crate::plan::Plan;
use crate::texel::Probing;
use crate::tune::{self, Course, Judged, Played};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum State {
    Tune(Box<tune::Saved>),
    Minimize(Box<minimize::Saved>),
}

impl State {
    pub fn ledger(&self) -> &Ledger {
        match self {
            Self::Tune(saved) => &saved.course.ledger,
            Self::Minimize(saved) => &saved.ledger,
        }
    }

    pub(super) fn ledger_mut(&mut self) -> &mut Ledger {
        match self {
            Self::Tune(saved) => &mut saved.course.ledger,
            Self::Minimize(saved) => &mut saved.ledger,
        }
    }

    pub fn portrait(&self) -> &Portrait {
        match self {
            Self::Tune(saved) => &saved.portrait,
            Self::Minimize(saved) => &saved.portrait,
        }
    }

    /// Of a run of tuning.
    pub fn course(&self) -> Option<&Course> {
        match self {
            Self::Tune(saved) => Some(&saved.course),
            Self::Minimize(_) => None,
        }
    }

    /// Of a fit that has ended.
    pub fn fit(&self) -> Option<&minimize::regression::Summary> {
        match self {
            Self::Tune(_) => None,
            Self::Minimize(saved) => saved.fit.as_ref(),
        }
    }

    /// The games that the run has played, or else the evaluations that it has made.
    pub fn work(&self) -> Result<&Played, &Evaluations> {
        match self {
            Self::Tune(saved) => match &saved.judge {
                Judged::Games(played) => Ok(played),
                Judged::Scores(evaluations, _) => Err(evaluations),
            },
            Self::Minimize(saved) => Err(&saved.evaluations),
        }
    }

    pub fn played(&self) -> Option<&Played> {
        self.work().ok()
    }

    pub fn probing(&self) -> Option<&Probing> {
        self.played()?.fits.probing.as_ref()
    }

    pub fn faults(&self) -> &Faults {
        (self.work()).map_or_else(|all| &all.faults, |played| &played.counters.faults)
    }

    /// What a function gave for `values`, if that was kept.
    pub fn score_of(&self, values: &[f64]) -> Option<f64> {
        self.work().err()?.score_of(values)
    }

    /// What a program that answers in JSON gave for the best values.
    pub fn results(&self) -> Option<&Results> {
        Some(
            &self
                .work()
                .err()?
                .measurement_of(&self.ledger().best)?
                .results,
        )
    }

    /// The best values so far, proven or not.
    pub fn champion(&self) -> &[f64] {
        (self.course()).map_or(&self.ledger().best, |course| &course.champion.values)
    }

    /// The proof that speaks for the run now.
    pub fn proof(&self) -> Option<&Proof> {
        self.course()?.current_proof()
    }

    /// What the run has come to, if anything yet.
    pub fn verdict(&self, plan: &Plan) -> Option<Verdict> {
        match self {
            Self::Tune(_) => self.proof().map(|proof| proof.verdict),
            Self::Minimize(saved) => {
                (saved.ledger.finished).then(|| (saved.ledger.best != plan.space.start()).into())
            }
        }
    }

    /// Whether it is of the plan's kind, with a value for each of its parameters.
    pub(super) fn suits(&self, plan: &Plan) -> bool {
        let (count, portrait) = (plan.space.len(), self.portrait());
        let duel = self.course().and_then(|course| course.duel.as_ref());
        let sides = duel.iter().flat_map(|duel| &duel.sides).map(Vec::as_slice);
        let mut acting = self.probing().into_iter().flat_map(|one| &one.acting);
        (sides.chain([&self.ledger().best, self.champion(), &portrait.parent]))
            .all(|values| values.len() == count)
            && [0, count].contains(&portrait.insights.len())
            && acting.all(|&at| at < count)
            && duel.is_none_or(|duel| duel.tally.rounds() < duel.rounds)
            && self.course().is_none() == plan.task.is_exact()
            && self.played().is_some() == plan.task.games().is_some()
    }
}

/// Where a run stands, with its plan.
#[derive(Clone, Copy)]
pub(crate) struct RunView<'a> {
    pub plan: &'a Plan,
    pub state: &'a State,
}

impl RunView<'_> {
    /// Whether it has no values to give, since none so far meet the requirements.
    pub fn has_no_values(self) -> bool {
        let is_required = self.plan.task.is_exact() && !self.plan.config().require.is_empty();
        is_required && self.state.results().is_none()
    }

    /// The games of the budget, those at the target first.
    pub fn games_by_limit(self) -> Vec<(Limit, u64)> {
        let (Some(games), Some(played)) = (self.plan.task.games(), self.state.played()) else {
            return Vec::new();
        };
        let at_target =
            (self.state.ledger().spent.count).saturating_sub(played.other_games.values().sum());
        let others = played
            .other_games
            .iter()
            .filter_map(|(spec, &count)| Some((spec.parse().ok()?, count)));
        [(games.rules.limit, at_target)]
            .into_iter()
            .chain(others)
            .collect()
    }

    /// That of the proof that speaks for the run, or else the target.
    pub fn limit_of_verdict(self) -> Option<Limit> {
        let other = self.state.proof().and_then(|proof| proof.limit.as_deref());
        (other.and_then(Limit::from_words)).or(self
            .plan
            .task
            .games()
            .map(|games| games.rules.limit))
    }
}
