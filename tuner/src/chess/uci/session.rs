//! One process of an engine, from its greeting to its end.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::options::set_option;
use super::protocol::SearchInfo;
use super::transcript::{KEPT_LINES, Transcript};
use super::{CHESS960, Greeting, PATH_PLACEHOLDER, UciEngine};
use crate::base::error::Result;
use crate::chess::game::{FaultKind, Trouble};
use crate::source::Built;
use crate::system::{Child, LINE_BYTES, Scratch, Silence};

/// How long an engine has to save its files after `quit`.
const QUIT_PATIENCE: Duration = Duration::from_secs(2);
/// What is left of that for an engine that has once let it pass, since a run starts thousands.
const SHORT_QUIT_PATIENCE: Duration = Duration::from_millis(10);
/// Options sent between two pings. Thousands at once would fill the pipes, or look like a stall.
const OPTIONS_PER_PING: usize = 100;

pub(super) struct Session {
    child: Child,
    timeout: Duration,
    ignores_quit: Arc<AtomicBool>,
    /// Whether the engine now reads and writes castling as in Chess960.
    is_chess960: bool,
    pub greeting: Greeting,
    pub transcript: Transcript,
    /// Removed when the process, which is dropped first, has gone.
    weight_file: Option<Scratch>,
    _built: Option<Arc<Built>>,
}

