//! `bench cluster`: how busy one coordinator keeps workers that only wait as long as a pair takes.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::arena::Server;
use crate::arena::cluster::{Coordinator, Crowd};
use crate::cli::{flags, output};
use crate::config::{self, Config, Span};
use crate::error::Result;
use crate::objective::{Book, Meter, Objective, Tournament};
use crate::strategy;
use crate::streams::{Purpose, stream};

/// How busy one coordinator keeps many simulated cores
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  highlander bench cluster --server nats://127.0.0.1:4222 --cores 64 --pair-time 1s --children 48"
)]
#[command(mut_arg("url", |url| url.required(true)))]
pub(super) struct Args {
    /// Simulated cores
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=8192))]
    cores: u16,
    /// The mean time of a pair, as in 0.02s or 55s
    #[arg(long, value_name = "TIME")]
    pair_time: Span,
    /// Children in a generation of heir
    #[arg(long, value_name = "N", default_value_t = 8)]
    children: usize,
    /// Generations to time
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    generations: u64,
    #[command(flatten)]
    server: Server,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let mut config = Config {
        games: Some(u32::MAX.into()),
        ..Config::default()
    };
    config.method.children = Some(args.children);
    let (plan, _) = config::resolve(config)?;
    let (rules, cores) = (plan.rules()?, usize::from(args.cores));
    let mut coordinator = Coordinator::open(
        &args.server,
        plan.engine()?,
        &plan.space.start(),
        rules.limit,
        0,
        flags::worker_log(),
    )?;
    let crowd = Crowd::join(
        &mut coordinator,
        &args.server,
        plan.space.len(),
        cores,
        Duration::from_secs_f64(args.pair_time.0),
    )?;
    let meter = Meter::default();
    let mut tournament = Tournament::new(
        Box::new(coordinator),
        rules,
        Book::load(None)?.0,
        plan.seed(),
        meter.clone(),
    );
    let mut strategy = strategy::build(plan.strategy(), &plan.space, &plan.config.method)?;

    let began = Instant::now();
    for number in 0..args.generations {
        let generation = strategy.ask(0.0, &mut stream(plan.seed(), Purpose::Breeding, number, 0));
        let results = tournament.score(&generation)?;
        strategy.tell(&generation, &results);
    }
    let seconds = began.elapsed().as_secs_f64();
    let (busy, pairs) = (
        crowd.busy_time().as_secs_f64() / seconds / cores as f64,
        meter.read() / 2 / args.generations,
    );
    let rate = meter.read() as f64 / seconds;
    if json {
        return output::json(
            &json!({ "busy": busy, "cores": cores, "pairs_per_generation": pairs, "games_per_second": rate }),
        );
    }
    output::line(format!(
        "{cores} cores were {:.0}% busy: {pairs} pairs a generation, {rate:.1} games/s",
        100.0 * busy
    ))
}
