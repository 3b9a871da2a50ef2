//! Fitting a UCI engine, whose slopes are probed.

use highlander_engine::{Color, Position, Weights};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

use crate::common::{Desk, assert_has, mock};
use crate::overnight::story;

const FAR_OFF: &str = "'Knight Value (cp)=200,Queen Scale=0.8,Rook Root=190'";

/// Positions of random games, labelled as by the scripted engine with a knight of 340, a queen's
/// scale of 1.1 and a rook's root of 240.
fn true_labels() -> String {
    let mut values = Weights::default().values().to_vec();
    for (piece, value) in [("knight", 340), ("queen", 1100), ("rook", 24 * 24)] {
        for phase in ["mg", "eg"] {
            values[Weights::index_of(&format!("material.{piece}.{phase}")).unwrap()] = value;
        }
    }
    let weights = Weights::from_values(&values).unwrap();
    let (mut rng, mut text) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), String::new());
    for _ in 0..600 {
        let mut position = Position::start();
        for ply in 0..100 {
            let moves: Vec<_> = position.legal_moves().into_iter().collect();
            let Some(&chosen) = moves.choose(&mut rng) else {
                break;
            };
            position.play(chosen);
            let sign = if position.side_to_move() == Color::White {
                1
            } else {
                -1
            };
            let score = f64::from(sign * weights.evaluate(&position));
            if ply > 30 && ply % 5 == 0 {
                let label = 1.0 / (1.0 + libm::pow(10.0, -score / 800.0));
                text += &format!("{} [{label:.4}]\n", position.fen());
            }
        }
    }
    text
}

#[test]
fn known_weights_are_found_though_one_is_squared_and_one_is_cached() {
    let desk = Desk::new();
    desk.write("true.epd", true_labels());
    for (number, asks) in ["eval", "searchmoves", "searchmoves crash-in-probes"]
        .iter()
        .enumerate()
    {
        let engine = mock(&format!("rook-root stale-queen {asks}"));
        let ran = desk.ok(&format!(
            "texel true.epd --engine \"{engine}\" --start {FAR_OFF} --games 0 --output {number}.toml"
        ));
        assert_has(&(ran.out + &ran.err), &["Idle Bonus"]);
        let found = desk.json(&format!("export {number}.toml"));
        for (name, truth) in [
            ("Knight Value (cp)", 340.0),
            ("Queen Scale", 1.1),
            ("Rook Root", 240.0),
            ("Idle Bonus", 3.0),
        ] {
            let value = found[name].as_f64().unwrap();
            assert!((value / truth - 1.0).abs() < 0.04, "{asks}: {found}");
        }
    }
}

pub fn tune(habits: &str) -> String {
    let engine = mock(&format!("rook-root {habits}"));
    format!("tune run.toml --engine \"{engine}\" --start {FAR_OFF}")
}

pub const RUN: &str = "games = 400\nfitted_child = true\ncheckpoint_seconds = 0\n[play]\nnodes = 10\n[method]\nchildren = 6\n";

#[test]
fn a_run_says_which_weights_it_fits_and_resumes_exactly() {
    let (desk, tune) = (Desk::new(), tune("searchmoves"));
    desk.write("run.toml", RUN);
    let result = desk.json(&format!("{tune} --threads 1 --out calm"));
    let fitted = ["Knight Value (cp)", "Queen Scale", "Rook Root"];
    assert_eq!(result["probes"]["evaluation"], serde_json::json!(fitted));
    assert!(story(&desk, "calm").iter().any(|one| one["event"] == "fit"));
    assert!(desk.kill_and_resume(&tune, 10, 900) > 0);
    assert_eq!(desk.weights("calm"), desk.weights("killed"));
    assert_eq!(story(&desk, "calm"), story(&desk, "killed"));
}

#[test]
fn a_run_that_has_lost_its_positions_fits_to_new_ones() {
    let desk = Desk::new();
    desk.write("run.toml", RUN);
    let before = desk.json(&format!("{} --out run", tune("searchmoves")));
    for file in std::fs::read_dir(desk.path("run/checkpoints")).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|one| one == "bin") {
            std::fs::remove_file(path).unwrap();
        }
    }
    let after = desk.json("resume run --games 800");
    assert!(after["probes"]["count"].as_u64() > before["probes"]["count"].as_u64());
    assert!(after["probes"]["objection"].is_null(), "{after}");
}

#[test]
fn an_engine_without_scores_costs_little_and_the_run_says_so() {
    let desk = Desk::new();
    desk.write("run.toml", RUN);
    let ran = desk.ok(&format!("{} --json", tune("no-score")));
    assert_has(&ran.err, &["no score"]);
    let result: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert!(result["probes"]["cost"].as_f64().unwrap() < 0.05 * 400.0);
}

/// Fits the knight to positions of Chess960.
fn fit_knight(desk: &Desk, habits: &str) -> String {
    let line = |number: usize| {
        let (ours, theirs) = (
            ["8", "N7", "N6N"][number % 3],
            ["8", "n7", "n6n"][number / 3 % 3],
        );
        let label = 0.5 + 0.2 * ((number % 3) as f64 - (number / 3 % 3) as f64);
        format!("1r3kr1/pppppppp/{theirs}/8/8/{ours}/PPPPPPPP/1R3KR1 w GBgb - 0 12 [{label:.1}]\n")
    };
    desk.write("data.epd", (0..27).map(line).collect::<String>());
    desk.write(
        "options",
        "option name UCI_Chess960 type check default false",
    );
    let engine = mock(&format!("declares=options strict-960 log=log {habits}"));
    format!("texel data.epd --engine \"{engine}\" --only 'Knight*' --depth 1 --games 0 --threads 1")
}

#[test]
fn probes_turn_chess960_on_and_ask_once_in_a_way_that_is_refused() {
    let desk = Desk::new();
    let ran = desk.ok(&fit_knight(&desk, "refuses-searchmoves"));
    assert!(!ran.err.contains("failed"), "{}", ran.err);
    assert_eq!(desk.read("log").matches("searchmoves").count(), 1);
}

#[test]
fn an_engine_that_dies_at_any_stage_gives_no_fit() {
    let desk = Desk::new();
    desk.ok(&fit_knight(&desk, "searchmoves dies-after=1e9"));
    let probes = desk.read("log").matches("probed").count();
    for most in [probes / 10, probes * 6 / 10, probes - 20] {
        let desk = Desk::new();
        let command = fit_knight(&desk, &format!("searchmoves dies-after={most}"));
        desk.refuses(&command, &["cannot be fitted", "crash"]);
        assert!(!desk.path("results/texel-001.toml").exists());
    }
}
