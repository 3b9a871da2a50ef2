//! A connection to the server, with the runtime that keeps it alive.

use std::sync::Arc;
use std::time::Duration;

use async_nats::{Client, ConnectErrorKind, ConnectOptions, jetstream};
use percent_encoding::percent_decode_str;
use tokio::runtime::Runtime;

use super::complaints::Complaints;
use super::tls;
use crate::base::error::{Error, Result};
use crate::chess::arena::{Server, WorkerLog};
use crate::formats::text;
use crate::system::TOKEN_VARIABLE;

pub(super) const PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Link {
    pub client: Client,
    pub jetstream: jetstream::Context,
    pub complaints: Arc<Complaints>,
    pub runtime: Runtime,
}

impl Link {
    pub fn connect(server: &Server, log: &WorkerLog) -> Result<Arc<Self>> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(Error::failure)?;
        let complaints = Arc::new(Complaints::new(server, log));
        let listener = Arc::clone(&complaints);
        let options = options(server)?.event_callback(move |event| {
            listener.hear(event);
            std::future::ready(())
        });
        let addresses: Vec<_> = server
            .addresses()
            .into_iter()
            .map(|(address, _)| address)
            .collect();
        let connect = async {
            let client = options.connect(addresses).await?;
            Ok((jetstream::new(client.clone()), client))
        };
        let (jetstream, client) = runtime
            .block_on(connect)
            .map_err(|cause| explain(server, &cause))?;
        Ok(Arc::new(Self {
            client,
            jetstream,
            complaints,
            runtime,
        }))
    }

    /// Refuses a message that the server would not pass on. `what` names it, as in "a job".
    pub fn check_size(&self, what: &str, message: &[u8]) -> Result<()> {
        let (bytes, most) = (message.len(), self.client.max_payload());
        if bytes <= most {
            return Ok(());
        }
        Err(Error::input(format!(
            "{what} takes {bytes} bytes, and the server's max_payload is {most}"
        ))
        .hint("raise max_payload in the server's configuration"))
    }

    /// Waits for `work`, but not for ever: a server that restarts forgets what it was asked.
    pub fn wait<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.runtime
            .block_on(async { tokio::time::timeout(PATIENCE, work).await.ok() })
    }
}

fn options(server: &Server) -> Result<ConnectOptions> {
    let mut options = ConnectOptions::new()
        .name("highlander")
        .connection_timeout(PATIENCE)
        .request_timeout(Some(PATIENCE))
        .ping_interval(2 * PATIENCE)
        // Servers that are no cluster serve only if everyone chooses the same.
        .retain_servers_order();
    let from_file = server.token_file.as_deref().map(text::read).transpose()?;
    let token = from_file
        .or_else(|| std::env::var(TOKEN_VARIABLE).ok())
        .filter(|token| !token.trim().is_empty());
    let mut secrets = server
        .addresses()
        .into_iter()
        .filter_map(|(_, secret)| secret);
    let secret = secrets.next();
    if secrets.any(|other| Some(other) != secret) {
        return Err(Error::input(format!(
            "the servers {server} must share one token or password"
        )));
    }
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    options = match (
        secret.map(|secret| secret.split_once(':').ok_or(secret)),
        token,
    ) {
        (Some(Ok((user, password))), _) => {
            options.user_and_password(decoded(user), decoded(password))
        }
        (Some(Err(token)), _) => options.token(decoded(token)),
        (None, Some(token)) => options.token(token.trim().to_owned()),
        (None, None) => options,
    };
    if let Some(path) = &server.credentials {
        // The parser's own message might quote the file.
        let refuse = |_| {
            Error::in_file(
                path,
                "this is not a NATS credentials file, with a user's JWT and seed",
            )
        };
        options = options.credentials(&text::read(path)?).map_err(refuse)?;
    }
    for path in [&server.tls_ca, &server.tls_cert, &server.tls_key]
        .into_iter()
        .flatten()
    {
        std::fs::File::open(path).map_err(|cause| Error::in_file(path, cause))?;
    }
    let client = server.tls_cert.as_deref().zip(server.tls_key.as_deref());
    Ok(match (&server.tls_ca, client) {
        (Some(authority), _) => options
            .tls_client_config(tls::config(authority, client)?)
            .require_tls(true),
        (None, Some((certificate, key))) => options
            .add_client_certificate(certificate.into(), key.into())
            .require_tls(true),
        (None, None) => options,
    })
}

fn explain(server: &Server, cause: &async_nats::ConnectError) -> Error {
    let text = cause.to_string().to_lowercase();
    match cause.kind() {
        ConnectErrorKind::AuthorizationViolation | ConnectErrorKind::Authentication => {
            Error::input(format!(
                "the server at {server} refused the token or credentials"
            ))
            .hint(format!(
                "give its token with --token-file or {TOKEN_VARIABLE}, or give --credentials"
            ))
        }
        ConnectErrorKind::ServerParse => {
            Error::input(format!("\"{server}\" is not a server's address"))
                .hint("write it as nats://host:4222")
        }
        kind if kind == ConnectErrorKind::Tls || text.contains("certificate") => {
            let hint = match () {
                () if text.contains("not valid for") => {
                    "the certificate must name this host, as `openssl req -addext subjectAltName=DNS:NAME,IP:ADDRESS` has it do"
                }
                () if text.contains("expired") => "the server needs a new certificate",
                () if text.contains("alert") => {
                    "the server may want a client certificate: --tls-cert and --tls-key"
                }
                () => {
                    "give --tls-ca the server's self-signed certificate, or that of the authority that signed it"
                }
            };
            Error::failure(format!("TLS with the server at {server} failed: {cause}")).hint(hint)
        }
        _ => Error::failure(format!("no NATS server answers at {server}: {cause}"))
            .hint("start one with `nats-server -js`"),
    }
}
