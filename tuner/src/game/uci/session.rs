//! One process of an engine, from its greeting to its end.

use std::collections::VecDeque;
use std::fmt::Write as _;
use std::time::{Duration, Instant};

use tempfile::TempPath;

use super::protocol::SearchInfo;
use super::{Declaration, PATH_PLACEHOLDER, UciEngine};
use crate::error::{Error, Result};
use crate::formats::limits::PARAMETERS;
use crate::game::{FaultKind, Trouble};
use crate::process::{Child, LINE_BYTES, Silence};

const KEPT_LINES: usize = 12;
const KEPT_LINE_CHARS: usize = 2000;
/// Options sent between two pings. Thousands at once would fill the pipes, or look like a stall.
const OPTIONS_PER_PING: usize = 100;

/// What an engine says of itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Greeting {
    pub name: String,
    pub options: Vec<Declaration>,
}

impl Greeting {
    /// Names match in any case, as UCI asks; the exact spelling comes first.
    pub fn option(&self, name: &str) -> Option<&Declaration> {
        let mut options = self.options.iter();
        (options.clone().find(|option| option.name == name))
            .or_else(|| options.find(|option| option.name.eq_ignore_ascii_case(name)))
    }
}

/// The last lines exchanged: `>` from us, `<` from the engine, `!` from its standard error.
#[derive(Default)]
pub(super) struct Transcript(VecDeque<String>);

impl Transcript {
    fn note(&mut self, mark: &str, line: &str) {
        let oldest = (self.0.len() >= KEPT_LINES).then(|| self.0.pop_front());
        let mut kept = oldest.flatten().unwrap_or_default();
        kept.clear();
        kept.push_str(mark);
        if line.len() <= KEPT_LINE_CHARS {
            kept.push_str(line);
        } else {
            kept.extend(line.chars().take(KEPT_LINE_CHARS).chain(['…']));
        }
        self.0.push_back(kept);
    }

    pub fn lines(&self) -> Vec<String> {
        self.0.iter().cloned().collect()
    }
}

pub(super) struct Session {
    child: Child,
    timeout: Duration,
    pub greeting: Greeting,
    pub transcript: Transcript,
    /// Removed when the process, which is dropped first, has gone.
    weight_file: Option<TempPath>,
}

impl Session {
    /// Starts the process, with `values` already in its weight file if it reads one.
    pub fn spawn(engine: &UciEngine, values: &[f64]) -> Result<Self> {
        let weight_file = write_weight_file(engine, values)?;
        let command = engine
            .command
            .command(|argument| with_path(argument, weight_file.as_ref()));
        let child = Child::spawn(command).map_err(|cause| engine.command.start_error(&cause))?;
        let (greeting, transcript) = Default::default();
        Ok(Self {
            child,
            timeout: engine.timeout,
            greeting,
            transcript,
            weight_file,
        })
    }

    pub fn greet(&mut self) -> Result<(), Trouble> {
        let mut greeting = Greeting::default();
        self.exchange("uci\n", self.timeout, "uci", |line| {
            if let Some(name) = line.strip_prefix("id name ") {
                name.clone_into(&mut greeting.name);
            } else if greeting.options.len() < PARAMETERS {
                greeting.options.extend(Declaration::parse(line));
            }
            (line == "uciok").then_some(())
        })?;
        self.greeting = greeting;
        Ok(())
    }

    /// Switches off the book, pondering and extra threads, then sends the user's options.
    pub fn set_up(&mut self, engine: &UciEngine) -> Result<(), Trouble> {
        let is_asked = |name: &str| {
            engine
                .options
                .iter()
                .any(|(asked, _)| asked.eq_ignore_ascii_case(name))
        };
        let quiet = (self.greeting.options.iter())
            .filter(|option| !is_asked(&option.name))
            .filter_map(|option| Some((option.name.clone(), option.quiet_value()?.to_owned())));
        let asked = engine.options.iter().map(|(name, value)| {
            let name = self
                .greeting
                .option(name)
                .map_or(name, |option| &option.name);
            (name.clone(), with_path(value, self.weight_file.as_ref()))
        });
        let options: Vec<_> = quiet.chain(asked).collect();
        self.set_options(&options)
    }

    /// Sends the weights as options, unless the engine reads them from its file.
    pub fn set_weights(&mut self, engine: &UciEngine, values: &[f64]) -> Result<(), Trouble> {
        if engine.file.is_some() {
            return Ok(());
        }
        let weights = engine.weights(values).into_iter();
        let options: Vec<_> = weights
            .map(|(name, value)| (name.to_owned(), (value + 0.0).to_string()))
            .collect();
        self.set_options(&options)
    }

    fn set_options(&mut self, options: &[(String, String)]) -> Result<(), Trouble> {
        options.chunks(OPTIONS_PER_PING).try_for_each(|chunk| {
            let mut lines = String::new();
            for (name, value) in chunk {
                // Writing to a string cannot fail.
                writeln!(lines, "setoption name {name} value {value}").ok();
            }
            self.ping(&lines)
        })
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

    fn exchange<T>(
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

fn with_path(text: &str, file: Option<&TempPath>) -> String {
    file.map_or_else(
        || text.to_owned(),
        |path| text.replace(PATH_PLACEHOLDER, &path.to_string_lossy()),
    )
}

fn write_weight_file(engine: &UciEngine, values: &[f64]) -> Result<Option<TempPath>> {
    let Some((template, extension)) = &engine.file else {
        return Ok(None);
    };
    let text = template.fill(&engine.weights(values))?;
    let write = || -> std::io::Result<TempPath> {
        let path = tempfile::Builder::new()
            .prefix("highlander-")
            .suffix(extension)
            .tempfile()?
            .into_temp_path();
        std::fs::write(&path, text)?;
        Ok(path)
    };
    write()
        .map(Some)
        .map_err(|cause| Error::writing(&std::env::temp_dir(), cause))
}
