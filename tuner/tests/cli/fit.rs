//! Fitting a formula.

use serde_json::Value;

use crate::common::{Desk, assert_has, word, workspace};

/// By hand: the best line is y = 1.4·x + 0.9, and leaves 0.2.
const LINE: &str = "My data\n\nx;y\n0;1,0\n1;2\n;\n2;4\n3;5\n";
const FIT_LINE: &str = "fit d.csv --model 'y = a*x + b' --start a=1,b=0";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("d.csv", LINE);
    desk
}

#[track_caller]
fn assert_near(actual: &Value, expected: f64, tolerance: f64) {
    assert!(
        (actual.as_f64().unwrap() / expected - 1.0).abs() <= tolerance,
        "{actual} is not {expected}"
    );
}

#[test]
fn a_fit_prints_parameters_errors_and_the_residual() {
    let desk = desk();
    assert_has(
        &desk.ok(&format!("{FIT_LINE} --out run")).out,
        &["± 0.141", "± 0.265", "squares 0.2 on 2", "R² 0.98"],
    );
    let result = desk.json("status run");
    assert_near(&result["rss"], 0.2, 1e-9);
    assert_near(&result["params"]["a"], 1.4, 1e-6);
    assert_near(&result["standard_errors"]["a"], 0.02f64.sqrt(), 1e-6);
    assert_has(
        &desk.ok("export run --format c").out,
        &["static const double A = 1."],
    );
}

#[test]
fn of_two_equal_fits_the_one_closest_to_the_start_is_given() {
    let desk = Desk::new();
    desk.write("d.csv", "x,y\n0,10.1\n1,3.9\n3,-2\n4,-2.1\n6,4\n");
    for (start, a) in [("a=1,b=6", 2.0), ("a=6,b=1", 5.0)] {
        assert_near(
            &desk.json(&format!(
                "fit d.csv --model 'y = (x-a)*(x-b)' --start {start}"
            ))["params"]["a"],
            a,
            0.05,
        );
    }
}

#[test]
fn the_report_plots_the_fit_even_once_the_table_is_gone() {
    let desk = desk();
    desk.ok(&format!("{FIT_LINE} --out run"));
    std::fs::remove_file(desk.path("d.csv")).unwrap();
    std::fs::remove_file(desk.path("run/report.html")).unwrap();
    desk.ok("report run");
    assert_has(
        &desk.read("run/report.html"),
        &["<title>2, 4</title>", "Residuals", "<title>2, 0.3</title>"],
    );
}

#[test]
fn a_bound_holds_and_is_pointed_out() {
    let ran = desk().ok(&format!("{FIT_LINE} --bounds a=:1.2,b=-5:"));
    assert_has(&ran.out, &["a = 1.2 "]);
    assert_has(&ran.err, &["a is at its bound"]);
}

#[test]
fn a_fit_that_was_cut_short_says_so_and_goes_on_with_the_same_table_only() {
    let desk = desk();
    assert_has(
        &desk
            .ok(&format!("{FIT_LINE} --evaluations 5  --out run"))
            .err,
        &["before the search converged"],
    );
    desk.write("d.csv", LINE.replace('5', "6"));
    desk.refuses("resume run --evaluations 1000", &["d.csv has changed"]);
    desk.write("d.csv", LINE);
    let result = desk.json("resume run --evaluations 1000");
    assert_near(&result["rss"], 0.2, 1e-9);
    assert!(result["evaluations"].as_u64().unwrap() <= 1000);
}

#[test]
fn mistakes_are_refused_before_a_folder_is_made() {
    let desk = desk();
    desk.refuses(
        "fit d.csv --model 'y = a*(x' --start a=1",
        &["y = a*(x\n        ^"],
    );
    desk.refuses(
        "fit d.csv --model 'y = a*x + c' --start a=1",
        &["\"c\" is neither"],
    );
    desk.refuses(
        "fit d.csv --model 'y = a/x' --start a=1",
        &["d.csv:4:", "inf"],
    );
    desk.refuses(
        &format!("{FIT_LINE} --bounds a=2:3"),
        &["outside its range"],
    );
    desk.refuses(&format!("{FIT_LINE} --games 100"), &["--evaluations"]);
    assert!(!desk.path("results").exists());
}

#[test]
fn the_worked_antoine_fit_gives_the_boiling_point_of_water() {
    let result = Desk::new().json(&format!(
        "tune {}",
        word(&workspace("configs/antoine.toml"))
    ));
    let [a, b, c] = ["A", "B", "C"].map(|name| result["params"][name].as_f64().unwrap());
    let boiling_point = b / (a - libm::log10(101.325)) - c;
    assert!((boiling_point - 99.974).abs() < 0.05, "{boiling_point}");
}

#[test]
#[ignore = "needs ../shared"]
fn nist_sets_reach_their_certified_values_from_both_starts() {
    let file = |name: &str| workspace(&format!("../shared/public/nist/{name}"));
    let index = std::fs::read_to_string(file("index.tsv")).unwrap();
    assert_eq!(index.lines().count(), 28);
    for row in index
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect::<Vec<_>>())
    {
        let (name, certified) = (row[0], row[5].parse::<f64>().unwrap());
        for start in [row[3], row[4]] {
            let start: Vec<_> = (1..)
                .zip(start.split(','))
                .map(|(number, value)| format!("b{number}={value}"))
                .collect();
            let data = word(&file(&format!("{name}.csv")));
            let result = Desk::new().json(&format!(
                "fit {data} --model 'y = {}' --start {}",
                row[2],
                start.join(",")
            ));
            let rss = result["rss"].as_f64().unwrap();
            assert!(
                rss <= (certified * (1.0 + 1e-6)).max(1e-18),
                "{name} from {start:?}: {rss}"
            );
            if row[1] == "lower" {
                // A line of certified values reads: b1 = start start value deviation
                let sheet = std::fs::read_to_string(file(&format!("{name}.dat"))).unwrap();
                let lines = sheet
                    .lines()
                    .map(|line| line.split_whitespace().collect::<Vec<_>>());
                let lines: Vec<_> = lines
                    .filter(|words| {
                        words.len() == 6 && words[0].starts_with('b') && words[1] == "="
                    })
                    .collect();
                assert_eq!(lines.len(), start.len(), "{name}");
                // Terms of the same form fit as well in any order, so each is known by its value.
                for words in lines {
                    let [value, error] = [4, 5].map(|at| words[at].parse::<f64>().unwrap());
                    let is_it = |found: &serde_json::Value| {
                        (found.as_f64().unwrap() / value - 1.0).abs() < 1e-4
                    };
                    let mut found = result["params"].as_object().unwrap().iter();
                    let (key, _) = found.find(|(_, found)| is_it(found)).expect(name);
                    assert_near(&result["standard_errors"][key], error, 0.01);
                }
            }
        }
    }
}
