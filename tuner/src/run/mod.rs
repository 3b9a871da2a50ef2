//! Joins the method to its folder: start, resume, prove. Also matches that stand alone.

mod inherit;
mod inputs;
mod kept_match;
mod match_flags;
mod matches;
mod pgn;
mod prove;
mod resources;
mod state;
pub(crate) mod store;
pub(crate) mod suite;
mod unsaved;
mod work;

use std::path::Path;
use std::time::Instant;

use crate::base::error::Result;
use crate::base::ledger::Entry;
use crate::base::stats::Tally;

use crate::plan::config::{Config, weights};
use crate::plan::{self, Findings, Lineage, Plan};
use crate::system::{Stopwatch, lock};
use crate::tune::Judged;
use inputs::{Code, check_folder, check_unchanged};
pub(crate) use kept_match::KeptMatch;
pub(crate) use match_flags::MatchFlags;
pub(crate) use matches::Standalone;
pub(crate) use resources::Resources;
use resources::Shared;
pub(crate) use state::{RunView, State};
use store::{Folder, RunWriter, SavedRun};
use work::Work;

/// Observes a run or a match from outside. `()` is nobody, and a list keeps the warnings.
pub(crate) trait Observer {
    fn stepped(&mut self, _view: RunView<'_>, _entries: &[Entry]) {}
    /// A match, or a proof outside the budget, has come this far.
    fn scored(&mut self, _tally: &Tally) {}
    /// What is being found out before a run begins.
    fn preparing(&mut self, _what: &str) {}

    fn warn(&mut self, _warning: &str) {}
    fn saved(&mut self, _folder: &Path) {}
}

impl Observer for () {}

impl Observer for Vec<String> {
    fn warn(&mut self, warning: &str) {
        self.push(warning.to_owned());
    }
}

/// What there is to say of a run as it begins.
pub(crate) struct Outset {
    pub start_name: String,
    pub findings: Findings,
    /// The parameters about which an earlier run gave evidence.
    pub known: usize,
}

/// A run that this process works on.
pub(crate) struct Run {
    pub plan: Plan,
    work: Work,
    /// After the last whole step.
    state: State,
    writer: RunWriter,
    code: Code,
    shared: Shared,
}

impl Run {
    /// Begins the run that `config` describes, which may go on from an `earlier` one.
    pub fn start(
        config: Config,
        earlier: Option<&SavedRun>,
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<(Self, Outset)> {
        let began = Instant::now();
        let inherited = earlier.filter(|_| config.start.is_none());
        let start_name = inherited.map_or_else(
            || config.start_name(),
            |run| run.checkpoint.start_name.clone(),
        );
        let out = config.out.clone();
        out.as_deref().map(Folder::check_vacant).transpose()?;
        let doubt = config.start.as_deref().and_then(store::doubt_about);
        doubt.inspect(|doubt| observer.warn(doubt));
        let lineage = earlier.map(|run| Lineage {
            plan: &run.plan,
            champion: run.state().champion(),
        });
        let source = (config.start.as_deref().and_then(weights::folder_of))
            .and_then(|folder| SavedRun::open(folder).ok());
        let (mut plan, findings) =
            plan::resolve_from(config, lineage.as_ref(), resources.threads, &mut |what| {
                observer.preparing(what)
            })?;
        for run in source.iter().chain(earlier) {
            plan.edit(|config| run.bequeath(config))?;
        }
        if let Some(run) = source.filter(|_| earlier.is_none()) {
            plan.start_at_choices(&run.plan, &run.state().ledger().best)?;
        }
        (findings.warnings.iter()).for_each(|warning| observer.warn(warning));
        let played = earlier.and_then(|run| run.state().played());
        let judged = played.map(|played| Judged::Games(Box::new(played.sequel())));
        let mut run = Self::prepare(
            plan,
            judged,
            (start_name.clone(), out.as_deref()),
            resources,
            observer,
        )?;
        let mut known = 0;
        if let Work::Tune(tuning) = &mut run.work {
            known = inherit::inherit(tuning, &run.plan, earlier, run.writer.fingerprints);
        }
        if run
            .plan
            .config()
            .engine
            .iter()
            .any(|one| one.builder.is_some())
        {
            // The preflight's builds can take minutes.
            run.work
                .ledger()
                .add_time(0.0, began.elapsed().as_secs_f64());
        }
        run.save()?;
        Ok((
            run,
            Outset {
                start_name,
                findings,
                known,
            },
        ))
    }

    /// Begins a run in `out`, or in a new folder.
    pub fn create(
        plan: Plan,
        start_name: String,
        out: Option<&Path>,
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let mut run = Self::prepare(plan, None, (start_name, out), resources, observer)?;
        run.save().map(|()| run)
    }

    /// Nothing is created unless the plan can be played.
    fn prepare(
        plan: Plan,
        judged: Option<Judged>,
        (start_name, out): (String, Option<&Path>),
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let (work, shared, code) = resources.assemble(&plan, judged, observer)?;
        work.check_room(plan.task.unit())?;
        if let Some(path) = &plan.config().pgn {
            pgn::check(path, plan.config().play.book.as_deref(), out)?;
        }
        let mut writer = RunWriter::new(Folder::create(out)?, shared.fingerprints, start_name);
        writer.keep(&shared.receipts);
        writer.games = pgn::open(&plan, writer.folder.path(), None)?;
        Ok(Self {
            plan,
            state: work.state(),
            work,
            writer,
            code,
            shared,
        })
    }

    /// Takes up `saved` in `folder`, which is its own or a new one to branch into.
    pub fn resume(
        (mut saved, folder): (SavedRun, Folder),
        resources: &Resources,
        accepts_changes: bool,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let (plan, then) = (&mut saved.plan, saved.checkpoint.fingerprints);
        plan.edit(|config| check_folder(config, accepts_changes))?;
        if accepts_changes && Code::of(plan)?.fingerprint != then.engine {
            saved.warnings.extend(plan.edit(plan::recheck_engine)?);
        }
        let judged = match &saved.checkpoint.state {
            State::Tune(saved) => Some(saved.judge.clone()),
            State::Minimize(_) => None,
        };
        let (mut work, shared, mut code) = resources.assemble(plan, judged, observer)?;
        let fingerprints = shared.fingerprints;
        if accepts_changes {
            code.stop_watching_script();
        } else {
            check_unchanged(plan, then, fingerprints)?;
        }
        saved
            .warnings
            .extend(inputs::other_build(then, fingerprints));
        let (mut writer, stock) = RunWriter::resume(&mut saved, folder, fingerprints)?;
        writer.keep(&shared.receipts);
        writer.games = pgn::resume(&mut saved, writer.folder.path())?;
        if let Some(record) = &shared.record {
            lock(record).recall(&writer.resume_evaluations(&mut saved)?);
        }
        if let Some(own) = &shared.stock {
            *lock(own) = stock;
        }
        work.restore(saved.state(), then.function != fingerprints.function)?;
        if let (Work::Tune(tuning), true) = (&mut work, then != fingerprints && then.book.is_some())
        {
            // No game of another engine or book is added to the last proof.
            tuning.course.last_conditions = None;
        }
        saved.warnings.iter().for_each(|one| observer.warn(one));
        Ok(Self {
            plan: saved.plan,
            state: work.state(),
            work,
            writer,
            code,
            shared,
        })
    }

    /// Gives the run a new total, if `change` changes it, and saves it.
    pub fn set_budget(&mut self, change: impl FnOnce(&mut Config) -> Result<()>) -> Result<()> {
        let before = self.plan.budget;
        self.plan.edit(change)?;
        if self.plan.budget != before {
            self.work
                .set_budget(self.plan.budget, self.plan.task.unit())?;
        }
        self.save()
    }

    pub fn view(&self) -> RunView<'_> {
        RunView {
            plan: &self.plan,
            state: &self.state,
        }
    }

