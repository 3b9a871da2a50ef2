//! `bench games`: the speed of a real run, checkpoints and all, beside the engine's own bench.

use std::fmt;
use std::path::Path;
use std::time::Instant;

use serde::Serialize;

use crate::base::error::Result;
use crate::chess::game::Limit;
use crate::plan;
use crate::plan::config::{Config, EngineConfig, Play};
use crate::run::{Resources, Run};
use crate::system::{CommandLine, Scratch, platform};
use crate::tune::strategy::Settings;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// The budget of the run that is timed
    #[arg(long, value_name = "N", default_value_t = 2000)]
    games: u64,

    /// Time this UCI engine, and the processor time that Highlander adds to its own
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
    /// Tune only the weights that match
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// Give new weights to the engine's running processes
    #[arg(long, requires = "engine")]
    reuse: bool,
    #[command(flatten)]
    play: Play,
}

#[derive(Serialize)]
pub(crate) struct Speed {
    games_per_second: f64,
    nodes_per_second: f64,
    engine_nodes_per_second: f64,
    games: u64,
    seconds: f64,
    own_processor_share: Option<f64>,
    #[serde(skip)]
    limit: Limit,
}

pub(crate) fn run(args: Args, resources: &Resources) -> Result<Speed> {
    let command = (args.engine.as_deref()).map(|text| CommandLine::parse(text, Path::new("")));
    let (plan, _) = plan::resolve(Config {
        games: Some(args.games),
        fitted_child: Some(false),
        method: Settings {
            short_games: Some(false),
            ..Settings::default()
        },
        only: args.only,
        play: args.play,
        engine: command.transpose()?.map(|command| EngineConfig {
            command: command.to_string(),
            reuse: Some(args.reuse),
            ..EngineConfig::default()
        }),
        ..Config::default()
    })?;
    let limit = plan.config().play.rules()?.limit;
    let folder = Scratch::folder()?;
    let mut run = Run::create(plan, String::new(), Some(folder.path()), resources, &mut ())?;

    // The engine's bench runs before and after, in case the machine's speed drifts.
    let first_bench = highlander_engine::bench();
    let (began, used_before) = (Instant::now(), platform::processor_time());
    run.work(&mut ())?;
    let seconds = began.elapsed().as_secs_f64();
    let state = run.view().state;
    let (games, nodes) = (
        state.ledger().spent.count,
        state.played().map_or(0, |played| played.counters.nodes),
    );
    drop(run);
    let used = args.engine.and(platform::processor_time().zip(used_before));
    let last_bench = highlander_engine::bench();
    Ok(Speed {
        games_per_second: games as f64 / seconds,
        nodes_per_second: nodes as f64 / seconds,
        engine_nodes_per_second: (first_bench.nodes + last_bench.nodes) as f64
            / (first_bench.elapsed + last_bench.elapsed).as_secs_f64(),
        games,
        seconds,
        own_processor_share: used
            .map(|(now, before)| (now.0 - before.0).div_duration_f64(now.1 - before.1)),
        limit,
    })
}

impl fmt::Display for Speed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (games, limit, seconds) = (self.games, self.limit, self.seconds);
        let (nodes, own) = (self.nodes_per_second, self.engine_nodes_per_second);
        writeln!(out, "{games} games at {limit} in {seconds:.1} s")?;
        writeln!(out, "{:>12.1} games/s", self.games_per_second)?;
        writeln!(
            out,
            "{nodes:>12.0} nodes/s in the tournament, all threads together"
        )?;
        out.write_str(&match self.own_processor_share.map(|share| 100.0 * share) {
            Some(share) => {
                format!("{share:>11.1}% Highlander's processor time, against the engines'")
            }
            None => format!("{own:>12.0} nodes/s in the engine's own bench, on one thread"),
        })
    }
}
