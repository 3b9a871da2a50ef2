//! What users stored with a release opens whole, and goes on. Never change a fixture.

use std::path::Path;

use serde_json::Value;

use crate::common::{Desk, native, word, workspace};

const FORMAT_1: &str = "tuner/tests/fixtures/format-1";

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// Checks that `exported` has every value of a weight file, which is read without our own reader.
fn assert_holds(exported: &Value, weight_file: &str) {
    let table: toml::Table = weight_file.parse().unwrap();
    let weights = table["weights"].as_table().unwrap();
    assert!(!weights.is_empty());
    for (name, value) in weights {
        assert_eq!(
            exported[name].as_f64(),
            value
                .as_float()
                .or(value.as_integer().map(|value| value as f64)),
            "{name}"
        );
    }
}

#[test]
fn run_folders_of_format_1_open_whole_and_resume() {
    for run in ["heir", "classic", "spsa", "one-at-a-time", "adaptive"] {
        let desk = Desk::new();
        copy(&workspace(FORMAT_1).join(run), &desk.path(run));
        let stored: Value =
            serde_json::from_str(&desk.read(&format!("{run}/result.json"))).unwrap();
        let status = desk.json(&format!("status {run}"));
        for (key, value) in stored.as_object().unwrap() {
            // The last bit of a logarithm was the platform's own when these were written.
            let is_close = (status[key].as_f64().zip(value.as_f64()))
                .is_some_and(|(now, then)| (now - then).abs() <= 1e-14 * then.abs());
            let is_path = value
                .as_str()
                .is_some_and(|path| status[key] == native(path));
            assert!(is_close || is_path || &status[key] == value, "{run}: {key}");
        }
        assert_holds(
            &desk.json(&format!("export {run} --candidate")),
            &desk.read(&format!("{run}/candidate.toml")),
        );

        let budget = match run {
            // It runs `echo`, which Windows lacks, and which is another file on each system.
            "adaptive" if cfg!(windows) => continue,
            "adaptive" => "--evaluations 100 --accept-changes",
            _ => "--games 700",
        };
        let resumed = desk.ok(&format!("resume {run} {budget} --json"));
        let other_engine = "warning: the embedded engine of this build";
        assert_eq!(
            resumed.err.contains(other_engine),
            run != "adaptive",
            "{run}"
        );
        assert!(
            !resumed
                .err
                .replace(other_engine, "")
                .replace("warning: the budget ended", "")
                .contains("warning"),
            "{run}: {}",
            resumed.err
        );
        let result: Value = serde_json::from_str(&resumed.out).unwrap();
        assert!(
            result["finished"] == true
                && result["generations"].as_u64() > stored["generations"].as_u64(),
            "{run}: {result}"
        );
    }
}

#[test]
fn a_weight_file_of_format_1_opens_whole() {
    let file = workspace(FORMAT_1).join("weights.toml");
    assert_holds(
        &Desk::new().json(&format!("export {}", word(&file))),
        &std::fs::read_to_string(file).unwrap(),
    );
}

/// Runs that were stopped half-way, with what the build that wrote them said of each in `expected`.
const LATE: &str = "tuner/tests/fixtures/format-1-late";
const LATE_RUNS: [&str; 10] = [
    "heir",
    "ladder",
    "in-proof",
    "spsa",
    "match",
    "probes",
    "noisy",
    "portfolio",
    "classic-exact",
    "restarts",
];

fn late_project() -> Desk {
    let desk = Desk::new();
    copy(&workspace(LATE), &desk.path(""));
    desk
}

#[test]
fn stopped_runs_of_the_last_release_say_what_they_said_then() {
    let desk = late_project();
    let expected = |name: String| desk.read(&format!("expected/{name}"));
    let json = |name| serde_json::from_str::<Value>(&expected(name)).unwrap();
    for run in LATE_RUNS {
        let status = desk.json(&format!("status {run}"));
        for (key, value) in json(format!("{run}.status.json")).as_object().unwrap() {
            let now = status[key].to_string().replace("\\\\", "/");
            assert_eq!(now, value.to_string(), "{run}: {key}");
        }
        desk.ok(&format!("report {run} --csv {run}.csv"));
        let journal = desk.read(&format!("{run}.csv"));
        assert_eq!(journal, expected(format!("{run}.csv")), "{run}");
        for (flag, file) in [("", "best"), ("--candidate", "candidate")] {
            if run != "match" {
                let values = desk.json(&format!("export {run} {flag}"));
                assert_eq!(values, json(format!("{run}.{file}.json")), "{run}");
            }
        }
    }
}

#[test]
fn stopped_runs_of_the_last_release_go_on_to_their_end() {
    let desk = late_project();
    // The last five run shell scripts.
    for run in &LATE_RUNS[..if cfg!(unix) { 10 } else { 5 }] {
        let before = desk.json(&format!("status {run}"));
        let mut resume = desk.command(&format!("resume {run} --json"));
        resume.env("HIGHLANDER", env!("CARGO_BIN_EXE_highlander"));
        let ran = desk.start(resume).finish();
        assert_eq!(ran.status, Some(0), "{run}: {}", ran.err);
        let after: Value = serde_json::from_str(&ran.out).unwrap();
        let count = |result: &Value| result["evaluations"].as_u64().max(result["games"].as_u64());
        assert!(after["finished"] == true && count(&after) > count(&before));
        assert_eq!(after["faults"], serde_json::json!({}), "{run}");
    }
}
