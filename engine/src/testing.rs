//! What the unit tests share.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Position, Weights};

/// Dense with castling, en passant, pins and promotions; with its published perft count at depth 4.
pub const TRICKY: [(&str, u64); 5] = [
    (
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
        197_281,
    ),
    (
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
        4_085_603,
    ),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 43_238),
    (
        "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -",
        422_333,
    ),
    (
        "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -",
        2_103_487,
    ),
];

pub fn at(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

/// A file under `../shared/public`, beside the workspace.
pub fn public(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../shared/public")
        .join(name)
}

/// Settings for a property test that is the same on every run.
pub fn seeded(cases: u32) -> Config {
    let mut config = Config::with_cases(cases);
    (config.rng_seed, config.failure_persistence) = (RngSeed::Fixed(1), None);
    config
}

/// A start of double Fischer random, thinned out so that castling comes soon.
fn shuffled(white: u32, black: u32) -> Position {
    let fen = format!(
        "{:#}",
        cozy_chess::Board::double_chess960_startpos(white, black)
    );
    let (board, rest) = fen.split_once(' ').unwrap();
    let board = board.replace(['n', 'N', 'b', 'B'], "1");
    at(&format!("{board} {rest}"))
}

/// The end of a random game, of standard chess or of Chess960.
pub fn any_position() -> impl Strategy<Value = Position> {
    let start = prop_oneof![
        (0..TRICKY.len()).prop_map(|index| at(TRICKY[index].0)),
        (0..960u32, 0..960u32).prop_map(|(white, black)| shuffled(white, black)),
    ];
    (start, prop::collection::vec(0..1000usize, 0..90)).prop_map(|(start, choices)| {
        choices.iter().fold(start, |position, choice| {
            let moves = position.legal_moves();
            match moves.get(choice % moves.len().max(1)) {
                Some(&mv) => position.after(mv),
                None => position,
            }
        })
    })
}

/// Half of the values are on a bound.
pub fn any_weights() -> impl Strategy<Value = Weights> {
    prop::collection::vec(-500..1500, Weights::specs().len()).prop_map(|thousandths| {
        let values: Vec<i32> = (Weights::specs().iter().zip(thousandths))
            .map(|(spec, part)| spec.min + (spec.max - spec.min) * i32::clamp(part, 0, 1000) / 1000)
            .collect();
        Weights::from_values(&values).unwrap()
    })
}
