//! Parameter and result files: those of other tuners, and our own exports.

mod assignments;
mod clop;
mod fields;
mod json;
mod ranges;
mod results;
mod rows;
mod toml;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::limits::{NAME_CHARS, PARAMETERS};
use super::numbers::is_number;
use super::table::is_summary_word;
use super::text::{self, quoted};
use crate::base::error::{Error, Result};
use crate::base::space::{Choice, Parameter, Scale};
use assignments::Syntax;

/// weather-factory's `step` is the perturbation at the start of a tune, and `c_end` that at the end.
pub(crate) const WEATHER_STEPS_PER_C_END: f64 = 3.0;
/// With a smaller `c_end`, both sides of a pair would mostly round to the same integer.
pub(crate) const LEAST_WHOLE_STEP: f64 = 0.5;
/// How many lines with content may stand above the parameters.
const TITLE_LINES: usize = 20;

/// One parameter, with as much as its file says.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub name: String,
    /// None when the file gives only a range.
    pub value: Option<f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// The `step` or `c_end`.
    pub step: Option<f64>,
    pub r_end: Option<f64>,
    /// None when the file does not say.
    pub integer: Option<bool>,
    /// Whether it has no type, but comes from a tuner that would play it as a whole number.
    pub seems_whole: bool,
    /// Whether its value is written with a decimal point.
    pub has_point: bool,
    /// The only values that it may have, if the file lists them.
    pub choices: Vec<Choice>,
    /// Whether its scale is logarithmic.
    pub is_log: bool,
    pub line: usize,
    /// Where the value is written, and with which decimal mark.
    pub span: Range<usize>,
    pub has_decimal_comma: bool,
}

impl Entry {
    /// The value, or else the first choice or the middle of the range.
    pub fn start(&self) -> f64 {
        let [min, max] = [self.min, self.max].map(Option::unwrap_or_default);
        let middle = match self.is_log && min > 0.0 {
            true => min.sqrt() * max.sqrt(),
            false => min.midpoint(max),
        };
        let whole = (self.integer == Some(true)).then(|| middle.round());
        let first = self.choices.first().map(|choice| choice.number);
        self.value.or(first).or(whole).unwrap_or(middle)
    }

    /// The parameter as far as the file alone describes it.
    pub fn parameter(&self) -> Parameter {
        let is_bare = self.min.is_none() && self.max.is_none() && !self.has_point;
        let mut parameter = Parameter {
            effect: Default::default(),
            name: self.name.clone(),
            start: self.start(),
            min: self.min.unwrap_or(f64::NEG_INFINITY),
            max: self.max.unwrap_or(f64::INFINITY),
            given_step: self.step,
            r_end: self.r_end,
            integer: (self.integer).unwrap_or(self.seems_whole || self.could_be_whole(is_bare)),
            scale: if self.is_log {
                Scale::Log
            } else {
                Scale::Linear
            },
        };
        if !self.choices.is_empty() {
            return parameter.with_choices(self.choices.clone());
        } else if parameter.integer && parameter.min.ceil() <= parameter.max.floor() {
            (parameter.min, parameter.max) = (parameter.min.ceil(), parameter.max.floor());
            parameter.start = parameter.nearest(parameter.start);
        }
        parameter
    }

    fn could_be_whole(&self, is_bare: bool) -> bool {
        self.start().fract() == 0.0 && (is_bare || self.has_whole_range())
    }

    /// Whether the bounds and the step would suit an integer.
    fn has_whole_range(&self) -> bool {
        let is_whole = |bound: Option<f64>| bound.is_some_and(|bound| bound.fract() == 0.0);
        is_whole(self.min)
            && is_whole(self.max)
            && self.step.is_none_or(|step| step >= LEAST_WHOLE_STEP)
    }
}

/// The parameters of a file in its own order. Any bad one refuses the whole file.
pub(crate) fn read(path: &Path) -> Result<Vec<Entry>> {
    parse(path, &text::read(path)?)
}

/// The parameters in `text`, which has LF line ends and is what the file at `path` holds.
pub(crate) fn parse(path: &Path, text: &str) -> Result<Vec<Entry>> {
    let text = &*blanked(text, is_uci_greeting);
    if text::content_lines(text).next().is_none() {
        return Err(Error::in_file(
            path,
            "the file is empty, or has only comments",
        ));
    }
    let mut list = List {
        path,
        entries: Vec::new(),
        lines: HashMap::new(),
    };
    // A tuning build prints its banner first.
    let mut top = text::content_lines(text).take(TITLE_LINES);
    let first = top.find(|(_, line)| !is_prose(line) || Syntax::of(line).is_some());
    let first = first.map_or(text, |(_, line)| line);
    let start = text::span_of(first, text).start;
    if let Some(optimum) = results::last_optimum(text) {
        json::read(&only(text, optimum), &mut list)?;
    } else if let Some(document) = json::find(text, start) {
        json::read(&only(text, document), &mut list)?;
    } else if text::has_extension(path, "json") {
        json::read(text, &mut list)?;
    } else if text::has_extension(path, "toml") {
        toml::read(text, &mut list)?;
    } else if clop::is_experiment(text) {
        clop::read(text, &mut list)?;
    } else if results::has_fishtest_lines(text) {
        results::read_fishtest(text, &mut list)?;
    } else if results::has_weather_lines(text) {
        results::read_weather(text, &mut list)?;
    } else if let Some(syntax) = Syntax::of(first) {
        syntax.read(&only(text, start..banner_below(text).max(start)), &mut list)?;
    } else {
        rows::read(text, &mut list)?;
    }
    if list.entries.is_empty() {
        return Err(Error::in_file(path, "the file has no parameters"));
    }
    list.check_last_row()?;
    for entry in &mut list.entries {
        let written = text.get(entry.span.clone()).unwrap_or_default();
        entry.has_point = written.contains('.') && written.parse().ok() == entry.value;
    }
    Ok(list.entries)
}

