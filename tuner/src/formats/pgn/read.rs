//! Plays through the main line of each game in a text.

use std::path::Path;

use highlander_engine::Position;

use super::tokens::{Lexer, Token};
use super::{is_forfeit, score_of};
use crate::base::error::{Error, Result};
use crate::formats::epd;
use crate::formats::limits::{GAME_PLIES, PGN_NESTING};
use crate::formats::lines::Source;
use crate::formats::skipped::Skipped;
use crate::formats::text::quoted;

/// A game whose main line is legal.
pub(in crate::formats) struct Game {
    /// The line on which it starts.
    pub line: usize,
    /// The position before each move.
    pub positions: Vec<Position>,
    pub end: Position,
    score_in_tag: Option<f64>,
    score_after_moves: Option<f64>,
    is_forfeited: bool,
}

impl Game {
    /// White's score, or why there is none.
    pub fn score(&self) -> Result<f64, &'static str> {
        match (self.score_in_tag, self.score_after_moves) {
            _ if self.is_forfeited => {
                Err("the game was forfeited, so its result says nothing of its positions")
            }
            (Some(tag), Some(last)) if tag != last => Err("the game has two different results"),
            (tag, last) => tag
                .or(last)
                .ok_or("the game is unfinished, or has no result"),
        }
    }
}

/// Visits each sound game, and notes the others in `skipped`.
pub(in crate::formats) fn for_each_game(
    source: Source,
    skipped: &mut Skipped,
    visit: impl FnMut(Game, &mut Skipped) -> Result<()>,
) -> Result<()> {
    let path = &source.name.clone();
    let mut reader = Reader {
        path,
        skipped,
        visit,
        start: Position::start(),
        draft: None,
    };
    let mut lexer = Lexer::default();
    source.for_each_line(|number, mut line| {
        // A brace that is never closed must not swallow the games after it.
        if line.starts_with("[Event \"") {
            reader.abandon_comment(&mut lexer)?;
        }
        if line.starts_with('%') && lexer.open_comment.is_none() {
            return Ok(());
        }
        let mut starts_line = true;
        while let Some(token) = lexer.next(number, &mut line) {
            reader.take(
                number,
                token,
                &lexer.comment,
                std::mem::take(&mut starts_line),
            )?;
            lexer.comment.clear();
        }
        // With neither tags nor move numbers, only the end of a line can end a game.
        if lexer.open_comment.is_none() && reader.draft.as_ref().is_some_and(Draft::is_bare) {
            reader.finish_game()?;
        }
        Ok(())
    })?;
    reader.abandon_comment(&mut lexer)?;
    reader.finish_game()
}

/// A game as far as it has been read.
struct Draft {
    game: Game,
    has_tags: bool,
    has_numbers: bool,
    has_event: bool,
    has_fen: bool,
    has_moves: bool,
    nesting: usize,
    /// The game has been reported, and only its end is looked for.
    is_spoilt: bool,
}

struct Reader<'a, Visit> {
    path: &'a Path,
    skipped: &'a mut Skipped,
    visit: Visit,
    start: Position,
    draft: Option<Draft>,
}

impl<Visit: FnMut(Game, &mut Skipped) -> Result<()>> Reader<'_, Visit> {
    /// `comment` is the one that stands just before the token.
    fn take(&mut self, line: usize, token: Token, comment: &str, starts_line: bool) -> Result<()> {
        if self
            .draft
            .as_ref()
            .is_some_and(|draft| draft.ends_before(&token, starts_line))
        {
            self.finish_game()?;
        }
        let draft = self
            .draft
            .get_or_insert_with(|| Draft::new(line, self.start.clone()));
        let fault = match token {
            Token::Tag { name, value } => {
                draft.take_tag(name, value, self.path, line, self.skipped)?
            }
            Token::VariationStart if draft.nesting == PGN_NESTING => {
                let cause = format!("variations are nested deeper than the limit of {PGN_NESTING}");
                return Err(Error::at(self.path, line, cause));
            }
            Token::VariationStart => {
                draft.nesting += 1;
                None
            }
            Token::VariationEnd if draft.nesting == 0 => {
                Some("a \")\" closes no variation".to_owned())
            }
            Token::VariationEnd => {
                draft.nesting -= 1;
                None
            }
            _ if draft.nesting > 0 => None,
            Token::MoveNumber(number) => draft.take_number(number, starts_line),
            Token::Move(san) => draft.play(san),
            Token::Result(score) => {
                draft.game.score_after_moves = score;
                draft.game.is_forfeited |= is_forfeit(comment);
                return self.finish_game();
            }
        };
        if let Some(cause) = fault {
            self.spoil(line, &cause);
        }
        Ok(())
    }

    fn spoil(&mut self, line: usize, cause: &str) {
        let was_spoilt = |draft: &mut Draft| std::mem::replace(&mut draft.is_spoilt, true);
        if !self.draft.as_mut().is_some_and(was_spoilt) {
            self.skipped.skip(self.path, line, cause);
        }
    }

    fn abandon_comment(&mut self, lexer: &mut Lexer) -> Result<()> {
        let Some(line) = lexer.open_comment.take() else {
            return Ok(());
        };
        self.spoil(line, "the game has a comment that is never closed");
        self.finish_game()
    }

    fn finish_game(&mut self) -> Result<()> {
        let Some(draft) = self.draft.take().filter(|draft| !draft.is_spoilt) else {
            return Ok(());
        };
        let cause = if draft.nesting > 0 {
            "the game has a variation that is never closed"
        } else if !draft.has_moves && !draft.has_fen {
            "the game has neither moves nor a FEN tag"
        } else {
            return (self.visit)(draft.game, self.skipped);
        };
        self.skipped.skip(self.path, draft.game.line, cause);
        Ok(())
    }
}

