//! Joins the method to its folder: start, resume, prove. Also matches that stand alone.

mod inherit;
mod inputs;
mod kept_match;
mod match_flags;
mod matches;
mod pgn;
mod prove;
mod resources;
pub(crate) mod store;
pub(crate) mod suite;

use std::path::Path;
use std::time::Instant;

use crate::base::error::Result;
use crate::base::stats::Tally;
use crate::chess::arena::KeptPairs;
use crate::method::{Driver, Entry, RunState};
use crate::objective::Counters;
use crate::plan::config::{Config, weights};
use crate::plan::{self, Findings, Lineage, Plan};
use crate::system::Stopwatch;
use inputs::{Code, check_folder, check_unchanged};
pub(crate) use kept_match::KeptMatch;
pub(crate) use match_flags::MatchFlags;
pub(crate) use matches::Standalone;
pub(crate) use resources::Resources;
use store::{Folder, RunWriter, SavedRun};

/// Where a run stands, for a display.
#[derive(Clone, Copy)]
pub(crate) struct RunView<'a> {
    pub plan: &'a Plan,
    pub state: &'a RunState,
    pub counters: &'a Counters,
    pub mutation_size: f64,
}

impl<'a> RunView<'a> {
    fn of(plan: &'a Plan, driver: &'a Driver) -> Self {
        Self {
            plan,
            state: &driver.state,
            counters: driver.objective.counters(),
            mutation_size: driver.strategy.mutation_size(),
        }
    }
}

/// Observes a run or a match from outside. `()` is nobody, and a list keeps the warnings.
pub(crate) trait Observer {
    fn stepped(&mut self, _view: RunView<'_>, _entries: &[Entry]) {}
    /// A match, or a proof outside the budget, has come this far.
    fn scored(&mut self, _tally: &Tally) {}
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
    driver: Driver,
    writer: RunWriter,
    code: Code,
    kept: KeptPairs,
}

impl Run {
    /// Begins the run that `config` describes, which may go on from an `earlier` one.
    pub fn start(
        config: Config,
        earlier: Option<&SavedRun>,
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<(Self, Outset)> {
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
            champion: &run.state().champion.values,
        });
        let source = (config.start.as_deref().and_then(weights::folder_of))
            .and_then(|folder| SavedRun::open(folder).ok());
        let (mut plan, findings) = plan::resolve_from(config, lineage.as_ref(), resources.threads)?;
        if let Some(run) = source.filter(|_| earlier.is_none()) {
            plan.start_at_choices(&run.plan, &run.state().best)?;
        }
        (findings.warnings.iter()).for_each(|warning| observer.warn(warning));
        let mut run = Self::prepare(
            plan,
            start_name.clone(),
            out.as_deref(),
            resources,
            observer,
        )?;
        let known = inherit::inherit(&mut run.driver, &run.plan, earlier, run.writer.fingerprints)?;
        run.save().map(|()| {
            (
                run,
                Outset {
                    start_name,
                    findings,
                    known,
                },
            )
        })
    }

    /// Begins a run in `out`, or in a new folder.
    pub fn create(
        plan: Plan,
        start_name: String,
        out: Option<&Path>,
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let mut run = Self::prepare(plan, start_name, out, resources, observer)?;
        run.save().map(|()| run)
    }

