//! `--require`, and programs that answer with named results.

use crate::common::{Desk, assert_has};

const TUNE: &str = "tune --params p.csv --command 'sh beam.sh {w} {h}' --minimize --out run";
/// By hand, the lightest beam with a stress of 250 at most and h ≤ 2·w has w = 1 and h = 2.
const BEAM: &str = r#"echo $1 $2 >> seen; awk -v w=$1 -v h=$2 'BEGIN {
    printf "{\"score\": %.17g, \"stress\": %.17g, \"note\": \"ok\"}\n", w * h, 1000 / (w * h * h) }'"#;
const BOTH: &str = "--require 'stress <= 250' --require 'h <= 2*w'";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("p.csv", "w, float, 0.5, 0.1, 5\nh, float, 1.5, 0.1, 5\n");
    desk.write("beam.sh", BEAM);
    desk
}

#[test]
fn the_best_meets_all_requirements_and_what_breaks_one_of_parameters_is_never_run() {
    let (whole, parts) = (desk(), desk());
    let result = whole.json(&format!("{TUNE} {BOTH} --evaluations 50"));
    assert!(
        (2.0..2.02).contains(&result["value"].as_f64().unwrap()),
        "{result}"
    );
    assert!((245.0..=250.0).contains(&result["results"]["stress"].as_f64().unwrap()));
    assert!(result["start_value"].is_null());
    assert_eq!(result["evaluations"], whole.read("seen").lines().count());
    for line in whole.read("seen").lines() {
        let [w, h] = [0, 1].map(|at| line.split(' ').nth(at).unwrap().parse::<f64>().unwrap());
        assert!(h <= 2.0 * w, "{line}");
    }
    assert_has(
        &whole.read("run/evaluations.csv"),
        &["w,h,stress (result)\n"],
    );
    assert_has(
        &whole.ok("status run").out,
        &["results: stress 2", "did not meet"],
    );

    parts.ok(&format!("{TUNE} {BOTH} --evaluations 15"));
    for command in [
        "resume run --evaluations 50",
        "tune --from run --evaluations 20",
    ] {
        let result = parts.json(command);
        assert!(
            (2.0..2.02).contains(&result["value"].as_f64().unwrap()),
            "{result}"
        );
    }
}

#[test]
fn a_noisy_run_gives_the_results_of_its_proof() {
    let result = desk().json(&format!(
        "{TUNE} --noisy --require 'w >= 0.2' --evaluations 45"
    ));
    let [w, h] = ["w", "h"].map(|name| result["params"][name].as_f64().unwrap());
    let stress = result["results"]["stress"].as_f64().unwrap();
    assert!(w >= 0.2 && w * h < 0.03, "{result}");
    assert!((stress * w * h * h - 1000.0).abs() < 1e-6, "{result}");
}

#[test]
fn a_run_that_finds_nothing_allowed_fails_and_gives_no_values() {
    for (requirement, was_run) in [("stress <= 1", true), ("w + h >= 11", false)] {
        let desk = desk();
        let ran = desk.run(&format!(
            "{TUNE} --require '{requirement}' --evaluations 12"
        ));
        for ran in [ran, desk.run("export run")] {
            assert_eq!((ran.status, &*ran.out), (Some(1), ""));
            assert_has(&ran.err, &["no values were found", requirement]);
        }
        assert_eq!(desk.path("seen").exists(), was_run);
        assert!(!desk.path("run/best.toml").exists());
    }
}

#[test]
fn a_requirement_that_cannot_be_checked_is_refused() {
    for (flags, words) in [
        ("'w < 2'", "column 3: a requirement has one <= or >="),
        ("'1 <= w <= 2'", "column 8"),
        ("'w + <= 2'", "column 5"),
        ("'strss <= 250'", "did you mean \"stress\"?"),
        ("'stress <= 250' --noisy", "only an exact program's results"),
        ("'w <= 1' --noisy --strategy spsa", "require is for heir"),
        ("'w >= 1' --noisy", "the start breaks w >= 1"),
    ] {
        desk().refuses(&format!("{TUNE} --require {flags}"), &[words]);
    }
    desk().refuses("tune --require 'a <= 1'", &["require is for a command"]);
}
