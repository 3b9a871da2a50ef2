//! What a run may spend, and what it has spent.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::span::Span;

/// The whole of what a run may spend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Budget {
    /// Games, or evaluations.
    Count(u64),
    /// Running time.
    Time(Span),
}

impl Budget {
    /// The budget in words, counting in `unit`.
    pub fn describe(self, unit: &str) -> String {
        match self {
            Self::Count(count) => format!("{count} {unit}"),
            Self::Time(span) => span.into(),
        }
    }

    pub fn total(self) -> f64 {
        match self {
            Self::Count(count) => count as f64,
            Self::Time(span) => span.0,
        }
    }

    /// What has been `spent`, in the budget's own measure.
    pub fn measure(self, spent: Spent) -> f64 {
        match self {
            Self::Count(_) => spent.cost.games(),
            Self::Time(_) => spent.seconds,
        }
    }

    pub fn left(self, spent: Spent) -> f64 {
        self.total() - self.measure(spent)
    }
}

/// What work costs, in thousandths of a game at the target or of an evaluation. It is whole, so
/// that the order of a sum changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cost(u64);

impl Cost {
    pub const ONE: Self = Self(1000);

    pub fn of(games: f64) -> Self {
        Self((1000.0 * games).round() as u64)
    }

    pub fn games(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// How many of these `games` at the target pay for.
    pub fn within(self, games: f64) -> u64 {
        (1000.0 * games) as u64 / self.0.max(1)
    }
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, more: Self) {
        self.0 = self.0.saturating_add(more.0);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spent {
    /// Games, or evaluations.
    pub count: u64,
    /// Theirs, and that of probes.
    pub cost: Cost,
    pub seconds: f64,
}

impl Spent {
    /// Counts games or evaluations that cost so much `each`.
    pub fn add(&mut self, count: u64, each: Cost) {
        self.count = self.count.saturating_add(count);
        self.cost += Cost(count.saturating_mul(each.0));
    }

    /// Whether everything so far has cost one.
    pub fn is_plain(self) -> bool {
        self.cost == Cost::of(self.count as f64)
    }
}

/// Counts games or evaluations as they end, for a display on another thread.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meter(Arc<AtomicU64>);

impl Meter {
    pub fn add(&self, count: u64) {
        self.0.fetch_add(count, Ordering::Relaxed);
    }

    pub fn read(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}
