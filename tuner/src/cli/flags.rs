//! The flags that say where a run is played.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use super::output::{inert, styled_note};
use crate::chess::arena::{Server, WorkerLog};
use crate::run::Resources;
use crate::run::store::shell_word;
use crate::system::platform::typed;

#[derive(clap::Args)]
pub(super) struct ResourceFlags {
    /// Games at a time [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    server: Server,
    #[arg(from_global)]
    log: Option<PathBuf>,
    #[arg(from_global)]
    json: bool,
}

/// Prints news of workers, over the progress bar if there is one.
pub(super) fn worker_log() -> WorkerLog {
    let is_terminal = std::io::stderr().is_terminal();
    let clear_line = if is_terminal { "\r\x1b[2K" } else { "" };
    Arc::new(move |news| styled_note(&format!("{clear_line}{}", inert(news))))
}

impl ResourceFlags {
    pub fn resources(&self) -> Resources {
        let has_server = !self.server.url.is_empty();
        Resources {
            threads: self.threads,
            cluster: has_server.then(|| (self.server.clone(), worker_log())),
            flags: self.typed_again(),
            ..Resources::default()
        }
    }

    /// These flags as text, but for a secret in the server's address.
    fn typed_again(&self) -> String {
        let mut flags = String::new();
        flags.extend(self.threads.map(|count| format!(" --threads {count}")));
        let server = &self.server;
        if !server.url.is_empty() {
            flags += &format!(" --server {}", typed(&server.to_string()));
        }
        for (flag, file) in [
            ("token-file", &server.token_file),
            ("credentials", &server.credentials),
            ("tls-ca", &server.tls_ca),
            ("tls-cert", &server.tls_cert),
            ("tls-key", &server.tls_key),
            ("log", &self.log),
        ] {
            flags.extend((file.iter()).map(|file| format!(" --{flag} {}", shell_word(file))));
        }
        flags.extend(self.json.then_some(" --json"));
        flags
    }
}
