use super::*;
use crate::base::error::Result;
use crate::base::space::{Parameter, Space};
use crate::base::testing::with_file;

/// By hand: the best line is y = 1.4·x + 0.9, with residuals 0.1, -0.3, 0.3 and -0.1.
const LINE: &str = "x,y,w\n0,1,1\n1,2,1\n2,4,1\n3,5,1\n";

fn load(table: &str, model: &str, weights: Option<&str>) -> Result<Regression> {
    with_file("data.csv", table, |path| {
        Regression::load(path, model, weights, &["a", "b"], &[])
    })
}

fn refined(regression: &Regression, most_a: f64) -> Vec<f64> {
    let space = Space(vec![
        Parameter::real("a", 1.0, -9.0, most_a),
        Parameter::real("b", 0.0, -9.0, 9.0),
    ]);
    regression
        .refine(&space, &space.start(), u64::MAX)
        .0
        .unwrap()
}

#[track_caller]
fn assert_near(actual: &[f64], expected: &[f64]) {
    assert!(
        actual
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-6),
        "{actual:?}"
    );
}

#[test]
fn a_line_has_the_textbook_errors() {
    let regression = load(LINE, "y = a*x + b", None).unwrap();
    assert_near(&refined(&regression, 9.0), &[1.4, 0.9]);
    let summary = regression.summary(&[1.4, 0.9]);
    assert_near(&[summary.rss, summary.r_squared.unwrap()], &[0.2, 0.98]);
    let errors: Vec<_> = summary
        .standard_errors
        .into_iter()
        .map(Option::unwrap)
        .collect();
    assert_near(&errors, &[0.02f64.sqrt(), 0.07f64.sqrt()]);
}

#[test]
fn a_parameter_stops_at_its_bound_and_the_others_make_up_for_it() {
    assert_near(
        &refined(&load(LINE, "y = a*x + b", None).unwrap(), 1.2),
        &[1.2, 1.2],
    );
}

#[test]
fn a_weight_counts_a_row_that_many_times() {
    let weighted = load(&format!("{LINE}4,9,2\n5,99,0"), "y = a*x + b", Some("w")).unwrap();
    let repeated = load(&format!("{LINE}4,9,1\n4,9,1"), "y = a*x + b", None).unwrap();
    assert_near(&refined(&weighted, 9.0), &refined(&repeated, 9.0));
    assert_eq!(weighted.summary(&[1.0, 1.0]).degrees_of_freedom, 3);
}

#[test]
fn parameters_that_cannot_be_told_apart_have_no_standard_error() {
    let summary = load(LINE, "y = a*b*x", None).unwrap().summary(&[1.0, 2.0]);
    assert_eq!(summary.standard_errors, [None, None]);
}

#[test]
fn many_rows_give_the_same_line() {
    let table = format!("{LINE}{}", LINE["x,y,w\n".len()..].repeat(BLOCK_ROWS));
    assert_near(
        &refined(&load(&table, "y = a*x + b", None).unwrap(), 9.0),
        &[1.4, 0.9],
    );
}

#[test]
fn a_model_that_does_not_suit_the_table_is_refused() {
    for (model, weights, words) in [
        ("y = a*X + b", None, "did you mean \"x\"?"),
        ("y = a*x", None, "\"b\" is not in the model"),
        ("y - b = a*x", None, "not a parameter"),
        ("log(x) = a*y + b", None, ":2: the left side is -inf"),
        ("y = a*x + b", Some("2-x"), ":5: the weight is -1"),
        ("y = a*x + b", Some("max(0, 1-x)"), "too few"),
    ] {
        let message = load(LINE, model, weights).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
