//! A program as a function: values go in as JSON and in its arguments, and it prints its answer.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use super::{Answer, Failure, Function, Results};
use crate::base::error::{Error, Result};
use crate::base::space::{Parameter, Space};
use crate::base::span::Span;
use crate::base::stop;
use crate::formats::template::Template;
use crate::formats::text::quoted;
use crate::system::{Child, CommandLine, LINE_BYTES, Receipts, Silence, lock};

const SEED_VARIABLE: &str = "HIGHLANDER_SEED";
/// How long a persistent program has to end once its input has closed.
const FAREWELL: Duration = Duration::from_secs(2);

/// The kind of a failure, and its cause.
type Flaw = (&'static str, String);

pub(crate) struct Program {
    pub command: CommandLine,
    pub timeout: Duration,
    /// The values that change.
    pub space: Space,
    pub fixed: Vec<Parameter>,
    /// The processes that wait for more, if it is persistent.
    pub idle: Option<Mutex<Idle>>,
    pub receipts: Receipts,
}

#[derive(Default)]
pub(crate) struct Idle {
    children: Vec<Child>,
    /// The longest that an answer has taken.
    longest: Duration,
    /// Whether each process is ended after one answer all the same.
    serve_once: bool,
}

/// The end of what a program printed, without empty lines.
pub(crate) type Printed = VecDeque<String>;

impl Function for Program {
    fn evaluate(&self, values: &[f64], seed: u32) -> Result<Result<Answer, Failure>> {
        let read = |printed: &Printed| match printed.back() {
            None => Err("printed nothing; its last line must be the score".to_owned()),
            Some(last) => answer(last).ok_or_else(|| {
                let what = match last.starts_with('{') {
                    true => "JSON with a number for \"score\"",
                    false => "a finite number",
                };
                format!(
                    "printed {} as its last line, which must be {what}",
                    quoted(last)
                )
            }),
        };
        self.ask(values, seed, (1, self.timeout), read)
    }

    fn program(&self) -> Option<&Program> {
        Some(self)
    }
}

impl Program {
    /// What `read` makes of the answer to `values`, which is so many `lines` long and due within `timeout`.
    pub fn ask<T>(
        &self,
        values: &[f64],
        seed: u32,
        (lines, timeout): (usize, Duration),
        read: impl Fn(&Printed) -> Result<T, String>,
    ) -> Result<Result<T, Failure>> {
        stop::check()?;
        let fixed = self.fixed.iter().map(|one| (one, &one.start));
        let (named, input): (Vec<_>, Map<_, _>) = (self.space.iter().zip(values).chain(fixed))
            .map(|(one, &value)| {
                (
                    (one.name.as_str(), one.typed_text(value)),
                    (one.name.clone(), one.typed_json(value)),
                )
            })
            .unzip();
        let input = Value::Object(input).to_string();
        let request = format!("{seed} {input}");
        if let Some(Ok(answer)) = self.receipts.take(&request).map(|printed| read(&printed)) {
            return Ok(Ok(answer));
        }
        let waiting = (self.idle.as_ref()).and_then(|idle| lock(idle).children.pop());
        let mut child = waiting.map_or_else(|| self.start(&named, seed), Ok)?;
        let began = Instant::now();
        let printed = self.converse(&mut child, &input, lines, timeout);
        (printed.iter()).for_each(|printed| self.receipts.add(&request, printed));
        // A program that was killed because we are stopping has not failed.
        stop::check()?;
        // After a line that is not numbers, there is no telling where its next answer begins.
        let is_answer = |line: &String| numbers(line).is_some() || answer(line).is_some();
        let is_in_step = printed.as_ref().is_ok_and(|all| all.iter().all(is_answer));
        let answer =
            printed.and_then(|printed| read(&printed).map_err(|cause| ("no score", cause)));
        let account =
            |cause: &str| format!("`{}` {cause}\n  values: {input}", self.command.short_name());
        if let Some(idle) = self.idle.as_ref().filter(|_| is_in_step) {
            let mut idle = lock(idle);
            idle.longest = idle.longest.max(began.elapsed());
            idle.children.push(child);
            if idle.serve_once {
                drop(idle);
                self.end_processes()?;
            }
            return Ok(answer.map_err(|(kind, cause)| Failure {
                kind,
                account: account(&cause),
            }));
        }
        Ok(answer.map_err(|(kind, cause)| {
            let mut account = account(&cause);
            for line in child.error_output().lines() {
                account += &format!("\n  | {line}");
            }
            Failure { kind, account }
        }))
    }

    /// Gives every evaluation a process, and so a seed, of its own; or keeps processes again.
    pub fn serve_once(&self, is_wanted: bool) {
        (self.idle.iter()).for_each(|idle| lock(idle).serve_once = is_wanted);
    }

    /// Ends the processes that wait, and fails if one has more to say: its answers were then
    /// taken for those to later values. Only the end of its output can show that there is no more.
    pub fn end_processes(&self) -> Result<()> {
        let Some(mut idle) = self.idle.as_ref().map(lock) else {
            return Ok(());
        };
        let (mut children, patience) = (std::mem::take(&mut idle.children), 2 * idle.longest);
        drop(idle);
        for child in &mut children {
            child.close_input();
            child.allow(FAREWELL + patience);
        }
        for child in &mut children {
            while let Ok(line) = child.read_line() {
                if numbers(&line).is_some_and(|all| !all.is_empty()) || answer(&line).is_some() {
                    let cause = format!(
                        "`{}` prints more lines of numbers than it is asked for, so its answers are out of step",
                        self.command.short_name()
                    );
                    return Err(Error::input(cause).hint(
                        "a persistent program prints one score, or one line for each row of the table, for each line that it reads; send all else to its error output",
                    ));
                }
            }
            child.wait(FAREWELL);
        }
        Ok(())
    }

    fn start(&self, named: &[(&str, String)], seed: u32) -> Result<Child> {
        let fill = |argument: &str| Template::fill_argument(argument, named);
        let mut command = self.command.command(fill);
        command.env(SEED_VARIABLE, seed.to_string());
        Child::spawn(command).map_err(|cause| self.command.start_error(&cause))
    }

    /// The next `lines` of a persistent program; of any other, the last of them and one more.
    fn converse(
        &self,
        child: &mut Child,
        input: &str,
        lines: usize,
        limit: Duration,
    ) -> Result<Printed, Flaw> {
        let (began, is_persistent) = (Instant::now(), self.idle.is_some());
        let timeout = || {
            let hint = if is_persistent && limit == self.timeout {
                "; does it flush its output after each answer?"
            } else {
                ""
            };
            (
                "timeout",
                format!(
                    "took longer than the timeout of {}{hint}",
                    Span(limit.as_secs_f64())
                ),
            )
        };
        child.allow(limit);
        // A program that takes its values as arguments need not read them.
        child.send(&format!("{input}\n")).ok();
        if !is_persistent {
            child.close_input();
        }
        let mut printed = VecDeque::new();
        while !is_persistent || printed.len() < lines {
            match child.read_line() {
                Ok(line) if line.is_empty() => {}
                // A progress display ends its lines with a bare CR.
                Ok(line) => printed.extend(
                    line.rsplit('\r')
                        .next()
                        .map(|end| end.trim_start_matches('\u{feff}').trim().to_owned()),
                ),
                Err(Silence::Closed) => break,
                Err(Silence::TimedOut) => return Err(timeout()),
                Err(Silence::LineTooLong) => {
                    return Err((
                        "no score",
                        format!(
                            "printed a line longer than the limit of {} MB",
                            LINE_BYTES >> 20
                        ),
                    ));
                }
            }
            printed.drain(..printed.len().saturating_sub(lines + 1));
        }
        child.rest();
        if is_persistent && printed.len() == lines {
            return Ok(printed);
        }
        let patience = (limit.saturating_sub(began.elapsed())).max(Duration::from_secs(1));
        let status = child.wait(patience).ok_or_else(timeout)?;
        match printed.back() {
            _ if is_persistent => {
                Err(("crash", format!("ended ({status}) before it had answered")))
            }
            _ if status.success() => Ok(printed),
            None => Err(("crash", format!("failed ({status})"))),
            Some(last) => Err((
                "crash",
                format!("failed ({status}) after printing {}", quoted(last)),
            )),
        }
    }
}

/// A finite score, alone or in an object. What is no number there is passed over.
fn answer(line: &str) -> Option<Answer> {
    if let Ok(score) = line.parse::<f64>() {
        return score.is_finite().then(|| score.into());
    }
    let all = serde_json::from_str::<Map<_, _>>(line).ok()?.into_iter();
    let results: Results =
        (all.filter_map(|(name, value)| Some((name, value.as_f64()?)))).collect();
    let score = *results.get("score")?;
    Some(Answer { score, results })
}

/// The numbers of a line that has nothing else. They need not be finite.
pub(crate) fn numbers(line: &str) -> Option<Vec<f64>> {
    let words = line
        .split([',', ';', ' ', '\t'])
        .filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect()
}

impl Drop for Program {
    fn drop(&mut self) {
        let mut idle = self
            .idle
            .as_ref()
            .map(|idle| std::mem::take(&mut lock(idle).children))
            .unwrap_or_default();
        idle.iter_mut().for_each(Child::close_input);
        let began = Instant::now();
        for child in &mut idle {
            child.wait(FAREWELL.saturating_sub(began.elapsed()));
        }
    }
}
