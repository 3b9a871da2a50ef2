use crate::common::{Desk, assert_has, word, workspace};

#[test]
fn weights_fitted_to_games_beat_material_and_say_so() {
    let desk = Desk::new();
    desk.ok("match default material.queen.mg=900 --games 500 --nodes 60 --pgn games.pgn");
    let result = desk
        .json("texel games.pgn --start material --only 'm*' --only 'pa*' --games 100 --nodes 60");
    assert_eq!(result["verdict"], "improved");
    let loss = |when: &str| result["held_out"][when].as_f64().unwrap();
    assert!(loss("after") < loss("before"));
    let check = desk.json("match results/texel-001.toml material --games 100 --nodes 60 --seed 2");
    assert!(check["elo"].as_f64().unwrap() > 50.0);
}

#[test]
fn every_case_is_read_with_its_count_or_refused() {
    let (desk, cases) = (Desk::new(), workspace("tuner/tests/cases"));
    let table = std::fs::read_to_string(cases.join("expected.tsv")).unwrap();
    let rows: Vec<&str> = table
        .lines()
        .filter(|row| row.starts_with("texel/"))
        .collect();
    assert!(!rows.is_empty());
    for row in rows {
        let cells: Vec<&str> = row.split('\t').collect();
        let command = format!(
            "texel {} --games 0 --only 'material.*'",
            word(&cases.join(cells[0]))
        );
        match cells[1] {
            "error" => desk.refuses(&command, &[cells[0]]),
            _ => assert_eq!(desk.json(&command)["positions"].to_string(), cells[2]),
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_public_sets_are_fitted() {
    let files = ["samplefen1000", "sample_ethereal_fen"]
        .map(|name| word(&workspace(&format!("../shared/public/texel/{name}.epd"))));
    let result = Desk::new().json(&format!(
        "texel {} --start material --games 0",
        files.join(" ")
    ));
    assert_eq!(result["positions"], 1100);
    assert!(result["training"]["after"].as_f64() < result["training"]["before"].as_f64());
}

#[test]
fn reversed_labels_are_refused() {
    let desk = Desk::new();
    desk.write(
        "data.epd",
        "r3k3/7p/8/8/8/8/7P/4K3 b - - [1.0]\n".repeat(20),
    );
    desk.write(
        "white.epd",
        "r3k3/7p/8/8/8/8/7P/4K3 b - - [0.0]\n".repeat(20),
    );
    desk.write(
        "black.epd",
        "r3k3/7p/8/8/8/8/7P/4K3 w - - [1.0]\n".repeat(20),
    );
    desk.refuses("texel data.epd", &["data.epd", "give --side-to-move"]);
    desk.refuses(
        "texel white.epd --side-to-move",
        &["leave out --side-to-move"],
    );
    desk.refuses("texel black.epd", &["with White to move"]);
    let ran = desk.ok("texel data.epd --games 0 --max-positions 5 --side-to-move");
    assert_has(&ran.err, &["using 5"]);
}

#[test]
fn only_a_winner_replaces_the_output_and_the_old_weights_are_kept() {
    let desk = Desk::new();
    desk.ok("match default material.queen.mg=700 --games 300 --nodes 30 --pgn games.pgn");
    let old = desk.ok("export default").out;
    desk.write("w.toml", &old);
    let texel =
        "texel games.pgn --start material --only 'm*' --only 'p*' --nodes 30 --output w.toml";
    // One pair proves nothing.
    assert_eq!(
        desk.json(&format!("{texel} --games 2"))["weights"],
        "w.unproven.toml"
    );
    assert_eq!(desk.read("w.toml"), old);
    // The result of a game is White's, whatever the flag says of other files.
    assert_eq!(
        desk.json(&format!("{texel} --games 100 --side-to-move"))["weights"],
        "w.toml"
    );
    assert_eq!(desk.read("w.toml"), desk.read("w.unproven.toml"));
    assert_eq!(desk.read("w.toml.bak"), old);
    assert!(!desk.path("w.unproven-2.toml").exists());
}

#[test]
fn what_cannot_be_fitted_is_refused() {
    let desk = Desk::new();
    desk.write("quiet.epd", "4k3/7p/8/8/8/8/7P/4K3 w - - [0.5]\n");
    desk.write("check.epd", "4k3/8/8/8/8/8/8/3KR3 b - - [1.0]\n");
    desk.refuses("texel check.epd", &["check.epd", "quiet"]);
    desk.refuses("texel quiet.epd --only 'search.*'", &["by games"]);
    desk.refuses("texel quiet.epd --output quiet.epd", &["replace the data"]);
}

#[test]
fn the_proof_avoids_the_openings_of_the_games_that_were_fitted() {
    let desk = Desk::new();
    desk.ok("match default material --games 60 --nodes 40 --pgn games.pgn");
    let engine = crate::common::mock("searchmoves");
    desk.ok(&format!(
        "texel games.pgn --engine \"{engine}\" --start 'Queen Scale=0.5' --depth 1 --games 20 --log log"
    ));
    let (games, log) = (desk.read("games.pgn"), desk.read("log"));
    let openings = (log.lines())
        .filter_map(|line| line.split_once("position fen ")?.1.split_once(" moves "))
        .map(|(fen, _)| fen);
    let openings: std::collections::HashSet<_> = openings.collect();
    assert_eq!(openings.len(), 10);
    assert!(openings.iter().all(|fen| !games.contains(fen)));
}
