//! The main job.

use std::path::Path;

use crate::common::{Desk, QUICK, assert_has, native, word, workspace};

#[test]
fn a_run_from_material_proves_a_gain_that_a_separate_match_confirms() {
    let desk = Desk::new();
    let result = desk.json("tune --start material --nodes 60 --games 2400");
    assert_eq!(result["verdict"], "improved");
    assert_eq!(result["games"], 2400);
    assert_eq!(result["weights"], native("results/run-001/best.toml"));
    let check = desk.json("match results/run-001 material --nodes 60 --games 300 --seed 9");
    assert!(
        check["elo"].as_f64() > check["elo_error"].as_f64(),
        "{check}"
    );
}

#[test]
fn only_the_chosen_weights_move_and_the_runs_config_repeats_it() {
    let desk = Desk::new();
    desk.ok(&format!("tune {QUICK} --games 1200 --only 'mobility.*' --skip '*.eg' --seed 18446744073709551615 --out run"));
    let (start, champion) = (
        desk.json("export material"),
        desk.json("export run --candidate"),
    );
    let moved: Vec<&String> = start
        .as_object()
        .unwrap()
        .keys()
        .filter(|&name| start[name] != champion[name])
        .collect();
    assert!(
        !moved.is_empty()
            && moved
                .iter()
                .all(|name| name.starts_with("mobility.") && name.ends_with(".mg")),
        "{moved:?}"
    );
    desk.ok("tune run/config.toml --out again");
    assert_eq!(desk.weights("run"), desk.weights("again"));
}

#[test]
fn an_unproven_run_exports_its_start_with_a_warning_until_a_proof_passes() {
    let desk = Desk::new();
    let result = desk.json(&format!("tune {QUICK} --games 1200 --out first"));
    assert_eq!(result["verdict"], "improved");
    // A proof of one pair cannot pass, and must leave the proven weights alone.
    let proven = desk.weights("first");
    assert_eq!(desk.json("prove first --games 2")["verdict"], "unproven");
    assert_eq!(desk.weights("first"), proven);
    assert_eq!(
        desk.json("prove first --sprt 0,20 --depth 2")["verdict"],
        "improved"
    );
    assert_has(&desk.read("first/config.toml"), &["nodes = 20"]);

    assert_eq!(
        desk.json("tune --nodes 20 --games 140 --out second")["verdict"],
        "unproven"
    );
    let export = desk.ok("export second");
    assert_eq!(export.out, desk.ok("export default").out);
    assert_has(&export.err, &["start's values", "--candidate"]);
    let played = desk.ok("match second default --nodes 20 --games 2");
    assert_has(&played.err, &["start's values", "candidate.toml"]);
}