impl Session {
    /// Starts the process, with `values` already in its weight file or its source if they go there.
    pub fn spawn(engine: &UciEngine, values: &[f64]) -> Result<Self, Trouble> {
        let weight_file = write_weight_file(engine, values)?;
        let (mut line, mut built) = (engine.command.clone(), None);
        if let Some(builder) = &engine.builder {
            let failed = |cause| Trouble::Theirs(FaultKind::Crash, cause);
            let own = built.insert(builder.get(&engine.weights(values))?.map_err(failed)?);
            line = builder.command_line(own.folder.path())?;
        }
        let command = line.command(|argument| with_path(argument, weight_file.as_ref()));
        // A process that another thread is starting may still hold a new program open for writing.
        let child = Child::spawn(command).or_else(|cause| match cause.kind() {
            ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(QUIT_PATIENCE);
                Child::spawn(line.command(str::to_owned))
            }
            _ => Err(cause),
        });
        let child = child.map_err(|cause| line.start_error(&cause))?;
        Ok(Self {
            child,
            timeout: engine.timeout,
            ignores_quit: Arc::clone(&engine.ignores_quit),
            is_chess960: false,
            greeting: Greeting::default(),
            transcript: Transcript::new(&engine.command.short_name()),
            weight_file,
            _built: built,
        })
    }

    pub fn greet(&mut self) -> Result<(), Trouble> {
        let mut greeting = Greeting::default();
        for (request, answer) in [("uci", "uciok"), ("isready", "readyok")] {
            self.exchange(&format!("{request}\n"), self.timeout, request, |line| {
                greeting.hear(line);
                (line == answer).then_some(())
            })?;
            // With no option before it, `uciok` may have been part of a banner. With any, the
            // engine is not asked to get ready before they are set.
            if !greeting.options.is_empty() {
                break;
            }
        }
        greeting.drop_repeats();
        self.greeting = greeting;
        Ok(())
    }

    /// Switches off the book, pondering and extra threads, then sends the user's options.
    pub fn set_up(&mut self, engine: &UciEngine) -> Result<(), Trouble> {
        let quiet = (self.greeting.options.iter())
            .filter(|option| engine.option(&option.name).is_none())
            .filter_map(|option| option.command(option.quiet_value()?));
        let asked = engine.options.iter().filter_map(|(name, value)| {
            let value = with_path(value, self.weight_file.as_ref());
            match self.greeting.option(name) {
                Some(option) => option.command(&value),
                None => Some(set_option(name, &value)),
            }
        });
        let commands: Vec<String> = quiet.chain(asked).collect();
        let default = self
            .greeting
            .option(CHESS960)
            .map(|option| option.default.as_str());
        self.is_chess960 = is_true(engine.option(CHESS960).or(default));
        self.send_all(&commands)
    }

    /// Sends the weights as options, unless the engine has them already.
    pub fn set_weights(&mut self, engine: &UciEngine, values: &[f64]) -> Result<(), Trouble> {
        if !engine.takes_options() {
            return Ok(());
        }
        let options = self.greeting.options.iter();
        let declared: HashMap<_, _> = options.map(|one| (one.name.as_str(), one)).collect();
        let command = |(name, value): (&str, f64)| {
            let Some(option) = declared.get(name) else {
                return Some(set_option(name, &engine.text(name, value)));
            };
            let choice = option.choices().into_iter().find(|one| one.number == value);
            option.command(&choice.map_or_else(|| engine.text(name, value), |one| one.text()))
        };
        let commands: Vec<_> = engine
            .weights(values)
            .into_iter()
            .filter_map(command)
            .collect();
        self.send_all(&commands)
    }

    /// Readies the engine for a game of standard chess or of Chess960, and says whether castling is
    /// written as in Chess960. It always is if the user has asked for that.
    pub fn set_variant(&mut self, engine: &UciEngine, is_chess960: bool) -> Result<bool, Trouble> {
        let wanted = is_chess960 || is_true(engine.option(CHESS960));
        if wanted != self.is_chess960 {
            self.greeting.require_chess960(&engine.command)?;
            self.ping(&(set_option(CHESS960, &wanted.to_string()) + "ucinewgame\n"))?;
            self.is_chess960 = wanted;
        }
        Ok(wanted)
    }

    fn send_all(&mut self, commands: &[String]) -> Result<(), Trouble> {
        (commands.chunks(OPTIONS_PER_PING)).try_for_each(|chunk| self.ping(&chunk.concat()))
    }

    /// Sends `lines` and waits until the engine has dealt with them. A late reply is passed over.
    pub fn ping(&mut self, lines: &str) -> Result<(), Trouble> {
        let ready = |line: &str| (line == "readyok").then_some(());
        self.exchange(&format!("{lines}isready\n"), self.timeout, "isready", ready)
            .map(drop)
    }

    /// Sends `lines`, which end with `go`; returns the move's text, the last `info` and the time taken.
    pub fn search(
        &mut self,
        lines: &str,
        limit: Duration,
    ) -> Result<(String, SearchInfo, Duration), Trouble> {
        let mut info = SearchInfo::default();
        let (text, elapsed) = self.exchange(lines, limit, "go", |line| {
            info.hear(line).map(str::to_owned)
        })?;
        Ok((text, info, elapsed))
    }

    pub fn exchange<T>(
        &mut self,
        lines: &str,
        limit: Duration,
        request: &str,
        mut hear: impl FnMut(&str) -> Option<T>,
    ) -> Result<(T, Duration), Trouble> {
        lines
            .lines()
            .for_each(|line| self.transcript.note("> ", line));
        self.child.allow(limit);
        // The write may hand the processor to the engine at once, so its clock starts here.
        let began = Instant::now();
        let answer = self.child.send(lines).and_then(|()| {
            loop {
                let line = self.child.read_line()?;
                let elapsed = began.elapsed();
                self.transcript.note("< ", &line);
                if let Some(answer) = hear(&line) {
                    return Ok((answer, elapsed));
                }
            }
        });
        self.child.rest();
        self.transcript.check()?;
        answer.map_err(|silence| self.diagnose(silence, request, limit))
    }

    fn diagnose(&mut self, silence: Silence, request: &str, limit: Duration) -> Trouble {
        let (kind, cause) = match silence {
            Silence::TimedOut => (
                FaultKind::Stall,
                format!("no answer to `{request}` in {:.1} s", limit.as_secs_f64()),
            ),
            Silence::LineTooLong => (
                FaultKind::Crash,
                format!("it printed a line of more than {LINE_BYTES} bytes"),
            ),
            Silence::Closed => match self.child.wait(Duration::from_millis(500)) {
                Some(status) => (
                    FaultKind::Crash,
                    format!("it ended ({status}) before it answered `{request}`"),
                ),
                None => (
                    FaultKind::Crash,
                    format!("it closed its output before it answered `{request}`"),
                ),
            },
        };
        let errors = self.child.error_output();
        let lines: Vec<&str> = errors.lines().collect();
        for line in &lines[lines.len().saturating_sub(KEPT_LINES / 2)..] {
            self.transcript.note("! ", line);
        }
        Trouble::Theirs(kind, cause)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.child.send("quit\n").is_err() {
            return;
        }
        self.transcript.note("> ", "quit");
        self.child.close_input();
        let patience = match self.ignores_quit.load(Ordering::Relaxed) {
            true => SHORT_QUIT_PATIENCE,
            false => QUIT_PATIENCE,
        };
        if self.child.wait(patience).is_none() {
            self.ignores_quit.store(true, Ordering::Relaxed);
        }
    }
}

fn is_true(value: Option<&str>) -> bool {
    value.is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

fn with_path(text: &str, file: Option<&Scratch>) -> String {
    file.map_or_else(
        || text.to_owned(),
        |file| text.replace(PATH_PLACEHOLDER, &file.path().to_string_lossy()),
    )
}

fn write_weight_file(engine: &UciEngine, values: &[f64]) -> Result<Option<Scratch>> {
    let Some((template, extension)) = &engine.file else {
        return Ok(None);
    };
    let weights = engine.weights(values).into_iter();
    let texts: Vec<_> = weights
        .map(|(name, value)| (name, engine.text(name, value)))
        .collect();
    let text = template.fill(&texts)?;
    Scratch::file(extension, &text).map(Some)
}
