//! Plays one game between two players.

use highlander_engine::{Color, Position};

use super::adjudication::Adjudicator;
use super::clock::Clock;
use super::{Ending, Fault, FaultKind, Game, Limit, Outcome, Player, Reply, Rules, Trouble};
use crate::base::error::Result;
use crate::base::stop;
use crate::system;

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
        let pauses = system::pauses();
        let played = play_once(&mut players, opening, rules)?;
        let was_late = |(_, fault): &(Color, Fault)| {
            matches!(fault.kind, FaultKind::Stall | FaultKind::TimeLoss)
        };
        // Lateness while we were suspended is not the player's.
        if !played.fault.as_ref().is_some_and(was_late) || system::pauses() == pauses {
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
    let limits = rules.limits();
    let mut clocks = limits.map(|limit| match limit {
        Limit::Clock(control) => Some(Clock::new(control)),
        _ => None,
    });
    let mut adjudicator = Adjudicator::new(rules.resign, rules.draw);
    let (mut agreed, mut scores) = (None, Vec::new());
    loop {
        if let Some(outcome) = game.outcome().or(agreed) {
            return Ok(outcome);
        }
        let side = game.position().side_to_move();
        let blame = |trouble| (side, trouble);
        stop::check().map_err(|error| blame(error.into()))?;
        let go = match &clocks[index_of(side)] {
            Some(clock) => clock.go(clocks[index_of(!side)].as_ref()),
            None => limits[index_of(side)].first_go(),
        };
        let reply = players[index_of(side)]
            .best_move(game, &go)
            .map_err(blame)?;
        if let Some(clock) = &mut clocks[index_of(side)] {
            clock.charge(reply.elapsed).map_err(blame)?;
        }
        game.play(reply.best_move);
        if rules.adjudicate {
            agreed = adjudicator.hear(reply.score, game.position());
        }
        if let Some(scale) = rules.cut {
            scores.push(reply.score_for_white(side));
            agreed = agreed.or(scale
                .cuts(&scores)
                .then_some(Outcome::draw(Ending::CutShort)));
        }
        replies.push(reply);
    }
}
