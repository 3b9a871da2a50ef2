//! Values by name: a weight file, or any other export.

use std::path::Path;

use highlander_engine::weight_file::Entry;

use super::params;
use super::text::quoted;
use crate::base::error::{Error, Result};

/// The names and values in a file; bounds and steps, where it has them, are left aside.
pub(crate) fn read(path: &Path) -> Result<Vec<Entry>> {
    let keep_value = |params::Entry {
                          name, value, line, ..
                      }| match value {
        Some(value) => Ok(Entry { name, value, line }),
        None => Err(Error::at(
            path,
            line,
            format!("{} has a range, but no value", quoted(&name)),
        )
        .hint("such a file serves as --params")),
    };
    params::read(path)?.into_iter().map(keep_value).collect()
}
