//! More evidence for the same time: games that are cut short, and are read by their scores.
//!
//! A pair gives two outcomes. Its *score* is how far the expected result has moved, which is the
//! result itself in a whole game. Its *hint* is how much less the first player was surprised by later
//! scores than the second. The run's whole games set the scale of scores, and supply later positions.

#[cfg(test)]
mod tests;

use highlander_engine::Position;
use serde::{Deserialize, Serialize};

use super::strategy::Results;
use crate::chess::arena::{GameResult, LABEL_STEPS, PairResult};
use crate::chess::game::{Ending, ScoreScale};

/// The scales that are tried run from 20 centipawns up, each √2 times the last.
const SCALES: usize = 16;
/// Scores are of use once they have foretold so many games, with at most this share of the error of a coin.
const FEWEST_GAMES: f64 = 24.0;
const MOST_ERROR: f64 = 0.9;
/// The games over which the scale is averaged, and the pairs over which the deviations are.
const MEMORY: f64 = 400.0;
/// Outcomes are read on a steeper curve than the true one, so that a rare blunder counts for less.
const SHARPNESS: f64 = 2.0;
/// How much of what a score is held against comes from beyond the next ply.
const HORIZON: f64 = 0.6;
/// Every outcome is brought to the deviation of a pair's score, and cut off at so many of those.
const DEVIATION: f64 = 0.3;
const WILDEST: f64 = 2.5;
/// One short pair in so many begins at a later position, of which so many are kept. It must be open:
/// its expected score is within this of a half.
const LATER_EVERY: u64 = 3;
const LATER_POSITIONS: usize = 96;
const OPEN: f32 = 0.25;
/// The positions that a whole game is asked for.
pub(super) const POSITIONS_PER_GAME: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ShortGames {
    /// The squared error with which each scale has foretold results; that of a coin; and the games.
    errors: [f64; SCALES],
    coin: f64,
    games: f64,
    /// For short pairs and whole ones: their number, and the mean squares of their scores and hints.
    squares: [[f64; 3]; 2],
    /// In FEN, the newest last.
    later: Vec<String>,
    /// The short pairs that have begun.
    begun: u64,
}

fn scale(index: usize) -> ScoreScale {
    ScoreScale(20.0 * libm::exp2(index as f64 / 2.0))
}

fn result(game: &GameResult) -> f64 {
    f64::from(game.white_half_points) / 2.0
}

impl ShortGames {
    /// With its error.
    fn best_scale(&self) -> (ScoreScale, f64) {
        let best = (0..SCALES)
            .min_by(|&a, &b| self.errors[a].total_cmp(&self.errors[b]))
            .unwrap_or(0);
        (scale(best), self.errors[best])
    }

    /// None while the engine's scores are not known to foretell results.
    pub fn scale(&self) -> Option<ScoreScale> {
        let (scale, error) = self.best_scale();
        (self.games >= FEWEST_GAMES && error < MOST_ERROR * self.coin).then_some(scale)
    }

    /// Where the next short pair is to begin, if not at an opening.
    pub fn next_start(&mut self) -> Option<Position> {
        self.begun += 1;
        let turn = (self.begun.is_multiple_of(LATER_EVERY)).then_some(self.begun / LATER_EVERY)?;
        Position::from_fen(&self.later[turn.checked_rem(self.later.len() as u64)? as usize]).ok()
    }

