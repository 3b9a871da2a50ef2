//! The answers to `bench`, `perft` and `eval`, on the command line and in UCI.

use crate::bench::bench;
use crate::eval::{Trace, declared_terms};
use crate::position::{Color, Position};
use crate::weights::Weights;

pub(crate) fn depth_up_to(most: u32, text: &str) -> Result<u32, String> {
    (text.parse().ok().filter(|depth| *depth <= most))
        .ok_or_else(|| format!("the depth must be a whole number from 0 to {most}, not \"{text}\""))
}

/// The line that OpenBench reads.
pub(crate) fn bench_report() -> String {
    let result = bench();
    let speed = result.nodes as f64 / result.elapsed.as_secs_f64();
    format!("{} nodes {speed:.0} nps", result.nodes)
}

/// The count below each move, and then the total.
pub(crate) fn perft_report(position: &Position, depth: &str) -> Result<String, String> {
    let Some(below) = depth_up_to(20, depth)?.checked_sub(1) else {
        return Ok("1".into());
    };
    let (mut text, mut total) = (String::new(), 0);
    for mv in position.legal_moves() {
        let count = position.after(mv).perft(below);
        text += &format!("{}: {count}\n", position.uci(mv));
        total += count;
    }
    Ok(format!("{text}{total}"))
}

/// What each term adds for White in each phase, and the total.
pub(crate) fn eval_report(weights: &Weights, position: &Position) -> String {
    let (trace, terms) = (Trace::of(position), declared_terms());
    let mut rows: Vec<(&str, [i32; 2])> = Vec::new();
    for &(term, count) in &trace.counts {
        let term = usize::from(term);
        let worth = [0, 1].map(|phase| weights.values()[2 * term + phase] * i32::from(count));
        // The squares of one piece share a row.
        let name = &terms[term].0;
        let name = name
            .match_indices('.')
            .nth(1)
            .map_or(&name[..], |(at, _)| &name[..at]);
        match rows.last_mut() {
            Some((last, sum)) if *last == name => *sum = [sum[0] + worth[0], sum[1] + worth[1]],
            _ => rows.push((name, worth)),
        }
    }
    let total = [0, 1].map(|phase| rows.iter().map(|(_, worth)| worth[phase]).sum());
    rows.push(("total", total));

    let mut text = format!(
        "{:<30}{:>11}{:>9}{:>9}\n",
        "term", "middlegame", "endgame", "blended"
    );
    let [early, late] = trace.shares;
    for (name, [middlegame, endgame]) in rows {
        let blended = f64::from(middlegame) * early + f64::from(endgame) * late;
        text += &format!("{name:<30}{middlegame:>11}{endgame:>9}{blended:>9.1}\n");
    }
    let for_white = match position.side_to_move() {
        Color::White => weights.evaluate(position),
        Color::Black => -weights.evaluate(position),
    };
    text += &format!("{:<30}{early:>11.3}{late:>9.3}\n", "share of each phase");
    text + &format!("evaluation {for_white} cp for White")
}
