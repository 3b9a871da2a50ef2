//! Asks an engine for its opinion of positions, as cheaply as UCI allows.

use std::time::Duration;

use highlander_engine::{Color, Position};
use serde::{Deserialize, Serialize};

use super::session::Session;
use super::{TRIAL_PATIENCE, UciEngine};
use crate::base::error::Error;
use crate::chess::game::{Fault, Trouble};

/// Beyond this a score is a mate or a known ending, and no sum of weights.
const LARGEST_SCORE: f32 = 10_000.0;
/// So many `eval` commands are sent at once. Far more would fill the pipes.
const EVALS_PER_WRITE: usize = 32;

/// How a position's score is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Query {
    /// `eval`, which is not UCI, answered from White's side.
    EvalForWhite,
    EvalForMover,
    /// `go depth 1 searchmoves`, with the one move that leads to the position. For a quiet position
    /// that is its static evaluation.
    OneMove,
    /// `go depth 1`, whose score is that of a position one move on.
    AllMoves,
}

impl Query {
    pub fn is_eval(self) -> bool {
        matches!(self, Self::EvalForWhite | Self::EvalForMover)
    }

    /// `None` if the position cannot be asked about in this way.
    pub fn about(self, position: &Position) -> Option<Question> {
        let (asked, only_move) = match self {
            Self::OneMove => retract(position).map(|(before, text)| (before, Some(text)))?,
            _ => (position.clone(), None),
        };
        let request = match &only_move {
            _ if self.is_eval() => "eval\nisready".to_owned(),
            Some(text) => format!("go depth 1 searchmoves {text}"),
            None => "go depth 1".to_owned(),
        };
        let is_for_white = self == Self::EvalForWhite || asked.side_to_move() == Color::White;
        let fen = asked.fen();
        Some(Question {
            lines: format!("position fen {fen}\n{request}\n"),
            is_chess960: (fen.split(' ').nth(2) != Some("-")).then(|| asked.is_chess960()),
            sign: if is_for_white { 1.0 } else { -1.0 },
            only_move,
        })
    }
}

pub(crate) struct Question {
    lines: String,
    /// None if no one may castle, so that the variant does not matter.
    is_chess960: Option<bool>,
    /// Turns the answer into White's score.
    sign: f32,
    only_move: Option<String>,
}

impl Question {
    fn white_score(&self, answer: Option<f32>) -> Option<f32> {
        let usable = answer.filter(|score| score.abs() < LARGEST_SCORE);
        usable.map(|score| self.sign * score)
    }
}

/// A position and a move of a piece from which `position` could have come.
fn retract(position: &Position) -> Option<(Position, String)> {
    let passed = pass(position)?;
    passed.legal_moves().into_iter().find_map(|back| {
        let (text, mut before) = (passed.uci(back), passed.clone());
        before.play(back);
        let forth = format!("{}{}", &text[2..4], &text[..2]);
        let before = pass(&before)?;
        let mut reached = before.clone();
        reached.play(before.parse_uci(&forth)?);
        // With one legal move, many engines answer without a search.
        (reached.key() == position.key() && before.legal_moves().len() > 1)
            .then_some((before, forth))
    })
}

/// The same board with the other side to move, if that is legal.
fn pass(position: &Position) -> Option<Position> {
    let fen = position.fen();
    let fields: Vec<&str> = fen.split(' ').collect();
    let side = if fields[1] == "w" { "b" } else { "w" };
    Position::from_fen(&format!("{} {side} {} - 0 20", fields[0], fields[2])).ok()
}

/// The first number in a line, in centipawns. One with a decimal point counts pawns.
fn centipawns_in(line: &str) -> Option<f32> {
    line.split([' ', '\t', ':', '=', '(', ')'])
        .find_map(|word| {
            let word = word.strip_suffix("cp").unwrap_or(word);
            let number = word.parse::<f32>().ok()?;
            Some(match word.contains('.') {
                true => (number * 100.0).round(),
                false => number,
            })
        })
}

/// One process of an engine.
pub(crate) struct Scorer<'a> {
    engine: &'a UciEngine,
    session: Option<Session>,
    /// How long an answer may take.
    timeout: Duration,
    /// The nodes that the engine says it has searched.
    pub nodes: u64,
    /// The move of the last answer, if the engine had the choice.
    pub chosen: Option<String>,
}

