//! What the server says that no request is waiting for: it is gone, it is back, it refuses.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use async_nats::{Event, ServerError};

use super::wire::{self, SUBJECT_PREFIX};
use crate::base::error::{Error, Result};
use crate::chess::arena::{Server, WorkerLog};
use crate::system::lock;

/// An error that names another subject each time would otherwise fill the screen.
const MOST_REMARKS: usize = 20;
const REMARK_CHARS: usize = 300;

pub(super) struct Complaints {
    address: String,
    log: WorkerLog,
    is_lost: AtomicBool,
    remarks: Mutex<HashSet<String>>,
    /// A refusal that no waiting will mend.
    refusal: OnceLock<Error>,
}

impl Complaints {
    pub fn new(server: &Server, log: &WorkerLog) -> Self {
        Self {
            address: server.to_string(),
            log: Arc::clone(log),
            is_lost: AtomicBool::new(false),
            remarks: Mutex::default(),
            refusal: OnceLock::new(),
        }
    }

    pub fn hear(&self, event: Event) {
        let address = &self.address;
        match event {
            Event::Disconnected if !self.is_lost.swap(true, Ordering::Relaxed) => {
                (self.log)(&format!("lost the server at {address}; waiting for it"));
            }
            Event::Connected if self.is_lost.swap(false, Ordering::Relaxed) => {
                lock(&self.remarks).clear();
                (self.log)(&format!("the server at {address} is back"));
            }
            Event::ServerError(ServerError::Other(cause)) if is_final(&cause) => {
                let cause = wire::printable(&cause, REMARK_CHARS);
                let error = Error::failure(format!("the server at {address} refuses: {cause}"))
                    .hint("docs/cluster.md lists what a server must allow");
                self.refusal.set(error).ok();
            }
            Event::ServerError(cause) => self.remark(&cause.to_string()),
            Event::SlowConsumer(_) => {
                self.remark("messages come faster than they are read, and some were dropped")
            }
            // The first connection's failure is an error of its own.
            Event::ClientError(cause) if self.is_lost.load(Ordering::Relaxed) => {
                self.remark(&format!("cannot connect again: {cause}"));
            }
            _ => {}
        }
    }

    /// Tells the user of trouble that may pass, once.
    pub fn remark(&self, trouble: &str) {
        let trouble = wire::printable(trouble, REMARK_CHARS);
        let mut remarks = lock(&self.remarks);
        if remarks.len() < MOST_REMARKS && remarks.insert(trouble.clone()) {
            (self.log)(&format!("the server at {}: {trouble}", self.address));
        }
    }

    /// Fails once the server has refused something that no run can do without.
    pub fn check(&self) -> Result<()> {
        self.refusal.get().cloned().map_or(Ok(()), Err)
    }
}

/// An account's own limit on the size of a message is told only by this error.
fn is_final(cause: &str) -> bool {
    let cause = cause.to_lowercase();
    let is_of_run = cause.contains(&format!("\"{SUBJECT_PREFIX}"));
    (cause.contains("permissions violation") && is_of_run) || cause.contains("maximum payload")
}
