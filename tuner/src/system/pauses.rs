//! Time that stands still while this process is suspended, or the machine sleeps.

use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use super::lock;

const TICK: Duration = Duration::from_millis(25);
/// A tick this late means that we were held up.
const PAUSE: Duration = Duration::from_millis(250);

struct Pulse {
    last_tick: Instant,
    pauses: u64,
    time_paused: Duration,
}

static PULSE: LazyLock<Mutex<Pulse>> = LazyLock::new(|| {
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(TICK);
            lock(&PULSE).tick(Instant::now());
        }
    });
    Mutex::new(Pulse::starting(Instant::now()))
});

impl Pulse {
    fn starting(now: Instant) -> Self {
        Self {
            last_tick: now,
            pauses: 0,
            time_paused: Duration::ZERO,
        }
    }

    /// Gives `now`, less all pauses so far.
    fn tick(&mut self, now: Instant) -> Instant {
        let gap = now - std::mem::replace(&mut self.last_tick, now);
        if gap > PAUSE {
            self.pauses += 1;
            self.time_paused += gap;
        }
        now - self.time_paused
    }
}

/// How often this process has been held up. Time measured across a pause is nobody's fault.
pub(crate) fn pauses() -> u64 {
    let mut pulse = lock(&PULSE);
    pulse.tick(Instant::now());
    pulse.pauses
}

/// Measures running time.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(lock(&PULSE).tick(Instant::now()))
    }

    pub fn seconds(self) -> f64 {
        (Self::start().0 - self.0).as_secs_f64()
    }

    /// The seconds so far, after which it counts from zero.
    pub fn lap(&mut self) -> f64 {
        let began = std::mem::replace(self, Self::start());
        (self.0 - began.0).as_secs_f64()
    }
}

/// A limit on running time. It has a pulse of its own, so that threads share no lock for each move.
pub(super) struct Deadline {
    began: Instant,
    limit: Duration,
    pulse: Pulse,
    had_passed: bool,
}

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        let began = Instant::now();
        Self {
            began,
            limit,
            pulse: Pulse::starting(began),
            had_passed: false,
        }
    }

    /// Whether it had passed at the previous call already, so that the caller has had a last look.
    pub fn is_missed(&mut self, now: Instant) -> bool {
        let has_passed = self.pulse.tick(now) - self.began > self.limit;
        std::mem::replace(&mut self.had_passed, has_passed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_does_not_count_toward_a_deadline() {
        let mut deadline = Deadline::after(Duration::from_millis(350));
        let began = deadline.began;
        let looks = [200, 60_000, 60_100, 60_200, 60_201]
            .map(|millis| deadline.is_missed(began + Duration::from_millis(millis)));
        assert_eq!(looks, [false, false, false, false, true]);
    }
}
