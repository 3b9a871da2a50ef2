//! Numbers and names as people read them.

use crate::base::span::Span;
use crate::base::stats::Lead;
use crate::plan::{BlackBox, Exact, Task};

/// The words that differ between the kinds of run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vocabulary {
    /// What the budget counts, in the plural.
    pub unit: &'static str,
    /// What is tuned, in the singular.
    pub weight: &'static str,
    /// What a function's value is called.
    pub score: &'static str,
    /// Whether gains are in Elo, or in a function's own unit.
    pub is_in_elo: bool,
}

/// An estimate with no larger error than this says something even when it is near zero.
const TELLING_ELO: f64 = 50.0;

impl Vocabulary {
    pub const CHESS: Self = Self {
        unit: "games",
        weight: "weight",
        score: "score",
        is_in_elo: true,
    };

    pub fn of(task: &Task) -> Self {
        let of_function = |score| Self {
            unit: task.unit(),
            weight: "parameter",
            score,
            is_in_elo: false,
        };
        match task {
            Task::Games(_) => Self::CHESS,
            Task::Noisy(_) | Task::Exact(Exact::Score(_)) => of_function("score"),
            Task::Exact(Exact::Fit(fit)) if fit.is_plain() => {
                of_function("residual sum of squares")
            }
            Task::Exact(Exact::Fit(_)) => of_function("loss"),
        }
    }

    /// As in "1,200 games".
    pub fn count(self, count: u64) -> String {
        counted(count, self.unit.trim_end_matches('s'))
    }

    /// As in "+12 ± 5 Elo".
    pub fn lead(self, lead: Lead) -> String {
        let decimals = decimals_for(lead.error);
        match self.is_in_elo {
            true => format!(
                "{} ± {:.decimals$} Elo",
                signed(lead.value, decimals),
                lead.error
            ),
            false => format!("{} ± {}", with_sign(lead.value), rounded(lead.error, 2)),
        }
    }

    /// A lead that is no verdict, unless its error drowns all that it could say.
    pub fn estimate(self, lead: Lead) -> Option<String> {
        (lead.value.abs() > lead.error || (self.is_in_elo && lead.error <= TELLING_ELO))
            .then(|| self.lead(lead))
    }

    /// As in "+7 to +17".
    pub fn interval(self, lead: Lead) -> String {
        let [low, high] = [-lead.error, lead.error].map(|side| match self.is_in_elo {
            true => signed(lead.value + side, decimals_for(lead.error)),
            false => with_sign(lead.value + side),
        });
        format!("{low} to {high}")
    }
}

/// As in "the lowest noisy score".
pub(crate) fn goal(function: &BlackBox, task: &Task) -> String {
    let direction = ["highest", "lowest"][usize::from(function.minimize)];
    let kind = if task.is_exact() { "exact" } else { "noisy" };
    format!("the {direction} {kind} score")
}

fn decimals_for(elo_error: f64) -> usize {
    usize::from(elo_error < 9.95)
}

/// With its sign, and without the minus that a small loss would keep when rounded to zero.
pub(crate) fn signed(value: f64, decimals: usize) -> String {
    let text = format!("{value:+.decimals$}");
    match text.bytes().any(|digit| matches!(digit, b'1'..=b'9')) {
        true => text,
        false => text.replace('-', "+"),
    }
}

/// A number of any size, with its sign.
pub(crate) fn with_sign(value: f64) -> String {
    let sign = if value > 0.0 { "+" } else { "" };
    format!("{sign}{}", rounded(value, 4))
}

/// A fitted value, with more digits than its standard error leaves in doubt.
pub(crate) fn beside_error(value: f64, error: Option<f64>) -> String {
    let needed = error.map_or(0.0, |error| libm::log10(value.abs() / error).ceil() + 2.0);
    let needed = if needed.is_finite() { needed } else { 0.0 };
    crate::formats::cells::significant(value, needed.clamp(9.0, 17.0) as usize)
}

/// A parameter's value.
pub(crate) fn number(value: f64) -> String {
    rounded(value, 6)
}

/// At most `digits` significant digits, though a whole part is kept whole.
pub(crate) fn rounded(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits - 1);
    let short: f64 = scientific.parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-4..1e12).contains(&size) => format!("{short:e}"),
        size if size >= 10f64.powi(digits as i32) => format!("{value:.0}"),
        _ => short.to_string(),
    }
}

/// As in "12,000".
pub(crate) fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// As in "1 kick" and "2 kicks".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count))
}

/// As in "3.2/s".
pub(crate) fn rate(per_second: f64) -> String {
    match per_second {
        100.0.. => format!("{}/s", grouped(per_second.round() as u64)),
        1.0.. => format!("{per_second:.1}/s"),
        _ => format!("{}/s", rounded(per_second, 2)),
    }
}

/// A length of time, no more exact than it is worth reading.
pub(crate) fn duration(seconds: f64) -> String {
    match seconds {
        600.0.. => Span((seconds / 60.0).round() * 60.0).to_string(),
        1.0.. => Span(seconds).to_string(),
        _ => "under 1s".to_owned(),
    }
}

/// The first few of `names`, and how many more there are.
pub(crate) fn some_of(names: &[&str]) -> String {
    const SHOWN: usize = 5;
    match names.split_at_checked(SHOWN) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}
