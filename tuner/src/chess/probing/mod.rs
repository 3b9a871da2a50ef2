//! Probes: a UCI engine's scores of positions under chosen values. A job is plain data and has
//! processes of its own, so its result is the same wherever and whenever it runs.

mod sweep;
mod tree;

use std::collections::BTreeMap;

use highlander_engine::Position;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::chess::game::{Fault, FaultKind};
use crate::chess::uci::{Query, Question, Scorer, UciEngine};
pub(crate) use sweep::Sweep;
pub(crate) use tree::Tree;

/// What things cost, in nodes of search that take as long. Seconds would not repeat from run to run.
pub(crate) const SEARCH_OVERHEAD: u64 = 180;
const EVAL_COST: u64 = 50;
const NEW_VALUES_COST: u64 = 2_000;
const PROCESS_COST: u64 = 25_000;
/// A job is given up after so many crashes. A stall takes long, and counts as several.
const MOST_CRASHES: usize = 16;
const STALL: usize = 8;

/// How an engine is probed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Style {
    pub query: Query,
    /// Whether a running process takes up new values.
    pub keeps_process: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Request {
    /// Reads the scores under each set of values in turn.
    Scores(Vec<Vec<f64>>),
    /// Reads the scores under one set, in a way that the engine may not know. It ends at the first stall.
    Trial(Vec<f64>),
    /// Reads the change of score that each parameter makes.
    Sweep(Sweep),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProbeJob {
    pub style: Style,
    /// From [`Position::pack`].
    pub positions: Vec<[u8; 32]>,
    pub request: Request,
}

/// Centipawns for White, each with the index of its set of values or of its parameter.
pub(crate) type Readings = Vec<(u32, f32)>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProbeResult {
    /// For each position; `None` where some probe of it gave no score.
    pub readings: Vec<Option<Readings>>,
    /// By position, the move after which the last score stood, where the engine had the choice.
    #[serde(default)]
    pub moves: BTreeMap<usize, String>,
    pub probes: u64,
    /// In nodes.
    pub cost: u64,
    pub faults: Vec<Fault>,
}

impl ProbeJob {
    /// Whether it makes sense for an engine with so many open weights.
    #[cfg(feature = "cluster")]
    pub fn fits(&self, weights: usize) -> bool {
        let all_fit = |sets: &[Vec<f64>]| sets.iter().all(|values| values.len() == weights);
        match &self.request {
            Request::Scores(sets) => all_fit(sets),
            Request::Trial(values) => values.len() == weights,
            Request::Sweep(sweep) => all_fit(&sweep.ends) && sweep.tree.is_sound(weights),
        }
    }

    pub fn run(&self, engine: &UciEngine) -> Result<ProbeResult> {
        let question = |bytes| self.style.query.about(&Position::unpack(bytes)?);
        let is_trial = matches!(self.request, Request::Trial(_));
        let mut asker = Asker {
            style: self.style,
            is_trial,
            keeps_moves: engine.builder.is_some(),
            scorer: Scorer::new(engine, is_trial),
            questions: self.positions.iter().map(question).collect(),
            result: ProbeResult::default(),
        };
        let count = self.positions.len();
        let readings = match &self.request {
            Request::Sweep(sweep) => {
                sweep.run(count, |values, asked| asker.score(values, asked))?
            }
            Request::Scores(sets) => asker.score_all(sets)?,
            Request::Trial(values) => asker.score_all(std::slice::from_ref(values))?,
        };
        Ok(ProbeResult {
            readings,
            cost: asker.result.cost.saturating_add(asker.scorer.nodes),
            ..asker.result
        })
    }
}

struct Asker<'a> {
    style: Style,
    is_trial: bool,
    keeps_moves: bool,
    scorer: Scorer<'a>,
    questions: Vec<Option<Question>>,
    result: ProbeResult,
}

impl Asker<'_> {
    fn has_given_up(&self) -> bool {
        let weight = |fault: &Fault| match fault.kind {
            FaultKind::Stall if self.is_trial => MOST_CRASHES,
            FaultKind::Stall => STALL,
            _ => 1,
        };
        self.result.faults.iter().map(weight).sum::<usize>() >= MOST_CRASHES
    }

    fn score_all(&mut self, sets: &[Vec<f64>]) -> Result<Vec<Option<Readings>>> {
        let all: Vec<usize> = (0..self.questions.len()).collect();
        let scores = sets.iter().map(|values| self.score(values, &all));
        let scores: Vec<_> = scores.collect::<Result<_>>()?;
        let of = |at: usize| {
            let sets = (0..).zip(&scores);
            sets.map(|(set, scores)| Some((set, scores[at]?))).collect()
        };
        Ok(all.into_iter().map(of).collect())
    }

    /// A position that the engine fails on has no score, and a fresh process goes on with the next.
    fn score(&mut self, values: &[f64], asked: &[usize]) -> Result<Vec<Option<f32>>> {
        let question = |&at: &usize| Some((at, self.questions[at].as_ref()?));
        let (places, questions): (Vec<_>, Vec<_>) = asked.iter().filter_map(question).unzip();
        if !self.style.keeps_process {
            self.scorer.end_process();
        }
        let (mut scores, mut has_values) = (Vec::new(), false);
        while scores.len() < questions.len() && !self.has_given_up() {
            let (query, rest) = (self.style.query, &questions[scores.len()..]);
            let outcome = if has_values {
                self.scorer.answer_some(query, rest, &mut scores)
            } else {
                let start = u64::from(!self.scorer.is_running()) * PROCESS_COST;
                self.result.cost += start + NEW_VALUES_COST;
                self.scorer.set_values(values)
            };
            has_values = outcome.is_ok();
            if let Some(chosen) = self.scorer.chosen.take().filter(|_| self.keeps_moves) {
                self.result.moves.insert(places[scores.len() - 1], chosen);
            }
            if let Err(trouble) = outcome {
                let fault = self.scorer.fault(trouble, values, questions[scores.len()]);
                self.result.faults.push(fault?);
                scores.push(None);
            }
        }
        let each = match self.style.query.is_eval() {
            true => EVAL_COST,
            false => SEARCH_OVERHEAD,
        };
        self.result.probes += scores.len() as u64;
        self.result.cost += each * scores.len() as u64;
        let mut scores = scores.into_iter();
        let next = |&at: &usize| self.questions[at].as_ref().and_then(|_| scores.next()?);
        Ok(asked.iter().map(next).collect())
    }
}
