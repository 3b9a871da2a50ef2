//! A program as a function: values go in as JSON and in its arguments, and it prints a score.

use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use super::{Failure, Function};
use crate::error::Result;
use crate::formats::cells::{json_number, write_number};
use crate::formats::duration::Span;
use crate::formats::text::quoted;
use crate::process::{Child, CommandLine, LINE_BYTES, Silence};
use crate::space::Space;
use crate::stop;

const SEED_VARIABLE: &str = "HIGHLANDER_SEED";

pub(crate) struct Program {
    pub command: CommandLine,
    pub timeout: Duration,
    /// The values that change.
    pub space: Space,
    pub fixed: Vec<(String, f64)>,
}

impl Function for Program {
    fn evaluate(&self, values: &[f64], seed: u32) -> Result<Result<f64, Failure>> {
        stop::check()?;
        let tuned = (self.space.iter().zip(values)).map(|(parameter, &value)| {
            (
                &parameter.name,
                parameter.json(value),
                parameter.text(value),
            )
        });
        let fixed = (self.fixed.iter())
            .map(|(name, value)| (name, json_number(*value), write_number(*value)));
        let named: Vec<_> = tuned.chain(fixed).collect();
        let input: Map<_, _> = (named.iter())
            .map(|(name, value, _)| ((*name).clone(), value.clone()))
            .collect();
        let input = Value::Object(input).to_string();
        let fill = |argument: &str| {
            let fill_one = |text: String, (name, _, value): &(&String, Value, String)| {
                text.replace(&format!("{{{name}}}"), value)
            };
            named
                .iter()
                .filter(|_| argument.contains('{'))
                .fold(argument.to_owned(), fill_one)
        };
        let mut command = self.command.command(fill);
        command.env(SEED_VARIABLE, seed.to_string());
        let mut child = Child::spawn(command).map_err(|cause| self.command.start_error(&cause))?;
        let outcome = self.score(&mut child, &input);
        // A program that was killed because we are stopping has not failed.
        stop::check()?;
        Ok(outcome.map_err(|(kind, cause)| {
            let mut account = format!("`{}` {cause}\n  values: {input}", self.command.short_name());
            for line in child.error_output().lines() {
                account += &format!("\n  | {line}");
            }
            Failure { kind, account }
        }))
    }
}

impl Program {
    /// The score, or the kind of failure and its cause.
    fn score(&self, child: &mut Child, input: &str) -> Result<f64, (&'static str, String)> {
        let began = Instant::now();
        let timeout = || {
            (
                "timeout",
                format!(
                    "took longer than the timeout of {}",
                    Span(self.timeout.as_secs_f64())
                ),
            )
        };
        child.allow(self.timeout);
        // A program that takes its values as arguments need not read them.
        child.send(&format!("{input}\n")).ok();
        child.close_input();
        let mut last = String::new();
        loop {
            match child.read_line() {
                Ok(line) if line.is_empty() => {}
                Ok(line) => last = line.into_owned(),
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
        }
        child.rest();
        let patience = self
            .timeout
            .saturating_sub(began.elapsed())
            .max(Duration::from_secs(1));
        let status = child.wait(patience).ok_or_else(timeout)?;
        // A progress display ends its lines with a bare CR.
        let last = last
            .rsplit('\r')
            .next()
            .unwrap_or_default()
            .trim_start_matches('\u{feff}')
            .trim();
        match last.parse::<f64>() {
            _ if !status.success() && last.is_empty() => {
                Err(("crash", format!("failed ({status})")))
            }
            _ if !status.success() => Err((
                "crash",
                format!("failed ({status}) after printing {}", quoted(last)),
            )),
            Ok(score) if score.is_finite() => Ok(score),
            _ if last.is_empty() => Err((
                "no score",
                "printed nothing; its last line must be the score".to_owned(),
            )),
            _ => Err((
                "no score",
                format!(
                    "printed {} as its last line, which must be a finite number",
                    quoted(last)
                ),
            )),
        }
    }
}
