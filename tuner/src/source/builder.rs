//! Makes an engine with any values in its source, for any number of threads at once.

use std::collections::VecDeque;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::Sources;
use super::workshop::Workshop;
use crate::base::error::{Error, Result};
use crate::system::{CommandLine, Scratch, lock};

/// The builds that are kept, but for those in use.
const KEPT_BUILDS: usize = 2048;
const KEPT_BYTES: u64 = 1 << 30;
/// How long the first build may take, and any other at least or as a multiple of that one's time.
const FIRST_PATIENCE: Duration = Duration::from_secs(3600);
const PATIENCE: (Duration, u32) = (Duration::from_secs(120), 20);

/// A project with one set of values, ready to run.
pub(crate) struct Built {
    pub folder: Scratch,
    /// Those that it does not share with the build before.
    pub(super) bytes: u64,
}

/// The inner error is the compiler's, and so a fault of the values.
type Outcome = Result<Result<Arc<Built>, String>>;
/// With a hash of the values.
type Slot = (u64, Arc<OnceLock<Outcome>>);

pub(crate) struct Builder {
    /// The user's folder, our copy of it, and what removes that if it is no run's.
    root: PathBuf,
    pub copy: PathBuf,
    _scratch: Option<Scratch>,
    files: Vec<PathBuf>,
    sources: OnceLock<Result<Sources>>,
    build: Option<String>,
    engine: String,
    /// Whether each build begins in a new copy.
    is_clean: AtomicBool,
    idle: Mutex<Vec<Workshop>>,
    /// The one that was asked for last is last.
    cache: Mutex<VecDeque<Slot>>,
    first_time: OnceLock<Duration>,
    last_time: Mutex<Duration>,
}

impl fmt::Debug for Builder {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.copy.fmt(out)
    }
}

impl Builder {
    /// Builds a `copy` of `root`, whose `files` have the weights, with the commands to `build` and to run it.
    pub fn new(
        root: &Path,
        copy: Result<PathBuf, Scratch>,
        files: &[PathBuf],
        (build, engine): (Option<&str>, &str),
    ) -> Self {
        Self {
            root: root.to_owned(),
            copy: copy
                .as_ref()
                .map_or_else(Scratch::path, PathBuf::as_path)
                .to_owned(),
            _scratch: copy.err(),
            files: files.to_vec(),
            sources: OnceLock::new(),
            build: build.map(str::to_owned),
            engine: engine.to_owned(),
            is_clean: AtomicBool::new(false),
            idle: Mutex::default(),
            cache: Mutex::default(),
            first_time: OnceLock::new(),
            last_time: Mutex::default(),
        }
    }

    pub fn sources(&self) -> Result<&Sources> {
        let read = || Sources::read(&self.copy, &self.files);
        self.sources
            .get_or_init(read)
            .as_ref()
            .map_err(Error::clone)
    }

    /// What the latest build took.
    pub fn seconds(&self) -> f64 {
        lock(&self.last_time).as_secs_f64()
    }

    /// Has every later build begin in a new copy, or not. Turning that on forgets the earlier ones.
    pub fn set_clean(&self, is_clean: bool) {
        if !self.is_clean.swap(is_clean, Ordering::Relaxed) && is_clean {
            lock(&self.cache).clear();
        }
    }

    /// The project with these values. Whoever asks first builds it, and the others wait.
    pub fn get(&self, values: &[(&str, f64)]) -> Outcome {
        let mut hasher = DefaultHasher::new();
        (values.iter()).for_each(|(name, value)| (name, value.to_bits()).hash(&mut hasher));
        let slot = {
            let (cache, key) = (&mut *lock(&self.cache), hasher.finish());
            let known = cache.iter().rposition(|(other, _)| *other == key);
            let slot = known
                .and_then(|at| cache.remove(at))
                .unwrap_or((key, Arc::default()));
            let bytes = |(_, slot): &Slot| Some(slot.get()?.as_ref().ok()?.as_ref().ok()?.bytes);
            while cache.len() >= KEPT_BUILDS
                || cache.iter().filter_map(bytes).sum::<u64>() > KEPT_BYTES
            {
                cache.pop_front();
            }
            cache.push_back(slot.clone());
            slot.1
        };
        slot.get_or_init(|| self.make(values)).clone()
    }

    fn make(&self, values: &[(&str, f64)]) -> Outcome {
        let (began, texts) = (Instant::now(), self.sources()?.rewritten(values)?);
        let idle = lock(&self.idle)
            .pop()
            .filter(|_| !self.is_clean.load(Ordering::Relaxed));
        let mut workshop = idle.map_or_else(|| Workshop::new(&self.copy), Ok)?;
        (self.files.iter().zip(&texts))
            .try_for_each(|(path, bytes)| workshop.write(path, bytes))?;
        let mut outcome = Ok(());
        if let Some(build) = &self.build {
            let line = self.command_line(workshop.path())?;
            let is_own = |path: &PathBuf| way_within(path, workshop.path()).is_some();
            let program = line.program_file().filter(is_own);
            let others = || {
                let paths = line.arguments.iter().map(|word| workshop.path().join(word));
                let paths = paths
                    .chain(line.program_file())
                    .filter(|path| !is_own(path) && path.is_file());
                Vec::from_iter(
                    paths.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path))),
                )
            };
            let before = others();
            let first = self.first_time.get().copied();
            let patience = first.map_or(FIRST_PATIENCE, |first| PATIENCE.0.max(first * PATIENCE.1));
            outcome = workshop.build(build, program.as_deref(), patience)?;
            // All players would be whichever was built last.
            if let Some((_, path)) = others().iter().find(|one| !before.contains(one)) {
                let cause = "the build writes this file, which is outside its copy of the project";
                return Err(Error::in_file(path, cause)
                    .hint("give --build and --engine only paths from the current folder"));
            }
        }
        let built = workshop.deliver()?;
        lock(&self.idle).push(workshop);
        let program = self.command_line(built.folder.path())?.program_file();
        if outcome.is_ok() && program.is_some_and(|path| !path.is_file()) {
            let hint = "--engine is run at the root of the copy, once --build has made it";
            outcome = Err(format!(
                "there is no `{}` after the build\n  {hint}",
                self.engine
            ));
        } else if outcome.is_ok() {
            self.first_time.get_or_init(|| began.elapsed());
            *lock(&self.last_time) = began.elapsed();
        }
        Ok(outcome.map(|()| Arc::new(built)))
    }

    /// The engine's command in a `copy`. A path into the user's folder leads into the copy instead.
    pub fn command_line(&self, copy: &Path) -> Result<CommandLine> {
        let mut line = CommandLine::in_folder(&self.engine, Some(copy))?;
        let arguments = line.arguments.iter_mut().map(|word| (word, false));
        // The user's own build must never stand in for one that made nothing.
        for (word, is_made) in arguments.chain([(&mut line.program, self.build.is_some())]) {
            let way = way_within(Path::new(word), &self.root);
            let own = way
                .filter(|_| !Path::new(word).starts_with(copy))
                .map(|way| copy.join(way));
            if let Some(own) = own.filter(|own| is_made || own.exists()) {
                *word = own.to_string_lossy().into_owned();
            }
        }
        Ok(line)
    }
}

/// The way from `folder` to `path`, if it does not leave it.
pub(crate) fn way_within<'a>(path: &'a Path, folder: &Path) -> Option<&'a Path> {
    let way = path.strip_prefix(folder).ok();
    way.filter(|way| way.components().all(|part| part != Component::ParentDir))
}
