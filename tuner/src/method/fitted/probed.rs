//! The fitted child of a UCI engine. Probes are dear, so it comes in rounds that each have a part of
//! the budget: probe the latest games, fit, and play a trial whose games feed the next round.

use super::Fitter;
use crate::base::error::Result;
use crate::base::space::Space;
use crate::base::stats::Tally;
use crate::base::streams::{Purpose, stream};
use crate::chess::probing::SEARCH_OVERHEAD;
use crate::method::{Driver, DuelKind, Event};
use crate::texel::slopes::{self, Bill, Prober, Survey};
use crate::texel::{FitSettings, Row, Sample};

/// The survey waits for so many positions, and is followed by the probing of so many.
const SURVEY_POSITIONS: usize = 1000;
const PILOT_ROWS: usize = 384;
/// The rounds' share of tuning: the least, and that from `MANY_WEIGHTS` on. Mutations tune a few
/// weights as well as a fit does.
const SHARES: [f64; 2] = [0.025, 0.8];
const MANY_WEIGHTS: f64 = 100.0;
/// The most of the budget that one round takes, and the most of a round that its probes take.
const ROUND_SHARE: f64 = 0.06;
const PROBE_SHARE: f64 = 0.55;
/// A round probes no more than this, so that the rows of several fit into memory.
const MOST_ROWS: f64 = 30_000.0;
/// A trial that is won, or lost, by so many standard errors doubles the share, or halves it.
const CLEAR_TRIAL: f64 = 3.0;
const PLIES_PER_GAME: f64 = 110.0;

/// What probing has found and taken.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Probing {
    /// None if the engine's scores are of no use.
    pub survey: Option<Survey>,
    /// Why they are not.
    pub objection: Option<String>,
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
#[derive(Clone, Debug, PartialEq)]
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
}

impl Probing {
    /// What the probes cost, in games at the target.
    pub fn games(&self) -> f64 {
        self.nodes as f64 / self.game_nodes.max(1) as f64
    }

    /// The parameters that act on the evaluation, and the others.
    pub fn names<'a>(&self, space: &'a Space) -> [Vec<&'a str>; 2] {
        let mut names = [Vec::new(), Vec::new()];
        for (index, parameter) in space.iter().enumerate() {
            names[usize::from(self.acting.binary_search(&index).is_err())].push(&*parameter.name);
        }
        names
    }

    /// Gives more of the budget to fits that win, and less to those that lose.
    pub(in crate::method) fn hear_trial(&mut self, tally: &Tally) {
        // The first child rests on the few rows of the pilot.
        if self.rounds > 1 {
            let factor = libm::exp2((tally.significance() / CLEAR_TRIAL).clamp(-1.0, 1.0));
            self.share = (self.share * factor).clamp(SHARES[0], SHARES[1]);
        }
    }
}

impl Driver {
    pub(super) fn fit_by_probes(&mut self, fitter: &mut Fitter) -> Result<Option<Vec<Event>>> {
        let Some(mut probing) = self.state.probing.clone() else {
            let is_ready = fitter.stock.positions.latest().len() >= SURVEY_POSITIONS;
            return is_ready.then(|| self.survey(fitter)).transpose();
        };
        let Some(survey) = probing.survey else {
            return Ok(None);
        };
        let Some(mut round) =
            (probing.round.take()).or_else(|| self.due_round(&mut probing, fitter))
        else {
            return Ok(None);
        };
        let [first, end] = round.positions;
        let samples = slopes::thin(fitter.stock.positions.between(first, end), round.rows);
        let mut events = Vec::new();
        if round.jobs_done < survey.jobs_for(samples.len()) {
            let rows = self.sweep(&mut probing, &mut round, (&survey, &samples), fitter)?;
            fitter.stock.rows.extend(rows);
            probing.round = Some(round);
        } else {
            if !samples.is_empty() {
                probing.row_nodes = (probing.nodes - round.earlier_nodes) / samples.len() as u64;
            }
            events.extend(self.begin_trial(&mut probing, &round, &survey, fitter)?);
        }
        self.state.probing = Some(probing);
        Ok(Some(events))
    }

    /// Finds out how to probe the engine, and opens the pilot's round if that is of use.
    fn survey(&mut self, fitter: &Fitter) -> Result<Vec<Event>> {
        let (positions, spent) = (&fitter.stock.positions, self.state.spent);
        let overhead = PLIES_PER_GAME * SEARCH_OVERHEAD as f64 * spent.count as f64;
        let nodes = self.objective.counters().nodes as f64 + overhead;
        let mut probing = Probing {
            game_nodes: (nodes / spent.cost()) as u64,
            next_position: positions.end(),
            ..Probing::default()
        };
        match self.probe(&mut probing, fitter, |prober| {
            prober.survey(positions.latest())
        })? {
            Ok(survey) => (probing.survey, probing.rounds) = (Some(survey), 1),
            Err(cause) => probing.objection = Some(cause.to_owned()),
        }
        probing.round = probing.survey.map(|_| Round {
            positions: [positions.offset, positions.end()],
            rows: PILOT_ROWS,
            first_row: fitter.stock.rows.end(),
            jobs_done: 0,
            earlier_nodes: probing.nodes,
            ends_at: 0.0,
        });
        let event = probing.objection.is_some().then(|| probing.event());
        self.state.probing = Some(probing);
        Ok(Vec::from_iter(event))
    }

