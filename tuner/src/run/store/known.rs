//! The values that a run can vouch for, so that pasting back replaces no other.

use std::collections::HashMap;

use super::{SavedRun, checkpoint};
use crate::base::error::Result;
use crate::plan::config::{Config, Number};

/// For each weight, the engine's own value first.
pub(crate) type Known = HashMap<String, Vec<f64>>;

impl SavedRun {
    /// The values at which the engine and the run began, and the results of this run and of those
    /// that it came from.
    pub fn known(&self) -> Known {
        let (plan, mut known) = (&self.plan, Known::new());
        for (name, values) in &plan.config().former {
            known.insert(name.clone(), values.iter().map(|one| one.0).collect());
        }
        let mut all = vec![plan.space.start(), plan.first_values()];
        let earlier = checkpoint::list(&self.path)
            .into_iter()
            .filter_map(|listed| {
                Self::of(
                    &self.path,
                    &listed.path,
                    checkpoint::read(&listed.path).ok()?,
                )
                .ok()
            });
        for state in earlier
            .map(|run| run.checkpoint.state)
            .chain([self.state().clone()])
        {
            all.extend([state.champion().to_vec(), state.ledger().best.clone()]);
        }
        for (name, value) in all.iter().flat_map(|values| plan.weights(values)) {
            let values = known.entry(name.to_owned()).or_default();
            values.extend((!values.contains(&value)).then_some(value));
        }
        known
    }

    /// Tells the `config` of a run that comes from this one what this one knows.
    pub fn bequeath(&self, config: &mut Config) -> Result<()> {
        let mut known = self.known();
        for name in config.parameters.keys().chain(config.fixed.keys()) {
            let former = config.former.entry(name.clone()).or_default();
            let values = known.remove(name).into_iter().flatten().map(Number);
            former.extend(Vec::from_iter(values.filter(|one| !former.contains(one))));
        }
        Ok(())
    }
}
