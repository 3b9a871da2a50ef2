//! report.html: one file that needs no network. Each section is a function of the report.

mod boards;
mod chart;
mod fit;
mod games;
mod of_match;
mod settings;
mod summary;
mod timeline;
mod weights;

use std::path::{Path, PathBuf};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Report;
use crate::base::error::Result;
use crate::run::store::{SavedRun, write_atomically};

pub(crate) use of_match::write_match;

const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = include_str!("script.js");
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// A part of the page, which is left out where a run has nothing for it.
struct Section {
    id: &'static str,
    title: String,
    body: Markup,
}

impl Section {
    fn new(id: &'static str, title: impl Into<String>, body: Markup) -> Self {
        Self {
            id,
            title: title.into(),
            body,
        }
    }
}

const SECTIONS: [fn(&Report) -> Option<Section>; 7] = [
    fit::section,
    timeline::section,
    weights::section,
    boards::section,
    summary::what_next,
    games::section,
    settings::section,
];

/// Writes the page into the run's folder, and returns its path.
pub(crate) fn write(report: &Report) -> Result<PathBuf> {
    let path = report.saved.path.join(crate::run::store::PAGE_FILE);
    write_atomically(&path, render(report).as_bytes())?;
    Ok(path)
}

pub(super) fn render(report: &Report) -> String {
    let sections: Vec<Section> = SECTIONS
        .iter()
        .filter_map(|section| section(report))
        .collect();
    frame(
        &report.saved.path,
        [report.status().name(); 2],
        &summary::verdict(report),
        &sections,
    )
}

/// The whole page of the folder at `path`. Its state has a class of the style sheet, and a name.
fn frame(path: &Path, [class, state]: [&str; 2], verdict: &Markup, sections: &[Section]) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (name) ": " (state) " · Highlander" }
                style { (PreEscaped(STYLE)) }
            }
            body class=(class) {
                header {
                    p { b { "Highlander" } " " (name) }
                    nav { @for section in sections { a href={ "#" (section.id) } { (section.title) } } }
                }
                main {
                    (verdict)
                    @for section in sections {
                        section id=(section.id) { h2 { (section.title) } (section.body) }
                    }
                }
                footer { "Written by Highlander " (env!("CARGO_PKG_VERSION")) "." }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string()
}

fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// Writes the page of the run in `folder`.
pub(crate) fn refresh(folder: &Path) -> Result<()> {
    write(&Report::new(SavedRun::open(folder)?)).map(drop)
}
