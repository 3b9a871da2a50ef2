//! Chooses the target where the user gave none, and the cheaper limits below it.

use std::time::Duration;

use super::pace::Pace;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::chess::game::Limit;
use crate::plan::config::{LimitSpec, Rung};

/// Under a budget of games, which any target can afford.
const USUAL_TARGET: u64 = 8000;
/// Under a budget of time, the highest of these that leaves enough games.
const TARGETS: [u64; 9] = [
    1000, 2000, 4000, 8000, 16_000, 32_000, 64_000, 125_000, 250_000,
];
const GAMES_PER_WEIGHT: f64 = 200.0;
const ENOUGH_GAMES: (f64, f64) = (5000.0, 20_000.0);
/// Each rung is meant to cost this much less than the one above.
const RATIO: f64 = 8.0;
const MOST_RUNGS: usize = 2;
/// A rung that saves less is not worth a line of its own.
const DEAREST_RUNG: f64 = 0.55;
/// Below these, an engine no longer plays its own kind of chess.
const FEWEST_NODES: u64 = 300;
const SHORTEST_MOVE: Duration = Duration::from_millis(10);
const SHORTEST_CLOCK: Duration = Duration::from_secs(1);

/// A target for an engine that counts nodes, and the reason for it.
pub(super) fn choose_target(
    pace: &mut Pace,
    budget: Budget,
    weights: usize,
    threads: usize,
) -> Result<(Limit, String)> {
    let Budget::Time(span) = budget else {
        let reason = "gains at much lower limits often fail in real play";
        return Ok((Limit::Nodes(USUAL_TARGET), reason.to_owned()));
    };
    let enough = (GAMES_PER_WEIGHT * weights as f64).clamp(ENOUGH_GAMES.0, ENOUGH_GAMES.1);
    for nodes in TARGETS.into_iter().rev() {
        let effort = pace.effort(Limit::Nodes(nodes))?;
        if span.0 * threads as f64 * pace.games_per_second(effort)? >= enough {
            let reason = format!("it is the highest at which {span} buys {enough} games");
            return Ok((Limit::Nodes(nodes), reason));
        }
    }
    let reason = format!("{span} buys too few games for a higher one");
    Ok((Limit::Nodes(TARGETS[0]), reason))
}

/// The rungs below `target`, the dearest first. They end at `cheapest` if that is given.
pub(super) fn rungs(
    pace: &mut Pace,
    target: Limit,
    cheapest: Option<Limit>,
    counts_nodes: bool,
) -> Result<Vec<Rung>> {
    let whole = pace.effort(target)?;
    let mut shares: Vec<f64> = (1..=MOST_RUNGS)
        .map(|rung| RATIO.powi(-(rung as i32)))
        .collect();
    if let Some(cheapest) = cheapest {
        let share = pace.effort(cheapest)? / whole;
        if share > 1.0 {
            let cause = format!("{} costs more than the target of {target}", cheapest.flag());
            return Err(Error::input(cause)
                .hint("beside a target, a limit is the cheapest that tuning may use"));
        }
        shares = Vec::from_iter((share < RATIO.powi(-2) * 2.0).then(|| share.sqrt()));
    }
    let mut limits = Vec::new();
    for share in shares {
        limits.extend(lowered(pace, target, share, counts_nodes)?);
    }
    let (mut rungs, mut above) = (Vec::new(), 1.0);
    for limit in limits.into_iter().chain(cheapest) {
        let cost = (1000.0 * pace.effort(limit)? / whole).round().max(1.0) / 1000.0;
        if cost <= DEAREST_RUNG * above {
            rungs.push(Rung {
                limit: LimitSpec(limit),
                cost,
            });
            above = cost;
        }
    }
    Ok(rungs)
}

/// A limit with about `share` of the target's search. Nodes are best, since they lose no game on time.
fn lowered(
    pace: &mut Pace,
    target: Limit,
    share: f64,
    counts_nodes: bool,
) -> Result<Option<Limit>> {
    let wanted = share * pace.effort(target)?;
    Ok(match target {
        Limit::Nodes(nodes) => Some(round_nodes(share * nodes as f64)),
        _ if counts_nodes => Some(round_nodes(wanted)),
        Limit::Depth(depth) => {
            let mut lower = depth.saturating_sub(1);
            while lower > 2 && pace.effort(Limit::Depth(lower))? > 1.5 * wanted {
                lower -= 1;
            }
            (lower > 0).then_some(Limit::Depth(lower))
        }
        Limit::MoveTime(time) => (time.mul_f64(share) >= SHORTEST_MOVE)
            .then(|| in_whole_units(target.scaled(share)))
            .flatten(),
        Limit::Clock(control) => (control.base.mul_f64(share) >= SHORTEST_CLOCK)
            .then(|| in_whole_units(target.scaled(share)))
            .flatten(),
    })
}

/// The limit as it will be read back from a checkpoint.
fn in_whole_units(limit: Limit) -> Option<Limit> {
    limit.spec().parse().ok()
}

fn round_nodes(nodes: f64) -> Limit {
    Limit::Nodes((crate::formats::cells::rounded(nodes, 2) as u64).max(FEWEST_NODES))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::arena::Engine;
    use crate::chess::game::EmbeddedEngine;

    fn ladder(target: &str, cheapest: Option<&str>, counts_nodes: bool) -> Result<Vec<String>> {
        let mut pace = Pace::new(&Engine::Embedded(EmbeddedEngine::new(&[], &[])?), &[])?;
        let cheapest = cheapest.map(|text| text.parse().unwrap());
        let rungs = rungs(&mut pace, target.parse().unwrap(), cheapest, counts_nodes)?;
        Ok(rungs.iter().map(|rung| rung.limit.0.spec()).collect())
    }

    #[test]
    fn rungs_fall_by_eights_while_they_save_enough() {
        assert_eq!(
            ladder("nodes=64000", None, true).unwrap(),
            ["nodes=8000", "nodes=1000"]
        );
        assert_eq!(ladder("nodes=4000", None, true).unwrap(), ["nodes=500"]);
        assert!(ladder("nodes=500", None, true).unwrap().is_empty());
        assert_eq!(ladder("tc=16+0.16", None, false).unwrap(), ["tc=2+0.02"]);
    }

    #[test]
    fn a_given_limit_is_the_last_rung() {
        assert_eq!(
            ladder("nodes=3000", Some("depth=3"), true).unwrap(),
            ["depth=3"]
        );
        assert_eq!(
            ladder("nodes=100000", Some("nodes=820"), true).unwrap(),
            ["nodes=10000", "nodes=820"]
        );
        assert!(
            ladder("nodes=3000", Some("nodes=3000"), true)
                .unwrap()
                .is_empty()
        );
        let error = ladder("nodes=3000", Some("nodes=4000"), true).unwrap_err();
        assert!(error.to_string().contains("costs more than the target"));
    }
}
