//! `highlander texel`

mod files;
mod subject;

use std::path::Path;

use serde_json::json;

use super::output;
use super::progress::play_with_progress;
use crate::base::error::Result;
use crate::base::space::Parameter;
use crate::base::stats::{Tally, Verdict, risk};
use crate::base::stop;
use crate::chess::game::Limit;
use crate::report::words;
use crate::run::Resources;
use crate::run::store::shell_word;
use crate::system::platform::keeping_nohup;
use crate::texel::{Fit, Loss};
use files::TexelFlags;

/// Fit an engine's evaluation to labelled positions or games, and prove the gain by games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander texel games.pgn --start material --output fitted.toml
  highlander texel quiet-labeled.epd --only 'psqt.*' --games 4000
  highlander texel games.pgn --engine ./mine --params params.txt")]
pub(super) struct Args {
    #[command(flatten)]
    flags: TexelFlags,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    // Probes have processes to end. The embedded fit has nothing to clean up, so a signal simply ends it.
    if args.flags.engine().is_some() {
        keeping_nohup(stop::listen)?;
    }
    let (mut fitted, proof) = args.flags.fit(output::note)?;
    let limit = proof.as_ref().map(|proof| proof.rules.limit);
    if !fitted.unfitted.is_empty() {
        let names: Vec<&str> = fitted.unfitted.iter().map(String::as_str).collect();
        output::note(format!(
            "not seen to act on the evaluation, and left as they were: {}",
            words::some_of(&names)
        ));
    }
    let (mut tally, mut verdict) = (Tally::default(), Verdict::Unproven);
    if let Some(proof) = proof {
        if args.flags.engine().is_none() {
            keeping_nohup(stop::listen)?;
        }
        let resources = Resources {
            threads: args.flags.threads,
            ..Resources::default()
        };
        let (length, (result, outcome)) = (proof.length, play_with_progress(&proof, &resources));
        tally = outcome.map(|()| Tally::Pairs(result.pairs))?;
        verdict = Verdict::of(&tally, length, risk(1));
    }
    match (&fitted.occupied, verdict) {
        (None, _) => {}
        (Some(path), Verdict::Improved) => {
            output::note(format!("moving the weights to {}", path.display()));
            output::warn(fitted.promote()?);
        }
        (Some(path), _) => output::note(format!("{} is left as it was", path.display())),
    }
    let (fit, [read, quiet], path) = (fitted.fit, fitted.positions, fitted.path);
    let proof = (tally.rounds() > 0).then_some(tally);
    if !json {
        return output::line(describe(
            &fit,
            proof.zip(limit),
            verdict,
            &path,
            &args.flags,
        ));
    }
    let loss = |loss: Loss| json!({ "positions": loss.positions, "before": loss.before, "after": loss.after });
    output::json(&json!({
        "positions": read, "quiet": quiet, "scaling": fit.scaling,
        "training": fit.training.map(loss), "held_out": fit.held_out.map(loss),
        "games": 2 * tally.rounds(), "verdict": verdict,
        "elo": proof.map(|tally| tally.lead().value), "elo_error": proof.map(|tally| tally.lead().error),
        "weights": path.to_string_lossy(), "limit": limit.map(Limit::spec), "unfitted": fitted.unfitted,
    }))
}

fn describe(
    fitted: &Fit<Vec<Parameter>>,
    proof: Option<(Tally, Limit)>,
    verdict: Verdict,
    path: &Path,
    flags: &TexelFlags,
) -> String {
    let mut text = format!("scaling   K = {:.3}\n", fitted.scaling);
    for (name, loss) in [("training", fitted.training), ("held out", fitted.held_out)] {
        if let Some(loss) = loss {
            let (positions, before, after) = (loss.positions, loss.before, loss.after);
            text += &format!("{name}  loss {before:.5} → {after:.5} on {positions} positions\n");
        }
    }
    let (file, start) = (shell_word(path), shell_word(Path::new(&flags.start)));
    let engine = flags
        .engine()
        .map(|command| format!(" --engine {}", shell_word(Path::new(command))));
    let engine = engine.unwrap_or_default();
    let gain = proof.map_or("no games were played".to_owned(), |(tally, limit)| {
        let (lead, games) = (tally.lead(), 2 * tally.rounds());
        format!(
            "{:+.0} ± {:.0} Elo over the start in {games} games at {limit}",
            lead.value, lead.error
        )
    });
    text + &match verdict {
        Verdict::Improved => format!("improved: {gain}\n  highlander export {file}"),
        Verdict::Unproven => format!(
            "unproven: {gain}; a lower loss can play worse\n  highlander match {file} {start}{engine} --sprt 0,5"
        ),
    }
}
