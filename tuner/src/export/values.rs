//! The parameters that an export lists.

use std::collections::HashMap;

use highlander_engine::Weights;

use crate::config::weights::Assignment;
use crate::error::Result;
use crate::plan::{Catalog, Plan};
use crate::space::Parameter;

/// Every weight of a run, with the tuned ones at `values`.
pub(crate) fn of_plan(plan: &Plan, values: &[f64]) -> Result<Vec<Parameter>> {
    let assignment = |(name, value): (&str, f64)| Assignment {
        name: name.to_owned(),
        value,
        place: None,
    };
    let assignments: Vec<_> = plan.weights(values).into_iter().map(assignment).collect();
    let all = if plan.task.is_embedded() {
        embedded(&assignments)?
    } else {
        assignments.iter().map(foreign).collect()
    };
    let tuned: HashMap<_, _> = plan.space.iter().map(|one| (&one.name, one)).collect();
    let with_own_range = |parameter: Parameter| match tuned.get(&parameter.name) {
        Some(&own) => Parameter {
            start: parameter.start,
            ..own.clone()
        },
        None => parameter,
    };
    Ok(all.into_iter().map(with_own_range).collect())
}

/// All of the embedded engine's weights, unless the names are plainly another engine's.
pub(crate) fn complete(assignments: &[Assignment]) -> Result<Vec<Parameter>> {
    let group = |name: &str| name.split_once('.').map(|(group, _)| group.to_owned());
    let groups: Vec<_> = (Weights::specs().iter())
        .map(|spec| group(&spec.name))
        .collect();
    if (assignments.iter()).all(|one| groups.contains(&group(&one.name))) {
        embedded(assignments)
    } else {
        Ok(assignments.iter().map(foreign).collect())
    }
}

fn embedded(assignments: &[Assignment]) -> Result<Vec<Parameter>> {
    let mut catalog = Catalog::embedded();
    catalog.assign(assignments)?;
    Ok(catalog.assigned())
}

fn foreign(one: &Assignment) -> Parameter {
    Parameter {
        integer: one.value.fract() == 0.0,
        ..Parameter::real(&one.name, one.value, f64::NEG_INFINITY, f64::INFINITY)
    }
}
