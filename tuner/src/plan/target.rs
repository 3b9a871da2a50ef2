//! Chooses the target where the user gave none, and the limits beside it.

use std::time::Duration;

use super::pace::Pace;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::span::Span;
use crate::chess::game::{Limit, TimeControl};
use crate::formats::cells::rounded;
use crate::plan::config::{LimitSpec, Rung};

/// The base time and the increment of the clocks that are chosen from, in milliseconds. The second
/// is for an engine that keeps much time in hand.
const CLOCKS: [[u64; 2]; 8] = [
    [1000, 10],
    [1000, 30],
    [2000, 20],
    [4000, 40],
    [6000, 60],
    [10_000, 100],
    [20_000, 200],
    [60_000, 600],
];
/// So many of them are short enough to be tried in a game. A longer one is tried only if those fail.
const TRIED: usize = 4;
/// An engine that spends less of a clock than this is not playing as it would on a longer one.
const LEAST_USE: f64 = 0.35;
/// The games that it takes to find a gain in an engine that was tuned by hand.
const GAMES_PER_WEIGHT: f64 = 200.0;
const ENOUGH_GAMES: [f64; 2] = [8000.0, 30_000.0];
/// What a run's games take on average, in whole ones.
pub(super) const MEAN_LENGTH: f64 = 0.45;
/// The clock of the check is so many times the target.
const CHECK_FACTOR: f64 = 3.0;

/// The share of the target that the trials of a fit are meant to cost, and the most that is worth it.
const CHEAP_SHARE: f64 = 0.125;
const DEAREST_SHARE: f64 = 0.55;
/// A fit needs many games. So they are cheaper still where the budget would buy fewer than this, down to so many nodes.
const CHEAP_GAMES: f64 = 30_000.0;
const ENOUGH_NODES: f64 = 4000.0;
/// Below this, an engine no longer plays its own kind of chess.
const FEWEST_NODES: u64 = 300;
const DEPTHS: std::ops::RangeInclusive<u32> = 2..=7;

pub(super) struct Target {
    pub limit: Limit,
    pub check: Rung,
    pub reason: String,
    /// If the budget is too small.
    pub warning: Option<String>,
}

fn clock([base, increment]: [u64; 2]) -> TimeControl {
    let [base, increment] = [base, increment].map(Duration::from_millis);
    TimeControl {
        moves: None,
        base,
        increment,
    }
}

/// The longest clock that the budget affords, among those that the engine can play. `try_clock`
/// gives the share of a clock that it spends in a game, or what went wrong.
pub(super) fn choose(
    pace: &mut Pace,
    (budget, threads): (Budget, usize),
    weights: usize,
    mut try_clock: impl FnMut(TimeControl) -> Result<Result<f64, String>>,
) -> Result<Target> {
    let enough = (GAMES_PER_WEIGHT * weights as f64).clamp(ENOUGH_GAMES[0], ENOUGH_GAMES[1]);
    let clocks = CLOCKS.map(clock);
    let mut seconds_each = Vec::new();
    for control in clocks {
        seconds_each.push(MEAN_LENGTH * pace.game_seconds(Limit::Clock(control))? / threads as f64);
    }
    let is_afforded = |each: &f64| matches!(budget, Budget::Time(span) if span.0 >= enough * each);
    let afforded = seconds_each.iter().rposition(is_afforded);
    let first = afforded.unwrap_or(0);
    let (mut playable, mut complaints) = (None, Vec::new());
    let tried = clocks.iter().enumerate().take((first + 2).max(TRIED));
    for (at, &control) in tried.skip(first.min(TRIED - 1)) {
        if at >= TRIED && playable.is_some() {
            break;
        }
        match try_clock(control)? {
            Ok(used) if used >= LEAST_USE => {
                playable = Some(at);
                break;
            }
            Ok(_) => playable = playable.or(Some(at)),
            Err(cause) => complaints.push(format!("{}: {cause}", Limit::Clock(control).flag())),
        }
    }
    let Some(at) = playable.map(|at| at.max(first)) else {
        let error = Error::input("no limit is given, and the engine cannot play on a short clock");
        return Err(complaints.into_iter().fold(error, Error::hint).hint(
            "give a longer one with --tc, or another limit that it honours, such as --nodes 20000",
        ));
    };
    let reason = match budget {
        Budget::Time(span) if Some(at) == afforded => {
            format!("it is the longest at which {span} buys {enough} games")
        }
        _ => "it is the shortest that the engine plays well".to_owned(),
    };
    let fewest = ENOUGH_GAMES[0];
    let (games, would_do) = match budget {
        Budget::Count(games) => (games as f64, format!("--games {fewest}")),
        Budget::Time(span) => {
            let minutes = (fewest * seconds_each[at] / 600.0).ceil() * 10.0;
            (
                span.0 / seconds_each[at],
                format!("--time {}", Span(60.0 * minutes)),
            )
        }
    };
    let warning = (games < fewest).then(|| {
        format!("a budget of about {} games is unlikely to find a gain in an engine that is well tuned; {would_do} or more would do", rounded(games, 2))
    });
    let limit = Limit::Clock(clocks[at]);
    let check = Rung {
        limit: LimitSpec(limit.scaled(CHECK_FACTOR)),
        cost: CHECK_FACTOR,
    };
    Ok(Target {
        limit,
        check,
        reason,
        warning,
    })
}

