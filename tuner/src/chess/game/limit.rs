//! How long a player may think.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::time_control::LONGEST_CLOCK_SECONDS;
use super::{DrawRule, ResignRule, ScoreScale, TimeControl};

/// The limit of every move in a game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Limit {
    Nodes(u64),
    Depth(u32),
    MoveTime(Duration),
    Clock(TimeControl),
}

impl Limit {
    /// Whether the same opening gives the same game.
    pub fn is_deterministic(self) -> bool {
        matches!(self, Self::Nodes(_) | Self::Depth(_))
    }

    /// Refuses a limit that no game can be played at.
    pub fn checked(self) -> Result<Self, String> {
        match self {
            Self::Nodes(0) => Err("nodes must be at least 1".to_owned()),
            Self::Depth(0 | 101..) => Err("depth must be from 1 to 100".to_owned()),
            Self::MoveTime(time)
                if time.is_zero() || time.as_secs_f64() > LONGEST_CLOCK_SECONDS =>
            {
                Err("movetime must be from 1 to 86400000 milliseconds".to_owned())
            }
            _ => Ok(self),
        }
    }

    /// The form that it is parsed from: `nodes=N`, `depth=N`, `movetime=MS` or `tc=10+0.1`.
    pub fn spec(self) -> String {
        match self {
            Self::Nodes(nodes) => format!("nodes={nodes}"),
            Self::Depth(depth) => format!("depth={depth}"),
            Self::MoveTime(time) => format!("movetime={}", time.as_millis()),
            Self::Clock(control) => format!("tc={}", String::from(control)),
        }
    }

    /// Reads what `Display` wrote.
    pub fn from_words(words: &str) -> Option<Self> {
        let spec = match words.split(' ').collect::<Vec<_>>()[..] {
            [nodes, "nodes", ..] => format!("nodes={nodes}"),
            [time, "ms", ..] => format!("movetime={time}"),
            ["depth", depth] => format!("depth={depth}"),
            [_, "clock", _, control] => format!("tc={control}"),
            _ => return None,
        };
        spec.parse().ok()
    }

    /// The flag that asks for this limit.
    pub fn flag(self) -> String {
        format!("--{}", self.spec().replace('=', " "))
    }

    /// The limit on a machine that takes `factor` times as long.
    pub fn scaled(self, factor: f64) -> Self {
        match self {
            Self::MoveTime(time) => {
                Self::MoveTime(time.mul_f64(factor).max(Duration::from_millis(1)))
            }
            Self::Clock(control) => Self::Clock(control.scaled(factor)),
            _ => self,
        }
    }

    /// The limit of a game's first move.
    pub fn first_go(self) -> Go {
        match self {
            Self::Nodes(nodes) => Go::Nodes(nodes),
            Self::Depth(depth) => Go::Depth(depth),
            Self::MoveTime(time) => Go::MoveTime(time),
            Self::Clock(control) => Go::Clock {
                own: control.base,
                other: control.base,
                increment: control.increment,
                other_increment: control.increment,
                moves_to_go: control.moves,
            },
        }
    }
}

impl FromStr for Limit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, amount) = text.split_once('=').unwrap_or((text, ""));
        let amount = amount.trim();
        let limit = match kind.trim().to_lowercase().as_str() {
            "nodes" => amount.parse().ok().map(Self::Nodes),
            "depth" => amount.parse().ok().map(Self::Depth),
            "movetime" => (amount.parse().ok().map(Duration::from_millis)).map(Self::MoveTime),
            "tc" => Some(Self::Clock(amount.parse()?)),
            _ => None,
        };
        let forms = "nodes=N, depth=N, movetime=MS or tc=10+0.1";
        (limit.ok_or_else(|| format!("\"{text}\" is not a limit; write {forms}"))?).checked()
    }
}

/// In words, for messages.
impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nodes(nodes) => write!(out, "{nodes} nodes a move"),
            Self::Depth(depth) => write!(out, "depth {depth}"),
            Self::MoveTime(time) => write!(out, "{} ms a move", time.as_millis()),
            Self::Clock(control) => write!(out, "a clock of {}", String::from(*control)),
        }
    }
}

/// The conditions of a game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub limit: Limit,
    /// The second player's limit, if it has another.
    #[serde(default)]
    pub second_limit: Option<Limit>,
    pub adjudicate: bool,
    #[serde(default)]
    pub resign: ResignRule,
    #[serde(default)]
    pub draw: DrawRule,
    /// For a game of tuning that may be cut short.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut: Option<ScoreScale>,
}

impl Rules {
    /// One limit for both players, and the usual adjudication.
    pub fn new(limit: Limit) -> Self {
        Self {
            limit,
            second_limit: None,
            adjudicate: true,
            resign: ResignRule::default(),
            draw: DrawRule::default(),
            cut: None,
        }
    }

    /// The first player's limit and the second's.
    pub fn limits(self) -> [Limit; 2] {
        [self.limit, self.second_limit.unwrap_or(self.limit)]
    }

    /// The rules with the second player first.
    pub fn swapped(self) -> Self {
        let [first, second] = self.limits();
        Self {
            limit: second,
            second_limit: self.second_limit.and(Some(first)),
            ..self
        }
    }

    /// The limit or limits in words.
    pub fn describe_limits(self) -> String {
        match self.limits() {
            [first, second] if first == second => first.to_string(),
            [first, second] => format!("{first} against {second}"),
        }
    }
}

/// The limit of one search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Go {
    Nodes(u64),
    Depth(u32),
    MoveTime(Duration),
    Clock {
        own: Duration,
        other: Duration,
        increment: Duration,
        other_increment: Duration,
        moves_to_go: Option<u32>,
    },
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_prints_as_it_is_parsed() {
        for (text, flag) in [
            ("nodes=4000", "--nodes 4000"),
            ("depth=3", "--depth 3"),
            ("movetime=50", "--movetime 50"),
            ("tc=40/10+0.1", "--tc 40/10+0.1"),
        ] {
            let limit: Limit = text.parse().unwrap();
            assert_eq!(Limit::from_words(&limit.to_string()), Some(limit));
            assert_eq!([limit.spec(), limit.flag()], [text, flag]);
        }
        for text in [
            "4000",
            "nodes",
            "nodes=0",
            "depth=101",
            "movetime=0",
            "movetime=0.5",
            "st=1",
        ] {
            assert!(text.parse::<Limit>().is_err(), "{text}");
        }
    }
}
