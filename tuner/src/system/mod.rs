//! Child processes that speak in lines, meet deadlines, and never outlive us; and all else that
//! depends on the operating system.

mod child;
mod command_line;
pub(crate) mod disk;
mod open_files;
mod outbox;
mod pauses;
pub(crate) mod platform;
mod receipts;
mod scratch;
pub(crate) mod secrets;
mod stored_path;
#[cfg(all(test, unix))]
mod tests;
mod watched;
pub(crate) mod words;

use std::hash::{BuildHasher, RandomState};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

pub(crate) use child::{Child, LINE_BYTES, Silence};
pub(crate) use command_line::CommandLine;
pub(crate) use open_files::make_room;
pub(crate) use outbox::Outbox;
pub(crate) use pauses::{Stopwatch, pauses};
pub(crate) use receipts::Receipts;
pub(crate) use scratch::Scratch;
pub(crate) use stored_path::Move;
pub(crate) use watched::{Watched, checksum};

/// Holds the token of a NATS server. No program that we start is given it.
pub(crate) const TOKEN_VARIABLE: &str = "HIGHLANDER_TOKEN";

/// Tells this process's programs and temporary files from those of any other.
static TOKEN: LazyLock<String> =
    LazyLock::new(|| format!("{:016X}", RandomState::new().hash_one(std::process::id())));

/// Locks a mutex whose data stays sound even if a holder panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
