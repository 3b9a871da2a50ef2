//! Plays one game between two players.

use std::time::Duration;

use highlander_engine::{Color, Position};

use super::adjudication::Adjudicator;
use super::{
    Fault, FaultKind, Game, Go, Limit, Outcome, Player, Reply, Rules, TimeControl, Trouble,
};
use crate::error::Result;
use crate::{process, stop};

/// How far a clock may be overdrawn, for the time that a reply takes to reach us. The debt
/// stays on the clock, so that a player cannot spend it twice.
const GRACE: Duration = Duration::from_millis(50);
const MOST_REPLAYS: usize = 3;

/// A finished game.
pub(crate) struct Played {
    pub outcome: Outcome,
    pub replies: Vec<Reply>,
    /// Who failed, and how. The caller knows the values in play, and names the player.
    pub fault: Option<(Color, Fault)>,
}

/// Plays `players`, White first, from `opening`.
pub(crate) fn play(
    mut players: [&mut dyn Player; 2],
    opening: &Position,
    rules: Rules,
) -> Result<Played> {
    for _ in 0..MOST_REPLAYS {
        let pauses = process::pauses();
        let played = play_once(&mut players, opening, rules)?;
        let was_late = |(_, fault): &(Color, Fault)| {
            matches!(fault.kind, FaultKind::Stall | FaultKind::TimeLoss)
        };
        // Lateness while we were suspended is not the player's.
        if !played.fault.as_ref().is_some_and(was_late) || process::pauses() == pauses {
            return Ok(played);
        }
    }
    play_once(&mut players, opening, rules)
}

fn index_of(side: Color) -> usize {
    usize::from(side == Color::Black)
}

fn play_once(
    players: &mut [&mut dyn Player; 2],
    opening: &Position,
    rules: Rules,
) -> Result<Played> {
    let mut game = Game::new(opening);
    let mut replies = Vec::new();
    let (side, trouble) = match play_moves(players, &mut game, &mut replies, rules) {
        Ok(outcome) => {
            return Ok(Played {
                outcome,
                replies,
                fault: None,
            });
        }
        Err(failure) => failure,
    };
    // A player that our own stopping killed did not fail.
    stop::check()?;
    let (kind, cause) = match trouble {
        Trouble::Ours(error) => return Err(error),
        Trouble::Theirs(kind, cause) => (kind, cause),
    };
    let (position, last_lines) = (game.position().fen(), players[index_of(side)].last_lines());
    let fault = Fault {
        kind,
        cause,
        player: String::new(),
        position,
        last_lines,
    };
    Ok(Played {
        outcome: game.forfeit(side, kind),
        replies,
        fault: Some((side, fault)),
    })
}

fn play_moves(
    players: &mut [&mut dyn Player; 2],
    game: &mut Game,
    replies: &mut Vec<Reply>,
    rules: Rules,
) -> Result<Outcome, (Color, Trouble)> {
    for side in [Color::White, Color::Black] {
        players[index_of(side)]
            .new_game()
            .map_err(|trouble| (side, trouble))?;
    }
    let mut clock = match rules.limit {
        Limit::Clock(control) => Some(Clock::new(control)),
        _ => None,
    };
    let mut adjudicator = Adjudicator::default();
    let mut agreed = None;
    loop {
        if let Some(outcome) = game.outcome().or(agreed) {
            return Ok(outcome);
        }
        let side = game.position().side_to_move();
        let blame = |trouble| (side, trouble);
        stop::check().map_err(|error| blame(error.into()))?;
        let go = clock
            .as_ref()
            .map_or(rules.limit.first_go(), |clock| clock.go(side));
        let reply = players[index_of(side)]
            .best_move(game, &go)
            .map_err(blame)?;
        if let Some(clock) = &mut clock {
            clock.charge(side, reply.elapsed).map_err(blame)?;
        }
        if rules.adjudicate {
            agreed = adjudicator.hear(side, reply.score, game.position().fullmove_number());
        }
        game.play(reply.best_move);
        replies.push(reply);
    }
}

struct Clock {
    control: TimeControl,
    /// Each side's time, with the grace.
    left: [Duration; 2],
    moves_made: [u32; 2],
}

impl Clock {
    fn new(control: TimeControl) -> Self {
        Self {
            control,
            left: [control.base + GRACE; 2],
            moves_made: [0; 2],
        }
    }

    fn moves_to_go(&self, side: Color) -> Option<u32> {
        self.control
            .moves
            .map(|moves| moves - self.moves_made[index_of(side)] % moves)
    }

    fn go(&self, side: Color) -> Go {
        // Some engines read a time of zero as no limit.
        let shown = |side| {
            self.left[index_of(side)]
                .saturating_sub(GRACE)
                .max(Duration::from_millis(1))
        };
        Go::Clock {
            own: shown(side),
            other: shown(!side),
            increment: self.control.increment,
            moves_to_go: self.moves_to_go(side),
        }
    }

    fn charge(&mut self, side: Color, elapsed: Duration) -> Result<(), Trouble> {
        let had = self.left[index_of(side)];
        let mut left = had.checked_sub(elapsed).ok_or_else(|| {
            let (used, had) = (elapsed.as_millis(), had.saturating_sub(GRACE).as_millis());
            Trouble::Theirs(
                FaultKind::TimeLoss,
                format!("it used {used} ms with {had} ms on its clock"),
            )
        })?;
        if self.moves_to_go(side) == Some(1) {
            left += self.control.base;
        }
        self.left[index_of(side)] = left + self.control.increment;
        self.moves_made[index_of(side)] += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own_millis(clock: &Clock) -> u128 {
        match clock.go(Color::White) {
            Go::Clock { own, .. } => own.as_millis(),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_clock_adds_the_increment_and_the_next_period() {
        let mut clock = Clock::new("2/1+0.1".parse().unwrap());
        clock
            .charge(Color::White, Duration::from_millis(300))
            .unwrap();
        assert_eq!(own_millis(&clock), 800);
        clock
            .charge(Color::White, Duration::from_millis(300))
            .unwrap();
        assert_eq!(own_millis(&clock), 1600);
    }

    #[test]
    fn the_grace_cannot_be_spent_twice() {
        let mut clock = Clock::new("1+0".parse().unwrap());
        assert!(
            clock
                .charge(Color::White, Duration::from_millis(1040))
                .is_ok()
        );
        assert!(
            clock
                .charge(Color::White, Duration::from_millis(40))
                .is_err()
        );
    }
}
