//! The arena of a run that plays on workers.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use futures_util::StreamExt;

use super::audit::{AuditResult, Auditor};
use super::batch_state::BatchState;
use super::equipment::Engagement;
use super::link::Link;
use super::queue::Queue;
use super::requirements::Requirements;
use super::wire::{
    self, Job, OFFER_INTERVAL, OFFERS, Offer, Outcome, PROTOCOL, Receipt, Report, RunId, Task,
};
use super::worker::{Crew, playing};
use crate::base::error::{Error, Result};
use crate::base::stop;
use crate::chess::arena::{Arena, Engine, PairJob, Server, Take, WorkerLog, WorkerRate};
use crate::chess::game::Limit;
use crate::chess::probing::{ProbeJob, ProbeResult};
use crate::system::lock;

const AUDIT_ONE_IN: u64 = 50;
const TICK: Duration = Duration::from_millis(20);
/// After this long without a report, the queue is checked for lost jobs.
const QUIET: Duration = Duration::from_secs(1);
const FIRST_REMINDER: Duration = Duration::from_secs(3);
/// How long a first job may take before a second copy is posted.
const LONGEST_UNKNOWN_JOB: Duration = Duration::from_secs(120);

#[derive(Default)]
struct Shared {
    batch: Mutex<BatchState>,
    completed: Condvar,
}

impl Shared {
    fn hear(&self, report: Report, log: &WorkerLog) -> Receipt {
        let (worker, mut batch) = (report.worker, lock(&self.batch));
        batch.hear(report).inspect(|remark| log(remark));
        if batch.is_complete() {
            self.completed.notify_one();
        }
        Receipt {
            is_dismissed: batch.is_dismissed(worker),
        }
    }
}

pub(crate) struct Coordinator {
    /// Its own threads take jobs from the queue as any worker's do.
    crew: Crew,
    queue: Queue,
    shared: Arc<Shared>,
    auditor: Option<Auditor>,
    log: WorkerLog,
    address: String,
    pub(super) run: RunId,
}

impl Coordinator {
    /// Offers a run of `engines`, each with the first values of its open weights, and plays it on `threads` too.
    pub fn open(
        server: &Server,
        engines: Vec<(Engine, Vec<f64>)>,
        limit: Limit,
        threads: usize,
        log: WorkerLog,
    ) -> Result<Self> {
        let link = Link::connect(server, &log)?;
        let requirements =
            wire::encode(&Requirements::of_all(&engines, !limit.is_deterministic())?);
        let (engines, weights): (Vec<_>, Vec<_>) = (engines.into_iter())
            .map(|(engine, start)| (engine, start.len()))
            .unzip();
        link.check_size("the description of the run's engine", &requirements)?;
        let (run, shared) = (RunId(wire::unique()), Arc::<Shared>::default());
        let listening = link.wait(listen(
            &link,
            run,
            requirements,
            Arc::clone(&shared),
            Arc::clone(&log),
        ));
        listening
            .and_then(Result::ok)
            .ok_or_else(|| Error::failure(format!("cannot subscribe at {server}")))?;
        let queue = Queue::create(Arc::clone(&link), run, server.addresses().len())?;
        queue.sweep();

        let crew = Crew::start(link, "coordinator".to_owned(), threads, Arc::clone(&log))?;
        let engagement = Engagement {
            engines: engines.clone(),
            weights: weights.clone(),
            clock_scale: 1.0,
        };
        crew.join(run, weights, playing(engagement, threads));
        let auditor = limit.is_deterministic().then(|| Auditor::new(engines));
        Ok(Self {
            crew,
            queue,
            shared,
            auditor,
            log,
            address: server.to_string(),
            run,
        })
    }

    /// For workers that only pretend to play.
    pub(super) fn trust_all(&mut self) {
        self.auditor = None;
    }

