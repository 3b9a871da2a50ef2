//! The adaptive strategy in a checkpoint.

use serde::{Deserialize, Serialize};

use super::shape::Shape;
use super::{Cycle, Progress};
use crate::base::error::Result;
use crate::base::space::Space;
use crate::strategy::stored;

/// JSON has no infinity, so a value that stands for failure is stored as none.
#[derive(Serialize, Deserialize)]
#[serde(tag = "version")]
enum Stored {
    #[serde(rename = "1")]
    V1 {
        parent: Vec<f64>,
        is_measured: bool,
        value: Option<f64>,
        shape: Vec<Vec<f64>>,
        path: Vec<f64>,
        success_rate: f64,
        lap_age: usize,
        lap_value: Option<f64>,
        has_converged: bool,
        record: Option<f64>,
        fruitless_kicks: u32,
    },
}

pub(super) fn save(cycle: &Cycle, progress: &Progress) -> serde_json::Value {
    let finite = |value: f64| value.is_finite().then_some(value);
    stored::write(&Stored::V1 {
        parent: cycle.parent.clone(),
        is_measured: cycle.value.is_some(),
        value: cycle.value.and_then(finite),
        shape: cycle.shape.0.clone(),
        path: cycle.path.clone(),
        success_rate: cycle.success_rate,
        lap_age: progress.lap_age,
        lap_value: finite(progress.lap_value),
        has_converged: progress.has_converged,
        record: finite(progress.record),
        fruitless_kicks: progress.fruitless_kicks,
    })
}

pub(super) fn restore(space: &Space, state: serde_json::Value) -> Result<(Cycle, Progress)> {
    let Stored::V1 {
        parent,
        is_measured,
        value,
        shape,
        path,
        success_rate,
        lap_age,
        lap_value,
        has_converged,
        record,
        fruitless_kicks,
    } = stored::read(state)?;
    stored::check_values(space, &parent)?;
    stored::check_count(space, path.len())?;
    if !shape.iter().map(Vec::len).eq(1..=space.len()) {
        return Err(stored::damaged("its covariance has the wrong size"));
    }
    let [value, lap_value, record] =
        [value, lap_value, record].map(|value| value.unwrap_or(f64::NEG_INFINITY));
    let cycle = Cycle {
        parent,
        value: is_measured.then_some(value),
        shape: Shape(shape),
        path,
        success_rate,
    };
    Ok((
        cycle,
        Progress {
            lap_age,
            lap_value,
            has_converged,
            record,
            fruitless_kicks,
        },
    ))
}
