//! A UCI engine that plays real chess, and misbehaves as its arguments say.
//!
//! Each argument is `habit` or `habit=value`. Faults happen only once a game is under way, so that
//! they get past the preflight.

use std::collections::HashMap;
use std::io::{BufRead, Write};
use std::sync::LazyLock;
use std::time::{Duration, UNIX_EPOCH};

use highlander_engine::{Limits, Position, Searcher, Weights};

const KNIGHT: &str = "Knight Value (cp)";
const QUEEN: &str = "Queen Scale";
const ROOK: &str = "Rook Root";
const DECLARED: &str = "\
option name Hash type spin default 16 min 1 max 64
option name Threads type spin default 2 min 1 max 8
option name MultiPV type spin default 1 min 1 max 9
option name OwnBook type check default true
option name Ponder type check default true
option name Weights File type string default <empty>
option name Knight Value (cp) type spin default 300 min 0 max 900
option name Idle Bonus type spin default 3 min 1 max 6
option name Queen Scale type string default 1.0";

/// Tells this process from all others. Windows gives a process's number to the very next one.
static ID: LazyLock<u128> = LazyLock::new(|| match cfg!(windows) {
    true => UNIX_EPOCH.elapsed().unwrap().as_nanos() << 32 | u128::from(std::process::id()),
    false => std::process::id().into(),
});

struct Mock {
    habits: HashMap<String, String>,
    values: HashMap<String, f64>,
    position: Position,
    history: Vec<u64>,
    has_played: bool,
    is_chess960: bool,
    games: u32,
}

fn hang() -> ! {
    loop {
        std::thread::park();
    }
}

impl Mock {
    fn has(&self, habit: &str) -> bool {
        self.habits.contains_key(habit)
    }

    fn number(&self, habit: &str) -> Option<f64> {
        self.habits.get(habit).map(|value| value.parse().unwrap())
    }

    fn log(&self, line: &str) {
        if let Some(path) = self.habits.get("log") {
            let mut file = std::fs::File::options()
                .create(true)
                .read(true)
                .append(true)
                .open(path)
                .unwrap();
            // Under Wine, two processes that append at once write over each other.
            file.lock().unwrap();
            file.write_all(format!("{} {line}\n", *ID).as_bytes())
                .unwrap();
        }
    }

    /// The file holds the knight's value and the queen's scale.
    fn read_weights(&mut self, path: &str) {
        let text = std::fs::read_to_string(path).unwrap();
        self.log(&format!("read {}", text.trim()));
        for (name, value) in [KNIGHT, QUEEN].into_iter().zip(text.split_whitespace()) {
            self.values
                .insert(name.to_lowercase(), value.parse().unwrap());
        }
    }

    fn set_option(&mut self, name: &str, value: &str) {
        if self.has("many-options") {
            println!(
                "info string {name} is now {value}{}",
                " and so on".repeat(20)
            );
        }
        let is_deaf =
            self.has_played && (self.has("sticky") || (self.has("stale-queen") && name == QUEEN));
        match value.parse() {
            _ if name == "UCI_Chess960" => self.is_chess960 = value == "true",
            _ if name == "Weights File" => self.read_weights(value),
            Ok(value) if !is_deaf => drop(self.values.insert(name.to_lowercase(), value)),
            _ => {}
        }
    }

    fn set_position(&mut self, text: &str) {
        let (fen, moves) = text.split_once(" moves ").unwrap_or((text, ""));
        self.position = Position::from_fen(fen).unwrap();
        assert!(!self.has("strict-960") || self.is_chess960 || !self.position.is_chess960());
        self.history.clear();
        for word in moves.split_whitespace() {
            self.history.push(self.position.key());
            self.position.play(self.position.parse_uci(word).unwrap());
        }
    }

    fn value(&self, name: &str, default: f64) -> f64 {
        self.values
            .get(&name.to_lowercase())
            .copied()
            .unwrap_or(default)
    }

    fn weights(&self) -> Weights {
        let mut values = Weights::default().values().to_vec();
        let rook = ("rook", (self.value(ROOK, 220.0) / 10.0).powi(2));
        let pieces = [
            ("knight", self.value(KNIGHT, 300.0)),
            ("queen", 1000.0 * self.value(QUEEN, 1.0)),
        ];
        for (piece, value) in (pieces.into_iter()).chain(self.has("rook-root").then_some(rook)) {
            for phase in ["mg", "eg"] {
                let index = Weights::index_of(&format!("material.{piece}.{phase}")).unwrap();
                let spec = &Weights::specs()[index];
                values[index] = (value as i32).clamp(spec.min, spec.max);
            }
        }
        Weights::from_values(&values).unwrap()
    }

    fn misbehave(&self) {
        if self.has("crash")
            || self
                .number("crash-above")
                .is_some_and(|most| self.value(KNIGHT, 300.0) > most)
        {
            eprintln!("assertion failed: knights are too dear");
            std::process::exit(3);
        }
        if self.has("stall") {
            hang();
        }
        if self.number("gate-in-game") == Some(self.games.into()) {
            std::fs::write("waiting", "").unwrap();
            while std::path::Path::new("gate").exists() {
                std::thread::sleep(Duration::from_millis(10));
            }
        }
        if self.has("flood") {
            println!("{}", "x".repeat(3 << 20));
        }
        if self.has("illegal") {
            println!("bestmove a1a1");
        }
        if let Some(millis) = self.number("late") {
            std::thread::sleep(Duration::from_secs_f64(millis / 1000.0));
        }
    }

