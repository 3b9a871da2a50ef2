//! A program's three pipes, served by the one thread that talks to it.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use crate::system::platform::{Ends, Printed, READ_BYTES};

/// Each is `None` once it has closed.
pub(crate) struct Pipes {
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
    unsent: VecDeque<u8>,
    is_input_complete: bool,
}

impl Pipes {
    pub(super) fn new((input, output, errors): Ends) -> io::Result<Self> {
        // SAFETY: the descriptor is open, and the call takes no pointers.
        if unsafe { libc::fcntl(input.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } == -1 {
            return Err(io::Error::last_os_error());
        }
        Ok(Self {
            input: Some(input),
            output: Some(output),
            errors: Some(errors),
            unsent: VecDeque::new(),
            is_input_complete: false,
        })
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.unsent.extend(bytes);
        self.write();
        self.input
            .as_ref()
            .map(drop)
            .ok_or(io::ErrorKind::BrokenPipe.into())
    }

    pub fn close_input(&mut self) {
        self.is_input_complete = true;
        self.write();
    }

    /// Writes what the pipe has room for.
    fn write(&mut self) {
        while let Some(input) = self.input.as_mut().filter(|_| !self.unsent.is_empty()) {
            match input.write(self.unsent.as_slices().0) {
                Ok(length) => drop(self.unsent.drain(..length)),
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => return,
                Err(_) => self.input = None,
            }
        }
        self.unsent.clear();
        if self.is_input_complete {
            self.input = None;
        }
    }

    /// Waits up to `patience` for any pipe to be ready, and moves what can be moved.
    pub fn pump(&mut self, patience: Duration, printed: &mut Printed) {
        let input = self.input.as_ref().filter(|_| !self.unsent.is_empty());
        let mut wishes = [
            wish(input, libc::POLLOUT),
            wish(self.output.as_ref(), libc::POLLIN),
            wish(self.errors.as_ref(), libc::POLLIN),
        ];
        poll(&mut wishes, patience);
        let [input, output, errors] = wishes.map(|wish| wish.revents != 0);
        if input {
            self.write();
        }
        if output {
            read(&mut self.output, &mut printed.output);
        }
        if errors {
            read(&mut self.errors, &mut printed.errors);
        }
    }

    pub fn is_output_open(&self) -> bool {
        self.output.is_some()
    }

    pub fn are_errors_open(&self) -> bool {
        self.errors.is_some()
    }

    /// Whether any process still holds the other end of the input.
    pub fn has_reader(&self) -> bool {
        let mut wishes = [wish(self.input.as_ref(), libc::POLLOUT)];
        poll(&mut wishes, Duration::ZERO);
        // Linux tells it by the one flag, macOS by the other.
        self.input.is_some() && wishes[0].revents & (libc::POLLERR | libc::POLLHUP) == 0
    }
}

fn wish(pipe: Option<&impl AsRawFd>, events: libc::c_short) -> libc::pollfd {
    libc::pollfd {
        // `poll` passes over a negative descriptor.
        fd: pipe.map_or(-1, AsRawFd::as_raw_fd),
        events,
        revents: 0,
    }
}

/// If a signal breaks it off, nothing is marked ready, and the caller comes again.
fn poll(wishes: &mut [libc::pollfd], patience: Duration) {
    let millis = patience.as_micros().div_ceil(1000) as libc::c_int;
    // SAFETY: the pointer and the length are those of one slice.
    unsafe { libc::poll(wishes.as_mut_ptr(), wishes.len() as libc::nfds_t, millis) };
}

/// Reads once from a pipe that is ready. `Read` would need its buffer zeroed for every line.
fn read(pipe: &mut Option<impl AsRawFd>, bytes: &mut Vec<u8>) {
    let Some(open) = pipe else { return };
    bytes.reserve(READ_BYTES);
    let room = bytes.spare_capacity_mut();
    // SAFETY: `room` has space for so many bytes.
    match unsafe { libc::read(open.as_raw_fd(), room.as_mut_ptr().cast(), READ_BYTES) } {
        // SAFETY: that many bytes of `room` have just been written.
        length @ 1.. => unsafe { bytes.set_len(bytes.len() + length as usize) },
        -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
        _ => *pipe = None,
    }
}
