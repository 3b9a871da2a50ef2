//! `highlander match`, and what other commands do with the folder of one.

use std::path::Path;

use super::display::Display;
use super::flags::ResourceFlags;
use super::output::{self, Warnings};
use super::progress::{play_with_progress, resume_command};
use crate::base::error::Result;
use crate::base::stats::Length;
use crate::chess::game::Rules;
use crate::report::{of_match, page};
use crate::run::store::{MatchResult, SavedMatch};
use crate::run::{KeptMatch, MatchFlags, Resources};

/// Play two players against each other, in pairs with colours swapped
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander match results/run-001 material --games 2000
  highlander match default uci:stockfish --tc 1+0.01 --pgn games.pgn
  highlander match git:. git:HEAD --build make --engine ./mine --sprt 0,5 --out results/test")]
pub(super) struct Args {
    #[command(flatten)]
    flags: MatchFlags,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub(super) fn run(args: Args, json: bool) -> Result<()> {
    let (standalone, resources) = (
        args.flags.prepare(&mut Warnings)?,
        args.resources.resources(),
    );
    let (title, length, rules) = (standalone.title(), standalone.length, standalone.rules);
    output::note(format!("{title} at {}", rules.describe_limits()));
    if let Some(out) = &args.flags.out {
        return see_through(KeptMatch::begin(standalone, out)?, out, &resources, json);
    }
    let (result, outcome) = play_with_progress(&standalone, &resources);
    if outcome.is_ok() || result.pairs.pairs() > 0 {
        print(&title, &result, (length, rules), json)?;
    }
    outcome
}

/// Plays a kept match to its end, or else says how to go on.
pub(super) fn see_through(
    mut kept: KeptMatch,
    folder: &Path,
    resources: &Resources,
    json: bool,
) -> Result<()> {
    let played = 2 * kept.saved.result.pairs.pairs();
    let mut display = Display::of_match(played, kept.saved.length, resources.meter.clone());
    let outcome = kept.play(resources, &mut display);
    let saved = kept.saved.clone();
    drop((display, kept));
    output::warn(page::write_match(&saved, folder).err());
    let (games, command) = (
        2 * saved.result.pairs.pairs(),
        resume_command(folder, resources),
    );
    outcome.map_err(|error| {
        error.hint(format!(
            "the match is saved after {games} games; go on with: {command}"
        ))
    })?;
    print_saved(&saved, json)
}

pub(super) fn status(folder: &Path, json: bool) -> Result<()> {
    let saved = SavedMatch::open(folder)?;
    print_saved(&saved, json)?;
    match (
        json || saved.result.is_finished(saved.length),
        SavedMatch::is_running(folder),
    ) {
        (true, _) => Ok(()),
        (false, true) => output::line("The match is running."),
        (false, false) => output::line(format!(
            "The match was stopped; go on with: {}",
            resume_command(folder, &Resources::default())
        )),
    }
}

fn print_saved(saved: &SavedMatch, json: bool) -> Result<()> {
    let title = format!("{} against {}", saved.sides[0].name, saved.sides[1].name);
    print(&title, &saved.result, (saved.length, saved.rules), json)
}

fn print(
    title: &str,
    result: &MatchResult,
    (length, rules): (Length, Rules),
    json: bool,
) -> Result<()> {
    if result.counters.extended_openings > 0 {
        output::warn(["the book ran out; its lines were extended with seeded random moves"]);
    }
    if json {
        return output::json(&result.summary(length, rules));
    }
    let mut lines = vec![format!(
        "{title}: {}",
        of_match::standing(&result.pairs, length)
    )];
    lines.push(format!("limit        {}", rules.describe_limits()));
    let facts = of_match::facts(result, length).into_iter();
    lines.extend(facts.map(|(label, text)| format!("{label:12} {text}")));
    output::line(lines.join("\n"))
}
