//! How games ended, who played them, and the last crosstable.

use maud::{Markup, html};

use super::{Section, capitalized};
use crate::chess::arena::Counters;
use crate::report::{Report, words};
use crate::tune::Crosstable;

pub(super) fn section(report: &Report) -> Option<Section> {
    let (counters, table) = (
        &report.state().played()?.counters,
        &report.state().course()?.crosstable,
    );
    if counters.endings.is_empty() {
        return None;
    }
    let body = html! {
        div .columns {
            div { (endings(counters)) @if !counters.workers.is_empty() { (workers(counters)) } }
            @if !table.points.is_empty() { div .wide { (crosstable(table)) } }
        }
    };
    Some(Section::new("games", "Games", body))
}

fn endings(counters: &Counters) -> Markup {
    let games: u64 = counters.endings.values().sum();
    let percent = |count: u64| 100.0 * count as f64 / games.max(1) as f64;
    let mut endings: Vec<_> = counters.endings.iter().collect();
    endings.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    html! {
        h3 { "How games ended" }
        table .endings {
            @for (name, &count) in endings {
                @let share = format!("{:.1}%", percent(count));
                tr .fault[counters.faults.0.contains_key(name)] {
                    th { (capitalized(&name.replace('-', " "))) }
                    td { (words::grouped(count)) }
                    td .steps style={ "--share:" (share) } { (share) }
                }
            }
        }
        p .note { (format!("{:.0}%", 100.0 * counters.draws as f64 / counters.whole_games().max(1) as f64)) " of " (words::counted(counters.whole_games(), "whole game")) " were drawn." }
    }
}

fn workers(counters: &Counters) -> Markup {
    html! {
        h3 { "Workers" }
        table .workers {
            @for worker in &counters.workers {
                tr {
                    th { (worker.name) }
                    td { (words::counted(worker.games, "game")) }
                    td { (words::rate(worker.games_per_second)) }
                }
            }
        }
    }
}

fn crosstable(table: &Crosstable) -> Markup {
    let points = |a: usize, b: usize| table.points[a].get(b).copied().unwrap_or(0.0);
    let games = |a: usize, b: usize| points(a, b) + points(b, a);
    let mut players: Vec<usize> = (0..table.points.len()).collect();
    let total = |of: &dyn Fn(usize) -> f64| (0..table.points.len()).map(of).sum::<f64>();
    let (scored, played) = (|a| total(&|b| points(a, b)), |a| total(&|b| games(a, b)));
    players.retain(|&player| played(player) > 0.0);
    players.sort_by(|&a, &b| (scored(b) / played(b)).total_cmp(&(scored(a) / played(a))));
    html! {
        h3 { "The last generation" }
        div .scroll { table .crosstable {
            tr { th {} th { "Score" } @for rank in 1..=players.len() { th { (rank) } } }
            @for (rank, &a) in (1..).zip(&players) {
                tr {
                    th { @if table.parent == Some(a) { "parent " } (rank) }
                    td .result { (halves(scored(a))) "/" (played(a)) }
                    @for &b in &players {
                        @if games(a, b) > 0.0 {
                            @let lead = points(a, b) / games(a, b) - 0.5;
                            td .down[lead < 0.0] style=(format!("--heat:{:.0}%", 100.0 * lead.abs())) { (halves(points(a, b))) }
                        } @else { td .own[a == b] {} }
                    }
                }
            }
        } }
        p .note { "Each row's points against each column. Of a larger generation, the first 25 players are kept." }
    }
}

/// As in "1½".
fn halves(points: f64) -> String {
    match (points.trunc(), points.fract() > 0.25) {
        (0.0, true) => "½".to_owned(),
        (whole, true) => format!("{whole}½"),
        (whole, false) => whole.to_string(),
    }
}