/// The text up to the end of `part`, with spaces before it, so that every line and offset stays.
fn only(text: &str, part: Range<usize>) -> String {
    let before = text[..part.start].bytes();
    let blanks = before.map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    blanks.chain(text[part].chars()).collect()
}

/// The text with spaces in place of some lines, so that every line and offset stays.
fn blanked(text: &str, is_unwanted: impl Fn(&str) -> bool) -> String {
    let kept = |line: &str| match is_unwanted(line) {
        true => " ".repeat(line.len()),
        false => line.to_owned(),
    };
    Vec::from_iter(text.split('\n').map(kept)).join("\n")
}

/// Some engines print their parameters within their answer to `uci`.
fn is_uci_greeting(line: &str) -> bool {
    let starts = ["id name ", "id author ", "option name ", "info string "];
    matches!(line.trim(), "uciok" | "readyok") || starts.iter().any(|start| line.starts_with(start))
}

/// Where the lines begin that a tuning build printed after its assignments or its JSON.
fn banner_below(text: &str) -> usize {
    let is_banner = |line: &&str| {
        is_prose(line) && Syntax::of(line).is_none() && !line.contains(['"', '}', ':'])
    };
    let banner = text
        .lines()
        .rev()
        .filter_map(text::content)
        .take_while(is_banner);
    (banner.last()).map_or(text.len(), |line| text::span_of(line, text).start)
}

/// Whether a line is a banner or a title, and cannot be a parameter with a slip in it.
fn is_prose(line: &str) -> bool {
    let words = || {
        line.split([' ', '\u{a0}', '\t', ',', ';', '|'])
            .filter(|word| !word.is_empty())
    };
    words()
        .filter(|word| word.contains(char::is_alphabetic))
        .count()
        >= 3
        && !words().next_back().is_some_and(is_number)
        && !line.contains(['{', '='])
}

/// The parameters so far, all of them sound.
struct List<'a> {
    path: &'a Path,
    entries: Vec<Entry>,
    lines: HashMap<String, usize>,
}

impl List<'_> {
    fn add(&mut self, mut entry: Entry) -> Result<()> {
        if self.entries.len() == PARAMETERS {
            let cause = format!("the file has more than the limit of {PARAMETERS} parameters");
            return Err(Error::at(self.path, entry.line, cause));
        }
        if entry.min.is_some() && entry.min == entry.max {
            // It is held still, so nothing is wrong with a step or a rate of 0.
            entry.step.take_if(|step| *step == 0.0);
            entry.r_end.take_if(|rate| *rate == 0.0);
        } else if entry.integer == Some(true) && entry.step == Some(0.0) {
            // As OpenBench does.
            entry.step = Some(LEAST_WHOLE_STEP);
        }
        let twin = self.lines.insert(entry.name.clone(), entry.line);
        let twin = twin.map(|line| format!("it is already on line {line}"));
        if let Some(cause) = twin.or_else(|| fault(&entry)) {
            return Err(self.refusal(entry.line, &entry.name, &cause));
        }
        self.entries.push(entry);
        Ok(())
    }

    /// A spreadsheet's row of totals would pass for a parameter.
    fn check_last_row(&self) -> Result<()> {
        let Some((last, others @ [_, _, ..])) = self.entries.split_last() else {
            return Ok(());
        };
        let sum: f64 = others.iter().map(Entry::start).sum();
        let is_sum = sum != 0.0 && (last.start() / sum - 1.0).abs() < 1e-6;
        if is_sum && is_summary_word(&last.name.to_lowercase()) {
            let cause = "it is the sum of the rows above; delete the row, or give it another name";
            return Err(self.refusal(last.line, &last.name, cause));
        }
        Ok(())
    }

    fn refusal(&self, line: usize, name: &str, cause: &str) -> Error {
        Error::at(
            self.path,
            line,
            format!("parameter {}: {cause}", quoted(name)),
        )
    }
}

fn fault(entry: &Entry) -> Option<String> {
    let (name, value) = (&entry.name, entry.start());
    let (min, max) = (
        entry.min.unwrap_or(f64::NEG_INFINITY),
        entry.max.unwrap_or(f64::INFINITY),
    );
    Some(if name.trim().is_empty() {
        "it has no name".to_owned()
    } else if name.chars().count() > NAME_CHARS {
        format!("its name is longer than the limit of {NAME_CHARS} characters")
    } else if name.contains(char::is_control) {
        "its name has a control character".to_owned()
    } else if entry.value.or(entry.min.and(entry.max)).is_none() && entry.choices.is_empty() {
        "it has no value".to_owned()
    } else if min > max {
        format!("its minimum {min} is above its maximum {max}")
    } else if !(min..=max).contains(&value) {
        format!("its start {value} is outside its range, {min} to {max}")
    } else if entry.step.is_some_and(|step| step <= 0.0) {
        "its step (c_end) must be above 0".to_owned()
    } else if entry.r_end.is_some_and(|rate| rate <= 0.0) {
        "its r_end must be above 0".to_owned()
    } else {
        return None;
    })
}
