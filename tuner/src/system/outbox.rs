//! What the work has to hand to whoever writes its folder.

use std::sync::{Arc, Mutex};

use super::lock;

pub(crate) struct Outbox<T>(Arc<Mutex<Vec<T>>>);

impl<T> Outbox<T> {
    pub fn add(&self, item: T) {
        lock(&self.0).push(item);
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut lock(&self.0))
    }
}

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Outbox<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}