    /// What a round may cost, in games at the target. A small share has two rounds.
    fn round_cost(&self, probing: &Probing) -> f64 {
        let share = ROUND_SHARE.min(probing.share / 2.0);
        2.0 * self.schedule.rounds(&self.state, share) as f64
    }

    fn due_round(&self, probing: &mut Probing, fitter: &Fitter) -> Option<Round> {
        let (now, cost) = (self.state.spent.cost(), self.round_cost(probing));
        if now < probing.due_at
            || !self
                .schedule
                .has_room(&self.state, (PROBE_SHARE * cost) as u64)
        {
            return None;
        }
        let positions = [probing.next_position, fitter.stock.positions.end()];
        let nodes = PROBE_SHARE * cost * probing.game_nodes as f64;
        (probing.next_position, probing.rounds) = (positions[1], probing.rounds + 1);
        Some(Round {
            positions,
            rows: (nodes / probing.row_nodes.max(1) as f64).min(MOST_ROWS) as usize,
            first_row: fitter.stock.rows.end(),
            jobs_done: 0,
            earlier_nodes: probing.nodes,
            ends_at: now + cost,
        })
    }

    /// Runs the round's next jobs. How many at a time changes no result.
    fn sweep(
        &mut self,
        probing: &mut Probing,
        round: &mut Round,
        (survey, samples): (&Survey, &[Sample]),
        fitter: &Fitter,
    ) -> Result<Vec<Row>> {
        let all = survey.jobs_for(samples.len());
        let job_nodes = (probing.row_nodes * (samples.len() / all) as u64).max(1);
        let nodes = 8 * self.schedule.part_rounds(&self.state) * probing.game_nodes;
        let threads = fitter.pool.current_num_threads();
        let count = ((nodes / job_nodes) as usize + 1).next_multiple_of(threads);
        let jobs = round.jobs_done..round.jobs_done.saturating_add(count).min(all);
        round.jobs_done = jobs.end;
        let known = fitter.stock.rows.between(0, round.first_row);
        let (seed, number) = (self.seed, probing.rounds);
        let chance = |job: usize| stream(seed, Purpose::Probing, number, job as u64);
        self.probe(probing, fitter, |prober| {
            prober.measure((survey, known), samples, jobs, chance)
        })
    }

    /// Fits a child to all rows, and gives what is left of the round to its trial.
    fn begin_trial(
        &mut self,
        probing: &mut Probing,
        round: &Round,
        survey: &Survey,
        fitter: &Fitter,
    ) -> Result<Option<Event>> {
        let (rows, before) = (fitter.stock.rows.latest(), probing.acting.len());
        let unknowns = slopes::unknowns(&fitter.space, survey, rows);
        probing.acting = unknowns.iter().map(|one| one.index).collect();
        if probing.acting.is_empty() {
            let cause = "no parameter changes the engine's evaluation of a position";
            (probing.survey, probing.objection) = (None, Some(cause.to_owned()));
            return Ok(Some(probing.event()));
        }
        if probing.rounds == 1 {
            let many = (probing.acting.len() as f64 / MANY_WEIGHTS).min(1.0);
            probing.share = (SHARES[1] * many * many.sqrt()).max(SHARES[0]);
        }
        let settings = FitSettings::for_child();
        let fit = self.probe(probing, fitter, |prober| {
            prober.fit(survey, rows, &settings, &fitter.pool)
        })?;
        let (now, whole) = (self.state.spent.cost(), self.round_cost(probing));
        let cost = (round.ends_at - now).max((1.0 - PROBE_SHARE) * whole);
        let cost = cost.min(self.schedule.room(&self.state));
        probing.due_at = now + cost + whole * (1.0 / probing.share - 1.0);
        let sides = [fit.weights, self.strategy.parent()];
        let rounds = self.cheapest_rounds(cost).max(1);
        self.begin_duel(DuelKind::Trial, sides, rounds, false);
        Ok((before == 0).then(|| probing.event()))
    }

    /// Probes around the parent, and charges the run for it.
    fn probe<T>(
        &mut self,
        probing: &mut Probing,
        fitter: &Fitter,
        work: impl FnOnce(&mut Prober<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut prober = Prober {
            space: &fitter.space,
            values: self.strategy.parent(),
            run_jobs: &mut |jobs| self.objective.probe(jobs),
            bill: Bill::default(),
        };
        let (outcome, bill) = (work(&mut prober)?, prober.bill);
        self.objective.count_faults(bill.faults);
        let thousandths = |probing: &Probing| (1000.0 * probing.games()) as i64;
        let before = thousandths(probing);
        probing.probes += bill.probes;
        probing.nodes = probing.nodes.saturating_add(bill.cost);
        self.state.spent.extra += thousandths(probing) - before;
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
