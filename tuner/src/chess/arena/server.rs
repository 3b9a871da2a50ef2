//! The NATS servers and the way into them. None of this is ever stored.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// Tells the user of something that happened in the background.
pub(crate) type WorkerLog = Arc<dyn Fn(&str) + Send + Sync>;

/// The `--server` flags. It has no `Debug`, so that a secret cannot slip into a message.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Server {
    /// A NATS server with JetStream, as in nats://host:4222 or tls://host:4222; name the servers of
    /// a cluster with commas, or repeat the flag
    #[arg(long = "server", value_name = "URL")]
    pub url: Vec<String>,
    /// A file that holds the server's token [default: the variable HIGHLANDER_TOKEN]
    #[arg(long, value_name = "FILE", requires = "url")]
    pub token_file: Option<PathBuf>,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", requires = "url")]
    pub credentials: Option<PathBuf>,
    /// The server's self-signed certificate, or that of its authority; asks for TLS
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
    /// Each server's address, and the token or `user:password` that was written into it.
    pub fn addresses(&self) -> Vec<(String, Option<&str>)> {
        let mut addresses = Vec::new();
        for url in self.url.iter().flat_map(|list| urls_in(list)) {
            let (scheme, rest) = url.trim().split_once("://").unwrap_or(("nats", url));
            let (secret, hosts) = rest
                .rsplit_once('@')
                .map_or((None, rest), |(secret, hosts)| (Some(secret), hosts));
            let address = |host: &str| (format!("{scheme}://{}", host.trim()), secret);
            addresses.extend(hosts.split_terminator(',').map(address));
        }
        addresses
    }
}

/// Cuts a list only before a scheme, since a password may hold a comma.
fn urls_in(mut list: &str) -> Vec<&str> {
    let mut urls = Vec::new();
    while let Some(comma) = list
        .rfind("://")
        .and_then(|scheme| list[..scheme].rfind(','))
    {
        urls.insert(0, &list[comma + 1..]);
        list = &list[..comma];
    }
    urls.insert(0, list);
    urls
}

/// The addresses without any secret.
impl fmt::Display for Server {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let addresses: Vec<_> = self
            .addresses()
            .into_iter()
            .map(|(address, _)| address)
            .collect();
        out.write_str(&addresses.join(","))
    }
}

#[cfg(not(feature = "cluster"))]
pub(crate) fn not_built_in() -> crate::base::error::Error {
    crate::base::error::Error::input("this build of highlander cannot use workers")
        .hint("build it with the feature `cluster`: cargo install --path tuner --features cluster")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_servers_are_named_and_their_secrets_are_not() {
        for (urls, shown) in [
            (&["a:1,b:2"][..], "nats://a:1,nats://b:2"),
            (&["tls://me:pa,ss@a:1,b:2"], "tls://a:1,tls://b:2"),
            (
                &["nats://s3@a:1, tls://s3@b:2", "c"],
                "nats://a:1,tls://b:2,nats://c",
            ),
        ] {
            let url = urls.iter().map(ToString::to_string).collect();
            assert_eq!(
                Server {
                    url,
                    ..Server::default()
                }
                .to_string(),
                shown
            );
        }
    }
}
