//! A time control, as users write it.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(super) const LONGEST_CLOCK_SECONDS: f64 = 86_400.0;

/// A clock, written `[MOVES/]SECONDS[+INCREMENT]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct TimeControl {
    /// The base time is given again after this many moves.
    pub moves: Option<u32>,
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    pub fn scaled(self, factor: f64) -> Self {
        Self {
            base: self.base.mul_f64(factor),
            increment: self.increment.mul_f64(factor),
            ..self
        }
    }
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let text = text.trim().trim_start_matches("tc=");
            let (moves, clock) = text.split_once('/').unwrap_or(("inf", text));
            // To cutechess, both of these mean the whole game.
            let moves = match moves.trim().to_lowercase().as_str() {
                "inf" | "0" => None,
                moves => Some(moves.parse().ok().filter(|&moves: &u32| moves > 0)?),
            };
            let (base, increment) = clock.split_once('+').unwrap_or((clock, "0"));
            let base = span(base).filter(|base| base.as_millis() > 0)?;
            Some(Self {
                moves,
                base,
                increment: span(increment)?,
            })
        };
        parse().ok_or_else(|| format!("\"{text}\" is not a time control; write seconds and an increment, as in 1+0.01, 40/60 or 1:30+1"))
    }
}

/// Seconds, `[HOURS:]MINUTES:SECONDS`, or a number with a unit.
fn span(text: &str) -> Option<Duration> {
    let text = text.trim().to_lowercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "" | "s" | "sec" => 1.0,
        _ if number.contains(':') => return None,
        "ms" => 0.001,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => return None,
    };
    let mut total = 0.0;
    for (place, part) in number.splitn(3, ':').enumerate() {
        let part: f64 = part.trim().parse().ok()?;
        if part.is_sign_negative() || (place > 0 && part >= 60.0) {
            return None;
        }
        total = 60.0 * total + part;
    }
    (total * unit <= LONGEST_CLOCK_SECONDS).then(|| Duration::from_secs_f64(total * unit))
}

impl TryFrom<String> for TimeControl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> Self {
        let moves = control
            .moves
            .map(|moves| format!("{moves}/"))
            .unwrap_or_default();
        // Whole microseconds print without the noise of binary fractions.
        let seconds = |span: Duration| (span.as_secs_f64() * 1e6).round() / 1e6;
        format!(
            "{moves}{}+{}",
            seconds(control.base),
            seconds(control.increment)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_in_seconds() {
        let control: TimeControl = "40/1.5+0.01".parse().unwrap();
        assert_eq!(control.moves, Some(40));
        assert_eq!(
            (control.base.as_millis(), control.increment.as_millis()),
            (1500, 10)
        );
        assert_eq!(String::from(control), "40/1.5+0.01");
    }

    #[test]
    fn time_controls_are_read_as_other_tools_write_them() {
        for (text, meant) in [
            ("1:30+1", "90+1"),
            ("40/1:00:00", "40/3600+0"),
            ("10.0+0.10s", "10+0.1"),
            ("10s + 100ms", "10+0.1"),
            ("2min+1s", "120+1"),
            ("inf/10+0.1", "10+0.1"),
            ("0/60", "60+0"),
            ("tc=INF/1:00", "60+0"),
        ] {
            assert_eq!(String::from(text.parse::<TimeControl>().unwrap()), meant);
        }
    }

    #[test]
    fn senseless_time_controls_are_refused() {
        for text in [
            "", "0+1", "-1+0", "nan", "1+inf", "-1/60", "inf", "inf/inf", "1+", "1e300", "1,5+0",
            "1:75", "1:-5", "1:30m", "10x", "s", "1:2:3:4",
        ] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
