//! Ends games whose result both players agree on. One alone is never believed, because a
//! mutated evaluation can claim anything.

use std::str::FromStr;

use highlander_engine::{Color, Position};
use serde::{Deserialize, Serialize};

use super::{Ending, Outcome};

const OFF: &str = "off";

/// A game is won once both players have scored it so for `moves` moves each. Written `MOVES,CP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct ResignRule {
    /// 0 when the rule is off.
    moves: u16,
    centipawns: u16,
}

/// From a move on, a game is drawn once both players have scored it level for `moves` moves each.
/// As in fastchess, the count starts again with a capture or a pawn move. Written `FROM_MOVE,MOVES,CP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct DrawRule {
    from_move: u16,
    /// 0 when the rule is off.
    moves: u16,
    centipawns: u16,
}

impl Default for ResignRule {
    fn default() -> Self {
        Self {
            moves: 3,
            centipawns: 600,
        }
    }
}

impl Default for DrawRule {
    fn default() -> Self {
        Self {
            from_move: 34,
            moves: 8,
            centipawns: 20,
        }
    }
}

/// All zeros for "off".
fn numbers<const COUNT: usize>(text: &str) -> Option<[u16; COUNT]> {
    if text.trim().eq_ignore_ascii_case(OFF) {
        return Some([0; COUNT]);
    }
    let numbers = text
        .split(',')
        .map(|number| number.trim().parse::<u16>().ok());
    numbers.collect::<Option<Vec<u16>>>()?.try_into().ok()
}

impl FromStr for ResignRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match numbers(text) {
            Some([moves @ 0, centipawns] | [moves, centipawns @ 1..=u16::MAX]) => {
                Ok(Self { moves, centipawns })
            }
            _ => Err(format!(
                "\"{text}\" is not a resign rule; write MOVES,CP as in 3,400, with CP above 0, or off"
            )),
        }
    }
}

impl FromStr for DrawRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [from_move, moves, centipawns] = numbers(text).ok_or_else(|| {
            format!("\"{text}\" is not a draw rule; write FROM_MOVE,MOVES,CP as in 40,8,10, or off")
        })?;
        Ok(Self {
            from_move,
            moves,
            centipawns,
        })
    }
}

impl TryFrom<String> for ResignRule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl TryFrom<String> for DrawRule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ResignRule> for String {
    fn from(rule: ResignRule) -> Self {
        match rule.moves {
            0 => OFF.to_owned(),
            moves => format!("{moves},{}", rule.centipawns),
        }
    }
}

impl From<DrawRule> for String {
    fn from(rule: DrawRule) -> Self {
        match rule.moves {
            0 => OFF.to_owned(),
            moves => format!("{},{moves},{}", rule.from_move, rule.centipawns),
        }
    }
}

#[derive(Default)]
pub(super) struct Adjudicator {
    resign: ResignRule,
    draw: DrawRule,
    /// Half-moves in a row with a won score: positive for White, negative for Black.
    won_plies: i32,
    level_plies: u32,
}

impl Adjudicator {
    pub fn new(resign: ResignRule, draw: DrawRule) -> Self {
        Self {
            resign,
            draw,
            ..Self::default()
        }
    }

