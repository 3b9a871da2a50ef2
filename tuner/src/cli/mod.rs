//! The command line: each subcommand parses, calls the library, and prints.

mod bench;
mod book;
mod check;
mod conclusion;
mod display;
mod export;
mod fit;
mod flags;
mod init;
mod layout;
mod r#match;

mod output;
mod progress;
mod prove;
mod report;
mod resume;

mod status;
mod suite;
mod texel;
mod tune;
mod worker;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::base::error::{ErrorKind, Result};
use crate::base::stop;
use crate::chess::uci::log_to;
use crate::system::platform::keeping_nohup;

/// Tunes a chess engine's weights, or any other function, by evolution, and proves the gain.
#[derive(Parser)]
#[command(
    name = "highlander",
    version,
    after_help = "Example:\n  highlander tune      a demonstration of a minute or two"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Add every line exchanged with UCI engines to this file, with its time
    #[arg(long, global = true, value_name = "FILE")]
    log: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
    Tune(Box<tune::Args>),
    Resume(Box<resume::Args>),
    Prove(Box<prove::Args>),
    Status(status::Args),
    Report(report::Args),
    Export(export::Args),
    Match(Box<r#match::Args>),
    Suite(suite::Args),
    Texel(Box<texel::Args>),
    Fit(Box<fit::Args>),
    Check(check::Args),
    Init(init::Args),
    Book(book::Args),
    Worker(Box<worker::Args>),
    Bench(Box<bench::Args>),
    /// Run the embedded engine, as highlander-engine does
    #[command(after_help = "Example:\n  highlander match uci:'highlander uci' material")]
    Uci,
    /// Print completions for a shell
    #[command(
        after_help = "Example:\n  highlander completions bash > ~/.local/share/bash-completion/completions/highlander"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// A command that listens for signals saves or cleans up; any other just ends.
    fn listens_for_signals(&self) -> bool {
        matches!(
            self,
            Self::Tune(_)
                | Self::Fit(_)
                | Self::Resume(_)
                | Self::Prove(_)
                | Self::Match(_)
                | Self::Suite(_)
                | Self::Worker(_)
        )
    }

    fn run(self, json: bool) -> Result<()> {
        if self.listens_for_signals() {
            keeping_nohup(stop::listen)?;
        }
        match self {
            Self::Tune(args) => tune::run(*args, json),
            Self::Resume(args) => resume::run(&args, json),
            Self::Prove(args) => prove::run(&args, json),
            Self::Status(args) => status::run(&args, json),
            Self::Report(args) => report::run(&args, json),
            Self::Export(args) => export::run(&args, json),
            Self::Match(args) => r#match::run(*args, json),
            Self::Suite(args) => suite::run(&args, json),
            Self::Texel(args) => texel::run(&args, json),
            Self::Fit(args) => fit::run(*args, json),
            Self::Check(args) => check::run(&args, json),
            Self::Book(args) => book::run(&args, json),
            Self::Init(args) => init::run(&args, json),
            Self::Worker(args) => worker::run(&args),
            Self::Bench(args) => bench::run(*args, json),
            Self::Uci => {
                highlander_engine::run_uci();
                Ok(())
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "highlander", &mut script);
                output::text(&String::from_utf8_lossy(&script))
            }
        }
    }
}

/// Runs the `highlander` command.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let logging = cli.log.as_deref().map_or(Ok(()), log_to);
    let Err(error) = logging.and_then(|()| cli.command.run(cli.json)) else {
        return ExitCode::SUCCESS;
    };
    let (label, status) = match error.kind() {
        ErrorKind::Input => ("error: ", 2),
        ErrorKind::Failure => ("error: ", 1),
        ErrorKind::Interrupted => ("", 130),
    };
    output::note(format!("{label}{error}"));
    ExitCode::from(status)
}
