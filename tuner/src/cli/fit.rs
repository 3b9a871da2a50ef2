//! `highlander fit`

use std::path::PathBuf;

use super::flags::ResourceFlags;
use super::{output, tune};
use crate::base::error::{Error, Result};
use crate::base::span::Span;
use crate::plan::config::flags::{BudgetFlags, name_and_value};
use crate::plan::config::{
    CommandConfig, Config, FitConfig, Literal, Number, OptionValue, Seed, weights,
};
use crate::system::CommandLine;

/// A larger table takes a noticeable time to read.
const LARGE_TABLE_BYTES: u64 = 10 << 20;

/// Fit a formula or a simulator to a table of measurements, by least squares
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander fit data.csv --model 'y = b1*(1-exp(-b2*x))' --start b1=500,b2=1e-4
  highlander fit data.csv --model 'log(k) = a - E/T' --start a=1,E=1000 --bounds E=0: --weights '1/sigma^2'
  highlander fit data.csv --command 'python3 simulate.py' --params rates.csv --response B,C")]
pub(super) struct Args {
    /// A table whose header names the variables
    data: PathBuf,
    /// A column, or a formula of columns, then "=" and the model
    #[arg(
        long,
        value_name = "FORMULA",
        allow_hyphen_values = true,
        required_unless_present = "command"
    )]
    model: Option<String>,
    /// A program that is given the parameters as by `tune --command`, and prints a line of predictions for each row
    #[arg(
        long,
        value_name = "CMD",
        conflicts_with = "model",
        requires = "response"
    )]
    command: Option<String>,
    /// The columns that the program predicts, in the order in which it prints them
    #[arg(
        long,
        value_name = "COLUMN,...",
        value_delimiter = ',',
        requires = "command"
    )]
    response: Vec<String>,
    /// Keep one process a thread, which answers each line of JSON with its predictions
    #[arg(long, requires = "command")]
    persistent: bool,
    /// How long one run of the program may take [default: 10m]
    #[arg(long, value_name = "TIME", requires = "command")]
    timeout: Option<Span>,
    /// Let outliers count for little
    #[arg(long)]
    robust: bool,
    /// The parameters and their first values; or an earlier fit's folder or weight file
    #[arg(
        long,
        value_name = "NAME=VALUE,...",
        required_unless_present = "params"
    )]
    start: Vec<String>,
    /// Bounds, of which either may be left out, as in a=0:1,b=0:
    #[arg(long, value_name = "NAME=MIN:MAX,...", value_delimiter = ',', value_parser = name_and_value)]
    bounds: Vec<(String, String)>,
    /// A file of parameters, with their starts and bounds
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// The weight of each row: a column, or a formula of columns such as 1/sigma^2
    #[arg(long, value_name = "FORMULA")]
    weights: Option<String>,
    /// The run folder, which must be new or empty [default: a new one under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The source of all chance [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub(super) fn run(args: Args, json: bool) -> Result<()> {
    if args
        .data
        .metadata()
        .is_ok_and(|file| file.len() > LARGE_TABLE_BYTES)
    {
        output::note(format!("reading {}", args.data.display()));
    }
    let command = args
        .command
        .map(|text| CommandLine::parse(&text, "".as_ref()));
    let command = command.transpose()?.map(|line| CommandConfig {
        run: line.to_string(),
        folder: None,
        timeout: args.timeout,
        persistent: args.persistent.then_some(true),
    });
    let fit = FitConfig {
        data: args.data,
        model: args.model.unwrap_or_default(),
        response: args
            .response
            .iter()
            .map(|name| name.trim().to_owned())
            .collect(),
        robust: args.robust.then_some(true),
        weights: args.weights,
    };
    let mut config = Config {
        fit: Some(fit),
        command,
        params: args.params,
        out: args.out,
        seed: args.seed.map(Seed),
        ..Config::default()
    };
    args.budget.over(&mut config)?;
    for start in &args.start {
        for assignment in weights::read(start)? {
            config.parameters.entry(assignment.name).or_default().value =
                Some(OptionValue::Number(Literal(assignment.value, false)));
        }
    }
    for (name, range) in &args.bounds {
        if config.params.is_none() && !config.parameters.contains_key(name) {
            let error = Error::input(format!("--bounds names \"{name}\", which has no start"));
            return Err(error.suggest(name, config.parameters.keys().map(String::as_str)));
        }
        let parameter = config.parameters.entry(name.clone()).or_default();
        let cause = format!("the bounds of \"{name}\" must be MIN:MAX, not \"{range}\"");
        [parameter.min, parameter.max] = bounds(range).ok_or_else(|| Error::input(cause))?;
    }
    tune::begin(config, None, &args.resources.resources(), json)
}

fn bounds(range: &str) -> Option<[Option<Number>; 2]> {
    let bound = |text: &str, open: f64| match text.trim().parse::<f64>() {
        Ok(bound) if bound.is_finite() || bound == open => Some(Number::try_from(bound).ok()),
        _ => text.trim().is_empty().then_some(None),
    };
    let (min, max) = range.split_once(':').or_else(|| range.split_once(".."))?;
    Some([bound(min, f64::NEG_INFINITY)?, bound(max, f64::INFINITY)?])
}
