//! Tuning for a target, and going on from an earlier run.

use crate::common::{Desk, assert_has, mock};
use crate::overnight::story;

const TARGET: &str =
    "tune --start material --only 'mobility.*' --target nodes=900 --nodes 20 --games 1200";

#[test]
fn the_verdict_is_at_the_target_and_a_fit_is_tried_at_the_cheaper_limit() {
    let desk = Desk::new();
    desk.write(
        "run.toml",
        "checkpoint_seconds = 0\n[method]\nchildren = 4\n",
    );
    let result = desk.json(&format!("{TARGET} run.toml --out calm"));
    assert_eq!(result["limit"], "nodes=900");
    let games = |limit: &str| result["games_by_limit"][limit].as_u64().unwrap();
    assert!(
        games("nodes=20") > 0 && games("nodes=900") < 1200,
        "{result}"
    );
    assert_eq!(result["games"], games("nodes=20") + games("nodes=900"));

    assert!(result["elo_low"].as_f64() < result["elo_high"].as_f64());
    // No generation at the target has to be played for the first positions.
    let mut events = story(&desk, "calm")
        .into_iter()
        .filter(|one| one["event"].is_string());
    assert_eq!(events.next().unwrap()["event"], "fit");

    desk.ok(&format!("{TARGET} run.toml --threads 30 --out wide"));
    assert_eq!(desk.weights("calm"), desk.weights("wide"));
    assert!(desk.kill_and_resume(&format!("{TARGET} run.toml"), 8, 500) > 0);
    assert_eq!(desk.weights("calm"), desk.weights("killed"));
    assert_eq!(story(&desk, "calm"), story(&desk, "killed"));
}

#[test]
fn a_limit_above_the_target_is_refused() {
    let words = ["costs more than the target"];
    Desk::new().refuses("tune --target nodes=100 --nodes 5000", &words);
}

#[test]
fn a_later_run_starts_at_the_champion_and_is_proven_against_the_first_start() {
    let desk = Desk::new();
    let flags = "--only 'material.queen.*' --nodes 100 --fitted-child off";
    let start = "material.queen.mg=400,material.queen.eg=400";
    let first = desk.json(&format!(
        "tune --start {start} {flags} --games 2000 --out a"
    ));
    assert_eq!(first["verdict"], "improved");
    let later = desk.json("tune --from a --only 'material.rook.*' --games 800 --out b");
    assert_eq!(later["limit"], "nodes=100");
    let [then, now] = ["a", "b"].map(|run| desk.json(&format!("export {run} --candidate")));
    assert_eq!(then["material.queen.mg"], now["material.queen.mg"]);
    let config: toml::Table = desk.read("b/config.toml").parse().unwrap();
    assert_eq!(config["baseline"]["material.queen.mg"], 400.into());
}

#[test]
fn a_later_run_does_without_an_option_that_is_gone() {
    let desk = Desk::new();
    let tune = |habits: &str, flags: &str| {
        let engine = mock(habits);
        desk.ok(&format!(
            "tune --engine \"{engine}\" --depth 1 --games 140 --fitted-child off {flags}"
        ))
    };
    tune("rook-root", "--out a");
    let later = tune("", "--from a --out b");
    assert_has(&later.err, &["\"Rook Root\" of the earlier run is gone"]);
    assert!(!desk.read("b/candidate.toml").contains("Rook Root"));
}

#[test]
fn with_no_limit_an_engine_is_tuned_on_a_clock_that_it_can_play_and_told_that_its_budget_is_small()
{
    let desk = Desk::new();
    let ran = desk.ok(&format!(
        "tune --engine \"{}\" --games 40 --out run",
        mock("moveless-in-a-second")
    ));
    assert_has(
        &ran.err,
        &[
            "target  a clock of 2+0.02",
            "check   a clock of",
            "--games 8000",
        ],
    );
    assert_has(
        &desk.read("run/config.toml"),
        &["target = \"tc=", "[check]"],
    );
}