impl Draft {
    fn new(line: usize, end: Position) -> Self {
        let game = Game {
            line,
            positions: Vec::new(),
            end,
            score_in_tag: None,
            score_after_moves: None,
            is_forfeited: false,
        };
        Self {
            game,
            has_tags: false,
            has_numbers: false,
            has_event: false,
            has_fen: false,
            has_moves: false,
            nesting: 0,
            is_spoilt: false,
        }
    }

    /// Whether `token` belongs to the next game, although this one had no result.
    fn ends_before(&self, token: &Token, starts_line: bool) -> bool {
        match *token {
            Token::Tag { name, .. } => {
                self.has_moves
                    || (self.has_event && name == "Event")
                    || (self.has_fen && name == "FEN")
            }
            // Some number Black's first move as they do White's.
            Token::MoveNumber(1) => {
                self.has_moves
                    && self.nesting == 0
                    && (self.is_spoilt
                        || self.game.positions.len() != 1
                        || (starts_line && !self.has_tags))
            }
            _ => false,
        }
    }

    fn is_bare(&self) -> bool {
        self.has_moves && !self.has_tags && !self.has_numbers && self.nesting == 0
    }

    /// Gives the cause if the number counts the lines of a list, and not the moves of a game.
    fn take_number(&mut self, number: usize, starts_line: bool) -> Option<String> {
        self.has_numbers = true;
        let due = self.game.positions.len() / 2 + 1;
        (starts_line && !self.has_tags && number != due)
            .then(|| format!("the game has move number {number} where {due} is due"))
    }

    /// Gives the cause if the tag spoils the game.
    fn take_tag(
        &mut self,
        name: &str,
        value: &str,
        path: &Path,
        line: usize,
        skipped: &mut Skipped,
    ) -> Result<Option<String>> {
        let is = |tag: &str| name.eq_ignore_ascii_case(tag);
        self.has_tags = true;
        if is("Event") {
            self.has_event = true;
        } else if is("Termination") {
            self.game.is_forfeited = is_forfeit(value);
        } else if is("Result") {
            self.game.score_in_tag = score_of(value);
        } else if is("FEN") && !self.is_spoilt {
            self.has_fen = true;
            match epd::read(path, line, value, skipped)? {
                Some((position, _)) => self.game.end = position,
                None => self.is_spoilt = true,
            }
        } else if is("Variant") {
            let variant = value.to_lowercase();
            if ["960", "fischer", "frc"]
                .iter()
                .any(|name| variant.contains(name))
            {
                skipped.is_chess960 = true;
            } else if !["", "standard", "normal", "chess", "from position"]
                .contains(&variant.as_str())
            {
                return Ok(Some(format!(
                    "the game is {}, not standard chess",
                    quoted(value)
                )));
            }
        }
        Ok(None)
    }

    /// Gives the cause if the move spoils the game.
    fn play(&mut self, san: &str) -> Option<String> {
        self.has_moves = true;
        if self.is_spoilt {
            return None;
        }
        let Game { positions, end, .. } = &mut self.game;
        if positions.len() == GAME_PLIES {
            return Some(format!(
                "the game is longer than the limit of {GAME_PLIES} half-moves"
            ));
        }
        let Some(chosen) = end.parse_san(san) else {
            let (san, number) = (quoted(san), end.fullmove_number());
            return Some(format!(
                "the game has an illegal or ambiguous move, {san}, at move {number}"
            ));
        };
        positions.push(end.clone());
        end.play(chosen);
        None
    }
}
