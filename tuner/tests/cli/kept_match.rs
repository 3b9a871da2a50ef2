//! Matches that have a folder.

use std::fs;

use crate::common::{Desk, assert_has, mock, wait_until};

const SPRT: &str = "match default material.knight.mg=250 --nodes 60 --sprt 0,5 --games 3000";

#[test]
fn an_sprt_that_is_killed_at_random_ends_with_the_counts_of_an_unbroken_one() {
    let desk = Desk::new();
    let calm = desk.json(&format!("{SPRT} --pgn calm.pgn --threads 1"));
    desk.kill_and_resume(&format!("{SPRT} --pgn killed/games.pgn"), 12, 500);
    let killed = desk.json("status killed");
    for key in ["games", "wins", "draws", "pentanomial", "llr", "sprt"] {
        assert_eq!(calm.get(key), Some(&killed[key]), "{key}");
    }
    let games = desk.read("killed/games.pgn").matches("[Result ").count();
    assert_eq!(calm["games"], games);
    desk.ok("report killed");
    assert_has(&desk.read("killed/report.html"), &["<svg", "ikelihood"]);
}

#[test]
fn a_finished_match_goes_on_to_a_larger_total_and_never_to_a_smaller() {
    let (desk, sides) = (Desk::new(), "match default material --nodes 20");
    desk.ok(&format!("{sides} --games 40 --out kept"));
    desk.refuses("resume kept --games 20", &["already had 40 games"]);
    let longer = desk.json("resume kept --games 100");
    let whole = desk.json(&format!("{sides} --games 100"));
    assert_eq!(longer["pentanomial"], whole["pentanomial"]);
    desk.refuses(&format!("{sides} --out kept"), &["kept"]);
}

#[test]
fn finished_pairs_survive_any_stop_and_the_printed_command_goes_on_with_the_log() {
    for (signal, out) in [
        (Some("INT"), "--out kept"),
        (None, "--out kept"),
        (Some("INT"), ""),
    ] {
        let desk = Desk::new();
        desk.write("gate", "");
        let running = desk.spawn(&format!(
            "match \"uci:{}\" default --depth 1 --games 8 --threads 1 --no-preflight --timeout 1h --pgn games.pgn --log log --json {out}",
            mock(if signal.is_some() { "gate-in-game=7" } else { "gate-in-game=3" })
        ));
        wait_until("the gate", || desk.path("waiting").exists());
        let games = || desk.json("status kept")["games"].clone();
        let Some(signal) = signal else {
            wait_until("a save before the batch ends", || games() == 2);
            continue;
        };
        running.signal(signal);
        let ran = running.finish();
        assert_eq!(desk.read("games.pgn").matches("[Event ").count(), 6);
        if out.is_empty() {
            assert_has(&ran.out, &["\"games\":6"]);
            continue;
        }
        assert_eq!(games(), 6);
        let logged = desk.read("log").len();
        let command = ran.err.split_once("go on with: highlander ").unwrap().1;
        assert_has(&desk.ok(command).out, &["\"games\":8"]);
        assert!(desk.read("log").len() > logged);
    }
}

#[test]
fn a_match_goes_on_when_its_project_has_moved() {
    let desk = Desk::new();
    desk.write("old/book.epd", desk.ok("book --count 9").out);
    desk.write("old/net.txt", "300 1");
    desk.copy_mock("old/mine");
    let mut begin = desk.command(
        "match uci:./mine default --depth 1 --games 2 --book book.epd --pgn games.pgn --out results/kept --option",
    );
    begin.arg(format!(
        "Weights File={}",
        desk.path("old/net.txt").display()
    ));
    assert!(
        begin
            .current_dir(desk.path("old"))
            .output()
            .unwrap()
            .status
            .success()
    );
    fs::rename(desk.path("old"), desk.path("new")).unwrap();
    let result = desk.json("resume new/results/kept --games 4");
    assert_eq!(result["faults"], serde_json::json!({}));
    assert_eq!(desk.read("new/games.pgn").matches("[Event ").count(), 4);
}
