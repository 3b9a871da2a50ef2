//! Format 1 of checkpoints and journals. A field may be added with a default; any other change
//! needs a new format and a migration. Each strategy has stored types of its own, with versions.

mod convert;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::stats;
use crate::chess::{arena, game, openings, probing, uci};
use crate::texel::slopes;
use crate::{method, objective, regression};
pub(super) use convert::Stored;
use convert::{plain, stored};

/// What a run depends on outside its folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprints {
    pub book: Option<u32>,
    pub engine: Option<u32>,
    /// A command's program, or a fit's data.
    pub function: Option<u32>,
    /// How the embedded engine plays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub embedded: Option<u32>,
}

/// Which of the positions beside the checkpoints belong to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PositionRange {
    pub first: u64,
    pub end: u64,
    pub checksum: u32,
}

/// How much of evaluations.csv belongs to a checkpoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TableMark {
    pub bytes: u64,
    pub checksum: u32,
    /// The rows before this byte came from a program that has changed since.
    pub current_from: u64,
}

plain!(Fingerprints, PositionRange, TableMark);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
pub(super) struct Pentanomial([u64; 5]);

impl Stored for Pentanomial {
    type Working = stats::Pentanomial;

    fn store(working: Self::Working) -> Self {
        Self(working.0)
    }

    fn load(self) -> Self::Working {
        stats::Pentanomial(self.0)
    }
}

stored!(struct Checkpoint for super::checkpoint::Checkpoint {
    config: String,
    start_name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    home: Option<String>,
    fingerprints: Fingerprints,
    journal_bytes: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pgn: Option<GameFileMark>,
    positions: PositionRange,
    #[serde(default, skip_serializing_if = "is_default")]
    slopes: PositionRange,
    #[serde(default, skip_serializing_if = "is_default")]
    evaluations: TableMark,
    snapshot: Snapshot,
});
stored!(struct GameFileMark for arena::GameFileMark { bytes: u64, pairs: u64, });
stored!(struct Snapshot for method::Snapshot {
    #[serde(rename = "ledger")]
    state: RunState,
    strategy: serde_json::Value,
    objective: ObjectiveState,
    #[serde(rename = "scoreboard")]
    counters: Counters,
});

stored!(#[derive(Default)] #[serde(default)] struct RunState for method::RunState {
    generations: u64,
    kicks: u64,
    #[serde(skip_serializing_if = "is_default")]
    idle: u64,
    spent: Spent,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cheap_games: Vec<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probing: Option<Probing>,
    spent_on_challenges: u64,
    spent_when_proved: Spent,
    pace: f64,
    progress: f64,
    #[serde(rename = "leg")]
    period: BudgetPeriod,
    champion: Champion,
    challenged_at: u64,
    duel: Option<Duel>,
    attempts: u32,
    proofs: Vec<Proof>,
    #[serde(skip_serializing_if = "Option::is_none")]
    open_proof: Option<OpenProof>,
    best: Vec<f64>,
    finished: bool,
    crosstable: Crosstable,
    next_path_point: u64,
});
stored!(#[derive(Default)] struct Spent for method::Spent {
    count: u64, seconds: f64, #[serde(default, skip_serializing_if = "is_default")] extra: i64,
});
stored!(struct Probing for method::Probing {
    survey: Option<Survey>, objection: Option<String>, acting: Vec<usize>, probes: u64, nodes: u64,
    game_nodes: u64, row_nodes: u64, share: f64, rounds: u64, due_at: f64, next_position: u64,
    round: Option<Round>,
});
stored!(struct Round for method::Round {
    positions: [u64; 2], rows: usize, first_row: u64, jobs_done: usize, earlier_nodes: u64, ends_at: f64,
});
stored!(struct Survey for slopes::Survey { style: Style, tolerance: f32, steps: f64, });
stored!(struct Style for probing::Style { query: Query, keeps_process: bool, });
stored!(enum Query for uci::Query { EvalForWhite, EvalForMover, OneMove, AllMoves, });
stored!(#[derive(Default)] struct BudgetPeriod for method::BudgetPeriod {
    start: Spent, start_progress: f64, challenges: u32, fits: u32,
});
stored!(#[derive(Default)] struct Champion for method::Champion {
    values: Vec<f64>, generation: u64, cycle: u64, standing: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    error: Option<f64>,
});
stored!(#[derive(Default)] struct Crosstable for method::Crosstable {
    points: Vec<Vec<f64>>, parent: Option<usize>,
});
stored!(struct Duel for method::Duel {
    kind: DuelKind, sides: [Vec<f64>; 2], rounds: u64, tally: Tally, ends_cycle: bool,
});
stored!(enum DuelKind for method::DuelKind { Challenge, Trial, Proof, });
stored!(struct Proof for method::Proof {
    verdict: Verdict, tally: Tally, risk: f64, generation: u64, limit: Option<String>,
});
stored!(struct OpenProof for method::OpenProof { conditions: String, tally: Tally, });
stored!(enum Verdict for stats::Verdict { Improved, Unproven, });
stored!(enum Tally for stats::Tally { Pairs(pairs: Pentanomial), Differences(all: Differences), });
stored!(struct Differences for stats::Differences { count: u64, sum: f64, squares: f64, });