    /// Takes the score with which the move to `reached` was made.
    pub fn hear(&mut self, score: Option<i32>, reached: &Position) -> Option<Outcome> {
        let (resign, draw, mover) = (self.resign, self.draw, !reached.side_to_move());
        let is_enough = |plies: u32, moves: u16| moves > 0 && plies >= 2 * u32::from(moves);
        let for_white = score.map(|score| if mover == Color::White { score } else { -score });
        self.won_plies = match for_white {
            Some(score) if score >= resign.centipawns.into() => self.won_plies.max(0) + 1,
            Some(score) if -score >= resign.centipawns.into() => self.won_plies.min(0) - 1,
            _ => 0,
        };
        if reached.halfmove_clock() == 0 {
            self.level_plies = 0;
        }
        let is_level = score.is_some_and(|score| score.abs() <= draw.centipawns.into());
        self.level_plies = if is_level { self.level_plies + 1 } else { 0 };

        if is_enough(self.won_plies.unsigned_abs(), resign.moves) {
            let winner = if self.won_plies > 0 {
                Color::White
            } else {
                Color::Black
            };
            return Some(Outcome {
                winner: Some(winner),
                ending: Ending::AdjudicatedWin,
            });
        }
        (is_enough(self.level_plies, draw.moves)
            && reached.fullmove_number() > draw.from_move.into())
        .then_some(Outcome::draw(Ending::AdjudicatedDraw))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The move and result at which steady scores end a game.
    fn verdict(white: Option<i32>, black: Option<i32>) -> Option<(u32, &'static str)> {
        verdict_under(["3,600", "34,8,20"], white, black)
    }

    fn verdict_under(
        [resign, draw]: [&str; 2],
        white: Option<i32>,
        black: Option<i32>,
    ) -> Option<(u32, &'static str)> {
        verdict_with_captures([resign, draw], [white, black], &[])
    }

    /// White captures in the moves with these numbers.
    fn verdict_with_captures(
        [resign, draw]: [&str; 2],
        [white, black]: [Option<i32>; 2],
        captures: &[u32],
    ) -> Option<(u32, &'static str)> {
        let mut judge = Adjudicator::new(resign.parse().unwrap(), draw.parse().unwrap());
        let at = |rest| Position::from_fen(&format!("r3k3/8/8/8/8/8/8/4K2R {rest}")).unwrap();
        (1..100).find_map(|number| {
            let clock = u32::from(!captures.contains(&number));
            let end = (judge.hear(white, &at(format!("b - - {clock} {number}"))))
                .or_else(|| judge.hear(black, &at(format!("w - - 1 {}", number + 1))));
            end.map(|end| (number, end.result()))
        })
    }

    #[test]
    fn a_capture_starts_the_count_of_a_draw_again_and_not_that_of_a_win() {
        let end = |scores, at| verdict_with_captures(["3,600", "34,8,20"], scores, at);
        assert_eq!(end([Some(0); 2], &[30, 36]), Some((43, "1/2-1/2")));
        assert_eq!(end([Some(700), Some(-700)], &[2]), Some((3, "1-0")));
    }

    #[test]
    fn agreement_ends_a_game() {
        assert_eq!(verdict(Some(-700), Some(650)), Some((3, "0-1")));
        assert_eq!(verdict(Some(5), Some(-20)), Some((34, "1/2-1/2")));
    }

    #[test]
    fn each_rule_takes_its_own_thresholds_or_is_off() {
        let (won, level) = ((Some(400), Some(-400)), (Some(10), Some(-10)));
        for (rules, (white, black), end) in [
            (["5,400", "off"], won, Some((5, "1-0"))),
            (["5,401", "off"], won, None),
            (["off", "40,8,10"], won, None),
            (["off", "40,8,10"], level, Some((40, "1/2-1/2"))),
            (["off", "0,8,10"], level, Some((8, "1/2-1/2"))),
            (["off", "40,8,9"], level, None),
            (["5,400", "off"], level, None),
        ] {
            assert_eq!(verdict_under(rules, white, black), end, "{rules:?}");
        }
        let usual: [String; 2] = [ResignRule::default().into(), DrawRule::default().into()];
        assert_eq!(usual, ["3,600", "34,8,20"]);
        for text in ["", "3", "3,0", "3,-400", "3,4.5", "3,400,1"] {
            assert!(text.parse::<ResignRule>().is_err(), "{text}");
        }
    }

    #[test]
    fn one_player_alone_is_not_believed() {
        assert_eq!(verdict(Some(900), Some(900)), None);
        assert_eq!(verdict(Some(900), Some(0)), None);
        assert_eq!(verdict(Some(0), None), None);
    }
}
