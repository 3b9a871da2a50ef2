//! A NATS server and the way into it. None of this is ever stored.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// Tells the user of something that happened in the background.
pub(crate) type WorkerLog = Arc<dyn Fn(&str) + Send + Sync>;

/// The `--server` flags. It has no `Debug`, so that a secret cannot slip into a message.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Server {
    /// A NATS server with JetStream, as in nats://host:4222 or tls://host:4222
    #[arg(long = "server", value_name = "URL")]
    pub url: Option<String>,
    /// A file that holds the server's token [default: the variable HIGHLANDER_TOKEN]
    #[arg(long, value_name = "FILE", requires = "url")]
    pub token_file: Option<PathBuf>,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", requires = "url")]
    pub credentials: Option<PathBuf>,
    /// The certificate of the authority that signed the server's; asks for TLS
    #[arg(long, value_name = "FILE", requires = "url")]
    pub tls_ca: Option<PathBuf>,
    /// A client certificate
    #[arg(long, value_name = "FILE", requires = "url", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// The client certificate's key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
}

impl Server {
    /// The address, and the token or `user:password` that was written into it.
    pub fn split_url(&self) -> (String, Option<&str>) {
        let url = self.url.as_deref().unwrap_or_default();
        let (scheme, rest) = url.split_once("://").unwrap_or(("nats", url));
        let (secret, host) = rest
            .rsplit_once('@')
            .map_or((None, rest), |(secret, host)| (Some(secret), host));
        (format!("{scheme}://{host}"), secret)
    }
}

/// The address without any secret.
impl fmt::Display for Server {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.split_url().0)
    }
}

#[cfg(not(feature = "cluster"))]
pub(crate) fn not_built_in() -> crate::error::Error {
    crate::error::Error::input("this build of highlander cannot use workers")
        .hint("build it with the feature `cluster`: cargo install --path tuner --features cluster")
}
