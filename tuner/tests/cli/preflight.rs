//! What is found out about a UCI engine before a run, and how it gets its weights.

use std::collections::{HashMap, HashSet};

use crate::common::{Desk, assert_has, mock};

const SHORT: &str = "--depth 1 --games 150 --out run";

fn tune(habits: &str, flags: &str) -> String {
    format!("tune --engine \"{}\" {flags}", mock(habits))
}

/// The lines that each process heard.
fn heard(desk: &Desk) -> HashMap<String, Vec<String>> {
    let mut by_process: HashMap<String, Vec<String>> = HashMap::new();
    for line in desk.read("log").lines() {
        let (id, rest) = line.split_once(' ').unwrap();
        by_process
            .entry(id.to_owned())
            .or_default()
            .push(rest.to_owned());
    }
    by_process
}

#[test]
fn a_limit_that_the_engine_does_not_honour_is_refused_for_one_that_it_does() {
    let desk = Desk::new();
    desk.refuses(
        &tune("ignores-nodes", "--nodes 100"),
        &[
            "does not honour --nodes 100",
            "searches on",
            "use --depth 4",
        ],
    );
    desk.refuses(
        &tune("shallow-on-nodes", "--nodes 100"),
        &["at depth 1", "use --depth 4"],
    );
    desk.refuses(
        &tune("shallow-on-clock", "--tc 600+0.01"),
        &["only depth 1", "--tc 10+0.1"],
    );
    desk.refuses(
        &tune("needs-depth-3", "--nodes 400"),
        &["finds no move", "use --depth 4"],
    );
    assert!(!desk.path("results").exists());
}

#[test]
fn an_engine_that_does_not_start_or_speak_is_refused_with_its_last_words() {
    let desk = Desk::new();
    desk.refuses("tune --engine ./missing", &["cannot start", "missing"]);
    desk.refuses(&tune("dies", ""), &["crash", "cannot open net.bin"]);
    desk.write(
        "mute.toml",
        format!("[engine]\ncommand = {:?}\ntimeout = '0.3s'", mock("mute")),
    );
    desk.refuses("tune mute.toml", &["no answer to `uci`", "speak UCI"]);
}

#[test]
fn a_misspelt_name_or_a_value_out_of_range_is_refused() {
    let desk = Desk::new();
    desk.write(
        "tune.toml",
        format!(
            "[engine]\ncommand = {:?}\n[parameters]\n'Knight Valeu (cp)' = {{}}",
            mock("")
        ),
    );
    desk.refuses(
        "tune tune.toml",
        &[
            "tune.toml:4",
            "no option \"Knight Valeu (cp)\"",
            "did you mean \"Knight Value (cp)\"",
        ],
    );
    desk.refuses(&tune("", "--option Hsah=4"), &["did you mean \"Hash\""]);
    desk.refuses(&tune("", "--option Hash=400"), &["from 1 to 64"]);
    desk.refuses(&tune("", "--only Hash"), &["nothing that is up for tuning"]);
    desk.write(
        "wide.txt",
        "\nknight value (CP), int, 300, 0, 2000, 20, 0.002\n",
    );
    desk.refuses(
        &tune("", "--params wide.txt"),
        &["wide.txt:2", "wider than the 0 to 900"],
    );
}

#[test]
fn weights_are_tuned_but_never_housekeeping_and_one_without_effect_is_named() {
    let desk = Desk::new();
    let ran = desk.ok(&tune("log=log", &format!("{SHORT} --option Ponder=true")));
    assert_has(
        &ran.err,
        &[
            "tuning  3 weights",
            "changed no search result",
            "no search result: \"Idle Bonus\"\n",
            "need --nodes or --tc",
        ],
    );
    let lines: Vec<String> = heard(&desk).into_values().flatten().collect();
    let was_sent = |start: &str| {
        lines
            .iter()
            .any(|line| line.starts_with(&format!("setoption name {start}")))
    };
    for sent in [
        "OwnBook value false",
        "Threads value 1",
        "Hash value 4",
        "Ponder value true",
        "Queen Scale value 0.",
    ] {
        assert!(was_sent(sent), "{sent}");
    }
    assert!(!was_sent("MultiPV") && !was_sent("Ponder value false"));
}

#[test]
fn a_process_is_reused_only_when_it_is_shown_to_take_up_all_new_weights() {
    for (habits, reuse) in [("", true), ("sticky", false), ("stale-queen", false)] {
        let desk = Desk::new();
        desk.ok(&tune(habits, SHORT));
        assert_has(
            &desk.read("run/config.toml"),
            &[&format!("reuse = {reuse}")],
        );
    }
}

