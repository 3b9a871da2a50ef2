//! Debian's engines and pgn-extract, which must be on the PATH.

use std::process::Command;

use crate::common::{Desk, assert_has, word, workspace};

#[test]
#[ignore = "needs stockfish, glaurung, gnuchess, toga2 and ethereal-chess"]
fn each_engine_finishes_a_match_or_is_told_what_to_change() {
    let desk = Desk::new();
    for (engine, counts_nodes) in [
        ("stockfish", true),
        ("glaurung", false),
        ("gnuchess --uci", false),
        ("toga2", false),
        ("ethereal-chess", false),
    ] {
        let command = |limit: &str| format!("match 'uci:{engine}' default --games 4 {limit}");
        if !counts_nodes {
            desk.refuses(
                &command("--nodes 1000"),
                &["does not honour --nodes 1000", "use --depth 4"],
            );
        }
        let result = desk.json(&command(if counts_nodes {
            "--nodes 1000"
        } else {
            "--depth 4"
        }));
        assert_eq!(
            (&result["games"], &result["faults"]),
            (&4.into(), &serde_json::json!({})),
            "{engine}"
        );
    }
}

#[test]
#[ignore = "needs toga2"]
fn toga_keeps_stale_weights_so_it_gets_fresh_processes() {
    let desk = Desk::new();
    let ran = desk.ok(&format!(
        "tune {} --games 140 --out run --log uci.log",
        word(&workspace("configs/external.toml"))
    ));
    assert_has(
        &ran.err,
        &["6 weights", "in a fresh process for each set of weights"],
    );
    assert_has(
        &desk.read("uci.log"),
        &["setoption name King Safety value 200\n"],
    );
    let value = desk.json("export run")["King Safety"].as_i64().unwrap();
    assert_has(
        &desk.ok("export run --format uci").out,
        &[&format!("setoption name King Safety value {value}\n")],
    );
}

#[test]
#[ignore = "needs pgn-extract"]
fn pgn_extract_accepts_our_games() {
    let desk = Desk::new();
    desk.ok("match default material --nodes 30 --games 60 --pgn games.pgn");
    desk.ok("match default default --nodes 30 --games 60 --pgn games.pgn --adjudicate off");
    let checked = Command::new("pgn-extract")
        .args(["-s", "--nobadresults"])
        .arg(desk.path("games.pgn"))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&checked.stderr), "");
    assert_eq!(
        String::from_utf8_lossy(&checked.stdout)
            .matches("[Event ")
            .count(),
        120
    );
}

#[test]
#[ignore = "needs toga2"]
fn every_config_that_ships_is_valid() {
    let mut folders = vec![workspace("configs")];
    let mut count = 0;
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|end| end == "toml") {
                Desk::new().ok(&format!("check {} --as config", crate::common::word(&path)));
                count += 1;
            }
        }
    }
    assert!(count >= 4);
}
