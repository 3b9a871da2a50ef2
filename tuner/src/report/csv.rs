//! The journal as a table for spreadsheets and data frames.

use csv::{QuoteStyle, WriterBuilder};

use crate::base::error::{Error, Result};
use crate::base::ledger::{Entry, Event};
use crate::base::space::Space;
use crate::base::stats::Tally;
use crate::base::stats::Verdict;
use crate::formats::cells::write_number;
use crate::run::store::SavedRun;

/// A row's cells between the time and the parent's values.
#[derive(Default)]
struct Details {
    mutation_size: Option<f64>,
    believed_gain: Option<f64>,
    value: Option<f64>,
    tally: Option<Tally>,
    outcome: &'static str,
    standing: Option<f64>,
    limit: Option<String>,
    parent: Vec<f64>,
}

/// A row for each entry of the journal, and a column for each parameter.
pub(crate) fn render(saved: &SavedRun) -> Result<Vec<u8>> {
    let unit = saved.plan.task.unit();
    let columns = format!(
        "event generation {unit} seconds mutation_size believed_gain best_score \
         duel_{unit} lead lead_error outcome standing limit"
    );
    let names = saved.plan.space.iter().map(|one| as_text(&one.name));
    let header: Vec<String> = columns.split(' ').map(Into::into).chain(names).collect();

    // Unquoted, a name with a semicolon would be two cells where that is the separator.
    let mut quoted = WriterBuilder::new()
        .quote_style(QuoteStyle::Always)
        .from_writer(Vec::new());
    quoted.write_record(&header).map_err(Error::failure)?;
    let mut table = csv::Writer::from_writer(quoted.into_inner().map_err(Error::failure)?);
    let mut outcome = Ok(());
    saved.read_journal(|entry| {
        let mut cells = row(entry, &saved.plan.space);
        cells.resize(header.len(), String::new());
        if outcome.is_ok() {
            outcome = table.write_record(cells);
        }
    });
    outcome.map_err(Error::failure)?;
    table.into_inner().map_err(Error::failure)
}

fn row(entry: Entry, space: &Space) -> Vec<String> {
    let mut details = Details::default();
    let choose = |is_first: bool, words: [&'static str; 2]| words[usize::from(!is_first)];
    let event = match entry.event {
        Event::Generation {
            mutation_size,
            believed_gain,
            parent,
            value,
        } => {
            (details.mutation_size, details.believed_gain) = (Some(mutation_size), believed_gain);
            (details.value, details.parent) = (value, parent.unwrap_or_default());
            "generation"
        }
        Event::Challenge {
            tally,
            crowned,
            standing,
        } => {
            (details.tally, details.standing) = (Some(tally), Some(standing));
            details.outcome = choose(crowned, ["crowned", "held"]);
            "challenge"
        }
        Event::Check(check) => {
            details.tally = Some(check.tally);
            details.outcome = choose(check.refutes(), ["weaker", "passed"]);
            "check"
        }
        Event::Kick => "kick",
        Event::Survey { .. } => "survey",
        Event::Fit { tally, adopted } => {
            details.tally = Some(tally);
            details.outcome = choose(adopted, ["adopted", "dropped"]);
            "fit"
        }
        Event::Proof(proof) => {
            (details.tally, details.limit) = (Some(proof.tally), proof.limit);
            details.outcome = choose(proof.verdict == Verdict::Improved, ["improved", "unproven"]);
            "proof"
        }
    };
    let number = |value: Option<f64>| value.map(write_number).unwrap_or_default();
    let played = details.tally.filter(|tally| tally.rounds() > 0);
    let lead = played.map(|tally| tally.lead());
    let cells = [
        event.to_owned(),
        entry.generations.to_string(),
        entry.count.to_string(),
        write_number(entry.seconds),
        number(details.mutation_size),
        number(details.believed_gain),
        number(details.value),
        number(details.tally.map(|tally| 2.0 * tally.rounds() as f64)),
        number(lead.map(|lead| lead.value)),
        number(lead.map(|lead| lead.error)),
        details.outcome.to_owned(),
        number(details.standing),
        as_text(&details.limit.unwrap_or_default()),
    ];
    let parent =
        (space.iter().zip(details.parent)).map(|(parameter, value)| match parameter.has_words() {
            true => as_text(&parameter.text(value)),
            false => write_number(value),
        });
    cells.into_iter().chain(parent).collect()
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
fn as_text(text: &str) -> String {
    match text.trim_start().starts_with(['=', '+', '-', '@']) {
        true => format!("'{text}"),
        false => text.to_owned(),
    }
}