    fn auditor_of(&self, jobs: &[PairJob]) -> Option<&Auditor> {
        let limits = jobs.first()?.rules.limits();
        (self.auditor.as_ref()).filter(|_| limits.iter().all(|limit| limit.is_deterministic()))
    }

    /// Replays one result if any is due; returns the jobs that must be played again, or `None` if none was due.
    fn audit(&mut self, jobs: &[PairJob]) -> Result<Option<Vec<usize>>> {
        let Some(auditor) = self.auditor_of(jobs) else {
            return Ok(None);
        };
        let claim =
            lock(&self.shared.batch).claim_audit(self.crew.id(), AUDIT_ONE_IN, wire::unique());
        let Some((index, worker, claimed)) = claim else {
            return Ok(None);
        };
        match auditor.check(&jobs[index], &claimed)? {
            AuditResult::Agrees => lock(&self.shared.batch).vouch_for(worker),
            AuditResult::Unrepeatable => {
                (self.log)(
                    "the engine does not repeat its games, so the workers' results are not checked",
                );
                self.auditor = None;
            }
            AuditResult::Disagrees => {
                let (name, dropped) = lock(&self.shared.batch).dismiss(worker);
                let count = dropped.len();
                (self.log)(&format!(
                    "the worker {name} disagrees with a replay of its pair; it is dismissed, and its {count} results in this batch are played again"
                ));
                return Ok(Some(dropped));
            }
        }
        Ok(Some(Vec::new()))
    }
}

/// Starts the tasks that announce the run, give out its requirements and take its reports.
async fn listen(
    link: &Link,
    run: RunId,
    requirements: Vec<u8>,
    shared: Arc<Shared>,
    log: WorkerLog,
) -> Result<(), async_nats::SubscribeError> {
    let (mut requests, client) = (
        link.client.subscribe(run.requirements()).await?,
        link.client.clone(),
    );
    tokio::spawn(async move {
        while let Some(request) = requests.next().await {
            let Some(reply) = request.reply else { continue };
            client
                .publish(reply, requirements.clone().into())
                .await
                .ok();
        }
    });
    let (mut reports, client) = (
        link.client.subscribe(run.reports()).await?,
        link.client.clone(),
    );
    tokio::spawn(async move {
        while let Some(message) = reports.next().await {
            let Some(report) = wire::decode::<Report>(&message.payload) else {
                continue;
            };
            let receipt = shared.hear(report, &log);
            if let Some(reply) = message.reply {
                client
                    .publish(reply, wire::encode(&receipt).into())
                    .await
                    .ok();
            }
        }
    });
    let client = link.client.clone();
    tokio::spawn(async move {
        while client
            .publish(
                OFFERS,
                wire::encode(&Offer {
                    protocol: PROTOCOL,
                    run,
                })
                .into(),
            )
            .await
            .is_ok()
        {
            tokio::time::sleep(OFFER_INTERVAL).await;
        }
    });
    Ok(())
}

impl Coordinator {
    /// Has `jobs` done for as long as `take` wants more. `pairs` are the same jobs if they are
    /// games, and are audited.
    fn work_off(
        &mut self,
        jobs: &[Task],
        pairs: &[PairJob],
        on_pair: &(dyn Fn() + Sync),
        take: &mut dyn FnMut(Outcome) -> Result<bool>,
    ) -> Result<()> {
        let (shared, mut is_wanted) = (Arc::clone(&self.shared), true);
        let mut hand_over = |trusted| {
            let ready = lock(&shared.batch).hand_over(trusted);
            for result in ready {
                is_wanted = is_wanted && take(result).inspect_err(|_| is_wanted = false)?;
            }
            Ok(is_wanted)
        };
        let outcome = self.attend(jobs, pairs, on_pair, &mut || hand_over(None));
        let is_doubtful = outcome.is_err() && self.auditor_of(pairs).is_some();
        let handed = hand_over(is_doubtful.then(|| self.crew.id()));
        if lock(&shared.batch).close() && outcome.is_ok() {
            self.queue.clear();
        }
        outcome.and(handed.map(drop))
    }

