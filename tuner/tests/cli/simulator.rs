//! Fits to a program's predictions, and fits that outliers do not move.

use crate::common::{Desk, assert_has};

/// A → B → C, whose B and C have a closed form.
const REACTION: &str = r#"awk -v p=$1 -v q=$2 'BEGIN { for (t = 1; t <= 12; t++) {
  b = p / (q - p) * (exp(-p * t) - exp(-q * t)); printf "%.12g %.12g\n", b, 1 - exp(-p * t) - b } }'"#;
const FIT: &str =
    "fit data.csv --command 'sh model.sh {k1} {k2}' --params rates.csv --response B,C";

fn desk() -> Desk {
    let desk = Desk::new();
    let row = |time: i32| {
        let [a, late] = [0.7, 0.2].map(|rate| libm::exp(-rate * f64::from(time)));
        let b = 0.7 / (0.2 - 0.7) * (a - late);
        let noise = |factor: f64| 0.004 * libm::sin(factor * f64::from(time));
        format!("{time},{},{}\n", b + noise(2.1), 1.0 - a - b + noise(4.7))
    };
    desk.write(
        "data.csv",
        format!("t,B,C\n{}", (1..=12).map(row).collect::<String>()),
    );
    desk.write(
        "rates.csv",
        "k1, float, 0.3, 0.01, 5\nk2, float, 1, 0.01, 5\n",
    );
    desk.write("model.sh", REACTION);
    desk
}

#[test]
fn both_rates_of_a_reaction_are_found_in_few_runs_whatever_kills_the_fit() {
    let desk = desk();
    let result = desk.json(&format!("{FIT} --out calm"));
    assert!(result["evaluations"].as_u64().unwrap() < 2000, "{result}");
    for (name, truth) in [("k1", 0.7), ("k2", 0.2)] {
        let [value, error] = ["params", "standard_errors"].map(|key| result[key][name].as_f64());
        let (value, error) = (value.unwrap(), error.unwrap());
        assert!(
            (value - truth).abs() < 3.0 * error && error < 0.02 * truth,
            "{result}"
        );
    }
    assert!(desk.kill_and_resume(FIT, 6, 200) > 0);
    assert_eq!(desk.weights("calm"), desk.weights("killed"));
    assert_has(&desk.read("calm/report.html"), &["orrelation"]);
}

#[test]
fn a_program_that_prints_too_few_rows_is_told_so() {
    let desk = desk();
    desk.write("model.sh", "echo 1 2");
    desk.refuses(FIT, &["printed 1 lines", "12 rows"]);
}

#[test]
fn an_outlier_moves_a_plain_fit_and_not_a_robust_one() {
    let desk = Desk::new();
    let row = |x: i32| {
        let slip = if x == 18 { 60.0 } else { 0.0 };
        format!(
            "{x},{}\n",
            f64::from(2 * x) + 0.1 * libm::sin(x.into()) + slip
        )
    };
    desk.write(
        "line.csv",
        format!("x,y\n{}", (1..=20).map(row).collect::<String>()),
    );
    let slope = |flags: &str| {
        let result = desk.json(&format!(
            "fit line.csv --model 'y = a*x' --start a=1 {flags}"
        ));
        result["params"]["a"].as_f64().unwrap()
    };
    assert!(slope("") > 2.3);
    assert!((slope("--robust") - 2.0).abs() < 0.01);
}
