//! The `highlander-engine` command line.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use crate::bench::opening_positions;
use crate::book::Book;
use crate::compare::{Level, measure};
use crate::position::Position;
use crate::reports::{bench_report, depth_up_to, eval_report, perft_report};
use crate::uci::run_uci;
use crate::weights::Weights;

const USAGE: &str = "\
Usage: highlander-engine [COMMAND]

With no command it speaks UCI.

Commands:
  bench                     search fixed positions; print nodes and nodes a second
  perft DEPTH [FEN]         count the legal move sequences of a length
  eval [FEN]                print the evaluation's terms by game phase
  compare [DEPTH [BOOK]]    show what each search idea saves; BOOK is a Polyglot file";

/// Runs the `highlander-engine` command.
pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let arguments: Vec<_> = arguments
        .iter()
        .map(|word| word.to_string_lossy())
        .collect();
    let words: Vec<&str> = arguments.iter().map(|word| &**word).collect();
    let answer = match words[..] {
        [] | ["uci"] => {
            run_uci();
            return ExitCode::SUCCESS;
        }
        ["help" | "--help" | "-h"] | [_, "--help" | "-h"] => Ok(USAGE.into()),
        ["--version" | "-V"] => Ok(format!("highlander-engine {}", env!("CARGO_PKG_VERSION"))),
        ["bench"] => Ok(bench_report()),
        ["perft", depth, ref fen @ ..] => position(fen).and_then(|at| perft_report(&at, depth)),
        ["eval", ref fen @ ..] => position(fen).map(|at| eval_report(&Weights::default(), &at)),
        ["compare"] => comparison("4", None),
        ["compare", depth] => comparison(depth, None),
        ["compare", depth, book] => comparison(depth, Some(book)),
        _ => Err(format!(
            "cannot make sense of `{}`\n\n{USAGE}",
            words.join(" ")
        )),
    };
    match answer.map(|text| writeln!(std::io::stdout(), "{text}")) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(_)) => ExitCode::FAILURE,
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::from(2)
        }
    }
}

fn position(fen: &[&str]) -> Result<Position, String> {
    match fen {
        [] | ["startpos"] => Ok(Position::start()),
        _ => Position::from_fen(&fen.join(" ")).map_err(|error| format!("bad FEN: {error}")),
    }
}

fn comparison(depth: &str, book: Option<&str>) -> Result<String, String> {
    let depth = depth_up_to(7, depth)?;
    let book = book.map(|path| Book::open(Path::new(path))).transpose()?;
    let positions = opening_positions();
    let mut text = format!(
        "{} positions at depth {depth}\n{:<22}{:>13}{:>13}{:>10}{:>17}",
        positions.len(),
        "search",
        "nodes",
        "leaves",
        "ms",
        "same as minimax"
    );
    let mut truth = None;
    for (level, name) in Level::ALL {
        if level == Level::Book && book.is_none() {
            text += &format!("\n{name:<22}give a Polyglot file after the depth");
            continue;
        }
        let effort = measure(level, &positions, depth, book.as_ref());
        let truth = truth.get_or_insert_with(|| effort.scores.clone());
        let same = (truth.iter().zip(&effort.scores))
            .filter(|(a, b)| a == b)
            .count();
        let agreement = format!("{same} of {}", effort.scores.iter().flatten().count());
        let (nodes, leaves, time) = (
            effort.nodes,
            effort.leaves,
            effort.elapsed.as_secs_f64() * 1e3,
        );
        text += &format!("\n{name:<22}{nodes:>13}{leaves:>13}{time:>10.1}{agreement:>17}");
    }
    Ok(text)
}
