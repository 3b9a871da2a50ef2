//! Piece-square tables, drawn as boards.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::{Section, capitalized};
use crate::report::{Report, words};

/// A square's value at the start and in the champion, by rank and file.
type Table = [[Option<[f64; 2]>; 8]; 8];

/// The piece and phase of a name such as `psqt.knight.d4.eg`, and its rank and file.
fn place(name: &str) -> Option<((&str, &str), usize, usize)> {
    let ["psqt", piece, square, phase] = name.split('.').collect::<Vec<_>>()[..] else {
        return None;
    };
    let &[file @ b'a'..=b'h', rank @ b'1'..=b'8'] = square.as_bytes() else {
        return None;
    };
    Some((
        (piece, phase),
        usize::from(rank - b'1'),
        usize::from(file - b'a'),
    ))
}

pub(super) fn section(report: &Report) -> Option<Section> {
    let mut tables: IndexMap<(&str, &str), Table> = IndexMap::new();
    for change in &report.changes {
        if let Some((key, rank, file)) = place(&change.parameter.name) {
            tables.entry(key).or_default()[rank][file] =
                Some([change.parameter.start, change.result]);
        }
    }
    // Weights that were held fixed complete the tables that were tuned in part.
    for (name, value) in &report.saved.plan.config().fixed {
        if let Some((key, rank, file)) = place(name)
            && let Some(table) = tables.get_mut(&key)
        {
            table[rank][file] = Some([value.0; 2]);
        }
    }
    if tables.is_empty() || report.task().games().is_none() {
        return None;
    }
    let began_flat = tables
        .values()
        .flatten()
        .flatten()
        .flatten()
        .all(|[start, _]| *start == 0.0);
    let boards = |value: fn([f64; 2]) -> f64| {
        html! {
            @for (&(piece, phase), table) in &tables { (board(piece, phase, table, value)) }
        }
    };
    let body = html! {
        @if !began_flat {
            div .toolbar { p {
                label { input type="radio" name="boards" checked; " Result" }
                label { input #changed type="radio" name="boards"; " Change from the start" }
            } }
            div .boards .changes { (boards(|[start, result]| result - start)) }
        }
        div .boards .results { (boards(|[_, result]| result)) }
        p .note { "The piece-square tables, from White's side, with a1 at the lower left. Blue is a bonus and orange a penalty, each board on its own scale. Files e to h mirror d to a." }
    };
    Some(Section::new("boards", "Boards", body))
}

fn board(piece: &str, phase: &str, table: &Table, value: fn([f64; 2]) -> f64) -> Markup {
    let sizes = table
        .iter()
        .flatten()
        .flatten()
        .map(|&square| value(square).abs());
    let largest = sizes.fold(10.0, f64::max);
    let phase = match phase {
        "mg" => "middlegame",
        "eg" => "endgame",
        other => other,
    };
    html! {
        figure {
            figcaption { b { (capitalized(piece)) } " " (phase) }
            div .board {
                @for rank in (0..8).rev() { @for file in 0..8 {
                    @if let Some(square) = table[rank][file].or(table[rank][7 - file]) {
                        @let shown = value(square);
                        @let name = format!("{}{}", char::from(b'a' + file as u8), rank + 1);
                        span .down[shown < 0.0]
                            style=(format!("--heat:{:.0}%", 70.0 * shown.abs() / largest))
                            title={ (name) ": " (words::number(square[0])) " → " (words::number(square[1])) }
                            { (words::rounded(shown, 2)) }
                    } @else { span {} }
                } }
            }
        }
    }
}
