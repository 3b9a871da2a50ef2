//! Which of a catalog's parameters are tuned.

use wildmatch::WildMatch;

use super::{Catalog, Item, Stranger};
use crate::base::error::Result;
use crate::base::space::{Parameter, Scale};
use crate::plan::config::Source;

/// A twentieth of a pawn, for a whole number that gives no other hint of its size.
const STEP_FROM_ZERO: f64 = 5.0;

impl Catalog {
    fn option_given(&self, name: &str) -> Option<&str> {
        self.engine.as_ref()?.option(name)
    }

    pub fn has_match(&self, pattern: &str) -> bool {
        let pattern = WildMatch::new_case_insensitive(pattern);
        self.names().any(|name| pattern.matches(name))
    }

    /// What the user may not expect of the choice.
    pub fn warnings(&self) -> Vec<String> {
        let has_list = self.items.iter().any(|item| item.is_listed);
        let matters = |name: &String| {
            !has_list || (self.places.get(name)).is_some_and(|&at| self.items[at].is_listed)
        };
        let flaws = self.flaws.iter().filter(|(name, _)| matters(name));
        let clashes = self
            .items
            .iter()
            .filter(|item| item.is_set)
            .filter_map(|item| {
                let name = &item.parameter.name;
                let value = self.option_given(name)?;
                Some(format!(
                    "\"{name}\" is also given as an option of the engine, so it stays at {value}"
                ))
            });
        flaws.map(|(_, flaw)| flaw.clone()).chain(clashes).collect()
    }

    /// The parameters to tune, and the others that have been given a value.
    pub fn choose(
        &self,
        only: &[String],
        skip: &[String],
        source: &Source,
    ) -> Result<(Vec<Parameter>, Vec<Parameter>)> {
        let has_list = self.items.iter().any(|item| item.is_listed);
        // A switch or a choice is seldom meant by a pattern, so it must be named in full.
        let is_named = |name: &String| only.iter().any(|text| text.eq_ignore_ascii_case(name));
        let is_candidate = |Item {
                                parameter,
                                is_listed,
                                is_offered,
                                ..
                            }: &Item| {
            let may_be_picked = parameter.choices().is_empty() || is_named(&parameter.name);
            *is_listed || (*is_offered && !has_list && may_be_picked)
        };
        let compile = |patterns: &[String], must_pick: bool| -> Result<Vec<WildMatch>> {
            let key = if must_pick { "only" } else { "skip" };
            let one = |text: &String| {
                let pattern = WildMatch::new_case_insensitive(text);
                let is_matched = |item: &&Item| pattern.matches(&item.parameter.name);
                let mut matched = self.items.iter().filter(is_matched).peekable();
                if matched.peek().is_none() {
                    return Err(source
                        .error_in(key, text, format!("no parameter matches \"{text}\""))
                        .suggest(text, self.names())
                        .hint("* stands for any text, as in 'king*'"));
                }
                if must_pick && !matched.any(is_candidate) {
                    let cause = format!("\"{text}\" matches nothing that is up for tuning");
                    return Err(source.error_in(key, text, cause).hint("fixed values, and settings such as Hash, are tuned only when listed as parameters; a check or combo option also when named in full"));
                }
                Ok(pattern)
            };
            patterns.iter().map(one).collect()
        };
        let (only, skip) = (compile(only, true)?, compile(skip, false)?);
        let (mut tuned, mut fixed) = (Vec::new(), Vec::new());
        for item in &self.items {
            let name = &item.parameter.name;
            let matches = |patterns: &[WildMatch]| patterns.iter().any(|one| one.matches(name));
            // Nor is a number of the source that seems to be no weight, unless the pattern begins with it.
            let is_meant = || {
                item.is_usual
                    || !matches!(self.stranger, Stranger::NoNumber)
                    || only
                        .iter()
                        .any(|one| one.matches(name) && !one.pattern().starts_with('*'))
            };
            let is_wanted =
                (matches(&only) && is_meant()) || (only.is_empty() && (item.is_usual || has_list));
            if self.option_given(name).is_some() {
                continue;
            } else if is_candidate(item)
                && is_wanted
                && !matches(&skip)
                && item.parameter.range() > 0.0
            {
                let mut parameter = item.parameter.clone();
                if self.engine.is_some() && parameter.scale == Scale::Linear {
                    parameter.given_step = parameter.given_step.or(step_in_any_number(&parameter));
                }
                tuned.push(parameter);
            } else if item.is_set && item.parameter.has_words() {
                // `[fixed]` has only numbers, so it stays a parameter, with one choice.
                let choice = item.parameter.choice(item.parameter.start).cloned();
                tuned.push(item.parameter.clone().with_choices(Vec::from_iter(choice)));
            } else if item.is_set {
                fixed.push(item.parameter.clone());
            }
        }
        Ok((tuned, fixed))
    }
}

/// A range that is vast beside the value only says "any number", and nothing about a good step.
fn step_in_any_number(parameter: &Parameter) -> Option<f64> {
    let (range, size) = (parameter.range(), parameter.start.abs());
    let is_vast = range.is_finite() && range > (40.0 * size).max(1000.0);
    let unbounded = Parameter {
        min: f64::NEG_INFINITY,
        ..parameter.clone()
    };
    is_vast.then(|| {
        if size == 0.0 && parameter.integer {
            STEP_FROM_ZERO
        } else {
            unbounded.step()
        }
    })
}
