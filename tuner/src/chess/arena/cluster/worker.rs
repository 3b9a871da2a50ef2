//! A worker: threads that each take one job at a time from the runs that they have joined.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;

use super::equipment::Engagement;
use super::link::Link;
use super::wire::{self, CONSUMER, Job, News, Outcome, Receipt, Report, RunId, SILENCE, Work};
use crate::base::error::{Error, Result};
use crate::base::stop;
use crate::chess::arena::{PairRunner, WorkerLog};
use crate::system::lock;

/// How long a thread waits at one queue: briefly if there are others to look at.
const WAIT_ALONE: Duration = Duration::from_secs(1);
const WAIT_IN_TURN: Duration = Duration::from_millis(20);
pub(super) const REST: Duration = Duration::from_millis(50);
/// A queue that gave no job is passed over for this long, so that it does not slow the other runs.
const PASS_OVER: Duration = Duration::from_millis(500);

/// Does one job.
pub(super) type Play = Box<dyn Fn(Work) -> Result<Outcome> + Send + Sync>;

pub(super) fn playing(engagement: Engagement, threads: usize) -> Play {
    let runner = PairRunner::new(engagement.engines, threads);
    Box::new(move |work| match work {
        Work::Probes(job) => runner.probe(&job).map(Outcome::Probes),
        Work::Pair(mut job) => {
            let (rules, scale) = (&mut job.rules, engagement.clock_scale);
            rules.limit = rules.limit.scaled(scale);
            rules.second_limit = rules.second_limit.map(|limit| limit.scaled(scale));
            Ok(Outcome::Pair(Box::new(runner.play_one(&job)?)))
        }
    })
}

struct Joined {
    run: RunId,
    weights: Vec<usize>,
    play: Play,
    consumer: Mutex<Option<PullConsumer>>,
    /// When the last look at its queue was, if that gave no job.
    found_empty: Mutex<Option<Instant>>,
}

impl Joined {
    fn is_promising(&self) -> bool {
        lock(&self.found_empty).is_none_or(|when| when.elapsed() > PASS_OVER)
    }
}

struct Shared {
    link: Arc<Link>,
    id: u64,
    name: String,
    runs: Mutex<Vec<Arc<Joined>>>,
    failure: Mutex<Option<Error>>,
    is_closed: AtomicBool,
    log: WorkerLog,
}

/// The threads end when it is dropped, after the pair that they are playing.
pub(super) struct Crew(Arc<Shared>);

impl Crew {
    pub fn start(link: Arc<Link>, name: String, threads: usize, log: WorkerLog) -> Result<Self> {
        let (runs, failure, is_closed) = Default::default();
        let crew = Self(Arc::new(Shared {
            link,
            id: wire::unique(),
            name,
            runs,
            failure,
            is_closed,
            log,
        }));
        for thread in 0..threads {
            let shared = Arc::clone(&crew.0);
            let spawned = std::thread::Builder::new()
                .stack_size(8 << 20)
                .spawn(move || shared.work(thread));
            spawned.map_err(|cause| {
                Error::failure(format!("cannot start {threads} threads: {cause}"))
            })?;
        }
        Ok(crew)
    }

    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub fn join(&self, run: RunId, weights: Vec<usize>, play: Play) {
        lock(&self.0.runs).push(Arc::new(Joined {
            run,
            weights,
            play,
            consumer: Mutex::new(None),
            found_empty: Mutex::new(None),
        }));
    }

    pub fn link(&self) -> &Link {
        &self.0.link
    }

    pub fn tell(&self, run: RunId, news: News) {
        self.0.tell(run, news);
    }

    pub fn leave(&self, run: RunId) {
        self.0.leave(run);
    }

    /// Fails with the reason for which the crew last had to leave a run.
    pub fn check(&self) -> Result<()> {
        lock(&self.0.failure).take().map_or(Ok(()), Err)
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.0.is_closed.store(true, Ordering::Relaxed);
    }
}

impl Shared {
    fn report(&self, news: News) -> Vec<u8> {
        wire::encode(&Report {
            worker: self.id,
            name: self.name.clone(),
            news,
        })
    }

    fn tell(&self, run: RunId, news: News) {
        self.link.wait(
            self.link
                .client
                .publish(run.reports(), self.report(news).into()),
        );
    }

