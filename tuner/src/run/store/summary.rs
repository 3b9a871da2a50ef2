//! What `--json` prints and result.json holds. The keys are promised.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::CANDIDATE_FILE;
use crate::base::ledger::Faults;
use crate::base::stats::Proof;
use crate::base::stats::Verdict;
use crate::chess::arena::WorkerRate;
use crate::chess::game::Limit;
use crate::formats::cells::json_number;
use crate::function::Results;
use crate::plan::Plan;
use crate::plan::config::weights::BEST_FILE;
use crate::run::{RunView, State};
use crate::texel::Probing;

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    format: u32,
    games: u64,
    generations: u64,
    seconds: f64,
    finished: bool,
    verdict: Option<Verdict>,
    elo: Option<f64>,
    elo_error: Option<f64>,
    /// The interval that the verdict used, which is wider than 95% after the first proof.
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    proof_games: Option<u64>,
    /// That of the verdict.
    limit: Option<String>,
    games_by_limit: IndexMap<String, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probes: Option<Probes>,
    weights: String,
    candidate: String,
    kicks: u64,
    faults: Faults,
    workers: Vec<WorkerRate>,
    #[serde(flatten)]
    findings: Option<Findings>,
}

/// What the fitted child of a UCI engine has found out, and at what cost.
#[derive(Debug, Serialize)]
struct Probes {
    count: u64,
    /// In games at the target.
    cost: f64,
    /// The parameters that act on the evaluation, and those that are left to games.
    evaluation: Vec<String>,
    others: Vec<String>,
    objection: Option<String>,
}

impl Probes {
    fn new(plan: &Plan, probing: &Probing) -> Self {
        let [evaluation, others] = probing
            .names(&plan.space)
            .map(|names| names.into_iter().map(str::to_owned).collect());
        Self {
            count: probing.probes,
            cost: probing.games(),
            evaluation,
            others,
            objection: probing.objection.clone(),
        }
    }
}

/// What a run that measures a function has found.
#[derive(Debug, Serialize)]
struct Findings {
    evaluations: u64,
    /// The score of `params`, and of the start; for a noisy function, the mean in the proof.
    value: Option<f64>,
    start_value: Option<f64>,
    params: IndexMap<String, Value>,
    /// What a program that answers in JSON gave for `params`.
    results: Results,
    /// The proof's estimate of the gain, with half its 95% interval.
    gain: Option<f64>,
    gain_error: Option<f64>,
    /// The interval that the verdict used.
    gain_low: Option<f64>,
    gain_high: Option<f64>,
    #[serde(flatten)]
    fit: Option<FitFindings>,
}

#[derive(Debug, Serialize)]
struct FitFindings {
    rss: f64,
    r_squared: Option<f64>,
    degrees_of_freedom: usize,
    standard_errors: IndexMap<String, Option<f64>>,
    correlations: IndexMap<String, IndexMap<String, Option<f64>>>,
    /// The lines that a robust fit has all but left out.
    outliers: Vec<usize>,
    /// The observations that empty cells have cost.
    missing: usize,
}

impl Summary {
    pub(super) fn new(folder: &Path, plan: &Plan, state: &State) -> Self {
        let (view, ledger, played) = (RunView { plan, state }, state.ledger(), state.played());
        let (games, proof) = (
            played.map_or(0, |_| ledger.spent.count),
            played.and(state.proof()),
        );
        let findings = played.is_none().then(|| Findings::new(plan, state));
        let file = |name| folder.join(name).to_string_lossy().into_owned();
        Self {
            format: 1,
            games,
            generations: ledger.generations,
            seconds: ledger.spent.seconds,
            finished: ledger.finished,
            verdict: state.verdict(plan),
            elo: proof.map(|proof| proof.tally.lead().value),
            elo_error: proof.map(|proof| proof.tally.lead().error),
            elo_low: proof.and_then(Proof::interval).map(|ends| ends[0]),
            elo_high: proof.and_then(Proof::interval).map(|ends| ends[1]),
            proof_games: proof.map(|proof| 2 * proof.tally.rounds()),
            limit: view.limit_of_verdict().map(Limit::spec),
            games_by_limit: (view.games_by_limit().into_iter())
                .map(|(limit, games)| (limit.spec(), games))
                .collect(),
            probes: state.probing().map(|probing| Probes::new(plan, probing)),
            weights: file(BEST_FILE),
            candidate: file(CANDIDATE_FILE),
            kicks: ledger.kicks,
            faults: state.faults().clone(),
            workers: played.map_or(Vec::new(), |played| played.counters.workers.clone()),
            findings,
        }
    }
}

impl Findings {
    fn new(plan: &Plan, state: &State) -> Self {
        let ledger = state.ledger();
        let lead = state.proof().map(|proof| proof.tally.lead());
        let interval = state.proof().and_then(Proof::interval);
        let tuned = (plan.space.iter().zip(&ledger.best))
            .map(|(parameter, &value)| (parameter.name.clone(), parameter.json(value)));
        let fixed = plan.fixed().into_iter();
        Self {
            evaluations: ledger.spent.count,
            value: state.score_of(&ledger.best),
            start_value: state.score_of(&plan.space.start()),
            params: tuned
                .chain(fixed.map(|(name, value)| (name, json_number(value))))
                .filter(|_| !RunView { plan, state }.has_no_values())
                .collect(),
            results: state.results().cloned().unwrap_or_default(),
            gain: lead.map(|lead| lead.value),
            gain_error: lead.map(|lead| lead.error),
            gain_low: interval.map(|ends| ends[0]),
            gain_high: interval.map(|ends| ends[1]),
            fit: state.fit().map(|fit| FitFindings {
                rss: fit.rss,
                correlations: std::iter::zip(plan.tuned(), &fit.correlations)
                    .map(|(name, row)| (name, std::iter::zip(plan.tuned(), row.clone()).collect()))
                    .collect(),
                outliers: fit.outliers.clone(),
                missing: fit.missing,
                r_squared: fit.r_squared,
                degrees_of_freedom: fit.degrees_of_freedom,
                standard_errors: std::iter::zip(plan.tuned(), fit.standard_errors.clone())
                    .collect(),
            }),
        }
    }
}
