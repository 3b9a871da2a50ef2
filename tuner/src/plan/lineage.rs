//! The parameters of a run that goes on from an earlier one, whose own may have been others.

use super::{Catalog, Plan};
use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::plan::config::weights::Assignment;
use crate::plan::config::{Config, Literal, Number, OptionValue, ParameterConfig};

pub(super) type Values = Vec<(String, f64)>;

/// An earlier run, and the values of its champion.
pub(crate) struct Lineage<'a> {
    pub plan: &'a Plan,
    pub champion: &'a [f64],
}

impl Lineage<'_> {
    /// Has `catalog` take `config`, and stand at the champion. Gives the warnings, and the values
    /// that proofs are to be played against.
    pub(super) fn apply(
        &self,
        config: &mut Config,
        catalog: &mut Catalog,
    ) -> Result<(Vec<String>, Values)> {
        let (mut baseline, mut assignments, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let declared = |(name, value): (&str, f64)| {
            let own = catalog.get(name).filter(|one| one.choices().is_empty());
            own.map_or(value, |one| one.nearest(value))
        };
        let old_start = self.plan.weights(&self.plan.space.start());
        let old_start: Vec<f64> = old_start.into_iter().map(declared).collect();
        self.choose_as_before(config, catalog);
        config.baseline.clear();
        catalog.apply(config)?;
        for ((name, value), old_start) in
            self.plan.weights(self.champion).into_iter().zip(old_start)
        {
            let Some(parameter) = catalog.get(name) else {
                warnings.push(format!(
                    "\"{name}\" of the earlier run is gone, and is left out"
                ));
                continue;
            };
            let same = |value: f64| self.plan.same_value(parameter, value);
            let start =
                (same(old_start).filter(|_| config.start.is_none())).unwrap_or(parameter.start);
            baseline.extend(start.is_finite().then(|| (name.to_owned(), start)));
            if config.fixed.contains_key(name) {
                continue;
            }
            let Some(value) = same(value) else {
                let start = parameter.text(parameter.start);
                warnings.push(format!(
                    "the champion's choice for \"{name}\" is gone, so it begins at {start}"
                ));
                continue;
            };
            let nearest = parameter.nearest(value);
            if nearest != value {
                warnings.push(format!("the champion's {value} for \"{name}\" is outside its new range, so it begins at {nearest}"));
            }
            assignments.push(Assignment {
                name: name.to_owned(),
                value: nearest,
                place: None,
            });
        }
        catalog.assign(&assignments).map(|()| (warnings, baseline))
    }

    /// Chooses the parameters as the earlier run did, unless `config` has a choice of its own.
    fn choose_as_before(&self, config: &mut Config, catalog: &Catalog) {
        let earlier = self.plan.config();
        let has_list = !config.parameters.is_empty() || config.params.is_some();
        if has_list || (!config.only.is_empty() && !catalog.is_open()) {
            return;
        }
        if let Some(selection) = &earlier.selection {
            let still_matches = |pattern: &&String| catalog.has_match(pattern);
            let only: Vec<_> = selection
                .only
                .iter()
                .filter(still_matches)
                .cloned()
                .collect();
            // With none left, the error says so, where no pattern at all would choose everything.
            config.only = if only.is_empty() {
                selection.only.clone()
            } else {
                only
            };
            config
                .skip
                .extend(selection.skip.iter().filter(still_matches).cloned());
            for (name, value) in earlier
                .fixed
                .iter()
                .filter(|(name, _)| earlier.is_given(name))
            {
                if catalog.get(name).is_some() {
                    config.fixed.entry(name.clone()).or_insert(*value);
                }
            }
            return;
        }
        for parameter in self.plan.space.iter() {
            let mut parameter = parameter.clone();
            match catalog.get(&parameter.name) {
                Some(declared) => {
                    parameter.min = declared.clamp(parameter.min);
                    parameter.max = declared.clamp(parameter.max);
                }
                None if catalog.is_open() => {}
                None => continue,
            }
            parameter.start = parameter.nearest(parameter.start);
            config
                .parameters
                .insert(parameter.name.clone(), (&parameter).into());
        }
        if catalog.is_open() {
            for (name, value) in &earlier.fixed {
                config.fixed.entry(name.clone()).or_insert(*value);
            }
        }
    }
}

impl Plan {
    /// What a `value` of this run is to a `later` parameter of the same name. A choice goes by its
    /// word, since its number follows from its place in a list; none if that word is gone.
    fn same_value(&self, later: &Parameter, value: f64) -> Option<f64> {
        let has_words = |own: &&Parameter| own.has_words() && own.name == later.name;
        let own = (!later.choices().is_empty()).then(|| self.space.iter().find(has_words));
        let Some(own) = own.flatten() else {
            return Some(value);
        };
        let mut choices = later.choices().iter();
        Some(choices.find(|one| one.text() == own.text(value))?.number)
    }

    /// Starts each choice at the word that it has among the `values` of an `earlier` run, whose
    /// weight file has only numbers.
    pub fn start_at_choices(&mut self, earlier: &Self, values: &[f64]) -> Result<()> {
        let space = self.space.clone();
        self.edit(|config| {
            for (name, value) in earlier.weights(values) {
                let Some(mut own) = space
                    .iter()
                    .find(|one| one.has_words() && one.name == name)
                    .cloned()
                else {
                    continue;
                };
                let cause = format!("the start's choice for \"{name}\" is not among its choices");
                own.start = (earlier.same_value(&own, value)).ok_or_else(|| Error::input(cause))?;
                config.parameters.insert(own.name.clone(), (&own).into());
            }
            Ok(())
        })
    }
}

/// Keeps of `baseline` what differs from the config's own values. A fixed one among those becomes a
/// parameter with no room, since the two sides of a proof differ in it.
pub(super) fn set_baseline(config: &mut Config, baseline: Values) {
    for (name, start) in baseline {
        if let Some(&Literal(value, _)) = config.fixed.get(&name).filter(|value| value.0 != start) {
            let pinned = Parameter {
                integer: value.fract() == 0.0,
                ..Parameter::real(&name, value, value, value)
            };
            config
                .parameters
                .insert(name.clone(), ParameterConfig::from(&pinned));
            config.fixed.shift_remove(&name);
            config.held.shift_remove(&name);
        }
        let own = config.parameters.get(&name).map(|given| &given.value);
        if own
            .is_some_and(|own| !matches!(own, Some(OptionValue::Number(value)) if value.0 == start))
        {
            config.baseline.insert(name, Number(start));
        }
    }
}
