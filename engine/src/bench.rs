//! A fixed search whose node count fingerprints the engine, and whose speed measures the machine.

use std::time::{Duration, Instant};

use crate::position::Position;
use crate::search::{Limits, Searcher};
use crate::weights::Weights;

const DEPTH: u32 = 13;
const PLIES_BETWEEN_POSITIONS: usize = 20;
/// Nodes a move in the games that supply the positions.
const GAME_NODES: u64 = 1000;
const OPENINGS: [&str; 4] = [
    "e4 e5 Nf3 Nc6 Bb5 a6",
    "d4 Nf6 c4 g6 Nc3 Bg7",
    "e4 c5 Nf3 d6 d4 cxd4",
    "d4 d5 c4 e6 Nc3 Nf6",
];

/// The work that [`bench()`] did, and the time it took.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BenchResult {
    /// The same on every machine.
    pub nodes: u64,
    /// The time spent searching.
    pub elapsed: Duration,
}

/// Searches positions from every stage of the game to a fixed depth, with the default weights. It
/// takes about a second.
pub fn bench() -> BenchResult {
    let mut searcher = Searcher::new(&Weights::default());
    let positions = positions(&mut searcher);
    searcher.allocate_hash();
    let started = Instant::now();
    let search = |position| {
        searcher.new_game();
        searcher.search(position, &[], &Limits::depth(DEPTH)).nodes
    };
    BenchResult {
        nodes: positions.iter().map(search).sum(),
        elapsed: started.elapsed(),
    }
}

/// Positions at even intervals in the engine's own games, so that the mix of phases is that of play.
fn positions(searcher: &mut Searcher) -> Vec<Position> {
    let mut positions = Vec::new();
    for opening in OPENINGS {
        let (mut position, mut history) = (Position::start(), Vec::new());
        let mut opening = opening.split(' ');
        for ply in 0..120 {
            let next = match opening.next() {
                Some(san) => position.parse_san(san),
                None => {
                    (searcher.search(&position, &history, &Limits::nodes(GAME_NODES))).best_move
                }
            };
            let Some(mv) = next else { break };
            if ply % PLIES_BETWEEN_POSITIONS == PLIES_BETWEEN_POSITIONS / 2 {
                positions.push(position.clone());
            }
            history.push(position.key());
            position.play(mv);
        }
    }
    positions
}

/// The start of a game and the end of each opening, which a book may know, and then middlegames.
pub(crate) fn opening_positions() -> Vec<Position> {
    let line = |moves: &str| {
        let play = |position: Position, san| position.parse_san(san).map(|mv| position.after(mv));
        (moves.split_whitespace().try_fold(Position::start(), play)).expect("the line is legal")
    };
    let sequels = [
        "Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Na5 Bc2 c5 d4 Qc7",
        "e4 d6 Nf3 O-O Be2 e5 O-O Nc6 d5 Ne7 Ne1 Nd7 Be3 f5 f3 f4",
        "Nxd4 Nf6 Nc3 g6 Be3 Bg7 f3 O-O Qd2 Nc6 Bc4 Bd7 O-O-O Rc8 Bb3 Ne5",
        "Bg5 Be7 e3 O-O Nf3 Nbd7 Rc1 c6 Bd3 dxc4 Bxc4 Nd5 Bxe7 Qxe7 O-O Nxc3",
    ];
    let middlegames = (OPENINGS.iter().zip(sequels))
        .map(|(opening, sequel)| line(&format!("{opening} {sequel}")));
    ([""]
        .into_iter()
        .chain(OPENINGS)
        .map(line)
        .chain(middlegames))
    .collect()
}
