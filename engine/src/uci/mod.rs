//! The Universal Chess Interface. A command that cannot be obeyed is answered with
//! `info string`.

mod game;
mod go;
mod options;
mod think;

use std::io::{BufRead, Write};
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::position::Position;
use crate::reports::{bench_report, eval_report, perft_report};
use crate::search::Searcher;
use crate::weights::suggestion;
use game::Game;
use go::Go;
use options::Options;
use think::{Signal, Task};

/// All of the protocol's commands, and a few for people.
const COMMANDS: [&str; 15] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "eval",
    "bench",
    "perft",
    "d",
];

/// Speaks UCI on standard input and output, until `quit` or the end of the input.
pub fn run_uci() {
    let (tasks, inbox) = channel();
    let (outbox, finished) = channel();
    std::thread::scope(|scope| {
        scope.spawn(move || think::serve(&inbox, &outbox));
        let mut session = Session::new(tasks, finished);
        for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            // A terminal or a script may end its lines with CR alone.
            if !line.split('\r').all(|line| session.hear(line)) {
                break;
            }
        }
        session.finish_search();
    });
}

/// A GUI that has gone away shows as the end of the input, so a failed write needs no handling.
fn say(text: &str) {
    is_heard(text);
}

/// Says the text, and returns whether anyone is still reading.
fn is_heard(text: &str) -> bool {
    std::io::stdout()
        .write_all(format!("{text}\n").as_bytes())
        .is_ok()
}

/// The protocol asks that unknown words be ignored, and the rest of the line obeyed.
fn pass_over(words: &[&str]) {
    for word in words {
        say(&format!("info string ignored the unknown word \"{word}\""));
    }
}

struct Session {
    /// None after a bad `position`, since a move for the one before would be taken for an answer.
    game: Option<Game>,
    options: Options,
    /// Away while the other thread searches with it.
    searcher: Option<Searcher>,
    /// Of the last search, and whether that ends only when told to.
    signal: Signal,
    endless: bool,
    tasks: Sender<Task>,
    finished: Receiver<Searcher>,
}

impl Session {
    fn new(tasks: Sender<Task>, finished: Receiver<Searcher>) -> Self {
        let options = Options::default();
        Self {
            game: Some(Game::at(Position::start())),
            searcher: Some(Searcher::new(&options.weights)),
            options,
            signal: Signal::default(),
            endless: false,
            tasks,
            finished,
        }
    }

    /// Returns false on `quit`.
    fn hear(&mut self, line: &str) -> bool {
        let line = line.trim_start_matches('\u{feff}').trim();
        let words: Vec<&str> = line.split_whitespace().collect();
        // The protocol asks that unknown words before a command be passed over.
        let known = words.iter().position(|word| COMMANDS.contains(word));
        if let Some(first) = words.first().filter(|_| known != Some(0)) {
            let hint = suggestion(first, COMMANDS.into_iter());
            say(&format!("info string unknown command \"{first}\"{hint}"));
        }
        let Some(at) = known else { return true };
        if let Err(cause) = self.obey(words[at], &words[at + 1..], line) {
            say(&format!("info string {cause}"));
        }
        words[at] != "quit"
    }

    fn obey(&mut self, command: &str, words: &[&str], line: &str) -> Result<(), String> {
        match (command, words) {
            ("uci", _) => say(&format!(
                "id name Highlander {}\nid author the Highlander project\n{}uciok",
                env!("CARGO_PKG_VERSION"),
                options::declarations()
            )),
            ("isready", _) => {
                self.searcher = self
                    .searcher
                    .take()
                    .or_else(|| self.finished.try_recv().ok());
                if (self.searcher.as_mut()).is_some_and(|searcher| !searcher.allocate_hash()) {
                    say("info string there is not enough memory for Hash; using less");
                }
                say("readyok");
            }
            ("stop" | "quit" | "ponderhit", _) => self.signal.raise(),
            ("ucinewgame", _) => {
                let mut searcher = self.finish_search();
                searcher.new_game();
                self.searcher = Some(searcher);
            }
            ("setoption", _) => {
                let mut searcher = self.finish_search();
                let outcome = self.options.set(line, &mut searcher);
                self.searcher = Some(searcher);
                outcome?;
            }
            ("position", _) => {
                self.game = None;
                self.game = Some(Game::parse(words, self.options.is_chess960)?);
            }
            ("perft", [depth]) | ("go", ["perft", depth]) => {
                say(&perft_report(&self.game()?.position, depth)?)
            }
            ("perft", _) => return Err("expected `perft DEPTH`".into()),
            ("go", _) => self.go(words),
            ("eval", _) => say(&eval_report(&self.options.weights, &self.game()?.position)),
            ("d", _) => say(&self.game()?.position.fen()),
            ("bench", _) => say(&bench_report()),
            _ => {}
        }
        Ok(())
    }

    fn game(&self) -> Result<&Game, String> {
        (self.game.as_ref()).ok_or_else(|| "the last `position` was refused; send another".into())
    }

    /// Every `go` gets its `bestmove`, or a GUI would wait for ever.
    fn go(&mut self, words: &[&str]) {
        let searcher = self.finish_search();
        let parsed = self.game().and_then(|game| {
            Ok((
                game.clone(),
                Go::parse(words, &game.position, self.options.move_overhead)?,
            ))
        });
        match parsed {
            Ok((game, go)) => {
                (self.signal, self.endless) = (Signal::default(), go.endless);
                let task = Task {
                    book_move: self
                        .options
                        .book_move(&game.position)
                        .filter(|mv| !go.endless && !go.barred.contains(mv)),
                    variations: self.options.variations,
                    is_chess960: self.options.is_chess960,
                    signal: self.signal.clone(),
                    searcher,
                    game,
                    go,
                };
                self.tasks
                    .send(task)
                    .expect("the search thread outlives the session");
            }
            Err(cause) => {
                self.searcher = Some(searcher);
                say(&format!("info string {cause}\nbestmove 0000"));
            }
        }
    }

    /// Lets a limited search run to its end, so that commands can be piped in, and stops any other.
    fn finish_search(&mut self) -> Searcher {
        if self.endless {
            self.signal.raise();
        }
        (self.searcher.take().or_else(|| self.finished.recv().ok()))
            .expect("the search thread hands the searcher back")
    }
}
