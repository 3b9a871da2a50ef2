//! A match in words.

use super::progress::{self, Fact};
use crate::base::stats::{Length, Pentanomial};
use crate::run::store::MatchResult;

/// As in "+3.1 ± 4.0 Elo, LLR 1.20 (-2.94, 2.94)".
pub(crate) fn standing(pairs: &Pentanomial, length: Length) -> String {
    let elo = pairs.elo();
    let mut text = format!("{:+.1} ± {:.1} Elo", elo.value, elo.error);
    if let Length::Sprt(test) = length {
        let (lower, upper) = test.bounds();
        text += &format!(", LLR {:.2} ({lower:.2}, {upper:.2})", test.llr(pairs));
    }
    text
}

pub(crate) fn facts(result: &MatchResult, length: Length) -> Vec<Fact> {
    let ([losses, draws, wins], pairs) = (result.games, result.pairs);
    let (games, normalized) = (2 * pairs.pairs(), pairs.normalized_elo());
    if games == 0 {
        return vec![("games", "none yet".to_owned())];
    }
    let (share, superiority) = (100.0 * pairs.mean(), 100.0 * pairs.los());
    let mut facts = vec![
        (
            "games",
            format!("{games}: {wins} won, {draws} drawn, {losses} lost ({share:.1}%)"),
        ),
        ("pentanomial", format!("{:?}", pairs.0)),
        (
            "normalized",
            format!(
                "{:+.1} ± {:.1} Elo; likelihood of superiority {superiority:.1}%",
                normalized.value, normalized.error
            ),
        ),
        (
            "speed",
            format!("{:.1} games/s", games as f64 / result.seconds),
        ),
    ];
    facts.extend(
        result
            .counters
            .faults
            .summary()
            .map(|faults| ("faults", faults)),
    );
    facts.extend(progress::workers(&result.counters).map(|workers| ("workers", workers)));
    match (length, result.decision(length)) {
        (_, Some(hypothesis)) => facts.push(("SPRT", format!("{hypothesis} accepted"))),
        (Length::Sprt(_), None) if result.is_finished(length) => {
            facts.push(("SPRT", "undecided at the most games".to_owned()))
        }
        _ => {}
    }
    facts
}

/// The counts along the way, a row each.
pub(crate) fn csv(result: &MatchResult, length: Length) -> String {
    let row = |pairs: &Pentanomial| {
        let llr = match length {
            Length::Sprt(test) => test.llr(pairs).to_string(),
            Length::Pairs(_) => String::new(),
        };
        format!(
            "{},{},{},{llr}\n",
            2 * pairs.pairs(),
            pairs.elo().value,
            pairs.elo().error
        )
    };
    let rows: String = path(result).map(row).collect();
    format!("games,elo,elo_error,llr\n{rows}")
}

/// The counts along the way, up to the last.
pub(super) fn path(result: &MatchResult) -> impl Iterator<Item = &Pentanomial> + Clone {
    let earlier = result.path.iter().filter(|pairs| **pairs != result.pairs);
    earlier.chain(Some(&result.pairs).filter(|pairs| pairs.pairs() > 0))
}
