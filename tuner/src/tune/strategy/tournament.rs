//! Round robins, and who wins them.

use std::cmp::Ordering;

use super::{Generation, Results};

/// Every two of `players` meet `rounds` times.
pub(super) fn round_robin(players: usize, rounds: usize) -> Vec<(usize, usize)> {
    let round = (0..players).flat_map(|a| (0..a).map(move |b| (a, b)));
    (0..rounds).flat_map(|_| round.clone()).collect()
}

/// The score of each pairing. Where values were measured, the higher one wins outright.
pub(crate) fn scores(generation: &Generation, results: &Results) -> Vec<f64> {
    match results {
        Results::Pairs(scores) => scores.clone(),
        Results::Hinted { scores, hints } => (scores.iter().zip(hints))
            .map(|(score, hint)| score.midpoint(*hint))
            .collect(),
        Results::Values(values) => (generation.pairings.iter())
            .map(|&(a, b)| match values[a].partial_cmp(&values[b]) {
                Some(Ordering::Greater) => 1.0,
                Some(Ordering::Less) => 0.0,
                _ => 0.5,
            })
            .collect(),
    }
}

/// Each candidate's points, or its value.
pub(super) fn totals(generation: &Generation, results: &Results) -> Vec<f64> {
    match results {
        Results::Values(values) => values.clone(),
        Results::Pairs(_) | Results::Hinted { .. } => {
            let mut points = vec![0.0; generation.candidates.len()];
            for (&(a, b), score) in generation.pairings.iter().zip(scores(generation, results)) {
                points[a] += score;
                points[b] += 1.0 - score;
            }
            points
        }
    }
}

/// The highest total. The earlier candidate keeps a tie, and the parent comes first.
pub(super) fn survivor(totals: &[f64]) -> usize {
    (1..totals.len()).fold(0, |best, next| {
        if totals[next] > totals[best] {
            next
        } else {
            best
        }
    })
}
