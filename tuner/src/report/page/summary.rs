//! The verdict at the top, and what to do about it.

use maud::{Markup, html};

use super::{Section, capitalized};
use crate::base::stats::Lead;

use crate::report::progress::{self, BudgetUse};
use crate::report::{Report, words};

pub(super) fn verdict(report: &Report) -> Markup {
    let proof = report.proof().filter(|proof| proof.tally.rounds() > 0);
    let lead = proof.map(|proof| proof.tally.lead());
    let used = BudgetUse::of(report.view());
    let is_finished = report.ledger().finished;
    let account = report.account();
    let headline = account.headline().or(used.outlook()).unwrap_or_default();
    html! {
        section #verdict {
            div .answer {
                div {
                    h1 { span .state { (report.status().name()) } " " (headline) }
                    p .sentence { (account.verdict()) }
                    p .note { (account.qualifications().join(" ")) }
                }
                @if let Some(lead) = lead {
                    (interval(report, lead))
                } @else if !is_finished {
                    figure {
                        progress value=(format!("{:.3}", used.fraction().unwrap_or(0.0))) aria-label="The budget spent" {}
                        figcaption #age { "As of the last checkpoint" }
                    }
                }
            }
            @for warning in report.warnings.iter().chain(&report.doubts()) { p .warning { "Warning: " (with_code(warning)) } }
            dl .figures {
                @for (label, text) in figures(report) { div { dt { (capitalized(label)) } dd { (text) } } }
            }
        }
    }
}

fn figures(report: &Report) -> Vec<progress::Fact> {
    let (state, vocabulary) = (report.ledger(), report.vocabulary);
    if !state.finished {
        let mut facts = progress::facts(report.view());
        // The verdict tells of the champion, and workers have a table of their own.
        facts.retain(|(label, _)| !["champion", "workers"].contains(label));
        facts.insert(0, BudgetUse::of(report.view()).fact());
        facts.insert(1, ("time", words::duration(state.spent.seconds)));
        return facts;
    }
    let pace = state.spent.count as f64 / state.spent.seconds.max(1e-3);
    let faults = progress::faults(report.state().faults());
    vec![
        (vocabulary.unit, words::grouped(state.spent.count)),
        ("time", words::duration(state.spent.seconds)),
        ("speed", words::rate(pace)),
        ("generations", words::grouped(state.generations)),
        ("kicks", words::grouped(state.kicks)),
        ("faults", faults.unwrap_or_else(|| "none".to_owned())),
    ]
}

/// The proof's interval, beside the zero that it must clear.
fn interval(report: &Report, lead: Lead) -> Markup {
    let (low, high) = (lead.value - lead.error, lead.value + lead.error);
    let (least, span) = (
        low.min(0.0),
        (high.max(0.0) - low.min(0.0)).max(f64::MIN_POSITIVE),
    );
    let percent = |value: f64| 8.0 + 84.0 * (value - least) / span;
    let at = |value: f64| format!("{:.1}%", percent(value));
    let (anchor, label_at) = match percent(lead.value) {
        70.0.. => ("end", "96%".to_owned()),
        ..30.0 => ("start", "4%".to_owned()),
        _ => ("middle", at(lead.value)),
    };
    let range = report.vocabulary.interval(lead);
    html! {
        figure {
            svg .interval role="img" aria-label={ "95% interval: " (range) } {
                line .grid x1="0" x2="100%" y1="38" y2="38" {}
                line .range x1=(at(low)) x2=(at(high)) y1="38" y2="38" {}
                line .zero x1=(at(0.0)) x2=(at(0.0)) y1="24" y2="52" {}
                circle cx=(at(lead.value)) cy="38" r="7" {}
                text .strong x=(label_at) y="16" text-anchor=(anchor) { (range) }
                text x=(at(0.0)) y="68" text-anchor="middle" { "start" }
            }
        }
    }
}

pub(super) fn what_next(report: &Report) -> Option<Section> {
    let advice = report.account().advice();
    let body = html! {
        div .columns {
            @if !advice.is_empty() {
                div .advice {
                    @for advice in &advice {
                        h3 { (advice.title) }
                        p { (with_code(&advice.text)) }
                    }
                }
            }
            div {
                @for step in report.next_steps() { p .purpose { (step.purpose) } pre .command { (step.command) } }
            }
        }
    };
    Some(Section::new("next", "What next", body))
}

/// Sets what stands between backticks as code.
fn with_code(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}