    /// Learns from a game that was played to its end.
    pub fn hear_whole(&mut self, game: &GameResult) {
        if game.fault.is_some() || game.scores.is_empty() {
            return;
        }
        let kept = 1.0 - 1.0 / MEMORY;
        let scores = || game.scores.iter().step_by(3);
        for (index, error) in self.errors.iter_mut().enumerate() {
            let miss = |&score: &i32| (scale(index).expected(score) - result(game)).powi(2);
            *error = kept * *error + scores().map(miss).sum::<f64>();
        }
        self.coin = kept * self.coin + scores().len() as f64 * (result(game) - 0.5).powi(2);
        self.games += 1.0;
        // The first positions are those that short games reach by themselves.
        let is_open =
            |(_, label): &&([u8; 32], u8)| (f32::from(*label) / LABEL_STEPS - 0.5).abs() <= OPEN;
        let open: Vec<_> = game
            .positions
            .iter()
            .skip(game.positions.len() / 4)
            .filter(is_open)
            .collect();
        let chosen = [open.first(), open.last().filter(|_| open.len() > 1)]
            .into_iter()
            .flatten();
        self.later
            .extend(chosen.filter_map(|(packed, _)| Some(Position::unpack(packed)?.fen())));
        self.later
            .drain(..self.later.len().saturating_sub(LATER_POSITIONS));
    }

    /// The outcomes of a generation's pairs. Each comes with whether it could be cut short, and
    /// whether White moved first.
    pub fn read(&mut self, pairs: &[(PairResult, bool, bool)]) -> Results {
        // The whole games of this very generation may have shaken the scale by which its others were cut.
        let was_cut = pairs.iter().any(|(_, is_short, _)| *is_short);
        let Some(ScoreScale(scale)) = self.scale().or(was_cut.then(|| self.best_scale().0)) else {
            let is_result =
                |(pair, ..): &(PairResult, bool, bool)| f64::from(pair.half_points()) / 4.0;
            return Results::Pairs(pairs.iter().map(is_result).collect());
        };
        let mut outcomes = Vec::new();
        for (pair, is_short, white_began) in pairs {
            let [score, hint] = leads(pair, *white_began, ScoreScale(scale / SHARPNESS));
            let [count, scores, hints] = &mut self.squares[usize::from(!is_short)];
            *count = (*count + 1.0).min(MEMORY);
            *scores += (score * score - *scores) / *count;
            *hints += (hint * hint - *hints) / *count;
            // A forfeit is a surprise to the player that did nothing wrong.
            let has_fault = pair.0.iter().any(|game| game.fault.is_some());
            outcomes.push((usize::from(!is_short), [score, hint], has_fault));
        }
        let [scores, hints] = [0, 1].map(|channel| {
            let even = |(kind, leads, has_fault): &(usize, [f64; 2], bool)| {
                let channel = if *has_fault { 0 } else { channel };
                let deviation = self.squares[*kind][1 + channel].sqrt().max(1e-3);
                0.5 + DEVIATION * (leads[channel] / deviation).clamp(-WILDEST, WILDEST)
            };
            outcomes.iter().map(even).collect()
        });
        Results::Hinted { scores, hints }
    }
}

/// The first player's lead over both games, by the expected score at their ends and by surprise.
fn leads(pair: &PairResult, white_began: bool, scale: ScoreScale) -> [f64; 2] {
    let expected = pair
        .0
        .each_ref()
        .map(|game| Vec::from_iter(game.scores.iter().map(|&score| scale.expected(score))));
    let agreed = |two: Option<&[f64; 2]>| two.map_or(0.5, |[one, other]| one.midpoint(*other));
    // Both games begin alike, so what the first player then sees more of is only its optimism.
    let optimism = (agreed(expected[0].first_chunk()) - agreed(expected[1].first_chunk())) / 2.0;
    let mut leads = [0.0; 2];
    for ((game, expected), side) in pair.0.iter().zip(&expected).zip([1.0, -1.0]) {
        let is_cut = game.ending == Ending::CutShort;
        let end = if is_cut {
            agreed(expected.last_chunk())
        } else {
            result(game)
        };
        leads[0] += side * (end - 0.5) - f64::from(is_cut) * optimism;
        let mut later = end;
        for (ply, &own) in expected.iter().enumerate().rev() {
            let mover = if ply.is_multiple_of(2) == white_began {
                side
            } else {
                -side
            };
            leads[1] -= mover * (own - later).abs();
            later = HORIZON * later + (1.0 - HORIZON) * own;
        }
    }
    leads
}
