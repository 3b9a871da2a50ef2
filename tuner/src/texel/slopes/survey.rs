//! Finds the cheapest way to get an engine's scores, and whether they are of any use.

use highlander_engine::{Position, Weights};

use serde::{Deserialize, Serialize};

use super::{Prober, away, thin};
use crate::base::error::Result;
use crate::chess::probing::{ProbeJob, Request, Style};
use crate::chess::uci::Query;
use crate::texel::Sample;

const POSITIONS: usize = 160;
/// Fewer positions say nothing about a correlation.
const FEWEST_WITNESSES: usize = 30;
/// The least correlations: of scores with labels or with material, and of `eval` with the search.
const SENSE: f64 = 0.3;
const AGREEMENT: f64 = 0.7;
/// In centipawns: how far a score may differ when asked for again.
const MOST_NOISE: f32 = 20.0;
/// A probe moves a parameter by so many steps, or by fewer if all together would otherwise change
/// a typical score by more than `MOST_CHANGE` centipawns.
const STEPS: f64 = 4.0;
const MOST_CHANGE: f32 = 200.0;

/// What an engine needs in order to be probed. It is stored with a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Survey {
    pub style: Style,
    /// A change of score up to this is noise.
    pub tolerance: f32,
    /// How many steps a parameter moves until its slopes are known.
    pub steps: f64,
}

type Scores = Vec<Option<f32>>;

impl Prober<'_> {
    /// The inner error says why the engine's scores are of no use.
    pub fn survey(&mut self, samples: &[Sample]) -> Result<Result<Survey, &'static str>> {
        let samples = thin(samples, POSITIONS);
        let positions: Vec<[u8; 32]> = samples.iter().map(|sample| sample.position).collect();
        let centre = self.values.to_vec();
        let is_answered = |scores: &Scores| 2 * scores.iter().flatten().count() > scores.len();
        let mut query = Query::OneMove;
        let mut usual = self.try_out(query, &positions, &centre)?;
        if !is_answered(&usual) {
            query = Query::AllMoves;
            usual = self.last_scores(query, &positions, &[&centre])?;
        }
        if !is_answered(&usual) {
            return Ok(Err("the engine gives no score at depth 1"));
        }
        if samples.len() >= FEWEST_WITNESSES && !makes_sense(&usual, &samples) {
            return Ok(Err("the engine's scores do not tell who is ahead"));
        }

        let mut steps = STEPS;
        let (moved, mut changed) = loop {
            let moved: Vec<f64> = (self.space.iter().zip(&centre))
                .map(|(one, &value)| away(one, value, steps * one.step()))
                .collect();
            let changed = self.last_scores(query, &positions, &[&moved])?;
            let is_mild = is_answered(&changed) && gap(&usual, &changed, 0.5) <= MOST_CHANGE;
            if is_mild || steps < 0.1 {
                break (moved, changed);
            }
            steps /= 3.0;
        };

        for eval in [Query::EvalForWhite, Query::EvalForMover] {
            let theirs = self.try_out(eval, &positions, &centre)?;
            if !is_answered(&theirs) {
                break;
            }
            if agrees(&theirs, &usual) {
                let then = self.try_out(eval, &positions, &moved)?;
                if agrees(&minus(&then, &theirs), &minus(&changed, &usual)) {
                    (query, usual, changed) = (eval, theirs, then);
                    break;
                }
            }
        }

        // In another order, since what an engine learns from one search colours the next.
        let backwards: Vec<[u8; 32]> = positions.iter().rev().copied().collect();
        let mut again = self.last_scores(query, &backwards, &[&centre])?;
        again.reverse();
        let tolerance = gap(&usual, &again, 0.9);
        if tolerance > MOST_NOISE {
            return Ok(Err("the engine does not repeat its scores"));
        }
        let used = self.last_scores(query, &positions, &[&centre, &moved])?;
        let keeps_process = is_answered(&used) && gap(&changed, &used, 0.97) <= 2.0 * tolerance;
        Ok(Ok(Survey {
            style: Style {
                query,
                keeps_process,
            },
            tolerance,
            steps,
        }))
    }

    /// Asks in a way that an engine need not know, so a failure is no fault.
    fn try_out(&mut self, query: Query, positions: &[[u8; 32]], values: &[f64]) -> Result<Scores> {
        let known = self.bill.faults.len();
        let scores = self.scores_of(query, positions, Request::Trial(values.to_vec()));
        self.bill.faults.truncate(known);
        scores
    }

    /// The scores under the last of `sets`, from one fresh process that goes through them all.
    fn last_scores(
        &mut self,
        query: Query,
        positions: &[[u8; 32]],
        sets: &[&[f64]],
    ) -> Result<Scores> {
        let sets = sets.iter().map(|values| values.to_vec()).collect();
        self.scores_of(query, positions, Request::Scores(sets))
    }

    fn scores_of(
        &mut self,
        query: Query,
        positions: &[[u8; 32]],
        request: Request,
    ) -> Result<Scores> {
        let job = ProbeJob {
            style: Style {
                query,
                keeps_process: true,
            },
            positions: positions.to_vec(),
            request,
        };
        let readings = self
            .run(&[job])?
            .into_iter()
            .flat_map(|result| result.readings);
        Ok(readings.map(|all| Some(all?.last()?.1)).collect())
    }
}

fn makes_sense(scores: &Scores, samples: &[Sample]) -> bool {
    let material = |sample: &Sample| {
        let position = Position::unpack(&sample.position)?;
        let sign = 1 - 2 * position.side_to_move() as i32;
        Some((sign * Weights::material().evaluate(&position)) as f32)
    };
    let labels = samples.iter().map(|one| Some(one.white_score)).collect();
    [labels, samples.iter().map(material).collect()]
        .iter()
        .any(|other| correlation(scores, other) > SENSE)
}

fn both<'a>(a: &'a Scores, b: &'a Scores) -> impl Iterator<Item = (f32, f32)> + 'a {
    a.iter().zip(b).filter_map(|(&a, &b)| a.zip(b))
}

fn minus(a: &Scores, b: &Scores) -> Scores {
    a.iter().zip(b).map(|(&a, &b)| Some(a? - b?)).collect()
}

/// The difference that a `share` of the positions stay within.
fn gap(a: &Scores, b: &Scores, share: f64) -> f32 {
    let mut gaps: Vec<f32> = both(a, b).map(|(a, b)| (a - b).abs()).collect();
    gaps.sort_by(f32::total_cmp);
    let place = (share * gaps.len() as f64) as usize;
    gaps.get(place).copied().unwrap_or(f32::INFINITY)
}

/// Not a number where either does not vary.
fn correlation(a: &Scores, b: &Scores) -> f64 {
    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        both(a, b).map(|(a, b)| term(a.into(), b.into())).sum()
    };
    let count = sum(&|_, _| 1.0);
    let (x, y) = (sum(&|a, _| a) / count, sum(&|_, b| b) / count);
    let spreads = sum(&|a, _| (a - x).powi(2)) * sum(&|_, b| (b - y).powi(2));
    sum(&|a, b| (a - x) * (b - y)) / spreads.sqrt()
}

/// Whether two kinds of score rise together, and are of about the same size.
fn agrees(a: &Scores, b: &Scores) -> bool {
    let ratio = both(a, b).map(|(a, _)| a.abs()).sum::<f32>()
        / both(a, b).map(|(_, b)| b.abs()).sum::<f32>();
    correlation(a, b) > AGREEMENT && (0.25..4.0).contains(&ratio)
}
