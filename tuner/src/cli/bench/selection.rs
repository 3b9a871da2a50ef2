//! `bench selection`: the Elo that each strategy leaves unfound on simulated landscapes.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::cases::{CASES, Case};
use crate::base::error::{Error, Result};
use crate::tune::strategy::{self, Kind, Settings};

/// The SPSA settings among which hindsight chooses, as multiples of `c_end` and values of `r_end`.
const C_SCALES: [f64; 4] = [1.0, 2.0, 4.0, 8.0];
const R_ENDS: [f64; 6] = [0.0005, 0.002, 0.008, 0.02, 0.05, 0.1];
/// The round robins in a generation of `classic`.
const CLASSIC_ROUNDS: usize = 4;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Landscapes for each case
    #[arg(long, default_value_t = 24, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    seeds: u32,
    /// The seed of the first landscape
    #[arg(long, default_value_t = 1)]
    first_seed: u32,
    /// Run only this case; may be repeated
    #[arg(long = "case", value_name = "NAME", value_parser = CASES.map(|case| case.name))]
    cases: Vec<String>,
    /// Threads to use [default: all cores]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// The Elo left below the optimum, by strategy.
#[derive(Serialize)]
struct Left {
    classic: f64,
    spsa: f64,
    spsa_hindsight: f64,
    heir: f64,
}

#[derive(Serialize)]
struct Row {
    case: &'static str,
    weights: usize,
    pairs: usize,
    start: f64,
    #[serde(flatten)]
    left: Left,
}

#[derive(Serialize)]
pub(crate) struct Table {
    seeds: u32,
    first_seed: u32,
    cases: Vec<Row>,
    geometric_mean: Left,
}

pub(crate) fn run(args: &Args, note: impl Fn(String)) -> Result<Table> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.map_or(0, usize::from))
        .build()
        .map_err(Error::failure)?;
    let chosen =
        |case: &&Case| args.cases.is_empty() || args.cases.iter().any(|name| name == case.name);
    let cases = (CASES.iter().filter(chosen))
        .map(|case| {
            note(format!("simulating {}", case.name));
            pool.install(|| measure(case, args))
        })
        .collect::<Result<Vec<Row>>>()?;
    Ok(Table {
        seeds: args.seeds,
        first_seed: args.first_seed,
        geometric_mean: geometric_mean(&cases),
        cases,
    })
}

fn measure(case: &Case, args: &Args) -> Result<Row> {
    let left = |kind, settings: Settings| mean_left(case, kind, &settings, args);
    let usual = Settings::default();
    let (mut spsa, mut spsa_hindsight) = (f64::NAN, f64::INFINITY);
    for (c_scale, r_end) in C_SCALES.into_iter().flat_map(|c| R_ENDS.map(|r| (c, r))) {
        let settings = Settings {
            c_scale,
            r_end,
            ..usual.clone()
        };
        let is_usual = settings == usual;
        let elo = left(Kind::Spsa, settings)?;
        spsa_hindsight = spsa_hindsight.min(elo);
        if is_usual {
            spsa = elo;
        }
    }
    let classic = Settings {
        rounds: Some(CLASSIC_ROUNDS),
        ..usual.clone()
    };
    Ok(Row {
        case: case.name,
        weights: case.terrain.weights,
        pairs: case.pairs,
        start: case.terrain.deficit,
        left: Left {
            classic: left(Kind::Classic, classic)?,
            spsa,
            spsa_hindsight,
            heir: left(Kind::Heir, usual)?,
        },
    })
}

fn mean_left(case: &Case, kind: Kind, settings: &Settings, args: &Args) -> Result<f64> {
    let tune = |number: u32| {
        let seed = u64::from(args.first_seed) + u64::from(number);
        let landscape = case.landscape(seed);
        let mut strategy = strategy::build(kind, &landscape.space(), settings)?;
        strategy::rehearse(strategy.as_mut(), &landscape, case.pairs, seed);
        Ok(landscape.deficit(&strategy.parent()))
    };
    // Summed in order, so that the thread count cannot change the last digit.
    let left = (0..args.seeds)
        .into_par_iter()
        .map(tune)
        .collect::<Result<Vec<f64>>>()?;
    Ok(left.iter().sum::<f64>() / f64::from(args.seeds))
}

fn geometric_mean(rows: &[Row]) -> Left {
    let of = |column: fn(&Left) -> f64| {
        libm::exp(
            rows.iter()
                .map(|row| libm::log(column(&row.left)))
                .sum::<f64>()
                / rows.len() as f64,
        )
    };
    Left {
        classic: of(|left| left.classic),
        spsa: of(|left| left.spsa),
        spsa_hindsight: of(|left| left.spsa_hindsight),
        heir: of(|left| left.heir),
    }
}

impl fmt::Display for Left {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (classic, spsa, best, heir) = (self.classic, self.spsa, self.spsa_hindsight, self.heir);
        write!(out, "{classic:8.1} {spsa:7.1} {best:15.1} {heir:7.1}")
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seeds, mean) = (self.seeds, &self.geometric_mean);
        writeln!(
            out,
            "Elo left below the optimum, mean of {seeds} seeds; lower is better\n\n\
             case        weights  pairs start  classic    spsa  spsa-hindsight    heir"
        )?;
        for row in &self.cases {
            let (case, weights, pairs, start) = (row.case, row.weights, row.pairs, row.start);
            writeln!(
                out,
                "{case:11} {weights:7} {pairs:6} {start:5} {}",
                row.left
            )?;
        }
        let (usual, best) = (mean.heir / mean.spsa, mean.heir / mean.spsa_hindsight);
        write!(
            out,
            "{:32} {mean}\n\n\
             heir leaves {usual:.2}× what SPSA leaves with its usual settings, and {best:.2}× with hindsight",
            "geometric mean"
        )
    }
}
