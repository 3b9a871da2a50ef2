//! A fitted formula against its data, and what is left over.

use maud::{Markup, html};

use super::Section;
use super::chart::{Axis, Chart, Series};
use crate::plan::{Exact, Task};
use crate::regression::Plot;
use crate::report::{Report, words};

const DATA: Series = ("crowned", "Data");
const MODEL: Series = ("curve", "Model");
const RESIDUAL: Series = (DATA.0, "");

pub(super) fn section(report: &Report) -> Option<Section> {
    let fit = report.saved.counters().fit.as_ref()?;
    let Task::Exact(Exact::Fit(settings)) = report.task() else {
        return None;
    };
    let rows = fit.degrees_of_freedom + fit.standard_errors.len();
    let body = html! {
        p { code { (settings.model) } }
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
                        td { (words::rounded(change.result, 9)) }
                        td { (error.map_or("not determined".to_owned(), |error| words::rounded(error, 3))) }
                    }
                }
            }
        }
        (charts(&fit.plot))
        p .note {
            "Residuals that curve or fan out show a model, or weights, that do not suit the data."
            @if fit.plot.points.len() < rows { " " (fit.plot.points.len()) " of the " (rows) " rows are drawn." }
        }
    };
    Some(Section::new("fit", "Fit", body))
}

fn charts(plot: &Plot) -> Markup {
    let places = Axis::around(plot.points.iter().map(|point| point[0]));
    let heights = Axis::around(plot.points.iter().flat_map(|point| [point[1], point[2]]));
    let leftovers = plot
        .points
        .iter()
        .map(|[_, observed, fitted]| observed - fitted);
    let mut data = Chart::new(places, heights);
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
