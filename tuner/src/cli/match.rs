//! `highlander match`

use serde_json::json;

use super::display::match_result;
use super::output::{self, Warnings};
use super::progress::play_with_progress;
use crate::error::Result;
use crate::run::{MatchFlags, MatchResult};
use crate::stats::{Length, Tally};

/// Play two players against each other, in pairs with colours swapped
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander match results/run-001 material --games 2000
  highlander match default uci:stockfish --tc 1+0.01 --pgn games.pgn
  highlander match results/run-002 default --engine ./mine --sprt 0,5")]
pub(super) struct Args {
    #[command(flatten)]
    flags: MatchFlags,
}

pub(super) fn run(args: Args, json: bool) -> Result<()> {
    let standalone = args.flags.prepare(&mut Warnings)?;
    let (length, limit) = (standalone.length, standalone.rules.describe_limits());
    let title = standalone.sides.each_ref().map(|side| &*side.name);
    let title = title.join(" against ");
    output::note(format!("{title} at {limit}"));
    let (result, outcome) = play_with_progress(standalone);
    if result.counters.extended_openings > 0 {
        output::warn(["the book ran out; its lines were extended with seeded random moves"]);
    }
    match (outcome.is_ok() || result.pairs.pairs() > 0, json) {
        (true, true) => print_json(&result, length)?,
        (true, false) => print(&result, length, &title)?,
        (false, _) => {}
    }
    outcome
}

fn decision(result: &MatchResult, length: Length) -> Option<&'static str> {
    let decision = length.decision(&Tally::Pairs(result.pairs));
    decision.map(|is_accepted| if is_accepted { "H1" } else { "H0" })
}

fn print(result: &MatchResult, length: Length, title: &str) -> Result<()> {
    let ([losses, draws, wins], pairs) = (result.games, result.pairs);
    let (games, normalized) = (2 * pairs.pairs(), pairs.normalized_elo());
    let mut lines = vec![
        format!("{title}: {}", match_result(&pairs, length)),
        format!(
            "games        {games}: {wins} won, {draws} drawn, {losses} lost ({:.1}%)",
            100.0 * pairs.mean()
        ),
        format!("pentanomial  {:?}", pairs.0),
        format!(
            "normalized   {:+.1} ± {:.1} Elo; likelihood of superiority {:.1}%",
            normalized.value,
            normalized.error,
            100.0 * pairs.los()
        ),
        format!("speed        {:.1} games/s", games as f64 / result.seconds),
    ];
    let faults = result.counters.fault_summary();
    lines.extend(faults.map(|faults| format!("faults       {faults}")));
    lines.extend(
        decision(result, length).map(|hypothesis| format!("SPRT         {hypothesis} accepted")),
    );
    output::line(lines.join("\n"))
}

fn print_json(result: &MatchResult, length: Length) -> Result<()> {
    let ([losses, draws, wins], pairs) = (result.games, result.pairs);
    let mut object = json!({
        "games": 2 * pairs.pairs(), "wins": wins, "draws": draws, "losses": losses, "pentanomial": pairs.0,
        "elo": pairs.elo().value, "elo_error": pairs.elo().error,
        "normalized_elo": pairs.normalized_elo().value, "los": pairs.los(),
        "seconds": result.seconds, "nodes": result.counters.nodes,
        "endings": result.counters.endings, "faults": result.counters.faults,
    });
    if let Length::Sprt(test) = length {
        (object["llr"], object["sprt"]) =
            (json!(test.llr(&pairs)), json!(decision(result, length)));
    }
    output::json(&object)
}
