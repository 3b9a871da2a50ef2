//! The parameters that an export lists, with all that is known of each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use highlander_engine::Weights;

use super::update::Update;
use super::{Format, saved};
use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::formats::params;
use crate::formats::template::Template;
use crate::plan::config::weights::{self, Assignment};
use crate::plan::{Catalog, Plan};
use crate::run::Observer;
use crate::run::store::SavedRun;
use crate::tune::Course;

/// What a WEIGHTS argument stands for. Each parameter's `start` is its value.
pub(crate) struct Values {
    /// Those that it names.
    pub given: Vec<Parameter>,
    /// For the embedded engine, the others as well.
    pub all: Vec<Parameter>,
    pub run: Option<SavedRun>,
}

impl Values {
    pub fn read(
        text: &str,
        wants_candidate: bool,
        format: Option<Format>,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        if let Some(folder) = weights::folder_of(text) {
            return saved::of_run(folder, wants_candidate, observer);
        } else if wants_candidate {
            let cause = format!("--candidate needs a run folder, and \"{text}\" is none");
            return Err(Error::input(cause));
        } else if !weights::is_built_in(text) && Path::new(text).exists() {
            // The middle of a range can start a tune, but is no result of one.
            if !format.is_some_and(Format::starts_a_tune) {
                crate::formats::weights::read(Path::new(text))?;
            }
            return Self::of_file(Path::new(text), observer);
        }
        let assignments = weights::read(text)?;
        let all = complete(&assignments)?;
        let given = match assignments.is_empty() {
            true => all.clone(),
            false => assignments.iter().map(foreign).collect(),
        };
        Ok(Self {
            given,
            all,
            run: None,
        })
    }

    pub(super) fn of_file(path: &Path, observer: &mut dyn Observer) -> Result<Self> {
        let entries = params::read(path)?;
        if let Some(entry) = entries.iter().find(|entry| entry.value.is_none()) {
            let (path, line) = (path.display(), entry.line);
            observer.warn(&format!(
                "{path}:{line}: where there is no value, the middle of the range is taken"
            ));
        }
        let given: Vec<_> = entries.iter().map(params::Entry::parameter).collect();
        let assignment = |(entry, parameter): (&params::Entry, &Parameter)| Assignment {
            place: Some((path.to_owned(), entry.line)),
            ..Assignment::new(&parameter.name, parameter.start)
        };
        let assignments: Vec<_> = entries.iter().zip(&given).map(assignment).collect();
        let is_foreign = !is_embedded(&assignments);
        let is_described = |one: &&Parameter| is_foreign || one.range().is_finite();
        let all = described_by(complete(&assignments)?, given.iter().filter(is_described));
        Ok(Self {
            given,
            all,
            run: None,
        })
    }

    /// How the values go into `files`, or with none into the sources of their run.
    pub fn update(
        &self,
        files: &[PathBuf],
        is_candidate: bool,
        is_partial: bool,
    ) -> Result<Update> {
        let run = self.run.as_ref();
        let engine = run.and_then(|run| run.plan.config().engine.as_ref());
        let own = engine.iter().flat_map(|one| {
            one.sources
                .iter()
                .flat_map(|path| Some(one.folder.as_ref()?.join(path)))
        });
        let files = &if files.is_empty() {
            own.collect()
        } else {
            files.to_vec()
        };
        if files.is_empty() {
            let cause = "only a run of --source knows its own files";
            return Err(Error::input(cause).hint("name them after --update"));
        }
        // The start of a run that proved nothing may be older than what the files have.
        let has_nothing = |course: &Course| {
            course.last_success().is_none()
                && course.refutation(course.champion.generation).is_none()
        };
        let is_idle = !is_candidate
            && run
                .and_then(|run| run.state().course())
                .is_some_and(has_nothing);
        let given = if is_idle { &[][..] } else { &self.given };
        Update::plan(files, given, run.map(SavedRun::known).as_ref(), is_partial)
    }

    /// The template with the values in place, and a warning for what either has that the other lacks.
    pub fn fill(&self, template: &Template) -> Result<(String, Vec<String>)> {
        let values: Vec<_> = (self
            .all
            .iter()
            .map(|one| (one.name.as_str(), one.typed_number(one.start))))
        .collect();
        let text = template.fill(&values)?;
        let wanted = self
            .run
            .as_ref()
            .map_or(&self.given[..], |run| &run.plan.space);
        let left_out = template.lacking(wanted.iter().map(|one| one.name.as_str()));
        Ok((
            text,
            template
                .unfilled(&values)
                .into_iter()
                .chain(left_out)
                .collect(),
        ))
    }
}

/// Every weight of a run, with the tuned ones at `values`.
pub(crate) fn of_plan(plan: &Plan, values: &[f64]) -> Result<Vec<Parameter>> {
    let weights = plan.weights(values).into_iter();
    let assignments: Vec<_> = weights
        .map(|(name, value)| Assignment::new(name, value))
        .collect();
    let all = if plan.task.is_embedded() {
        embedded(&assignments)?
    } else {
        assignments.iter().map(foreign).collect()
    };
    let held: Vec<_> = (plan
        .config()
        .held
        .iter()
        .map(|(name, given)| given.parameter(name)))
    .collect();
    Ok(described_by(all, held.iter().chain(plan.space.iter())))
}

/// The values of `all`, with the range, step and type that `known` gives the same name.
fn described_by<'a>(
    all: Vec<Parameter>,
    known: impl Iterator<Item = &'a Parameter>,
) -> Vec<Parameter> {
    let known: HashMap<_, _> = known.map(|one| (&one.name, one)).collect();
    let describe = |parameter: Parameter| match known.get(&parameter.name) {
        Some(&own) => Parameter {
            start: parameter.start,
            ..own.clone()
        },
        None => parameter,
    };
    all.into_iter().map(describe).collect()
}

/// All of the embedded engine's weights, unless the names are plainly another engine's.
pub(crate) fn complete(assignments: &[Assignment]) -> Result<Vec<Parameter>> {
    if is_embedded(assignments) {
        embedded(assignments)
    } else {
        Ok(assignments.iter().map(foreign).collect())
    }
}

fn is_embedded(assignments: &[Assignment]) -> bool {
    let group = |name: &str| name.split_once('.').map(|(group, _)| group.to_owned());
    let groups: Vec<_> = (Weights::specs().iter().map(|spec| group(&spec.name))).collect();
    (assignments.iter()).all(|one| groups.contains(&group(&one.name)))
}

fn embedded(assignments: &[Assignment]) -> Result<Vec<Parameter>> {
    let mut catalog = Catalog::embedded();
    catalog.assign(assignments)?;
    Ok(catalog.assigned())
}

fn foreign(one: &Assignment) -> Parameter {
    Parameter::bare(&one.name, one.value)
}
