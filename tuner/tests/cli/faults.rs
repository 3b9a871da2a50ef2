//! Engines that fail in a game.

use serde_json::{Value, json};

#[cfg(unix)]
use crate::common::wait_until;
use crate::common::{Desk, assert_has, mock};

/// One pair of the mock against the embedded engine: the result, and the warnings.
fn pair(habits: &str, flags: &str) -> (Value, String) {
    let ran = Desk::new().ok(&format!(
        "match \"uci:{}\" default --games 2 {flags} --json",
        mock(habits)
    ));
    (serde_json::from_str(&ran.out).unwrap(), ran.err)
}

#[test]
fn each_kind_of_fault_is_told_apart_and_loses_the_game() {
    for (habits, limit, kind, cause) in [
        (
            "crash",
            "--depth 1",
            "crash",
            "! assertion failed: knights are too dear",
        ),
        ("flood", "--depth 1", "crash", "a line of more than"),
        ("illegal", "--depth 1", "illegal-move", "< bestmove a1a1"),
        ("late=1300", "--tc 1+0", "time-loss", "ms on its clock"),
        ("stall", "--tc 1+0", "stall", "no answer to `go`"),
    ] {
        let (result, log) = pair(habits, limit);
        assert_eq!(
            (&result["faults"], &result["losses"]),
            (&json!({ kind: 2 }), &json!(2)),
            "{habits}: {log}"
        );
        assert_has(&log, &[cause, "position: ", "> position fen ", "> go "]);
    }
}

#[test]
fn a_late_reply_is_never_taken_for_a_move_of_the_next_game() {
    // The mock follows its illegal move with a legal one, which arrives when the game is over.
    let (result, log) = pair("illegal", "--depth 1");
    assert_eq!(result["faults"], json!({ "illegal-move": 2 }));
    assert_eq!(log.matches("it played \"a1a1\"").count(), 2, "{log}");
}

#[test]
fn getting_ready_is_not_charged_to_the_clock() {
    assert_eq!(
        pair("slow-to-ready=4100", "--tc 4+0.1 --no-preflight").0["faults"],
        json!({})
    );
}

#[test]
fn no_game_is_adjudicated_on_a_missing_score_or_a_bound() {
    for habits in ["", "no-score", "bound-only"] {
        let command = format!(
            "match \"uci:{}\" default --depth 2 --games 12",
            mock(habits)
        );
        let endings = Desk::new().json(&command)["endings"].to_string();
        assert_eq!(
            endings.contains("adjudicated"),
            habits.is_empty(),
            "{endings}"
        );
    }
}

#[test]
fn an_engine_that_fails_all_the_time_stops_the_run_with_the_cause() {
    let desk = Desk::new();
    for (habits, timeout, cause) in [
        ("crash", "2m", "knights are too dear"),
        ("stall", "0.4s", "no answer to `go`"),
    ] {
        desk.write(
            "tune.toml",
            format!(
                "[engine]\ncommand = {:?}\ntimeout = '{timeout}'\npreflight = false",
                mock(habits)
            ),
        );
        let ran = desk.run(&format!(
            "tune tune.toml --nodes 50 --threads 4 --out {habits}"
        ));
        assert_eq!(ran.status, Some(1));
        assert_has(
            &ran.err,
            &["fails in every game", cause, "Knight Value (cp)="],
        );
        // Games that never counted are not in the total.
        assert_eq!(desk.json(&format!("status {habits}"))["games"], 0);
    }
}

#[test]
fn a_run_goes_on_away_from_values_that_crash() {
    let desk = Desk::new();
    let result = desk.json(&format!(
        "tune --engine \"{}\" --only 'Knight*' --depth 1 --games 900 --out run",
        mock("crash-above=310")
    ));
    assert!(
        result["finished"] == true && result["faults"]["crash"].as_u64() > Some(0),
        "{result}"
    );
    assert_has(
        &desk.read("run/faults.log"),
        &[
            "crash: ",
            "Knight Value (cp)=3",
            "position: ",
            "> go depth 1",
        ],
    );
    let champion = desk.json("export run --candidate")["Knight Value (cp)"]
        .as_f64()
        .unwrap();
    assert!(champion <= 310.0, "{champion}");
}

#[test]
fn a_lopsided_sprt_ends() {
    let result = Desk::new().json("match default material --nodes 100 --sprt 0,50");
    assert_eq!(result["sprt"], "H1");
    assert!(result["llr"].as_f64().unwrap() > 2.94);
}

#[cfg(target_os = "linux")]
#[test]
fn no_engine_outlives_us_however_we_end() {
    for signal in [None, Some("TERM"), Some("KILL")] {
        let desk = Desk::new();
        // Behind a wrapper, the engine is not even our child.
        let habits = if signal.is_some() {
            "clings stall log=log"
        } else {
            "clings log=log"
        };
        desk.write("wrapper.sh", format!("{}\necho done\n", mock(habits)));
        let running = desk.spawn("match 'uci:sh wrapper.sh' default --depth 1 --games 4");
        let log = || std::fs::read_to_string(desk.path("log")).unwrap_or_default();
        wait_until("a game", || {
            log().lines().any(|line| line.split(' ').count() > 13)
        });
        signal.inspect(|signal| running.signal(signal));
        assert_eq!(
            running.finish().status,
            [
                (None, Some(0)),
                (Some("TERM"), Some(130)),
                (Some("KILL"), None)
            ]
            .iter()
            .find(|case| case.0 == signal)
            .unwrap()
            .1
        );
        let is_alive = |line: &str| {
            let status =
                std::fs::read_to_string(format!("/proc/{}/stat", line.split(' ').next().unwrap()));
            status.is_ok_and(|status| status.contains("(mock_engine) ") && !status.contains(") Z"))
        };
        wait_until("the end of every engine", || {
            !log()
                .lines()
                .filter(|line| line.ends_with(" uci"))
                .any(is_alive)
        });
    }
}

#[cfg(unix)]
#[test]
fn time_that_we_were_suspended_is_no_loss_on_time() {
    let desk = Desk::new();
    let running = desk.spawn(&format!(
        "match \"uci:{0}\" \"uci:{0}\" --tc 2+0.1 --games 2 --no-preflight --json",
        mock("late=5 log=log")
    ));
    wait_until("a game", || {
        std::fs::read_to_string(desk.path("log")).is_ok_and(|log| log.matches(" go ").count() > 6)
    });
    running.signal("STOP");
    std::thread::sleep(std::time::Duration::from_secs(6));
    running.signal("CONT");
    assert_has(&running.finish().out, &["\"faults\":{}", "\"games\":2"]);
}
