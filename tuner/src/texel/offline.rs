//! The fit to files of positions, outside any run.

use std::sync::Arc;
use std::time::{Duration, Instant};

use highlander_engine::Weights;
use rayon::ThreadPool;

use super::slopes::{self, Bill, Prober, Survey};
use super::{Fit, FitSettings, Row, Sample};
use crate::base::error::{Error, Result};
use crate::base::space::Space;
use crate::base::streams::{Purpose, stream};
use crate::chess::arena::{Arena, Engine, Threads};

const SETTINGS: FitSettings = FitSettings {
    held_out: 0.1,
    regularization: 1.0,
    steps: 30,
};
/// The first rows show which parameters act together, which makes the others cheaper.
const PILOT_ROWS: usize = 512;
const JOBS_PER_THREAD: usize = 4;
const NOTE_INTERVAL: Duration = Duration::from_secs(5);
/// Each fit asks for the scores anew at the values of the last, which mends what is not linear.
const FITS: usize = 2;

pub(crate) struct Offline {
    /// With a value for each parameter.
    pub fit: Fit<Vec<f64>>,
    /// The parameters that do not act on the evaluation.
    pub unfitted: Vec<String>,
}

/// Fits the open weights of `engine`, which `space` describes, telling `note` how it goes.
pub(crate) fn fit_offline(
    (engine, space): (&Engine, &Space),
    samples: &[Sample],
    seed: u64,
    pool: &Arc<ThreadPool>,
    note: &dyn Fn(String),
) -> Result<Offline> {
    if let Engine::Embedded(engine) = engine {
        let (start, mut tunable) = (
            engine.weights(&space.start())?,
            vec![false; Weights::specs().len()],
        );
        engine.places().iter().for_each(|&at| tunable[at] = true);
        let fit = pool.install(|| super::fit(samples, &start, &tunable, &SETTINGS));
        let values = engine
            .places()
            .iter()
            .map(|&at| fit.weights.values()[at].into());
        return Ok(Offline {
            fit: fit.with(values.collect()),
            unfitted: Vec::new(),
        });
    }
    let mut arena = Threads::new(vec![engine.clone()], Arc::clone(pool));
    let mut prober = Prober {
        space,
        values: space.start(),
        run_jobs: &mut |jobs| arena.probe(jobs),
        bill: Bill::default(),
    };
    let survey = prober.survey(samples)?;
    let survey = survey.map_err(|cause| cannot_fit(cause, &prober.bill))?;
    let rows = measure(
        seed,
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
    let is_unfitted = |&index: &usize| acting.iter().all(|one| one.index != index);
    let unfitted = (0..space.len())
        .filter(is_unfitted)
        .map(|at| space[at].name.clone());
    Ok(Offline {
        fit,
        unfitted: unfitted.collect(),
    })
}

fn measure(
    seed: u64,
    prober: &mut Prober<'_>,
    survey: &Survey,
    samples: &[Sample],
    threads: usize,
    note: &dyn Fn(String),
) -> Result<Vec<Row>> {
    let pilot = slopes::thin(samples, PILOT_ROWS);
    let chance = |round: u64| move |job: usize| stream(seed, Purpose::Probing, round, job as u64);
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
