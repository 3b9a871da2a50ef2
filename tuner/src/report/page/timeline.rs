//! Strength and mutation size over the run, and what happened when.

use maud::{Markup, html};

use super::Section;
use super::chart::{Axis, Chart, Series};
use crate::base::stats::Proof;
use crate::base::stats::{Lead, Verdict};
use crate::report::history::{Point, thinned};
use crate::report::tuned::measured;
use crate::report::{Report, progress, words};

const MOST_MARKS: usize = 200;
const MOST_EVENTS: usize = 500;

const STANDING: Series = ("standing", "Champion, estimated from challenges");
const NOISE: Series = ("noise", "");
const CROWNED: Series = ("crowned", "Challenger crowned");
const REFUSED: Series = ("refused", "Challenger refused");
const ADOPTION: Series = ("adoption", "Fitted child adopted");
const KICK: Series = ("kick", "Kick");
const PASSED: Series = ("passed", "Proof, with its 95% interval");
const FAILED: Series = ("failed", "Failed proof, with its 95% interval");

pub(super) fn section(report: &Report) -> Option<Section> {
    if report.history.mutation_sizes.is_empty() {
        return None;
    }
    let body = html! {
        @if report.tuned().is_none() { (scores(report)) } @else {
            (strength(report))
            p .note {
                "The dashed line adds up the challenges, and the shade is its 95% interval. It rests on the " (report.vocabulary.unit)
                " that chose the champion, so it tends to flatter. Only a proof measures the gain."
            }
        }
        (mutation(report))
        (events(report))
    };
    let title = report.task().games().map_or("Progress", |_| "Strength");
    Some(Section::new("course", title, body))
}

/// A chart over the whole run, with its kicks marked.
fn timeline(report: &Report, heights: Axis, kick: Series) -> Chart {
    let end = report.ledger().spent.count as f64;
    let mut chart = Chart::new(Axis::spanning([0.0, end]), heights);
    for &count in thinned(&report.history.kicks, MOST_MARKS) {
        chart.moment(kick, count as f64);
    }
    chart
}

fn strength(report: &Report) -> Markup {
    let (history, vocabulary) = (&report.history, report.vocabulary);
    let standings = |errors: f64| -> Vec<Point> {
        let later = history.challenges.iter().map(|challenge| {
            let Lead { value, error } = challenge.standing;
            [challenge.count as f64, value + errors * error]
        });
        [[0.0, 0.0]].into_iter().chain(later).collect()
    };
    let champions = standings(0.0);
    let challengers: Vec<_> = (history.challenges.iter().zip(&champions))
        .map(|(one, [_, before])| ([one.count as f64, before + one.lead.value], one))
        .collect();
    let proofs = placed_proofs(report);

    let noise = [standings(-1.0), standings(1.0)];
    let dots = challengers.iter().map(|(point, _)| point);
    let points = noise.iter().flatten().chain(dots);
    let leads = proofs.iter().map(|(_, proof)| proof.tally.lead());
    let ends = leads.flat_map(|lead| [lead.value - lead.error, lead.value + lead.error]);
    let heights = Axis::around(points.map(|[_, height]| *height).chain(ends));
    let mut chart = timeline(report, heights, KICK);
    if !history.challenges.is_empty() {
        chart.band(NOISE, noise);
        chart.line(STANDING, &champions);
    }
    for (point, challenge) in thinned(&challengers, MOST_MARKS) {
        let tip = format!("{} against the champion", vocabulary.lead(challenge.lead));
        let series = if challenge.crowned { CROWNED } else { REFUSED };
        chart.dot(series, *point, &tip);
    }
    for &count in thinned(&history.adoptions, MOST_MARKS) {
        chart.notch(ADOPTION, count as f64);
    }
    for &(place, proof) in &proofs {
        let is_proven = proof.verdict == Verdict::Improved;
        let series = if is_proven { PASSED } else { FAILED };
        let (lead, tip) = (
            proof.tally.lead(),
            measured(
                proof,
                vocabulary,
                report.task().games().map(|games| games.rules.limit),
            ),
        );
        chart.measurement(series, [place, lead.value], lead.error, &tip);
        if proofs.len() == 1 {
            chart.caption(series.0, [place, lead.value], "proof");
        }
    }
    let gain = if vocabulary.is_in_elo { "Elo" } else { "Gain" };
    chart.finish("tall", &format!("{gain} over the start"), vocabulary.unit)
}

/// Further proofs are outside the budget and would stand on one spot, so the earlier ones give way.
fn placed_proofs(report: &Report) -> Vec<(f64, &Proof)> {
    let gap = 0.025 * report.ledger().spent.count as f64;
    let proofs = report.history.proofs.iter();
    let played = proofs.filter(|(_, proof)| proof.tally.rounds() > 0);
    let mut taken = f64::INFINITY;
    let place = |&(count, _): &(u64, Proof)| {
        taken = (count as f64).min(taken - gap);
        taken
    };
    let places = played.clone().rev().map(place);
    places.zip(played.rev().map(|(_, proof)| proof)).collect()
}

fn scores(report: &Report) -> Markup {
    let scores = &report.history.scores;
    let heights = Axis::suiting(scores.iter().map(|[_, score]| *score));
    let mut chart = timeline(report, heights, KICK);
    chart.line(("curve", ""), scores);
    let title = format!("Best {} so far", report.vocabulary.score);
    chart.finish("tall", &title, report.vocabulary.unit)
}

fn mutation(report: &Report) -> Markup {
    let sizes = &report.history.mutation_sizes;
    let heights = sizes.iter().map(|[_, size]| *size);
    let heights = if report.tuned().is_none() {
        Axis::suiting(heights)
    } else {
        Axis::around(heights.chain([0.0]))
    };
    let mut chart = timeline(report, heights, (KICK.0, ""));
    chart.line(("curve", ""), sizes);
    chart.finish("low", "Mutation size, in steps", report.vocabulary.unit)
}

fn events(report: &Report) -> Markup {
    let events = &report.history.events;
    let latest = &events[events.len().saturating_sub(MOST_EVENTS)..];
    html! {
        @if !latest.is_empty() {
            details {
                summary {
                    @if latest.len() < events.len() { "The last " (latest.len()) " of " }
                    (words::counted(events.len() as u64, "event")) ", one by one"
                }
                div .scroll { table .events {
                    tr { th { "Generation" } th { (super::capitalized(report.vocabulary.unit)) } th { "Event" } th { "Lead" } th { "Outcome" } }
                    @for entry in latest {
                        @if let Some(news) = progress::news(&entry.event, report.vocabulary) {
                            tr {
                                td { (words::grouped(entry.generations)) }
                                td { (words::grouped(entry.count)) }
                                td { (news.what) }
                                td { (news.result) }
                                td .good[news.is_good] { (news.outcome) }
                            }
                        }
                    }
                } }
            }
        }
    }
}
