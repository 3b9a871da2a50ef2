//! A CLOP experiment. Its lines about scripts and processors say nothing of the parameters.

use super::List;
use super::fields::{Field, word};
use crate::base::error::{Error, Result};
use crate::formats::text::{content_lines, quoted};

/// The type and the scale of the parameter that a line declares.
fn kind(line: &str) -> Option<[&'static str; 2]> {
    Some(match line.split_once([' ', '\t'])?.0 {
        "IntegerParameter" => ["int", "linear"],
        "LinearParameter" => ["float", "linear"],
        "IntegerGammaParameter" => ["int", "log"],
        "GammaParameter" => ["float", "log"],
        _ => return None,
    })
}

pub(super) fn is_experiment(text: &str) -> bool {
    content_lines(text).any(|(_, line)| kind(line).is_some())
}

pub(super) fn read(text: &str, list: &mut List) -> Result<()> {
    for (line, content) in content_lines(text) {
        let words: Vec<_> = content
            .split_whitespace()
            .take_while(|word| !word.starts_with('#'))
            .collect();
        if let (Some([kind, scale]), [_, name, min, max]) = (kind(content), &words[..]) {
            let cells = [
                (Field::Name, *name),
                (Field::Type, kind),
                (Field::Scale, scale),
                (Field::Min, min),
                (Field::Max, max),
            ];
            list.add(list.entry(line, &cells.map(|(field, text)| (field, word(text))), None)?)?;
        } else if words.len() >= 4 && words[0] != "Script" || words[0].ends_with("Parameter") {
            let cause = format!(
                "{} is not like `IntegerParameter NAME MIN MAX`",
                quoted(content)
            );
            return Err(Error::at(list.path, line, cause));
        }
    }
    Ok(())
}
