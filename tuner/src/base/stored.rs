//! Reading and writing a strategy's saved state.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::space::Space;

pub(crate) fn write(state: &impl Serialize) -> Value {
    serde_json::to_value(state).expect("a stored state has only numbers, lists and named fields")
}

pub(crate) fn read<T: DeserializeOwned>(state: Value) -> Result<T> {
    serde_json::from_value(state).map_err(damaged)
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!(
        "the strategy's saved state cannot be used: {cause}"
    ))
}

/// Refuses a list that has not one entry for each weight.
pub(crate) fn check_count(space: &Space, count: usize) -> Result<()> {
    if count == space.len() {
        return Ok(());
    }
    let expected = space.len();
    Err(damaged(format!(
        "it has {count} weights, and the run has {expected}"
    )))
}

/// Refuses values that do not belong to `space`.
pub(crate) fn check_values(space: &Space, values: &[f64]) -> Result<()> {
    check_count(space, values.len())?;
    let mut weights = space.iter().zip(values);
    match weights.find(|(parameter, value)| parameter.clamp(**value) != **value) {
        Some((parameter, value)) => Err(damaged(format!(
            "{} is {value}, outside its bounds",
            parameter.name
        ))),
        None => Ok(()),
    }
}
