//! What a run checks before it believes a score, and what it keeps of those that it has paid for.

use crate::common::{Desk, assert_has, wait_until};

const TUNE: &str = "tune --params p.csv --command 'sh score.sh' --minimize --threads 1";
/// Reads `{"x":3}` into `$x`, for each line.
const EACH: &str = "while read -r line; do x=$(echo \"$line\" | tr -cd '0-9.e-');";

fn desk(script: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p.csv", "x, float, 3, -5, 5\n");
    desk.write("score.sh", script);
    desk
}

fn score(formula: &str) -> String {
    format!("awk -v x=$x -v seed=$HIGHLANDER_SEED 'BEGIN {{ srand(seed); print {formula} }}'")
}

#[test]
fn surplus_numbers_of_a_persistent_program_stop_the_run_whenever_they_come() {
    let bowl = score("(x - 1)^2");
    let late = format!("{EACH} n=$((n + 1)); [ $n = 30 ] && echo 77; {bowl}; done");
    for (script, flags) in [
        (format!("echo 5000; {EACH} {bowl}; done"), ""),
        (format!("echo 5000; {EACH} {bowl}; done"), "--noisy"),
        (late, ""),
    ] {
        let command = format!("{TUNE} --persistent --evaluations 60 {flags}");
        desk(&script).refuses(&command, &["out of step"]);
    }
}

#[test]
fn a_persistent_program_whose_luck_is_its_seed_gets_a_new_one_for_each_score_of_the_proof() {
    let desk = desk(&format!("{EACH} {}; done", score("x + rand()")));
    desk.ok(&format!(
        "{TUNE} --persistent --noisy --evaluations 80 --out run"
    ));
    let rows = desk.read("run/evaluations.csv");
    let scores = rows.lines().rev().map(|row| row.split(',').nth(1));
    let distinct: std::collections::HashSet<_> = scores.take(8).collect();
    assert_eq!(distinct.len(), 8, "{rows}");
}

#[test]
fn a_score_that_does_not_repeat_is_refused_though_the_start_has_no_noise() {
    for formula in ["10 + rand()", "x == 3 ? 10 : 9 + rand()"] {
        let desk = desk(&format!("{EACH} {}; done", score(formula)));
        desk.refuses(&format!("{TUNE} --evaluations 30 --out run"), &["--noisy"]);
        assert!(desk.json("status run")["verdict"].is_null());
    }
}

#[test]
fn evaluations_of_a_generation_that_was_killed_are_not_paid_for_again() {
    let wait = "[ $(wc -l < seen) = 12 ] && mkdir waiting 2>/dev/null && sleep 600";
    for flags in ["", "--noisy"] {
        let bowl = score("(x - 1)^2");
        let desk = desk(&format!("{EACH} echo >> seen; {wait}; {bowl}; done"));
        let running = desk.spawn(&format!("{TUNE} --evaluations 40 --out run {flags}"));
        wait_until("the slow evaluation", || desk.path("waiting").exists());
        drop(running);
        let paid = desk.json("resume run --threads 1")["evaluations"].as_u64();
        assert_eq!(Some(desk.read("seen").len() as u64 - 1), paid, "{flags}");
    }
}

#[test]
fn a_full_disk_is_not_said_to_have_saved_what_it_refused() {
    let desk = desk(&format!("{EACH} {}; done", score("(x - 1)^2")));
    let mut command = std::process::Command::new("sh");
    let flags = "--persistent --evaluations 600 --out run";
    let line = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {TUNE} {flags}");
    command.args(["-c", &line, env!("CARGO_BIN_EXE_highlander")]);
    let ran = desk.start(command).finish();
    assert_eq!(ran.status, Some(1), "{}", ran.err);
    let kept = &desk.json("status run")["evaluations"];
    assert_has(&ran.err, &[&format!("saved after {kept} evaluation")]);
}

#[test]
fn a_later_run_knows_a_choice_by_its_word() {
    let desk = desk("cat >> seen; tail -n 1 seen | grep -c adam; true");
    for (name, list) in [("first", ""), ("second", "\"lion\", ")] {
        let choices =
            format!("solver = {{ choices = [{list}\"sgd\", \"adam\"], value = \"sgd\" }}");
        let head = "evaluations = 20\n[command]\nrun = \"sh score.sh\"\n[parameters]";
        desk.write(&format!("{name}.toml"), format!("{head}\n{choices}"));
    }
    desk.ok("tune first.toml --out first");
    for flag in ["--from", "--start"] {
        desk.write("seen", "");
        desk.ok(&format!("tune second.toml {flag} first"));
        assert_has(desk.read("seen").lines().next().unwrap(), &["adam"]);
    }
}
