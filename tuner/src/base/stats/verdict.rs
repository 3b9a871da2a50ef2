//! When a match is over, whether it proves a gain, and the error budget that proofs share.

use serde::{Deserialize, Serialize};

use super::{Sprt, Tally, normal_quantile};

/// The first proof passes when its 95% interval lies above zero.
const FIRST_RISK: f64 = 0.025;

/// A run's own proof is looked at so many times, and not before so many rounds.
const LOOKS: u64 = 8;
const FIRST_LOOK: u64 = 100;
/// A lead of so many standard errors ends it. All looks together add 0.02% to its risk.
const CLEAR_GAIN: f64 = 4.0;
/// But games go on until the gain is known to within so many Elo.
const WIDEST_ERROR: f64 = 50.0;
/// It also ends with a lead that could not pass, even if the rest were played at this many standard errors more.
const BEST_HOPE: f64 = 1.645;

/// The chance of a false `improved` that proof number `attempt` may take. Over any number of
/// attempts these sum to 2.71%, so trying often cannot buy a verdict.
pub(crate) fn risk(attempt: u32) -> f64 {
    FIRST_RISK / f64::from(attempt.max(1)).powi(4)
}

/// The rounds at which a proof of at most `most`, that has `played` so many, is next looked at.
pub(crate) fn next_look(played: u64, most: u64) -> u64 {
    let looks = (1..LOOKS).map(|look| look * most / LOOKS);
    looks
        .filter(|&at| at >= FIRST_LOOK)
        .find(|&at| at > played)
        .unwrap_or(most)
}

/// Whether the rest of `most` rounds would not change the verdict. To give up adds no risk.
pub(crate) fn is_settled(tally: &Tally, most: u64) -> bool {
    let (lead, done) = (tally.significance(), tally.rounds() as f64 / most as f64);
    let at_best = lead * done.sqrt() + (lead + BEST_HOPE) * (1.0 - done) / done.sqrt();
    let is_vague = matches!(tally, Tally::Pairs(_)) && tally.lead().error > WIDEST_ERROR;
    // A lead above zero is played out, since further games can be added to it.
    (lead >= CLEAR_GAIN && !is_vague)
        || (lead <= 0.0 && at_best < normal_quantile(1.0 - FIRST_RISK))
}

/// When a match ends.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Length {
    Pairs(u64),
    Sprt(Sprt),
}

impl Length {
    /// The rounds to play next, `most` at most; none once the match is over.
    pub fn next_part(self, tally: &Tally, most: u64) -> Option<u64> {
        let left = self
            .most_pairs()
            .unwrap_or(u64::MAX)
            .saturating_sub(tally.rounds());
        (left > 0 && self.decision(tally).is_none()).then(|| most.min(left))
    }

    /// None for a sequential test that plays for as long as it takes.
    pub fn most_pairs(self) -> Option<u64> {
        match self {
            Self::Pairs(pairs) => Some(pairs),
            Self::Sprt(test) => test.most_pairs,
        }
    }

    /// Whether a sequential test has accepted H1, once it has accepted either hypothesis.
    pub fn decision(self, tally: &Tally) -> Option<bool> {
        match (self, tally) {
            (Self::Sprt(test), Tally::Pairs(pairs)) => test.decision(pairs),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Improved,
    Unproven,
}

impl Verdict {
    /// The verdict of a finished proof that may be wrong with chance `risk`.
    pub fn of(tally: &Tally, length: Length, risk: f64) -> Self {
        let shows_gain = tally.interval(risk)[0] > 0.0;
        Self::from(match length {
            Length::Pairs(_) => shows_gain,
            // Passing a test, which may have been one against a loss, shows no gain by itself.
            Length::Sprt(_) => shows_gain && length.decision(tally) == Some(true),
        })
    }
}

impl From<bool> for Verdict {
    fn from(is_proven: bool) -> Self {
        if is_proven {
            Self::Improved
        } else {
            Self::Unproven
        }
    }
}

/// A finished match of the champion against the start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Proof {
    pub verdict: Verdict,
    /// Empty when the champion was still the start.
    pub tally: Tally,
    /// The chance of a false `improved` that this proof was allowed.
    pub risk: f64,
    /// The generation that bred the champion.
    pub generation: u64,
    /// The limit of its games, where that was not the run's own.
    pub limit: Option<String>,
}

impl Proof {
    pub fn is_won(&self) -> bool {
        self.verdict == Verdict::Improved
    }

    /// Whether the interval that had to lie above zero does.
    pub fn shows_gain(&self) -> bool {
        self.interval().is_some_and(|[low, _]| low > 0.0)
    }

    /// Whether it shows the champion weaker than the start.
    pub fn refutes(&self) -> bool {
        self.tally.rounds() > 0 && self.tally.interval(risk(1))[1] < 0.0
    }

    /// The interval that had to lie above zero; none if no game was played.
    pub fn interval(&self) -> Option<[f64; 2]> {
        (self.tally.rounds() > 0).then(|| self.tally.interval(self.risk))
    }
}
