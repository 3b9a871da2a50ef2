//! The fitted child of a UCI engine. Probes are dear, so it comes in rounds that each have a part of
//! the budget: probe the latest games, fit, and play a trial whose games feed the next round.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{FittedChild, Fitting, Outlook, Stock};
use crate::base::budget::{Cost, Spent};
use crate::base::error::Result;
use crate::base::ledger::Event;
use crate::base::space::Space;
use crate::base::stats::Tally;
use crate::base::streams::{Purpose, stream};
use crate::chess::game::Fault;
use crate::chess::probing::SEARCH_OVERHEAD;
use crate::texel::slopes::{self, Bill, Design, Prober, RunJobs, Survey};
use crate::texel::tables::with_their_tables;
use crate::texel::{FitSettings, Row, Sample};

/// The survey is followed by the probing of so many positions.
const PILOT_ROWS: usize = 384;
/// The builds of a design score so many positions at a time. They are cheap, so the pilot has as many.
const DESIGN_ROWS: usize = 4096;
/// The rounds' share of tuning: the least, and that from `MANY_WEIGHTS` on. Mutations tune a few
/// weights as well as a fit does.
const SHARES: [f64; 2] = [0.025, 0.8];
const MANY_WEIGHTS: f64 = 100.0;
/// From this share on, the evaluation is left to the fit: the other games are too few for its weights.
const CLAIMING_SHARE: f64 = 0.35;
/// The most of the budget that one round takes, and the most of a round that its probes take.
const ROUND_SHARE: f64 = 0.06;
const PROBE_SHARE: f64 = 0.55;
/// A round probes no more than this, so that the rows of several fit into memory.
const MOST_ROWS: f64 = 30_000.0;
/// A trial that is won, or lost, by so many standard errors doubles the share, or halves it.
const CLEAR_TRIAL: f64 = 3.0;
const PLIES_PER_GAME: f64 = 110.0;

/// What probing has found and taken.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Probing {
    /// None if the engine's scores are of no use.
    pub survey: Option<Survey>,
    /// Why they are not.
    pub objection: Option<String>,
    /// For an engine that is built.
    #[serde(default)]
    pub design: Option<Design>,
    /// The parameters that act on the evaluation.
    pub acting: Vec<usize>,
    pub probes: u64,
    /// What all probes cost, and what a game at the target costs, in nodes.
    pub nodes: u64,
    pub game_nodes: u64,
    /// What the last sweeps cost for each position, in nodes.
    pub row_nodes: u64,
    /// The rounds' share of tuning.
    pub share: f64,
    /// The rounds that have begun, and the run's cost at which the next is due.
    pub rounds: u64,
    pub due_at: f64,
    /// The number of the first position that no round has had.
    pub next_position: u64,
    pub round: Option<Round>,
}

/// A round that has not come to its trial yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    /// It probes `rows` of the positions with numbers from the first of these to the second.
    pub positions: [u64; 2],
    pub rows: usize,
    pub first_row: u64,
    pub jobs_done: usize,
    /// The nodes of all earlier probes.
    pub earlier_nodes: u64,
    /// The run's cost at which the trial should end.
    pub ends_at: f64,
    /// How long after it was due it began, since a generation is played whole.
    #[serde(default)]
    pub delay: f64,
}

impl Probing {
    /// What the probes cost, in games at the target.
    pub fn games(&self) -> f64 {
        self.nodes as f64 / self.game_nodes.max(1) as f64
    }

    /// The parameters of the evaluation, and the others.
    pub fn names<'a>(&self, space: &'a Space) -> [Vec<&'a str>; 2] {
        let mut names = [Vec::new(), Vec::new()];
        for (parameter, is_term) in space.iter().zip(with_their_tables(space, &self.acting)) {
            names[usize::from(!is_term)].push(&*parameter.name);
        }
        names
    }

    /// For each parameter, whether it is the fit's alone, and so is not mutated.
    pub fn claims(&self, space: &Space) -> Vec<bool> {
        match self.survey.is_some() && self.share >= CLAIMING_SHARE {
            true => with_their_tables(space, &self.acting),
            false => vec![false; space.len()],
        }
    }

    /// Gives more of the budget to fits that win, and less to those that lose.
    pub fn hear_trial(&mut self, tally: &Tally) {
        // The first child rests on the few rows of the pilot.
        if self.rounds > 1 {
            let factor = libm::exp2((tally.significance() / CLEAR_TRIAL).clamp(-1.0, 1.0));
            self.share = (self.share * factor).clamp(SHARES[0], SHARES[1]);
        }
    }
}

/// One step of the probing, with all that it works on.
pub(super) struct Step<'a, 'b> {
    pub child: &'a FittedChild,
    pub stock: &'a mut Stock,
    pub outlook: Outlook,
    pub trial_cost: Cost,
    pub spent: &'a mut Spent,
    pub run_jobs: &'a mut RunJobs<'b>,
    pub faults: Vec<Fault>,
}

