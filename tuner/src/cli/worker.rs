//! `highlander worker`

use std::path::PathBuf;

use crate::base::error::Result;
use crate::chess::arena::Server;
use crate::plan::config::flags::name_and_value;

/// Play games for the runs on a NATS server, until stopped
#[derive(clap::Args)]
#[command(after_help = "Example:\n  highlander worker --server nats://host:4222 --engine ./mine")]
#[command(mut_arg("url", |url| url.required(true)))]
pub(super) struct Args {
    /// Games at a time [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// A UCI engine that this worker may run; twice for a match of two [default: the embedded engine]
    #[arg(long, value_name = "CMD")]
    engine: Vec<String>,
    /// A UCI option of this machine's own, such as a path, or the most Threads or Hash that a run may ask for; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = name_and_value, requires = "engine")]
    options: Vec<(String, String)>,
    /// The template of the engine's weight file, if it reads one
    #[arg(long, value_name = "FILE", requires = "engine")]
    template: Option<PathBuf>,
    /// What runs call this worker [default: the host's name and the process number]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    server: Server,
}

#[cfg(not(feature = "cluster"))]
pub(super) fn run(_args: &Args) -> Result<()> {
    Err(crate::chess::arena::not_built_in())
}

#[cfg(feature = "cluster")]
pub(super) fn run(args: &Args) -> Result<()> {
    use crate::chess::arena::{cluster, thread_pool};
    use crate::plan::config::{EngineConfig, OptionValue};

    let engines = args.engine.iter().map(|command| EngineConfig {
        command: command.clone(),
        template: args.template.clone(),
        options: args
            .options
            .iter()
            .map(|(name, value)| (name.clone(), OptionValue::Text(value.clone())))
            .collect(),
        ..EngineConfig::default()
    });
    let engines = engines
        .map(|engine| engine.uci())
        .collect::<Result<Vec<_>>>()?;
    for engine in engines.iter().filter(|engine| engine.file.is_none()) {
        let greeting = crate::chess::uci::preflight::greet(engine, &[])?;
        crate::chess::uci::preflight::check_options(engine, &greeting, |_, cause| {
            crate::base::error::Error::input(cause)
        })?;
    }
    let host = std::fs::read_to_string("/etc/hostname")
        .or_else(|_| std::env::var("COMPUTERNAME"))
        .unwrap_or_else(|_| "worker".to_owned());
    let name = args
        .name
        .clone()
        .unwrap_or_else(|| format!("{}-{}", host.trim(), std::process::id()));
    let threads = thread_pool(args.threads)?.current_num_threads();
    cluster::serve(
        &args.server,
        name,
        threads,
        &cluster::Equipment(engines),
        &super::flags::worker_log(),
    )
}
