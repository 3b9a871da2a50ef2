use proptest::prelude::*;

use super::functions::{BINARY_FUNCTIONS, FUNCTIONS};
use super::*;
use crate::base::testing::seeded;
use crate::formats::limits::FORMULA_NESTING;

/// The value when every name stands for `x`.
fn value(formula: &str, x: f64) -> f64 {
    let expression = Expression::parse(formula).unwrap();
    expression.values(&vec![Input::Number(x); expression.names().len()], 0..1)[0]
}

#[test]
fn operators_bind_as_in_mathematics() {
    for (formula, expected) in [
        ("-x^2", -9.0),
        ("-x**2", -9.0),
        ("2^x^2", 512.0),
        ("2^-x*16", 2.0),
        ("1+2*x", 7.0),
        ("12/x/2", 2.0),
        ("10-x-2", 5.0),
        ("(-x)^2", 9.0),
        ("2*-x", -6.0),
        ("1.5e1+.5E+1", 20.0),
        ("LOG10(1000)", 3.0),
        ("max(x, min(7, 5))", 5.0),
        ("`T [K]` + \"a=b\"", 6.0),
        ("2×x−1", 5.0),
    ] {
        assert_eq!(value(formula, 3.0), expected, "{formula}");
    }
}

#[test]
fn columns_and_numbers_mix_on_either_side() {
    let expression = Expression::parse("a/x - x/a + x*x").unwrap();
    let inputs = [Input::Number(4.0), Input::Column(&[9.0, 1.0, 2.0])];
    assert_eq!(expression.values(&inputs, 1..3), [4.75, 5.5]);
    assert_eq!(expression.slopes(&inputs, 1..3, 0), [1.0625, 0.625]);
}

#[test]
fn a_named_part_stands_for_its_formula_from_there_on() {
    let (left, right) =
        Expression::parse_equation("x = x + 1; k = a*x; \"y;\" = k*k - x;").unwrap();
    let inputs = [Input::Column(&[1.0, 2.0]), Input::Number(3.0)];
    assert_eq!(left.names()[0].text, "y;");
    assert_eq!(right.values(&inputs, 0..2), [34.0, 78.0]);
    assert_eq!(right.slopes(&inputs, 0..2, 1), [24.0, 54.0]);
}

#[test]
fn every_derivative_agrees_with_a_difference_quotient() {
    let unary = FUNCTIONS
        .iter()
        .map(|function| format!("{}(x/2)", function.names[0]));
    let binary = BINARY_FUNCTIONS
        .iter()
        .map(|(name, _)| format!("{name}(3*x, x*x)"));
    for formula in unary.chain(binary).chain(["-x/(1-x)+(-x)^2".to_owned()]) {
        let exact = Expression::parse(&formula)
            .unwrap()
            .slopes(&[Input::Number(0.7)], 0..1, 0)[0];
        let quotient = (value(&formula, 0.7 + 1e-6) - value(&formula, 0.7 - 1e-6)) / 2e-6;
        assert!(
            (exact - quotient).abs() < 1e-7,
            "{formula}: {exact} is not {quotient}"
        );
    }
}

#[test]
fn a_mistake_is_pointed_at() {
    for (formula, pointer, words) in [
        ("y = a*(1-x", "      ^", "never closed"),
        ("y = 2x", "     ^", "operator"),
        ("y = epx(x)", "    ^", "did you mean \"exp\"?"),
        ("é = a*", "      ^", "missing"),
        ("y = 0,5*x", "     ^", "decimal mark"),
        ("y = x²", "     ^", "cannot stand here"),
        ("y = pow(x)", "         ^", "two arguments"),
        ("y = log(x, 2)", "         ^", "one argument"),
        ("y = x)", "     ^", "closes nothing"),
        ("a*x", "^", "what it predicts"),
        ("y = k*x; k = a", "^", "nothing after it uses"),
        ("2*k = a; y = k", "^", "plain name"),
    ] {
        let message = Expression::parse_equation(formula).unwrap_err().to_string();
        assert!(
            message.contains(&format!("\n  {formula}\n  {pointer}")) && message.contains(words),
            "{message}"
        );
    }
}

#[test]
fn formulas_nest_up_to_their_limit() {
    let nested = |depth| format!("{}x{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&nested(FORMULA_NESTING), 2.0), 2.0);
    for formula in [
        nested(FORMULA_NESTING + 1),
        "-".repeat(9000),
        "x^".repeat(4000),
    ] {
        assert!(
            Expression::parse(&formula)
                .unwrap_err()
                .to_string()
                .contains("nested deeper")
        );
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_refused_or_has_a_value_for_each_row(
        formula in r#"(y=)?(x|a|1|2\.5|e|[-+*/^(),=;  `"−é²]|\*\*|exp\(|pow\(|\PC){0,12}"#,
    ) {
        if let Ok((_, expression)) = Expression::parse_equation(&formula) {
            let inputs = vec![Input::Column(&[0.0, 1.5, -2.0]); expression.names().len()];
            prop_assert_eq!(expression.values(&inputs, 0..3).len(), 3);
            prop_assert_eq!(expression.slopes(&inputs, 0..3, 0).len(), 3);
        }
    }
}
