//! A program written against the first release, which names every public item with its type.
//! It must compile for good: add to it, and change nothing.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use highlander::{Error, Optimizer, Optimum};
use highlander_engine::weight_file::{self, Entry, ParseError};
use highlander_engine::{
    BenchResult, Color, DecodeError, FenError, Limits, Move, Position, SearchResult, Searcher,
    Trace, WeightSpec, Weights, WeightsError,
};

fn plain<T: Clone + Debug + Send + Sync>() {}
fn comparable<T: Clone + Debug + PartialEq + Send + Sync>() {}
fn equal<T: Clone + Debug + Eq + Send + Sync>() {}
fn key<T: Copy + Debug + Eq + Hash + Send + Sync>() {}
fn error<T: StdError + Clone + Send + Sync + 'static>() {}
fn text<T: Display>() {}
fn copied<T: Copy + Debug>() {}
fn usual<T: Default + Send>() {}

#[test]
fn the_optimizer_of_the_first_release_works() {
    let _: fn() -> ExitCode = highlander::main;
    let _: fn(Optimizer, &str, f64, RangeInclusive<f64>) -> Optimizer = Optimizer::real;
    let _: fn(Optimizer, &str, i32, RangeInclusive<i32>) -> Optimizer = Optimizer::integer;
    let _: fn(Optimizer, PathBuf) -> Optimizer = Optimizer::folder;
    let _ = [
        plain::<Optimizer>,
        usual::<Optimizer>,
        comparable::<Optimum>,
        error::<Error>,
    ];

    let line = || {
        Optimizer::new()
            .integer("n", 0, -9..=9)
            .seed(2_u64)
            .noisy(false)
    };
    let small = || line().evaluations(200_u64).threads(1_usize);
    let least: Result<Optimum, Error> = small().minimize(|v: &[f64]| (v[0] - 4.0).abs());
    let Optimum {
        values,
        score,
        improved,
        evaluations,
        ..
    } = least.unwrap();
    assert_eq!((values, score, improved), (vec![4.0], Some(0.0), true));
    assert!(evaluations <= 200_u64);
    assert_eq!(small().maximize(|v| v[0]).unwrap().values, [9.0]);
}

#[test]
fn the_positions_of_the_first_release_work() {
    let _: [fn(&Position) -> bool; 4] = [
        Position::in_check,
        Position::has_legal_move,
        Position::is_quiet,
        Position::is_insufficient_material,
    ];
    let _: [fn(&Position) -> u32; 2] = [Position::halfmove_clock, Position::fullmove_number];
    let _: [fn(&Position) -> String; 2] = [Position::fen, Position::epd];
    let _: [fn(&Position, Move) -> String; 2] = [Position::uci, Position::san];
    let _: fn(&Position, &str) -> Option<Move> = Position::parse_uci;
    let _: fn(&Position, Move) -> bool = Position::is_capture;
    let _: fn(&Position, Color) -> bool = Position::can_mate;
    let _: fn(&Position) -> Vec<Move> = Position::legal_moves;
    let _: fn(&Position) -> u64 = Position::key;
    let _: fn(&str) -> Result<(Position, bool), FenError> = Position::from_fen_repairing;
    let _ = [
        equal::<Position>,
        key::<Move>,
        text::<Move>,
        key::<Color>,
        equal::<FenError>,
        error::<FenError>,
    ];
    let _ = [FenError::Fields, FenError::Ranks, FenError::RankLength].map(|of| of(0_usize));
    let _ = [
        FenError::Side,
        FenError::Castling,
        FenError::EnPassant,
        FenError::Counter,
    ]
    .map(|of| of(String::new()));
    let _ = [
        FenError::Piece('x'),
        FenError::RightWithoutPieces,
        FenError::Chess960,
    ];
    let _ = [
        FenError::Kings(Color::White, 0_u32),
        FenError::TooManyPieces(!Color::White),
    ];
    let _ = [
        FenError::PawnOnBackRank,
        FenError::AdjacentKings,
        FenError::WaitingSideInCheck,
    ];

    let mut position = Position::start();
    position.play(position.parse_san("e4").unwrap());
    let (packed, side): ([u8; 32], Color) = (position.pack(), position.side_to_move());
    assert_eq!(
        Position::unpack(&packed),
        Position::from_fen(&position.fen()).ok()
    );
    assert_eq!(side, Color::Black);
}

#[test]
fn the_search_and_the_weights_of_the_first_release_work() {
    let _: (fn(), fn() -> ExitCode) = (highlander_engine::run_uci, highlander_engine::main);
    let _: fn() -> BenchResult = highlander_engine::bench;
    let _ = |bench: BenchResult| -> (u64, Duration) { (bench.nodes, bench.elapsed) };
    let _: fn(u64) -> Limits = Limits::nodes;
    let _: fn(Duration) -> Limits = Limits::movetime;
    let _: fn(Duration, Duration, Option<u32>) -> Limits = Limits::clock;
    let _: fn(&[i32]) -> Result<Weights, WeightsError> = Weights::from_values;
    let _: fn(&Weights, &Position) -> i32 = Weights::evaluate;
    let _ = |Trace { counts, shares, .. }| -> (Vec<(u16, i16)>, [f64; 2]) { (counts, shares) };
    let _: fn(&Position) -> Trace = Trace::of;
    let _ = [
        copied::<BenchResult>,
        copied::<SearchResult>,
        equal::<SearchResult>,
        plain::<Limits>,
        usual::<Weights>,
        comparable::<Trace>,
    ];
    let _ = [
        equal::<Weights>,
        equal::<WeightSpec>,
        comparable::<WeightsError>,
        error::<WeightsError>,
    ];

    let spec: &'static WeightSpec = &Weights::specs()[0];
    let _ = [
        WeightsError::Count(0_usize),
        WeightsError::Value {
            spec,
            value: 0.5_f64,
        },
    ];
    let (range, weights): (RangeInclusive<i32>, _) = (spec.min..=spec.max, Weights::material());
    assert!(range.contains(&weights.values()[Weights::index_of(&spec.name).unwrap()]));
    let mut searcher = Searcher::new(&Weights::default());
    searcher.set_hash_megabytes(1_usize);
    searcher.set_weights(&weights);
    searcher.new_game();
    let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -").unwrap();
    let limits = Limits::depth(3_u32).or_until(Arc::new(AtomicBool::new(false)));
    let found: SearchResult = searcher.search(&position, &[0_u64], &limits);
    let _: (i32, u32, u64) = (found.score, found.depth, found.nodes);
    assert_eq!(
        (found.best_move, found.mate_in()),
        (position.parse_san("Ra8#"), Some(1_i32))
    );
}

#[test]
fn the_readers_of_the_first_release_work() {
    let _ = [DecodeError::Damaged(""), DecodeError::Binary(0_usize)];
    let _ = ParseError {
        line: 0_usize,
        cause: String::new(),
    };
    let _ = [
        equal::<DecodeError>,
        error::<DecodeError>,
        equal::<ParseError>,
        error::<ParseError>,
    ];
    let file: String = weight_file::write([("é", 2.5)]);
    let text: String = highlander_engine::decode_text(file.as_bytes()).unwrap();
    let entries: Result<Vec<Entry>, ParseError> = weight_file::parse(&text);
    let Entry { name, value, line } = entries.unwrap()[0].clone();
    assert_eq!((&*name, value, line), ("é", 2.5, text.lines().count()));
}
