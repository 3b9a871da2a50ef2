//! A run's work queue on the server.

use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::context::{CreateStreamErrorKind, PublishError, PublishErrorKind};
use async_nats::jetstream::stream::{self, DiscardPolicy, RetentionPolicy, StorageType};
use async_nats::{RequestErrorKind, jetstream};
use futures_util::StreamExt;
use futures_util::future::join_all;

use super::link::Link;
use super::wire::{self, CONSUMER, Job, RunId, SILENCE, STREAM_PREFIX};
use crate::base::error::{Error, Result};

/// What a killed coordinator left in its queue is dropped after this long.
const JOB_LIFE: Duration = Duration::from_secs(24 * 3600);
/// Jobs that are posted before their receipts are awaited.
const POSTED_AT_ONCE: usize = 128;
/// A full server takes jobs again as the queue drains. One that refuses this often never will.
const MOST_REFUSALS: u32 = 3;
/// Copies of a queue in a cluster of that many servers, so that it outlives any one of them.
const REPLICAS: usize = 3;
/// No size, and then those to try with an account that demands one and sets it aside.
const SIZES: [i64; 5] = [-1, 64 << 20, 16 << 20, 4 << 20, 1 << 20];

/// It lives in the server's memory if it may, since the coordinator can always fill it again, and is
/// deleted when dropped.
pub(super) struct Queue {
    link: Arc<Link>,
    run: RunId,
    stream: stream::Stream,
    replicas: usize,
    /// Posts in a row of which the server took one job at most, and refused the rest.
    refusals: u32,
}

impl Queue {
    pub fn create(link: Arc<Link>, run: RunId, servers: usize) -> Result<Self> {
        let is_cluster = servers >= REPLICAS && link.client.server_info().cluster.is_some();
        let replicas = if is_cluster { REPLICAS } else { 1 };
        let opened = link.wait(open(&link.jetstream, run, replicas));
        link.complaints.check()?;
        let cause = match opened {
            Some(Ok(stream)) => {
                return Ok(Self {
                    link,
                    run,
                    stream,
                    replicas,
                    refusals: 0,
                });
            }
            Some(Err(cause)) => cause.to_string(),
            None => "no answer".to_owned(),
        };
        Err(
            Error::failure(format!("the server cannot make a JetStream queue: {cause}")).hint(
                "was it started with `nats-server -js`, and has the account room for a stream?",
            ),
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

    /// Posts jobs, and awaits their receipts. One without is found missing later, and posted again.
    pub fn post(&mut self, jobs: impl Iterator<Item = Job>) -> Result<()> {
        let messages: Vec<_> = jobs.map(|job| wire::encode(&job)).collect();
        for message in &messages {
            self.link.check_size("a job", message)?;
        }
        for chunk in messages.chunks(POSTED_AT_ONCE) {
            let posting = join_all(chunk.iter().map(|message| self.post_one(message)));
            let Some(receipts) = self.link.wait(posting) else {
                self.link
                    .complaints
                    .remark("it gave no receipt for some jobs; they will be posted again");
                break;
            };
            // An empty queue takes one job however little memory it has, and a run would crawl.
            let taken = receipts.iter().filter(|receipt| receipt.is_ok()).count();
            if taken >= chunk.len().min(2) {
                self.refusals = 0;
            }
            if let Some(cause) = receipts.into_iter().find_map(Result::err) {
                return self.note_failure(&cause);
            }
        }
        Ok(())
    }

    async fn post_one(&self, message: &[u8]) -> Result<(), PublishError> {
        let receipt = self
            .link
            .jetstream
            .publish(self.run.jobs(), message.to_vec().into());
        receipt.await?.await.map(drop)
    }

    fn note_failure(&mut self, cause: &PublishError) -> Result<()> {
        // The other kinds come of a server that is away, or has just come back without the queue.
        self.refusals += u32::from(cause.kind() == PublishErrorKind::Other);
        if self.refusals >= MOST_REFUSALS {
            return Err(
                Error::failure(format!("the server refuses the run's jobs: {cause}"))
                    .hint("is JetStream's max_mem large enough?"),
            );
        }
        self.link.complaints.remark(&format!(
            "it did not take a job, which will be posted again: {cause}"
        ));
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
            Some(Err(_)) => {
                match self
                    .link
                    .wait(open(&self.link.jetstream, self.run, self.replicas))
                {
                    Some(Ok(_)) => false,
                    Some(Err(cause)) => {
                        self.link
                            .complaints
                            .remark(&format!("it cannot make the run's queue again: {cause}"));
                        true
                    }
                    None => true,
                }
            }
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
    replicas: usize,
) -> Result<stream::Stream, async_nats::Error> {
    let create = |storage, max_bytes| {
        jetstream.get_or_create_stream(stream::Config {
            name: run.stream(),
            subjects: vec![run.jobs()],
            retention: RetentionPolicy::WorkQueue,
            discard: DiscardPolicy::New,
            storage,
            max_bytes,
            max_age: JOB_LIFE,
            num_replicas: replicas,
            ..Default::default()
        })
    };
    let kinds = [StorageType::Memory, StorageType::File].map(|kind| SIZES.map(|size| (kind, size)));
    let mut made = Err(CreateStreamErrorKind::Response.into());
    for (storage, size) in kinds.into_iter().flatten() {
        made = create(storage, size).await;
        let is_refusal = |kind| matches!(kind, CreateStreamErrorKind::JetStream(_));
        if !made.as_ref().is_err_and(|cause| is_refusal(cause.kind())) {
            break;
        }
    }
    let stream = made?;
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