#[test]
fn an_engine_that_ignores_later_options_is_tuned_as_one_that_obeys() {
    let desk = Desk::new();
    desk.write("same.toml", "[method]\nrounds = 3\n");
    let flags = "same.toml --skip 'Idle*' --depth 1 --games 300 --start 'Knight Value (cp)=150' --no-preflight";
    desk.ok(&tune(
        "",
        &format!("{flags} --out obeys").replace("--no-preflight", ""),
    ));
    desk.ok(&tune("sticky log=log", &format!("{flags} --out sticky")));
    assert_eq!(
        desk.read("obeys/journal.jsonl").lines().count(),
        desk.read("sticky/journal.jsonl").lines().count()
    );
    assert_eq!(desk.weights("obeys"), desk.weights("sticky"));
    for lines in heard(&desk).values() {
        assert!(lines.iter().filter(|line| line.contains("Knight")).count() <= 1);
    }
}

#[test]
fn live_processes_stay_near_twice_the_threads() {
    let desk = Desk::new();
    desk.ok(&tune(
        "log=log",
        &format!("{SHORT} --threads 2 --no-preflight"),
    ));
    let log = desk.read("log");
    let ids: Vec<&str> = log
        .lines()
        .map(|line| line.split(' ').next().unwrap())
        .collect();
    let last: HashMap<&str, usize> = ids.iter().copied().zip(0..).collect();
    let (mut live, mut most) = (HashSet::new(), 0);
    for (index, id) in ids.iter().enumerate() {
        live.insert(id);
        most = most.max(live.len());
        live.retain(|id| last[*id] > index);
    }
    assert!(last.len() > 9 && most <= 6, "{most} of {}", last.len());
}

#[test]
fn the_config_from_init_works_as_it_is() {
    let desk = Desk::new();
    desk.write(
        "engine.toml",
        desk.ok(&format!("init --engine \"{}\"", mock(""))).out,
    );
    desk.write("embedded.toml", desk.ok("init").out);
    for name in ["engine", "embedded"] {
        assert_eq!(
            desk.json(&format!("tune {name}.toml --depth 1 --games 150"))["finished"],
            true
        );
    }
}

#[test]
fn thousands_of_options_do_not_make_an_engine_miss_its_ping() {
    let result = Desk::new().json(&tune(
        "many-options",
        "--depth 1 --games 12 --strategy classic --no-preflight",
    ));
    assert_eq!(
        (&result["generations"], &result["faults"]),
        (&1.into(), &serde_json::json!({}))
    );
}

#[test]
fn an_engine_can_read_its_weights_from_a_file() {
    let table = "[parameters]\nknight = { value = 250, min = 100, max = 500, integer = true }\nqueen = { value = 0.9 }\n";
    for (habits, options) in [
        ("file={weights}", ""),
        ("", "options = { 'Weights File' = '{weights}' }"),
    ] {
        let desk = Desk::new();
        desk.write("weights.txt", "{knight} {queen}\n");
        let command = mock(&format!("log=log {habits}"));
        desk.write(
            "tune.toml",
            format!(
                "[engine]\ncommand = {command:?}\ntemplate = 'weights.txt'\n{options}\n{table}"
            ),
        );
        desk.ok(&format!("tune tune.toml {SHORT}"));
        let read: HashSet<String> = heard(&desk)
            .into_values()
            .flatten()
            .filter(|line| line.starts_with("read "))
            .collect();
        assert!(read.contains("read 250 0.9") && read.len() > 8, "{read:?}");
        assert_eq!(
            desk.ok("export run --template weights.txt").out,
            "250 0.9\n"
        );
    }
}

#[test]
fn a_proof_at_a_real_limit_has_the_engines_own_table() {
    let desk = Desk::new();
    let start = "--start 'Queen Scale=0.3' --only 'Queen*' --depth 1 --games 400 --out run";
    desk.ok(&tune("log=log", start));
    assert_has(&desk.read("log"), &["Hash value 4"]);
    desk.write("log", "");
    desk.ok("prove run --tc 10+0.1 --games 2");
    let log = desk.read("log");
    assert!(log.contains("go wtime") && !log.contains("Hash"));
}

#[test]
fn a_runs_names_are_its_engines_even_when_they_look_like_ours() {
    let desk = Desk::new();
    desk.write("weights.txt", "{material.knight} 1\n");
    let command = mock("file={weights}");
    let table = "[parameters]\n'material.knight' = { value = 300, min = 0, max = 900 }";
    desk.write(
        "c.toml",
        format!("[engine]\ncommand = {command:?}\ntemplate = 'weights.txt'\n{table}"),
    );
    desk.ok(&format!("tune c.toml {SHORT}"));
    assert_eq!(desk.json("export run").as_object().unwrap().len(), 1);
    desk.write("weights.txt", "{material.knight} {queen}\n");
    desk.refuses("tune c.toml", &["weights.txt:1", "no value: \"queen\""]);
    desk.write("weights.txt", "{material.knight} 2\n");
    desk.refuses("resume run", &["its template has changed"]);
}
