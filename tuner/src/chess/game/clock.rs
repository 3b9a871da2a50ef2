//! One player's clock.

use std::time::Duration;

use super::{FaultKind, Go, TimeControl, Trouble};

/// How far a clock may be overdrawn, for the time that a reply takes to reach us. The debt
/// stays on the clock, so that a player cannot spend it twice.
const GRACE: Duration = Duration::from_millis(50);

pub(super) struct Clock {
    control: TimeControl,
    /// With the grace.
    left: Duration,
    moves_made: u32,
}

impl Clock {
    pub fn new(control: TimeControl) -> Self {
        Self {
            control,
            left: control.base + GRACE,
            moves_made: 0,
        }
    }

    fn moves_to_go(&self) -> Option<u32> {
        (self.control.moves).map(|moves| moves - self.moves_made % moves)
    }

    /// An opponent without a clock is shown with the same one.
    pub fn go(&self, opponent: Option<&Self>) -> Go {
        // Some engines read a time of zero as no limit.
        let shown = |clock: &Self| (clock.left.saturating_sub(GRACE)).max(Duration::from_millis(1));
        let opponent = opponent.unwrap_or(self);
        Go::Clock {
            own: shown(self),
            other: shown(opponent),
            increment: self.control.increment,
            other_increment: opponent.control.increment,
            moves_to_go: self.moves_to_go(),
        }
    }

    pub fn charge(&mut self, elapsed: Duration) -> Result<(), Trouble> {
        self.left = self.left.checked_sub(elapsed).ok_or_else(|| {
            let (used, had) = (
                elapsed.as_millis(),
                self.left.saturating_sub(GRACE).as_millis(),
            );
            Trouble::Theirs(
                FaultKind::TimeLoss,
                format!("it used {used} ms with {had} ms on its clock"),
            )
        })?;
        if self.moves_to_go() == Some(1) {
            self.left += self.control.base;
        }
        self.left += self.control.increment;
        self.moves_made += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own_millis(clock: &Clock) -> u128 {
        match clock.go(None) {
            Go::Clock { own, .. } => own.as_millis(),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_clock_adds_the_increment_and_the_next_period() {
        let mut clock = Clock::new("2/1+0.1".parse().unwrap());
        clock.charge(Duration::from_millis(300)).unwrap();
        assert_eq!(own_millis(&clock), 800);
        clock.charge(Duration::from_millis(300)).unwrap();
        assert_eq!(own_millis(&clock), 1600);
    }

    #[test]
    fn the_grace_cannot_be_spent_twice() {
        let mut clock = Clock::new("1+0".parse().unwrap());
        assert!(clock.charge(Duration::from_millis(1040)).is_ok());
        assert!(clock.charge(Duration::from_millis(40)).is_err());
    }
}
