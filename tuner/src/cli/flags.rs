//! The flags that say where a run is played.

use std::io::IsTerminal;
use std::sync::Arc;

use crate::arena::{Server, WorkerLog};
use crate::run::Resources;

#[derive(clap::Args)]
pub(super) struct ResourceFlags {
    /// Games at a time [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    server: Server,
}

/// Prints news of workers, over the progress bar if there is one.
pub(super) fn worker_log() -> WorkerLog {
    let is_terminal = std::io::stderr().is_terminal();
    let clear_line = if is_terminal { "\r\x1b[2K" } else { "" };
    Arc::new(move |news| super::output::note(format!("{clear_line}{news}")))
}

impl ResourceFlags {
    pub fn resources(&self) -> Resources {
        let has_server = !self.server.url.is_empty();
        Resources {
            threads: self.threads,
            cluster: has_server.then(|| (self.server.clone(), worker_log())),
            ..Resources::default()
        }
    }
}
