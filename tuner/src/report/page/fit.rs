//! A fitted formula against its data, and what is left over.

use maud::{Markup, html};

use super::Section;
use super::chart::{Axis, Chart, Series};
use crate::minimize::regression::{Plot, Summary};
use crate::plan::{Exact, Task};
use crate::report::{Report, words};

const DATA: Series = ("crowned", "Data");
const MODEL: Series = ("curve", "Model");
const BAND: Series = ("noise", "95% confidence band");
/// A table of more parameters than this could not be read.
const MOST_IN_TABLE: usize = 12;
const RESIDUAL: Series = (DATA.0, "");

pub(super) fn section(report: &Report) -> Option<Section> {
    let fit = report.state().fit()?;
    let Task::Exact(Exact::Fit(settings)) = report.task() else {
        return None;
    };
    let plots = || [&fit.plot].into_iter().chain(&fit.more_plots);
    let drawn: usize = plots().map(|plot| plot.points.len()).sum();
    let all = fit.degrees_of_freedom + fit.standard_errors.len();
    let body = html! {
        p { code { (super::settings::model(report, settings)) } }
        p {
            "The residual sum of squares is " (words::rounded(fit.rss, 6)) ", on " (fit.degrees_of_freedom) " degrees of freedom."
            @if let Some(share) = fit.r_squared { " R² is " (format!("{share:.8}")) "." }
        }
        table {
            thead { tr { th { "Parameter" } th { "Value" } th { "Standard error" } } }
            tbody {
                @for (change, error) in report.changes.iter().zip(&fit.standard_errors) {
                    tr {
                        th { (change.parameter.name) }
                        td { (words::beside_error(change.result, *error)) }
                        td { (error.map_or("not determined".to_owned(), |error| words::rounded(error, 3))) }
                    }
                }
            }
        }
        (correlations(report, fit))
        @for plot in plots() { (charts(plot)) }
        p .note {
            "Residuals that curve or fan out show a model, or weights, that do not suit the data."
            @if drawn < all { " " (drawn) " of the " (all) " observations are drawn." }
        }
    };
    Some(Section::new("fit", "Fit", body))
}

fn correlations(report: &Report, fit: &Summary) -> Markup {
    let names = || report.changes.iter().map(|change| &change.parameter.name);
    html! {
        @if (2..=MOST_IN_TABLE).contains(&fit.correlations.len()) {
            div .scroll { table {
                thead { tr { th { "Correlation" } @for name in names() { th { (name) } } } }
                tbody { @for (name, row) in names().zip(&fit.correlations) {
                    tr { th { (name) } @for value in row { td { @if let Some(value) = value { (words::signed(*value, 3)) } } } }
                } }
            } }
        } @else if let Some(strongest) = report.strongest_correlations() { p { (super::capitalized(&strongest)) "." } }
    }
}

fn charts(plot: &Plot) -> Markup {
    let places = Axis::around(plot.points.iter().map(|point| point[0]));
    let heights =
        Axis::around((plot.points.iter().chain(&plot.band)).flat_map(|point| [point[1], point[2]]));
    let leftovers = plot
        .points
        .iter()
        .map(|[_, observed, fitted]| observed - fitted);
    let mut data = Chart::new(places, heights);
    if !plot.band.is_empty() {
        data.band(
            BAND,
            [1, 2].map(|end| {
                plot.band
                    .iter()
                    .map(|point| [point[0], point[end]])
                    .collect()
            }),
        );
    }
    let mut residuals = Chart::new(
        places,
        Axis::around(leftovers.flat_map(|residual| [residual, -residual])),
    );
    for &[place, observed, fitted] in &plot.points {
        let tip = |height| format!("{}, {}", words::number(place), words::number(height));
        data.dot(DATA, [place, observed], &tip(observed));
        residuals.dot(
            RESIDUAL,
            [place, observed - fitted],
            &tip(observed - fitted),
        );
    }
    data.line(MODEL, &plot.curve);
    let variable = plot
        .variable
        .clone()
        .unwrap_or_else(|| format!("fitted {}", plot.response));
    html! {
        (data.finish("tall", &plot.response, &variable))
        (residuals.finish("low", "Residuals: data minus model", &variable))
    }
}
