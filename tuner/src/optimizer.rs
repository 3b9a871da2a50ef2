//! The library's interface: optimize a closure.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::function::Function;
use crate::plan::config::{Config, Number, ParameterConfig, Seed};
use crate::plan::{self, Plan};
use crate::run::store::{Folder, SavedRun};
use crate::run::{Resources, Run, State};

/// Finds the values at which a function is least or greatest.
///
/// ```
/// let optimum = highlander::Optimizer::new()
///     .real("x", 0.0, -5.0..=5.0)
///     .integer("n", 1, 1..=100)
///     .minimize(|v| (v[0] - 1.5).powi(2) + (v[1] - 42.0).abs())?;
/// assert!((optimum.values[0] - 1.5).abs() < 1e-6);
/// assert_eq!(optimum.values[1], 42.0);
/// # Ok::<(), highlander::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Optimizer {
    parameters: Vec<Parameter>,
    config: Config,
    threads: Option<usize>,
    folder: Option<PathBuf>,
}

/// The best values that were found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Optimum {
    /// A value for each parameter, in the order in which they were added.
    pub values: Vec<f64>,
    /// The function's score there. For a noisy function it is the mean of the proof's
    /// evaluations, and `None` if no challenger ever beat the start.
    pub score: Option<f64>,
    /// Whether the values beat the start; for a noisy function, whether that was proven.
    pub improved: bool,
    /// How often the function was called.
    pub evaluations: u64,
}

impl Optimizer {
    /// An optimizer with no parameters yet, for an exact function and 10,000 evaluations at most.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a real parameter. Its bounds may be infinite.
    pub fn real(mut self, name: &str, start: f64, bounds: RangeInclusive<f64>) -> Self {
        self.parameters
            .push(Parameter::real(name, start, *bounds.start(), *bounds.end()));
        self
    }

    /// Adds a parameter that the function only ever sees as a whole number.
    pub fn integer(mut self, name: &str, start: i32, bounds: RangeInclusive<i32>) -> Self {
        let [start, min, max] = [start, *bounds.start(), *bounds.end()].map(f64::from);
        (self.parameters).push(Parameter::integer(name, start, min, max));
        self
    }

    /// Adds a condition on the parameters, as in `"a + b <= 10"`. The function never sees values that break it.
    pub fn require(mut self, condition: &str) -> Self {
        self.config.require.push(condition.to_owned());
        self
    }

    /// Sets the budget. The search of an exact function may end sooner by itself.
    pub fn evaluations(mut self, count: u64) -> Self {
        self.config.evaluations = Some(count);
        self
    }

    /// Says whether the same values can give different scores. A gain then needs a proof.
    pub fn noisy(mut self, is_noisy: bool) -> Self {
        self.config.noisy = Some(is_noisy);
        self
    }

    /// Sets the source of all chance. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.config.seed = Some(Seed(seed));
        self
    }

    /// Sets how many evaluations run at a time. The default is one for each core.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = Some(count);
        self
    }

    /// Keeps checkpoints in a run folder, which the `highlander` command can report on and export.
    /// If the folder already holds this run, the search goes on from there.
    pub fn folder(mut self, path: impl Into<PathBuf>) -> Self {
        self.folder = Some(path.into());
        self
    }

    /// Searches for the lowest score. `function` is given a value for each parameter, in order;
    /// a score that is not finite loses.
    ///
    /// # Errors
    /// When a parameter or setting is unsound, the function fails whatever its values, no values
    /// meet the requirements, or the folder cannot be written or holds another run.
    pub fn minimize(
        self,
        function: impl Fn(&[f64]) -> f64 + Send + Sync + 'static,
    ) -> Result<Optimum, Error> {
        self.run(Arc::new(function), true)
    }

    /// Searches for the highest score, and is otherwise like [`minimize`](Self::minimize).
    ///
    /// # Errors
    /// As for `minimize`.
    pub fn maximize(
        self,
        function: impl Fn(&[f64]) -> f64 + Send + Sync + 'static,
    ) -> Result<Optimum, Error> {
        self.run(Arc::new(function), false)
    }

    fn run(mut self, function: Arc<dyn Function>, minimize: bool) -> Result<Optimum> {
        for parameter in &self.parameters {
            let name = &parameter.name;
            if Number::try_from(parameter.start).is_err()
                || parameter.range().is_nan()
                || parameter.range() <= 0.0
            {
                return Err(Error::input(format!(
                    "\"{name}\" needs a finite start, and a minimum below its maximum"
                )));
            }
            let (listed, entry) = (
                &mut self.config.parameters,
                ParameterConfig::from(parameter),
            );
            if listed.insert(name.clone(), entry).is_some() {
                let cause = format!("two parameters are called \"{name}\"");
                return Err(Error::input(cause));
            }
        }
        (self.config.closure, self.config.minimize) = (Some(true), Some(minimize));
        let (plan, _) = plan::resolve(self.config)?;
        let resources = Resources {
            threads: self.threads,
            closure: Some(function),
            ..Resources::default()
        };
        let Some(folder) = self.folder else {
            return Ok(Optimum::of(
                &plan,
                &resources.unsaved(&plan, false, &mut ())?,
            ));
        };
        let mut run = open(plan, &folder, &resources)?;
        run.work(&mut ())?;
        let view = run.view();
        Ok(Optimum::of(view.plan, view.state))
    }
}

