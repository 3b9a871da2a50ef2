//! What a fit finds, and what it says that it knows.

use serde_json::Value;

use crate::common::{Desk, assert_has};

/// By hand: the best line is y = 1.4·x + 0.9, with residuals 0.1, -0.3, 0.3 and -0.1.
const LINE: &str = "x,y,w\n0,1,1\n1,2,1\n2,4,1\n3,5,1\n";
const AS_LINE: &str = "--model 'y = a*x + b' --start a=1,b=0";

fn desk(table: &str) -> Desk {
    let desk = Desk::new();
    desk.write("d.csv", table);
    desk
}

fn fit(table: &str, flags: &str) -> Value {
    desk(table).json(&format!("fit d.csv {flags}"))
}

fn table(rows: i32, y: impl Fn(f64) -> f64) -> String {
    let rows = (1..=rows).map(|x| format!("{x},{}\n", y(x.into())));
    format!("x,y\n{}", rows.collect::<String>())
}

#[track_caller]
fn assert_near(found: &Value, expected: [f64; 2], tolerance: f64) {
    for (name, expected) in ["a", "b"].into_iter().zip(expected) {
        assert!(
            (found[name].as_f64().unwrap() - expected).abs() <= tolerance,
            "{found}"
        );
    }
}

#[test]
fn the_others_make_up_for_a_bound_or_a_whole_number() {
    assert_near(
        &fit(LINE, &format!("{AS_LINE} --bounds a=:1.2"))["params"],
        [1.2, 1.2],
        1e-9,
    );
    let desk = desk(&table(9, |x| 637.3 * x));
    desk.write("p.csv", "a, int, 3, 0, 1000\nb, float, 1, -9, 9");
    let result = desk.json("fit d.csv --model 'y = a*x + b' --params p.csv");
    assert_near(&result["params"], [637.0, 1.5], 1e-6);
}

#[test]
fn a_weight_counts_a_row_that_many_times() {
    let weighted = fit(
        &format!("{LINE}4,9,2\n5,99,0"),
        &format!("{AS_LINE} --weights w"),
    );
    // By hand, from the six rows that it stands for.
    assert_near(&weighted["params"], [2.025, 0.275], 1e-9);
    assert_eq!(weighted["degrees_of_freedom"], 3);
}

#[test]
fn many_rows_give_the_same_line_and_a_sample_of_them_finds_the_other_minimum() {
    let lines = format!("{LINE}{}", LINE["x,y,w\n".len()..].repeat(1024));
    assert_near(&fit(&lines, AS_LINE)["params"], [1.4, 0.9], 1e-9);
    let wave = table(3000, |x| 2.0 * libm::sin(0.01 * x));
    let found = fit(&wave, "--model 'y = a*sin(b*x)' --start a=1,b=0.004");
    assert_near(&found["params"], [2.0, 0.01], 1e-9);
}

#[test]
fn only_parameters_that_the_data_do_not_determine_lack_a_standard_error() {
    let bent_upward = table(8, |x| 0.5 * x + 0.002 * x * x + 0.1 * libm::sin(2.3 * x));
    for model in ["a*b*x", "a*x/(b + x)", "a*(1 - exp(-b*x))"] {
        let flags = format!("--model 'y = {model}' --start a=100,b=0.01 --bounds a=0:,b=0: --json");
        let ran = desk(&bent_upward).ok(&format!("fit d.csv {flags}"));
        assert_has(&ran.err, &["do not determine a", "do not determine b"]);
        // Each tends to a line through the origin, and rounding errors must not seem to beat that.
        let line = fit(&bent_upward, "--model 'y = a*x' --start a=1")["rss"].as_f64();
        let found = serde_json::from_str::<Value>(&ran.out).unwrap()["rss"].as_f64();
        assert!(
            (found.unwrap() / line.unwrap() - 1.0).abs() < 1e-4,
            "{model}: {found:?}"
        );
    }
    let level = fit("x,y\n-1,1\n0,2\n1,1", AS_LINE);
    assert_near(
        &level["standard_errors"],
        [(1.0f64 / 3.0).sqrt(), (2.0f64 / 9.0).sqrt()],
        1e-6,
    );
}

#[test]
fn an_outlier_moves_a_plain_fit_and_not_a_robust_one() {
    let slipped = table(20, |x| {
        2.0 * x + 0.1 * libm::sin(x) + if x == 18.0 { 60.0 } else { 0.0 }
    });
    assert!(fit(&slipped, AS_LINE)["params"]["a"].as_f64().unwrap() > 2.3);
    let robust = fit(&slipped, &format!("{AS_LINE} --robust"));
    assert!((robust["params"]["a"].as_f64().unwrap() - 2.0).abs() < 0.01);
    assert_eq!(robust["outliers"], serde_json::json!([19]));
}

#[test]
fn a_robust_fit_of_few_rows_does_not_pass_through_some_and_disown_the_rest() {
    let flags = "--model 'y = a + b*x + c*x^2 + d*x^3' --start a=1,b=1,c=0,d=0 --robust";
    let result = fit("x,y\n1,2.1\n2,3.8\n3,6.3\n4,7.7\n5,10.4\n", flags);
    // Least squares gives 2.5.
    assert!(
        (1.5..5.0).contains(&result["standard_errors"]["a"].as_f64().unwrap()),
        "{result}"
    );
}

#[test]
fn empty_cells_are_counted_and_every_row_is_among_the_residuals() {
    let desk = desk("x;y;note\n0;1;=a\n1;2,0\n1,5;;lost\n;7\n2;4\n3;5\n");
    let ran = desk.ok("fit d.csv --model 'rise = a*x; y = rise + b' --start a=1,b=0 --out run");
    assert_has(&ran.out, &["leave out 2 observations", "squares 0.2 on 2"]);
    assert_eq!(desk.json("status run")["missing"], 2);
    let rounded = |cell: &str| {
        cell.parse()
            .map_or(cell.to_owned(), |value: f64| format!("{value:.3}"))
    };
    let row = |line: &str| Vec::from_iter(line.split(',').map(rounded)).join(",");
    let rows = Vec::from_iter(desk.read("run/residuals.csv").lines().map(row));
    assert_eq!(
        rows[..2],
        [
            "x,y,note,prediction,residual",
            "0.000,1.000,'=a,0.900,0.100"
        ]
    );
    assert_eq!(rows[3..5], ["1.500,,lost,3.000,", ",7.000,,,"]);
}

#[test]
fn a_model_that_does_not_suit_the_table_is_refused() {
    for (model, weights, words) in [
        ("y = a*X + b", "1", "did you mean \"x\"?"),
        ("y = a*x", "1", "\"b\" is not in the model"),
        ("y - b = a*x", "1", "not a parameter"),
        ("log(x) = a*y + b", "1", ":2: the left side is -inf"),
        ("y = a*x + b", "2-x", ":5: the weight is -1"),
        ("y = a*x + b", "max(0, 1-x)", "too few"),
    ] {
        let flags = format!("--model '{model}' --weights '{weights}' --start a=1,b=0");
        desk(LINE).refuses(&format!("fit d.csv {flags}"), &[words]);
    }
}
