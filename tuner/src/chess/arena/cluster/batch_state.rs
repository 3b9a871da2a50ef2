//! The coordinator's account of a batch: what is out, what is back, and from whom.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use super::wire::{News, Outcome, Report, printable};
use crate::chess::arena::{PairResult, WorkerRate};

/// A job that has taken this many times the usual time is offered to another worker too.
const OVERDUE: f64 = 2.5;
const RECENT_JOBS: usize = 63;
const NAME_CHARS: usize = 80;

#[derive(Default)]
struct Slot {
    /// When its latest copy was taken.
    started: Option<Instant>,
    copies: u32,
    result: Option<(u64, Outcome)>,
}

struct Member {
    name: String,
    since: Instant,
    last_result: Instant,
    pairs: u64,
    audits: u64,
    has_passed_audit: bool,
    is_dismissed: bool,
}

#[derive(Default)]
pub(super) struct BatchState {
    /// The id of the batch's first job.
    first: u64,
    slots: Vec<Slot>,
    done: usize,
    /// The results that were handed over, and can no longer be dropped.
    handed: usize,
    members: BTreeMap<u64, Member>,
    recent_times: VecDeque<Duration>,
    pub last_report: Option<Instant>,
    /// Why a worker could not send a result, which no other could send either.
    pub unsendable: Option<String>,
}

impl BatchState {
    /// Begins a batch; returns the id of its first job.
    pub fn open(&mut self, jobs: usize) -> u64 {
        self.first += self.slots.len() as u64;
        self.slots = (0..jobs).map(|_| Slot::default()).collect();
        (self.done, self.handed) = (0, 0);
        self.first
    }

    fn slot(&mut self, job: u64) -> Option<&mut Slot> {
        let index = usize::try_from(job.checked_sub(self.first)?).ok()?;
        self.slots
            .get_mut(index)
            .filter(|slot| slot.result.is_none())
    }

    /// Takes a report; returns what the user should hear of it. Each job counts once.
    pub fn hear(&mut self, Report { worker, name, news }: Report) -> Option<String> {
        let (now, name) = (Instant::now(), printable(&name, NAME_CHARS));
        if let News::Left { reason } = &news {
            return Some(format!(
                "the worker {name} does not play: {}",
                printable(reason, 1000)
            ));
        }
        let new_member = || Member {
            name,
            since: now,
            last_result: now,
            pairs: 0,
            audits: 0,
            has_passed_audit: false,
            is_dismissed: false,
        };
        let member = self.members.entry(worker).or_insert_with(new_member);
        match news {
            _ if member.is_dismissed => return None,
            News::Joined => return Some(format!("the worker {} has joined", member.name)),
            News::Started { job } => self.slot(job)?.started = Some(now),
            News::Played { job, result }
                if (result.pair().iter().flat_map(|pair| &pair.0))
                    .all(|game| game.white_half_points <= 2) =>
            {
                let slot = self.slot(job)?;
                let pairs = u64::from(result.pair().is_some());
                slot.result = Some((worker, result));
                let took = slot.started.map(|started| now - started);
                self.recent_times.extend(took);
                self.recent_times
                    .drain(..self.recent_times.len().saturating_sub(RECENT_JOBS));
                self.done += 1;
                self.members.entry(worker).and_modify(|member| {
                    (member.pairs, member.last_result) = (member.pairs + pairs, now)
                });
            }
            News::Unsendable { reason } => self.unsendable = Some(printable(&reason, 1000)),
            News::Played { .. } | News::Left { .. } => return None,
        }
        self.last_report = Some(now);
        None
    }

    pub fn done(&self) -> usize {
        self.done
    }

    pub fn is_complete(&self) -> bool {
        self.done == self.slots.len()
    }

    pub fn is_dismissed(&self, worker: u64) -> bool {
        self.members
            .get(&worker)
            .is_some_and(|member| member.is_dismissed)
    }

    fn indices(&self, wanted: impl Fn(&Slot) -> bool) -> Vec<usize> {
        (0..self.slots.len())
            .filter(|&index| wanted(&self.slots[index]))
            .collect()
    }