/// A new run in `path`, or the one that it holds.
fn open(plan: Plan, path: &Path, resources: &Resources) -> Result<Run> {
    if Folder::check_vacant(path).is_ok() {
        let start_name = "the values given".to_owned();
        return Run::create(plan, start_name, Some(path), resources, &mut ());
    }
    let (saved, folder) = SavedRun::take_up(path, None, None)?;
    let settings = |plan: &Plan| {
        let config = plan.config();
        let kind = [config.closure, config.minimize, config.noisy];
        (plan.space.clone(), plan.seed, kind, config.require.clone())
    };
    if settings(&plan) != settings(&saved.plan) {
        let cause = "the folder holds a run with other parameters or settings";
        return Err(Error::in_file(path, cause));
    }
    let mut run = Run::resume((saved, folder), resources, false, &mut ())?;
    run.set_budget(|config| {
        config.set_budget(plan.budget);
        Ok(())
    })?;
    Ok(run)
}

impl Optimum {
    fn of(plan: &Plan, state: &State) -> Self {
        let ledger = state.ledger();
        Self {
            values: ledger.best.clone(),
            score: state.score_of(&ledger.best),
            improved: ledger.best != plan.space.start(),
            evaluations: ledger.spent.count,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;
    use std::sync::atomic::{AtomicU64, Ordering};

    use rand::Rng;

    use super::*;
    use crate::base::streams::{Purpose, stream};

    fn plane() -> Optimizer {
        Optimizer::new()
            .real("x", 3.0, -5.0..=5.0)
            .real("y", -3.0, -5.0..=5.0)
            .threads(1)
    }

    fn bowl(values: &[f64]) -> f64 {
        values.iter().map(|value| (value - 1.0).powi(2)).sum()
    }

    fn noisy(function: fn(&[f64]) -> f64) -> impl Fn(&[f64]) -> f64 + Send + Sync {
        let rng = Mutex::new(stream(1, Purpose::Simulation, 0, 0));
        move |values| function(values) + rng.lock().unwrap().random_range(-1.0..1.0)
    }

    #[test]
    fn every_call_is_counted_and_the_budget_is_kept() {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let counted = |values: &[f64]| {
            CALLS.fetch_add(1, Ordering::Relaxed);
            if values[0] > 2.9 {
                f64::NAN
            } else {
                -bowl(values)
            }
        };
        let optimum = plane().evaluations(1_500).maximize(counted).unwrap();
        assert!(optimum.improved && optimum.score.unwrap() > -1e-9 && optimum.evaluations <= 1_500);
        assert_eq!(CALLS.load(Ordering::Relaxed), optimum.evaluations);
    }

    #[test]
    fn noise_is_overcome_and_pure_noise_proves_nothing() {
        let optimum = plane()
            .noisy(true)
            .evaluations(2_000)
            .minimize(noisy(bowl))
            .unwrap();
        assert!(
            optimum.improved && bowl(&optimum.values) < 0.5,
            "{optimum:?}"
        );
        assert!((optimum.score.unwrap() - bowl(&optimum.values)).abs() < 0.3);
        let optimum = plane()
            .noisy(true)
            .evaluations(2_000)
            .minimize(noisy(|_| 0.0))
            .unwrap();
        assert_eq!((optimum.improved, optimum.values), (false, vec![3.0, -3.0]));
    }

    #[test]
    fn thirty_evaluations_go_far_in_any_units_with_whole_numbers_and_penalties() {
        for (seed, unit) in [(1, 1e-100), (2, 1.0), (3, 1e100)] {
            let cost = move |v: &[f64]| match v[0] > 4.0 {
                true => 1e9 * unit,
                false => unit * libm::log1p(bowl(&v[..2]) + (v[2] - 12.0).powi(2) / 9.0),
            };
            let few = plane().integer("n", 3, 0..=30).evaluations(30).seed(seed);
            let values = few.minimize(cost).unwrap().values;
            // One point in 250 of the range is as good.
            assert!(cost(&values) < 0.7 * unit, "{values:?}");
        }
    }

    #[test]
    fn a_small_noisy_budget_proves_its_gain_with_what_the_noise_requires() {
        let run = |noise: f64| {
            let calls = Arc::new(Mutex::new((stream(1, Purpose::Simulation, 0, 0), 0)));
            let seen = Arc::clone(&calls);
            let score = move |values: &[f64]| {
                assert!(values[0] >= values[1] + 1.0);
                let (rng, starts) = &mut *seen.lock().unwrap();
                *starts += u32::from(values == [3.0, -3.0]);
                bowl(values) + noise * rng.random_range(-1.0..1.0)
            };
            let few = plane().noisy(true).require("x >= y + 1").evaluations(60);
            let optimum = few.minimize(score).unwrap();
            assert!(optimum.improved && optimum.evaluations <= 60, "{noise}");
            // From 20 at the start, with 0.5 at best.
            assert!(bowl(&optimum.values) < 0.6 + noise / 2.0, "{optimum:?}");
            calls.lock().unwrap().1
        };
        let [_, quiet, loud] = [0.0, 1.0, 10.0].map(run);
        assert!(quiet <= 6 && loud > quiet, "{quiet} and {loud}");
    }

    #[test]
    fn a_requirement_is_never_broken_and_an_optimum_on_it_is_met() {
        // The second has too many parameters for a surrogate.
        for (more, evaluations, slack) in [(0, 50, 1e-3), (30, 4_000, 0.3)] {
            let add = |all: Optimizer, at| all.real(&format!("z{at}"), 1.0, -5.0..=5.0);
            let checked = |values: &[f64]| {
                assert!(values[0] + values[1] <= -1.0);
                bowl(values)
            };
            let all = (0..more).fold(plane(), add).require("-1 >= x + y");
            let score = all
                .evaluations(evaluations)
                .minimize(checked)
                .unwrap()
                .score;
            assert!(
                (4.5..4.5 + slack).contains(&(score.unwrap() + 1e-12)),
                "{score:?}"
            );
        }
    }

    #[test]
    fn a_folder_lets_the_same_run_go_on_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        plane()
            .folder(folder.path())
            .evaluations(100)
            .minimize(bowl)
            .unwrap();
        let extended = plane()
            .folder(folder.path())
            .evaluations(300)
            .minimize(bowl)
            .unwrap();
        assert_eq!(
            extended,
            plane().evaluations(300).threads(2).minimize(bowl).unwrap()
        );
        assert!(
            plane()
                .folder(folder.path())
                .maximize(bowl)
                .unwrap_err()
                .to_string()
                .contains("other parameters")
        );
    }

    #[test]
    fn what_cannot_work_is_refused() {
        let refusal =
            |optimizer: Optimizer| optimizer.minimize(|_| f64::NAN).unwrap_err().to_string();
        assert!(refusal(plane()).contains("in a row have failed"));
        assert!(refusal(plane().require("z <= 1")).contains("\"z\" in z <= 1 is no parameter"));
        assert!(refusal(Optimizer::new()).contains("no parameter"));
        assert!(refusal(plane().integer("x", 0, 0..=1)).contains("two parameters"));
        assert!(refusal(plane().real("z", 0.0, f64::NAN..=1.0)).contains("\"z\""));
        assert!(refusal(plane().real("z", 2.0, 0.0..=1.0)).contains("outside"));
    }
}