    fn leave(&self, run: RunId) {
        lock(&self.runs).retain(|joined| joined.run != run);
    }

    fn work(self: Arc<Self>, mut turn: usize) {
        while !self.is_closed.load(Ordering::Relaxed) && !stop::is_requested() {
            turn += 1;
            let mut runs = lock(&self.runs).clone();
            let wait = if runs.len() > 1 {
                WAIT_IN_TURN
            } else {
                WAIT_ALONE
            };
            let has_prospects = runs.iter().any(|joined| joined.is_promising());
            runs.retain(|joined| !has_prospects || joined.is_promising());
            let Some(joined) = turn.checked_rem(runs.len()).map(|index| &runs[index]) else {
                std::thread::sleep(REST);
                continue;
            };
            let taken = self.link.wait(self.take(joined, wait));
            let has_job = matches!(taken, Some(Ok(Some(_))));
            *lock(&joined.found_empty) = (!has_job).then(Instant::now);
            match taken {
                Some(Ok(Some(message))) => self.play(joined, message),
                Some(Ok(None)) => {}
                // The server is away, or the queue is; the coordinator will make it again.
                Some(Err(_)) | None => {
                    *lock(&joined.consumer) = None;
                    if !has_prospects {
                        std::thread::sleep(REST);
                    }
                }
            }
        }
    }

    async fn take(
        &self,
        joined: &Joined,
        wait: Duration,
    ) -> Result<Option<Message>, async_nats::Error> {
        let known = lock(&joined.consumer).clone();
        let consumer = match known {
            Some(consumer) => consumer,
            None => {
                let found = self
                    .link
                    .jetstream
                    .get_consumer_from_stream(CONSUMER, joined.run.stream())
                    .await?;
                lock(&joined.consumer).insert(found).clone()
            }
        };
        let mut batch = consumer
            .batch()
            .max_messages(1)
            .expires(wait)
            .messages()
            .await?;
        // A pull at a queue that has been deleted is never answered.
        tokio::time::timeout(2 * wait + 10 * REST, batch.next())
            .await?
            .transpose()
    }

    fn play(self: &Arc<Self>, joined: &Joined, message: Message) {
        let (run, runtime) = (joined.run, &self.link.runtime);
        let job = wire::decode::<Job>(&message.payload)
            .and_then(|job| Some((job.id, job.task.checked(&joined.weights)?)));
        let Some((id, job)) = job else {
            self.link.wait(message.ack_with(AckKind::Term));
            return;
        };
        self.tell(run, News::Started { job: id });
        let message = Arc::new(message);
        let held = Arc::clone(&message);
        let keep_alive = runtime.spawn(async move {
            loop {
                tokio::time::sleep(SILENCE / 3).await;
                held.ack_with(AckKind::Progress).await.ok();
            }
        });
        let played = (joined.play)(job);
        keep_alive.abort();
        let report = played.map(|result| self.report(News::Played { job: id, result }));
        let size = report
            .as_ref()
            .map_or(Ok(()), |report| self.link.check_size("a result", report));
        match size.clone().and(report) {
            Ok(report) => self.deliver(run, report, message),
            Err(error) => {
                self.leave(run);
                let reason = error.to_string();
                self.tell(
                    run,
                    if size.is_ok() {
                        News::Left { reason }
                    } else {
                        News::Unsendable { reason }
                    },
                );
                self.link.wait(message.ack_with(AckKind::Nak(None)));
                *lock(&self.failure) = Some(error);
            }
        }
    }

    /// Sends a result while the thread goes on. The job stays queued until the coordinator has it.
    fn deliver(self: &Arc<Self>, run: RunId, report: Vec<u8>, message: Arc<Message>) {
        // The task must not own the runtime that it runs on.
        let (client, shared) = (self.link.client.clone(), Arc::downgrade(self));
        self.link.runtime.spawn(async move {
            let Ok(answer) = client.request(run.reports(), report.into()).await else { return };
            if wire::decode::<Receipt>(&answer.payload).is_some_and(|receipt| !receipt.is_dismissed) {
                message.ack().await.ok();
            } else if let Some(shared) = shared.upgrade() {
                shared.leave(run);
                (shared.log)(&format!("run {} dismissed this worker: a replay of one of its pairs came out differently", run.0));
                message.ack_with(AckKind::Nak(None)).await.ok();
            }
        });
    }
}
