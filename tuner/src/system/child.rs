//! A running program. No wait for it depends on a pipe closing: whatever it started may hold one open.

use std::borrow::Cow;
use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::pauses::Deadline;
use super::platform::{Family, Pipes, Printed, Reach};
use crate::base::stop;

/// The longest line that a child may print.
pub(crate) const LINE_BYTES: u64 = 1 << 20;
const KEPT_ERROR_BYTES: usize = 2000;
/// How often a silent child is looked at.
const TICK: Duration = Duration::from_millis(25);
/// How long after a program's end its output may still arrive, as through a `tee`.
const LINGER: Duration = Duration::from_millis(200);
/// How long a pipe takes to close when all who held it have been killed.
const CLOSING: Duration = Duration::from_millis(50);
/// The longest wait for a child's end once a stop is requested.
const LAST_CHANCE: Duration = Duration::from_secs(1);

/// Why a child gave no further line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Silence {
    /// It ended, or closed its output.
    Closed,
    /// It passed its deadline, or a stop was requested, and it was killed.
    TimedOut,
    LineTooLong,
}

/// Dropping it kills the program and all that it started.
pub(crate) struct Child {
    family: Family,
    pipes: Pipes,
    printed: Printed,
    /// The bytes of output that have been handed out as lines.
    taken: usize,
    has_printed: bool,
    is_input_open: bool,
    deadline: Option<Deadline>,
    is_cut_off: bool,
    last_look: Instant,
    seen_ended: Option<Instant>,
}

impl Child {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        command
            .env_remove(super::TOKEN_VARIABLE)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (family, pipes) = Family::spawn(command)?;
        Ok(Self {
            family,
            pipes,
            printed: Printed::default(),
            taken: 0,
            has_printed: false,
            is_input_open: true,
            deadline: None,
            is_cut_off: false,
            last_look: Instant::now(),
            seen_ended: None,
        })
    }

    /// Kills the child if a line is still being waited for after `limit`.
    pub fn allow(&mut self, limit: Duration) {
        self.deadline = Some(Deadline::after(limit));
    }

    /// Lifts the deadline.
    pub fn rest(&mut self) {
        self.deadline = None;
    }

    /// Never blocks: what the pipe has no room for is sent while the child is read or waited for.
    pub fn send(&mut self, text: &str) -> Result<(), Silence> {
        match self.pipes.send(text.as_bytes()) {
            _ if self.is_cut_off => Err(Silence::TimedOut),
            sent => sent.map_err(|_| Silence::Closed),
        }
    }

    /// Closes the input, after all that was sent.
    pub fn close_input(&mut self) {
        self.is_input_open = false;
        self.pipes.close_input();
    }

    /// The next line, without the white space around it.
    pub fn read_line(&mut self) -> Result<Cow<'_, str>, Silence> {
        let mut searched = 0;
        let length = loop {
            let unread = &self.printed.output[self.taken..];
            if let Some(end) = unread[searched..].iter().position(|&byte| byte == b'\n') {
                break searched + end + 1;
            }
            searched = unread.len();
            if searched as u64 >= LINE_BYTES {
                break searched;
            }
            self.printed.output.drain(..std::mem::take(&mut self.taken));
            match self.listen() {
                Err(Silence::Closed) if searched > 0 => break searched,
                heard => heard?,
            }
        };
        let line = &self.printed.output[self.taken..][..length];
        self.taken += length;
        if length as u64 >= LINE_BYTES {
            return Err(Silence::LineTooLong);
        }
        Ok(String::from_utf8_lossy(line.trim_ascii()))
    }

    /// Waits a moment for more output, or says why none will come.
    fn listen(&mut self) -> Result<(), Silence> {
        if self.is_cut_off {
            return Err(Silence::TimedOut);
        }
        if !self.pipes.is_output_open()
            || self
                .seen_ended
                .is_some_and(|end| self.last_look > end + LINGER)
        {
            return Err(Silence::Closed);
        }
        let now = Instant::now();
        // What has arrived by now is in time, however late we come to read it.
        let is_late = self
            .deadline
            .as_mut()
            .is_some_and(|deadline| deadline.is_missed(now));
        if (is_late && self.seen_ended.is_none()) || stop::is_requested() {
            self.is_cut_off = true;
            self.family.kill(Reach::Strays);
            return Err(Silence::TimedOut);
        }
        if now - self.last_look >= TICK {
            self.last_look = now;
            if self.seen_ended.is_none() && self.has_ended() {
                self.seen_ended = Some(now);
            }
        }
        self.pump(TICK);
        Ok(())
    }

    /// Whether the program has ended, and was not a launcher that left its work to another.
    fn has_ended(&mut self) -> bool {
        let status = self.family.status();
        let has_successor = || match self.is_input_open {
            true => self.pipes.has_reader(),
            false => !self.has_printed,
        };
        status.is_some_and(|status| !(status.success() && has_successor()))
    }

    fn pump(&mut self, patience: Duration) {
        self.pipes.pump(patience, &mut self.printed);
        self.has_printed |= !self.printed.output.is_empty();
        let errors = &mut self.printed.errors;
        errors.drain(..errors.len().saturating_sub(KEPT_ERROR_BYTES));
    }

    /// Keeps the pipes moving while nobody reads lines, so that a full one holds nothing up.
    fn pump_unread(&mut self, patience: Duration) {
        self.pump(patience);
        self.printed
            .output
            .truncate(self.taken + LINE_BYTES as usize);
    }

    /// Waits up to `patience` for the child to end by itself.
    pub fn wait(&mut self, patience: Duration) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            let (status, waited) = (self.family.status(), began.elapsed());
            let is_stopping = stop::is_requested() && waited >= LAST_CHANCE;
            if status.is_some() || waited >= patience || is_stopping {
                return status;
            }
            if self.pipes.is_output_open() || self.pipes.are_errors_open() {
                self.pump_unread(TICK.min(patience - waited));
            } else {
                std::thread::sleep((waited / 4).clamp(Duration::from_micros(50), TICK));
            }
        }
    }

    /// Whether a pipe closes within a moment.
    fn closes(&mut self, is_open: fn(&Pipes) -> bool) -> bool {
        let began = Instant::now();
        while is_open(&self.pipes) && began.elapsed() < CLOSING {
            self.pump_unread(TICK);
        }
        !is_open(&self.pipes)
    }

    /// The end of what the child wrote to its standard error.
    pub fn error_output(&mut self) -> String {
        // Last words may still be on the way.
        self.closes(Pipes::are_errors_open);
        String::from_utf8_lossy(&self.printed.errors)
            .trim()
            .to_owned()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.family.kill(Reach::Group);
        // To search the system's processes is dear, so it needs a sign that one has got away.
        for reach in [Reach::Strays, Reach::Daemons] {
            if !self.closes(Pipes::is_output_open) {
                self.family.kill(reach);
            }
        }
    }
}
