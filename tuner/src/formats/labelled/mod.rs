//! Positions labelled with the result of their game, for Texel fitting.

mod columns;
mod fields;

use std::collections::BTreeSet;
use std::path::Path;

use highlander_engine::Position;

use super::limits::LABELLED_BYTES;
use super::lines::{self, Source};
use super::skipped::Skipped;
use super::{epd, pgn, text};
use crate::base::error::{Error, Result};
use columns::{Columns, Label};
use fields::{Fields, Header, is_unclosed, outline};

/// How many lines show which of their columns holds the results.
const SURVEYED_LINES: usize = 10_000;

const CUT_SHORT: &str = "the line seems to be cut short";

/// A position, and how its game ended.
#[derive(Clone, Debug)]
pub(crate) struct Labelled {
    pub position: Position,
    /// White's score, from 0 to 1.
    pub score: f64,
    /// Whether the score is known to be White's. A line of a file does not show it.
    pub is_of_game: bool,
    /// Counts the games of a file from 0. Lines count as one game while they have one score
    /// and their move numbers rise.
    pub game: u64,
}

/// Visits every labelled position in the order of the file, and gives the warnings.
pub(crate) fn read(path: &Path, visit: impl FnMut(Labelled)) -> Result<Vec<String>> {
    let mut skipped = Skipped::default();
    let mut output = Output {
        visit,
        positions: 0,
        games: 0,
        last: None,
    };
    lines::for_each_source(path, LABELLED_BYTES, |source| {
        output.last = None;
        if source.is_pgn {
            read_games(source, &mut output, &mut skipped)
        } else {
            read_lines(source, &mut output, &mut skipped)
        }
    })?;
    skipped.finish(path, output.positions, "labelled positions")
}

struct Output<Visit> {
    visit: Visit,
    positions: u64,
    games: u64,
    /// The score of the last line, and how far its game had come.
    last: Option<(f64, (u32, u8))>,
}

impl<Visit: FnMut(Labelled)> Output<Visit> {
    fn add(&mut self, position: Position, score: f64, is_of_game: bool) {
        self.positions += 1;
        let game = self.games - 1;
        (self.visit)(Labelled {
            position,
            score,
            is_of_game,
            game,
        });
    }

    fn add_line(
        &mut self,
        path: &Path,
        line: Line,
        columns: &Columns,
        skipped: &mut Skipped,
    ) -> Result<()> {
        let (number, position, fields) = line;
        match columns.label(&fields) {
            Label::Score(score) => {
                let time = (position.fullmove_number(), position.side_to_move() as u8);
                let goes_on =
                    (self.last).is_some_and(|(before, then)| before == score && then < time);
                self.last = Some((score, time));
                self.games += u64::from(!goes_on);
                self.add(position, score, false);
            }
            Label::Missing => skipped.skip(path, number, "the position has no result"),
            Label::Doubtful => skipped.skip(path, number, "either number could be the result"),
            Label::OtherScale(value) => {
                let cause = format!("the label {value} is not a score from 0 to 1");
                return Err(Error::at(path, number, cause).hint(
                    "give each game's result, as in `FEN [1.0]`, `FEN [0.5]` or `FEN [0.0]`",
                ));
            }
        }
        Ok(())
    }
}

/// A line's number, its position, and what follows that.
type Line = (usize, Position, Fields);

fn read_games(
    source: Source,
    output: &mut Output<impl FnMut(Labelled)>,
    skipped: &mut Skipped,
) -> Result<()> {
    let path = source.name.clone();
    pgn::for_each_game(source, skipped, |game, skipped| {
        match game.score() {
            Ok(score) => {
                output.games += 1;
                (game.positions.into_iter()).for_each(|position| output.add(position, score, true));
            }
            Err(cause) => skipped.skip(&path, game.line, cause),
        }
        Ok(())
    })
}

fn read_lines(
    source: Source,
    output: &mut Output<impl FnMut(Labelled)>,
    skipped: &mut Skipped,
) -> Result<()> {
    let path = source.name.clone();
    let (mut header, mut waiting, mut columns) = (None, Vec::new(), None);
    let survey = |lines: Vec<Line>, output: &mut Output<_>, skipped: &mut Skipped| {
        let columns = Columns::of(lines.iter().map(|line| &line.2));
        (columns.warnings()).for_each(|warning| skipped.warn(&path, warning));
        (lines.into_iter()).try_for_each(|line| output.add_line(&path, line, &columns, skipped))?;
        Ok::<_, Error>(columns)
    };
    // Each line is held back until it is known not to be the last.
    let (mut held, mut outlines) = (None, BTreeSet::new());
    let unended = source.for_each_line(|number, line| {
        let Some(line) = text::content(line) else {
            return Ok(());
        };
        if let Some(found) = Header::of(line) {
            header = Some(found);
            return Ok(());
        }
        let ordered = header.as_ref().map(|header| header.in_usual_order(line));
        let Some((position, rest)) =
            epd::read(&path, number, ordered.as_deref().unwrap_or(line), skipped)?
        else {
            return Ok(());
        };
        if is_unclosed(line) {
            skipped.skip(&path, number, CUT_SHORT);
            return Ok(());
        }
        let Some((line, ending)) = held.replace((
            (number, position, Fields::of(rest)),
            outline(ordered.as_deref().unwrap_or(line)),
        )) else {
            return Ok(());
        };
        if let Some(columns) = &columns {
            return output.add_line(&path, line, columns, skipped);
        }
        outlines.insert(ending);
        waiting.push(line);
        if waiting.len() == SURVEYED_LINES {
            columns = Some(survey(std::mem::take(&mut waiting), output, skipped)?);
        }
        Ok(())
    })?;
    // What is left of `0.5` or `1/2` is a label too.
    if let Some((line, ending)) = held {
        let is_start_of = |other: &String| other.len() > ending.len() && other.starts_with(&ending);
        if unended == Some(line.0) && outlines.iter().any(is_start_of) {
            skipped.skip(
                &path,
                line.0,
                format_args!("{CUT_SHORT}; if it is whole, add a line end"),
            );
        } else if let Some(columns) = &columns {
            output.add_line(&path, line, columns, skipped)?;
        } else {
            waiting.push(line);
        }
    }
    survey(waiting, output, skipped).map(drop)
}
