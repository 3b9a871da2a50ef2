//! What other tuners print of their results, among other lines.

use std::ops::Range;

use super::List;
use super::fields::Field;
use crate::error::{Error, Result};
use crate::formats::records::Cell;
use crate::formats::text::{content_lines, quoted, span_of};

/// What the logs of Lakas and chess-tuning-tools say before their best values so far.
const HERALDS: [&str; 2] = ["best param:", "Current optimum:"];

/// The last object of values that such a log holds.
pub(super) fn last_optimum(text: &str) -> Option<Range<usize>> {
    let object_after = |(at, herald): (usize, &str)| {
        let rest = text[at + herald.len()..].trim_start();
        let line = rest.lines().next().filter(|line| line.starts_with('{'))?;
        Some(span_of(&line[..=line.find('}')?], text))
    };
    let last = |herald: &&str| text.rmatch_indices(herald).find_map(object_after);
    HERALDS.iter().find_map(last)
}

pub(super) fn has_fishtest_lines(text: &str) -> bool {
    content_lines(text).any(|(_, line)| line.starts_with("param:") && line.contains("best:"))
}

/// Lines such as `param: Tempo, best: 23.62, start: 18.00, min: 0.00, max: 60.00, c 3.4, a 19.6`.
pub(super) fn read_fishtest(text: &str, list: &mut List) -> Result<()> {
    let is_result = |line: &str| line.starts_with("param:") || line.contains("best:");
    for (line, content) in content_lines(text).filter(|(_, line)| is_result(line)) {
        let pairs: Option<Vec<_>> = (content.split(',').map(str::trim))
            .map(|part| part.split_once([':', ' ']))
            .collect();
        let refusal = |cause| Error::at(list.path, line, cause);
        let unlike = || {
            format!(
                "{} is not like `param: NAME, best: VALUE, …`",
                quoted(content)
            )
        };
        let pairs = pairs.ok_or_else(unlike).map_err(refusal)?;
        let fields = Field::all_named(pairs.iter().map(|pair| pair.0)).map_err(refusal)?;
        let cells = pairs.iter().map(|(_, value)| Cell {
            text: value.trim().to_owned(),
            span: span_of(value.trim(), text),
        });
        let cells: Vec<_> = fields.into_iter().zip(cells).collect();
        let mut entry = list.entry(line, &cells, None)?;
        entry.seems_whole = entry.has_whole_range();
        list.add(entry)?;
    }
    Ok(())
}
