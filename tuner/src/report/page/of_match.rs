//! The page of a match.

use std::path::{Path, PathBuf};

use maud::{Markup, html};

use super::chart::{Axis, Chart};
use super::{Section, capitalized, frame};
use crate::base::error::Result;
use crate::base::stats::{Length, Pentanomial, Sprt};
use crate::report::history::Point;
use crate::report::of_match::{facts, path, standing};
use crate::run::store::{PAGE_FILE, SavedMatch, Side, write_atomically};
use crate::system::secrets::masked;

/// Fewer pairs have intervals so wide that the rest would be a flat line.
const FEWEST_PAIRS: u64 = 10;

/// Writes the page into the match's `folder`, and returns its path.
pub(crate) fn write_match(saved: &SavedMatch, folder: &Path) -> Result<PathBuf> {
    let (result, length) = (&saved.result, saved.length);
    let (class, state) = match result.decision(length) {
        Some("H1") => ("improved", "H1 accepted"),
        Some(_) => ("unproven", "H0 accepted"),
        None if result.is_finished(length) => ("stopped", "finished"),
        None if SavedMatch::is_running(folder) => ("running", "running"),
        None => ("stopped", "stopped"),
    };
    // An engine without a name goes by its command.
    let name = |side: &Side| {
        side.name
            .strip_prefix("uci:")
            .map_or_else(|| side.name.clone(), masked)
    };
    let [a, b] = saved.sides.each_ref().map(name);
    let verdict = html! {
        section #verdict {
            div .answer { div {
                h1 { span .state { (state) } " " (standing(&result.pairs, length)) }
                p .sentence { (a) " against " (b) " at " (saved.rules.describe_limits()) "." }
            } }
            dl .settings { @for (label, text) in facts(result, length) { dt { (capitalized(label)) } dd { (text) } } }
        }
    };
    let mut sections = Vec::new();
    if let Length::Sprt(test) = length {
        sections.push(Section::new("llr", "Likelihood ratio", ratio(saved, test)));
    }
    if result.pairs.pairs() > FEWEST_PAIRS {
        sections.push(Section::new("elo", "Elo", lead(saved)));
    }
    let file = folder.join(PAGE_FILE);
    write_atomically(
        &file,
        frame(folder, [class, state], &verdict, &sections).as_bytes(),
    )
    .map(|()| file)
}

fn games(pairs: &Pentanomial) -> f64 {
    2.0 * pairs.pairs() as f64
}

fn ratio(saved: &SavedMatch, test: Sprt) -> Markup {
    let later = path(&saved.result).map(|pairs| [games(pairs), test.llr(pairs)]);
    let points: Vec<Point> = [[0.0, 0.0]].into_iter().chain(later).collect();
    let ((lower, upper), end) = (test.bounds(), games(&saved.result.pairs).max(2.0));
    let heights = Axis::around(points.iter().map(|[_, llr]| *llr).chain([lower, upper]));
    let mut chart = Chart::new(Axis::spanning([0.0, end]), heights);
    chart.line(("standing", "The bounds"), &[[0.0, upper], [end, upper]]);
    chart.line(("standing", ""), &[[0.0, lower], [end, lower]]);
    chart.line(("curve", "LLR"), &points);
    let title = format!(
        "Log-likelihood ratio (LLR) of {} Elo to {}",
        test.elo1, test.elo0
    );
    chart.finish("tall", &title, "games")
}

fn lead(saved: &SavedMatch) -> Markup {
    let line = |errors: f64| -> Vec<Point> {
        let telling = path(&saved.result).filter(|pairs| pairs.pairs() >= FEWEST_PAIRS);
        telling
            .map(|pairs| [games(pairs), pairs.elo().value + errors * pairs.elo().error])
            .collect()
    };
    let noise = [line(-1.0), line(1.0)];
    let heights = Axis::around(noise.iter().flatten().map(|[_, elo]| *elo));
    let mut chart = Chart::new(Axis::spanning([0.0, games(&saved.result.pairs)]), heights);
    chart.band(("noise", "95% interval"), noise);
    chart.line(("curve", ""), &line(0.0));
    chart.finish("tall", "The first side's lead in Elo", "games")
}
