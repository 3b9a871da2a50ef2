//! Engines that speak UCI in their own way, and what we say to them.

use serde_json::json;

use crate::common::{Desk, assert_has, mock};

/// A desk with an engine that has these further options.
fn declaring(options: &[&str]) -> (Desk, String) {
    let desk = Desk::new();
    let lines: Vec<String> = options
        .iter()
        .map(|rest| format!("option name {rest}"))
        .collect();
    desk.write("options", lines.join("\n"));
    (desk, mock("declares=options log=log"))
}

#[test]
fn a_move_that_can_mean_only_one_thing_is_played() {
    let desk = Desk::new();
    desk.write("book.epd", "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq -");
    for (form, castling) in [("san", "bestmove O-O"), ("onto-rook", "bestmove e1h1")] {
        let engine = mock(&format!("writes={form} early-uciok"));
        let result = desk.json(&format!("match 'Idle Bonus=2' default --engine \"{engine}\" --book book.epd --depth 2 --games 2 --log {form}"));
        assert_eq!(result["faults"], json!({}));
        assert_has(&desk.read(form), &[castling]);
    }
}

#[test]
fn an_engine_is_told_to_quit_and_given_time_to_save() {
    let desk = Desk::new();
    desk.ok(&format!(
        "match default \"uci:{}\" --depth 1 --games 2 --no-preflight",
        mock("saves log=log")
    ));
    let log = desk.read("log");
    assert_eq!(
        log.matches(" saved\n").count(),
        log.matches(" uci\n").count()
    );
}

#[test]
fn the_timeout_covers_the_wait_for_uciok() {
    let engine = mock("mute");
    for command in [
        format!("match default \"uci:{engine}\""),
        format!("tune --engine \"{engine}\""),
    ] {
        Desk::new().refuses(
            &format!("{command} --timeout 0.2s"),
            &["no answer to `uci` in 0.2 s"],
        );
    }
}

#[test]
fn a_missing_score_and_a_bare_program_are_pointed_out() {
    let (desk, engine) = (Desk::new(), mock("no-score"));
    let ran = desk.ok(&format!(
        "match default \"uci:{engine}\" --depth 1 --games 2"
    ));
    assert_has(&ran.err, &["warning: ", "no exact score"]);
    desk.refuses(&format!("match default {}", mock("")), &["write ", "uci:"]);
}

#[test]
fn init_shows_each_option_once_with_its_own_default() {
    let (desk, engine) = declaring(&[
        "Twice type spin default 3 min 0 max 9",
        "Twice type spin default 3 min 0 max 9",
        "Contempt type spin default 15 min -99 max 99",
        "Any type spin default 45 min -32000 max 32000",
        "Null type check default true",
        "Style type combo default Normal var Solid var Normal",
    ]);
    let config = desk.ok(&format!("init --engine \"{engine}\"")).out;
    assert_eq!(config.matches("Twice").count(), 1);
    assert_has(
        &config,
        &[
            "# \"Contempt\" = 15",
            "# \"Null\" = true",
            "# \"Style\" = \"Normal\"",
            "max = 32000, step = 4.5",
        ],
    );
}

#[test]
fn parameters_come_from_loose_declarations_and_doubts_are_named() {
    let (desk, engine) = declaring(&[
        "Outside type spin default 100 min 0 max 10",
        "Bare type string",
        "Pinned type spin default 3 min 1 max 8",
        "TimeScale type spin default 3 min 1 max 8",
    ]);
    desk.write(
        "tune.toml",
        format!(
            "[play]\nnodes = 50\n[engine]\ncommand = {engine:?}\noptions = {{ pinned = 5 }}\n\
         [parameters]\nOutside = {{ value = 10 }}\nBare = {{ value = 0.7 }}\nPinned = {{}}\nTimeScale = {{}}"
        ),
    );
    let ran = desk.ok("check tune.toml --as config --list");
    assert_eq!(
        ran.out,
        "Outside\t10\t0\t10\nBare\t0.7\t-\t-\nTimeScale\t3\t1\t8\n"
    );
    assert_has(
        &ran.err,
        &[
            "\"Outside\" with a default of 100",
            "\"Pinned\" is also given as an option of the engine, so it stays at 5",
            "time management, and these look like it: \"TimeScale\"\n",
            "no search result: \"Outside\", \"Bare\"\n",
        ],
    );
}

#[test]
fn values_reach_the_engine_in_the_forms_that_it_reads() {
    let (desk, engine) = declaring(&["Clear Hash type button", "Path type string default a"]);
    desk.write("tuned.txt", "Knight Value (cp), 292.71\n");
    desk.ok(&format!("match tuned.txt default --engine \"{engine}\" --depth 1 --games 2 --option 'Clear Hash=' --option Path="));
    assert_has(
        &desk.read("log"),
        &[
            "(cp) value 293\n",
            "name Clear Hash\n",
            "name Path value <empty>\n",
        ],
    );
}

#[test]
fn a_real_parameter_has_its_point_and_a_whole_one_has_none() {
    let (desk, engine) = declaring(&[
        "Real type string default 3",
        "Held type string default 3",
        "Whole type string default 3",
    ]);
    desk.write(
        "p.txt",
        "Real, float, 3, 2, 4\nHeld, float, 3, 2, 4\nWhole, int, 3, 2, 4\nHidden, float, 3, 2, 4",
    );
    let tune = format!(
        "tune --engine \"{engine}\" --params p.txt --skip Held --depth 1 --games 12 --strategy classic"
    );
    desk.refuses(&tune, &["no option \"Hidden\"", "--no-preflight"]);
    desk.ok(&format!("{tune} --no-preflight"));
    let log = desk.read("log");
    assert_has(
        &log,
        &[
            "Real value 3.0\n",
            "Held value 3.0\n",
            "Hidden value 3.0\n",
            "Whole value 3\n",
        ],
    );
}

#[test]
fn listed_values_are_a_choice_that_starts_at_the_engines_own() {
    let (desk, engine) = declaring(&["Style type combo default Solid var Wild var Solid var Odd"]);
    desk.write(
        "p.json",
        r#"{"Idle Bonus": "(1, 3, 6)", "Hash": "(2, 4, 8)", "Style": "('Wild', 'Solid')"}"#,
    );
    desk.write(
        "c.toml",
        format!("params = 'p.json'\n[play]\ndepth = 1\n[engine]\ncommand = {engine:?}"),
    );
    let rows = desk.ok("check c.toml --as config --list").out;
    assert_eq!(rows, "Hash\t2\t2\t8\nIdle Bonus\t3\t1\t6\nStyle\t1\t0\t1\n");
}

#[test]
fn search_parameters_are_not_tuned_at_a_depth() {
    Desk::new().refuses(
        "tune --only 'search.*' --depth 2",
        &["pruning less is free"],
    );
}

#[test]
fn bare_ranges_start_another_tune_but_are_no_values() {
    let desk = Desk::new();
    desk.write("ranges.json", r#"{"Tempo": "Integer(0, 40)"}"#);
    desk.refuses(
        "export ranges.json --format uci",
        &["has a range, but no value"],
    );
    let next = desk.ok("export ranges.json --format fishtest").out;
    assert_eq!(next, "Tempo,20,0,40,2,0.002\n");
}
