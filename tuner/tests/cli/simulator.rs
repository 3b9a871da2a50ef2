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
    assert!(result["evaluations"].as_u64().unwrap() < 80, "{result}");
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

/// A table of `x` from 1 to 20 and these `cells`, and a simulator that prints `model` of x, a and b.
fn desk_for(header: &str, cells: impl Fn(f64) -> String, model: &str) -> Desk {
    let (desk, row) = (Desk::new(), |x: i32| format!("{x},{}\n", cells(x.into())));
    desk.write(
        "d.csv",
        format!("x,{header}\n{}", (1..=20).map(row).collect::<String>()),
    );
    let program =
        format!("awk -v a=$1 -v b=$2 'BEGIN {{ for (x = 1; x <= 20; x++) print {model} }}'");
    desk.write("model.sh", program);
    desk
}

const FIT_AB: &str = "fit d.csv --command 'sh model.sh {a} {b}' --out run";

fn decay(x: f64) -> f64 {
    5.0 * libm::exp(-0.3 * x) + 0.01 * libm::sin(2.3 * x)
}

#[test]
fn a_narrow_peak_far_from_zero_is_found_from_six_digits() {
    let peak =
        |x: f64| (libm::exp(-(x - 9.5).powi(2) / 8.0) + 0.002 * libm::sin(2.3 * x)).to_string();
    let desk = desk_for("y", peak, "a * exp(-(x + 1e6 - b)^2 / 8)");
    let result = desk.json(&format!("{FIT_AB} --response y --start a=0.8,b=1000010.5"));
    let [centre, error] =
        ["params", "standard_errors"].map(|key| result[key]["b"].as_f64().unwrap());
    assert!(
        (centre - 1000009.5).abs() < 0.01 && (0.001..0.01).contains(&error),
        "{result}"
    );
}

#[test]
fn a_far_try_that_hangs_is_given_up() {
    let desk = desk_for("y", |x| decay(x).to_string(), "a * exp(-b * x)");
    let is_near = "awk -v a=$1 -v b=$2 'BEGIN { exit (a - 5)^2 > 0.04 || (b - 0.3)^2 > 4e-4 }'";
    desk.write(
        "model.sh",
        format!("{is_near} || sleep 600\n{}", desk.read("model.sh")),
    );
    let result = desk.json(&format!("{FIT_AB} --response y --start a=5.1,b=0.31"));
    assert_eq!(result["faults"], serde_json::json!({"timeout": 1}));
}

#[test]
fn neither_a_column_of_zeros_nor_one_lone_value_overrules_another_response() {
    let cells = |x: f64| format!("{},0,{}", decay(x), if x == 3.0 { "2.05" } else { "" });
    let desk = desk_for(
        "y,trace,lone",
        cells,
        "a * exp(-b * x), 1e-4 * b * x, a * exp(-b * x)",
    );
    let ran = desk.ok(&format!(
        "{FIT_AB} --response y,trace,lone --start a=4,b=0.5 --bounds b=0:"
    ));
    assert_has(&ran.err, &["\"trace\" has too few", "\"lone\" has too few"]);
    assert_has(
        &ran.out,
        &[
            "the loss went",
            "leave out 19 observations",
            "on 39 degrees",
        ],
    );
    let rate = desk.json("status run")["params"]["b"].as_f64().unwrap();
    assert!((rate - 0.3).abs() < 0.002, "{rate}");
    assert_has(
        &desk.read("run/residuals.csv"),
        &["lone,prediction_y,residual_y,prediction_trace"],
    );
}