impl<'a> Scorer<'a> {
    /// `is_trial` says that the engine may not know the way in which it will be asked.
    pub fn new(engine: &'a UciEngine, is_trial: bool) -> Self {
        let patience = if is_trial {
            TRIAL_PATIENCE
        } else {
            Duration::MAX
        };
        Self {
            engine,
            timeout: engine.timeout.min(patience),
            session: None,
            nodes: 0,
            chosen: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.session.is_some()
    }

    pub fn end_process(&mut self) {
        self.session = None;
    }

    fn session(&mut self) -> Result<&mut Session, Trouble> {
        let missing = || Error::failure("the engine was not started").into();
        self.session.as_mut().ok_or_else(missing)
    }

    /// Starts the process if need be, and has it forget what it worked out with other values.
    pub fn set_values(&mut self, values: &[f64]) -> Result<(), Trouble> {
        let engine = self.engine;
        if self.session.is_none() {
            let session = self.session.insert(Session::spawn(engine, values)?);
            session.greet()?;
            session.set_up(engine)?;
        }
        self.session()?.set_weights(engine, values)?;
        self.session()?.ping("ucinewgame\n")
    }

    /// Adds White's scores for the first one or more of `questions` to `scores`.
    pub fn answer_some(
        &mut self,
        query: Query,
        questions: &[&Question],
        scores: &mut Vec<Option<f32>>,
    ) -> Result<(), Trouble> {
        let (engine, timeout) = (self.engine, self.timeout);
        let questions =
            &questions[..questions
                .len()
                .min(if query.is_eval() { EVALS_PER_WRITE } else { 1 })];
        let variant = questions.iter().find_map(|one| one.is_chess960);
        if let Some(is_chess960) = variant {
            self.session()?.set_variant(engine, is_chess960)?;
        }
        if !query.is_eval() {
            let question = questions[0];
            let (played, info, _) = self.session()?.search(&question.lines, timeout)?;
            self.nodes = self.nodes.saturating_add(info.nodes);
            let obeys = (question.only_move.as_ref()).is_none_or(|only| *only == played);
            let score = info.score.filter(|_| obeys);
            scores.push(question.white_score(score.map(|score| score as f32)));
            self.chosen = question.only_move.is_none().then_some(played);
            return Ok(());
        }
        let is_alike = |one: &&&Question| one.is_chess960.or(variant) == variant;
        let questions = &questions[..questions.iter().take_while(is_alike).count()];
        let lines: String = questions.iter().map(|one| one.lines.as_str()).collect();
        // Engines print a table of terms, and the total last.
        let (mut answered, mut last) = (0, None);
        self.session()?.exchange(&lines, timeout, "eval", |line| {
            if line == "readyok" {
                scores.push(questions[answered].white_score(last.take()));
                answered += 1;
            } else {
                last = centipawns_in(line).or(last);
            }
            (answered == questions.len()).then_some(())
        })?;
        Ok(())
    }

    /// Ends the process after `trouble`, and gives the account of it unless it was our own.
    pub fn fault(
        &mut self,
        trouble: Trouble,
        values: &[f64],
        question: &Question,
    ) -> Result<Fault, Error> {
        let last_lines = self.session.take().map(|one| one.transcript.lines());
        let (kind, cause) = match trouble {
            Trouble::Ours(error) => return Err(error),
            Trouble::Theirs(kind, cause) => crate::base::stop::check().map(|()| (kind, cause))?,
        };
        let position = question.lines.lines().next().unwrap_or_default();
        Ok(Fault {
            kind,
            cause: format!("{cause}, in a probe"),
            player: self.engine.describe(values),
            position: position.trim_start_matches("position fen ").to_owned(),
            last_lines: last_lines.unwrap_or_default(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retracted_move_keeps_the_board_and_the_right_to_castle() {
        let position = Position::from_fen("r3k3/8/8/8/8/8/P7/1N2K2R b Kq - 7 30").unwrap();
        let (mut before, text) = retract(&position).unwrap();
        assert!(text.ends_with("b1"), "{text}");
        before.play(before.parse_uci(&text).unwrap());
        assert_eq!(before.epd(), position.epd());
        // Black's king is walled in, and a pawn cannot go back.
        let walled = Position::from_fen("k7/p1K5/8/8/8/8/8/8 w - - 0 1").unwrap();
        assert!(retract(&walled).is_none());
    }

    #[test]
    fn the_usual_answers_to_eval_are_read() {
        for (line, score) in [
            ("-35", Some(-35.0)),
            ("Final evaluation       +0.25 (white side)", Some(25.0)),
            ("Score:12cp (white)", Some(12.0)),
            ("evaluation 7 cp for White", Some(7.0)),
            ("Unknown command: eval", None),
        ] {
            assert_eq!(centipawns_in(line), score, "{line}");
        }
    }
}