    /// Nothing is created unless the plan can be played.
    fn prepare(
        plan: Plan,
        start_name: String,
        out: Option<&Path>,
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let (driver, fingerprints, code) = resources.assemble(&plan, observer)?;
        driver.check_room(plan.task.unit())?;
        if let Some(path) = &plan.config().pgn {
            pgn::check(path, plan.config().play.book.as_deref(), out)?;
        }
        let mut writer = RunWriter::new(Folder::create(out)?, fingerprints, start_name);
        writer.keep(&resources.receipts);
        writer.games = pgn::open(&plan, writer.folder.path(), None)?;
        Ok(Self {
            plan,
            driver,
            writer,
            code,
            kept: resources.kept.clone(),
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
        let (mut driver, fingerprints, mut code) = resources.assemble(plan, observer)?;
        if accepts_changes {
            code.stop_watching_script();
        } else {
            check_unchanged(plan, then, fingerprints)?;
        }
        saved
            .warnings
            .extend(inputs::other_build(then, fingerprints));
        let (mut writer, stock) = RunWriter::resume(&mut saved, folder, fingerprints)?;
        writer.keep(&resources.receipts);
        writer.games = pgn::resume(&mut saved, writer.folder.path())?;
        driver.restore(saved.checkpoint.snapshot.clone())?;
        if let Some(record) = driver.objective.record() {
            record.recall(&writer.resume_evaluations(&mut saved)?);
        }
        if let Some(fitter) = &mut driver.fitter {
            fitter.stock = stock;
        }
        saved.warnings.iter().for_each(|one| observer.warn(one));
        Ok(Self {
            plan: saved.plan,
            driver,
            writer,
            code,
            kept: resources.kept.clone(),
        })
    }

    /// Gives the run a new total, if `change` changes it, and saves it.
    pub fn set_budget(&mut self, change: impl FnOnce(&mut Config) -> Result<()>) -> Result<()> {
        let before = self.plan.budget();
        self.plan.edit(change)?;
        if self.plan.budget() != before {
            (self.driver).set_budget(self.plan.budget(), self.plan.task.unit())?;
        }
        self.save()
    }

    pub fn view(&self) -> RunView<'_> {
        RunView::of(&self.plan, &self.driver)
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
            driver,
            writer,
            code,
            kept,
        } = self;
        let interval = plan.config().checkpoint_seconds.unwrap_or_default();
        let (mut whole, mut since_whole) = (driver.snapshot(), Stopwatch::start());
        let (mut last_save, mut has_faults) = (Instant::now(), false);
        let outcome = driver.run(|driver, events| {
            // A step counts only if the engine or command was the same throughout.
            code.check()?;
            let before = std::mem::replace(&mut whole, driver.snapshot());
            since_whole.lap();
            writer.receipts.end_step();
            let entries = driver.state.entries(events);
            (entries.iter()).try_for_each(|entry| writer.add(entry.clone()))?;
            if before.counters.extended_openings == 0 && whole.counters.extended_openings > 0 {
                observer
                    .warn("the book has run out; its lines are extended with seeded random moves");
            }
            if let Some(file) = &mut writer.games {
                (kept.take().iter()).try_for_each(|(job, pair)| file.add(job, pair))?;
            }
            if let Some(record) = driver.objective.record() {
                writer
                    .evaluations
                    .add(&record.header(), &record.take_rows());
            }
            let faults = driver.objective.take_faults();
            writer.folder.log_faults(whole.state.generations, &faults)?;
            if let Some(headline) = faults.first().and_then(|fault| fault.lines().next())
                && !std::mem::replace(&mut has_faults, true)
            {
                let log = writer.folder.fault_log();
                observer.warn(&format!(
                    "{headline}; this and later faults are in {}",
                    log.display()
                ));
            }
            observer.stepped(RunView::of(plan, driver), &entries);
            if last_save.elapsed().as_secs_f64() >= interval && !driver.is_done() {
                writer.save(plan, whole.clone(), driver.stock())?;
                observer.saved(writer.folder.path());
                last_save = Instant::now();
            }
            Ok(())
        });
        if outcome.is_err() && driver.uses_budget() {
            whole.state.add_time(0.0, since_whole.seconds());
        }
        driver.state.clone_from(&whole.state);
        writer.save(plan, whole, driver.stock())?;
        code.check().and(outcome)
    }

    fn save(&mut self) -> Result<()> {
        let (snapshot, stock) = (self.driver.snapshot(), self.driver.stock());
        self.writer.save(&self.plan, snapshot, stock)
    }
}
