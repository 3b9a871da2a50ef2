//! A run's work queue on the server.

use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::stream::{self, RetentionPolicy, StorageType};
use async_nats::{RequestErrorKind, jetstream};
use futures_util::StreamExt;

use super::link::Link;
use super::wire::{self, CONSUMER, Job, RunId, SILENCE, STREAM_PREFIX};
use crate::error::{Error, Result};

/// What a killed coordinator left in its queue is dropped after this long.
const JOB_LIFE: Duration = Duration::from_secs(24 * 3600);

/// It lives in the server's memory, since the coordinator can always fill it again, and is
/// deleted when dropped.
pub(super) struct Queue {
    link: Arc<Link>,
    run: RunId,
    stream: stream::Stream,
}

impl Queue {
    pub fn create(link: Arc<Link>, run: RunId) -> Result<Self> {
        let cause = match link.wait(open(&link.jetstream, run)) {
            Some(Ok(stream)) => return Ok(Self { link, run, stream }),
            Some(Err(cause)) => cause.to_string(),
            None => "no answer".to_owned(),
        };
        Err(
            Error::failure(format!("the server cannot make a JetStream queue: {cause}"))
                .hint("was it started with `nats-server -js`?"),
        )
    }

    /// Deletes the queues of coordinators that were killed. One that is alive makes its own again.
    pub fn sweep(&self) {
        let Link {
            client, jetstream, ..
        } = &*self.link;
        self.link.wait(async {
            let mut names = jetstream.stream_names();
            while let Some(Ok(name)) = names.next().await {
                let Some(run) = name
                    .strip_prefix(STREAM_PREFIX)
                    .and_then(|id| id.parse().ok())
                    .map(RunId)
                else {
                    continue;
                };
                let is_dead = |cause: async_nats::RequestError| {
                    cause.kind() == RequestErrorKind::NoResponders
                };
                if run != self.run
                    && client
                        .request(run.requirements(), "".into())
                        .await
                        .is_err_and(is_dead)
                {
                    jetstream.delete_stream(name).await.ok();
                }
            }
        });
    }

    /// Posts jobs. No receipt is awaited: one that is lost is found missing, and posted again.
    pub fn post(&self, jobs: impl Iterator<Item = Job>) -> Result<()> {
        let most_bytes = self.link.client.server_info().max_payload;
        for job in jobs {
            let bytes = wire::encode(&job);
            if most_bytes > 0 && bytes.len() > most_bytes {
                return Err(Error::input(format!(
                    "a job takes {} bytes, and the server's max_payload is {most_bytes}",
                    bytes.len()
                )));
            }
            if self
                .link
                .wait(self.link.client.publish(self.run.jobs(), bytes.into()))
                .is_none()
            {
                break;
            }
        }
        Ok(())
    }

    /// Whether jobs are waiting to be taken, or the server cannot say. A queue that a restart of
    /// the server lost is made again, empty.
    pub fn may_hold_jobs(&self) -> bool {
        if self.link.client.connection_state() != async_nats::connection::State::Connected {
            return true;
        }
        match self.link.wait(self.stream.consumer_info(CONSUMER)) {
            Some(Ok(info)) => info.num_pending > 0,
            Some(Err(_)) => !matches!(
                self.link.wait(open(&self.link.jetstream, self.run)),
                Some(Ok(_))
            ),
            None => true,
        }
    }

    /// Withdraws second copies that nobody took. If it fails they are played, and ignored.
    pub fn clear(&self) {
        self.link.wait(self.stream.purge().into_future());
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.link.client.connection_state() == async_nats::connection::State::Connected {
            self.link
                .wait(self.link.jetstream.delete_stream(self.run.stream()));
        }
    }
}

async fn open(
    jetstream: &jetstream::Context,
    run: RunId,
) -> Result<stream::Stream, async_nats::Error> {
    let stream = jetstream
        .get_or_create_stream(stream::Config {
            name: run.stream(),
            subjects: vec![run.jobs()],
            retention: RetentionPolicy::WorkQueue,
            storage: StorageType::Memory,
            max_age: JOB_LIFE,
            ..Default::default()
        })
        .await?;
    // The server's usual limits would keep all but a few hundred cores waiting.
    let config = pull::Config {
        durable_name: Some(CONSUMER.to_owned()),
        ack_wait: SILENCE,
        max_ack_pending: -1,
        max_waiting: 1 << 20,
        ..Default::default()
    };
    let _: PullConsumer = stream.get_or_create_consumer(CONSUMER, config).await?;
    Ok(stream)
}