    pub fn folder(&self) -> &Path {
        self.writer.folder.path()
    }

    /// The games or evaluations that the folder holds.
    pub fn saved_count(&self) -> u64 {
        self.writer.saved_count
    }

    /// Works to the end. However it ends, the last whole step is saved.
    pub fn work(&mut self, observer: &mut dyn Observer) -> Result<()> {
        let Self {
            plan,
            work,
            state,
            writer,
            code,
            shared,
        } = self;
        let (mut since_whole, mut last_save, mut has_faults) =
            (Stopwatch::start(), Instant::now(), false);
        let outcome = work.run(|work, entries| {
            // A step counts only if the engine or command was the same throughout.
            code.check()?;
            let before = std::mem::replace(state, work.state());
            since_whole.lap();
            let faults = writer.end_step(&entries, shared, state.ledger().generations)?;
            let has_run_out = |state: &State| {
                (state.played()).is_some_and(|played| played.counters.extended_openings > 0)
            };
            if has_run_out(state) && !has_run_out(&before) {
                observer
                    .warn("the book has run out; its lines are extended with seeded random moves");
            }
            if let Some(headline) = faults.first().and_then(|fault| fault.lines().next())
                && !std::mem::replace(&mut has_faults, true)
            {
                let log = writer.folder.fault_log();
                observer.warn(&format!(
                    "{headline}; this and later faults are in {}",
                    log.display()
                ));
            }
            observer.stepped(RunView { plan, state }, &entries);
            if last_save.elapsed().as_secs_f64() >= plan.checkpoint_seconds && !work.is_done() {
                writer.save(plan, state.clone(), shared)?;
                observer.saved(writer.folder.path());
                last_save = Instant::now();
            }
            Ok(())
        });
        if outcome.is_err() && work.uses_budget() {
            state.ledger_mut().add_time(0.0, since_whole.seconds());
        }
        writer.save(plan, state.clone(), shared)?;
        code.check().and(outcome)
    }

    fn save(&mut self) -> Result<()> {
        self.state = self.work.state();
        self.writer
            .save(&self.plan, self.state.clone(), &self.shared)
    }
}