stored!(#[serde(untagged)] enum ObjectiveState for objective::ObjectiveState {
    Tournament(state: TournamentState), Measured(state: MeasuredState),
});
stored!(struct TournamentState for objective::TournamentState {
    tuning: Dealt,
    proofs: BTreeMap<String, Dealt>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    proof_openings: Vec<u64>,
    games: u64,
});
stored!(struct Dealt for openings::Dealt { since: u64, count: u64, });
stored!(struct MeasuredState for objective::MeasuredState {
    evaluations: u64, failures_in_a_row: u32, last_sound: Option<Vec<f64>>, widest_gap: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ordinary: Vec<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    luck_moves: Option<bool>,
});

stored!(#[derive(Default)] #[serde(default)] struct Counters for objective::Counters {
    endings: BTreeMap<String, u64>,
    faults: BTreeMap<String, u64>,
    draws: u64,
    nodes: u64,
    extended_openings: u64,
    workers: Vec<WorkerRate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    measurements: Vec<Measurement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fit: Option<Fit>,
});
stored!(struct WorkerRate for arena::WorkerRate { name: String, games: u64, games_per_second: f64, });
stored!(struct Measurement for objective::Measurement { values: Vec<f64>, mean: f64, count: u64, });
stored!(struct Fit for regression::Fit {
    rss: f64, r_squared: Option<f64>, degrees_of_freedom: usize, standard_errors: Vec<Option<f64>>,
    plot: Plot,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more_plots: Vec<Plot>,
    #[serde(default)]
    correlations: Vec<Vec<Option<f64>>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    outliers: Vec<usize>,
});
stored!(struct Plot for regression::Plot {
    response: String, variable: Option<String>, points: Vec<[f64; 3]>, curve: Vec<[f64; 2]>,
    #[serde(default)]
    band: Vec<[f64; 3]>,
});

stored!(struct Entry for method::Entry {
    generations: u64, count: u64, seconds: f64, #[serde(flatten)] event: Event,
});
stored!(#[serde(tag = "event")] enum Event for method::Event {
    Generation {
        mutation_size: f64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        believed_gain: Option<f64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        parent: Option<Vec<f64>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        value: Option<f64>,
    },
    Challenge { tally: Tally, crowned: bool, standing: f64, },
    Kick,
    Fit { tally: Tally, adopted: bool, },
    Survey { acting: usize, objection: Option<String>, },
    Proof(proof: Proof),
});

stored!(struct SavedMatch for super::SavedMatch {
    sides: [Side; 2], rules: Rules, book: Option<PathBuf>, book_fingerprint: u32, seed: u64, length: Length,
    pgn: Option<(PathBuf, [String; 2])>, result: MatchResult, #[serde(default)] home: Option<String>,
});
stored!(struct Side for super::Side {
    name: String, command: Option<String>, folder: Option<PathBuf>, options: Vec<(String, String)>,
    weights: Vec<(String, f64)>, timeout_seconds: f64, fingerprint: Option<u32>,
});
stored!(struct MatchResult for super::MatchResult {
    pairs: Pentanomial, games: [u64; 3], counters: Counters, seconds: f64, path: Vec<Pentanomial>,
    pgn: Option<GameFileMark>,
});
stored!(struct Rules for game::Rules {
    limit: Limit, second_limit: Option<Limit>, adjudicate: bool, resign: game::ResignRule, draw: game::DrawRule,
});
stored!(enum Limit for game::Limit {
    Nodes(nodes: u64), Depth(depth: u32), MoveTime(time: Duration), Clock(control: game::TimeControl),
});
stored!(enum Length for stats::Length { Pairs(pairs: u64), Sprt(test: Sprt), });
stored!(struct Sprt for stats::Sprt {
    elo0: f64, elo1: f64, model: SprtModel, risk: f64, miss: f64, most_pairs: Option<u64>,
});
stored!(enum SprtModel for stats::SprtModel { Normalized, Logistic, });
// The first three are written as in a config.
plain!(
    game::ResignRule,
    game::DrawRule,
    game::TimeControl,
    Duration,
    PathBuf
);
plain!((String, String), (String, f64), (PathBuf, [String; 2]));