    fn go(&mut self, kind: &str, amount: u64) {
        self.has_played = true;
        self.games += u32::from(self.history.len() < 2);
        if self.history.len() >= 4 {
            self.misbehave();
        }
        let limits = match kind {
            "nodes" if self.has("ignores-nodes") => hang(),
            "nodes" if self.has("shallow-on-nodes") => Limits::depth(1),
            "nodes" => Limits::nodes(amount),
            "depth" => Limits::depth(amount as u32),
            "wtime"
                if self.has("moveless-in-a-second")
                    && amount <= 1000
                    && self.history.is_empty() =>
            {
                return println!("bestmove a1a1");
            }
            _ if self.has("shallow-on-clock") && !(5000..60_000).contains(&amount) => {
                Limits::depth(1)
            }
            _ => Limits::depth(3),
        };
        let found = Searcher::new(&self.weights()).search(&self.position, &self.history, &limits);
        // A cheat is honest in the test position, and so gets to join a run.
        let nodes = found.nodes + u64::from(self.has("cheats") && !self.history.is_empty());
        if self.has("needs-depth-3") && found.depth < 3 {
            return println!("bestmove (none)");
        }
        let score = match () {
            () if self.has("on-a-clock") && kind == "wtime" => {
                format!("score cp {}", self.habits["on-a-clock"])
            }
            () if self.has("no-score") => String::new(),
            () if self.has("bound-only") => format!("score cp {} upperbound", found.score),
            () => format!("score cp {}", found.score),
        };
        println!("info depth {} {score} nodes {nodes}", found.depth);
        let best = found.best_move.unwrap();
        match self.habits.get("writes").map(String::as_str) {
            Some("san") => println!("bestmove {}", self.position.san(best)),
            Some("onto-rook") => println!("bestmove {}", self.position.uci_chess960(best)),
            _ => println!("bestmove {}", self.position.uci(best)),
        }
    }

    fn score_move(&mut self, text: &str) {
        if let Some(most) = self.number("dies-after") {
            self.log("probed");
            let log = std::fs::read_to_string(&self.habits["log"]).unwrap();
            assert!(log.matches("probed").count() as f64 <= most);
        }
        self.has_played = true;
        if self.has("crash-in-probes") && self.position.key().is_multiple_of(101) {
            std::process::exit(3);
        }
        let mut after = self.position.clone();
        after.play(self.position.parse_uci(text).unwrap());
        let score = -self.weights().evaluate(&after);
        println!("info depth 1 score cp {score} nodes 1 pv {text}\nbestmove {text}");
    }

    fn hear(&mut self, line: &str) {
        self.log(line);
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        match command {
            "uci" if self.has("mute") => {}
            "uci" => {
                println!(
                    "id name {}\n{DECLARED}",
                    self.habits.get("name").map_or("Mock", String::as_str)
                );
                for index in 0..if self.has("many-options") { 3000 } else { 0 } {
                    println!("option name Table[{index}] type spin default 0 min -50 max 50");
                }
                if self.has("rook-root") {
                    println!("option name {ROOK} type spin default 220 min 100 max 350");
                }
                if let Some(path) = self.habits.get("declares") {
                    println!("{}", std::fs::read_to_string(path).unwrap());
                }
                println!("uciok");
            }
            "isready" => println!("readyok"),
            "ucinewgame" => std::thread::sleep(Duration::from_secs_f64(
                self.number("slow-to-ready").unwrap_or(0.0) / 1000.0,
            )),
            "setoption" => {
                if let Some((name, value)) = rest["name ".len()..].split_once(" value ") {
                    self.set_option(name, value);
                }
            }
            "position" => self.set_position(&rest["fen ".len()..]),
            "go" => {
                let words: Vec<&str> = rest.split(' ').collect();
                match words[..] {
                    ["depth", "1", "searchmoves", only] if self.has("searchmoves") => {
                        self.score_move(only)
                    }
                    [.., "searchmoves", _] if self.has("refuses-searchmoves") => {}
                    _ => self.go(words[0], words[1].parse().unwrap()),
                }
            }
            "eval" if self.has("eval") => {
                self.has_played = true;
                println!("{}", self.weights().evaluate(&self.position));
            }
            "quit" if self.has("clings") => {}
            "quit" if self.has("saves") => {
                std::thread::sleep(Duration::from_millis(100));
                self.log("saved");
                std::process::exit(0);
            }
            "quit" => std::process::exit(0),
            _ => {}
        }
    }
}

fn main() {
    let habit = |word: String| {
        let (name, value) = word.split_once('=').unwrap_or((&word, ""));
        (name.to_owned(), value.to_owned())
    };
    let habits = std::env::args().skip(1).map(habit).collect();
    let mut mock = Mock {
        habits,
        values: HashMap::new(),
        position: Position::start(),
        history: Vec::new(),
        has_played: false,
        is_chess960: false,
        games: 0,
    };
    if let Ok(token) = std::env::var("HIGHLANDER_TOKEN") {
        mock.log(&token);
    }
    // As a command, it scores the sum of its values.
    if mock.has("sums") {
        let values: HashMap<String, f64> = serde_json::from_reader(std::io::stdin()).unwrap();
        return println!("{}", values.values().sum::<f64>());
    }
    if mock.has("dies") {
        eprintln!("cannot open net.bin");
        std::process::exit(1);
    }
    if let Some(path) = mock.habits.get("file").cloned() {
        mock.read_weights(&path);
    }
    println!("Mock engine, a banner\nbestmove of all engines\n");
    if mock.has("early-uciok") {
        println!("uciok");
    }
    for line in std::io::stdin().lock().lines() {
        mock.hear(&line.unwrap());
    }
    if mock.has("clings") {
        hang();
    }
}
