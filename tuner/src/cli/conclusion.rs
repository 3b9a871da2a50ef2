//! What a run has come to: the verdict, the largest changes, advice and the next commands.

use std::path::Path;

use console::{Alignment, Style, Term, measure_text_width, pad_str, style};

use super::layout::{self, printable};
use super::output;
use crate::base::error::Result;
use crate::formats::cells::significant;
use crate::report::progress::{self, BudgetUse};
use crate::report::{Report, Status, page, words};
use crate::run::store::SavedRun;

const CHANGES_SHOWN: usize = 6;

/// Writes the page of a run that this process has let go of, and prints what it has come to.
pub(super) fn conclude(folder: &Path, json: bool) -> Result<()> {
    let report = Report::new(SavedRun::open(folder)?);
    output::warn(&report.warnings);
    output::warn(page::write(&report).err());
    if !json {
        output::note("");
    }
    print(&report, json)
}

pub(super) fn print(report: &Report, json: bool) -> Result<()> {
    output::warn(report.doubts());
    if json {
        return output::json(&report.saved.summary());
    }
    let width = layout::width(&Term::stdout());
    let parts = [verdict, standing, changes, advice, next_steps].map(|part| part(report, width));
    let parts = parts.iter().filter(|lines| !lines.is_empty());
    let parts: Vec<String> = parts.map(|lines| lines.join("\n")).collect();
    output::styled_line(&parts.join("\n\n"))
}

fn verdict(report: &Report, width: usize) -> Vec<String> {
    let state = report.status();
    let label = style(format!("{}:", state.name())).bold();
    let label = match state {
        Status::Improved => label.green(),
        Status::Unproven => label.yellow(),
        Status::Running | Status::Stopped => label,
    };
    let mut lines = layout::wrap(&format!("{label} "), &report.account().verdict(), 2, width);
    for note in report.account().qualifications() {
        lines.extend(layout::wrap("  ", &note, 2, width));
    }
    lines
}

fn standing(report: &Report, width: usize) -> Vec<String> {
    let view = report.view();
    if view.state.ledger().finished {
        let wrap = |workers: String| layout::wrap("Workers: ", &workers, 2, width);
        return view
            .state
            .played()
            .and_then(|played| progress::workers(&played.counters))
            .map_or(Vec::new(), wrap);
    }
    let (used, facts) = (BudgetUse::of(view), progress::facts(view));
    layout::panel(&used, &facts, width, &Style::new())
}

fn changes(report: &Report, width: usize) -> Vec<String> {
    if report.view().has_no_values() {
        return Vec::new();
    } else if report.saved.plan.task.games().is_none() {
        let correlations = report
            .strongest_correlations()
            .map(|text| layout::wrap("", &text, 2, width));
        return [values(&report.saved), correlations.unwrap_or_default()].concat();
    }
    let moved = report.moved();
    if moved.is_empty() {
        return Vec::new();
    }
    let rows: Vec<[String; 4]> = (moved.iter().take(CHANGES_SHOWN))
        .map(|change| {
            [
                printable(&change.parameter.name),
                printable(&change.value_text(change.parameter.start)),
                printable(&change.value_text(change.result)),
                change.difference_text(),
            ]
        })
        .collect();
    let [names, starts, results, differences] =
        [0, 1, 2, 3].map(|column| layout::column_width(&rows, column));
    let order = if moved[0].insight.is_some() {
        "; by their likely effect"
    } else {
        ""
    };
    let title = format!("{} ", style("Largest changes").bold());
    let mut lines = layout::wrap(
        &title,
        &format!("({}{order})", report.moved_summary()),
        2,
        width,
    );
    for [name, start, result, difference] in &rows {
        let name = pad_str(name, names, Alignment::Left, None);
        let short = format!("  {name}  {start:>starts$} → {result:>results$}");
        let difference = style(format!("{difference:>differences$}")).dim();
        let long = Some(format!("{short}  {difference}"));
        lines.push((long.filter(|long| measure_text_width(long) <= width)).unwrap_or(short));
    }
    lines
}

/// The values in best.toml, and how well they fit if they are a fit's.
fn values(saved: &SavedRun) -> Vec<String> {
    let fit = saved.state().fit();
    let names = || saved.plan.space.iter().map(|one| printable(&one.name));
    let width = names().map(|name| name.chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (index, (name, &value)) in names().zip(&saved.state().ledger().best).enumerate() {
        let error = fit.and_then(|fit| *fit.standard_errors.get(index)?);
        let value =
            saved.plan.space[index].text_or(value, |value| words::beside_error(value, error));
        let error = error
            .map(|error| format!(" ± {}", significant(error, 3)))
            .unwrap_or_default();
        lines.push(format!("{name:width$} = {}{error}", printable(&value)));
    }
    let results = saved.state().results().into_iter().flatten();
    let result =
        |(name, &value): (&String, _)| format!("{} {}", printable(name), words::number(value));
    let results: Vec<_> = results.filter(|one| one.0 != "score").map(result).collect();
    lines.extend((!results.is_empty()).then(|| format!("results: {}", results.join(", "))));
    if let Some(fit) = fit {
        let r_squared = fit
            .r_squared
            .map(|share| format!(", R² {share:.8}"))
            .unwrap_or_default();
        let (rss, freedom) = (significant(fit.rss, 9), fit.degrees_of_freedom);
        lines.push(format!(
            "residual sum of squares {rss} on {freedom} degrees of freedom{r_squared}"
        ));
    }
    lines
}

fn advice(report: &Report, width: usize) -> Vec<String> {
    let advice = report.account().advice().into_iter();
    advice
        .flat_map(|advice| {
            let title = format!("{} ", style(format!("{}:", advice.title)).bold());
            layout::wrap(&title, &advice.text, 2, width)
        })
        .collect()
}

/// Commands are never broken, so that they can be copied.
fn next_steps(report: &Report, width: usize) -> Vec<String> {
    let steps = report.next_steps().into_iter();
    let mut steps: Vec<_> = steps.map(|step| (step.purpose, step.command)).collect();
    if report.status() == Status::Running {
        // The only step is `status`, which is what prints this.
        steps.clear();
    }
    let page = report.saved.path.join(crate::run::store::PAGE_FILE);
    if page.is_file() {
        steps.push(("See the whole report", page.display().to_string()));
    }
    let mut lines = Vec::new();
    for (purpose, command) in steps {
        lines.extend(layout::wrap("", &format!("{purpose}:"), 0, width));
        lines.push(format!("  {}", style(printable(&command)).cyan()));
    }
    lines
}
