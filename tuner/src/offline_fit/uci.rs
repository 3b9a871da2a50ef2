//! A UCI engine as the subject of a fit.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::{Outcome, SETTINGS, Subject, TexelFlags};
use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::base::streams::{Purpose, stream};
use crate::chess::arena::{Arena, Engine, Threads};
use crate::chess::game::Rules;
use crate::chess::uci::{UciEngine, preflight};
use crate::plan::config::{Config, EngineConfig, OptionValue, Play};
use crate::plan::players::Named;
use crate::plan::{self, Plan};
use crate::system::CommandLine;
use crate::texel::slopes::{self, Bill, Prober, Survey};
use crate::texel::{Row, Sample};

/// The first rows show which parameters act together, which makes the others cheaper.
const PILOT_ROWS: usize = 512;
const JOBS_PER_THREAD: usize = 4;
const NOTE_INTERVAL: Duration = Duration::from_secs(5);
/// Each fit asks for the scores anew at the values of the last, which mends what is not linear.
const FITS: usize = 2;

pub(super) struct Uci {
    plan: Plan,
    engine: Arc<UciEngine>,
    rules: Rules,
}

impl Uci {
    pub fn new(flags: &TexelFlags, command: &str, warn: &dyn Fn(&String)) -> Result<Self> {
        let options = (flags.options.iter())
            .map(|(name, value)| (name.clone(), OptionValue::Text(value.clone())));
        let settings = EngineConfig {
            command: CommandLine::parse(command, "".as_ref())?.to_string(),
            options: options.collect(),
            timeout: flags.timeout,
            preflight: flags.no_preflight.then_some(false),
            ..EngineConfig::default()
        };
        let mut play = Play {
            book: None,
            ..flags.play.clone()
        };
        if play.limit()?.is_none() {
            play.set_limit(preflight::choose_limit(&[(&settings.uci()?, &[])])?);
        }
        let (plan, warnings) = plan::resolve(Config {
            engine: Some(settings),
            start: Some(flags.start.clone()),
            params: flags.params.clone(),
            only: flags.only.clone(),
            play,
            ..Config::default()
        })?;
        warnings.iter().for_each(warn);
        let games = plan.task.games().cloned();
        match (
            games.as_ref().map(|games| plan.engine(games)).transpose()?,
            games,
        ) {
            (Some(Engine::Uci(engine)), Some(games)) => Ok(Self {
                plan,
                engine,
                rules: games.rules,
            }),
            _ => Err(Error::failure("there is no engine to probe")),
        }
    }

    fn measure(
        &self,
        prober: &mut Prober<'_>,
        survey: &Survey,
        samples: &[Sample],
        threads: usize,
        note: &dyn Fn(String),
    ) -> Result<Vec<Row>> {
        let (seed, pilot) = (self.plan.seed(), slopes::thin(samples, PILOT_ROWS));
        let chance =
            |round: u64| move |job: usize| stream(seed, Purpose::Probing, round, job as u64);
        let known = prober.measure(
            (survey, &[]),
            &pilot,
            0..survey.jobs_for(pilot.len()),
            chance(0),
        )?;
        check_answers(known.len(), pilot.len(), &prober.bill)?;
        if slopes::unknowns(prober.space, survey, &known).is_empty() {
            let error = Error::input("no parameter changes the engine's evaluation of a position");
            return Err(error.hint("tune them by games: highlander tune --engine"));
        }
        let (all, part) = (survey.jobs_for(samples.len()), JOBS_PER_THREAD * threads);
        let (mut rows, mut noted) = (Vec::new(), Instant::now());
        for first in (0..all).step_by(part) {
            let end = (first + part).min(all);
            rows.extend(prober.measure((survey, &known), samples, first..end, chance(1))?);
            check_answers(rows.len(), samples.len() * end / all, &prober.bill)?;
            if noted.elapsed() > NOTE_INTERVAL {
                note(format!(
                    "probing: {}% of the positions, in {} probes",
                    100 * end / all,
                    prober.bill.probes
                ));
                noted = Instant::now();
            }
        }
        Ok(rows)
    }

    fn player(&self, values: &[f64]) -> Named {
        let weights = self.engine.weights(values).into_iter();
        let engine = UciEngine {
            fixed: weights
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
            tuned: Vec::new(),
            ..(*self.engine).clone()
        };
        Named {
            name: String::new(),
            engine: Engine::Uci(Arc::new(engine)),
        }
    }
}

impl Subject for Uci {
    fn most_positions(&self) -> usize {
        100_000
    }

    fn rules(&self) -> Rules {
        self.rules
    }

    fn fit(
        &self,
        samples: &[Sample],
        pool: &Arc<ThreadPool>,
        note: &dyn Fn(String),
    ) -> Result<Outcome> {
        let (space, start) = (&self.plan.space, self.plan.space.start());
        let mut arena = Threads::new(
            vec![Engine::Uci(Arc::clone(&self.engine))],
            Arc::clone(pool),
        );
        let mut prober = Prober {
            space,
            values: start.clone(),
            run_jobs: &mut |jobs| arena.probe(jobs),
            bill: Bill::default(),
        };
        let survey = prober.survey(samples)?;
        let survey = survey.map_err(|cause| cannot_fit(cause, &prober.bill))?;
        let rows = self.measure(
            &mut prober,
            &survey,
            samples,
            pool.current_num_threads(),
            note,
        )?;
        let mut fit_again = || {
            let fit = prober.fit(&survey, &rows, &SETTINGS, pool)?;
            let losses = fit.training.iter().chain(&fit.held_out);
            check_answers(
                losses.map(|loss| loss.positions).sum(),
                rows.len(),
                &prober.bill,
            )?;
            prober.values.clone_from(&fit.weights);
            Ok(fit)
        };
        let fit = (1..FITS).try_fold(fit_again()?, |_, _| fit_again())?;
        if let Some(first) = prober.bill.faults.first() {
            note(format!(
                "warning: {} probes failed, and their positions are left out; the first was a {first}",
                prober.bill.faults.len()
            ));
        }
        let acting = slopes::unknowns(space, &survey, &rows);
        let is_unfitted =
            |(index, _): &(usize, &Parameter)| acting.iter().all(|one| one.index != *index);
        let tuned = (space.iter().zip(&fit.weights)).map(|(one, &start)| Parameter {
            start,
            ..one.clone()
        });
        Ok(Outcome {
            sides: (fit.weights != start).then(|| [self.player(&fit.weights), self.player(&start)]),
            unfitted: space
                .iter()
                .enumerate()
                .filter(is_unfitted)
                .map(|(_, one)| one.name.clone())
                .collect(),
            fit: fit.with(tuned.chain(self.plan.fixed_parameters()).collect()),
        })
    }
}

/// A sound engine leaves some positions unanswered too: mates, and those that no quiet move leads to.
fn check_answers(answered: usize, asked: usize, bill: &Bill) -> Result<()> {
    let least_share = if bill.faults.is_empty() { 0.25 } else { 0.75 };
    if answered as f64 >= least_share * asked as f64 {
        return Ok(());
    }
    Err(cannot_fit(
        &format!("the engine scored only {answered} of {asked} positions"),
        bill,
    ))
}

fn cannot_fit(cause: &str, bill: &Bill) -> Error {
    let error = Error::input(format!("{cause}, so it cannot be fitted"));
    match bill.faults.last() {
        Some(last) => error.hint(format!(
            "{} probes failed; the last was a {last}",
            bill.faults.len()
        )),
        None => error,
    }
}
