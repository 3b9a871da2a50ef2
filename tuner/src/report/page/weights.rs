//! The table of weights, which the page's script sorts and filters.

use std::fmt::Write;

use maud::{Markup, html};

use super::chart::Axis;
use super::{Section, capitalized};
use crate::report::Report;
use crate::report::changes::Change;
use crate::report::history::thinned;

/// Points in one weight's path, and in all paths together.
const PATH_POINTS: usize = 48;
const ALL_PATH_POINTS: usize = 100_000;

/// What all rows share.
struct Layout<'a> {
    /// Where along the run, from 0 to 100, and the parent there.
    parents: Vec<(f64, &'a [f64])>,
    most_steps: f64,
    /// The weights that probes found to act on the evaluation.
    fitted: &'a [usize],
    has_insights: bool,
    has_other_parent: bool,
    /// The sum of what the moves are believed to be worth.
    whole_worth: f64,
}

pub(super) fn section(report: &Report) -> Option<Section> {
    let (changes, vocabulary) = (&report.changes, report.vocabulary);
    let last = report.history.parents.last();
    let along = Axis::spanning([0.0, last.map_or(0.0, |(count, _)| *count as f64)]);
    let points = (ALL_PATH_POINTS / changes.len().max(1)).clamp(8, PATH_POINTS);
    let layout = Layout {
        parents: thinned(&report.history.parents, points)
            .map(|(count, parent)| (along.percent(*count as f64), &parent[..]))
            .collect(),
        fitted: report
            .state()
            .probing()
            .map_or(&[], |probing| &probing.acting),
        most_steps: changes.iter().map(Change::steps).fold(1.0, f64::max),
        has_insights: changes.iter().any(|change| change.insight.is_some()),
        has_other_parent: changes.iter().any(|change| change.parent != change.result),
        whole_worth: changes
            .iter()
            .map(Change::importance)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE),
    };
    let mut order: Vec<_> = changes.iter().enumerate().collect();
    order.sort_by(|(_, a), (_, b)| b.steps().total_cmp(&a.steps()));
    let tuned = report.tuned();
    let heading = |title: &str| html! { th { button { (title) } } };
    let body = html! {
        div .toolbar {
            p { (report.moved_summary()) "." span #shown aria-live="polite" {} }
            input #filter type="search" placeholder="Filter by name; * matches anything" aria-label="Filter by name";
        }
        div .scroll { table #table {
            thead { tr {
                (heading("Name")) (heading("Start")) (heading("Result")) (heading("Change"))
                th aria-sort="descending" { button { "Steps" } }
                th { "Path" }
                @if layout.has_other_parent { (heading("Parent")) }
                @if layout.has_insights {
                    (heading("Evidence"))
                    (heading("Share of the change, %"))
                }
            } }
            tbody { @for (index, change) in order { (row(&layout, index, change)) } }
        } }
        p .note {
            "The result is the " (if tuned.is_none() { "best" } else { "champion's" }) " value. Steps measure the change in each " (vocabulary.weight)
            "'s own unit of mutation. A path shows the value over the run, with a line at its start. "
            @if layout.has_insights {
                "The evidence that a start is not the best value, and each move's share in whatever the whole change does, are the strategy's beliefs, not proofs."
                @if !report.history.adoptions.is_empty() {
                    " They rest on the generations alone, and so miss most of what the fitted children gained."
                }
            }
        }
    };
    let title = format!("{}s", capitalized(vocabulary.weight));
    Some(Section::new("weights", title, body))
}

fn row(layout: &Layout<'_>, index: usize, change: &Change) -> Markup {
    let (parameter, difference) = (&change.parameter, change.difference());
    let share = 100.0 * change.steps() / layout.most_steps;
    html! {
        tr {
            th {
                span { (parameter.name) }
                @if change.is_pressed() { " " mark { "at bound" } }
                @if layout.fitted.binary_search(&index).is_ok() { " " mark { "fitted" } }
                @if change.is_unknown() { " " mark { "no effect" } }
            }
            td { (change.value_text(parameter.start)) }
            td .result { (change.value_text(change.result)) }
            td .up[difference > 0.0] .down[difference < 0.0] { (change.difference_text()) }
            td .steps style={ "--share:" (format!("{share:.0}")) "%" } { (format!("{:.1}", change.steps())) }
            td { (path(layout, index, change)) }
            @if layout.has_other_parent { td { (change.value_text(change.parent)) } }
            @if change.insight.is_some() {
                td { (change.evidence()) }
                td { (format!("{:.1}", 100.0 * change.importance() / layout.whole_worth)) }
            }
        }
    }
}

fn path(layout: &Layout<'_>, index: usize, change: &Change) -> Markup {
    let (start, step) = (change.parameter.start, change.parameter.step());
    let parents = layout.parents.iter();
    let values = parents.filter_map(|(place, parent)| Some((*place, *parent.get(index)?)));
    // A path that stays within a step must not look as wild as one that crosses its range.
    let heights = values.clone().map(|(_, value)| value);
    let heights = Axis::spanning(heights.chain([start - step, start + step]));
    let top = |value: f64| (100.0 - heights.percent(value)).round();
    let mut points = format!("0,{}", top(start));
    for (place, value) in values {
        write!(points, " {place:.0},{}", top(value)).ok();
    }
    html! {
        svg .path viewBox="0 0 100 100" preserveAspectRatio="none" {
            path d={ "M0 " (top(start)) "H100" } {}
            polyline points=(points) {}
        }
    }
}