    /// The jobs that nobody is known to have taken.
    pub fn untaken(&self) -> Vec<usize> {
        self.indices(|slot| slot.result.is_none() && slot.started.is_none())
    }

    /// The time that a job usually takes, once any has been played.
    pub fn usual_time(&self) -> Option<Duration> {
        let mut times: Vec<Duration> = self.recent_times.iter().copied().collect();
        times.sort_unstable();
        times.get(times.len() / 2).copied()
    }

    /// The jobs to post a further copy of, now that the queue is empty and workers may be idle.
    /// `longest` stands for the usual time while there is none.
    pub fn claim_overdue(&mut self, now: Instant, longest: Duration) -> Vec<usize> {
        if self
            .slots
            .iter()
            .any(|slot| slot.result.is_none() && slot.started.is_none())
        {
            return Vec::new();
        }
        let limit = self
            .usual_time()
            .map_or(longest, |usual| usual.mul_f64(OVERDUE));
        let is_late = |slot: &Slot| {
            slot.started
                .is_some_and(|started| now - started > limit * (1 + slot.copies))
        };
        let overdue = self.indices(|slot| slot.result.is_none() && is_late(slot));
        for &index in &overdue {
            self.slots[index].started = None;
            self.slots[index].copies += 1;
        }
        overdue
    }

    /// A result to replay: of the worker that is furthest behind one audit in `one_in` pairs,
    /// counting from its first. `luck` picks among that worker's results.
    pub fn claim_audit(
        &mut self,
        trusted: u64,
        one_in: u64,
        luck: u64,
    ) -> Option<(usize, u64, PairResult)> {
        let is_clean = |result: &PairResult| result.0.iter().all(|game| game.fault.is_none());
        let is_due = |member: &Member| {
            member.audits * one_in < member.pairs && (member.audits == 0 || !self.is_complete())
        };
        let mut due: Vec<_> = self
            .members
            .iter()
            .filter(|(id, member)| **id != trusted && is_due(member))
            .map(|(id, member)| (member.audits, *id))
            .collect();
        due.sort_unstable();
        let (index, worker) = due.into_iter().find_map(|(_, worker)| {
            let theirs = self.indices(|slot| {
                slot.result.as_ref().is_some_and(|(by, result)| {
                    *by == worker && result.pair().is_some_and(is_clean)
                })
            });
            Some((
                *theirs.get(luck.checked_rem(theirs.len() as u64)? as usize)?,
                worker,
            ))
        })?;
        self.members.get_mut(&worker)?.audits += 1;
        Some((
            index,
            worker,
            self.slots[index].result.as_ref()?.1.pair()?.clone(),
        ))
    }

    /// Drops a worker's results; returns its name and the jobs that must be played again.
    pub fn dismiss(&mut self, worker: u64) -> (String, Vec<usize>) {
        let theirs = self.indices(|slot| slot.result.as_ref().is_some_and(|(by, _)| *by == worker));
        theirs
            .iter()
            .for_each(|&index| self.slots[index] = Slot::default());
        self.done -= theirs.len();
        let name = self.members.get_mut(&worker).map(|member| {
            (member.is_dismissed, member.pairs) =
                (true, member.pairs.saturating_sub(theirs.len() as u64));
            member.name.clone()
        });
        (name.unwrap_or_default(), theirs)
    }

    pub fn vouch_for(&mut self, worker: u64) {
        (self.members.entry(worker)).and_modify(|member| member.has_passed_audit = true);
    }

    /// The next results in the order of the jobs, up to one that is missing. With `trusted`, also
    /// up to one of any other worker that has passed no audit.
    pub fn hand_over(&mut self, trusted: Option<u64>) -> Vec<Outcome> {
        let counts = |by: &u64| {
            trusted.is_none_or(|trusted| trusted == *by || self.members[by].has_passed_audit)
        };
        let ready: Vec<_> = (self.slots[self.handed..].iter())
            .map_while(|slot| slot.result.as_ref().filter(|(by, _)| counts(by)))
            .map(|(_, result)| result.clone())
            .collect();
        self.handed += ready.len();
        ready
    }

