//! Text laid out for a terminal of any width.

use console::Term;

use crate::report::progress::{BudgetUse, Fact};

const LABEL_WIDTH: usize = 12;
const BAR_WIDTH: usize = 30;
/// Longer lines are hard to read, however wide the terminal.
const LONGEST_LINE: usize = 100;

/// The width to keep to; none when the text goes to a file or a pipe.
pub(super) fn width(terminal: &Term) -> usize {
    terminal.size_checked().map_or(usize::MAX, |(_, columns)| {
        usize::from(columns).min(LONGEST_LINE)
    })
}

/// Names come from files and from other machines, and must not steer the terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Breaks `text` between words. `lead` begins the first line, and `indent` spaces the others.
pub(super) fn wrap(lead: &str, text: &str, indent: usize, width: usize) -> Vec<String> {
    let (text, indent) = (printable(text), " ".repeat(indent));
    let options = textwrap::Options::new(width)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    let lines = textwrap::wrap(
        &text,
        options.initial_indent(lead).subsequent_indent(&indent),
    );
    lines.into_iter().map(Into::into).collect()
}

/// The bar and the facts under it, as the live display and `status` show them.
pub(super) fn panel(
    used: &BudgetUse,
    facts: &[Fact],
    width: usize,
    style: &console::Style,
) -> Vec<String> {
    let (mut lines, dim) = (Vec::new(), style.clone().dim());
    if let (Some(fraction), Some(outlook)) = (used.fraction(), used.outlook()) {
        // Room for the longest outlook, so that the bar keeps its length.
        let length = width.saturating_sub(19).min(BAR_WIDTH);
        let done = (fraction * length as f64) as usize;
        let (full, empty) = ("━".repeat(done), "─".repeat(length - done));
        let (full, empty) = (style.clone().cyan().apply_to(full), dim.apply_to(empty));
        lines.push(format!("{full}{empty} {outlook}"));
    }
    for (label, text) in [&used.fact()].into_iter().chain(facts) {
        let label = dim.apply_to(format!("{label:LABEL_WIDTH$}"));
        lines.extend(wrap(&label.to_string(), text, LABEL_WIDTH, width));
    }
    lines
}

/// The width of the widest cell in a column.
pub(super) fn column_width(rows: &[impl AsRef<[String]>], column: usize) -> usize {
    let width = |row: &[String]| console::measure_text_width(&row[column]);
    rows.iter().map(AsRef::as_ref).map(width).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_breaks_between_words_and_loses_none() {
        assert_eq!(
            wrap("> ", "one two three incomprehensibilities four", 1, 9),
            ["> one two", " three", " incomprehensibilities", " four"]
        );
    }

    #[test]
    fn a_name_cannot_send_an_escape_sequence() {
        assert_eq!(wrap("", "a\x1b[2Jb\rc", 0, 80), ["a [2Jb c"]);
    }
}
