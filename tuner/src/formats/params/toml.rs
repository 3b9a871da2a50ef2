//! A weight file.

use std::collections::HashMap;
use std::ops::Range;

use highlander_engine::weight_file;
use toml::de::{DeTable, DeValue};

use super::{Entry, List};
use crate::base::error::{Error, Result};

pub(super) fn read(text: &str, list: &mut List) -> Result<()> {
    let entries =
        weight_file::parse(text).map_err(|error| Error::at(list.path, error.line, error.cause))?;
    let mut spans = HashMap::new();
    if let Ok(root) = DeTable::parse(text) {
        collect_spans("", root.get_ref(), &mut spans);
    }
    for weight_file::Entry { name, value, line } in entries {
        let span = spans.get(&format!("weights.{name}")).or(spans.get(&name));
        list.add(Entry {
            span: span.cloned().unwrap_or_default(),
            name,
            value: Some(value),
            line,
            ..Entry::default()
        })?;
    }
    Ok(())
}

fn collect_spans(prefix: &str, table: &DeTable, spans: &mut HashMap<String, Range<usize>>) {
    for (key, value) in table {
        let name = format!("{prefix}{}", key.get_ref());
        match value.get_ref() {
            DeValue::Table(inner) => collect_spans(&format!("{name}."), inner, spans),
            _ => drop(spans.insert(name, value.span())),
        }
    }
}