    /// Ends the batch, and says whether jobs of it may still be in the queue.
    pub fn close(&mut self) -> bool {
        let has_rest = !self.is_complete() || self.slots.iter().any(|slot| slot.copies > 0);
        self.open(0);
        has_rest
    }

    pub fn rates(&self) -> Vec<WorkerRate> {
        let rate = |member: &Member| WorkerRate {
            name: if member.is_dismissed {
                format!("{} (dismissed)", member.name)
            } else {
                member.name.clone()
            },
            games: 2 * member.pairs,
            games_per_second: 2.0 * member.pairs as f64
                / (member.last_result - member.since).as_secs_f64().max(1e-3),
        };
        let mut rates: Vec<WorkerRate> = self.members.values().map(rate).collect();
        rates.sort_by(|a, b| a.name.cmp(&b.name));
        rates
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::arena::cluster::simulated::result_with;

    fn tell(batch: &mut BatchState, worker: u64, news: News) {
        batch.hear(Report {
            worker,
            name: format!("w{worker}"),
            news,
        });
    }

    fn played(job: u64, white_half_points: u8) -> News {
        News::Played {
            job,
            result: Outcome::Pair(Box::new(result_with(white_half_points))),
        }
    }

    #[test]
    fn each_job_counts_once_and_only_in_its_own_batch() {
        let mut batch = BatchState::default();
        batch.open(1);
        tell(&mut batch, 1, played(0, 2));
        tell(&mut batch, 2, played(0, 0));
        assert_eq!(
            batch.hand_over(None)[0].pair().unwrap().0[0].white_half_points,
            2
        );
        assert_eq!(batch.open(1), 1);
        for news in [played(0, 1), played(2, 1), played(1, 3)] {
            tell(&mut batch, 2, news);
        }
        assert_eq!(batch.done(), 0);
    }

    #[test]
    fn results_are_handed_over_in_order_and_a_strangers_only_after_an_audit() {
        let mut batch = BatchState::default();
        batch.open(4);
        for (worker, job) in [(1, 0), (2, 1), (1, 3)] {
            tell(&mut batch, worker, played(job, 1));
        }
        assert_eq!(batch.hand_over(Some(1)).len(), 1);
        batch.vouch_for(2);
        assert_eq!(batch.hand_over(Some(1)).len(), 1);
        tell(&mut batch, 3, played(2, 1));
        assert_eq!(batch.hand_over(None).len(), 2);
    }

    #[test]
    fn a_slow_workers_job_is_offered_again_once_the_queue_is_empty() {
        let mut batch = BatchState::default();
        batch.open(3);
        let later = Instant::now() + Duration::from_secs(600);
        for news in [
            News::Started { job: 0 },
            News::Started { job: 1 },
            played(1, 1),
        ] {
            tell(&mut batch, 1, news);
        }
        assert_eq!(batch.claim_overdue(later, Duration::MAX), [0; 0]);
        tell(&mut batch, 2, played(2, 1));
        assert_eq!(batch.claim_overdue(later, Duration::MAX), [0]);
        assert_eq!(batch.claim_overdue(later, Duration::MAX), [0; 0]);
    }

    #[test]
    fn a_dismissed_workers_results_are_dropped_and_later_ones_ignored() {
        let mut batch = BatchState::default();
        batch.open(3);
        tell(&mut batch, 1, played(0, 1));
        tell(&mut batch, 2, played(1, 1));
        assert_eq!(
            batch
                .claim_audit(1, 50, 7)
                .map(|(index, worker, _)| (index, worker)),
            Some((1, 2))
        );
        assert_eq!(batch.dismiss(2), ("w2".to_owned(), vec![1]));
        tell(&mut batch, 2, played(2, 1));
        assert_eq!(batch.untaken(), [1, 2]);
    }
}
