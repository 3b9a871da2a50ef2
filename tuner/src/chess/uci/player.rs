//! A UCI engine with one set of weights as a player.

use std::sync::Arc;
use std::time::Duration;

use highlander_engine::Position;

use super::protocol::go_line;
use super::session::Session;
use super::{Greeting, TRIAL_PATIENCE, UciEngine};
use crate::base::error::Error;
use crate::chess::game::{FaultKind, Game, Go, Player, Reply, Trouble};
use crate::system::platform::give_way;

/// How long past its clock an engine is waited for, to tell a late move from a stall.
const STALL_MARGIN: Duration = Duration::from_secs(2);
/// The watchdog allows for an engine as slow as this.
const SLOWEST_NODES_PER_SECOND: u64 = 20_000;

/// Its process starts with the first game, and again after any fault, so that nothing said
/// late can be taken for a move of the next game.
pub(crate) struct UciPlayer {
    engine: Arc<UciEngine>,
    values: Arc<[f64]>,
    /// How long a search may take that no clock limits.
    timeout: Duration,
    session: Option<Session>,
    /// Whether the process still has to be sent `values`.
    is_stale: bool,
    last_words: Vec<String>,
    sent: Option<SentPosition>,
}

/// The `position` command so far, so that each move adds only what is new.
struct SentPosition {
    command: String,
    position: Position,
    moves: usize,
    is_chess960: bool,
}

impl UciPlayer {
    pub fn new(engine: Arc<UciEngine>, values: Arc<[f64]>) -> Self {
        Self {
            timeout: engine.timeout,
            engine,
            values,
            session: None,
            is_stale: true,
            last_words: Vec::new(),
            sent: None,
        }
    }

    /// Gives up soon on a search, which must be short. The engine still has its time to start.
    pub(super) fn on_trial(mut self) -> Self {
        self.timeout = self.timeout.min(TRIAL_PATIENCE);
        self
    }

    /// Gives the running process other weights, which not every engine takes up.
    pub fn reweigh(&mut self, values: Arc<[f64]>) {
        self.is_stale |= self.values != values;
        self.values = values;
    }

    /// Starts a process only to hear its name and options.
    pub fn greeting(&mut self) -> Result<Greeting, Trouble> {
        self.session = Some(Session::spawn(&self.engine, &self.values)?);
        self.talk(Session::greet)?;
        Ok(self
            .session
            .take()
            .map(|mut session| std::mem::take(&mut session.greeting))
            .unwrap_or_default())
    }

    /// Runs `exchange` on the process, and ends the process if that fails.
    fn talk<T>(
        &mut self,
        exchange: impl FnOnce(&mut Session) -> Result<T, Trouble>,
    ) -> Result<T, Trouble> {
        let session = self
            .session
            .as_mut()
            .ok_or_else(|| Error::failure("the engine was not started"))?;
        let answer = exchange(session);
        if answer.is_err() {
            self.last_words = session.transcript.lines();
            self.session = None;
        }
        answer
    }

    fn position_command(&mut self, game: &Game) -> Result<&str, Trouble> {
        let (engine, start) = (Arc::clone(&self.engine), game.start());
        let sent = match self.sent.take() {
            // A game without moves may be another, though the engine was not told of a new one.
            Some(sent) if !game.moves().is_empty() => sent,
            _ => SentPosition {
                command: format!("position fen {}", start.fen()),
                position: start.clone(),
                moves: 0,
                is_chess960: self
                    .talk(|session| session.set_variant(&engine, start.is_chess960()))?,
            },
        };
        let sent = self.sent.insert(sent);
        for &played in &game.moves()[sent.moves..] {
            sent.command += if sent.moves == 0 { " moves " } else { " " };
            sent.command += &match sent.is_chess960 {
                true => sent.position.uci_chess960(played),
                false => sent.position.uci(played),
            };
            sent.position.play(played);
            sent.moves += 1;
        }
        Ok(&sent.command)
    }
}

impl Player for UciPlayer {
    fn new_game(&mut self) -> Result<(), Trouble> {
        let (engine, values) = (Arc::clone(&self.engine), Arc::clone(&self.values));
        if self.session.is_none() {
            self.session = Some(Session::spawn(&engine, &values)?);
            self.is_stale = true;
            self.talk(|session| session.greet().and_then(|()| session.set_up(&engine)))?;
        }
        if std::mem::take(&mut self.is_stale) {
            self.talk(|session| session.set_weights(&engine, &values))?;
        }
        self.sent = None;
        self.talk(|session| session.ping("ucinewgame\n"))
    }

    fn best_move(&mut self, game: &Game, go: &Go) -> Result<Reply, Trouble> {
        let limit = match *go {
            Go::Nodes(nodes) => {
                self.timeout + Duration::from_secs(nodes / SLOWEST_NODES_PER_SECOND)
            }
            Go::Depth(_) => self.timeout,
            Go::MoveTime(time) | Go::Clock { own: time, .. } => time + STALL_MARGIN,
        };
        give_way(matches!(go, Go::Nodes(_) | Go::Depth(_)));
        let position = game.position();
        let lines = format!(
            "{}\n{}\n",
            self.position_command(game)?,
            go_line(go, position.side_to_move())
        );
        self.talk(|session| {
            let (text, info, elapsed) = session.search(&lines, limit)?;
            let illegal = || Trouble::Theirs(FaultKind::IllegalMove, format!("it played {text:?}"));
            Ok(Reply {
                // Some write `O-O` or `e7e8=Q`, which can mean nothing else.
                best_move: (position.parse_uci(&text.to_lowercase()))
                    .or_else(|| position.parse_san(&text))
                    .ok_or_else(illegal)?,
                score: info.score,
                mate_in: info.mate_in,
                depth: info.depth,
                nodes: info.nodes,
                elapsed,
            })
        })
    }

    fn last_lines(&self) -> Vec<String> {
        (self.session.as_ref()).map_or_else(
            || self.last_words.clone(),
            |session| session.transcript.lines(),
        )
    }
}