    /// Posts a batch and waits for it. Results that an audit may yet drop are not handed over.
    fn attend(
        &mut self,
        jobs: &[Task],
        pairs: &[PairJob],
        on_pair: &(dyn Fn() + Sync),
        hand_over: &mut dyn FnMut() -> Result<bool>,
    ) -> Result<()> {
        let shared = Arc::clone(&self.shared);
        let first = lock(&shared.batch).open(jobs.len());
        let mut to_post: Vec<usize> = (0..jobs.len()).collect();
        let (began, mut last_check, mut reminder, mut counted) =
            (Instant::now(), Instant::now(), FIRST_REMINDER, 0);
        loop {
            stop::check()?;
            self.crew.check()?;
            self.crew.link().complaints.check()?;
            self.queue.post(to_post.drain(..).map(|index| Job {
                id: first + index as u64,
                task: jobs[index].clone(),
            }))?;
            let waited = shared
                .completed
                .wait_timeout_while(lock(&shared.batch), TICK, |batch| !batch.is_complete());
            let mut batch = waited.unwrap_or_else(PoisonError::into_inner).0;
            if let Some(reason) = batch.unsendable.take() {
                return Err(Error::input(reason));
            }
            let (done, is_complete) = (batch.done(), batch.is_complete());
            let quiet = batch
                .last_report
                .map_or(began, |last| last.max(began))
                .elapsed();
            let patience =
                reminder.max(batch.usual_time().map_or(Duration::ZERO, |usual| 3 * usual));
            let is_unattended =
                batch.untaken().len() == jobs.len() - done || batch.usual_time().is_some();
            to_post = batch.claim_overdue(Instant::now(), LONGEST_UNKNOWN_JOB);
            drop(batch);
            (counted..done).for_each(|_| on_pair());
            counted = counted.max(done);

            match self.audit(pairs)? {
                Some(dropped) => to_post.extend(dropped),
                None if is_complete => return Ok(()),
                None => {}
            }
            if self.auditor_of(pairs).is_none() && !hand_over()? {
                return Ok(());
            }
            if to_post.is_empty() && quiet.min(last_check.elapsed()) > QUIET {
                if !self.queue.may_hold_jobs() {
                    to_post = lock(&shared.batch).untaken();
                }
                last_check = Instant::now();
            }
            if quiet > patience && is_unattended {
                (self.log)(&format!(
                    "no worker is playing; start one with: highlander worker --server {}",
                    self.address
                ));
                reminder = 10 * patience;
            }
        }
    }
}

fn wrong_kind() -> Error {
    Error::failure("a worker sent a result that does not belong to its job")
}

impl Arena for Coordinator {
    fn play(
        &mut self,
        jobs: &[PairJob],
        on_pair: &(dyn Fn() + Sync),
        take: Take<'_>,
    ) -> Result<()> {
        let tasks: Vec<Task> = jobs.iter().map(Task::of_pair).collect();
        self.work_off(&tasks, jobs, on_pair, &mut |outcome| match outcome {
            Outcome::Pair(result) => take(*result),
            Outcome::Probes(_) => Err(wrong_kind()),
        })
    }

    fn probe(&mut self, jobs: &[ProbeJob]) -> Result<Vec<ProbeResult>> {
        let tasks: Vec<Task> = jobs.iter().cloned().map(Task::Probes).collect();
        let mut results = Vec::new();
        self.work_off(&tasks, &[], &|| {}, &mut |outcome| {
            let Outcome::Probes(result) = outcome else {
                return Err(wrong_kind());
            };
            results.push(result);
            Ok(true)
        })?;
        Ok(results)
    }

    fn workers(&self) -> Vec<WorkerRate> {
        lock(&self.shared.batch).rates()
    }
}
