//! `bench cluster`: how busy one coordinator keeps workers that only wait as long as a pair takes.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::base::budget::{Meter, Spent};
use crate::base::error::Result;
use crate::base::span::Span;
use crate::base::streams::{Purpose, stream};
use crate::chess::arena::cluster::{Coordinator, Crowd};
use crate::chess::arena::{Engine, Match, Server, WorkerLog};
use crate::chess::game::EmbeddedEngine;
use crate::chess::openings::Book;
use crate::plan;
use crate::plan::config::Config;
use crate::tune::strategy::Kind;
use crate::tune::{Judge, Tournament};

/// How busy one coordinator keeps many simulated cores
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  highlander bench cluster --server nats://127.0.0.1:4222 --cores 64 --pair-time 1s --children 48"
)]
#[command(mut_arg("url", |url| url.required(true)))]
pub(crate) struct Args {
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

#[derive(Serialize)]
pub(crate) struct Load {
    busy: f64,
    cores: usize,
    pairs_per_generation: u64,
    games_per_second: f64,
}

pub(crate) fn run(args: &Args, log: WorkerLog) -> Result<Load> {
    let mut config = Config::default();
    (config.games, config.method.children) = (Some(u32::MAX.into()), Some(args.children));
    let (plan, _) = plan::resolve(config)?;
    let (rules, cores) = (plan.config().play.rules()?, usize::from(args.cores));
    let (server, start) = (&args.server, plan.space.start());
    let engine = Engine::Embedded(EmbeddedEngine::new(&plan.fixed(), &plan.tuned())?);
    let mut coordinator =
        Coordinator::open(server, vec![(engine, start.clone())], rules.limit, 0, log)?;
    let pair_time = Duration::from_secs_f64(args.pair_time.0);
    let crowd = Crowd::join(&mut coordinator, server, start.len(), cores, pair_time)?;
    let games = Match::new(Box::new(coordinator), rules, Meter::default());
    let book = (Book::load(None)?.0, plan.seed);
    let mut judge = Tournament::new(
        games,
        Default::default(),
        book,
        Default::default(),
        None,
        Default::default(),
    )?;
    let (mut heir, mut spent, began) =
        (plan.strategy(Kind::Heir)?, Spent::default(), Instant::now());
    for number in 0..args.generations {
        let generation = heir.ask(0.0, &mut stream(plan.seed, Purpose::Breeding, number, 0));
        heir.tell(&generation, &judge.score(&generation, &mut spent)?);
    }
    let (seconds, games) = (began.elapsed().as_secs_f64(), spent.count);
    Ok(Load {
        busy: crowd.busy_time().as_secs_f64() / seconds / cores as f64,
        cores,
        pairs_per_generation: games / 2 / args.generations,
        games_per_second: games as f64 / seconds,
    })
}

impl fmt::Display for Load {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cores, busy) = (self.cores, 100.0 * self.busy);
        let (pairs, rate) = (self.pairs_per_generation, self.games_per_second);
        write!(
            out,
            "{cores} cores were {busy:.0}% busy: {pairs} pairs a generation, {rate:.1} games/s"
        )
    }
}
