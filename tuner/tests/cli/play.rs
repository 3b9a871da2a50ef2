//! Limits, thresholds and working folders.

use serde_json::json;

use crate::common::{Desk, assert_has, mock};

#[test]
fn each_side_has_its_own_limit_and_folder() {
    let desk = Desk::new();
    desk.write("a/keep", "");
    desk.write("b/keep", "");
    let both = format!(
        "match \"uci:{0}\" \"uci:{0}\" --games 2 --no-preflight",
        mock("log=log")
    );
    desk.ok(&format!(
        "{both} --folder-a a --folder-b b --movetime 7 --limit-b tc=1:30+1 --pgn games.pgn"
    ));
    let limits = |log: &str| {
        let log = desk.read(log);
        [
            " go movetime 7\n",
            " go wtime 90000 btime 90000 winc 1000 binc 1000\n",
            " go wtime",
        ]
        .map(|go| log.contains(go))
    };
    assert_eq!(
        [limits("a/log"), limits("b/log")],
        [[true, false, false], [false, true, true]]
    );
    assert_has(
        &desk.read("games.pgn"),
        &[
            "[WhiteTimeControl \"0.007/move\"]\n[BlackTimeControl \"90+1\"]",
            "[WhiteTimeControl \"90+1\"]",
        ],
    );
    desk.refuses(&format!("{both} --limit-a nodes=5"), &["only one side"]);
    desk.refuses(&format!("{both} --folder-a c"), &["no folder c"]);
    desk.refuses("match default default --folder-a a", &["the embedded one"]);
}

#[test]
fn thresholds_decide_which_games_are_adjudicated() {
    let desk = Desk::new();
    let endings = |flags: &str| {
        desk.json(&format!(
            "match default default --nodes 50 --games 8 {flags}"
        ))["endings"]
            .clone()
    };
    assert_eq!(endings("--draw 0,1,5000"), json!({ "adjudicated-draw": 8 }));
    assert_eq!(
        endings("--resign 1,1 --draw off"),
        json!({ "adjudicated-win": 8 })
    );
    assert_eq!(
        endings("--resign off --draw off"),
        endings("--adjudicate off")
    );
    desk.refuses(
        "match default default --adjudicate off --resign 3,400",
        &["would do nothing"],
    );
}

#[test]
fn a_run_keeps_its_time_a_move_and_its_thresholds() {
    let desk = Desk::new();
    desk.write("tune.toml", "[play]\nnodes = 5\ndraw = '0,1,5000'");
    desk.ok("tune tune.toml --movetime 1 --resign 3,400 --games 150 --out run --pgn games.pgn");
    assert_has(
        &desk.read("run/config.toml"),
        &[
            "[play]\nmovetime = 1\n",
            "resign = \"3,400\"",
            "draw = \"0,1,5000\"",
        ],
    );
    let games = desk.read("games.pgn");
    // Only a capture or a pawn move puts the draw off.
    assert_has(&games, &["[PlyCount \"2\"]"]);
    assert_eq!(
        games.matches("-draw}").count(),
        games.matches("[Event ").count()
    );
    assert_has(&games, &["[TimeControl \"0.001/move\"]"]);
    desk.write("tune.toml", "[play]\n\nresign = '400'");
    desk.refuses("tune tune.toml", &["tune.toml:3", "MOVES,CP"]);
}

#[test]
fn an_engine_is_tested_on_a_clock_unless_a_limit_is_named() {
    let [slow, fast] = ["on-a-clock=-900", "on-a-clock=900"].map(mock);
    let result = Desk::new().json(&format!("match \"uci:{slow}\" \"uci:{fast}\" --games 2"));
    assert_eq!(
        [&result["limit"], &result["losses"]],
        [&json!("tc=10+0.1"), &json!(2)]
    );
}