impl Step<'_, '_> {
    pub fn take(mut self, probing: &mut Option<Probing>, nodes: u64) -> Result<Option<Fitting>> {
        let fitting = match probing {
            Some(probing) => self.go_on(probing)?,
            None => {
                let found = probing.insert(self.survey(nodes)?);
                let news = found.objection.is_some().then(|| found.event());
                Some(Fitting {
                    news,
                    ..Fitting::default()
                })
            }
        };
        Ok(fitting.map(|fitting| Fitting {
            goes_on: probing.iter().any(|one| one.round.is_some()),
            faults: self.faults,
            ..fitting
        }))
    }

    fn go_on(&mut self, probing: &mut Probing) -> Result<Option<Fitting>> {
        let Some(survey) = probing.survey else {
            return Ok(None);
        };
        let Some(mut round) = (probing.round.take()).or_else(|| self.due_round(probing)) else {
            return Ok(None);
        };
        let [first, end] = round.positions;
        let samples = slopes::thin(self.stock.positions.between(first, end), round.rows);
        // The run is a branch from a generation whose positions and slopes are gone.
        if samples.is_empty() && self.stock.rows.latest().is_empty() {
            return Ok(None);
        }
        let rows = match probing.design.clone() {
            Some(design) => samples
                .chunks(DESIGN_ROWS)
                .nth(round.jobs_done)
                .map(|part| {
                    round.jobs_done += 1;
                    self.probe(probing, |prober| prober.measure_by(&design, &survey, part))
                }),
            None => (round.jobs_done < survey.jobs_for(samples.len()))
                .then(|| self.sweep(probing, &mut round, (&survey, &samples))),
        };
        if let Some(rows) = rows.transpose()? {
            self.stock.rows.extend(rows);
            probing.round = Some(round);
            return Ok(Some(Fitting::default()));
        }
        if !samples.is_empty() {
            probing.row_nodes = (probing.nodes - round.earlier_nodes) / samples.len() as u64;
        }
        self.fit(probing, &round, &survey).map(Some)
    }

    /// Finds out how to probe the engine, and opens the pilot's round if that is of use.
    fn survey(&mut self, nodes: u64) -> Result<Probing> {
        let (positions, spent) = (&self.stock.positions, *self.spent);
        let (numbers, latest) = (
            [positions.offset, positions.end()],
            positions.latest().to_vec(),
        );
        let overhead = PLIES_PER_GAME * SEARCH_OVERHEAD as f64 * spent.count as f64;
        let nodes = nodes as f64 + overhead;
        let mut probing = Probing {
            game_nodes: (nodes / spent.cost.games()) as u64,
            next_position: numbers[1],
            ..Probing::default()
        };
        match self.probe(&mut probing, |prober| prober.survey(&latest))? {
            Ok(survey) => (probing.survey, probing.rounds) = (Some(survey), 1),
            Err(cause) => probing.objection = Some(cause.to_owned()),
        }
        if let (Some(survey), Some(builds)) = (probing.survey, self.child.builds) {
            let rng = &mut stream(self.child.seed, Purpose::Probing, 0, 0);
            let design = |prober: &mut Prober<'_>| prober.design(&survey, &latest, builds, rng);
            probing.design = Some(self.probe(&mut probing, design)?);
        }
        probing.round = probing.survey.map(|_| Round {
            positions: numbers,
            rows: self.child.builds.map_or(PILOT_ROWS, |_| DESIGN_ROWS),
            first_row: self.stock.rows.end(),
            jobs_done: 0,
            earlier_nodes: probing.nodes,
            ends_at: 0.0,
            delay: 0.0,
        });
        Ok(probing)
    }

    /// What a round may cost, in games at the target. A small share has two rounds.
    fn round_cost(&self, probing: &Probing) -> f64 {
        let share = ROUND_SHARE.min(probing.share / 2.0);
        2.0 * self.outlook.rounds(share) as f64
    }

    fn due_round(&self, probing: &mut Probing) -> Option<Round> {
        let (now, cost) = (self.spent.cost.games(), self.round_cost(probing));
        if now < probing.due_at || !self.outlook.has_room((PROBE_SHARE * cost) as u64) {
            return None;
        }
        let positions = [probing.next_position, self.stock.positions.end()];
        let nodes = PROBE_SHARE * cost * probing.game_nodes as f64;
        (probing.next_position, probing.rounds) = (positions[1], probing.rounds + 1);
        Some(Round {
            positions,
            rows: (nodes / probing.row_nodes.max(1) as f64).min(MOST_ROWS) as usize,
            first_row: self.stock.rows.end(),
            jobs_done: 0,
            earlier_nodes: probing.nodes,
            ends_at: now + cost,
            delay: now - probing.due_at,
        })
    }

