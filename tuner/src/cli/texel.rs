//! `highlander texel`

use std::path::Path;

use serde_json::json;

use super::output;
use super::progress::play_with_progress;
use crate::error::Result;
use crate::offline_fit::TexelFlags;
use crate::process::platform::keeping_nohup;
use crate::stats::{Tally, Verdict, risk};
use crate::stop;
use crate::store::shell_word;
use crate::texel::{Fit, Loss};

/// Fit the embedded engine's evaluation to labelled positions or games, and prove the gain by games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander texel games.pgn --start material --output fitted.toml
  highlander texel quiet-labeled.epd --only 'psqt.*' --games 4000")]
pub(super) struct Args {
    #[command(flatten)]
    flags: TexelFlags,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let (fitted, proof) = args.flags.fit(output::note)?;
    let (fit, [read, quiet], path) = (fitted.fit, fitted.positions, fitted.path);
    let (mut tally, mut verdict) = (Tally::default(), Verdict::Unproven);
    if let Some(proof) = proof {
        // Until here there was nothing to clean up, so a signal could simply end the process.
        keeping_nohup(stop::listen)?;
        let (length, (result, outcome)) = (proof.length, play_with_progress(proof));
        tally = outcome.map(|()| Tally::Pairs(result.pairs))?;
        verdict = Verdict::of(&tally, length, risk(1));
    }
    let proof = (tally.rounds() > 0).then_some(tally);
    if !json {
        return output::line(describe(&fit, proof, verdict, &path, &args.flags.start));
    }
    let loss = |loss: Loss| json!({ "positions": loss.positions, "before": loss.before, "after": loss.after });
    output::json(&json!({
        "positions": read, "quiet": quiet, "scaling": fit.scaling,
        "training": fit.training.map(loss), "held_out": fit.held_out.map(loss),
        "games": 2 * tally.rounds(), "verdict": verdict,
        "elo": proof.map(|tally| tally.lead().value), "elo_error": proof.map(|tally| tally.lead().error),
        "weights": path.to_string_lossy(),
    }))
}

fn describe(
    fitted: &Fit,
    proof: Option<Tally>,
    verdict: Verdict,
    path: &Path,
    start: &str,
) -> String {
    let mut text = format!("scaling   K = {:.3}\n", fitted.scaling);
    for (name, loss) in [("training", fitted.training), ("held out", fitted.held_out)] {
        if let Some(loss) = loss {
            let (positions, before, after) = (loss.positions, loss.before, loss.after);
            text += &format!("{name}  loss {before:.5} → {after:.5} on {positions} positions\n");
        }
    }
    let (file, start) = (shell_word(path), shell_word(Path::new(start)));
    let gain = proof.map_or("no games were played".to_owned(), |tally| {
        let (lead, games) = (tally.lead(), 2 * tally.rounds());
        format!(
            "{:+.0} ± {:.0} Elo over the start in {games} games",
            lead.value, lead.error
        )
    });
    text + &match verdict {
        Verdict::Improved => format!("improved: {gain}\n  highlander export {file}"),
        Verdict::Unproven => format!(
            "unproven: {gain}; a lower loss can play worse\n  highlander match {file} {start} --sprt 0,5"
        ),
    }
}
