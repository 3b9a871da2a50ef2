//! What people change in and around a run.

use std::fs;

use crate::common::{Desk, assert_has, native};
#[cfg(unix)]
use crate::common::{SMALL_GENERATIONS, mock};
use crate::overnight::{desk, story};

#[test]
fn a_changed_book_stops_a_resume_until_it_is_accepted() {
    let desk = desk();
    desk.write("book.epd", desk.ok("book --count 3").out);
    assert_has(
        &desk
            .ok("tune run.toml --out run --games 200 --book book.epd")
            .err,
        &["the book has run out"],
    );
    desk.write("book.epd", desk.ok("book --count 3 --seed 5").out);
    desk.refuses(
        "resume run --games 400",
        &["book.epd has changed", "--accept-changes"],
    );
    assert_eq!(
        desk.json("resume run --games 400 --accept-changes")["finished"],
        true
    );
}

#[cfg(unix)]
#[test]
fn a_rebuilt_engine_stops_the_run_and_goes_through_the_preflight_again() {
    let desk = Desk::new();
    let build = |habits: &str| {
        desk.write("new.sh", format!("exec {}\n", mock(habits)));
        fs::rename(desk.path("new.sh"), desk.path("mine.sh")).unwrap();
    };
    build("");
    desk.write("run.toml", SMALL_GENERATIONS);
    let running = desk.spawn("tune run.toml --engine 'sh mine.sh' --depth 1 --time 1h --out run");
    desk.wait_for_generation("run", 1);
    assert_has(&desk.read("run/config.toml"), &["reuse = true"]);
    build("sticky");
    assert_has(
        &running.finish().err,
        &["mine.sh", "has changed", "is saved"],
    );
    desk.refuses("resume run", &["has changed", "--accept-changes"]);

    let games = desk.budget_to_go_on("run");
    desk.ok(&format!("resume run --accept-changes --games {games}"));
    assert_has(&desk.read("run/config.toml"), &["reuse = false"]);
    build("dies");
    desk.refuses("resume run --accept-changes", &["preflight", "net.bin"]);
}

#[cfg(unix)]
#[test]
fn a_rebuilt_engine_is_proven_at_another_limit_after_a_run_with_cheaper_trials() {
    let desk = Desk::new();
    desk.write("mine.sh", format!("exec {}\n", mock("")));
    desk.ok("tune --engine 'sh mine.sh' --target nodes=1500 --nodes 20 --fitted-child on --games 120 --out run");
    assert_has(&desk.read("run/config.toml"), &["[[ladder]]"]);
    desk.write("mine.sh", format!("exec {}\n", mock("sticky")));
    let result = desk.json("prove run --depth 3 --games 4 --accept-changes");
    assert_eq!(result["limit"], "depth=3");
}

#[cfg(unix)]
#[test]
fn a_command_runs_where_it_began_and_follows_a_project_that_is_moved() {
    let desk = Desk::new();
    desk.write("old/p.csv", "x, float, 3, -5, 5\n");
    desk.write("old/score.sh", "test -f p.csv && echo $1");
    let mut tune =
        desk.command("tune --params p.csv --command 'sh score.sh {x}' --evaluations 12 --out run");
    assert!(
        tune.current_dir(desk.path("old"))
            .output()
            .unwrap()
            .status
            .success()
    );
    fs::rename(desk.path("old"), desk.path("new")).unwrap();
    assert_has(
        &desk.ok("resume new/run").err,
        &["score.sh is gone", "moved with the run"],
    );
    let result = desk.json("resume new/run --evaluations 40");
    assert_eq!(result["faults"], serde_json::json!({}));
    assert!(result["evaluations"].as_u64() > Some(12));

    let mut branch = desk.command("resume run --out ../run");
    assert!(
        branch
            .current_dir(desk.path("new"))
            .output()
            .unwrap()
            .status
            .success()
    );
    fs::rename(desk.path("new"), desk.path("elsewhere")).unwrap();
    desk.refuses("resume run", &["the working folder", "--accept-changes"]);
}

#[cfg(unix)]
#[test]
fn a_script_of_any_name_is_watched_and_a_file_that_it_writes_is_not() {
    let desk = Desk::new();
    desk.write("p.csv", "x, float, 3, -5, 5\n");
    desk.write("params.py", "");
    desk.write("score.text", "echo $1 > $2; echo $1");
    desk.ok(
        "tune --params p.csv --command 'sh score.text {x} params.py' --evaluations 12 --out run",
    );
    desk.ok("resume run --evaluations 30");
    desk.write("score.text", "echo 1000");
    desk.refuses("resume run --evaluations 60", &["script has changed"]);
}

#[test]
fn an_edited_weight_file_is_neither_ignored_in_silence_nor_lost() {
    let desk = desk();
    desk.ok("tune run.toml --out run --games 200");
    assert!(!desk.ok("export run").err.contains("differs"));
    let mine = "\"material.knight.mg\" = 333\n";
    desk.write("run/best.toml", mine);
    assert_has(&desk.ok("export run").err, &["best.toml differs"]);
    assert_has(
        &desk.ok("resume run").err,
        &[&native("kept as run/best.1.toml")],
    );
    assert_eq!(desk.read("run/best.1.toml"), mine);
}

#[test]
fn a_run_whose_line_ends_were_converted_goes_on_whole() {
    let desk = desk();
    desk.ok("tune run.toml --out calm --games 400");
    desk.ok("resume calm --out dos");
    let files = ["dos/journal.jsonl", "dos/best.toml"].map(|name| desk.path(name));
    for path in desk.checkpoints("dos").into_iter().chain(files) {
        let text = fs::read_to_string(&path).unwrap();
        fs::write(path, text.lines().collect::<Vec<_>>().join("\r\n") + "\r\n").unwrap();
    }
    assert_eq!(desk.ok("report dos").err, "");
    desk.ok("resume calm --games 800");
    desk.ok("resume dos --games 800");
    assert_eq!(story(&desk, "calm"), story(&desk, "dos"));
}

#[test]
fn a_later_run_keeps_every_setting_that_it_is_not_given() {
    let desk = Desk::new();
    let settings = [
        "strategy = \"spsa\"",
        "fitted_child = false",
        "[play]\nnodes = 20",
        "resign = \"2,300\"",
        "[method]\nchildren = 4",
        "[fixed]",
        "\"material.queen.mg\" = 950",
    ];
    let head = "games = 60\nonly = [\"material.q*\"]";
    desk.write("first.toml", format!("{head}\n{}", settings.join("\n")));
    desk.ok("tune first.toml --out first");
    desk.ok("tune --from first --out second");
    assert_eq!(
        desk.read("second/config.toml")
            .lines()
            .filter(|line| line.contains("value ="))
            .count(),
        1
    );
    assert_has(&desk.read("second/config.toml"), &settings);
}
