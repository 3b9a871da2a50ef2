//! A program's three pipes. Windows cannot wait for a pipe with a time limit, so each has a thread,
//! which ends when the program's job is killed.

use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::time::Duration;

use crate::system::platform::{Ends, Printed, READ_BYTES};

/// Reads that wait to be taken, beyond which a program that prints without end is held up.
const WAITING_READS: usize = 64;

/// One read from a pipe; no bytes mean that it has closed.
enum Heard {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

pub(crate) struct Pipes {
    input: Option<Sender<Vec<u8>>>,
    heard: Receiver<Heard>,
    is_output_open: bool,
    are_errors_open: bool,
}

impl Pipes {
    pub(super) fn new((mut input, output, errors): Ends) -> io::Result<Self> {
        let (sender, unsent) = mpsc::channel::<Vec<u8>>();
        std::thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|bytes| input.write_all(&bytes)))?;
        let (teller, heard) = mpsc::sync_channel(WAITING_READS);
        relay(output, Heard::Output, teller.clone())?;
        relay(errors, Heard::Errors, teller)?;
        Ok(Self {
            input: Some(sender),
            heard,
            is_output_open: true,
            are_errors_open: true,
        })
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let sent = self
            .input
            .as_ref()
            .and_then(|input| input.send(bytes.to_vec()).ok());
        sent.ok_or(io::ErrorKind::BrokenPipe.into())
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits up to `patience` for anything to be read, and takes what has been.
    pub fn pump(&mut self, patience: Duration, printed: &mut Printed) {
        let first = self.heard.recv_timeout(patience).ok();
        for heard in first
            .into_iter()
            .chain(self.heard.try_iter().take(WAITING_READS))
        {
            let (bytes, is_open, kept) = match heard {
                Heard::Output(bytes) => (bytes, &mut self.is_output_open, &mut printed.output),
                Heard::Errors(bytes) => (bytes, &mut self.are_errors_open, &mut printed.errors),
            };
            *is_open = !bytes.is_empty();
            kept.extend(bytes);
        }
    }

    pub fn is_output_open(&self) -> bool {
        self.is_output_open
    }

    pub fn are_errors_open(&self) -> bool {
        self.are_errors_open
    }

    /// Whether any process may still hold the other end of the input. Only a write would tell.
    pub fn has_reader(&self) -> bool {
        self.input.is_some()
    }
}

fn relay(
    mut pipe: impl Read + Send + 'static,
    wrap: fn(Vec<u8>) -> Heard,
    teller: SyncSender<Heard>,
) -> io::Result<()> {
    let read_to_end = move || {
        let mut buffer = vec![0; READ_BYTES];
        loop {
            let length = pipe.read(&mut buffer).unwrap_or(0);
            if teller.send(wrap(buffer[..length].to_vec())).is_err() || length == 0 {
                return;
            }
        }
    };
    std::thread::Builder::new().spawn(read_to_end).map(drop)
}
