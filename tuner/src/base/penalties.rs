//! Tells a penalty, such as 1e9 for values that are not allowed, from an ordinary score.

/// A penalty is worse than the ordinary scores by so many times their spread.
const GULF: f64 = 1000.0;
/// Their spread is taken to be at least this share of their size.
const LEAST_SPREAD: f64 = 0.01;
const FEWEST_ORDINARY: usize = 3;
const REMEMBERED: usize = 16;

/// Takes the penalties out of `values`, of which more is better. `ordinary` are the latest that
/// were none, and are brought up to date.
pub(crate) fn remove(values: &mut [Option<f64>], ordinary: &mut Vec<f64>) {
    let mut all: Vec<f64> = values.iter().flatten().chain(&*ordinary).copied().collect();
    all.sort_by(|a, b| b.total_cmp(a));
    let is_gulf = |&at: &usize| {
        let spread = (all[0] - all[at - 1]).max(LEAST_SPREAD * all[0].abs());
        all[0] > all[at - 1] && all[at - 1] - all[at] > GULF * spread
    };
    let first_penalty = (FEWEST_ORDINARY..all.len()).find(is_gulf).map(|at| all[at]);
    let is_penalty = |value: f64| Some(value) <= first_penalty;
    for value in values.iter_mut() {
        value.take_if(|value| is_penalty(*value));
    }
    ordinary.retain(|&value| !is_penalty(value));
    ordinary.extend(values.iter().flatten());
    ordinary.drain(..ordinary.len().saturating_sub(REMEMBERED));
}

#[test]
fn only_what_lies_beyond_a_gulf_is_a_penalty() {
    let mut ordinary = Vec::new();
    let mut first = [-61.0, -1e9, -58.5, -400.0, -1e9 - 3.0, -60.0].map(Some);
    remove(&mut first, &mut ordinary);
    assert_eq!(
        first.map(|value| value.is_some()),
        [true, false, true, true, false, true]
    );
    let mut second = [Some(-1e9), None];
    remove(&mut second, &mut ordinary);
    assert_eq!(second, [None; 2]);
    // Scores of 0 or 1 have a gulf too, and no spread to measure it by.
    let mut wins = [0.0, 0.0, 0.0, 0.0, -1.0].map(Some);
    remove(&mut wins, &mut Vec::new());
    assert_eq!(wins[4], Some(-1.0));
}