    /// Runs the round's next jobs. How many at a time changes no result.
    fn sweep(
        &mut self,
        probing: &mut Probing,
        round: &mut Round,
        (survey, samples): (&Survey, &[Sample]),
    ) -> Result<Vec<Row>> {
        let all = survey.jobs_for(samples.len());
        let job_nodes = (probing.row_nodes * (samples.len() / all) as u64).max(1);
        let nodes = 8 * self.outlook.part_rounds * probing.game_nodes;
        let threads = self.child.pool.current_num_threads();
        let count = ((nodes / job_nodes) as usize + 1).next_multiple_of(threads);
        let jobs = round.jobs_done..round.jobs_done.saturating_add(count).min(all);
        round.jobs_done = jobs.end;
        let stock = std::mem::take(self.stock);
        let known = stock.rows.between(0, round.first_row);
        let (seed, number) = (self.child.seed, probing.rounds);
        let chance = |job: usize| stream(seed, Purpose::Probing, number, job as u64);
        let rows = self.probe(probing, |prober| {
            prober.measure((survey, known), samples, jobs, chance)
        });
        *self.stock = stock;
        rows
    }

    /// Fits a child to all rows, and gives what is left of the round to its trial.
    fn fit(&mut self, probing: &mut Probing, round: &Round, survey: &Survey) -> Result<Fitting> {
        let (rows, before) = (self.stock.rows.latest(), probing.acting.len());
        let unknowns = slopes::unknowns(&self.child.space, survey, rows);
        probing.acting = unknowns.iter().map(|one| one.index).collect();
        if probing.acting.is_empty() {
            let cause = "no parameter changes the engine's evaluation of a position";
            (probing.survey, probing.objection) = (None, Some(cause.to_owned()));
            return Ok(Fitting {
                news: Some(probing.event()),
                ..Fitting::default()
            });
        }
        if probing.rounds == 1 {
            if let Some(design) = &mut probing.design {
                design
                    .singles
                    .retain(|at| probing.acting.binary_search(at).is_ok());
            }
            let many = (probing.acting.len() as f64 / MANY_WEIGHTS).min(1.0);
            probing.share = (SHARES[1] * many * many.sqrt()).max(SHARES[0]);
        }
        let settings = FitSettings::for_child();
        let (stock, pool) = (std::mem::take(self.stock), &self.child.pool);
        let fit = self.probe(probing, |prober| {
            prober.fit(survey, stock.rows.latest(), &settings, pool)
        });
        *self.stock = stock;
        let (now, whole) = (self.spent.cost.games(), self.round_cost(probing));
        let cost = (round.ends_at - now).max((1.0 - PROBE_SHARE) * whole);
        let cost = cost.min(self.outlook.room);
        let mut weights = self
            .child
            .space
            .iter()
            .zip(probing.claims(&self.child.space));
        probing.due_at = match weights.all(|(one, is_claimed)| is_claimed || one.is_pinned()) {
            true => now,
            false => now + cost + whole * (1.0 / probing.share - 1.0) - round.delay,
        };
        Ok(Fitting {
            trial: Some((fit?.weights, self.trial_cost.within(cost / 2.0).max(1))),
            news: (before == 0).then(|| probing.event()),
            ..Fitting::default()
        })
    }

    /// Probes around the parent, and charges the run for it.
    fn probe<T>(
        &mut self,
        probing: &mut Probing,
        work: impl FnOnce(&mut Prober<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut prober = Prober {
            space: &self.child.space,
            values: self.outlook.parent.clone(),
            run_jobs: &mut |jobs| (self.run_jobs)(jobs),
            bill: Bill::default(),
        };
        let (began, outcome, bill) = (Instant::now(), work(&mut prober)?, prober.bill);
        // Nodes repeat from run to run, but know nothing of builds or of an engine that prints much.
        let by_clock = |pace| began.elapsed().as_secs_f64() * pace * probing.game_nodes as f64;
        let nodes = (self.outlook.pace).map_or(bill.cost, |pace: f64| by_clock(pace) as u64);
        self.faults.extend(bill.faults);
        let thousandths = |probing: &Probing| (1000.0 * probing.games()).floor();
        let before = thousandths(probing);
        probing.probes += bill.probes;
        probing.nodes = probing.nodes.saturating_add(nodes);
        let cost = Cost::of((thousandths(probing) - before) / 1000.0);
        self.spent.cost += cost;
        self.outlook.room -= cost.games();
        Ok(outcome)
    }
}

impl Probing {
    fn event(&self) -> Event {
        Event::Survey {
            acting: self.acting.len(),
            objection: self.objection.clone(),
        }
    }
}
