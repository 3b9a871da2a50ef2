//! The request to stop, which a signal raises and every long loop looks at.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crate::base::error::{Error, Result};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A terminal that closes, or `timeout`, sends two signals at once, and means one.
const SAME_REQUEST: Duration = Duration::from_secs(2);
const STATUS_INTERRUPTED: i32 = 130;

/// Makes Ctrl-C, SIGTERM and SIGHUP a request to stop. A later one ends the process at once, since
/// a read from a pipe or a lost network drive never comes to look at the request.
pub(crate) fn listen() -> Result<()> {
    let mut first = None;
    ctrlc::set_handler(move || {
        REQUESTED.store(true, Ordering::Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > SAME_REQUEST {
            std::process::exit(STATUS_INTERRUPTED);
        }
    })
    .map_err(|cause| Error::failure(format!("cannot listen for Ctrl-C: {cause}")))
}

pub(crate) fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// The request itself, for a search to watch.
pub(crate) fn flag() -> Arc<AtomicBool> {
    Arc::clone(&REQUESTED)
}

/// Fails once a stop was requested.
pub(crate) fn check() -> Result<()> {
    if is_requested() {
        Err(Error::interrupted())
    } else {
        Ok(())
    }
}