#[test]
fn exported_weights_play_in_the_uci_engine_exactly_as_in_the_tuner() {
    let desk = Desk::new();
    desk.ok(&format!("tune {QUICK} --games 600 --out run"));
    desk.ok("export run --candidate --output tuned.toml");
    let engine = format!("{} uci", word(Path::new(env!("CARGO_BIN_EXE_highlander"))));
    let moves = |name: &str, player: &str| {
        desk.ok(&format!(
            "match {player} --nodes 300 --games 6 --pgn {name}"
        ));
        // The comments hold every score and depth, and times, which differ.
        desk.read(name)
            .lines()
            .filter(|line| !line.starts_with('['))
            .flat_map(str::split_whitespace)
            .filter(|word| !word.ends_with("s}") && !word.ends_with("s,"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let inside = moves("inside.pgn", "run/candidate.toml default");
    assert_eq!(
        moves(
            "file.pgn",
            &format!("\"uci:{engine}\" default --option WeightsFile=tuned.toml")
        ),
        inside
    );
    assert_eq!(
        moves(
            "options.pgn",
            &format!("tuned.toml default --engine \"{engine}\"")
        ),
        inside
    );
    assert_ne!(moves("other.pgn", "material default"), inside);
}

#[test]
fn a_time_budget_and_a_bullet_clock_end_with_a_proof() {
    let desk = Desk::new();
    // A slow machine needs longer for a generation.
    let breeds = |seconds: &u32| {
        let result = desk.json(&format!("tune {QUICK} --time {seconds}s"));
        assert_eq!(result["finished"], true);
        result["generations"].as_u64() >= Some(1)
    };
    assert!([2, 20, 200].iter().any(breeds));
    let result = desk.json(&format!(
        "tune {} --games 12 --tc 0.1+0.002",
        word(&workspace("configs/classic.toml"))
    ));
    assert!(
        result["verdict"] == "unproven" && result["generations"] == 1,
        "{result}"
    );
}

#[test]
fn mistakes_in_a_config_are_named_with_their_line() {
    let desk = Desk::new();
    for (text, words) in [
        (
            "games = 500\n\nstrateyg = 'heir'",
            &["bad.toml:3", "did you mean \"strategy\""][..],
        ),
        (
            "strategy = 'hier'",
            &["bad.toml:1", "did you mean \"heir\""],
        ),
        ("nodes = 5", &["bad.toml:1", "under [play]"]),
        ("seed = 1\ntime = 8", &["bad.toml:2", "with a unit"]),
        (
            "games = 500\ntime = '1h'",
            &["bad.toml:2", "only one of games and time"],
        ),
        (
            "[play]\nnodes = 5\ndepth = 2",
            &["bad.toml:3", "only one of nodes"],
        ),
        (
            "[method]\nchildren = 100000",
            &["bad.toml:2", "from 1 to 4096"],
        ),
        (
            "\nonly = ['mobilty.*']",
            &["bad.toml:2", "no parameter matches"],
        ),
        (
            "[parameters]\n'material.knigt.mg' = {}",
            &["bad.toml:2", "did you mean \"material.knight.mg\""],
        ),
        (
            "[parameters]\n'material.knight.mg' = { value = nan }",
            &["bad.toml:2", "not a finite number"],
        ),
        (
            "[fixed]\n'material.knight.mg' = 99999",
            &["bad.toml:2", "outside its range"],
        ),
        ("games = 10", &["give at least"]),
    ] {
        desk.write("bad.toml", text);
        desk.refuses("tune bad.toml", words);
    }
    assert!(!desk.path("results").exists());
}

#[test]
fn paths_in_a_config_are_relative_to_it_and_flags_override_it() {
    let desk = Desk::new();
    desk.write("é dir/start.toml", "'material.knight.mg' = 222");
    let config =
        "start = 'start.toml'\r\nout = 'run'\r\ntime = '8h'\r\n[play]\r\ntc = '10+0.1'\r\n";
    desk.write(
        "é dir/TUNE.TOML",
        [0xFEFF]
            .into_iter()
            .chain(config.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    desk.ok("tune 'é dir/TUNE.TOML' --games 140 --nodes 20");
    assert_eq!(desk.json("export 'é dir/run'")["material.knight.mg"], 222);
}

#[test]
fn a_match_adds_up_and_is_the_same_on_any_thread_count() {
    let desk = Desk::new();
    let [one, two] = [1, 2].map(|threads| {
        desk.json(&format!(
            "match default material --nodes 30 --games 99 --threads {threads}"
        ))
    });
    for key in ["games", "wins", "pentanomial", "nodes", "elo"] {
        assert_eq!(one[key], two[key], "{key}");
    }
    let count = |key: &str| one[key].as_u64().unwrap();
    assert_eq!(
        (
            count("games"),
            count("wins") + count("draws") + count("losses")
        ),
        (100, 100)
    );
    let half_points: u64 = (0..5)
        .map(|points| points as u64 * one["pentanomial"][points].as_u64().unwrap())
        .sum();
    assert_eq!(half_points, 2 * count("wins") + count("draws"));
    assert_eq!(
        desk.json("match default default --nodes 30 --games 20")["pentanomial"],
        serde_json::json!([0, 0, 10, 0, 0])
    );
}

#[test]
fn every_subcommand_has_an_example_and_completions() {
    let desk = Desk::new();
    let (help, completions) = (desk.ok("--help").out, desk.ok("completions bash").out);
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|line| line.split_whitespace().next());
    for name in listed.filter(|&name| name != "help") {
        assert_has(&desk.ok(&format!("{name} --help")).out, &["Example"]);
        assert_has(&completions, &[name]);
    }
}

#[cfg(not(feature = "cluster"))]
#[test]
fn without_the_cluster_feature_server_says_how_to_get_it() {
    for command in ["tune --games 200", "worker"] {
        Desk::new().refuses(
            &format!("{command} --server nats://127.0.0.1:1"),
            &["--features cluster"],
        );
    }
}