/// The limit of a fit's trials, if one saves enough: that which was `given`, or else the first
/// number of nodes that the engine `honours`, or a depth. Neither loses a game on time.
/// The budget buys so many `games` at the target.
pub(super) fn cheap_limit(
    pace: &mut Pace,
    (target, games): (Limit, f64),
    given: Option<Limit>,
    mut honours: impl FnMut(Limit) -> Result<bool>,
) -> Result<Option<Rung>> {
    let whole = pace.effort(target)?;
    let aim = (games / CHEAP_GAMES * whole)
        .max(ENOUGH_NODES)
        .min(CHEAP_SHARE * whole);
    let first = (rounded(aim, 2) as u64).max(FEWEST_NODES);
    let chosen = [1, 2, 4].map(|factor| Limit::Nodes(first.saturating_mul(factor)));
    let rung = |limit, effort: f64| Rung {
        limit: LimitSpec(limit),
        cost: (1000.0 * effort / whole).round().max(1.0) / 1000.0,
    };
    for &limit in given.as_ref().map_or(&chosen[..], std::slice::from_ref) {
        let rung = rung(limit, pace.effort(limit)?);
        if rung.cost > 1.0 && given.is_some() {
            let cause = format!("{} costs more than the target of {target}", limit.flag());
            return Err(Error::input(cause)
                .hint("beside a target, a limit is that of a fitted child's trials"));
        } else if rung.cost <= DEAREST_SHARE && (given.is_some() || honours(limit)?) {
            return Ok(Some(rung));
        }
    }
    let mut deepest = None;
    for limit in DEPTHS.map(Limit::Depth).filter(|_| given.is_none()) {
        let effort = honours(limit)?.then(|| pace.effort(limit)).transpose()?;
        // Depths lie far apart, so the nearest may be above the aim.
        let is_near = |effort: f64| deepest.is_none() || effort <= 2.0 * aim;
        match effort.filter(|&effort| effort <= CHEAP_SHARE * whole && is_near(effort)) {
            Some(effort) => deepest = Some(rung(limit, effort)),
            None => break,
        }
    }
    Ok(deepest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::arena::Engine;
    use crate::chess::game::EmbeddedEngine;

    fn pace() -> Pace {
        Pace::new(
            &Engine::Embedded(EmbeddedEngine::new(&[], &[]).unwrap()),
            &[],
        )
    }

    /// For an engine that loses on time under an increment of `least` milliseconds.
    fn target(budget: Budget, threads: usize, least: u128) -> Result<Target> {
        choose(&mut pace(), (budget, threads), 100, |control| {
            Ok(if control.increment.as_millis() < least {
                Err("it lost on time".into())
            } else {
                Ok(0.9)
            })
        })
    }

    #[test]
    fn the_clock_is_the_longest_that_is_afforded_and_can_be_played() {
        let night = Budget::Time(Span(8.0 * 3600.0));
        for (budget, threads, least, limit, check) in [
            (night, 16, 0, "tc=10+0.1", "tc=30+0.3"),
            (night, 16, 150, "tc=20+0.2", "tc=60+0.6"),
            (night, 2, 0, "tc=2+0.02", "tc=6+0.06"),
            (night, 2, 25, "tc=4+0.04", "tc=12+0.12"),
            (Budget::Count(20_000), 16, 0, "tc=1+0.01", "tc=3+0.03"),
            (Budget::Count(20_000), 16, 11, "tc=1+0.03", "tc=3+0.09"),
        ] {
            let target = target(budget, threads, least).unwrap();
            assert_eq!(
                [target.limit.spec(), target.check.limit.0.spec()],
                [limit, check]
            );
            assert_eq!(target.warning, None);
        }
        assert!(
            target(night, 2, 1000).is_err_and(|error| error.to_string().contains("cannot play"))
        );
    }

    #[test]
    fn the_budget_that_a_warning_names_would_do() {
        let warning = |minutes: f64| {
            target(Budget::Time(Span(60.0 * minutes)), 4, 0)
                .unwrap()
                .warning
        };
        assert!(warning(30.0).unwrap().contains("--time 50m or more"));
        assert_eq!(warning(50.0), None);
    }

    #[test]
    fn a_cheap_limit_saves_enough_and_is_one_that_the_engine_plays() {
        let cheap = |target: u64, given: Option<&str>, least: u64| {
            let honours = |limit| Ok(matches!(limit, Limit::Nodes(nodes) if nodes >= least));
            let rung = cheap_limit(
                &mut pace(),
                (Limit::Nodes(target), 1000.0),
                given.map(|text| text.parse().unwrap()),
                honours,
            )?;
            Ok::<_, Error>(rung.map(|rung| rung.limit.0.spec()))
        };
        assert_eq!(cheap(8000, None, 0).unwrap().unwrap(), "nodes=1000");
        assert_eq!(cheap(80_000, None, 0).unwrap().unwrap(), "nodes=4000");
        assert_eq!(cheap(600_000, None, 0).unwrap().unwrap(), "nodes=20000");
        assert_eq!(cheap(8000, None, 1500).unwrap().unwrap(), "nodes=2000");
        assert_eq!(cheap(3000, Some("depth=3"), 0).unwrap().unwrap(), "depth=3");
        let by_depth = cheap_limit(
            &mut pace(),
            (Limit::Nodes(50_000), 20_000.0),
            None,
            |limit| Ok(matches!(limit, Limit::Depth(_))),
        );
        assert!(by_depth.unwrap().unwrap().cost < 0.13);
        for none in [
            cheap(500, None, 0),
            cheap(8000, None, 5000),
            cheap(3000, Some("nodes=3000"), 0),
        ] {
            assert_eq!(none.unwrap(), None);
        }
        let error = cheap(3000, Some("nodes=4000"), 0).unwrap_err();
        assert!(error.to_string().contains("costs more than the target"));
    }
}
